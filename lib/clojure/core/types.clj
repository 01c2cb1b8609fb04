;; The macros that define types: deftype, defrecord, reify, definterface and proxy. They check and
;; tidy their forms for deftype* and reify*; what instances can do is built in.
(in-ns 'clojure.core)

(defn namespace-munge
  "Gives a namespace's name as that of a Java package: with _ for each -."
  [ns]
  (.replace (str ns) \- \_))

(defn- class-name-here [name]
  (symbol (str (namespace-munge *ns*) "." name)))

(defn- protocol-class-name [ns name]
  (symbol (str (munge (namespace-munge ns)) "." (munge name))))

(defn- interface-name
  "The name of the interface that a symbol in a type's body stands for."
  [sym]
  (let [target (resolve sym)]
    (cond
      (not (var? target)) sym
      ;; Within one top-level form, a protocol has its interface before it has its value.
      (not (bound? target)) (protocol-class-name (.ns target) (.sym target))
      (class? (:on-interface @target)) (:on @target)
      :else (bad-syntax sym " is not a protocol or an interface"))))

(defn- plain-method
  "A (name [params] body) form with an unqualified name and no patterns among its parameters.
  A macro may leave a parameter qualified, and then nothing can refer to it."
  [[method-name params & body :as form]]
  (when-not (and (symbol? method-name) (vector? params))
    (bad-syntax "A method is written (name [this params*] body), not " (pr-str form)))
  (when (empty? params)
    (bad-syntax "Must supply at least one argument for 'this' in: " method-name))
  (let [names (mapv (fn [param] (if (simple-symbol? param) param (gensym "p"))) params)
        patterns (mapcat (fn [param name] (when-not (symbol? param) [param name])) params names)]
    (with-meta (list* (with-meta (symbol (name method-name)) (meta method-name))
                      (with-meta names (meta params))
                      (if (seq patterns) [`(let [~@patterns] ~@body)] body))
               (meta form))))

(defn- hint-test
  "A form that tells whether the value of the local `name` suits the type hint of param."
  [param name]
  (let [tag (:tag (meta param))
        tag (if (string? tag) (symbol tag) tag)]
    (case tag
      (nil Object) true
      (int long short byte) `(int? ~name)
      (float double) `(float? ~name)
      char `(char? ~name)
      boolean `(boolean? ~name)
      (chars bytes ints longs doubles objects) `(and (some? ~name) (.isArray (class ~name)))
      `(instance? ~tag ~name))))

(defn- merge-overloads
  "One method for several that differ only in their type hints. It chooses by the arguments."
  [[[method-name params :as form] :as overloads]]
  (let [hints (fn [[name params]] (map (comp :tag meta) (cons name (rest params))))]
    (when (< (count (set (map hints overloads))) (count overloads))
      (bad-syntax "Duplicate method " method-name ", with the parameters " params)))
  (if (next overloads)
    (let [names (mapv (fn [_] (gensym "p")) params)
          test-of (fn [[_ params]] (remove true? (map hint-test (rest params) (rest names))))
          branch (fn [[_ params & body :as overload]]
                   [`(and ~@(test-of overload))
                    `(let [~@(interleave params names)] ~@body)])]
      (with-meta `(~method-name ~names
                   (cond ~@(mapcat branch (sort-by (fn [o] (- (count (test-of o)))) overloads))
                         :else (throw (IllegalArgumentException.
                                       ~(str "No matching method " method-name " found")))))
                 (meta form)))
    form))

(defn- method-names-of
  "The munged names of the methods of the interface that a symbol names, or nil if they are unknown."
  [sym]
  (let [target (resolve sym)]
    (when (class? target)
      (when-not (or (.isInterface target) (= Object target))
        (bad-syntax "only interfaces are supported, had: " (.getName target)))
      (framelet.rt/interface-methods target))))

(defn- check-method-names
  "Refuses a method that none of the interfaces has, where all their methods are known."
  [interfaces methods]
  (let [known (mapv method-names-of interfaces)]
    (when (every? some? known)
      (doseq [[method-name] methods
              :let [munged (munge (name method-name))]
              :when (not (#{"toString" "hashCode" "equals" "finalize" "clone"} munged))
              :when (not (some (fn [names] (contains? names munged)) known))]
        (bad-syntax "Can't define method not in interfaces: " munged)))))

(defn- check-method-arities
  "Refuses a method whose number of parameters no protocol declares, where specs are all protocols."
  [specs methods]
  (let [protocol-of (fn [spec]
                      (let [target (when (symbol? spec) (resolve spec))]
                        (when (and (var? target) (bound? target)) @target)))
        protocols (map protocol-of (remove (fn [spec] (= spec 'Object)) specs))]
    (when (every? map? protocols)
      (doseq [[method-name params] methods
              :let [arglists (mapcat (fn [protocol]
                                       (get-in protocol [:sigs (keyword method-name) :arglists]))
                                     protocols)]
              :when (and (seq arglists) (not-any? #(= (count params) (count %)) arglists))]
        (bad-syntax "Can't define method not in interfaces: " method-name)))))

(defn- void-method?
  "Whether this is the run, close or flush of a Java interface among the bases, which gives nothing."
  [bases method-name argument-count]
  (when-let [owner (case (name method-name)
                     "run" Runnable
                     "close" java.lang.AutoCloseable
                     "flush" java.io.Flushable
                     nil)]
    (and (zero? argument-count)
         (some (fn [base] (and (class? base) (.isAssignableFrom owner base))) bases))))

(defn- giving-nil
  "The loop is for a recur in the body, which must stay in tail position."
  [body]
  (list `(loop* [] ~@body) nil))

(defn- with-result-type [interfaces [method-name params & body :as method]]
  (if (void-method? (map resolve interfaces) method-name (dec (count params)))
    (with-meta (list* method-name params (giving-nil body)) (meta method))
    method))

(defn- type-body
  "The vector of interfaces and then the methods, from the options and specs of a type."
  [forms]
  (cond
    (= :load-ns (first forms)) (recur (nnext forms))
    (keyword? (first forms)) (bad-syntax "Unsupported option(s) - " (first forms))
    :else
    (let [interfaces (mapv (fn [spec]
                             (if (class? spec) (symbol (.getName spec)) (interface-name spec)))
                           (remove seq? forms))
          methods (mapv (comp (partial with-result-type interfaces) plain-method) (filter seq? forms))
          signature (fn [[method-name params]] [method-name (count params)])
          overloads (group-by signature methods)]
      (check-method-names interfaces methods)
      (check-method-arities (remove seq? forms) methods)
      (cons interfaces
            (mapv (fn [key] (merge-overloads (overloads key))) (distinct (map signature methods)))))))

(defn- check-fields [name fields]
  (let [refuse (fn [& parts] (throw (AssertionError. (apply str parts))))]
    (when-not (vector? fields)
      (refuse "No fields vector given."))
    (doseq [field fields]
      (when-not (symbol? field)
        (refuse "defrecord and deftype fields must be symbols, " (class-name-here name) " had: " field))
      (when ('#{__meta __extmap __hash __hasheq} field)
        (refuse field " cannot be the name of a field")))))

(defn- factory-name [prefix name]
  (symbol (str prefix name)))

(defn- positional-factory [name fields]
  (let [params (mapv (fn [field] (with-meta field nil)) fields)]
    `(defn ~(factory-name "->" name)
       ~(str "Makes a " (class-name-here name) " from its fields, in order.")
       ~params
       (new ~(class-name-here name) ~@params))))

(defn- type-definition
  "Libraries take this form apart, so it has the shape that it has on the JVM."
  [form kind name fields specs]
  (check-fields name fields)
  (with-meta (list* 'deftype* name (with-meta (class-name-here name) {:framelet/kind kind}) fields
                    :implements (type-body specs))
             (meta form)))

(defmacro deftype
  "Defines a class with these fields, and the function ->name that makes an instance. Each spec is
  a protocol, an interface or Object, followed by methods: (method [this params*] body). Methods see
  the fields as locals, and can set! those marked :volatile-mutable or :unsynchronized-mutable."
  {:arglists '([name [& fields] & opts+specs])}
  [name fields & opts+specs]
  `(do (declare ~(factory-name "->" name))
       ~(type-definition &form :deftype name fields opts+specs)
       ~(positional-factory name fields)
       ~(class-name-here name)))

(defmacro defrecord
  "Like deftype, for a class whose instances are also persistent maps, with a key for each field and
  room for more. They are equal when their types and entries are. It also defines map->name, which
  makes one from a map. Fields cannot be mutable."
  {:arglists '([name [& fields] & opts+specs])}
  [name fields & opts+specs]
  (let [definition (type-definition &form :record name fields opts+specs)
        class-name (class-name-here name)]
    (when (some (some-fn :volatile-mutable :unsynchronized-mutable) (map meta fields))
      (bad-syntax ":volatile-mutable or :unsynchronized-mutable not supported for record fields"))
    `(do (declare ~(factory-name "->" name) ~(factory-name "map->" name))
         ~definition
         ~(positional-factory name fields)
         (defn ~(factory-name "map->" name)
           ~(str "Makes a " class-name " from a map of keywords to the values of its fields.")
           [~'m]
           (. ~class-name ~'create ~'m))
         ~class-name)))

(defmacro reify
  "Makes an object that has the protocols and interfaces of the specs, which are as in deftype. Its
  methods see the locals around it."
  [& opts+specs]
  (let [object (with-meta (cons 'reify* (type-body opts+specs)) (meta &form))
        written-meta (dissoc (meta &form) :line :column :end-line :end-column :file :tag)]
    (if (seq written-meta) (with-meta `(with-meta ~object ~written-meta) (meta &form)) object)))

(defn- interface-definition
  "A form that gives a new interface, and imports it as local-name unless that names a var."
  [local-name class-name method-names interfaces]
  (list 'deftype* local-name class-name (vec (distinct method-names)) :interface (vec interfaces)))

(defn- hinted-class
  "The class that a hint names in ns. Object stands for any that is not known."
  [ns tag]
  (let [tag (if (string? tag) (symbol tag) tag)
        target (if (symbol? tag) (or (framelet.rt/primitive-hint-class tag) (ns-resolve ns tag)) tag)]
    (if (class? target) target Object)))

(defn- with-signatures
  "Has reflection list the methods of an interface as [name parameter-hints result-hint] says."
  [interface ns signatures]
  (let [resolved (fn [[method-name tags tag]]
                   [(munge (name method-name)) (mapv (partial hinted-class ns) tags) (hinted-class ns tag)])]
    (framelet.rt/declare-signatures interface (mapv resolved signatures))))

(defn- signed-interface-definition [local-name class-name signatures interfaces]
  `(#'with-signatures ~(interface-definition local-name class-name (map (comp symbol first) signatures) interfaces)
                      '~(ns-name *ns*)
                      '~(mapv (fn [signature] (vec (take 3 signature))) signatures)))

(defmacro definterface
  "Defines an interface. Each sig is (method [params*]), where the parameters leave out `this`."
  [name & sigs]
  (let [tag-of (comp :tag meta)
        signature (fn [[method-name params]] [(symbol (str method-name)) (mapv tag-of params) (tag-of method-name)])]
    (signed-interface-definition name (class-name-here name) (map signature sigs) [])))

(defmacro gen-interface
  "Defines the interface :name, which has the vector :methods, each [name param-types return-type],
  and extends the interfaces :extends."
  [& options]
  (let [{:keys [name methods extends]} (apply hash-map options)]
    (signed-interface-definition (symbol name) (symbol name) methods extends)))

;; Proxies

(defn proxy-name
  "Gives the name of the class of proxies that extend super and have these interfaces."
  [super interfaces]
  (let [names (vec (sort (map (fn [interface] (.getSimpleName interface)) interfaces)))]
    (apply str (namespace-munge *ns*) ".proxy$" (.getName super)
           (mapcat (fn [name] ["$" name]) names))))

(defn- superclass-and-interfaces [[leader & others :as bases]]
  (if (or (nil? leader) (.isInterface leader))
    [Object (vec bases)]
    [leader (vec others)]))

(defn get-proxy-class
  "Gives the class of proxies with these bases: perhaps a class, and then interfaces."
  [& bases]
  (let [[super interfaces] (superclass-and-interfaces bases)]
    (framelet.rt/proxy-class (proxy-name super interfaces) super interfaces)))

(defn construct-proxy
  "Makes an instance of the proxy class c, passing ctor-args to its superclass's constructor."
  [c & ctor-args]
  (clojure.lang.Reflector/invokeConstructor c (to-array ctor-args)))

(defn init-proxy
  "Sets the methods of a proxy: a map from name, as a string, to a function that takes the proxy
  first. Returns the proxy."
  [proxy mappings]
  (.__initClojureFnMappings
   proxy
   (if (or (coll? proxy) (instance? java.util.Collection proxy) (instance? java.util.Map proxy))
     (merge ((requiring-resolve 'framelet.base.inherited/methods-of) proxy) mappings)
     mappings))
  proxy)

(defn update-proxy
  "Adds to or replaces the methods of a proxy, as given to init-proxy. Where a name maps to nil, the
  inherited method applies again. Returns the proxy."
  [proxy mappings]
  (.__updateClojureFnMappings proxy mappings)
  proxy)

(defn proxy-mappings
  "Gives the map of the methods of a proxy."
  [proxy]
  (.__getClojureFnMappings proxy))

(defn- with-int-arguments
  "The numbers that the methods which read and write a stream are given are Java's ints."
  [bases method-name params body]
  (if (and (#{"read" "write"} (name method-name))
           (some (fn [stream] (.isAssignableFrom stream (or (first bases) Object)))
                 [java.io.InputStream java.io.OutputStream java.io.Reader java.io.Writer]))
    [`(let [~@(mapcat (fn [param] [param `(if (int? ~param) (unchecked-int ~param) ~param)])
                      (remove '#{&} (map (fn [param] (with-meta param nil)) (filter symbol? params))))]
        ~@body)]
    body))

(defn- proxy-method [bases [method-name & arities :as form]]
  [(name method-name)
   (with-meta (cons `fn (map (fn [[params & body]]
                               (cons (into ['this] params)
                                     (cond-> (with-int-arguments bases method-name params body)
                                       (void-method? bases method-name (count params)) giving-nil)))
                             (arities-of arities)))
              (meta form))])

(defmacro proxy
  "Makes an object that extends a class, by default Object, and has some interfaces. args go to the
  class's constructor. Each of fs is (method [params*] body) or (method ([params*] body) +). In them
  `this` is the proxy, and is not among the parameters."
  [class-and-interfaces args & fs]
  (let [bases (map (fn [sym]
                     (let [target (resolve (interface-name sym))]
                       (if (class? target) target (throw (Exception. (str "Can't resolve: " sym))))))
                   class-and-interfaces)
        [super interfaces] (superclass-and-interfaces bases)
        class-symbol (fn [c] (symbol (.getName c)))]
    `(init-proxy (construct-proxy (framelet.rt/proxy-class ~(proxy-name super interfaces)
                                                           ~(class-symbol super)
                                                           ~(mapv class-symbol interfaces))
                                  ~@args)
                 ~(into {} (map (partial proxy-method bases) fs)))))

(defmacro proxy-super
  "In a method of a proxy, calls the superclass's method meth on `this`."
  [meth & args]
  `(framelet.rt/call-super ~(name meth) ~'this ~@args))

(defn proxy-call-with-super
  "Calls the function `call` while the proxy `this` has its inherited method for the name meth."
  [call this meth]
  (let [own (get (proxy-mappings this) meth)]
    (update-proxy this {meth nil})
    (try
      (call)
      (finally (update-proxy this {meth own})))))

;; Reflection

(defn method-sig
  "Gives [name parameter-types return-type] for a java.lang.reflect.Method."
  [meth]
  [(.getName meth) (seq (.getParameterTypes meth)) (.getReturnType meth)])

(defn- property-key
  "The keyword for a getter's name, :fooBar for getFooBar or isFooBar; nil for any other name."
  [method-name]
  (when-let [[_ initial more] (re-matches #"(?:get|is)(\p{Lu})(.*)" method-name)]
    (keyword (str (if (re-find #"^\p{Lu}" more) initial (.toLowerCase initial)) more))))

(defn bean
  "Gives a map of the properties of x: the results of its getFoo and isFoo methods. A property whose
  getter throws is left out."
  [x]
  (into {}
        (for [method (if (framelet.rt/foreign? x)
                       (framelet.rt/java-members (class x) "getMethods")
                       (.getMethods (.getClass x)))
              :let [key (property-key (.getName method))]
              :when (and key
                         (zero? (.getParameterCount method))
                         (not (.isVarArgs method))
                         (not (java.lang.reflect.Modifier/isStatic (.getModifiers method)))
                         (not (.startsWith (.getName method) "getAnd")))]
          (try
            [key (clojure.lang.Reflector/invokeInstanceMethod x (.getName method) nil)]
            (catch Exception _ nil)))))
