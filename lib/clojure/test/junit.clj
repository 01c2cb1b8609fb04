;; clojure.test's events as JUnit XML, printed as they come.
(ns clojure.test.junit
  "Reports tests as JUnit XML: put run-tests inside with-junit-output."
  (:require [clojure.stacktrace :as stacktrace]
            [clojure.string :as string]
            [clojure.test :as test]
            [framelet.test.junit :as xml]))

(def ^:dynamic *depth* "How many elements are open." 1)
(def ^:dynamic *var-context* "The vars whose testcase elements are open, innermost first." ())

(defn- indentation []
  (string/join (repeat *depth* "    ")))

(defn- open! [tag attributes]
  (test/with-test-out (println (str (indentation) "<" tag (xml/attributes attributes) ">")))
  (set! *depth* (inc *depth*)))

(defn- close! [tag]
  (set! *depth* (dec *depth*))
  (test/with-test-out (println (str (indentation) "</" tag ">"))))

(defmulti ^:dynamic junit-report "Takes the place of clojure.test/report." :type)

(defmethod junit-report :default [_])

(defmethod junit-report :begin-test-ns [{:keys [ns]}]
  (let [[_ package name] (re-matches #"(?:(.*)\.)?(.*)" (str ns))]
    (open! "testsuite" [[:name name] [:package package]])))

(defmethod junit-report :end-test-ns [_]
  (close! "testsuite"))

(defmethod junit-report :begin-test-var [{:keys [var]}]
  (set! *var-context* (conj *var-context* var))
  (open! "testcase" [[:name (:name (meta var))] [:classname (:ns (meta var))]]))

(defmethod junit-report :end-test-var [_]
  (set! *var-context* (pop *var-context*))
  (close! "testcase"))

(defmethod junit-report :pass [_]
  (test/inc-report-counter :pass))

(defn- problem-text [{:keys [message expected actual file line]}]
  (str (some-> message (str "\n"))
       "expected: " (pr-str expected)
       "\n  actual: " (if (instance? Throwable actual)
                        (with-out-str (stacktrace/print-cause-trace actual test/*stack-trace-depth*))
                        (pr-str actual))
       "\n      at: " file ":" line))

(doseq [[type tag] {:fail "failure" :error "error"}]
  (defmethod junit-report type [event]
    (test/inc-report-counter type)
    (let [element (xml/element tag [[:message (:message event)]] (xml/escape (problem-text event)))]
      (test/with-test-out (print (str (indentation) element))))))

(defmacro with-junit-output
  "Evaluates the body with the tests that it runs reported as one JUnit XML document."
  [& body]
  `(binding [test/report junit-report *depth* 1 *var-context* ()]
     (test/with-test-out (println "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>"))
     (let [result# (do ~@body)]
       (test/with-test-out (println "</testsuites>"))
       result#)))
