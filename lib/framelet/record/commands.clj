;; The prompt's commands for moving through a recording.
;;
;; A session that is in one has :recording and :step. A live stop enters the recording so far by
;; stepping back, keeps its own view in :own-view meanwhile, and leaves by stepping past the end.

(ns framelet.record.commands
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.engine]
            [framelet.debug.session :as session]
            [framelet.record.display]
            [framelet.record.mutable :as mutable]
            [framelet.record.query :as query]))

;;; Where a session is

(defn- has-past? [session]
  (or (session/in-recording? session)
      (and (session/live? session) (:recording? (framelet.rt.record/recorder-status)))))

(defn- recording-of [session]
  (or (:recording @session) (framelet.rt.record/current-recording)))

(defn- position
  "The session's step. A live stop stands just after its thread's last."
  [session recording]
  (or (:step @session)
      (let [thread (:thread @session)]
        {:thread thread :index (inc (:index (query/last-step recording thread) -1))})))

(defn- form-of
  "A command's FORM comes as it was read, with its spans."
  [request]
  (:form (if (:command request) (:form request) request)))

(defn- final-states
  "The names of what a response shows, or was worked out from, that is in its final state."
  [session request response]
  (let [context (session/selected-context session)
        used (case (:type response)
               :locals (context/local-entries context)
               (:value :inspection) (mutable/named-values context (form-of request))
               nil)]
    (or (seq (for [[name value] used :when (query/final-state? value)] name))
        (when (and (#{:value :inspection} (:type response)) (query/final-state? (:value response)))
          ["This value"]))))

(defn- remarks [session request response]
  (concat (for [name (final-states session request response)]
            (str name " shows the final state of a mutable object, not what that held at this step."))
          (when (#{:value :inspection} (:type response))
            (mutable/remarks-on-vars (session/selected-context session) (form-of request) (:value response)))))

(defn- call-and-undo [session request f]
  (mutable/call-and-undo (:recording @session) (session/selected-context session) (form-of request) f))

(defn- view
  "What a session has when it is at a step."
  [recording step]
  (let [context (query/with-value (query/context recording step) step)
        banner {:type :recorded-step :recording recording :step step :context context}]
    {:recording recording
     :step step
     :context context
     :live? false
     :selected 0
     :banner banner
     :past-bindings #(query/bindings-at recording step context)
     :around call-and-undo
     :remarks remarks}))

(defn- show! [session state]
  (let [ns (context/namespace-of (:context state))]
    (reset! session (assoc-in state [:bindings #'*ns*] ns))
    (when (identical? session session/*session*)
      (set! *ns* ns))))

(defn go!
  "Moves a session to a step of its recording, or of this one, and returns the response."
  ([session step] (go! session (:recording @session) step))
  ([session recording step]
   (let [own-view (when (session/live? session) {:own-view (select-keys @session [:context :live?])})
         thread-before (:thread (or (:step @session) @session))]
     (show! session (merge @session own-view (view recording step)))
     (assoc (:banner @session) :other-thread? (not= thread-before (:thread step))))))

(defn- return-to-present! [session]
  (let [state (apply dissoc @session :own-view (keys (view (:recording @session) (:step @session))))]
    (show! session (merge state (:own-view @session) {:selected 0}))
    (session/banner session)))

(defn opening
  "The details of a stop at the first step of a recording."
  [recording]
  (if-let [step (query/first-step recording)]
    (-> (view recording step)
        (assoc :reason :recording)
        (assoc-in [:banner :summary] (query/summary recording)))
    {:reason :recording
     :context (context/without-locals nil)
     :banner (command/refusal "This recording has no steps: no instrumented code ran.")}))

(defn open-session
  "A new session at the first step of a recording."
  [front recording]
  (session/at-stop front (opening recording)))

;;; Moving

(defn- go-or-refuse! [session recording step & refusal]
  (if step
    (go! session recording step)
    (apply command/refusal refusal)))

(defn- forward! [session how]
  (let [{:keys [recording step selected own-view thread]} @session
        destination (query/move recording step how selected)]
    (cond
      destination (go! session destination)
      (and own-view (= thread (:thread step))) (return-to-present! session)
      (= how :out) (command/refusal "No step comes after this call.")
      :else (command/refusal "No step comes after this one."))))

(defn- within? [place outer]
  (let [offsets (juxt (comp :start meta) (comp :end meta))
        [start end] (offsets place)
        [outer-start outer-end] (offsets outer)]
    (and (= (:file place) (:file outer)) start outer-start (<= outer-start start end outer-end))))

(defn- last-step-before-stop
  "The recorder sees an instruction before a stop there does. So the log may end with a local that the
  marked form is yet to read, or with a return that is yet to be made."
  [session recording]
  (let [{:keys [thread context phase reason]} @session
        ahead? (fn [{:keys [kind place last?]}]
                 (and (= :value kind)
                      (within? place (:place context))
                      (or (symbol? (:form place)) (and last? (= :after phase)))))
        steps (take-while some? (iterate #(query/move recording % :back) (query/last-step recording thread)))]
    (cond
      (= :after phase) (first (cond-> steps (some-> (first steps) ahead?) rest))
      (and (nil? phase) (#{:breakpoint :step} reason)) (first (drop-while ahead? steps))
      :else (first steps))))

(defn- step-before-stop
  "Where going backward from a live stop leads."
  [session recording how]
  (when-let [last (last-step-before-stop session recording)]
    (let [frame (+ (:selected @session) (if (:last? last) 1 0))]
      (case how
        :back last
        :prev (query/frame-step recording last frame)
        :back-out (query/move recording last how frame)))))

(defn- backward! [session how]
  (let [recording (recording-of session)
        {:keys [step selected]} @session]
    (go-or-refuse! session
                   recording
                   (if step
                     (query/move recording step how selected)
                     (step-before-stop session recording how))
                   "No recorded step comes before this " (if (= how :back-out) "call." "one."))))

(defcommand :step
  {:in #{:recording} :doc "Goes to the next step, into a call if one is made."}
  [session _]
  (forward! session :step))

(defcommand :next
  {:in #{:recording} :doc "Goes to the next step, over any calls."}
  [session _]
  (forward! session :next))

(defcommand :out
  {:in #{:recording} :doc "Goes to where the selected frame's call has given its value."}
  [session _]
  (forward! session :out))

(defcommand :back
  {:available? has-past? :doc "Goes to the step before, into a call if one has just ended."}
  [session _]
  (backward! session :back))

(defcommand :prev
  {:available? has-past? :doc "Goes to the step before, over any calls."}
  [session _]
  (backward! session :prev))

(defcommand :back-out
  {:available? has-past? :doc "Goes to the caller's step before the selected frame's call."}
  [session _]
  (backward! session :back-out))

(defn- go-in-thread! [session find-step & refusal]
  (let [recording (recording-of session)
        {:keys [thread] :as at} (position session recording)]
    (if (query/first-step recording thread)
      (apply go-or-refuse! session recording (find-step recording at) refusal)
      (command/refusal "This thread has no recorded steps."))))

(defcommand :first
  {:available? has-past? :doc "Goes to the thread's first step."}
  [session _]
  (go-in-thread! session #(query/first-step %1 (:thread %2))))

(defcommand :last
  {:available? has-past? :doc "Goes to the thread's last step."}
  [session _]
  (go-in-thread! session #(query/last-step %1 (:thread %2))))

(defcommand :jump
  {:available? has-past? :usage "N" :doc "Goes to the thread's step of this number."}
  [session {:keys [n]}]
  (go-in-thread! session #(query/step %1 {:thread (:thread %2) :index (dec n)})
                 "There is no step " n "."))

(defcommand :goto
  {:available? has-past? :usage "NS/FN [N]" :doc "Goes to the entry of a function's Nth call."}
  [session {name :ns/fn n :n :or {n 1}}]
  (let [recording (recording-of session)]
    (go-or-refuse! session
                   recording
                   (when (pos? n) (first (query/calls recording name {:skip (dec n)})))
                   "The recording has no call " n " of " name ". :fns counts the calls.")))

(defn- find! [session read direction]
  (let [value (session/evaluate session read)]
    (go-in-thread! session #(query/find-value-anywhere %1 %2 value direction)
                   "No " (if (= direction :forward) "later" "earlier") " step has that value.")))

(defcommand :find
  {:available? has-past? :usage "FORM" :doc "Goes to the next step whose value equals FORM's."}
  [session {:keys [form]}]
  (find! session form :forward))

(defcommand :find-back
  {:available? has-past? :usage "FORM" :doc "Goes to the latest step before this with that value."}
  [session {:keys [form]}]
  (find! session form :backward))

;;; Listing

(defcommand :fns
  {:available? has-past? :doc "Lists the functions that were called, and how often."}
  [session _]
  {:type :recorded-functions :functions (query/functions (recording-of session))})

(defcommand :calls
  {:available? has-past? :usage "NS/FN [N]" :doc "Lists a function's calls, from the Nth."}
  [session {name :ns/fn n :n :or {n 1}}]
  (let [recording (recording-of session)
        start (max 1 n)]
    (if-let [calls (seq (query/calls recording name {:skip (dec start)}))]
      {:type :recorded-calls :recording recording :name name :start start :calls calls}
      (command/refusal "The recording has no call " start " of " name ". :fns counts the calls."))))

(defcommand :tree
  {:available? has-past? :usage "[here]" :doc "Shows the thread's call tree, or that of this call."}
  [session {:keys [here]}]
  (let [recording (recording-of session)
        {:keys [thread] :as at} (position session recording)
        call (when (and here (session/in-recording? session)) (query/call-of recording at))]
    {:type :call-tree
     :recording recording
     :roots (cond
              call [call]
              (query/first-step recording thread) (query/roots recording thread))}))

(defcommand :prints
  {:available? has-past? :usage "PLACE [N]" :doc "Lists the values of an expression, from the Nth."}
  [session {:keys [place n] :or {n 1}}]
  (let [recording (recording-of session)
        start (max 1 n)]
    (if-let [found (query/place-named recording place)]
      {:type :recorded-values :recording recording :name place :start start
       :steps (drop (dec start) (query/prints recording found))}
      (command/refusal "No recorded expression starts at " place
                       ". Give FILE:LINE or FILE:LINE:COLUMN."))))

(defn- with-turns [session f]
  (let [{:keys [recording step selected]} @session]
    (if-let [turns (some->> (query/frame-step recording step selected) (query/turns recording) seq)]
      (f recording turns)
      (command/refusal (if (zero? selected) "This step" "The selected frame") " is not inside a loop."))))

(defcommand :loop
  {:in #{:recording} :usage "[N]" :doc "Lists the turns of this frame's loop, from the Nth."}
  [session {:keys [n] :or {n 1}}]
  (let [start (max 1 n)]
    (with-turns session
      (fn [recording turns]
        {:type :turns :recording recording :start start :turns (drop (dec start) turns)}))))

(defcommand :turn
  {:in #{:recording} :usage "N" :doc "Goes to the start of the loop's Nth turn."}
  [session {:keys [n]}]
  (with-turns session
    (fn [recording turns]
      (go-or-refuse! session recording (when (pos? n) (nth turns (dec n) nil))
                     "The loop has no turn " n "."))))

(defcommand :threads
  {:in #{:recording} :doc "Lists the recorded threads."}
  [session _]
  {:type :recorded-threads
   :threads (query/threads (:recording @session))
   :selected (:thread (:step @session))})

(defcommand :thread
  {:in #{:recording} :usage "N" :doc "Goes to the first step of a thread in :threads."}
  [session {:keys [n]}]
  (let [recording (:recording @session)]
    (go-or-refuse! session recording (query/first-step recording n)
                   "The recording has no thread " n ".")))

(defcommand :dbg
  {:in command/everywhere :doc "Opens the recorder's web page."}
  [_ _]
  {:type :web-page :url (framelet.rt.record/open-page)})
