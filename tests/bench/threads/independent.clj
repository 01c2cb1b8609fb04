;; Threads that share nothing: usage is `independent.clj arithmetic|allocation THREADS`.
(defn arithmetic []
  (loop [i 0, x 1]
    (if (< i 50000000)
      (recur (inc i) (rem (* x 48271) 2147483647))
      x)))

(defn allocation []
  (reduce (fn [total n]
            (+ total (count (frequencies (map #(rem (* % n) 500) (range 2000))))))
          0
          (range 3000)))

(let [[work threads] *command-line-args*
      run ({"arithmetic" arithmetic "allocation" allocation} work)]
  (println (mapv deref (doall (repeatedly (parse-long threads) #(future (run))))))
  (shutdown-agents))
