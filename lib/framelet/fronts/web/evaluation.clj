;; Evaluating what is typed into the page. One evaluation runs at a time: a new one ends the last,
;; so that endless loops cannot take all of the server's threads.

(ns ^:no-doc framelet.fronts.web.evaluation
  (:require [framelet.debug.context :as context]
            [framelet.debug.input :as input]
            [framelet.record.mutable :as mutable]
            [framelet.record.query :as query]
            [framelet.fronts.web.steps :as steps]
            [framelet.fronts.web.values :as values]
            [framelet.fronts.listener :as listener]))

(def ^:private print-length 100)

(def ^:private latest
  "An atom of the last evaluation to begin: {:thread number :ended promise}."
  (atom nil))

(defn- abort [{:keys [thread ended]}]
  (when thread
    (listener/abort-while thread #(not (realized? ended)))))

(defn interrupt! []
  (abort @latest))

(defn- interruptibly
  "Calls f, unrecorded, and gives what call-at-top does."
  [f]
  (let [ended (promise)]
    (abort (first (reset-vals! latest {:thread (framelet.rt.debug/thread-number) :ended ended})))
    (framelet.rt.debug/call-at-top #(try
                                (framelet.rt.debug/call-unrecorded f)
                                (finally (deliver ended true))))))

(defn- evaluate-at [recording at frame scope {:keys [form spans]}]
  (let [value (query/evaluate recording at form frame spans)]
    (run! println (query/as-of recording at #(mutable/remarks scope form)))
    value))

(defn- evaluate-forms
  "The value of the last form of text. With no step to stand at, that is in `user`."
  [recording at frame text]
  (let [input (input/fill! (input/empty-input) "page" text 1)
        scope (when at (nth (steps/frames recording at) frame))]
    (binding [*ns* (if scope (context/namespace-of scope) (create-ns 'user))]
      (loop [value nil]
        (if-let [{:keys [form spans] :as read} (input/take-form! input)]
          (recur (if at
                   (evaluate-at recording at frame scope read)
                   (context/evaluate nil form spans)))
          value)))))

(defn- complaint [{:keys [error]}]
  (if error (framelet.rt.debug/error-report error false) "Interrupted."))

(defn value-of
  "The value of text at a step. What goes wrong is thrown as a refusal."
  [recording at frame text]
  (let [outcome (interruptibly #(evaluate-forms recording at frame text))]
    (if (contains? outcome :value)
      (:value outcome)
      (throw (ex-info (or (some-> (:error outcome) ex-message) (complaint outcome)) {})))))

(defn run
  "Evaluates text as a REPL would. Gives its :output, and its :value or an :error's report."
  [recording at frame text]
  (let [output (java.io.StringWriter.)
        evaluate-and-print (fn []
                             (let [value (evaluate-forms recording at frame text)
                                   printed (pr-str value)]
                               (assoc (values/describe recording at value) :text (values/cut printed))))
        outcome (binding [*out* output *err* output *print-length* print-length]
                  (interruptibly #(values/as-of recording at evaluate-and-print)))]
    {:output (values/cut (str output))
     :value (:value outcome)
     :error (when-not (:value outcome) (complaint outcome))}))
