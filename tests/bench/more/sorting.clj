;; Sorting: numbers, strings, records by a key, and a sorted map.
(defn pseudo-random [n]
  (into [] (take n) (iterate #(rem (* % 48271) 2147483647) 1)))

(defn checksum [numbers]
  (reduce (fn [sum x] (rem (+ (* 31 sum) x) 1000000007)) 0 numbers))

(def size 300000)

(let [numbers (pseudo-random size)
      people (mapv (fn [x] {:name (str "n" x) :age (rem x 90)}) (take (quot size 3) numbers))]
  (println (checksum (sort numbers))
           (checksum (sort > numbers))
           (checksum (map :age (sort-by :name people)))
           (checksum (map (comp count :name) (sort-by (juxt :age :name) people)))
           (checksum (vals (into (sorted-map) (map (fn [x] [(rem x 100000) x])) numbers)))))
