;; What the option --patch does when the program starts and ends.

(ns framelet.patch.startup
  (:require [framelet.patch.sources :as sources]
            [framelet.patch.state :as state]
            [framelet.base.text :refer [complain]]))

(defn start!
  "Puts the patches in force. Returns nil, having said why, if one is refused."
  []
  (try
    (let [scripts (mapcat framelet.rt.host/option-values ["operands" "--init"])]
      (run! #(state/add! % scripts) (framelet.rt.host/option-values "--patch")))
    true
    (catch java.io.FileNotFoundException e
      (complain (ex-message e)))
    (catch clojure.lang.ExceptionInfo e
      (if (:patch (ex-data e)) (complain (ex-message e)) (throw e)))))

(defn report-unused
  "Names each patch of the command line that changed no source. Returns whether there was one."
  []
  (let [given (set (framelet.rt.host/option-values "--patch"))
        unused (remove @state/used (filter (comp given :path) @state/patches))]
    (doseq [patch unused]
      (complain (:path patch) ": " (sources/unmatched-message patch)))
    (boolean (seq unused))))
