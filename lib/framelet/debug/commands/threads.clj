;; The commands that list the threads, and turn to one of them.

(ns framelet.debug.commands.threads
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]))

(def main-thread "Its number." 1)

(def ^:private millis-before-nudging 50)
(def ^:private millis-for-answer 3000)

(defn- ask-for-context
  "A promise of the thread's context, which is nil if it is running none of the program's code."
  [id]
  (let [answer (promise)]
    (when-not (framelet.rt.debug/call-on-thread id #(deliver answer (framelet.rt/capture-context)))
      (deliver answer nil))
    answer))

(defn- await-context [id answer]
  (when (= ::late (deref answer millis-before-nudging ::late))
    (framelet.rt.debug/nudge-thread id))
  (deref answer millis-for-answer nil))

(defn- stopped-context [session]
  (:context (or (:own-view @session) @session)))

(defn- thread-context
  "Where a thread has stopped, or else a copy of where it is now. nil outside the program's code."
  [id]
  (if-let [stop (@session/live-stops id)]
    (stopped-context stop)
    (when (not= id (framelet.rt.debug/thread-number))
      (await-context id (ask-for-context id)))))

(defn names
  "A map from each live thread's number to its name, in the order of starting."
  []
  (into (sorted-map)
        (for [[id thread] (framelet.rt.debug/live-threads)]
          [id (cond
                thread (.getName thread)
                (= main-thread id) "main"
                :else "unnamed")])))

(defn- threads []
  (vec (for [[id name] (names)]
         {:id id
          :name name
          :stopped? (contains? @session/live-stops id)
          :context (thread-context id)})))

(defcommand :threads
  {:in #{:repl :stop} :doc "Lists the threads, and where each is."}
  [session _]
  {:type :threads
   :threads (threads)
   :selected (:viewed-thread @session (framelet.rt.debug/thread-number))})

(defn- view!
  "Has the session look at {:context :live?}, which is of this thread."
  [session id {:keys [context] :as view}]
  (swap! session #(merge {:own-view (select-keys % [:context :live?])} % view))
  (swap! session assoc :viewed-thread id :selected 0)
  (set! *ns* (context/namespace-of context))
  {:type :thread :id id :context context})

(defn- view-own! [session]
  (let [{:keys [thread own-view]} @session
        response (view! session thread (or own-view (select-keys @session [:context :live?])))]
    (swap! session dissoc :own-view)
    response))

(defn- view-copy! [session id context]
  (if (session/stop? session)
    (view! session id {:context context :live? false})
    (do ((requiring-resolve 'framelet.debug.stop/stop) {:reason :thread :context context})
        {:type :thread :id (framelet.rt.debug/thread-number)})))

(defn- waiting-stop
  "The thread's stop, if that shares the session's console."
  [session id]
  (let [stop (@session/live-stops id)
        front (:front @session)]
    (when (and stop (:hands-over? front) (identical? front (:front @stop)))
      stop)))

(defn- hand-over [session id]
  (when (:own-view @session)
    (view-own! session))
  {:type :hand-over :id id :to (waiting-stop session id)})

(defcommand :thread
  {:in #{:repl :stop} :usage "N" :doc "Turns to a thread by its number in :threads."}
  [session {id :n}]
  (cond
    (= id (:thread @session)) (view-own! session)
    (waiting-stop session id) (hand-over session id)
    (not (contains? (framelet.rt.debug/live-threads) id)) (command/refusal "There is no thread " id ".")
    :else (if-let [context (thread-context id)]
            (view-copy! session id context)
            (command/refusal "Thread " id " is running none of the program's code."))))

(defn- thread-line [{:keys [id name stopped? context]} selected]
  (format "%s %2d  %s  %s"
          (if (= id selected) ">" " ")
          id
          name
          (cond
            (:place context) (str (if stopped? "stopped" "running")
                                  " in " (display/function-name context)
                                  " at " (framelet.rt.debug/place-name (:place context)))
            stopped? "stopped"
            :else "outside the program's code")))

(defmethod display/text :threads [{:keys [threads selected]} _]
  (display/lines (map #(thread-line % selected) threads)))

(defmethod display/text :thread [{:keys [id context]} colour?]
  (if context
    (display/whereabouts (str "Thread " id) context colour?)
    (str "Back in thread " id ".\n")))

(defmethod display/text :hand-over [{:keys [id]} _]
  (str "Thread " id " has the prompt.\n"))
