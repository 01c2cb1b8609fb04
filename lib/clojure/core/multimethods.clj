;; Hierarchies and multimethods. Dispatch and isa? are builtins.
(in-ns 'clojure.core)

(defn make-hierarchy
  "Gives a hierarchy with no relationships, for derive, isa? and the like."
  []
  {:parents {} :descendants {} :ancestors {}})

(def ^:private global-hierarchy (make-hierarchy))

(defn parents
  "Gives the set of the direct parents of tag, from derive or as a class, or nil if it has none. h is
  a hierarchy, by default the global one."
  ([tag] (parents global-hierarchy tag))
  ([h tag]
   (let [derived (get (:parents h) tag)]
     (not-empty (if (class? tag) (into (set (bases tag)) derived) derived)))))

(defn ancestors
  "Gives the set of the direct and indirect parents of tag, from derive or as a class, or nil if it
  has none. h is a hierarchy, by default the global one."
  ([tag] (ancestors global-hierarchy tag))
  ([h tag]
   (let [derived (fn [tag] (get (:ancestors h) tag))]
     (not-empty (if (class? tag)
                  (into (set (supers tag)) (mapcat derived (cons tag (supers tag))))
                  (derived tag))))))

(defn descendants
  "Gives the set of all that derive has put below tag, or nil if there is none. tag cannot be a
  class. h is a hierarchy, by default the global one."
  ([tag] (descendants global-hierarchy tag))
  ([h tag]
   (when (class? tag)
     (throw (UnsupportedOperationException. "Can't get descendants of classes")))
   (not-empty (get (:descendants h) tag))))

(defn- relate-all
  "Adds each of relatives to the set that relation keeps for each of tags."
  [relation tags relatives]
  (reduce (fn [relation tag] (assoc relation tag (into (get relation tag #{}) relatives)))
          relation
          tags))

(defn- add-edge [h tag parent]
  (let [below (cons tag ((:descendants h) tag))
        above (cons parent ((:ancestors h) parent))]
    {:parents (relate-all (:parents h) [tag] [parent])
     :ancestors (relate-all (:ancestors h) below above)
     :descendants (relate-all (:descendants h) above below)}))

(defn derive
  "Makes parent a parent of tag. parent is a keyword or symbol; tag is one too, or a class. Given a
  hierarchy h, returns the changed hierarchy. Otherwise it changes the global one, where keywords
  and symbols must have a namespace."
  ([tag parent]
   (assert (namespace parent))
   (assert (or (class? tag) (and (instance? clojure.lang.Named tag) (namespace tag))))
   (alter-var-root #'global-hierarchy derive tag parent)
   nil)
  ([h tag parent]
   (assert (not= tag parent))
   (assert (or (class? tag) (instance? clojure.lang.Named tag)))
   (assert (instance? clojure.lang.Named parent))
   (let [related? (fn [relation from to] (contains? ((relation h) from) to))]
     (cond
       (related? :parents tag parent) h
       (related? :ancestors tag parent)
       (throw (Exception. (str tag " already has " parent " as ancestor")))
       (related? :ancestors parent tag)
       (throw (Exception. (str "Cyclic derivation: " parent " has " tag " as ancestor")))
       :else (add-edge h tag parent)))))

(defn underive
  "Undoes (derive tag parent). Given a hierarchy h, returns the changed hierarchy; otherwise it
  changes the global one."
  ([tag parent]
   (alter-var-root #'global-hierarchy underive tag parent)
   nil)
  ([h tag parent]
   (if (contains? ((:parents h) tag) parent)
     (reduce (fn [rebuilt [child above]] (add-edge rebuilt child above))
             (make-hierarchy)
             (for [[child all-above] (update (:parents h) tag disj parent)
                   above all-above]
               [child above]))
     h)))

(defmacro defmulti
  "Defines a multimethod: a function that calls dispatch-fn on its arguments, and then the method
  for the value that gives. Does nothing to a var that holds a multimethod already. The options are
  :default, the dispatch value of the fallback method, and :hierarchy, a reference to the hierarchy
  to dispatch in."
  {:arglists '([name docstring? attr-map? dispatch-fn & options])}
  [name & forms]
  (let [[doc forms] (if (string? (first forms)) [{:doc (first forms)} (next forms)] [nil forms])
        [attributes forms] (if (map? (first forms)) [(first forms) (next forms)] [nil forms])
        [dispatch-fn & options] forms]
    (when (odd? (count options))
      (throw (Exception. "defmulti takes a dispatch function and then pairs, such as :default value")))
    (let [options (apply hash-map options)]
      (when (seq (dissoc options :default :hierarchy))
        (bad-syntax "Only these options are valid: :default, :hierarchy"))
      `(def ~(vary-meta name merge attributes doc)
         (framelet.rt/multi-fn (var ~name)
                               ~dispatch-fn
                               ~(get options :default :default)
                               ~(get options :hierarchy `(var global-hierarchy)))))))

(defn- implementation-name
  "What stacks and breakpoints call a method of a multimethod or protocol, such as
  \"user/area[:circle]\"."
  [env multifn dispatch-val]
  (let [found (when (symbol? multifn) (resolve env multifn))]
    (when (var? found)
      (str (symbol found) "[" (framelet.rt/inert-str dispatch-val 10 3) "]"))))

(defmacro defmethod
  "Gives multifn a method for dispatch-val. fn-tail is what would follow `fn`."
  [multifn dispatch-val & fn-tail]
  `(.addMethod (cast clojure.lang.MultiFn ~multifn)
               ~dispatch-val
               ~(with-meta (cons `fn fn-tail)
                  (assoc (meta &form) :framelet/name (implementation-name &env multifn dispatch-val)))))

(defn remove-method
  "Removes the method of multifn for dispatch-val, and returns multifn."
  [multifn dispatch-val]
  (.removeMethod (cast clojure.lang.MultiFn multifn) dispatch-val))

(defn remove-all-methods
  "Removes all methods and preferences of multifn, and returns it."
  [multifn]
  (.reset (cast clojure.lang.MultiFn multifn)))

(defn prefer-method
  "Has multifn choose the method for dispatch-val-x where that for dispatch-val-y matches too."
  [multifn dispatch-val-x dispatch-val-y]
  (.preferMethod (cast clojure.lang.MultiFn multifn) dispatch-val-x dispatch-val-y))

(defn methods
  "Gives the map from dispatch value to method of multifn."
  [multifn]
  (.getMethodTable (cast clojure.lang.MultiFn multifn)))

(defn get-method
  "Gives the method that multifn would call for dispatch-val, or nil."
  [multifn dispatch-val]
  (.getMethod (cast clojure.lang.MultiFn multifn) dispatch-val))

(defn prefers
  "Gives the map from each preferred dispatch value of multifn to the set that it is preferred to."
  [multifn]
  (.getPreferTable (cast clojure.lang.MultiFn multifn)))
