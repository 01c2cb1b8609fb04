;; packages: libordered-clojure
;; jars: ordered.jar
(require '[flatland.ordered.map :refer [ordered-map]]
         '[flatland.ordered.set :refer [ordered-set]])

(def steps (into (ordered-map) (map vector [:fetch :build :test :pack :ship] (range))))

(prn (dissoc steps :test) (rseq steps))
(prn (= steps (into {} steps)) (= (hash steps) (hash (into {} steps))))
(prn (persistent! (assoc! (transient steps) :rest 5)))
(prn (update-vals steps inc) (reduce-kv (fn [sum _ n] (+ sum n)) 0 steps))
(prn (disj (ordered-set 3 1 2) 1) (str (conj (ordered-set :b) :a :b)))
(prn (read-string (pr-str steps)))
