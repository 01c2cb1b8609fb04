;; CIDER's debugger protocol, which Calva and Conjure speak too.
;;
;; Its stops come after a form, and #dbg stays in a function for good. So they are not the engine's
;; steps: framelet.rt/watch* calls `observe` with each value. At a stop, though, it is an ordinary
;; session of the engine that has the locals and evaluates.
;;
;; A site is a stop of framelet.nrepl.tags, with the :origin of its top-level form: {:request :place
;; :ns :plan}. A plan is what the user last asked for: nil to stop at each site, or {:skip? f}.

(ns ^:no-doc framelet.nrepl.debugger
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.session :as session]
            [framelet.debug.turns :as turns]
            [framelet.nrepl.client :as client]
            [framelet.nrepl.errors :as errors]
            [framelet.nrepl.tags :as tags]))

(def ^:private commands
  [:continue :continue-all :next :in :out :here :eval :inject :inspect :inspect-prompt :locals :stacktrace :trace :quit])
(def ^:private longest-value 2000)
(def ^:private patience-ms 200)

(def ^:private ^:dynamic *evaluation* "The {:request :plan} of the nREPL evaluation around this code." nil)
(def ^:private ^:dynamic *at-prompt?* false)
(def ^:private awaited "From the key of each prompt to the promise of its answer." (atom {}))
(def ^:private turns (turns/new-turns))

;;; The channel

(defn open-channel! [request]
  (some-> (first (reset-vals! (:debugger (:client request)) request)) client/done!))

(defn answer! [{:keys [key input]}]
  (some-> (@awaited key) (deliver (str input))))

(defn- channel-of [{:keys [client]}]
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
  (let [text (framelet.rt/inert-str value 20 6)]
    (cond-> text (> (count text) longest-value) (-> (subs 0 longest-value) (str "...")))))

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

