(ns loading.slow)

(defonce loads (atom 0))
(swap! loads inc)
(Thread/sleep 100)
(def finished true)
