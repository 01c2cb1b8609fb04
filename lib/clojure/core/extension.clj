;; Protocols. A protocol is a map in a var: its interface, its signatures, and under :impls the
;; functions that each class was extended with. Its functions are built in, and read that map.
(in-ns 'clojure.core)

(defn- protocol-signature [protocol-name [method-name & forms :as form]]
  (when-not (symbol? method-name)
    (bad-syntax "A protocol's function is written (name [params+] + doc?), not " (pr-str form)))
  (let [arglists (apply list (take-while vector? forms))]
    (when (some empty? arglists)
      (bad-syntax "Definition of function " method-name " in protocol " protocol-name
                  " must take at least one arg."))
    (merge {:tag nil}
           (meta method-name)
           {:name (symbol (name method-name))
            :arglists (not-empty arglists)
            :doc (or (first (filter string? forms)) (:doc (meta method-name)))})))

(defn- protocol-signatures [protocol-name forms]
  (reduce (fn [signatures form]
            (let [signature (protocol-signature protocol-name form)
                  key (keyword (:name signature))]
              (when (contains? signatures key)
                (bad-syntax "Function " (:name signature) " in protocol " protocol-name
                            " was redefined. Specify all arities in single definition."))
              (assoc signatures key signature)))
          nil
          forms))

(defn- protocol-options
  "The map of the docstring and options that open a defprotocol, and the forms after them."
  [forms]
  (loop [options {} [form & more :as forms] forms]
    (cond
      (string? form) (recur (assoc options :doc form) more)
      (keyword? form) (recur (assoc options form (first more)) (next more))
      :else [options forms])))

(defn- make-protocol [protocol-var interface options signatures]
  (let [ns (.ns protocol-var)
        builder (fn [key]
                  (let [qualified (symbol (str ns) (name key))]
                    [(intern ns (symbol (name key)))
                     (fn [_] (framelet.rt/protocol-fn protocol-var qualified))]))]
    (merge {:on (symbol (.getName interface)) :on-interface interface}
           options
           {:sigs signatures
            :var protocol-var
            :method-map (zipmap (keys signatures) (keys signatures))
            :method-builders (into {} (map builder (keys signatures)))})))

(defn- protocol-fn-definition [protocol-name signature]
  (let [quoted (reduce-kv (fn [m k v] (assoc m k (list 'quote v))) {} (dissoc signature :name))
        ;; The compiler reads these flags before it evaluates the metadata.
        flags (select-keys signature [:private :dynamic :doc :tag])]
    `(def ~(with-meta (:name signature) (assoc (merge quoted flags) :protocol `(var ~protocol-name)))
       (framelet.rt/protocol-fn (var ~protocol-name)
                                '~(symbol (str *ns*) (name (:name signature)))))))

(defmacro defprotocol
  "Defines a protocol, a set of functions that each choose an implementation by their first
  argument's type, and an interface of the same name. After a docstring, and :extend-via-metadata
  true to let a value's metadata supply implementations, each sig is (name [params+] + doc?)."
  [name & opts+sigs]
  (let [[options forms] (protocol-options opts+sigs)
        signatures (protocol-signatures name forms)
        method-names (map :name (vals signatures))]
    `(do (declare ~name ~@method-names)
         (def ~(vary-meta name merge (select-keys options [:doc]))
           (#'make-protocol (var ~name)
                            ~(interface-definition name (protocol-class-name *ns* name)
                                                   method-names [])
                            '~options
                            '~signatures))
         ~@(map (fn [signature] (protocol-fn-definition name signature)) (vals signatures))
         '~name)))

(defn- implements-inline? [protocol atype]
  (and atype (.isAssignableFrom (:on-interface protocol) (cast Class atype))))

(defn- extension-fault
  "Why a type cannot be extended to this, or nil."
  [atype {interface :on-interface :as protocol}]
  (cond
    (nil? interface) (str protocol " is not a protocol")
    (implements-inline? protocol atype) (str atype " already directly implements " interface
                                             " for protocol:" (:var protocol))))

(defn extend
  "Implements protocols for a class or nil. Each protocol is followed by a map from the names of its
  functions, as keywords, to the functions to call."
  [atype & proto+mmaps]
  (when-let [[protocol functions & others] (when (next proto+mmaps) proto+mmaps)]
    (if-let [fault (extension-fault atype protocol)]
      (throw (IllegalArgumentException. fault))
      (alter-var-root (:var protocol) update :impls assoc atype functions))
    (recur atype others)))

(defn- spec-groups
  "Splits specs into [head methods] pairs. The first head may be a form that gives a class."
  [specs]
  (when-let [[head & more] (seq specs)]
    (cons [head (take-while seq? more)] (spec-groups (drop-while seq? more)))))

(defn- function-map [t protocol methods]
  (let [found (when (symbol? protocol) (resolve protocol))
        home (when (var? found) (namespace (symbol found)))]
    (into {} (for [[method-name & arities :as form] methods
                   :let [shown (implementation-name nil (symbol home (name method-name)) t)]]
               [(keyword (name method-name))
                (with-meta (cons `fn arities) (assoc (meta form) :framelet/name shown))]))))

(defmacro extend-type
  "Implements protocols for the class t, or nil. Each spec is a protocol followed by its functions,
  written (name [params+] body) or (name ([params+] body) +)."
  [t & specs]
  `(extend ~t ~@(mapcat (fn [[protocol methods]] [protocol (function-map t protocol methods)])
                        (spec-groups specs))))

(defmacro extend-protocol
  "Implements the protocol p for several classes. Each spec is a class or nil followed by its
  functions, as in extend-type."
  [p & specs]
  `(do ~@(for [[t methods] (spec-groups specs)]
           `(extend ~t ~p ~(function-map t p methods)))))

(defn extends?
  "Tells whether the class atype implements the protocol inline, or was itself extended to it."
  [protocol atype]
  (boolean (or (implements-inline? protocol atype) (get (:impls protocol) atype))))

(defn extenders
  "Gives the classes that were extended to the protocol."
  [protocol]
  (keys (:impls protocol)))

(defn find-protocol-method
  "Gives the function that the class of x was extended with for the keyword methodk."
  [protocol methodk x]
  (get (find-protocol-impl protocol x) methodk))

(defn -reset-methods
  "Gives each var of the protocol a new function."
  [protocol]
  (doseq [[method-var build] (:method-builders protocol)]
    (alter-var-root method-var (fn [_] (build nil)))))

(defn -cache-protocol-fn
  "Gives the function to call for x: interf if x is an instance of c, else the protocol function pf."
  [pf x c interf]
  (if (instance? c x) interf pf))
