;; The program's end of a debugging session: takes the requests that the adapter passes on, and holds
;; the main thread until the editor has set its breakpoints.

(ns ^:no-doc framelet.fronts.dap.program
  (:require [framelet.fronts.dap.program.breakpoints :as breakpoints]
            [framelet.fronts.dap.program.evaluation :as evaluation]
            [framelet.fronts.dap.program.handles :as handles]
            [framelet.fronts.dap.program.link :as link]
            [framelet.fronts.dap.program.sources :as sources]
            [framelet.fronts.dap.program.stops :as stops]
            [framelet.fronts.dap.program.variables :as variables]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.context-file :as context-file]
            [framelet.debug.session :as session]
            [framelet.debug.stop :as stop]
            [framelet.record :as record]
            [framelet.record.commands :as record-commands]
            [framelet.fronts.listener :as listener]))

(def ^:private shutdown-hooks-ms 1000)
(def ^:private status-when-ended 143)

(def ^:private launch-request (promise))
(def ^:private configured (promise))

;;; Requests

(defn- serve-outside-stop
  "Serves, on a new thread, a request that needs no frame."
  [request f]
  (let [session @stop/main-repl]
    (listener/spawn "debug console"
                    #(link/answer! request (fn [] (f session (:arguments request)))))))

(defn- to-frame
  "A request that names no frame goes to a stopped thread if there is one."
  [{:keys [arguments] :as request} f]
  (if-let [thread (if-let [id (wire/optional arguments :frameId :count)]
                    (:thread (handles/lookup id))
                    (stops/any-stopped))]
    (stops/submit! thread request)
    (serve-outside-stop request f)))

(defn- to-owner [{:keys [arguments] :as request}]
  (if-let [thread (:thread (handles/lookup (wire/required arguments :variablesReference :count)))]
    (stops/submit! thread request)
    (serve-outside-stop request (case (:command request)
                                  "variables" variables/page
                                  "setVariable" variables/change
                                  "dataBreakpointInfo" variables/watch-offer))))

(defn- handle [{:keys [command arguments] :as request}]
  (let [respond! #(link/respond! request %)]
    (case command
      "launch" (do (run! sources/note-path! (:paths arguments)) (deliver launch-request request))
      "configurationDone" (do (respond! nil) (deliver configured true))
      "setBreakpoints" (breakpoints/replace! (sources/file-of (:source arguments)) request)
      "setFunctionBreakpoints" (breakpoints/replace! :functions request)
      "setDataBreakpoints" (breakpoints/replace! :data request)
      "setExceptionBreakpoints" (respond! (breakpoints/filter-exceptions! request))
      "threads" (respond! {:threads (stops/threads)})
      "source" (respond! (sources/content arguments))
      "pause" (do (respond! nil) (stops/pause! (:threadId arguments)))
      "cancel" (do (stops/cancel! (:requestId arguments)) (respond! nil))
      "evaluate" (to-frame request #(:body (evaluation/evaluate %1 %2)))
      "completions" (to-frame request evaluation/completions)
      "dataBreakpointInfo" (if (:variablesReference arguments)
                             (to-owner request)
                             (to-frame request variables/watch-offer))
      ("variables" "setVariable") (to-owner request)
      ("scopes" "restartFrame")
      (stops/submit! (:thread (handles/lookup (wire/required arguments :frameId :count))) request)
      ("stackTrace" "exceptionInfo" "continue" "next" "stepIn" "stepOut" "stepBack" "reverseContinue")
      (stops/submit! (wire/required arguments :threadId :count) request)
      (wire/refuse "framelet has no " command " request."))))

(defn- end!
  "Ends the program and what it has started. Its shutdown hooks get a moment."
  []
  (stops/pass-all!)
  (run! #(.destroy %) (.toList (.descendants (java.lang.ProcessHandle/current))))
  (listener/spawn "exit" #(System/exit status-when-ended))
  (Thread/sleep shutdown-hooks-ms)
  (.halt (Runtime/getRuntime) status-when-ended))

(defn- serve-requests []
  (try
    (loop []
      (when-let [request (link/receive)]
        (try
          (handle request)
          (catch Exception e (link/fail! request e)))
        (recur)))
    (finally (end!))))

;;; Starting

(defn- session-on-file [front {:keys [kind path]}]
  (if (= "recording" kind)
    (record-commands/open-session front (record/load path))
    (let [{:keys [error] :as context} (context-file/open path)]
      (session/at-stop front {:reason (if error :error :context) :context context :error error}))))

(defn- show-file [front request]
  (let [session (try
                  (session-on-file front (:open (:arguments request)))
                  (catch Exception e
                    (link/send! (wire/failure request (ex-message e)))
                    (System/exit 1)))]
    (link/respond! request nil)
    @configured
    (session/attend session)
    (System/exit 0)))

(defn- prepare-to-run [{{:keys [entry record]} :arguments :as request}]
  (link/respond! request nil)
  @configured
  (some-> entry breakpoints/stop-at-entry!)
  (when record
    (record/start!)))

(defn start
  "Joins the adapter at the other end of a connection. Returns when the program may run; never, if
  the launch is of a file to look at."
  [connection]
  (let [front (stops/front)]
    (link/open! connection)
    (framelet.rt.debug/stop-on-errors! nil)
    (reset! stop/main-repl (session/top-level front {}))
    (listener/spawn "DAP requests" serve-requests)
    (breakpoints/watch-loading!)
    (if (:open (:arguments @launch-request))
      (show-file front @launch-request)
      (prepare-to-run @launch-request))))
