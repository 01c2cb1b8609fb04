;; The requests that a stopped thread serves itself.
;;
;; Each gives a map of the response's :body, and maybe what follows it: :resume, the engine's response
;; that ends the stop; or :moved, the body of a new stopped event, if the stop now looks elsewhere.

(ns ^:no-doc framelet.fronts.dap.program.requests
  (:require [framelet.fronts.dap.program.evaluation :as evaluation]
            [framelet.fronts.dap.program.handles :as handles]
            [framelet.fronts.dap.program.sources :as sources]
            [framelet.fronts.dap.program.travel :as travel]
            [framelet.fronts.dap.program.variables :as variables]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.session :as session]
            [framelet.base.values :refer [causes]]))

(def ^:private most-causes 10)

(defn- frame-of [arguments]
  (if-let [id (:frameId arguments)]
    (let [{:keys [frame scope]} (handles/lookup id)]
      (if (and frame (not scope)) frame (wire/refuse id " is not the id of a frame.")))
    0))

;;; Looking

(defn- stack-frame
  [session locate id {:keys [place function instrumented?] :or {instrumented? true} :as context}]
  (merge {:id id
          :name (display/function-name context)
          :line 0
          :column 0
          :canRestart (boolean (and (session/live? session) instrumented? function))}
         (locate place)
         (when-not instrumented? {:presentationHint "subtle"})))

(defn- with-java-callers
  "Java's frames have no locals or source, so each is a label whose id leads to the call it made."
  [session frame {:keys [java-callers]}]
  (cons frame
        (for [text java-callers]
          {:id (handles/add! session (handles/lookup (:id frame)))
           :name text
           :line 0
           :column 0
           :presentationHint "label"})))

(defn- stack-trace [session arguments]
  (let [calls (session/calls session)
        frames (mapcat (partial with-java-callers session)
                       (map (partial stack-frame session (sources/locator)) (:frame-ids @session) calls)
                       calls)
        levels (or (wire/optional arguments :levels :count) 0)]
    {:totalFrames (count frames)
     :stackFrames (->> frames
                       (drop (or (wire/optional arguments :startFrame :count) 0))
                       (take (if (pos? levels) levels (count frames)))
                       vec)}))

(defn- error-details [[error & causes]]
  (cond-> {:message (str (ex-message error))
           :typeName (.getSimpleName (class error))
           :fullTypeName (.getName (class error))}
    causes (assoc :innerException [(error-details causes)])))

(defn- error-of
  "The exception that the session is looking at, or nil."
  [session]
  (let [{:keys [step error]} @session]
    (if step
      (when (= :throw (:kind step)) (:value step))
      error)))

(defn- exception-info [session]
  (let [error (error-of session)]
    (cond
      error {:exceptionId (.getName (class error))
             :description (str (ex-message error))
             :breakMode (if (or (:handled? @session) (:step @session)) "always" "unhandled")
             :details (assoc (error-details (causes error (inc most-causes)))
                             :stackTrace (framelet.rt.debug/error-report error false))}
      (= :failure (:reason @session)) {:exceptionId "FAIL"
                                       :description "An assertion failed."
                                       :breakMode "always"}
      :else (wire/refuse "This thread has not stopped at an exception."))))

;;; Moving

(def moves
  "The requests that set a thread going."
  #{"continue" "next" "stepIn" "stepOut" "restartFrame" "stepBack" "reverseContinue"})

(defn- sequel
  "What follows from one of the engine's responses."
  [response]
  (case (:type response)
    :resume {:resume response}
    (:recorded-step :stop :thread :cause :origin) {:moved (travel/reason response)}
    nil))

(defn- run-command [session frame command]
  (variables/select-frame! session frame)
  (sequel (variables/checked (engine/run session {:command command}))))

(defn- go-on [session]
  (if (session/in-recording? session)
    (or (travel/continue session) {:resume {:type :resume :action :continue}})
    (run-command session 0 :continue)))

(defn- restart-frame [session frame]
  (assoc-in (run-command session frame :retry) [:resume :stops-at-entry?] true))

(defn- evaluate [session arguments]
  (variables/select-frame! session (frame-of arguments))
  (let [{:keys [body response]} (evaluation/evaluate session arguments)]
    (assoc (sequel response) :body body :unasked? true)))

(defn serve [session {:keys [command arguments]}]
  (case command
    "stackTrace" {:body (stack-trace session arguments)}
    "scopes" {:body {:scopes (vec (variables/scopes session (frame-of arguments)))}}
    "variables" {:body (variables/page session arguments)}
    "setVariable" {:body (variables/change session arguments)}
    "dataBreakpointInfo" (do (variables/select-frame! session (frame-of arguments))
                             {:body (variables/watch-offer session arguments)})
    "exceptionInfo" {:body (exception-info session)}
    "evaluate" (evaluate session arguments)
    "completions" (do (variables/select-frame! session (frame-of arguments))
                      {:body (evaluation/completions session arguments)})
    "continue" (assoc (go-on session) :body {:allThreadsContinued false})
    "next" (run-command session 0 :next)
    "stepIn" (run-command session 0 :step)
    "stepOut" (run-command session 0 :out)
    "restartFrame" (restart-frame session (frame-of arguments))
    "stepBack" (travel/go-back session :prev)
    "reverseContinue" (travel/go-back session :continue-back)))
