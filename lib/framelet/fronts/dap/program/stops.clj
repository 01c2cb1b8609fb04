;; The engine's front for an editor. A thread that stops says so, and then serves the requests that
;; are queued for it until one lets it go. The other threads run on.

(ns ^:no-doc framelet.fronts.dap.program.stops
  (:require [clojure.string :as string]
            [framelet.fronts.dap.program.breakpoints :as breakpoints]
            [framelet.fronts.dap.program.handles :as handles]
            [framelet.fronts.dap.program.link :as link]
            [framelet.fronts.dap.program.requests :as requests]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.commands.threads :as threads]
            [framelet.debug.context :as context]
            [framelet.debug.session :as session]
            [framelet.debug.stop :as stop]
            [framelet.fronts.listener :as listener])
  (:import [java.util.concurrent LinkedBlockingQueue]))

(def ^:private pause-retry-ms 50)

(def ^:private stopped
  "From a thread's number to its :queue of requests and an atom of the one that it is :serving. A
  thread leaves, and a request is queued, only under this atom's lock."
  (atom {}))

(def ^:private passing-all? (atom false))

;; What a thread's step has found out for its next stop: the value :passed, or that it is a :restart?.
(def ^:private news (ThreadLocal.))

;;; Saying why

(defn- reason [session paused?]
  (let [{:keys [reason breakpoint error restart? step]} @session]
    (cond
      step {:reason "entry"}
      error {:reason "exception" :description (.getSimpleName (class error)) :text (str (ex-message error))}
      (= :failure reason) {:reason "exception" :description "An assertion failed"}
      (or (= :context reason) (breakpoints/take-entry! breakpoint)) {:reason "entry"}
      (or paused? (= :interrupt reason)) {:reason "pause"}
      restart? {:reason "restart"}
      (= :step reason) {:reason "step"}
      :else (breakpoints/reason breakpoint))))

(defn- announce! [session why]
  (let [{:keys [thread]} @session]
    (handles/release! thread)
    (swap! session assoc
           :why why
           :frame-ids (mapv #(handles/add! session {:frame %}) (range (count (session/calls session)))))
    (link/flush-output!)
    (breakpoints/announce-places!)
    (link/send! (wire/event "stopped" (assoc why :threadId thread :allThreadsStopped false)))))

(defn- report-failed-condition! [session]
  (when-let [error (:condition-error @session)]
    (link/send! (wire/output "console" (str "The breakpoint's condition failed.\n"
                                            (framelet.rt.debug/error-report error false))))))

;;; Serving

(defn- not-stopped [thread]
  (str "Thread " thread " is not stopped."))

(defn- leave! [thread]
  (let [{:keys [queue]} (locking stopped (get (first (swap-vals! stopped dissoc thread)) thread))]
    (handles/release! thread)
    (run! #(link/send! (wire/failure % (not-stopped thread))) queue)))

(defn- serve-one [session serving request]
  (link/attempt request #(try
                           (reset! serving request)
                           (requests/serve session request)
                           (finally (reset! serving nil)))))

(defn- serve
  "Serves requests until one ends the stop, and gives the engine's :resume response."
  [session {:keys [queue serving] :as inbox}]
  (let [{:keys [thread]} @session
        request (.take queue)
        {:keys [body resume moved unasked?] :as result} (serve-one session serving request)]
    (when resume (leave! thread))
    (when result (link/respond! request body))
    (when (and unasked? (or resume moved))
      (link/send! (wire/event "continued" {:threadId thread :allThreadsContinued false})))
    (when moved (announce! session moved))
    ;; nvim-dap takes the thread to be running from the moment that it asks, until it hears otherwise.
    (when (and (nil? result) (requests/moves (:command request)))
      (announce! session (:why @session)))
    (or resume (recur session inbox))))

(defn- hold [session]
  (let [{:keys [thread]} @session
        inbox {:queue (LinkedBlockingQueue.) :serving (atom nil)}]
    (swap! session merge (.get news))
    (.remove news)
    (swap! stopped assoc thread inbox)
    (let [[pausing] (swap-vals! breakpoints/pausing dissoc thread)]
      (report-failed-condition! session)
      (announce! session (reason session (contains? pausing thread))))
    (serve session inbox)))

(defn- wanted? [session]
  (let [{:keys [reason live?]} @session]
    (and (not (link/busy?))
         (not @passing-all?)
         (or (not live?) (framelet.rt.host/option-values "--debug"))
         (or (not= :failure reason) (breakpoints/filtering? "failures")))))

(defn- stopping-at-entry
  "The step begins with the new call, and so after the `finally` clauses of the old one."
  [f context]
  (fn [& arguments]
    (.set news {:restart? true})
    (framelet.rt.debug/step! :step (select-keys context [:depth]) identity)
    (apply f arguments)))

(defn- attend [session]
  (if (wanted? session)
    (let [{:keys [stops-at-entry? context] :as resume} (link/while-busy #(hold session))]
      (cond-> resume stops-at-entry? (update :function stopping-at-entry context)))
    {:type :resume :action :continue}))

(defn front []
  (assoc (select-keys (framelet.rt/standard-streams) [:out :err])
         :attend attend
         :notify #(if (= :logged (:type %))
                    (breakpoints/log! (:line %))
                    (.set news {:passed %}))))

;;; From other threads

(defn submit!
  "Queues a request for a stopped thread."
  [thread request]
  (locking stopped
    (.put (or (:queue (@stopped thread)) (wire/refuse (not-stopped thread))) request)))

(defn any-stopped []
  (first (sort (keys @stopped))))

(defn threads
  "The program's threads, without the debugger's own."
  []
  (vec (for [[id name] (threads/names)
             :when (not (string/starts-with? name "framelet "))]
         {:id id :name name})))

(defn- abandon-evaluation! [thread wanted?]
  (let [{:keys [serving]} (@stopped thread)
        request (some-> serving deref)]
    (when (and (#{"evaluate" "setVariable"} (:command request)) (wanted? request))
      (listener/abort-while thread #(identical? request @serving)))))

(defn cancel! [request-seq]
  (run! (fn [thread] (abandon-evaluation! thread #(= request-seq (:seq %)))) (keys @stopped)))

(defn- pause-here []
  (when (and (not (link/busy?)) (breakpoints/begin-pause!))
    (stop/stop {:reason :interrupt
                :live? true
                :context (or (framelet.rt/capture-context) (context/without-locals nil))})))

(defn- keep-asking [thread]
  (let [still-wanted? #(and (= :wanted (@breakpoints/pausing thread)) (not (contains? @stopped thread)))]
    (while (and (still-wanted?) (framelet.rt.debug/call-on-thread thread pause-here))
      (Thread/sleep pause-retry-ms)
      (when (still-wanted?)
        (framelet.rt.debug/nudge-thread thread)))))

(defn pause!
  "Stops a thread, or the main one if there is no such. One that has stopped gives up its evaluation."
  [id]
  (let [thread (if (some #(= id (:id %)) (threads)) id threads/main-thread)]
    (if (contains? @stopped thread)
      (abandon-evaluation! thread any?)
      (do (swap! breakpoints/pausing assoc thread :wanted)
          (listener/spawn "pause" #(keep-asking thread))))))

(defn pass-all!
  "From now on no thread stops, as there is no editor to let it go."
  []
  (reset! passing-all? true))
