;; simple-dispatch: how the pretty printer shows data.
(in-ns 'clojure.pprint)

(defn- gap
  "Writes a space at which the line may break."
  [kind]
  (let [layout (current-layout)]
    (layout/add-text layout " ")
    (layout/add-newline layout kind)))

(defn- write-separated
  "Calls write-item with each item, up to *print-length* of them."
  [separator newline-kind write-item items]
  (let [layout (current-layout)]
    (print-length-loop [items (seq items)]
      (when items
        (write-item (first items))
        (when-let [more (next items)]
          (layout/add-text layout separator)
          (layout/add-newline layout newline-kind)
          (recur more))))))

(defn- write-items [items]
  (write-separated " " :linear write-out items))

(defn- write-meta [x]
  (when-let [m (and *print-meta* (meta x))]
    (emit "^")
    (write-out m)
    (gap :linear)))

(defn- write-collection [prefix suffix coll]
  (write-meta coll)
  (pprint-logical-block :prefix prefix :suffix suffix
    (write-items coll)))

(def ^:private reader-prefixes
  '{quote "'", var "#'", clojure.core/deref "@", clojure.core/unquote "~"})

(defn- write-abbreviated
  "Writes a form such as (quote x) as 'x, and gives true, if it is one."
  [form]
  (when-let [prefix (and (symbol? (first form)) (reader-prefixes (first form)))]
    (when (= 2 (bounded-count 3 form))
      (emit prefix)
      (write-out (second form))
      true)))

(defn- write-entry [[k v]]
  (pprint-logical-block
    (write-out k)
    (gap :linear)
    ;; An entry is one item to *print-length*.
    (vreset! *items-written* 0)
    (write-out v)))

(defn- shared-namespace
  "The namespace to be written once in front of the map m, if any."
  [m]
  (when (and *print-namespace-maps* (not (record? m)) (every? qualified-ident? (keys m)))
    (let [[only & others] (distinct (map namespace (keys m)))]
      (when-not others
        only))))

(defn- write-map [m]
  (let [shared (shared-namespace m)
        unqualified (fn [[k v]] [((if (keyword? k) keyword symbol) nil (name k)) v])]
    (write-meta m)
    (pprint-logical-block :prefix (if shared (str "#:" shared "{") "{") :suffix "}"
      (write-separated ", " :linear write-entry (if shared (map unqualified m) m)))))

(defn- reference-label [reference]
  (str "#<"
       (cond
         (future? reference) "Future"
         (str/includes? (.getName (class reference)) "promise") "Promise"
         :else (.getSimpleName (class reference)))
       "@" (Integer/toHexString (System/identityHashCode reference))
       (when (and (instance? clojure.lang.Agent reference) (agent-error reference)) " FAILED")
       ": "))

(defn- write-reference [reference]
  (let [label (reference-label reference)]
    (pprint-logical-block :prefix label :suffix ">"
      (pprint-indent :block (- 2 (count label)))
      (pprint-newline :linear)
      (write-out (cond
                   (and (future? reference) (not (future-done? reference))) :pending
                   (and (instance? clojure.lang.IPending reference)
                        (not (realized? reference))) :not-delivered
                   :else @reference)))))

(defn- write-other [x]
  (cond
    (symbol? x) (if *print-suppress-namespaces* (emit (name x)) (pr x))
    (some-> x class .isArray) (pprint-logical-block :prefix "[" :suffix "]"
                                (write-separated ", " :fill write-out x))
    :else (write-plainly x)))

(defmulti simple-dispatch
  "The dispatch function for data. Add a method to lay out a type of your own."
  {:arglists '[[object]]}
  type)

(defmethod simple-dispatch clojure.lang.ISeq [items]
  (or (write-abbreviated items) (write-collection "(" ")" items)))

(defmethod simple-dispatch clojure.lang.IPersistentVector [v] (write-collection "[" "]" v))
(defmethod simple-dispatch clojure.lang.IPersistentSet [s] (write-collection "#{" "}" s))
(defmethod simple-dispatch clojure.lang.PersistentQueue [q] (write-collection "<-(" ")-<" q))
(defmethod simple-dispatch clojure.lang.IPersistentMap [m] (write-map m))
(defmethod simple-dispatch clojure.lang.IDeref [reference] (write-reference reference))
(defmethod simple-dispatch clojure.lang.Var [v] (pr v))
(prefer-method simple-dispatch clojure.lang.IPersistentMap clojure.lang.IDeref)
(defmethod simple-dispatch nil [_] (pr nil))
(defmethod simple-dispatch :default [x] (write-other x))
