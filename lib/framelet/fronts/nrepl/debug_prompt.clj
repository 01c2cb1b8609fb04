;; The prompt of CIDER's debugger: a front that talks in need-debug-input and debug-input messages.
;;
;; A channel is a client's init-debugger request, which every prompt is a reply to. For sites, see
;; framelet.fronts.nrepl.debugger.

(ns ^:no-doc framelet.fronts.nrepl.debug-prompt
  (:require [framelet.debug.context :as context]
            [framelet.debug.engine :as engine]
            [framelet.debug.session :as session]
            [framelet.debug.turns :as turns]
            [framelet.fronts.nrepl.client :as client]
            [framelet.fronts.nrepl.errors :as errors]
            [framelet.fronts.nrepl.inspector :as inspector]
            [framelet.base.text :refer [cut]]))

(def ^:private commands
  [:continue :continue-all :next :in :out :here :eval :inject
   :inspect :inspect-prompt :locals :stacktrace :trace :quit])
(def ^:private longest-value 2000)
(def ^:private patience-ms 200)

(def ^:private awaited "From the key of each prompt to the promise of its answer." (atom {}))
(def ^:private turns (turns/new-turns))

;;; The channel

(defn open-channel! [request]
  (some-> (first (reset-vals! (:debugger (:client request)) request)) client/done!))

(defn answer! [{:keys [key input]}]
  (some-> (@awaited key) (deliver (str input))))

(defn channel-of
  "The open channel of the client that sent this request, or nil."
  [{:keys [client]}]
  (when (and client (client/open? client))
    @(:debugger client)))

(defn- ask
  "Sends a prompt, and gives the text of the answer; nil if the client goes away."
  [channel message]
  (let [key (str (random-uuid))
        answer (promise)]
    (try
      (swap! awaited assoc key answer)
      (client/reply! channel (assoc message :key key :status [:need-debug-input]))
      (loop []
        (or (deref answer patience-ms nil) (when (channel-of channel) (recur))))
      (finally (swap! awaited dissoc key)))))

;;; What a stop shows

(defn- shown [value]
  (cut (framelet.rt/inert-str value 20 6) longest-value))

(defn- describe [{:keys [coor origin]} context]
  (let [{:keys [request place ns]} origin
        {:keys [text start end]} (meta place)]
    {:coor coor
     :code (subs text start end)
     :file (:file place)
     :line (:line place)
     :column (:column place)
     :original-id (:id request)
     :original-ns (str ns)
     :locals (for [[name value] (context/local-entries context)] [(str name) (shown value)])
     :input-type commands
     :prompt []}))

(defn- inspection [channel value]
  {:inspect (inspector/open! channel value)})

;;; The prompt

(defn- reporting-errors
  "The engine's response as {:value}, or nil once its error has gone to the client."
  [channel {:keys [type error] :as response}]
  (case type
    :value response
    :error (client/reply! channel {:status [:eval-error]
                                   :causes (errors/causes error)
                                   :caught-msg (str error)})
    (framelet.rt.debug/abandon false)))

(defn- evaluate [channel session form]
  (reporting-errors channel (engine/run session {:form form})))

(defn- ask-for-form
  "Prompts, and gives the answer, read in the stop's namespace, as {:value}; nil if there is none."
  [channel session message]
  (when-let [text (ask channel message)]
    (evaluate channel session (list `read-string text))))

(defn- ask-for-command
  "The answer as {:response} with its details. With the client gone, the program runs on."
  [channel session message]
  (let [answer (:value (ask-for-form channel session message))]
    (cond
      (not (channel-of channel)) {:response :continue-all}
      (map? answer) answer
      :else {:response answer})))

(defn- evaluate-answer
  "Evaluates the answer's :code, and asks for that if it has none."
  [channel session message answer]
  (let [question (assoc message :input-type :expression :prompt "Expression: ")]
    (when-let [{form :value} (if (contains? answer :code)
                               {:value (:code answer)}
                               (ask-for-form channel session question))]
      (evaluate channel session form))))

(defn- refuse-injection [channel]
  (let [error (IllegalStateException. "This test has already chosen its branch. To inject here, tag the function.")]
    (reporting-errors channel {:type :error :error error})))

(defn- send-stack! [channel context]
  (client/reply! channel {:status [:stack]
                          :causes [{:class "StackTrace"
                                    :message "The calls that led to this stop"
                                    :stacktrace (map errors/context-frame (context/calls context))}]}))

(defn- converse [channel site value session]
  (let [context (:context @session)
        message (assoc (describe site context)
                       :debug-value (shown value)
                       :caught-msg (when (:on-error? site) (str value)))]
    (loop [extra nil]
      (let [{:keys [response] :as answer} (ask-for-command channel session (merge message extra))
            evaluated #(evaluate-answer channel session message answer)]
        (case response
          :eval (recur (some->> (evaluated) :printed (hash-map :debug-value)))
          :inspect-prompt (recur (when-let [result (evaluated)] (inspection channel (:value result))))
          :inspect (recur (inspection channel value))
          :locals (recur (inspection channel (apply array-map (apply concat (context/local-entries context)))))
          :stacktrace (recur (send-stack! channel context))
          :inject (if-let [result (if (:settled? site) (refuse-injection channel) (evaluated))]
                    {:response :next :value (:value result)}
                    (recur nil))
          (if (some #{response} commands) (assoc answer :value value) (recur nil)))))))

(defn prompt
  "Holds this thread at a site until an answer lets it go on. Gives that answer, with the :value
  that the site's form is to have."
  [channel site value context]
  ;; The protocol cannot nest prompts, so any stop in what is evaluated at this one goes on.
  (let [attend (fn [session]
                 (if (identical? context (:context @session))
                   (turns/taking-turn turns session #(converse channel site value session))
                   {:type :resume :action :continue}))
        front {:out *out* :err *err* :print shown :attend attend}]
    (flush)
    (session/attend (session/at-stop front {:reason :breakpoint :live? true :context context}))))