(defn- inspected
  "A page for CIDER's inspector, which reads it as Lisp, of a value and its parts."
  [title pairs]
  (let [line (fn [& items] (concat items ['(:newline)]))
        quoted #(str \" (string/escape % {\" "\\\"" \\ "\\\\"}) \")]
    (str "(" (string/join " " (map #(if (string? %) (quoted %) %)
                                   (apply concat
                                          (line title)
                                          (for [[key value] (take 100 pairs)]
                                            (line "  " (if key (str (shown key) " = ") "") (shown value))))))
         ")")))

(defn- inspection [value]
  {:inspect (inspected (str "Class: " (pr-str (class value)))
                       (or (seq (if (map? value)
                                  (take-nth 2 (rest (framelet.rt/inert-parts value)))
                                  (framelet.rt/inert-parts value)))
                           [[nil value]]))})

;;; The prompt

(defn- reporting-errors
  "The engine's response as {:value}, or nil once its error has gone to the client."
  [channel {:keys [type error] :as response}]
  (case type
    :value response
    :error (client/reply! channel {:status [:eval-error] :causes (errors/causes error) :caught-msg (str error)})
    (framelet.rt/abandon false)))

(defn- read-answer
  "The answer as {:response} and its details. With the client gone, the program runs on."
  [channel session text]
  (let [answer (if text
                 (:value (reporting-errors channel (engine/run session {:form (list `read-string text)})))
                 :continue-all)]
    (if (map? answer) answer {:response answer})))

(defn- evaluate-answer
  "Evaluates the answer's :code, asking for it if there is none."
  [channel session shown-stop {:keys [response] :as answer}]
  (let [ask-for-form #(when-let [text (ask channel (assoc shown-stop :input-type :expression
                                                           :prompt (str "Expression to " (string/replace (name response) "-prompt" "") ": ")))]
                        (reporting-errors channel (engine/run session {:form (list `read-string text)})))]
    (when-let [{form :value} (if (contains? answer :code) {:value (:code answer)} (ask-for-form))]
      (reporting-errors channel (engine/run session {:form form})))))

(defn- converse
  "Prompts until an answer lets the program go on, and gives that answer with the form's :value."
  [channel site value session]
  (let [context (:context @session)
        shown-stop (assoc (describe site context) :debug-value (shown value))]
    (loop [extra nil]
      (let [{:keys [response] :as answer} (read-answer channel session (ask channel (merge shown-stop extra)))
            evaluate #(evaluate-answer channel session shown-stop answer)]
        (case response
          :eval (recur (some->> (evaluate) :printed (hash-map :debug-value)))
          :inspect-prompt (recur (some-> (evaluate) :value inspection))
          :inspect (recur (inspection value))
          :locals (recur {:inspect (inspected "Locals:" (context/local-entries context))})
          :stacktrace (recur (client/reply! channel {:status [:stack]
                                                     :causes [{:class "StackTrace"
                                                               :message "The calls that led to this stop"
                                                               :stacktrace (map errors/context-frame (context/calls context))}]}))
          :inject (if-let [result (evaluate)] {:response :next :value (:value result)} (recur nil))
          (if (some #{response} commands) (assoc answer :value value) (recur nil)))))))

(defn- prompt [channel site value context]
  (let [front {:out *out* :err *err* :print shown :attend #(turns/taking-turn turns % (fn [] (converse channel site value %)))}]
    (flush)
    (binding [*at-prompt?* true]
      (session/attend (session/at-stop front {:reason :breakpoint :live? true :context context})))))

;;; Going on

(declare instrumented)

(defn- next-callee
  "The program's own function that is called first after the site, as a var."
  [{:keys [coor origin]}]
  (->> (:stops origin)
       (filter #(and (tags/before? coor (:coor %)) (seq? (:form %)) (symbol? (first (:form %)))))
       (sort-by :coor tags/before?)
       (keep #(ns-resolve (:ns origin) (first (:form %))))
       (filter #(and (var? %) (not (:macro (meta %))) (framelet.rt/function-place @%)))
       first))

(defn- enter-callee!
  "Defines the next callee again with #dbg, and gives a function that undoes that."
  [site]
  (when-let [callee (next-callee site)]
    (let [[original details] [@callee (meta callee)]
          {:keys [text start first-line]} (meta (framelet.rt/function-place original))
          source (framelet.rt/typed-text (:file (framelet.rt/function-place original)) text first-line)]
      (binding [*ns* (:ns details) framelet.rt/instrument? true]
        (let [{:keys [form spans] :as read} (framelet.rt/read-typed source start)]
          (when (and (seq? form) ('#{defn defn-} (first form)))
            (let [tagged (assoc read :form (list 'framelet.rt/dbg* form))]
              ;; One that closes over locals does not compile alone, and is stepped over.
              (framelet.rt/call-at-top #(framelet.rt/eval-typed (instrumented (:request (:origin site)) tagged) spans))
              (reset-meta! callee details)
              #(alter-var-root callee (constantly original)))))))))

(defn- plan-for [{:keys [origin coor] :as site} {:keys [response coord force?]}]
  (let [up-to (fn [target]
                {:force? force?
                 :skip? #(if (identical? origin (:origin %)) (tags/before? (:coor %) target) force?)})]
    (case response
      :continue {:skip? (complement :break?)}
      :continue-all {:skip? any? :force? true}
      :trace {:skip? any? :trace? true}
      :out (up-to (vec (butlast coor)))
      :here (up-to coord)
      :in {:undo (enter-callee! site)}
      nil)))

(defn- plan-of [origin]
  (or (:plan *evaluation*) (:plan origin)))

(defn- forget-plan! [plan]
  (some-> (:undo (first (reset-vals! plan nil))) (apply [])))

(defn- stop-at [channel {:keys [origin] :as site} value context]
  (let [plan (doto (plan-of origin) forget-plan!)
        answer (prompt channel site value context)]
    (when (= :quit (:response answer))
      (client/reply! (or (:request *evaluation*) (:request origin)) {:value "QUIT"})
      (framelet.rt/abandon false))
    (reset! plan (plan-for site answer))
    (:value answer)))

(defn- observe [{:keys [origin condition] :as site} value]
  (let [{:keys [skip? trace?]} @(plan-of origin)
        channel (some channel-of [(:request *evaluation*) (:request origin)])]
    (when (and trace? (not *at-prompt?*))
      (println (framelet.rt/code-str (:form site)) "=>" (display/summary value)))
    (if (or (nil? channel) *at-prompt?* (and skip? (skip? site)))
      value
      (let [context (framelet.rt/capture-context)]
        (if (or (nil? condition)
                (binding [*at-prompt?* true *ns* (:ns origin)] (context/evaluate context condition nil)))
          (stop-at channel site value context)
          value)))))

(defn- instrumented [request {:keys [form place]}]
  (let [{:keys [form stops entries]} (tags/analyze form)
        origin {:request request :place place :ns *ns* :stops stops :plan (atom nil)}
        sites (mapv #(assoc % :origin origin) stops)
        observer (fn
                   ([] (let [plan (plan-of origin)]
                         (when-not (or *at-prompt?* (:force? @plan)) (forget-plan! plan))))
                   ([index _form value] (observe (sites index) value)))]
    (list 'framelet.rt/watch* observer (mapv :form stops) entries form)))

(defn evaluate
  "Has the engine evaluate what was read for a request. If the client has opened a channel, the tags
  in it are CIDER's."
  [request session read]
  (let [plan (atom nil)]
    (binding [*evaluation* {:request request :plan plan}]
      (try
        (session/evaluate session (cond-> read
                                    (and (channel-of request) (tags/tagged? (:form read)))
                                    (assoc :form (instrumented request read))))
        (finally (forget-plan! plan))))))
