;; Set algebra, and queries on relations.
;;
;; Where it is free to choose, an operation edits its larger or smaller argument, whichever takes
;; fewer steps. The result has that argument's kind and metadata.
(ns clojure.set
  "Operations on sets, and on relations: sets of maps.")

(defn- fold-from-best
  "Reduces f over sets, starting from the last one whose count no other beats."
  [f beats-or-ties? sets]
  (let [best (reduce (fn [best s] (if (beats-or-ties? (count s) (count best)) s best)) sets)]
    (reduce (fn [result s] (if (identical? s best) result (f result s))) best sets)))

(def ^:private removal-cost
  "How many items of a hash set can be filtered in the time that it takes to remove one."
  4)

(defn- hash-set? [x]
  (instance? clojure.lang.PersistentHashSet x))

(defn select
  "Gives the set of those items of xset that pred accepts."
  [pred xset]
  (or (framelet.rt/filter-hash-set pred xset)
      (reduce disj xset (remove pred xset))))

(defn union
  "Gives the set of the items that are in any of the sets."
  ([] #{})
  ([s1] s1)
  ([s1 s2]
   (let [[larger smaller] (if (>= (count s1) (count s2)) [s1 s2] [s2 s1])]
     (if (set? larger) (into larger smaller) (reduce conj larger smaller))))
  ([s1 s2 & sets]
   (fold-from-best into >= (list* s1 s2 sets))))

(defn intersection
  "Gives the set of the items that are in all of the sets."
  ([s1] s1)
  ([s1 s2]
   (let [[smaller larger] (if (<= (count s1) (count s2)) [s1 s2] [s2 s1])]
     (select #(contains? larger %) smaller)))
  ([s1 s2 & sets]
   (fold-from-best intersection <= (list* s1 s2 sets))))

(defn difference
  "Gives s1 without the items of the other sets."
  ([s1] s1)
  ([s1 s2]
   (if (< (count s1) (* (count s2) (if (and (hash-set? s1) (hash-set? s2)) removal-cost 1)))
     (select #(not (contains? s2 %)) s1)
     (reduce disj s1 s2)))
  ([s1 s2 & sets]
   (reduce difference s1 (cons s2 sets))))

(defn subset?
  "Tells whether set2 has every item of set1."
  [set1 set2]
  (if (> (count set1) (count set2))
    false
    (every? (partial contains? set2) set1)))

(defn superset?
  "Tells whether set1 has every item of set2."
  [set1 set2]
  (subset? set2 set1))

(defn map-invert
  "Gives a map from each value of m to its key."
  [m]
  (into {} (map (fn [[k v]] [v k])) (if (vector? m) (map-indexed vector m) m)))

(defn rename-keys
  "Moves the value of each key of kmap that is in map to the key that kmap gives for it."
  [map kmap]
  (let [moves (filter (fn [[from]] (contains? map from)) kmap)]
    (reduce (fn [renamed [from to]] (assoc renamed to (get map from)))
            (reduce dissoc map (keys kmap))
            moves)))

(defn- map-rows [f relation]
  (with-meta (into #{} (map f) relation) (meta relation)))

(defn project
  "Gives the relation with each map cut down to the keys ks."
  [xrel ks]
  (map-rows #(select-keys % ks) xrel))

(defn rename
  "Gives the relation with rename-keys applied to each map."
  [xrel kmap]
  (map-rows #(rename-keys % kmap) xrel))

(defn index
  "Groups the maps of a relation into sets, by what select-keys gives for ks."
  [xrel ks]
  (reduce (fn [groups row] (update groups (select-keys row ks) (fnil conj #{}) row)) {} xrel))

(defn- merge-matches
  "Merges each row of scanned into the rows of indexed that match it. columns maps the keys to match
  in scanned to their names in indexed."
  [indexed scanned columns]
  (let [groups (index indexed (vals columns))]
    (set (for [row scanned
               match (groups (rename-keys (select-keys row (keys columns)) columns))]
           (merge match row)))))

(defn join
  "Gives the relation of all merged pairs of a map from xrel and one from yrel that agree on their
  shared keys. With km, they must agree on each key of km in xrel and its value in yrel."
  ([xrel yrel]
   (let [shared (filter (partial contains? (first yrel)) (keys (first xrel)))]
     (join xrel yrel (zipmap shared shared))))
  ([xrel yrel km]
   (if (> (count xrel) (count yrel))
     (merge-matches yrel xrel km)
     (merge-matches xrel yrel (map-invert km)))))
