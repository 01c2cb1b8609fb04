;; Host members and arrays: a sieve, an edit distance, and text built with a StringBuilder.
(defn prime-count [n]
  (let [composite (boolean-array (inc n))]
    (loop [i 2, found 0]
      (cond
        (> i n) found
        (aget composite i) (recur (inc i) found)
        :else (do (loop [j (* i i)]
                    (when (<= j n)
                      (aset composite j true)
                      (recur (+ j i))))
                  (recur (inc i) (inc found)))))))

(defn edit-distance [^String a ^String b]
  (let [row (long-array (range (inc (.length b))))]
    (dotimes [i (.length a)]
      (loop [j 0, diagonal (aget row 0), left (inc i)]
        (aset row j (long left))
        (when (< j (.length b))
          (let [above (aget row (inc j))
                change (if (= (.charAt a i) (.charAt b j)) 0 1)]
            (recur (inc j) above (min (inc above) (inc left) (+ diagonal change)))))))
    (aget row (.length b))))

(defn text [n step]
  (let [builder (StringBuilder.)]
    (dotimes [i n]
      (.append builder (char (+ 97 (mod (Math/round (Math/sqrt (double (* i step)))) 26)))))
    (.toString builder)))

(def size 5000)

(println (prime-count (* 1000 size)) (edit-distance (text size 3) (text 1000 5)))
