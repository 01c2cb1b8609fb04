;; `framelet dap`: the process that the editor talks to.
;;
;; The program runs in a process of its own (framelet.fronts.dap.program), so it cannot touch the protocol's
;; streams, and however it ends the editor is told. The adapter answers what needs no program, and
;; passes the rest on in the protocol's own format. A request passed on without :seq has been
;; answered already.

(ns ^:no-doc framelet.fronts.dap.adapter
  (:require [framelet.fronts.dap.breakpoints :as breakpoints]
            [framelet.fronts.dap.editor :as editor]
            [framelet.fronts.dap.launch :as launch]
            [framelet.fronts.dap.wire :as wire]
            [framelet.fronts.listener :as listener])
  (:import [java.io BufferedInputStream IOException]
           [java.util.concurrent LinkedBlockingQueue TimeUnit]))

(def ^:private exit-patience-seconds 3)

(def ^:private capabilities
  {:supportsBreakpointLocationsRequest true
   :supportsCancelRequest true
   :supportsClipboardContext true
   :supportsCompletionsRequest true
   :supportsConditionalBreakpoints true
   :supportsConfigurationDoneRequest true
   :supportsDataBreakpoints true
   :supportsDelayedStackTraceLoading true
   :supportsEvaluateForHovers true
   :supportsExceptionFilterOptions true
   :supportsExceptionInfoRequest true
   :supportsFunctionBreakpoints true
   :supportsHitConditionalBreakpoints true
   :supportsLogPoints true
   :supportsRestartFrame true
   :supportsSetVariable true
   :supportsStepBack true
   :completionTriggerCharacters ["/"]
   :exceptionBreakpointFilters [{:filter "uncaught" :label "Uncaught exceptions" :default true}
                                {:filter "all" :label "All exceptions" :default false}
                                {:filter "classes"
                                 :label "Exceptions of some classes, caught or not"
                                 :default false
                                 :supportsCondition true
                                 :conditionDescription "Classes, such as NumberFormatException, IOException"}
                                {:filter "failures" :label "Failed assertions in tests" :default true}]})

(def ^:private state
  "The :phase is :new, :launched or :ended. :unanswered has the requests that the program owes a
  response, by :seq. A launch adds what launch/start gives, and the :watcher, which reports the end."
  (atom {:phase :new :unanswered {}}))

(def ^:private for-program (LinkedBlockingQueue.))

(defn- respond! [request body]
  (editor/send! (wire/response request body)))

;;; The program

(defn- owed-by-program!
  "Passes a request on, and tells whether there is a program to answer it."
  [request]
  (let [note #(cond-> % (= :launched (:phase %)) (assoc-in [:unanswered (:seq request)] request))]
    (when (= :launched (:phase (swap! state note)))
      (.put for-program request)
      true)))

(defn- configure!
  "Passes on a request that may come before the launch, and then gets body for its answer."
  [request body]
  (when-not (owed-by-program! request)
    (respond! request body)
    (.put for-program (dissoc request :seq))))

(defn- relay
  "Carries messages both ways until the program's end closes."
  [{:keys [in out]}]
  (listener/spawn "requests" #(try
                                (while true (wire/write-message out (.take for-program)))
                                (catch IOException _ nil)))
  (let [in (BufferedInputStream. in)]
    (loop []
      (when-let [message (try (wire/read-message in Integer/MAX_VALUE) (catch IOException _ nil))]
        (swap! state update :unanswered dissoc (:request_seq message))
        (editor/send! message)
        (recur)))))

(defn- report-end! [status explanation]
  (let [[{:keys [unanswered]}] (swap-vals! state assoc :phase :ended :unanswered {})]
    (doseq [[_ request] (sort-by key unanswered)]
      (editor/send! (wire/failure request explanation)))
    (when status
      (editor/send! (wire/event "exited" {:exitCode status})))
    (editor/send! (wire/event "terminated" {}))))

(defn- run-program [plan]
  (try
    (let [{:keys [process connection]} (swap! state merge (launch/start plan))]
      (some-> connection relay)
      (report-end! (some-> process .waitFor)
                   (if connection "The program has ended." "The program did not start. See its output.")))
    (catch IOException e
      (report-end! nil (ex-message e)))))

(defn- end-program!
  "The program exits when its connection closes, unless it is beyond that."
  []
  (let [{:keys [process connection watcher]} @state]
    (some-> connection :in framelet.rt.debug/hang-up)
    (when (and process (not (.waitFor process exit-patience-seconds TimeUnit/SECONDS)))
      (.destroyForcibly process))
    (when (or process connection)
      (.join watcher))))

;;; Requests

(defn- initialize [{:keys [arguments] :as request}]
  (when (= "uri" (:pathFormat arguments))
    (wire/refuse "framelet takes paths, not URIs."))
  (editor/count-as! arguments)
  (swap! state assoc :has-terminal? (:supportsRunInTerminalRequest arguments))
  (respond! request capabilities)
  (editor/send! (wire/event "initialized" {})))

(defn- launch [{:keys [arguments] :as request} options]
  (when (not= :new (:phase @state))
    (wire/refuse "This adapter has launched its program already."))
  (let [plan (launch/plan arguments options)]
    (when (and (:terminal plan) (not (:has-terminal? @state)))
      (wire/refuse "This editor offers no terminal. Leave out \"console\"."))
    (swap! state assoc :phase :launched)
    (owed-by-program! (assoc request :arguments (:settings plan)))
    (swap! state assoc :watcher (listener/spawn "program" #(run-program plan)))))

(defn- set-breakpoints [request wanted]
  (configure! (assoc-in request [:arguments :breakpoints] wanted) {:breakpoints (map :shown wanted)}))

(defn- handle [{:keys [command arguments] :as request} options]
  (wire/optional request :arguments :object)
  (case command
    "initialize" (initialize request)
    "launch" (launch request options)
    "attach" (wire/refuse "framelet dap only launches. "
                          "`framelet attach PID` opens a REPL in a running program.")
    "setBreakpoints" (set-breakpoints request (breakpoints/on-lines arguments))
    "setFunctionBreakpoints" (set-breakpoints request (breakpoints/on-functions arguments))
    "breakpointLocations" (respond! request {:breakpoints (vec (breakpoints/locations arguments))})
    "setDataBreakpoints" (set-breakpoints request (breakpoints/on-data arguments))
    "setExceptionBreakpoints" (configure! (assoc request :arguments (breakpoints/on-exceptions arguments)) nil)
    "configurationDone" (configure! request nil)
    "threads" (or (owed-by-program! request) (respond! request {:threads []}))
    (or (owed-by-program! request) (wire/refuse "No program is running."))))

(defn- converse
  "Serves the editor until it goes. Gives its disconnect request, if it sent one."
  [options]
  (when-let [{:keys [type command seq] :as message} (editor/receive)]
    (cond
      (not= "request" type) (recur options)
      (not (and (int? seq) (string? command))) (throw (IOException. "it lacks a seq or a command"))
      (= "disconnect" command) message
      :else (do (try
                  (handle message options)
                  (catch Exception e (editor/send! (wire/failure-from message e))))
                (recur options)))))

(defn- complain [error]
  (let [text (str "framelet: a message from the editor is refused, as " (ex-message error) "\n")]
    (editor/send! (wire/output "important" text))
    (binding [*out* *err*]
      (print text)
      (flush))))

(defn serve
  "Serves one editor, and gives the exit status. options go to the program's command line."
  [options]
  (try
    (let [farewell (converse options)]
      (end-program!)
      (some-> farewell (respond! nil))
      0)
    (catch IOException e
      (complain e)
      (end-program!)
      1)))
