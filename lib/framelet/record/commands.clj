;; The commands for moving through a recording. A front requires this namespace, which loads the rest.

(ns framelet.record.commands
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.engine]
            [framelet.debug.session :as session]
            [framelet.record.commands.continue]
            [framelet.record.commands.lists]
            [framelet.record.commands.origin]
            [framelet.record.commands.rerun]
            [framelet.record.conditions :as conditions]
            [framelet.record.display]
            [framelet.record.query :as query]
            [framelet.record.session :refer [go! go-or-refuse! has-past? position recording-of
                                             return-to-present! step-before-stop view]]))

(defn opening
  "The details of a stop at the opening step of a recording."
  [recording]
  (if-let [step (query/opening-step recording)]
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

(defn- forward! [session how]
  (let [{:keys [recording step selected own-view thread]} @session
        destination (query/move recording step how selected)]
    (cond
      destination (go! session destination)
      (and own-view (= thread (:thread step))) (return-to-present! session)
      (= how :out) (command/refusal "No step comes after this call.")
      :else (command/refusal "No step comes after this one."))))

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

(defn- find! [session {:keys [form] test :if} direction]
  (let [which (if (= direction :forward) "later" "earlier")]
    (if test
      (go-in-thread! session
                     #(conditions/find-step %1 %2 direction test)
                     "The condition holds at no " which " step.")
      (let [value (query/sought (session/evaluate session form))]
        (go-in-thread! session #(query/find-value-anywhere %1 %2 value direction)
                       "No " which " step has that value.")))))

(defcommand :find
  {:available? has-past?
   :usage "if FORM | FORM"
   :doc "Goes to the next step where a condition holds, or that has FORM's value."}
  [session request]
  (find! session request :forward))

(defcommand :find-back
  {:available? has-past? :usage "if FORM | FORM" :doc "The same, going backward."}
  [session request]
  (find! session request :backward))

;;; Loops and threads

(defn- with-turns [session f]
  (let [{:keys [recording step selected]} @session]
    (if-let [run (some->> (query/frame-step recording step selected) query/loops first (query/run-of-loop recording))]
      (f recording run)
      (command/refusal (if (zero? selected) "This step" "The selected frame") " is not inside a loop."))))

(defcommand :loop
  {:in #{:recording} :usage "[N]" :doc "Lists the turns of this frame's loop, from the Nth."}
  [session {:keys [n] :or {n 1}}]
  (let [start (max 1 n)]
    (with-turns session
      (fn [recording run]
        {:type :turns :recording recording :start start :whole? (:whole? run)
         :turns (query/turns-of recording run (dec start))}))))

(defcommand :turn
  {:in #{:recording} :usage "N" :doc "Goes to the start of the loop's Nth turn."}
  [session {:keys [n]}]
  (with-turns session
    (fn [recording run]
      (go-or-refuse! session recording (when (pos? n) (first (query/turns-of recording run (dec n))))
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
