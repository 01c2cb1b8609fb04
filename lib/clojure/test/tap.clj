;; clojure.test's events in the Test Anything Protocol.
(ns clojure.test.tap
  "Reports tests as TAP: put run-tests inside with-tap-output."
  (:require [clojure.stacktrace :as stacktrace]
            [clojure.string :as string]
            [clojure.test :as test]))

(defn print-tap-plan "Prints the line that announces n results." [n]
  (println (str "1.." n)))

(defn print-tap-diagnostic "Prints each line of the text as a comment." [data]
  (run! #(println "#" %) (string/split data #"\n")))

(defn print-tap-pass "Prints a result that is ok." [msg]
  (println "ok" msg))

(defn print-tap-fail "Prints a result that is not ok." [msg]
  (println "not ok" msg))

(defn print-diagnostics
  "Prints an event's labels, message, expected and actual as comments."
  [{:keys [type message expected actual]}]
  (let [actual-text (if (and (= :error type) (instance? Throwable actual))
                      (with-out-str (stacktrace/print-cause-trace actual test/*stack-trace-depth*))
                      (pr-str actual))]
    (run! #(some-> % str print-tap-diagnostic)
          [(when (seq test/*testing-contexts*) (test/testing-contexts-str))
           message
           (str "expected:" (pr-str expected))
           (str "  actual:" actual-text)])))

(defmulti ^:dynamic tap-report "Takes the place of clojure.test/report." :type)

(defmethod tap-report :default [event]
  (test/with-test-out (print-tap-diagnostic (pr-str event))))

(doseq [[type print-result] {:pass print-tap-pass :fail print-tap-fail :error print-tap-fail}]
  (defmethod tap-report type [event]
    (test/with-test-out
      (test/inc-report-counter type)
      (print-result (test/testing-vars-str event))
      (print-diagnostics event))))

(defmethod tap-report :summary [{:keys [pass fail error]}]
  (test/with-test-out (print-tap-plan (+ pass fail error))))

(defmacro with-tap-output
  "Evaluates the body with the tests that it runs reported as TAP."
  [& body]
  `(binding [test/report tap-report] ~@body))
