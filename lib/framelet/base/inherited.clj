(ns ^:no-doc framelet.base.inherited
  "What a proxy of an abstract collection class inherits: all that follows from its few abstract
  methods. Each is a map from a method's name to a function that takes the proxy first."
  (:import [java.util AbstractList AbstractMap AbstractSet ArrayList HashSet LinkedHashMap]))

(defn- like
  "The methods of identity, as the built-in collection (plain this) has them."
  [plain]
  {"equiv" (fn [this other] (= (plain this) other))
   "equals" (fn [this other] (.equals (plain this) other))
   "hasheq" (fn [this] (hash (plain this)))
   "hashCode" (fn [this] (.hashCode (plain this)))
   "toString" (fn [this] (str (plain this)))})

(def ^:private map-methods
  (assoc (like #(into {} (seq %)))
         "cons" (fn [m entries]
                  (reduce (fn [m [k v]] (assoc m k v)) m (if (vector? entries) [entries] entries)))
         "invoke" (fn ([m k] (get m k)) ([m k missing] (get m k missing)))))

(def ^:private seq-methods
  (assoc (like #(apply list (map identity %)))
         "seq" identity
         "more" (fn [this] (or (next this) ()))
         "cons" (fn [this x] (cons x this))
         "empty" (constantly ())
         "meta" (constantly nil)))

(defn- iterated [coll]
  (vec (iterator-seq (.iterator coll))))

(defn- list-items [coll]
  (mapv #(.get coll %) (range (.size coll))))

(defn- java-map [m]
  (reduce #(doto %1 (.put (key %2) (val %2))) (LinkedHashMap.) (.entrySet m)))

(def ^:private java-map-methods
  (assoc (like java-map)
         "size" (fn [m] (count (.entrySet m)))
         "get" (fn [m k] (.get (java-map m) k))
         "containsKey" (fn [m k] (.containsKey (java-map m) k))))

(defn methods-of [proxy]
  (let [superclass (first (remove #(isa? % clojure.lang.IProxy)
                                  (iterate #(.getSuperclass %) (class proxy))))]
    (condp = superclass
      clojure.lang.APersistentMap map-methods
      clojure.lang.ASeq seq-methods
      AbstractMap java-map-methods
      AbstractList (assoc (like #(ArrayList. (list-items %)))
                          "iterator" #(.iterator (list-items %)))
      AbstractSet (assoc (like #(HashSet. (iterated %)))
                         "contains" (fn [this x] (.contains (iterated this) x)))
      nil)))
