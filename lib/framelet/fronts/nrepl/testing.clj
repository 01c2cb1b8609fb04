;; Running tests for an editor, with the results in the shape that CIDER and Calva read.
;;
;; A choice is {:namespaces :wanted? :whole?}: where to look, a predicate of test vars, and whether
;; the request asked for no test in particular.

(ns ^:no-doc framelet.fronts.nrepl.testing
  (:require [clojure.test :as test]
            [framelet.fronts.nrepl.errors :as errors]
            [framelet.test.discovery :as discovery]
            [framelet.test.properties :as properties]
            [framelet.test.report :as report]
            [framelet.test.runner :as runner]))

(def ^:private longest-collection 100)

(def ^:private latest-events "The assertions of the last run, each with its :ns and :var." (atom []))

;;; Choosing

(defn- by-keys
  "A predicate of vars, from lists of the keys of metadata that a test or its namespace must have, or must not."
  [included excluded]
  (fn [v]
    (let [has? (comp (merge (meta (:ns (meta v))) (meta v)) keyword)]
      (and (or (empty? included) (some has? included)) (not-any? has? excluded)))))

(defn- loaded [ns-name]
  (when-not (find-ns ns-name)
    (require ns-name))
  (the-ns ns-name))

(defn- all-namespaces [load?]
  (when load?
    (doseq [{:keys [ns path]} (discovery/targets nil) :when (not (some-> ns symbol find-ns))]
      (if path (load-file path) (require (symbol ns)))))
  (sort-by ns-name (all-ns)))

(defn- name-of [v]
  (str (:name (meta v))))

(defn- query-choice [{:strs [ns-query search include-meta-key exclude-meta-key]}]
  (let [names (seq (get ns-query "exactly"))]
    {:namespaces (if names (map (comp loaded symbol) names) (all-namespaces (get ns-query "load-project-ns?")))
     :wanted? (every-pred (by-keys include-meta-key exclude-meta-key)
                          #(re-find (re-pattern (or search "")) (name-of %)))
     :whole? (every? empty? [search include-meta-key exclude-meta-key])}))

(defn- failed-choice []
  (let [failed (set (for [{:keys [type ns var]} @latest-events :when (not= :pass type)] [ns var]))]
    {:namespaces (keep (comp find-ns symbol) (sort (distinct (map first failed))))
     :wanted? #(failed [(str (:ns (meta %))) (name-of %)])}))

(defn- choice [{:keys [op ns tests include exclude load? var-query]}]
  (case op
    "retest" (failed-choice)
    "test-var-query" (query-choice var-query)
    {:namespaces (if (= "test" op) [(loaded (symbol ns))] (all-namespaces load?))
     :wanted? (cond-> (by-keys include exclude) (seq tests) (every-pred (comp (set tests) name-of)))
     :whole? (every? empty? [tests include exclude])}))

;;; Running

(defn- details
  "What `framelet test` shows beyond the expected and the actual value. Editors show it as the message."
  [event]
  (let [event (merge event ((:event properties/observer) event))]
    (:details (report/problem event (or (::runner/context event) (framelet.rt/capture-context)) nil))))

(defn- noting-reporter
  "Takes the place of clojure.test/report. A program's own kinds of event still reach its methods."
  [events ns standard]
  (fn [{:keys [type] :as event}]
    (if (#{:pass :fail :error} type)
      (swap! events conj (assoc event
                                :details (when (not= :pass type) (not-empty (details event)))
                                :ns (str ns)
                                :var (or (some-> (last test/*testing-vars*) name-of) "fixtures")
                                :context (not-empty (test/testing-contexts-str))))
      (standard event))))

(defn- run-namespace! [events ns {:keys [wanted? whole?]} go-on?]
  (let [vars (filter wanted? (discovery/tests-of ns))
        hook (when whole? (discovery/hook-of ns))
        test-var test/test-var]
    (binding [test/report (noting-reporter events ns test/report)
              test/test-var #(when (go-on?) (test-var %))]
      (when-let [error (#'test/thrown-by (or hook #(test/test-vars vars)))]
        (test/do-report {:type :error :message "Uncaught exception, not in a test." :actual error})))))

;;; Results

(defn- printed [value]
  (binding [*print-length* longest-collection]
    (prn-str value)))

(defn- result [index {:keys [type expected actual message details] :as event}]
  (merge (select-keys event [:type :ns :var :context])
         {:index index :message (if (and message details) (str message "\n" details) (some-> (or message details) str))}
         (when (not= :pass type)
           (assoc (select-keys event [:file :line]) :expected (printed expected)))
         (case type
           :fail {:actual (printed actual)}
           :error {:error (str actual)}
           nil)))

(defn- summary [events]
  (merge {:pass 0 :fail 0 :error 0}
         (frequencies (map :type events))
         {:test (count events)
          :var (count (distinct (map (juxt :ns :var) events)))
          :ns (count (distinct (map :ns events)))}))

(defn- by-test [events]
  (update-vals (group-by :ns events) #(group-by :var %)))

(defn- timed [f]
  (let [start (System/nanoTime)]
    (f)
    {:ms (quot (- (System/nanoTime) start) 1000000)}))

(defn run
  "Runs the tests that a request asks for, and gives the reply."
  [{:keys [fail-fast] :as request}]
  (let [events (atom [])
        chosen (choice request)
        _ ((:loaded properties/observer))
        go-on? #(or (not= "true" fail-fast) (every? (comp #{:pass} :type) @events))
        times (into {} (for [ns (:namespaces chosen) :while (go-on?)]
                         [(str ns) (timed #(run-namespace! events ns chosen go-on?))]))]
    (reset! latest-events @events)
    {:summary (summary @events)
     :ns-elapsed-time times
     :results (update-vals (by-test @events) (fn [tests] (update-vals tests #(vec (map-indexed result %)))))}))

(defn causes
  "The causes of the error that one assertion of the last run ended in, if it did."
  [{:keys [ns var index]}]
  (let [{:keys [actual]} (get-in (by-test @latest-events) [ns var index])]
    (when (instance? Throwable actual)
      (errors/causes actual))))
