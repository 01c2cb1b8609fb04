(ns loading.counted)

(defonce loads (atom 0))
(swap! loads inc)
