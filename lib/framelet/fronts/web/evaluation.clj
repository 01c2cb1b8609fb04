;; Evaluating what is typed into the page. One evaluation runs at a time: a new one ends the last,
;; so that endless loops cannot take all of the server's threads.

(ns ^:no-doc framelet.fronts.web.evaluation
  (:require [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]
            [framelet.record.commands]
            [framelet.record.session :refer [view]]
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

(defn- evaluate-forms
  "The value of the last form of text. With no step to stand at, that is in `user`."
  [recording at frame text]
  (let [input (input/fill! (input/empty-input) "page" text 1)
        scope (when at (nth (steps/frames recording at) frame))]
    (binding [*ns* (if scope (context/namespace-of scope) (create-ns 'user))]
      (loop [value nil]
        (if-let [{:keys [form spans]} (input/take-form! input)]
          (recur (if at
                   (query/evaluate recording at form frame spans)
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

(defn- new-session
  "The page keeps no session of its own: it says where it is in each request."
  [recording at frame output]
  (let [front {:out output :err output :attend (constantly {:type :resume :action :continue})}
        session (if at
                  (session/at-stop front (assoc (view recording (query/step recording at)) :reason :recording))
                  (binding [*ns* (create-ns 'user)] (session/top-level front {:print-length print-length})))]
    (when (and at (pos? frame))
      (engine/run session {:command :frame :n frame}))
    session))

(defn- run-all
  "Has the engine take each form or command of text, until one fails. Gives the last response. The
  text of each goes to output, except for that of a value or an error."
  [session text output]
  (let [input (input/fill! (input/empty-input) "page" text 1)]
    (loop [latest nil]
      (if-let [{:keys [type remarks] :as response} (engine/run-next session input)]
        (do (.write output (if (#{:value :error :aborted} type)
                             (display/lines remarks)
                             (display/render response false)))
            (if (#{:error :aborted} type) response (recur response)))
        latest))))

(defn run
  "Takes text as a prompt would. Gives its :output; its :value or an :error's report; and if a command
  has moved to another step, that as :at."
  [recording at frame text]
  (let [output (java.io.StringWriter.)
        session (new-session recording at frame output)
        {response :value :as outcome} (interruptibly #(run-all session text output))
        {:keys [type value printed]} response
        now (values/position (:step @session))]
    (swap! session assoc :open? false)
    {:output (values/cut (str output))
     :value (when (= :value type) (assoc (values/describe recording at value) :text (values/cut printed)))
     :error (cond
              (not (contains? outcome :value)) (complaint outcome)
              (#{:error :aborted} type) (complaint response))
     :at (when (not= now (values/position at)) now)}))
