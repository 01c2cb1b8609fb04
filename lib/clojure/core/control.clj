;; Macros for conditions, threading, simple loops and laziness.
(in-ns 'clojure.core)

(defmacro when
  "Evaluates the body if test is truthy; otherwise gives nil."
  [test & body]
  (list 'if test (cons 'do body)))

(defmacro when-not
  "Evaluates the body if test is nil or false; otherwise gives nil."
  [test & body]
  (list 'if test nil (cons 'do body)))

(defmacro if-not
  "Like if, with the test turned round."
  ([test then] (list 'if (list `not test) then nil))
  ([test then else] (list 'if (list `not test) then else)))

(defmacro cond
  "Takes tests and expressions in turn, and evaluates the expression after the first truthy test.
  Gives nil if there is none."
  [& clauses]
  (when clauses
    (when-not (next clauses)
      (bad-syntax "cond requires an even number of forms"))
    (list 'if (first clauses) (second clauses) (cons `cond (nnext clauses)))))

(defmacro and
  "Evaluates from the left until a value is nil or false, and gives the last value reached. With no
  forms, gives true."
  ([] true)
  ([x] x)
  ([x & next]
   (let [value (gensym "and__")]
     (list 'let* [value x] (list 'if value (cons `and next) value)))))

(defmacro or
  "Evaluates from the left until a value is truthy, and gives the last value reached. With no forms,
  gives nil."
  ([] nil)
  ([x] x)
  ([x & next]
   (let [value (gensym "or__")]
     (list 'let* [value x] (list 'if value value (cons `or next))))))

;;; Binding and testing at once

(defn- check-one-binding [macro-name bindings]
  (cond
    (not (vector? bindings)) (bad-syntax macro-name " requires a vector for its binding")
    (not= 2 (count bindings)) (bad-syntax macro-name " requires exactly 2 forms in binding vector")))

(defn- branch-on-binding
  "The form that binds a value for `then` alone, if the form that test-of makes of it holds."
  [macro-name bindings test-of then else]
  (check-one-binding macro-name bindings)
  (let [value (gensym "value__")]
    (list 'let* [value (nth bindings 1)]
          (list 'if (test-of value) (list* `let [(nth bindings 0) value] then) else))))

(defn- not-nil-test [value]
  (list `not (list `nil? value)))

(defmacro if-let
  "Given [pattern test]: if test is truthy, evaluates then with pattern bound to it; otherwise
  evaluates else, without the binding."
  ([bindings then] (branch-on-binding "if-let" bindings identity [then] nil))
  ([bindings then else & oldform]
   (when oldform
     (bad-syntax "if-let requires 1 or 2 forms after binding vector"))
   (branch-on-binding "if-let" bindings identity [then] else)))

(defmacro when-let
  "Given [pattern test]: if test is truthy, evaluates the body with pattern bound to it."
  [bindings & body]
  (branch-on-binding "when-let" bindings identity body nil))

(defmacro if-some
  "Like if-let, but only nil fails the test."
  ([bindings then] (branch-on-binding "if-some" bindings not-nil-test [then] nil))
  ([bindings then else & oldform]
   (when oldform
     (bad-syntax "if-some requires 1 or 2 forms after binding vector"))
   (branch-on-binding "if-some" bindings not-nil-test [then] else)))

(defmacro when-some
  "Like when-let, but only nil fails the test."
  [bindings & body]
  (branch-on-binding "when-some" bindings not-nil-test body nil))

(defmacro when-first
  "Given [pattern coll]: unless coll is empty, evaluates the body with pattern bound to its first
  item."
  [bindings & body]
  (check-one-binding "when-first" bindings)
  `(let* [items# (seq ~(nth bindings 1))]
     (if items# (let [~(nth bindings 0) (first items#)] ~@body))))

;;; Choosing among clauses

(defn- no-match-form [value]
  `(throw (new IllegalArgumentException (str "No matching clause: " ~value))))

(defn- case-table
  "A map from 0, 1, 2 and so on to [constant branch]."
  [clauses]
  (loop [clauses clauses, seen #{}, table {}]
    (if (next clauses)
      (let [test (first clauses)
            constants (if (seq? test) test [test])]
        (recur (nnext clauses)
               (reduce (fn [seen constant]
                         (if (contains? seen constant)
                           (bad-syntax "Duplicate case test constant: " constant)
                           (conj seen constant)))
                       seen
                       constants)
               (reduce (fn [table constant] (assoc table (count table) [constant (second clauses)]))
                       table
                       constants)))
      table)))

(defmacro case
  "Takes constants and expressions in turn, and evaluates the expression whose constant equals e.
  The constants are not evaluated, and a list stands for any of its items. A last expression on its
  own is the default; without one, finding no match throws."
  [e & clauses]
  (let [value (if (and (symbol? e) (contains? &env e)) e (gensym "value__"))
        ;; A copy of the symbol, so that coverage does not take it for the one that was written.
        default (if (odd? (count clauses)) (last clauses) (no-match-form (with-meta value {})))
        choice (list 'case* value 0 0 default (case-table clauses) :sparse :hash-equiv nil)]
    (if (identical? value e) choice (list 'let* [value e] choice))))

(defn- condp-branches [pred value clauses]
  (cond
    (nil? clauses) (no-match-form value)
    (nil? (next clauses)) (first clauses)

    (and (= :>> (second clauses)) (nnext clauses))
    `(let* [found# (~pred ~(first clauses) ~value)]
       (if found#
         (~(nth clauses 2) found#)
         ~(condp-branches pred value (next (nnext clauses)))))

    :else (list 'if (list pred (first clauses) value)
                (second clauses)
                (condp-branches pred value (nnext clauses)))))

(defmacro condp
  "Takes clauses of `test result`, and evaluates the result of the first for which (pred test expr)
  is truthy. A clause `test :>> f` calls f on what pred gave. A last expression on its own is the
  default; without one, finding no match throws."
  [pred expr & clauses]
  (let [pred-name (gensym "pred__")
        value (gensym "value__")]
    (list 'let* [pred-name pred, value expr] (condp-branches pred-name value clauses))))

;;; Threading

(defn- thread-first [x step]
  (if (seq? step)
    (with-meta (list* (first step) x (next step)) (meta step))
    (list step x)))

(defn- thread-last [x step]
  (if (seq? step)
    (with-meta (apply list (conj (vec step) x)) (meta step))
    (list step x)))

(defmacro ->
  "Puts x in the first form as its first argument, that in the next form likewise, and so on. A form
  that is not a list is called."
  [x & forms]
  (reduce thread-first x forms))

(defmacro ->>
  "Puts x in the first form as its last argument, that in the next form likewise, and so on. A form
  that is not a list is called."
  [x & forms]
  (reduce thread-last x forms))

(defn- rebinding-form
  "The form that binds name to initial and then to each step but the last, whose value it has."
  [name initial steps]
  (list `let
        (reduce (fn [bindings step] (conj bindings name step)) [name initial] (butlast steps))
        (if (seq steps) (last steps) name)))

(defmacro as->
  "Binds name to expr, then to the value of each form in turn, and gives the last value."
  [expr name & forms]
  (rebinding-form name expr forms))

(defn- thread-when-tests [macro-name thread expr clauses]
  (when (odd? (count clauses))
    (bad-syntax macro-name " requires an even number of forms after the first"))
  (let [value (gensym "value__")]
    (rebinding-form value expr (mapv (fn [clause]
                                       (list 'if (first clause) (thread value (second clause)) value))
                                     (partition 2 clauses)))))

(defmacro cond->
  "Takes tests and forms in turn, and threads expr, as -> does, through each form whose test is
  truthy."
  [expr & clauses]
  (thread-when-tests "cond->" thread-first expr clauses))

(defmacro cond->>
  "Takes tests and forms in turn, and threads expr, as ->> does, through each form whose test is
  truthy."
  [expr & clauses]
  (thread-when-tests "cond->>" thread-last expr clauses))

(defn- thread-until-nil [thread expr forms]
  (let [value (gensym "value__")]
    (rebinding-form value expr (mapv (fn [form] (list 'if (list `nil? value) nil (thread value form)))
                                     forms))))

(defmacro some->
  "Like ->, but gives nil as soon as a value is nil."
  [expr & forms]
  (thread-until-nil thread-first expr forms))

(defmacro some->>
  "Like ->>, but gives nil as soon as a value is nil."
  [expr & forms]
  (thread-until-nil thread-last expr forms))

(defmacro doto
  "Evaluates x, then each form with that value as its first argument, and gives the value."
  [x & forms]
  (let [target (with-meta (gensym "target__") (when (symbol? x) (meta x)))]
    `(let* [~target ~x]
       ~@(mapv (fn [form] (thread-first target form)) forms)
       ~target)))

(defmacro ..
  "Chains member accesses: (.. x a (b 1)) is (. (. x a) (b 1))."
  ([x form] (list '. x form))
  ([x form & more] (list* '.. (list '. x form) more)))

(defmacro memfn
  "Makes a function that calls the named method on its first argument, with the rest, which args
  names, as the method's."
  [name & args]
  `(fn [target# ~@args] (. target# (~name ~@args))))

;;; Repeating, and putting off

(defmacro while
  "Evaluates the body again and again for as long as test is truthy. Gives nil."
  [test & body]
  `(loop [] (when ~test ~@body (recur))))

(defmacro dotimes
  "Given [name n], evaluates the body with name bound to each integer from 0 below n. Gives nil."
  [bindings & body]
  (check-one-binding "dotimes" bindings)
  (let [index (nth bindings 0)
        ;; A copy has no place in the source, so the counting makes no steps for the debugger.
        counter (if (symbol? index) (with-meta index (meta index)) index)]
    `(let* [limit# (long ~(nth bindings 1))]
       (loop* [~index 0]
         (if (< ~counter limit#)
           (do ~@body (recur (unchecked-inc ~counter))))))))

(defmacro lazy-seq
  "Gives a seq of what the body returns. The body runs once, when the seq is first looked at."
  [& body]
  (list 'framelet.rt/lazy-seq* (list* (with-meta 'fn* {:once true}) [] body)))

(defmacro lazy-cat
  "Like concat, but each coll is evaluated only when the seq reaches it."
  [& colls]
  (cons `concat (mapv (fn [coll] (list `lazy-seq coll)) colls)))

;;; Checking and timing

(def ^:dynamic *assert*
  "While this is false, assert and the :pre and :post conditions of functions compile to nothing."
  true)

(defmacro assert
  "Throws an AssertionError that shows x, and the message if given, unless x is truthy."
  ([x]
   (when *assert*
     `(if ~x nil (throw (new AssertionError (str "Assert failed: " (pr-str '~x)))))))
  ([x message]
   (when *assert*
     `(if ~x nil (throw (new AssertionError (str "Assert failed: " ~message "\n" (pr-str '~x))))))))

(defmacro time
  "Evaluates expr, prints how long that took, and gives its value."
  [expr]
  `(let* [start# (. java.lang.System nanoTime)
          value# ~expr]
     (prn (str "Elapsed time: " (/ (- (. java.lang.System nanoTime) start#) 1e6) " msecs"))
     value#))

(defn macroexpand
  "Expands form with macroexpand-1 until it is no longer a macro call. Its parts are left alone."
  [form]
  (let [expanded (macroexpand-1 form)]
    (if (identical? expanded form) form (recur expanded))))

(defmacro definline
  "Defines a function from a body written like a macro's; calls of it may be expanded in place."
  [name & decl]
  (let [preamble (take-while (fn [form] (not (vector? form))) decl)
        signature (drop (count preamble) decl)
        params (first signature)
        expander (cons `fn signature)]
    `(defn ~(vary-meta name assoc :inline expander) ~@preamble ~params
       ~(apply (eval expander) params))))
