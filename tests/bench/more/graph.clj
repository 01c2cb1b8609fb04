;; Graph search: breadth first and Dijkstra on a grid whose nodes are [x y] vectors.
(defn neighbours [width [x y]]
  (for [[dx dy] [[1 0] [0 1] [-1 0] [0 -1]]
        :let [nx (+ x dx), ny (+ y dy)]
        :when (and (< -1 nx width) (< -1 ny 100) (not= 0 (mod (+ (* 7 nx) (* 13 ny)) 11)))]
    [nx ny]))

(defn reachable [width start]
  (loop [queue (conj clojure.lang.PersistentQueue/EMPTY start), seen #{start}]
    (if-let [node (peek queue)]
      (let [fresh (remove seen (neighbours width node))]
        (recur (into (pop queue) fresh) (into seen fresh)))
      (count seen))))

(defn cost [[x y]]
  (inc (mod (+ (* x x) (* 3 y)) 9)))

(defn distances [width start]
  (loop [frontier (sorted-set [0 start]), known {}]
    (if-let [[distance node :as nearest] (first frontier)]
      (if (contains? known node)
        (recur (disj frontier nearest) known)
        (recur (into (disj frontier nearest)
                     (for [next (neighbours width node) :when (not (known next))]
                       [(+ distance (cost next)) next]))
               (assoc known node distance)))
      known)))

(def size 1500)

(println (reachable size [1 0]) (reduce + (vals (distances size [1 0]))))
