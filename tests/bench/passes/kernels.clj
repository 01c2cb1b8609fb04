;; Usage: framelet kernels.clj PASS TURNS
;;
;; For each optimisation, a small loop of the kind of code that it is for.

(defn fold-constants [turns]
  (let [hours 24]
    (loop [i 0, days 0]
      (if (< i turns)
        (recur (inc i) (+ days (quot i (* hours 60 60))))
        days))))

(defn inline-core [turns]
  (let [item {:price 3 :sizes [1 2 3]}]
    (loop [i 0, total 0]
      (if (< i turns)
        (recur (inc i) (+ total (* (:price item) (nth (:sizes item) (rem i 3)))))
        total))))

(defn short-circuit [turns]
  (loop [i 0, found 0]
    (if (< i turns)
      (recur (inc i) (if (and (> i 10) (or (zero? (rem i 3)) (zero? (rem i 5)))) (inc found) found))
      found)))

(defn dead-code [turns]
  (let [seen (volatile! 0)]
    (dotimes [i turns]
      (when (zero? (bit-and i 15))
        (vswap! seen inc))
      (if (< i 10)
        (when (pos? i) (vreset! seen i))
        (when (neg? i) (vreset! seen 0))))
    @seen))

(defn- distance [[x1 y1] [x2 y2] scale]
  (* (or scale 1) (+ (- x2 x1) (- y2 y1))))

(defn trim-registers [turns]
  (loop [i 0, total 0]
    (if (< i turns)
      (recur (inc i) (+ total (distance [1 2] [4 6] 2)))
      total)))

(defn thread-jumps [turns]
  (loop [i 0, total 0]
    (if (< i turns)
      (recur (inc i) (+ total (if (pos? i) (if (> i 10) (if (> i 100) 3 2) 1) 0)))
      total)))

(defn- order [a b]
  (cond (< a b) :less (> a b) :more :else :same))

(defn fuse-instructions [turns]
  (dotimes [i turns]
    (order i turns)))

(clojure.debug/defn-debug table-frames [turns]
  (loop [i 0, total 0]
    (if (< i turns)
      (let [square (* i i), digit (rem square 10)]
        (recur (inc i) (+ total digit)))
      total)))

(let [[pass turns] *command-line-args*]
  ((resolve (symbol pass)) (parse-long turns)))
