;; Loads and runs tests in this process, through clojure.test, and tells of each event.
;;
;; A case is one row of the results: a test, or the loading or the :once fixtures of a namespace. It is
;; a map of :suite, :name, :file, :line and :test?. Cases nest. An event is a map whose :event says
;; what else it has, and holds only what JSON can, since it may go to another process:
;;
;;   :begin    :case
;;   :problem  :problem (see framelet.test.report/problem), and :last? if the process is ending
;;   :again    nothing: the test starts over, and its problems so far do not count
;;   :end      :nanos, and maybe its :output and a :trace of what it used
;;   :output   :text that was printed, and its :stream
;;
;; An event may also have :counts, the changes to clojure.test's counters since the last that had.

(ns ^:no-doc ^:framelet/runner framelet.test.runner
  (:require [clojure.test :as test]
            [framelet.test.discovery :as discovery]
            [framelet.test.report :as report]
            [framelet.test.selection :as selection]))

(def ^:private longest-output 65536)

(def ^:private current "The run in progress, for threads that inherit no bindings." (atom nil))

(defn new-run
  "options are those of framelet.test.options. emit takes each event, one at a time. Each of observers
  is a map that may have :begin, a function of the case; :end, of the case and whether it failed, which
  gives more for the event; :loaded; :event, which gives more for an event of clojure.test that is a
  problem, such as the ::context to show; and :problem, of the case, that event and its context."
  [options emit observers]
  {:options options
   :emit emit
   :observers observers
   :thread (framelet.rt.debug/thread-number)
   :counters (ref test/*initial-report-counters*)
   :counted (atom test/*initial-report-counters*)
   :open-cases (atom ())
   :loaded (atom {})
   :failed? (atom false)
   ;; Why the test is being abandoned: :retry or :timeout.
   :abandoned-for (atom nil)})

(defn- emit! [{:keys [emit counted]} event]
  (locking counted (emit event)))

(defn- emit-with-counts! [{:keys [emit counters counted]} event]
  (locking counted
    (let [[before now] (reset-vals! counted @counters)]
      (emit (assoc event :counts (merge-with - now before))))))

(defn- notify
  "Calls the observers that have this key, and merges what they give."
  [{:keys [observers]} key & args]
  (reduce #(if-let [f (key %2)] (merge %1 (apply f args)) %1) nil observers))

(defn open-case
  "The innermost. Beside the rest it has its :start, in nanoseconds."
  [run]
  (first @(:open-cases run)))

(defn open-test [run]
  (first (filter :test? @(:open-cases run))))

(defn abandon-test!
  "Ends the running test from within. No `catch` sees that, and `finally` runs."
  [run reason]
  (reset! (:abandoned-for run) reason)
  (framelet.rt.debug/abandon false))

;;; Problems

(defn- subject [run event]
  (if (seq test/*testing-vars*)
    (test/testing-vars-str event)
    (let [{:keys [test? name suite file line]} (open-case run)]
      (cond
        test? (str "(" name ") (" (or (:file event) file) ":" (or (:line event) line) ")")
        name (str name " " suite)
        :else "no test"))))

(defn- note-problem! [run problem more]
  (some-> (open-case run) :problems (swap! inc))
  (reset! (:failed? run) true)
  (emit-with-counts! run (merge {:event :problem :problem problem} more)))

(defn- stop-at-failure [run context]
  (let [own-test? (and (open-test run) (= (:thread run) (framelet.rt.debug/thread-number)))]
    (#'test/stop-at-failure context (when own-test? #(abandon-test! run :retry)))))

(defn- report-problem! [run event]
  (let [here (or (::context event) (framelet.rt/capture-context))]
    (dosync (commute (:counters run) update (:type event) inc))
    (note-problem! run (dissoc (report/problem event here (subject run event)) :details) (select-keys event [:last?]))
    (notify run :problem (open-case run) event here)
    (when (or (= :fail (:type event)) (::context event))
      (stop-at-failure run here))))

(defn report-here!
  "Reports an error with this thread's present stack and locals. last? says that the process is ending."
  [run error-class message last?]
  (let [error (#'test/thrown-by #(throw (error-class message)))
        place (when (framelet.rt.debug/error-context error) (#'test/place-of error))]
    (report-problem! run (merge place {:type :error :actual error :last? last?}))))

(defn- of-run?
  "False within a run that a test has started itself. A plain Thread has no counters, and is ours."
  [run]
  (or (identical? (:counters run) test/*report-counters*)
      (not (thread-bound? #'test/*report-counters*))))

(defn- report-inner-problem!
  "An inner run keeps its own counts. What it prints with ours must be masked as ours is."
  [run standard event]
  (if (identical? test/*test-out* (:test-out run))
    (let [{:keys [text]} (report/problem event (framelet.rt/capture-context) (subject run event))]
      (test/inc-report-counter (:type event))
      (test/with-test-out (println (str "\n" text))))
    (standard event)))

(defn- take-over-reports!
  "Methods, and not a binding, so that the program's own methods and its threads keep working."
  []
  (doseq [type [:fail :error]
          :let [standard (get-method test/report type)]
          :when (not (::taken-over? (meta standard)))]
    (.addMethod test/report type
                ^::taken-over? (fn [event]
                                 (let [run @current]
                                   (cond
                                     (nil? run) (standard event)
                                     (of-run? run) (report-problem! run (merge event (notify run :event event)))
                                     :else (report-inner-problem! run standard event)))))))

(defn- guarded
  "Calls f, and reports what it throws. Tells whether it returned."
  [message f]
  (let [error (#'test/thrown-by f)]
    (when error
      (test/do-report {:type :error :message message :expected nil :actual error}))
    (nil? error)))

;;; Output

(defn- keep-output! [run text]
  (when-let [output (:output (open-case run))]
    (let [room (- longest-output (count output))]
      (.append output (subs text 0 (max 0 (min room (count text))))))))

(defn- emitting-writer [run stream]
  (framelet.rt.debug/writer-calling (fn [text]
                                      (locking (:counted run)
                                        (when (not= :report stream) (keep-output! run text))
                                        (emit! run {:event :output :stream stream :text text})))))

(defn with-run
  "Calls f, within which this run may load and run tests."
  [run f]
  (let [writers (when (:capture? (:options run))
                  {#'*out* (emitting-writer run :out)
                   #'*err* (java.io.PrintWriter. (emitting-writer run :err) true)
                   #'test/*test-out* (emitting-writer run :report)})
        [outer] (reset-vals! current (assoc run :test-out (get writers #'test/*test-out* test/*test-out*)))]
    (take-over-reports!)
    (try
      (with-bindings* (assoc writers #'test/*report-counters* (:counters run)) f)
      (finally (reset! current outer)))))

;;; Cases

(defn- problem-count [{:keys [counters]}]
  (+ (:fail @counters) (:error @counters)))

(defn- in-case [{:keys [open-cases options] :as run} details f]
  (let [output (when (:junit options) (StringBuilder.))
        opened (assoc details :start (System/nanoTime) :problems (atom 0) :output output)]
    (swap! open-cases conj opened)
    (emit! run {:event :begin :case details})
    (notify run :begin details)
    (let [result (f)
          nanos (- (System/nanoTime) (:start opened))
          more (notify run :end details (pos? @(:problems opened)))]
      (when (:capture? options)
        (run! #(.flush %) [*out* *err* test/*test-out*]))
      (swap! open-cases rest)
      (emit-with-counts! run (cond-> (assoc more :event :end :nanos nanos)
                               (pos? (count output)) (assoc :output (report/masked (str output)))))
      result)))

(defn- attempt
  "Calls f. Gives the reason if the runner abandoned it, and else nil."
  [{:keys [options abandoned-for]} f]
  (if (or (:timeout options) (:debug? options))
    (let [{:keys [error aborted]} (framelet.rt.debug/call-at-top f)
          [reason] (reset-vals! abandoned-for nil)]
      (cond
        error (throw error)
        (= :interrupt aborted) (framelet.rt.debug/abort-interrupted)
        aborted (or reason (framelet.rt.debug/abandon false))))
    (do (f) nil)))

(defn- run-test [{:keys [counters failed?] :as run} details f]
  (let [[counts had-failed? problems-before] [@counters @failed? (problem-count run)]
        problems (:problems (open-case run))]
    (while (= :retry (attempt run f))
      (dosync (ref-set counters counts))
      (reset! problems 0)
      (reset! failed? had-failed?)
      (emit-with-counts! run {:event :again})
      (notify run :begin details))
    ;; A program's own kind of event may count a failure with no :fail. The case must not look passed.
    (when (and (> (problem-count run) problems-before) (zero? @problems))
      (note-problem! run {:type :fail :message "A custom report counted a failure."} nil))))

(defn- stopped? [{:keys [options failed?]}]
  (and (:fail-fast? options) @failed?))

(defn- in-test-case
  "A test that another test calls is part of that one's case."
  [run v f]
  (let [{:keys [ns name file line test]} (meta v)]
    (cond
      (or (open-test run) (not test)) (f)
      (not (stopped? run))
      (let [details {:test? true :suite (str ns) :name (str name) :line line
                     :file (discovery/path-of (or (:file (framelet.rt.host/function-place test)) file))}]
        (in-case run details #(run-test run details f))))))

;;; Running

(defn- fixtures [ns kind]
  (test/join-fixtures (kind (meta ns))))

(defn- run-vars [run ns vars]
  (let [around-each (fixtures ns ::test/each-fixtures)
        run-one (fn [v] (guarded "A fixture threw." (fn [] (around-each #(test/test-var v)))))]
    ((fixtures ns ::test/once-fixtures)
     (fn [] (run! (fn [v] (in-test-case run v #(run-one v))) vars)))))

(defn run-namespace
  "Runs an entry of a plan: see framelet.test.selection."
  [run {:keys [tests hook?] :as entry}]
  (when-not (stopped? run)
    (let [ns (the-ns (symbol (:ns entry)))
          vars (keep #(.findInternedVar ns (symbol %)) tests)
          standard-test-var test/test-var]
      (binding [test/test-var (fn [v] (in-test-case run v #(standard-test-var v)))]
        (test/do-report {:type :begin-test-ns :ns ns})
        (in-case run
                 {:suite (str ns) :name "fixtures"}
                 #(guarded nil (if hook? (discovery/hook-of ns) (fn [] (run-vars run ns vars)))))
        (test/do-report {:type :end-test-ns :ns ns})
        (.flush test/*test-out*)))))

;;; Loading

(defn- load-once
  "Tells whether the target loads. An assertion outside any test runs now, and counts only if it fails."
  [{:keys [loaded counters] :as run} {:keys [ns path unreadable?] :as target}]
  (when-not (contains? @loaded target)
    (let [load #(cond
                  unreadable? (throw (java.io.IOException. (str "Cannot read " path ", which may hold tests")))
                  path (load-file path)
                  ;; At a REPL, a namespace may have been typed in, and have no file.
                  (not (seq (some-> ns symbol find-ns discovery/tests-of))) (require (symbol ns)))
          passes (:pass @counters)]
      (in-case run
               {:suite (or ns path) :name "loading"}
               (fn []
                 (swap! loaded assoc target (guarded nil load))
                 (dosync (alter counters assoc :pass passes))))
      ;; Again, in case a library has put in methods which would show secrets.
      (take-over-reports!)
      (notify run :loaded)))
  (@loaded target))

(defn choose
  "Loads a target of framelet.test.discovery. Gives what framelet.test.selection/choose does, or nil if
  it does not load."
  [run target]
  (when (load-once run (dissoc target :only))
    (selection/choose (:options run) target)))
