(ns framelet.patch
  "Applies unified diffs to the running program, in memory."
  (:require [framelet.patch.state :as state]))

(defn apply!
  "Applies the unified diff at path. Of the sources that are loaded, only the top-level forms that
  it changes are evaluated; the others are patched when they load. If anything fails, it throws and
  every var is as it was. Returns the vars that it defined."
  [path]
  (state/add! (str path) nil))

(defn revert!
  "Undoes the patch that was applied from path, in the same way. The file need not exist any more.
  Returns the vars that it defined."
  [path]
  (state/remove! (str path)))

(defn applied
  "The paths of the patches in force, the oldest first, those of --patch included."
  []
  (mapv :path @state/patches))
