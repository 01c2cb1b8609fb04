;; clojure.test: the state of a run, and how its events are located, counted and printed.
(in-ns 'clojure.test)

(def ^:dynamic *test-out*
  "The writer that reports go to. It starts as what *out* was when clojure.test loaded."
  nil)

;; Set here, since a def of the built-in library would read *out* only when first used.
(alter-var-root #'*test-out* (constantly *out*))

(def ^:dynamic *stack-trace-depth* "How many calls of an error's stack to print; nil for all." nil)
(def ^:dynamic *report-counters* "During a run, a ref of the counts so far." nil)
(def ^:dynamic *initial-report-counters*
  "The counts that a run starts from."
  {:test 0 :pass 0 :fail 0 :error 0})
(def ^:dynamic *testing-vars* "The vars whose tests are running, innermost first." ())
(def ^:dynamic *testing-contexts* "The labels of the `testing` forms in force, innermost first." ())

(defmacro with-test-out
  "Evaluates the body with *out* bound to *test-out*."
  [& body]
  `(binding [*out* *test-out*] ~@body))

(defn testing-vars-str
  "Gives the names of the running tests, then the :file and :line of the event m."
  [m]
  (str (apply list (reverse (map (fn [v] (:name (meta v))) *testing-vars*)))
       " (" (:file m) ":" (:line m) ")"))

(defn testing-contexts-str
  "Gives the labels of the `testing` forms in force, outermost first, with spaces between."
  []
  (apply str (interpose " " (reverse *testing-contexts*))))

(defn inc-report-counter
  "Adds one to the count under the key name, if a run is in progress."
  [name]
  (when *report-counters*
    (dosync (commute *report-counters* update name (fnil inc 0)))))

(defmulti ^:dynamic report
  "Takes each event of a run: a map whose :type is :pass, :fail, :error, :summary, :begin-test-ns,
  :end-test-ns, :begin-test-var or :end-test-var. Methods should print inside with-test-out."
  :type)

(defn- print-problem [heading event print-actual]
  (with-test-out
    (inc-report-counter (:type event))
    (println (str "\n" heading " in") (testing-vars-str event))
    (when (seq *testing-contexts*)
      (println (testing-contexts-str)))
    (when-let [message (:message event)]
      (println message))
    (println "expected:" (pr-str (:expected event)))
    (print "  actual: ")
    (print-actual (:actual event))
    (flush)))

(defn- stop-at-failure
  "Under --debug, opens a prompt at the assertion that has just failed. retry, if any, is what :retry
  calls there."
  [context retry]
  (when (and context (framelet.rt.host/option-values "--debug"))
    ((requiring-resolve 'framelet.debug.stop/stop)
     {:reason :failure :live? (contains? context :depth) :context context :retry retry})))

(defmethod report :fail [event]
  (print-problem "FAIL" event prn)
  (stop-at-failure (framelet.rt/capture-context) nil))

(defmethod report :error [event]
  (print-problem "ERROR" event (fn [actual]
                                 (if (instance? Throwable actual)
                                   (stacktrace/print-cause-trace actual *stack-trace-depth*)
                                   (prn actual)))))

(defmethod report :pass [_]
  (inc-report-counter :pass))

(defmethod report :summary [{:keys [test pass fail error]}]
  (with-test-out
    (println "\nRan" test "tests containing" (+ pass fail error) "assertions.")
    (println fail "failures," error "errors.")))

(defmethod report :begin-test-ns [event]
  (with-test-out (println "\nTesting" (ns-name (:ns event)))))

(defmethod report :end-test-ns [_])
(defmethod report :begin-test-var [_])
(defmethod report :end-test-var [_])

(defmethod report :default [event]
  (with-test-out (prn event)))

(defn- runtime-call?
  "Whether a stack element is in a builtin, clojure.core or clojure.test, and so not worth citing."
  [element]
  (let [class-name (.getClassName element)]
    (or (.isNativeMethod element)
        (.startsWith class-name "clojure.core$")
        (.startsWith class-name "clojure.test$"))))

(defn- place-of
  "The :file and :line of the innermost of the program's own calls in an exception's stack. Code that
  `is` made has the place of the `is` form."
  [exception]
  (let [element (first (remove runtime-call? (.getStackTrace exception)))]
    {:file (some-> element .getFileName) :line (some-> element .getLineNumber)}))

(defn file-position
  "Gives [file line] of the call n levels up the stack. do-report adds these to events by itself."
  {:deprecated "1.2"}
  [n]
  (let [element (nth (.getStackTrace (Throwable.)) n)]
    [(.getFileName element) (.getLineNumber element)]))

(defn do-report
  "Passes the event m to `report`, with :file and :line added to a failure or an error. Methods of
  assert-expr should report through this."
  [m]
  (report (case (:type m)
            :fail (merge (place-of (Throwable.)) m)
            :error (merge (place-of (if (instance? Throwable (:actual m)) (:actual m) (Throwable.))) m)
            m)))
