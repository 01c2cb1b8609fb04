;; An emitter from a subset of Clojure to JavaScript.
;;
;;   framelet -cp docs/examples -m javascript docs/examples/primes.clj | node
;;   framelet -cp docs/examples compile docs/examples/primes.clj --emit javascript
;;
;; The subset has integers of up to 53 bits, strings, booleans, nil and vectors; def, fn with one
;; fixed arity, let, loop, recur, if and do, and any macro that expands to those; and the functions
;; in `core` below. Any other form is refused with its place.

(ns javascript
  (:require [clojure.string :as string]
            [framelet.compiler :as compiler]))

(def core
  "The JavaScript for each function of clojure.core in the subset. A seq is an array."
  '{+       "(...xs) => xs.reduce((a, b) => a + b, 0)"
    -       "(x, ...xs) => xs.length ? xs.reduce((a, b) => a - b, x) : 0 - x"
    *       "(...xs) => xs.reduce((a, b) => a * b, 1)"
    quot    "(a, b) => Math.trunc(a / b)"
    rem     "(a, b) => a % b"
    mod     "(a, b) => (a % b + b) % b"
    inc     "x => x + 1"
    dec     "x => x - 1"
    <       "chain((a, b) => a < b)"
    <=      "chain((a, b) => a <= b)"
    >       "chain((a, b) => a > b)"
    >=      "chain((a, b) => a >= b)"
    ==      "chain((a, b) => a === b)"
    =       "chain((a, b) => JSON.stringify(a) === JSON.stringify(b))"
    zero?   "x => x === 0"
    pos?    "x => x > 0"
    neg?    "x => x < 0"
    not     "x => !truthy(x)"
    nil?    "x => x === null"
    count   "xs => xs === null ? 0 : xs.length"
    nth     "(xs, i, missing) => xs !== null && i in xs ? xs[i] : missing"
    conj    "(xs, x) => [...xs, x]"
    mapv    "(f, xs) => xs.map(x => f(x))"
    filterv "(f, xs) => xs.filter(x => truthy(f(x)))"
    reduce  "(f, start, xs) => xs.reduce((a, x) => f(a, x), start)"
    str     "(...xs) => xs.map(x => x === null ? '' : show(x, Array.isArray(x))).join('')"
    println "(...xs) => (console.log(xs.map(x => show(x, false)).join(' ')), null)"})

(def runtime
  "What emitted code needs before it."
  (str "const truthy = x => x !== null && x !== false;\n"
       "const chain = holds => (...xs) => xs.slice(1).every((x, i) => holds(xs[i], x));\n"
       "const show = (x, quoted) => x === null ? 'nil'\n"
       "  : Array.isArray(x) ? `[${x.map(item => show(item, quoted)).join(' ')}]`\n"
       "  : quoted ? JSON.stringify(x) : String(x);\n"
       "const vars = {\n"
       (string/join (for [[name code] (sort core)] (str "  \"clojure.core/" name "\": " code ",\n")))
       "};"))

(defn- refuse [{:keys [form env]}]
  (throw (ex-info (str "Not in the subset: " (pr-str form) " at line " (:line env)) {:form form})))

(defn- commas [strings]
  (string/join ", " strings))

(defn- literal [{value :val :as node}]
  (cond
    (nil? value) "null"
    (or (boolean? value) (string? value)) (pr-str value)
    (and (int? value) (< (abs value) (bit-shift-left 1 53))) (str value)
    
    :else (refuse node)))

(defn- var-place [{:keys [var] :as node}]
  (let [name (symbol var)]
    (when (and (string/starts-with? (namespace name) "clojure.")
               (not (and (= "clojure.core" (namespace name)) (core (:name (meta var))))))
      (refuse node))
    (str "vars[" (pr-str (str name)) "]")))

;; A scope is {:names {symbol identifier} :count N :slots [identifier]}. Each binding gets a new
;; identifier, since JavaScript cannot declare a name twice in a block. recur assigns the slots.

