;; clojure.test: `is`, and the code that it makes for each kind of check.
(in-ns 'clojure.test)

(defn get-possibly-unbound-var
  "Gives the value of the var v, without throwing if it has none."
  [v]
  (var-get v))

(defn function?
  "Tells whether x, or the var that the symbol x names, holds a function and no macro."
  [x]
  (if (symbol? x)
    (when-let [v (resolve x)]
      (and (var? v) (fn? (var-get v)) (not (:macro (meta v)))))
    (fn? x)))

(defn- report-outcome [passed? message expected actual]
  (do-report {:type (if passed? :pass :fail) :expected expected :actual actual :message message}))

(defn- report-call [result message form arguments]
  (let [call (cons (first form) arguments)]
    (report-outcome result message form (if result call (list 'not call)))
    result))

(defn assert-predicate
  "Gives the code that checks a function call, and reports the values of its arguments."
  [msg form]
  (let [arguments (gensym "arguments")
        call (with-meta `(apply ~(first form) ~arguments) (meta form))]
    `(let [~arguments (list ~@(rest form))]
       (#'report-call ~call ~msg '~form ~arguments))))

(defn assert-any
  "Gives the code that checks any form, and reports its value."
  [msg form]
  `(let [value# ~form]
     (#'report-outcome value# ~msg '~form value#)
     value#))

(defn- operator-of
  "What a list starts with; nil for any other form."
  [form]
  (when (seq? form)
    (first form)))

(defn- kind-of-check
  "Programs add methods for these keys, so they are the JVM's: nil has one of its own."
  [_message form]
  (if (some? form)
    (or (operator-of form) :default)
    :always-fail))

(defmulti assert-expr
  "Takes the message and the form of an `is`, both unevaluated, and gives the code that checks the
  form and calls do-report. The method is chosen by the symbol that the form starts with."
  kind-of-check)

(defmethod assert-expr :default [message form]
  (let [check (if (function? (operator-of form)) assert-predicate assert-any)]
    (check message form)))

(defmethod assert-expr :always-fail [message _]
  (list `do-report {:type :fail :message message}))

(defn- report-instance [wanted value message form]
  (let [passed? (instance? wanted value)]
    (report-outcome passed? message form (class value))
    passed?))

(defmethod assert-expr 'instance? [message [_ wanted value :as form]]
  `(#'report-instance ~wanted ~value ~message '~form))

(defn- assert-thrown
  "The code that expects body to throw a class-name whose message has a match of the regex, if any."
  [msg form class-name regex body]
  (let [thrown (gensym "thrown")]
    `(try
       ~@body
       (#'report-outcome false ~msg '~form nil)
       (catch ~class-name ~thrown
         (#'report-outcome ~(if regex `(some->> (ex-message ~thrown) (re-find ~regex)) true)
                           ~msg '~form ~thrown)
         ~thrown))))

(defmethod assert-expr 'thrown? [message [_ class-name & body :as form]]
  (assert-thrown message form class-name nil body))

(defmethod assert-expr 'thrown-with-msg? [message [_ class-name regex & body :as form]]
  (assert-thrown message form class-name regex body))

(defn- report-thrown [thrown message form]
  (do-report {:type :error :expected form :actual thrown :message message}))

(defn- noting-calls
  "Instrumented code notes the values inside an assertion, for the runner's report. code is a `try`."
  [form code]
  (cond-> code framelet.rt/instrument? (with-meta {:framelet/asserts form})))

(defmacro try-expr
  "The expansion of `is`: checks form, and reports what it throws as an error."
  [msg form]
  (noting-calls
   form
   `(try
      ~(assert-expr msg form)
      (catch framelet.lang.Uncaught thrown#
        (#'report-thrown thrown# ~msg '~form)))))

(defmacro is
  "Checks that form is truthy, reports the outcome with the optional message, and gives form's value.
  Two forms are special, and give the exception:

    (is (thrown? Class body...))
    (is (thrown-with-msg? Class regex body...))"
  ([form] `(is ~form nil))
  ([form msg] `(try-expr ~msg ~form)))

(defmacro are
  "Checks expr with `is` once for each group of args, which take the places of the symbols of argv:
  (are [n root] (= n (* root root)), 4 2, 9 3)."
  [argv expr & args]
  (when-not (if (empty? argv)
              (empty? args)
              (and (seq args) (zero? (rem (count args) (count argv)))))
    (throw (IllegalArgumentException. "The number of args doesn't match are's argv.")))
  `(template/do-template ~argv (is ~expr) ~@args))

(defmacro testing
  "Evaluates the body with a label that the reports of its failures will show. Labels nest."
  [string & body]
  `(binding [*testing-contexts* (conj *testing-contexts* ~string)]
     ~@body))
