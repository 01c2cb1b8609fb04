;; The macros that define things: fn, defn, defmacro, let and loop. Nothing but special forms and
;; builtins exists yet, so the first of them are written with those alone.
;;
;; Each macro here handles plain names by itself, and leaves patterns and conditions to functions of
;; destructuring.clj. So none of them is defined twice, and plain code never loads those functions.
(in-ns 'clojure.core)

(def ^{:private true :declared true} expand-arity)
(def ^{:private true :declared true} expand-loop)
(def ^:declared destructure)

(def ^:private bad-syntax
  (fn* [& message-parts]
    (throw (new IllegalArgumentException (apply str message-parts)))))

(def ^:private check-arity
  (fn* [arity]
    (if (if (seq? arity) (vector? (first arity)) false)
      arity
      (bad-syntax "Parameter declaration "
                  (pr-str (if (seq? arity) (first arity) arity))
                  " should be a vector"))))

;; Both `[x] body` and `([x] body) ([x y] body)` give a seq of arities.
(def ^:private arities-of
  (fn* [forms]
    (if (vector? (first forms))
      (list forms)
      (if forms
        (seq (mapv check-arity forms))
        (bad-syntax "Parameter declaration missing")))))

(def ^:private fn*-arity
  (fn* [arity]
    (let* [params (first arity)
           conditions (if (if (nnext arity) (map? (second arity)) false)
                        (second arity)
                        (meta params))]
      (if (if (get conditions :pre (get conditions :post)) false (every? symbol? params))
        arity
        (expand-arity arity conditions)))))

(def ^{:macro true
       :special-form true
       :arglists '([& sigs])
       :forms '[(fn name? [params*] exprs*) (fn name? ([params*] exprs*) +)]
       :doc "Makes a function of one arity or several. Parameters may be destructuring patterns, and
  the one after & takes the remaining arguments. The name, if given, means the function within
  itself. A body may open with a map of :pre and :post conditions."}
  fn
  (fn* [&form &env & sigs]
    (let* [named? (symbol? (first sigs))
           arities (seq (mapv fn*-arity (arities-of (if named? (next sigs) sigs))))]
      (with-meta (cons 'fn* (if named? (cons (first sigs) arities) arities))
                 (meta &form)))))

;; The hint of an arity's result is read in other namespaces, which may not import its class.
(def ^:private arglist-of
  (fn* [arity]
    (let* [params (first arity)
           tag (get (meta params) :tag)
           target (if (symbol? tag) (if (namespace tag) nil (ns-resolve *ns* tag)))]
      (if (instance? Class target)
        (vary-meta params assoc :tag (symbol (.getName target)))
        params))))

;; The def form for `name doc? attributes? arities attributes?`. Each arity goes through adapt-arity,
;; after :arglists has noted its parameters.
(def ^:private function-definition
  (fn* [name forms adapt-arity]
    (if (symbol? name)
      nil
      (bad-syntax "The name of a function or macro must be a symbol, not " (pr-str name)))
    (let* [doc (if (string? (first forms)) {:doc (first forms)})
           forms (if doc (next forms) forms)
           leading (if (map? (first forms)) (first forms))
           forms (if leading (next forms) forms)
           trailing (if (seq? (first forms)) (if (map? (last forms)) (last forms)))
           arities (arities-of (if trailing (butlast forms) forms))
           arglists (list 'quote (apply list (mapv arglist-of arities)))]
      (list 'def
            (with-meta name (conj (if (meta name) (meta name) {})
                                  {:arglists arglists} doc leading trailing))
            (cons 'clojure.core/fn (mapv adapt-arity arities))))))

(def ^{:macro true
       :arglists '([name doc-string? attr-map? [params*] prepost-map? body]
                   [name doc-string? attr-map? ([params*] prepost-map? body) + attr-map?])
       :doc "Defines a var whose value is a function, as made by fn. The docstring and the attribute
  maps go into the var's metadata."}
  defn
  (fn* [&form &env name & forms]
    (function-definition name forms identity)))

(def ^:private macro-arity
  (fn* [arity]
    (let* [params (first arity)]
      (with-meta (cons (with-meta (into '[&form &env] params) (meta params)) (next arity))
                 (meta arity)))))

(def ^{:macro true
       :arglists '([name doc-string? attr-map? [params*] body]
                   [name doc-string? attr-map? ([params*] body) + attr-map?])
       :doc "Defines a macro: a function that the compiler calls on unevaluated forms, and whose
  result it compiles in their place. Within it, &form is the whole call and &env maps the locals."}
  defmacro
  (fn* [&form &env name & forms]
    (function-definition (if (symbol? name) (vary-meta name assoc :macro true) name)
                         forms
                         macro-arity)))

(defmacro defn-
  "Like defn, for a function that is private to its namespace."
  [name & decls]
  (list* 'clojure.core/defn (if (symbol? name) (vary-meta name assoc :private true) name) decls))

(defn- check-bindings [macro-name bindings]
  (if (vector? bindings)
    (if (odd? (count bindings))
      (bad-syntax macro-name " requires an even number of forms in binding vector"))
    (bad-syntax macro-name " requires a vector for its binding")))

(defn- only-names? [bindings]
  (loop* [index 0]
    (if (< index (count bindings))
      (if (symbol? (nth bindings index)) (recur (+ index 2)) false)
      true)))

(defmacro let
  "Evaluates the body with each name or destructuring pattern bound to the value after it. Each
  value sees the bindings before it."
  {:special-form true :forms '[(let [bindings*] exprs*)]}
  [bindings & body]
  (check-bindings "let" bindings)
  (list* 'let* (if (only-names? bindings) bindings (destructure bindings)) body))

(defmacro loop
  "Like let, and a recur in tail position starts the body again with new values."
  {:special-form true :forms '[(loop [bindings*] exprs*)]}
  [bindings & body]
  (check-bindings "loop" bindings)
  (if (only-names? bindings)
    (list* 'loop* bindings body)
    (expand-loop bindings body)))

(defn- letfn-binding [spec]
  (if (if (seq? spec) (symbol? (first spec)) false)
    [(first spec) (with-meta (cons 'clojure.core/fn spec) (meta spec))]
    (bad-syntax "letfn requires (name [params*] body) for each function, not " (pr-str spec))))

(defmacro letfn
  "Evaluates the body with local functions, each written (name [params*] body), that can all call
  one another."
  {:special-form true :forms '[(letfn [fnspecs*] exprs*)]}
  [fnspecs & body]
  (if (vector? fnspecs)
    (list* 'letfn* (reduce into [] (mapv letfn-binding fnspecs)) body)
    (bad-syntax "letfn requires a vector for its binding")))

(defmacro declare
  "Makes a var, with no value, for each name, so that code can mention it ahead of its definition."
  [& names]
  (cons 'do (mapv (fn [name] (list 'def (vary-meta name assoc :declared true))) names)))

(defmacro defonce
  "Like def, but does nothing, and leaves expr unevaluated, if the var already has a root value."
  [name expr]
  `(if (framelet.rt/has-root? (def ~name)) nil (def ~name ~expr)))

(defmacro comment
  "Gives nil without evaluating the body."
  [& body]
  nil)

(def ^{:doc "What the reader makes of ~ outside a syntax quote."} unquote)
(def ^{:doc "What the reader makes of ~@ outside a syntax quote."} unquote-splicing)
