;; Ending the process while its threads go on.

(ns ^:no-doc framelet.base.exit)

(defn on-new-thread [status]
  (.start (Thread. #(System/exit status) "framelet exit")))
