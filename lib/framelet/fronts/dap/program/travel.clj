;; Moving through a recording for the editor: that of a file, or the past of a live stop.
;; Each function gives a result as in framelet.fronts.dap.program.requests.

(ns ^:no-doc framelet.fronts.dap.program.travel
  (:require [framelet.fronts.dap.program.breakpoints :as breakpoints]
            [framelet.fronts.dap.program.variables :as variables]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.command :as command]
            [framelet.debug.engine :as engine]
            [framelet.record.commands.continue :as continue]))

(defn reason
  "The fields of the stopped event for one of the engine's responses that has moved the session."
  [{:keys [type breakpoint arrival step]}]
  (cond
    (= :stop type) {:reason "step" :description "Back in the present"}
    breakpoint (breakpoints/reason breakpoint)
    (= :start arrival) {:reason "entry"}
    (= :uncaught arrival) {:reason "exception" :text (str (ex-message (:value step)))}
    :else {:reason "step"}))

(defn go-back
  "Runs :prev or :continue-back."
  [session command]
  (when-not (command/lookup session command)
    (wire/refuse "Nothing was recorded. To go back, launch with \"record\": true."))
  (variables/select-frame! session 0)
  {:moved (reason (variables/checked (engine/run session {:command command})))})

(defn continue
  "Goes to the next breakpoint, or else to the live stop or to the last step of a file. From that step
  it gives nil, as the session should end."
  [session]
  (when-let [response (continue/forward! session (some breakpoints/filtering? ["uncaught" "all"]))]
    {:moved (reason response)}))
