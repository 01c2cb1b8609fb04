(ns fuzz.chance
  "Seeded choices. Each subject starts afresh from the seed and its name, so that it can run alone.")

(def ^:private ^java.util.Random source (java.util.Random.))

(defn start! [seed subject-name]
  (.setSeed source (+ (* 1000003 seed) (hash subject-name))))

(defn below [n]
  (.nextInt source n))

(defn one-in? [n]
  (zero? (below n)))

(defn pick [items]
  (nth items (below (count items))))
