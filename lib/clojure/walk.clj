;; Rebuilding nested data. Everything here stands on walk, which rebuilds one level.
(ns clojure.walk
  "Transforms every part of nested data, keeping the kind of each collection.")

(defn- keeping-meta [original rebuilt]
  (if-let [m (meta original)]
    (with-meta rebuilt m)
    rebuilt))

(defn- map-parts
  "A value like form with f of each of its parts; form itself if it has none."
  [f form]
  (cond
    (not (coll? form)) form
    (instance? clojure.lang.IMapEntry form) (clojure.lang.MapEntry. (f (key form)) (f (val form)))
    (list? form) (keeping-meta form (apply list (mapv f form)))
    (seq? form) (keeping-meta form (doall (map f form)))
    :else (into (if (record? form) form (empty form)) (map f) form)))

(defn walk
  "Rebuilds the collection form with inner of each item, and gives outer of the result. What is no
  collection goes straight to outer."
  [inner outer form]
  (outer (map-parts inner form)))

(defn postwalk
  "Replaces each part of form, and at last form, with f of it. f sees a collection after its items
  have been replaced."
  [f form]
  (f (map-parts #(postwalk f %) form)))

(defn prewalk
  "Replaces form with f of it, and then does the same to each item of the result."
  [f form]
  (map-parts #(prewalk f %) (f form)))

(defn- announce [part]
  (println "Walked:" (pr-str part))
  part)

(defn postwalk-demo
  "Prints the parts of form in the order that postwalk meets them, and gives form."
  [form]
  (postwalk announce form))

(defn prewalk-demo
  "Prints the parts of form in the order that prewalk meets them, and gives form."
  [form]
  (prewalk announce form))

(defn- replacer [replacements]
  #(if (contains? replacements %) (replacements %) %))

(defn postwalk-replace
  "Replaces each part of form that is a key of smap with its value, innermost first."
  [smap form]
  (postwalk (replacer smap) form))

(defn prewalk-replace
  "Replaces each part of form that is a key of smap with its value, outermost first."
  [smap form]
  (prewalk (replacer smap) form))

(defn- convert-keys
  "Applies convert to each key that passes applies?, in every map within data."
  [applies? convert data]
  (let [convert-entry (fn [[k v]] [(if (applies? k) (convert k) k) v])]
    (postwalk #(if (map? %) (into {} (map convert-entry) %) %) data)))

(defn keywordize-keys
  "Turns the string keys of all maps within m into keywords."
  [m]
  (convert-keys string? keyword m))

(defn stringify-keys
  "Turns the keyword keys of all maps within m into their names."
  [m]
  (convert-keys keyword? name m))

(defn macroexpand-all
  "Expands each macro call within form, at any depth. It takes no notice of quotes or locals."
  [form]
  (prewalk #(cond-> % (seq? %) macroexpand) form))
