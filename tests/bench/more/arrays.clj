;; Primitive arrays: a sieve of booleans, and edit distance in rows of ints.
(defn count-primes [^long limit]
  (let [prime? (boolean-array (inc limit) true)]
    (doseq [i (range 2 (inc (long (Math/sqrt limit))))
            :when (aget prime? i)]
      (loop [multiple (long (* i i))]
        (when (<= multiple limit)
          (aset prime? multiple false)
          (recur (+ multiple (long i))))))
    (- (areduce prime? i found 0 (if (aget prime? i) (inc found) found)) 2)))

(defn next-row [^ints above letter ^String text]
  (let [row (int-array (alength above))]
    (aset row 0 (int (inc (aget above 0))))
    (dotimes [j (count text)]
      (let [replaced (+ (aget above j) (if (= letter (.charAt text j)) 0 1))]
        (aset row (inc j) (int (min replaced (inc (aget row j)) (inc (aget above (inc j))))))))
    row))

(defn edit-distance [from to]
  (last (reduce #(next-row %1 %2 to) (int-array (range (inc (count to)))) from)))

(defn letters [length step]
  (apply str (map #(char (+ 97 (mod (* % % step) 23))) (range length))))

(def size 2000)
(println (count-primes (* 2500 size)) (edit-distance (letters size 1) (letters 2000 7)))