(defn- bind [scope {:keys [name]}]
  (-> (update scope :count inc)
      (assoc-in [:names name] (str (string/replace (munge (str name)) #"\W" "_") "$" (:count scope)))))

(defn- identifier [scope node]
  (get-in scope [:names (:name node)]))

(defn- slot [scope node]
  (str (identifier scope node) "_next"))

(defmulti expression
  "A JavaScript expression for node's value."
  (fn [_scope node] (:op node)))

(defmulti statements
  "JavaScript statements that return node's value, or go round the loop."
  (fn [_scope node] (:op node)))

(defn- looping
  "Each turn copies the slots to constants, so that a closure keeps the values of its own turn."
  [scope bindings body]
  (if (some #(= :recur (:op %)) (compiler/nodes body))
    (str (string/join (for [b bindings] (str "let " (slot scope b) " = " (identifier scope b) "; ")))
         "for (;;) { "
         (string/join (for [b bindings] (str "const " (identifier scope b) " = " (slot scope b) "; ")))
         (statements (assoc scope :slots (map #(slot scope %) bindings)) body)
         " }")
    (statements scope body)))

(defn- declarations
  "Gives the scope inside the bindings, and the statements that make it."
  [scope bindings]
  (reduce (fn [[scope code] binding]
            (let [inside (bind scope binding)]
              [inside (str code "const " (identifier inside binding) " = "
                           (expression scope (:init binding)) "; ")]))
          [scope ""]
          bindings))

(defmethod statements :default [scope node]
  (str "return " (expression scope node) ";"))

(defmethod statements :do [scope node]
  (str (string/join (for [statement (:statements node)] (str (expression scope statement) "; ")))
       (statements scope (:ret node))))

(defmethod statements :if [scope {:keys [test then else]}]
  (str "if (truthy(" (expression scope test) ")) { " (statements scope then)
       " } else { " (statements scope else) " }"))

(defmethod statements :let [scope {:keys [bindings body]}]
  (let [[inside code] (declarations scope bindings)]
    (str code (statements inside body))))

(defmethod statements :loop [scope {:keys [bindings body]}]
  (let [[inside code] (declarations scope bindings)]
    (str code (looping inside bindings body))))

(defmethod statements :recur [scope {:keys [exprs]}]
  (str (string/join (map #(str %1 " = " (expression scope %2) "; ") (:slots scope) exprs))
       "continue;"))

(defmethod expression :default [scope node]
  (if (#{:do :let :loop} (:op node))
    (str "(() => { " (statements scope node) " })()")
    (refuse node)))

(defmethod expression :const [_ node]
  (literal node))

(defmethod expression :local [scope node]
  (identifier scope node))

(defmethod expression :var [_ node]
  (var-place node))

(defmethod expression :def [scope {:keys [init] :as node}]
  (str "(" (var-place node) " = " (if init (expression scope init) "null") ")"))

(defmethod expression :vector [scope node]
  (str "[" (commas (map #(expression scope %) (:items node))) "]"))

(defmethod expression :if [scope {:keys [test then else]}]
  (str "(truthy(" (expression scope test) ") ? " (expression scope then)
       " : " (expression scope else) ")"))

(defmethod expression :invoke [scope node]
  (str (expression scope (:fn node)) "(" (commas (map #(expression scope %) (:args node))) ")"))

(defmethod expression :fn [scope {:keys [local methods variadic?] :as node}]
  (when (or variadic? (not= 1 (count methods)))
    (refuse node))
  (let [[{:keys [params body]}] methods
        named (cond-> scope local (bind local))
        scopes (rest (reductions bind named params))
        inside (or (last scopes) named)]
    (str "(function " (when local (identifier named local))
         "(" (commas (map identifier scopes params)) ") { " (looping inside params body) " })")))

(defn- namespace-form?
  "Whether ast is one of the calls that `ns` expands to."
  [ast]
  (some #(#{'in-ns 'refer-core 'note-loaded} (:name (meta (:var (:fn %))))) (compiler/nodes ast)))

(defn- macro-definition? [ast]
  (and (= :def (:op ast)) (:macro (:val (:meta ast)))))

(defn emit
  "The JavaScript for one top-level form, or nil for one that only the compiler needs."
  [ast]
  (when-not (or (namespace-form? ast) (macro-definition? ast))
    (str (expression {:names {} :count 0} ast) ";")))

(defn -main [path]
  (run! println (cons runtime (remove nil? (compiler/compile-file path {:emitter emit})))))
