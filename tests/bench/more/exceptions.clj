;; Exceptions: throw with data from some calls down, through a finally, and catch.
(defn check [order]
  (when (zero? (mod (:id order) 3))
    (throw (ex-info "Rejected" {:id (:id order)})))
  order)

(defn through [depth order]
  (if (zero? depth)
    (check order)
    (update (through (dec depth) order) :steps inc)))

(defn attempt [id cleanups]
  (try
    (try
      (quot (:steps (through 8 {:id id :steps 0})) (mod id 5))
      (finally
        (vswap! cleanups inc)))
    (catch clojure.lang.ExceptionInfo e
      (mod (:id (ex-data e)) 7))
    (catch ArithmeticException _
      -1)))

(def size 600000)

(let [cleanups (volatile! 0)]
  (println (transduce (map #(attempt % cleanups)) + (range size)) @cleanups))
