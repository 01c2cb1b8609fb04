;; Arithmetic on all 64 bits: a xorshift generator whose output is hashed.
(defn next-random ^long [^long x]
  (let [x (bit-xor x (bit-shift-left x 13))
        x (bit-xor x (unsigned-bit-shift-right x 7))]
    (bit-xor x (bit-shift-left x 17))))

(def size 5000000)
(println (loop [i 0, random 88172645463325252, digest 1]
           (if (< i size)
             (recur (inc i) (next-random random) (unchecked-add (unchecked-multiply digest 31) random))
             digest)))
