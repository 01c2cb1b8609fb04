;; nREPL sessions: a queue of jobs, and the front that has the engine's sessions serve it.
;;
;; A job is a request to evaluate: {:request :input :done?}. Its request may have :work, a function
;; that gives the one reply, to call in place of any text; and :held, an atom of the output that
;; is to follow that reply. A level is {:session :thread
;; :job}: one of the engine's sessions, and an atom of the job that its answers go to, or of nil
;; while it is idle. The top-level REPL is the first level, and each stop adds one. Only the last
;; takes jobs.
;;
;; A job that stops is answered at once, and stays in its level's :job. The job that resumes it then
;; takes that place, and so gets its value.
;;
;; A session's :state is an atom of {:queue :levels :latest :clients :closed? :has-thread?}. It is
;; changed only while it is locked, and waited on for changes.

(ns ^:no-doc framelet.fronts.nrepl.session
  (:require [clojure.test :as test]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.record.commands]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]
            [framelet.debug.turns :as turns]
            [framelet.fronts.nrepl.client :as client]
            [framelet.fronts.nrepl.debugger :as debugger]
            [framelet.fronts.nrepl.errors :as errors]
            [framelet.fronts.nrepl.input :as stdin]
            [framelet.fronts.nrepl.inspector :as inspector]
            [framelet.fronts.nrepl.output :as output]
            [framelet.fronts.nrepl.printing :as printing]
            [framelet.fronts.listener :as listener]
            [framelet.base.text :refer [repeated]]))

;; How long a stop in another thread lets the evaluation that started that thread finish by itself.
(def ^:private grace-ms 100)
(def ^:private most-messages-held 10000)

(defn- change! [{:keys [state]} f & args]
  (locking state
    (apply swap! state f args)
    (.notifyAll state)))

