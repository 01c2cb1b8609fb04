;; Which names are near enough to a word for it to be a slip.

(ns framelet.debug.advice.nearness
  (:require [clojure.string :as string]
            [framelet.debug.advice.words :as words]))

(defn edit-distance
  "How many characters must be added, dropped, changed or swapped with the next to turn a into b."
  [a b]
  (loop [i 0, older nil, above (vec (range (inc (count b))))]
    (if (= i (count a))
      (peek above)
      (let [swapped? (fn [j]
                       (and (pos? i) (pos? j)
                            (= (nth a i) (nth b (dec j))) (= (nth a (dec i)) (nth b j))))
            extend (fn [row j]
                     (conj row (cond-> (min (inc (peek row))
                                            (inc (above (inc j)))
                                            (+ (above j) (if (= (nth a i) (nth b j)) 0 1)))
                                 (swapped? j) (min (inc (older (dec j)))))))]
        (recur (inc i) above (reduce extend [(inc i)] (range (count b))))))))

(defn- folded [word]
  (string/replace (string/lower-case word) "_" "-"))

(defn nearest
  "Up to three of the candidates that are nearest to word, if any is near enough to be a slip."
  [word candidates]
  (let [wanted (folded word)
        allowed (min 3 (quot (+ (count wanted) 1) 4))
        scored (for [candidate (distinct (map str candidates))
                     :when (and (not= candidate word)
                                (<= (abs (- (count candidate) (count wanted))) allowed))
                     :let [distance (edit-distance wanted (folded candidate))]
                     :when (<= distance allowed)]
                 [distance candidate])]
    (seq (take 3 (map second (first (partition-by first (sort scored))))))))

(defn did-you-mean
  "One sentence in a vector; nil if there are no names."
  [names]
  (when (seq names)
    [(str "Did you mean " (words/listing "or" (map #(str "`" % "`") names)) "?")]))
