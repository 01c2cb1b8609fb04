;; Seeded random edits on each kind of collection, checked against a simple model: a list of items
;; or of pairs, handled with seq functions alone. Old versions are checked again at the end, since
;; no later edit may change them.
(ns collections-property-test
  (:require [clojure.test :refer [deftest is testing]]))

(def seeds [1 2 3])

(defn chooser
  "A function that gives a repeatable random integer below its argument."
  [seed]
  (let [random (java.util.Random. seed)]
    (fn [limit] (long (.nextInt random (int limit))))))

(defn history
  "The states that n calls of step go through."
  [n step start]
  (vec (take n (iterate step start))))

(defn failures
  "The positions of the first few states that fail the check."
  [agrees? states]
  (take 3 (keep-indexed (fn [position state] (when-not (agrees? state) position)) states)))

(defn in-place
  "Applies the edits to a transient of coll."
  [coll edits]
  (persistent! (reduce (fn [t edit] (edit t)) (transient coll) edits)))

;;; Vectors

(defn replace-at [model index item]
  (doall (concat (take index model) [item] (drop (inc index) model))))

(defn vector-step [choose [v model]]
  (let [size (count v)
        items (repeatedly (choose 70) #(choose 1000))
        dropped (min size (choose 50))
        index (when (pos? size) (choose size))]
    (case (choose 6)
      0 [(reduce conj v items) (doall (concat model items))]
      1 [(in-place v (for [item items] #(conj! % item))) (doall (concat model items))]
      2 [(nth (iterate pop v) dropped) (doall (take (- size dropped) model))]
      3 [(in-place v (repeat dropped pop!)) (doall (take (- size dropped) model))]
      4 (if index [(assoc v index :put) (replace-at model index :put)] [v model])
      5 (if index [(in-place v [#(assoc! % index :set)]) (replace-at model index :set)] [v model]))))

(defn vector-agrees? [[v model]]
  (let [start (quot (count v) 3)]
    (and (= (count v) (count model))
         (= v model)
         (= model (map #(nth v %) (range (count v))))
         (= (reverse model) (reduce conj () v) (sequence (rseq v)))
         (= (drop start model) (subvec v start) (drop start v))
         (= (peek v) (last model))
         (= (hash v) (hash model)))))

(deftest vectors-follow-a-list
  (doseq [seed seeds
          size [0 1000]]
    (let [states (history 60 (partial vector-step (chooser seed)) [(vec (range size)) (range size)])]
      (is (empty? (failures vector-agrees? states)) (str "seed " seed ", size " size)))))

(deftest a-vector-grows-and-shrinks-through-every-depth
  (let [size 33000
        full (reduce conj [] (range size))
        emptied (fn [pop-one look start]
                  (loop [v start, expected (dec size)]
                    (cond
                      (neg? expected) (count v)
                      (= expected (look v expected)) (recur (pop-one v) (dec expected))
                      :else [:wrong-at expected])))]
    (is (= 0 (emptied pop nth full)))
    (is (= 0 (emptied pop! nth (transient full))))
    (is (= (range size) full (into [] (range size))))))

;;; Maps and sets

(def colliding-strings
  "Strings that all have the same hash."
  (for [a ["Aa" "BB"], b ["Aa" "BB"], c ["Aa" "BB"]] (str a b c)))

(def mixed-keys
  (vec (concat [nil 0 "" :a :b 'a [1 2] {:k 1} 1.5 \c] colliding-strings (range 1 120))))

(defn without-key [model k]
  (doall (remove #(= k (first %)) model)))

(defn with-pair [model k v]
  (cons [k v] (without-key model k)))

(defn map-step [choose key-pool [m model]]
  (let [ks (repeatedly (inc (choose 6)) #(nth key-pool (choose (count key-pool))))
        v (choose 1000)
        added (reduce #(with-pair %1 %2 v) model ks)
        removed (reduce without-key model ks)]
    (case (choose (if (sorted? m) 3 5))
      0 [(reduce #(assoc %1 %2 v) m ks) added]
      1 [(merge m (zipmap ks (repeat v))) added]
      2 [(apply dissoc m ks) removed]
      3 [(in-place m (for [k ks] #(assoc! % k v))) added]
      4 [(in-place m (for [k ks] #(dissoc! % k))) removed])))

(defn map-agrees? [key-pool [m model]]
  (let [rebuilt (apply hash-map (apply concat model))
        present (map first model)]
    (and (= (count model) (count m) (count (seq m)))
         (every? (fn [[k v]] (= v (get m k))) model)
         (= (count present) (count (filter #(contains? m %) key-pool)))
         (= (reverse m) (reduce-kv (fn [pairs k v] (cons [k v] pairs)) () m))
         (= m rebuilt)
         (= rebuilt m)
         (= (hash m) (hash rebuilt))
         (or (not (sorted? m)) (= (sort present) (sequence (keys m)))))))

(deftest maps-follow-a-list-of-pairs
  (doseq [seed seeds
          [start key-pool] [[{} (subvec mixed-keys 0 8)]
                            [{} (subvec mixed-keys 0 18)]
                            [{} mixed-keys]
                            [(sorted-map) (vec (range 100))]]]
    (let [states (history 150 (partial map-step (chooser seed) key-pool) [start ()])]
      (is (empty? (failures (partial map-agrees? key-pool) states))
          (str "seed " seed ", " (count key-pool) " keys")))))

(defn set-step [choose item-pool [s model]]
  (let [items (repeatedly (inc (choose 6)) #(nth item-pool (choose (count item-pool))))
        removed (doall (remove (fn [x] (some #(= x %) items)) model))
        added (doall (concat (distinct items) removed))]
    (case (choose (if (sorted? s) 2 4))
      0 [(apply conj s items) added]
      1 [(apply disj s items) removed]
      2 [(in-place s (for [item items] #(conj! % item))) added]
      3 [(in-place s (for [item items] #(disj! % item))) removed])))

(defn set-agrees? [[s model]]
  (and (= (count model) (count s) (count (seq s)))
       (every? #(contains? s %) model)
       (= (reverse s) (reduce conj () s))
       (= s (set model))
       (= (hash s) (hash (set model)))
       (or (not (sorted? s))
           (and (= (filter #(> % 40) (sort model)) (sequence (subseq s > 40)))
                (= (filter #(<= % 60) (sort > model)) (sequence (rsubseq s <= 60)))))))

(deftest sets-follow-a-list
  (doseq [seed seeds
          [start item-pool] [[#{} mixed-keys] [(sorted-set) (vec (range 100))]]]
    (let [states (history 150 (partial set-step (chooser seed) item-pool) [start ()])]
      (is (empty? (failures set-agrees? states)) (str "seed " seed ", " (class start))))))

;;; Queues and the mutable collections

(deftest queues-follow-a-list
  (doseq [seed seeds]
    (let [choose (chooser seed)
          step (fn [[queue model]]
                 (let [item (choose 100)]
                   (if (< item 55)
                     [(conj queue item) (doall (concat model [item]))]
                     [(pop queue) (rest model)])))
          agrees? (fn [[queue model]]
                    (and (= queue model) (= (count queue) (count model)) (= (peek queue) (first model))))]
      (is (empty? (failures agrees? (history 400 step [clojure.lang.PersistentQueue/EMPTY ()])))))))

(deftest mutable-collections-follow-persistent-ones
  (doseq [seed seeds
          :let [choose (chooser seed)]]
    (testing "ArrayList"
      (let [items (java.util.ArrayList.)
            step (fn [model n]
                   (let [index (choose (inc (count model)))]
                     (if (and (< index (count model)) (zero? (choose 3)))
                       (do (.remove items (int index))
                           (into (subvec model 0 index) (subvec model (inc index))))
                       (do (.add items (int index) n)
                           (into (conj (subvec model 0 index) n) (subvec model index))))))]
        (is (= (reduce step [] (range 300)) items))))
    (testing "maps"
      (doseq [table [(java.util.HashMap.) (java.util.LinkedHashMap.) (java.util.TreeMap.)]]
        (let [step (fn [model n]
                     (let [k (* 16 (choose 80))]
                       (if (zero? (choose 3))
                         (do (.remove table k) (dissoc model k))
                         (do (.put table k n) (assoc model k n)))))]
          (is (= (reduce step {} (range 400)) table (into {} table))))))
    (testing "PriorityQueue"
      (let [items (repeatedly 200 #(choose 100))
            heap (java.util.PriorityQueue.)]
        (run! #(.add heap %) items)
        (is (= (sort items) (repeatedly 200 #(.poll heap))))))))
