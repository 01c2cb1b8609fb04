;; The numbers by which the editor names frames and values. Each belongs to the thread that was
;; stopped when it was made, and lasts until that thread moves on.

(ns ^:no-doc framelet.fronts.dap.program.handles
  (:require [framelet.fronts.dap.wire :as wire]
            [framelet.debug.session :as session]))

(def ^:private last-id (atom 0))
(def ^:private table (atom {}))

(defn add!
  "A number for a map. That gains the :thread of the session's stop; nil for a top-level session."
  [session target]
  (let [id (swap! last-id inc)]
    (swap! table assoc id (assoc target :thread (when (session/stop? session) (:thread @session))))
    id))

(defn lookup [id]
  (or (@table id) (wire/refuse "That frame or value is gone: its thread has moved on.")))

(defn release!
  "Forgets a thread's numbers, and those of no thread."
  [thread]
  (swap! table #(into {} (remove (comp (partial contains? #{nil thread}) :thread val)) %)))
