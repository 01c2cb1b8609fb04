;; `framelet test`: loads the tests, runs them through clojure.test, and keeps their results.
;;
;; A case is one row of those results: a test, or a load or a :once fixture that went wrong. It is a
;; map of :suite, :name, :file, :line, :nanos and :problems (see framelet.test.report/problem).

(ns ^:framelet/runner ^:no-doc framelet.test
  (:require [clojure.java.io :as io]
            [clojure.test :as test]
            [framelet.test.calls :as calls]
            [framelet.test.coverage :as coverage]
            [framelet.test.discovery :as discovery]
            [framelet.test.junit :as junit]
            [framelet.test.report :as report]
            [framelet.base.files :as files]
            [framelet.base.text :refer [complain]]))

(def ^:private counters (ref test/*initial-report-counters*))
(def ^:private finished-cases (atom []))
(def ^:private open-cases "Innermost first." (atom ()))

;;; Problems

(defn- count-event! [type]
  (dosync (commute counters update type inc)))

(defn- update-case! [f & args]
  (first (swap! open-cases (fn [[innermost & outer]] (conj outer (apply f innermost args))))))

(defn- save-context!
  "Under --save-contexts, saves the scope of a case's first problem."
  [{:keys [suite name problems]} {:keys [type actual]} here]
  (when (and (framelet.rt.compiler/option-value "--save-contexts") (= 1 (count problems)))
    (let [error (when (and (= :error type) (instance? Throwable actual)) actual)
          context (or (some-> error framelet.rt.debug/error-context) here)
          save (requiring-resolve 'framelet.debug.context-file/save-failure)]
      (when-let [path (save (str suite "." name) context error)]
        (test/with-test-out (println "context saved:" path))))))

(defn- subject [event]
  (if (seq test/*testing-vars*)
    (test/testing-vars-str event)
    (let [{:keys [test? name suite]} (first @open-cases)]
      (if test?
        (str "(" name ") (" (:file event) ":" (:line event) ")")
        (str name " " suite)))))

(defn- report-problem! [event]
  (let [here (framelet.rt/capture-context)
        problem (report/problem event here (subject event))]
    (count-event! (:type event))
    (test/with-test-out (println (str "\n" (:text problem))))
    (save-context! (update-case! update :problems conj problem) event here)
    (when (= :fail (:type event))
      (#'test/stop-at-failure))))

(defn- of-this-run?
  "False within a run that a test has started itself. A plain Thread has no counters, and is ours."
  []
  (or (identical? counters test/*report-counters*) (not (thread-bound? #'test/*report-counters*))))

(defn- report-inner-problem!
  "An inner run keeps its own counts. What it prints with ours must be masked as ours is."
  [standard event]
  (if (identical? test/*test-out* (.getRawRoot #'test/*test-out*))
    (let [{:keys [text]} (report/problem event (framelet.rt/capture-context) (subject event))]
      (test/inc-report-counter (:type event))
      (test/with-test-out (println (str "\n" text))))
    (standard event)))

(defn- take-over-reports!
  "Methods, and not a binding, so that the program's own methods and its threads keep working."
  []
  (doseq [type [:fail :error]
          :let [standard (get-method test/report type)]]
    (defmethod test/report type [event]
      (if (of-this-run?) (report-problem! event) (report-inner-problem! standard event)))))

;;; Cases

(defn- problem-count []
  (+ (:fail @counters) (:error @counters)))

(defn- guarded
  "Calls f, and reports what it throws. Tells whether it returned."
  [message f]
  (let [error (#'test/thrown-by f)]
    (when error
      (test/do-report {:type :error :message message :expected nil :actual error}))
    (nil? error)))

(defn- in-case
  "Calls f, and keeps the problems that are reported meanwhile as those of a case."
  [details f]
  (let [start (System/nanoTime)]
    (swap! open-cases conj (assoc details :problems []))
    (let [result (f)
          [[ended]] (swap-vals! open-cases rest)]
      (when (or (:test? ended) (seq (:problems ended)))
        (swap! finished-cases conj (assoc ended :nanos (- (System/nanoTime) start))))
      result)))

(defn- noting-custom-failures
  "A program's own kind of event may count a failure with no :fail. The case must not look passed."
  [f]
  (let [before (problem-count)]
    (f)
    (when (and (> (problem-count) before) (empty? (:problems (first @open-cases))))
      (update-case! update :problems conj {:type :fail :message "A custom report counted a failure."}))))

(defn- in-test-case
  "A test that another test calls is part of that one's case."
  [v f]
  (let [{:keys [ns name file line]} (meta v)]
    (if (or (:test? (first @open-cases)) (not (:test (meta v))))
      (f)
      (in-case {:test? true :suite (str ns) :name (str name) :file file :line line}
               #(noting-custom-failures f)))))

;;; Running

(defn- fixtures [ns kind]
  (test/join-fixtures (kind (meta ns))))

(defn- run-vars [ns vars]
  (let [around-each (fixtures ns ::test/each-fixtures)
        run-one (fn [v] (guarded "A fixture threw." (fn [] (around-each #(test/test-var v)))))]
    ((fixtures ns ::test/once-fixtures)
     (fn [] (run! (fn [v] (in-test-case v #(run-one v))) vars)))))

(defn- run-namespace
  "Runs the tests that these choices ({:only name}, or the whole namespace) ask for."
  [ns choices]
  (let [wanted (when (every? :only choices) (set (map :only choices)))
        vars (cond->> (discovery/tests-of ns) wanted (filter (comp wanted :name meta)))]
    (test/do-report {:type :begin-test-ns :ns ns})
    (in-case {:suite (str ns) :name "fixtures"}
             #(guarded nil (or (when-not wanted (discovery/hook-of ns)) (fn [] (run-vars ns vars)))))
    (test/do-report {:type :end-test-ns :ns ns})))

(defn- run-choices [choices]
  (let [standard-test-var test/test-var]
    (binding [test/test-var (fn [v] (in-test-case v #(standard-test-var v)))]
      (doseq [ns (distinct (map :ns choices))]
        (run-namespace ns (filter #(= ns (:ns %)) choices))))))

;;; Loading

(defn- load-target
  "Gives the namespaces whose tests the target stands for; nil if it does not load."
  [{:keys [ns path]}]
  (when (in-case {:suite (str (or ns path)) :name "loading"}
                 (fn [] (guarded nil #(if path (load-file path) (require ns)))))
    (let [defined-in-file? (fn [ns] (some #(= path (:file (meta %))) (discovery/tests-of ns)))]
      (or (seq (if path (filter defined-in-file? (all-ns)) (keep find-ns [ns])))
          ()))))

(defn- has-tests? [{:keys [ns only]}]
  (if only
    (:test (meta (get (ns-interns ns) only)))
    (or (seq (discovery/tests-of ns)) (discovery/hook-of ns))))

(defn- choose
  "Loads what an operand names, and gives its {:ns :only} choices; nil, with a complaint, if it has
  no test though all of it loaded."
  [load-once operand]
  (let [loaded (mapv #(assoc % :namespaces (load-once (dissoc % :only))) (discovery/targets operand))
        choices (filter has-tests? (for [{:keys [namespaces only]} loaded, ns namespaces]
                                     {:ns ns :only only}))]
    (if (or (seq choices) (not-every? :namespaces loaded))
      choices
      (complain "no tests found"
                (if operand
                  (str " for " operand (some->> (discovery/why-none operand) (str ". ")))
                  ". They belong under test/, or in files named *_test.clj on the classpath.")))))

;;; The run

(def ^:private output-kinds {"--junit" junit/file-kind "--coverage" coverage/file-kind})

(defn- create-outputs!
  "Empties the files now, so that a bad path is refused at once and no older result passes for this."
  []
  (doseq [[option kind] output-kinds
          :let [path (framelet.rt.compiler/option-value option)]
          :when path]
    (io/make-parents path)
    (files/save path kind "")))

(defn- prepare! []
  (create-outputs!)
  (when (framelet.rt.compiler/option-value "--coverage") (framelet.rt/start-coverage!))
  (alter-var-root #'framelet.rt/instrument? (constantly true))
  (reset! @#'test/assertion-wrapper calls/watched)
  (take-over-reports!))

(defn run
  "Runs the tests that the operands name, or else all. Tells whether there were some and all passed."
  [operands]
  (prepare!)
  (binding [test/*report-counters* counters]
    (let [chosen (mapv (partial choose (memoize load-target)) (or (seq operands) [nil]))]
      ;; An assertion outside any test runs as its file loads. It counts only if it fails.
      (dosync (alter counters assoc :pass 0))
      ;; Again, in case a library that was loaded has put in methods which would show secrets.
      (take-over-reports!)
      (run-choices (apply concat chosen))
      (when (some some? chosen)
        (test/do-report (assoc @counters :type :summary)))
      (some-> (framelet.rt.compiler/option-value "--junit")
              (files/save junit/file-kind (junit/xml @finished-cases)))
      (some-> (framelet.rt.compiler/option-value "--coverage") coverage/finish)
      (and (every? some? chosen) (test/successful? @counters)))))
