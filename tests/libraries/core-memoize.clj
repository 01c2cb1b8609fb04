;; packages: libcore-memoize-clojure
;; jars: core.memoize.jar
;; The jar's manifest names core.cache, and that one's names data.priority-map.
(require '[clojure.core.cache :as cache]
         '[clojure.core.memoize :as memo])

(def calls (atom []))
(def square (memo/lru (fn [n] (swap! calls conj n) (* n n)) :lru/threshold 2))

(prn (mapv square [1 2 1 3 2 1]) @calls)
(prn (into (sorted-map) (memo/snapshot square)))
(memo/memo-clear! square)
(prn (memo/snapshot square) (memo/memoized? square))
(prn (-> (cache/fifo-cache-factory {} :threshold 2) (assoc :a 1 :b 2 :c 3) keys sort))
(prn (-> (cache/soft-cache-factory {}) (cache/miss :a 1) (cache/lookup :a)))
