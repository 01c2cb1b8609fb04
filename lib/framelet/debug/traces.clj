;; The stack that an exception carries, as the fronts list it.

(ns framelet.debug.traces
  (:require [clojure.string :as string]))

(defn frames
  "Each call as {:function :file :line :library?}, innermost first, without the debugger's own."
  [error]
  (for [element (.getStackTrace error)
        :let [function (clojure.lang.Compiler/demunge (.getClassName element))
              ns (find-ns (symbol (first (string/split function #"/" 2))))]
        :while (not (:framelet/prompt (meta ns)))
        :when (not (framelet.rt.debug/tool-namespace? ns))]
    {:function function
     :file (.getFileName element)
     :line (max 0 (.getLineNumber element))
     :library? (boolean (some-> ns framelet.rt.debug/library-namespace?))}))
