;; What `apply` calls in place of a builtin, when the seq is long. A builtin takes each argument in a
;; register, and a seq may have more items than there are registers.
(in-ns 'clojure.core)

(defn- assoc-pairs [assoc-one table keyvals]
  (if-let [[k & more] (seq keyvals)]
    (if more
      (recur assoc-one (assoc-one table k (first more)) (rest more))
      (throw (IllegalArgumentException. (str "No value supplied for key: " k))))
    table))

(defn- map-across [f colls]
  (lazy-seq
   (let [seqs (mapv seq colls)]
     (when (every? identity seqs)
       (cons (apply f (map first seqs)) (map-across f (mapv rest seqs)))))))

(defn- long-applier
  "For the name of a builtin of clojure.core, a function of the seq of all its arguments; or nil."
  [builtin-name]
  (case (symbol builtin-name)
    str (fn [items] (str (reduce #(.append ^StringBuilder %1 (str %2)) (StringBuilder.) items)))
    list (fn [items] (into () (rseq (vec items))))
    vector (fn [items] (into [] items))
    hash-set (fn [items] (into #{} items))
    sorted-set (fn [items] (into (sorted-set) items))
    sorted-set-by (fn [[order & items]] (into (sorted-set-by order) items))
    hash-map (fn [keyvals]
               (persistent! (assoc-pairs assoc! (transient clojure.lang.PersistentHashMap/EMPTY) keyvals)))
    sorted-map (fn [keyvals] (assoc-pairs assoc (sorted-map) keyvals))
    sorted-map-by (fn [[order & keyvals]] (assoc-pairs assoc (sorted-map-by order) keyvals))
    assoc (fn [[table & keyvals]] (assoc-pairs assoc table keyvals))
    dissoc! (fn [arguments] (reduce dissoc! arguments))
    disj! (fn [arguments] (reduce disj! arguments))
    merge (fn [maps] (reduce merge maps))
    merge-with (fn [[f & maps]] (reduce #(merge-with f %1 %2) maps))
    not= (fn [items] (not (apply = items)))
    map (fn [[f & colls]] (map-across f colls))
    mapv (fn [[f & colls]] (vec (map-across f colls)))
    mapcat (fn [[f & colls]] (apply concat (map-across f colls)))
    interleave (fn [colls] (apply concat (map-across vector colls)))
    pr-str (fn [items] (with-out-str (apply pr items)))
    prn-str (fn [items] (with-out-str (apply prn items)))
    print-str (fn [items] (with-out-str (apply print items)))
    println-str (fn [items] (with-out-str (apply println items)))
    update (fn [[table k f & more]] (update table k #(apply f % more)))
    update-in (fn [[table path f & more]] (update-in table path #(apply f % more)))
    swap! (fn [[cell f & more]] (swap! cell #(apply f % more)))
    swap-vals! (fn [[cell f & more]] (swap-vals! cell #(apply f % more)))
    alter (fn [[cell f & more]] (alter cell #(apply f % more)))
    nil))
