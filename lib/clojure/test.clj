;; clojure.test: defining tests and running them. Assertions and reports are in the folder test/.
(ns clojure.test
  "A framework for unit tests.

  Write a test with deftest, and in it check things with `is` and `are`; `testing` labels a group of
  checks. run-tests runs the tests of some namespaces, inside the fixtures given to use-fixtures.

  Each event of a run is a map that goes to `report`: rebind that, or add methods to it, for another
  kind of output. Add a method to assert-expr to teach `is` a new kind of check."
  (:require [clojure.stacktrace :as stacktrace]
            [clojure.template :as template]))

(load "test/reporting")
(load "test/assertions")

;;; Defining tests

(def ^:dynamic *load-tests*
  "While this is false, deftest and its kin leave the tests out of the code being loaded."
  true)

(defn- test-definition [name body]
  (when-not (symbol? name)
    (throw (IllegalArgumentException. (str "The name of a test must be a symbol, not " (pr-str name)))))
  (when *load-tests*
    `(def ~(vary-meta name assoc :test `(fn [] ~@body))
       (fn [] (test-var (var ~name))))))

(defmacro deftest
  "Defines a test. The var holds a function of no arguments that runs it, so tests can call tests."
  [name & body]
  (test-definition name body))

(defmacro deftest-
  "Like deftest, with a private var."
  [name & body]
  (test-definition (vary-meta name assoc :private true) body))

(defn- attach-test!
  "Makes f the test of the var v. Gives v."
  [v f]
  (alter-meta! v assoc :test f)
  v)

(defmacro with-test
  "Evaluates definition, which must give a var, and makes the body that var's test. Gives the var."
  [definition & body]
  (if-not *load-tests*
    definition
    `(#'attach-test! ~definition (fn [] ~@body))))

(defmacro set-test
  "Makes the body the test of a var that is defined already, and leaves its value alone. Gives the
  var's metadata."
  [name & body]
  (when *load-tests*
    `(meta (with-test (var ~name) ~@body))))

(defmulti use-fixtures
  "Sets the fixtures of the current namespace: with :each they go around every test, and with :once
  around all of them together. A fixture is a function that takes a function, and calls it."
  (fn [kind & _fixtures] kind))

(defmethod use-fixtures :each [_ & fixtures]
  (alter-meta! *ns* assoc ::each-fixtures fixtures))

(defmethod use-fixtures :once [_ & fixtures]
  (alter-meta! *ns* assoc ::once-fixtures fixtures))

(defn compose-fixtures
  "Gives a fixture that runs f2 inside f1."
  [f1 f2]
  (fn [run] (f1 (fn [] (f2 run)))))

(defn join-fixtures
  "Gives one fixture that nests all of these, the first outermost."
  [fixtures]
  (reduce compose-fixtures (fn [run] (run)) fixtures))

;;; Running tests

(defn- thrown-by
  "Calls f, and gives what it throws, or nil."
  [f]
  (try
    (f)
    nil
    (catch framelet.lang.Uncaught thrown thrown)))

(defn- run-body
  "Counts one test and calls its function. What that throws is one more error."
  [body]
  (inc-report-counter :test)
  (when-let [escaped (thrown-by body)]
    (do-report {:type :error :message "Uncaught exception, not in assertion." :expected nil :actual escaped})))

(defn ^:dynamic test-var
  "Runs the test of the var v, if it has one, with no fixtures. Meanwhile v heads *testing-vars*."
  [v]
  (let [body (:test (meta v))
        announce (fn [type] (do-report {:type type :var v}))]
    (when body
      (with-bindings* {#'*testing-vars* (conj *testing-vars* v)}
        (fn []
          (announce :begin-test-var)
          (run-body body)
          (announce :end-test-var))))))

(defn- test-vars-of-ns [ns vars]
  (let [around-all (join-fixtures (::once-fixtures (meta ns)))
        around-each (join-fixtures (::each-fixtures (meta ns)))]
    (around-all (fn []
                  (doseq [v vars :when (:test (meta v))]
                    (around-each (fn [] (test-var v))))))))

(defn test-vars
  "Runs the tests of vars, a namespace at a time, inside that namespace's fixtures."
  [vars]
  (doseq [[ns ns-vars] (group-by (fn [v] (:ns (meta v))) vars)]
    (test-vars-of-ns ns ns-vars)))

(defn test-all-vars
  "Runs the test of each var of ns, inside its fixtures."
  [ns]
  (test-vars (vals (ns-interns ns))))

(defn- counted-run
  "Calls run between the reports that begin and end ns, and gives the counts of what it reported."
  [ns run]
  (binding [*report-counters* (ref *initial-report-counters*)]
    (do-report {:type :begin-test-ns :ns ns})
    (run)
    (do-report {:type :end-test-ns :ns ns})
    @*report-counters*))

(defn- summarize [counts]
  (doto (assoc counts :type :summary) do-report))

(defn test-ns
  "Runs the tests of ns, or in their place its function test-ns-hook if it has one. Gives the counts
  of tests, passes, failures and errors."
  [ns]
  (let [ns (the-ns ns)]
    (counted-run ns (or (find-var (symbol (str (ns-name ns)) "test-ns-hook"))
                        (fn [] (test-all-vars ns))))))

(defn run-tests
  "Runs the tests of the namespaces, by default the current one. Reports a summary, and gives it."
  ([] (run-tests *ns*))
  ([& namespaces] (summarize (apply merge-with + (mapv test-ns namespaces)))))

(defn run-all-tests
  "Like run-tests for every namespace, or for those whose whole name matches re."
  ([] (apply run-tests (all-ns)))
  ([re] (apply run-tests (filter (fn [ns] (re-matches re (str (ns-name ns)))) (all-ns)))))

(defn run-test-var
  "Runs the test of one var inside its fixtures. Reports a summary, and gives it."
  [v]
  (summarize (counted-run (:ns (meta v)) (fn [] (test-vars [v])))))

(defmacro run-test
  "Like run-test-var, given the name of the test."
  [test-symbol]
  (let [v (resolve test-symbol)]
    (if (:test (meta v))
      `(run-test-var ~v)
      (binding [*out* *err*]
        (if v
          (println test-symbol "is not a test.")
          (println "Unable to resolve" test-symbol "to a test function."))))))

(defn successful?
  "Tells whether a summary has neither failures nor errors."
  [summary]
  (and (zero? (:fail summary 0)) (zero? (:error summary 0))))