(defn wake!
  "Has the session look again at whether any of its clients is left."
  [this]
  (change! this update :clients #(into #{} (filter client/open?) %)))

(defn- deserted? [{:keys [state]}]
  (or (:closed? @state) (not-any? client/open? (:clients @state))))

(defn- last-level [{:keys [state]}]
  (peek (:levels @state)))

(defn engine-session
  "The engine's session that evaluates next: the innermost stop, or the top level."
  [this]
  (:session (last-level this)))

(defn bindings [this]
  (:bindings @(engine-session this)))

(defn- latest-request [{:keys [state]}]
  (:request (:latest @state)))

;;; Answers

(defn- flush-output! [{:keys [out err]}]
  (.flush out)
  (.flush err))

(defn- send-output!
  "Calva takes the first message that has a request's id for the answer. So a request with :held has
  its output go to the client's subscription, or else wait, unless there is too much of it."
  [{:keys [held client] :as request} message]
  (let [subscription (when held (output/subscription-of client))
        holds? #(and % (< (count %) most-messages-held))]
    (cond
      subscription (client/reply! subscription message)
      held (let [[before] (swap-vals! held #(when (holds? %) (conj % message)))]
             (when-not (holds? before)
               (run! #(client/reply! request %) (conj (vec before) message))))
      :else (client/reply! request message))))

(defn- finish! [{:keys [request done?]} message]
  (when (compare-and-set! done? false true)
    (if-let [held (some-> (:held request) (reset-vals! nil) first not-empty)]
      (do (run! #(client/reply! request %) (cond->> held (not (:status message)) (cons message)))
          (client/done! request (select-keys message [:status])))
      (client/done! request message))))

(defn- settle!
  "Ends a job, unless it resumed a stop and has more text, which then goes first in the queue."
  [this job]
  (if (and (:resumed? job) (input/pending? (:input job)))
    (change! this update :queue #(into [(dissoc job :resumed?)] %))
    (finish! job {})))

(defn- show! [this {:keys [request done?] :as job} {:keys [type] :as response} ns]
  (flush-output! this)
  (case type
    :value (do (when (seq (:remarks response))
                 (client/reply! request {:out (display/lines (:remarks response))}))
               (if (:work request)
                 (finish! job (:value response))
                 (printing/send-value! request (:printed response) ns)))
    :error (errors/send-error! request (:error response))
    :refusal (client/reply! request {:err (display/text response false)})
    (when-not (and (= :aborted type) @done?)
      (client/reply! request {:out (display/render response false)})))
  (when (= :stop type)
    (client/reply! request {:ns (str ns)})))

;;; Running jobs

(defn- take-job!
  "Waits for the level's next job. nil once nobody is left to send one."
  [{:keys [state] :as this} level]
  (locking state
    (loop []
      (let [[job & more] (:queue @state)]
        (cond
          (and job (= level (last-level this))) (do (change! this assoc :queue (vec more) :latest job)
                                                    (reset! (:job level) job))
          (and (nil? job) (deserted? this)) nil
          :else (do (.wait state) (recur)))))))

(defn- namespace-of [session]
  ((:bindings @session) #'*ns*))

(defn- in-requested-ns
  "An editor names its buffer's namespace for one evaluation. The session's own stays as it is."
  [session request f]
  (let [own (namespace-of session)
        move! #(swap! session assoc-in [:bindings #'*ns*] %)]
    (if-let [ns (some-> (:ns request) symbol find-ns)]
      (try (move! ns) (f) (finally (move! own)))
      (f))))

(defn- next-response [session {:keys [request input]}]
  (if (or (:work request) (= "load-file" (:op request)))
    (when (input/pending? input)
      (let [results (select-keys (:bindings @session) [#'*1 #'*2 #'*3])
            response (engine/run session {:load input :work (:work request)})]
        (when (:work request)
          (swap! session update :bindings merge results))
        (input/discard! input)
        response))
    (engine/run-next session input)))

(defn- run-forms
  "Answers each form of the job. Returns the response that resumes a stop, if one does."
  [this {:keys [session] :as level} job]
  (when-let [{:keys [type] :as response} (next-response session job)]
    (cond
      (not= :resume type) (show! this @(:job level) response (namespace-of session))
      (not (session/stop? session)) (show! this job {:type :refusal :message "Nothing is stopped."} nil))
    (cond
      (and (= :resume type) (session/stop? session)) response
      (= :aborted type) (input/discard! (:input job))
      :else (recur this level job))))

(defn- run-job
  "Gives what run-forms does, and the job that the level's answers were going to by then."
  [this {:keys [session] :as level} {:keys [request] :as job}]
  (let [leave! #(locking (:state this) (first (reset-vals! (:job level) nil)))
        run (fn []
              (stdin/drop-newline! (:stdin this))
              (binding [*file* (or (:source-name job) *file*)]
                (let [response (in-requested-ns session request #(run-forms this level job))]
                  (flush-output! this)
                  [response (leave!)])))
        {:keys [value error]} (framelet.rt.debug/call-at-top run)]
    (some->> error (errors/send-error! request))
    (or value [nil (leave!)])))

(defn- serve
  "Runs jobs until one resumes the level, and gives [response job]; nil if the clients leave first."
  [this level]
  (when-let [job (take-job! this level)]
    (let [[response answered] (run-job this level job)]
      (if response
        [response answered]
        (do (some->> answered (settle! this))
            (change! this identity)
            (recur this level))))))

(defn- work
  "The body of the session's thread, which ends while the session has no client."
  [{:keys [state] :as this}]
  (let [level (assoc (first (:levels @state)) :thread (framelet.rt.debug/thread-number))]
    (change! this assoc-in [:levels 0] level)
    (loop []
      (serve this level)
      (when (locking state
              (change! this #(assoc % :has-thread? (boolean (seq (:queue %)))))
              (:has-thread? @state))
        (recur)))))

;;; Stops

(defn- announce-stop!
  "Answers the job that is running with the stop's banner."
  [{:keys [state] :as this} session]
  (let [{:keys [job thread]} (last-level this)]
    (locking state
      (when (and @job (not= thread (framelet.rt.debug/thread-number)))
        (.wait state grace-ms)))
    (let [[running] (swap-vals! job #(some-> % (assoc :resumed? false :done? (atom true))))]
      (show! this (or running (:latest @state)) (session/banner session) (namespace-of session))
      running)))

(defn- hand-over!
  "Has the evaluation that goes on answer the job that resumed it, if there is one."
  [this job]
  (let [job (assoc job :resumed? true)]
    (when-not (locking (:state this) (swap! (:job (last-level this)) #(when % job)))
      (settle! this job))))

(defn- take-over [this session]
  (let [level {:session session :thread (framelet.rt.debug/thread-number) :job (atom nil)}
        running (announce-stop! this session)
        [response job] (try
                         (change! this update :levels conj level)
                         (some->> running (settle! this))
                         (serve this level)
                         (finally (change! this update :levels #(into [] (remove #{level}) %))))]
    (some->> job (hand-over! this))
    response))

(defn- attend [this session]
  (or (if (deserted? this)
        (.write (:err this) "Going on past a breakpoint: only a session with a client can stop.\n")
        (turns/taking-turn (:turns this) session #(take-over this session)))
      {:type :resume :action :continue}))

;;; The front

(defn- evaluate [this session {:keys [load work] :as request}]
  (let [evaluate-form #(debugger/evaluate (latest-request this) session %)]
    (cond
      work (work)
      load (binding [*ns* *ns* *warn-on-reflection* *warn-on-reflection* *unchecked-math* *unchecked-math*]
             (loop [value nil]
               (if-let [read (input/take-form! load)] (recur (evaluate-form read)) value)))
      :else (evaluate-form request))))

(defn- printed [request value]
  (cond
    (:work request) nil
    (= "true" (:inspect request)) {:text (inspector/open! request value)}
    :else (printing/printed request value)))

(defn- front [{:keys [state] :as this}]
  {:out (:out this)
   :err (:err this)
   :attend #(attend this %)
   :notify #(show! this (:latest @state) % nil)
   :evaluate #(evaluate this %1 %2)
   :print #(printed (latest-request this) %)})

(defn open
  "A new session, which starts with these bindings."
  [bindings]
  (let [this {:state (atom {:queue [] :clients #{}})}
        send! #(some-> (latest-request this) (client/reply! %))
        print! #(some-> (latest-request this) (send-output! %))
        this (assoc this
                    :turns (turns/new-turns)
                    :out (framelet.rt.debug/writer-calling #(print! {:out %}))
                    :err (framelet.rt.debug/writer-calling #(print! {:err %})))
        ask (fn [] (flush-output! this) (send! {:status [:need-input]}))
        this (assoc this :stdin (stdin/open ask #(deserted? this)))
        streams {#'*in* (:reader (:stdin this)) #'*out* (:out this) #'*err* (:err this)
                 #'test/*test-out* (:out this)}
        session (session/top-level (front this) {:bindings (merge bindings streams)})]
    (change! this assoc :levels [{:session session :job (atom nil)}])
    this))

;;; What requests ask of a session

(defn submit!
  "Queues the text of a request, which is in the source of this name from this line and column on."
  [{:keys [state] :as this} request text source-name line column]
  (let [padded (str (repeated (dec column) " ") text)
        job {:request request
             :source-name source-name
             :input (input/fill! (input/empty-input) (or source-name "REPL") padded line)
             :done? (atom false)}]
    (locking state
      (when-not (:has-thread? @state)
        (listener/spawn "nREPL session" #(work this)))
      (change! this #(-> (assoc % :has-thread? true)
                         (update :queue conj job)
                         (update :clients conj (:client request)))))))

(defn type!
  "Gives the session's *in* more text."
  [this text]
  (stdin/add! (:stdin this) text))

(defn- withdraw!
  "Takes the job with this id out of the queue, and gives it."
  [{:keys [state] :as this} id]
  (locking state
    (when-let [job (first (filter #(and id (= id (:id (:request %)))) (:queue @state)))]
      (change! this update :queue #(into [] (remove #{job}) %))
      job)))

(defn interrupt!
  "Ends the running job, or with an id just that one. Gives nREPL's status for why not, or nil."
  [this id]
  (let [queued (withdraw! this id)
        {:keys [job thread]} (last-level this)
        {:keys [request] :as running} @job]
    (cond
      queued (finish! queued {:status [:interrupted]})
      (nil? running) :session-idle
      (and id (not= id (:id request))) :interrupt-id-mismatch
      :else (do (finish! running {:status [:interrupted]})
                (listener/abort-while thread #(identical? request (:request @job)))
                nil))))

(defn close!
  "Lets the session end once it has run what is queued. Its stops go on."
  [this]
  (change! this assoc :closed? true))

(defn serves?
  "Whether this client has evaluated in the session."
  [{:keys [state]} client]
  (contains? (:clients @state) client))
