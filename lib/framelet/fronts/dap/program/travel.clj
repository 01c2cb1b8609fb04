;; Moving through a recording for the editor: that of a file, or the past of a live stop.
;; Each function gives a result as in framelet.fronts.dap.program.requests.

(ns ^:no-doc framelet.fronts.dap.program.travel
  (:require [framelet.fronts.dap.program.breakpoints :as breakpoints]
            [framelet.fronts.dap.program.variables :as variables]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.command :as command]
            [framelet.debug.engine :as engine]
            [framelet.record.commands :as commands]
            [framelet.record.query :as query]))

(defn- go-back! [session command]
  (when-not (command/lookup session command)
    (wire/refuse "Nothing was recorded. To go back, launch with \"record\": true."))
  (variables/select-frame! session 0)
  (variables/checked (engine/run session {:command command})))

(defn step-back [session]
  (go-back! session :prev)
  {:moved {:reason "step"}})

(defn- holds-at?
  "As at a live breakpoint, a condition that throws stops."
  [recording step {:keys [holds?]}]
  (query/as-of recording step #(try (holds? (query/context recording step)) (catch Exception _ true))))

(defn- hit
  "The breakpoint's nearest step after `at` in a direction, with :why it stops there; or nil."
  [recording at direction {:keys [id function file line target] :as breakpoint}]
  (when-let [place (or function
                       (query/place-named recording target)
                       (query/place-named recording (str file ":" line)))]
    (when-let [step (->> (rest (iterate #(query/next-at recording % [place] direction) at))
                         (take-while some?)
                         (filter #(holds-at? recording % breakpoint))
                         first)]
      (assoc step :why {:reason (if function "function breakpoint" "breakpoint") :hitBreakpointIds [id]}))))

(defn- uncaught-throw
  "If the thread ended by throwing, the step that first threw, provided that it is after `at`."
  [recording {:keys [thread] :as at}]
  (let [{:keys [kind value]} (query/last-step recording thread)]
    (when (and (= :throw kind) value (some breakpoints/filtering? ["uncaught" "all"]))
      (let [first-throw (query/find-value recording {:thread thread :index -1} value :forward)]
        (when (> (:index first-throw -1) (:index at))
          (assoc first-throw :why {:reason "exception" :text (str (ex-message value))}))))))

(defn- hits [recording at direction]
  (keep #(hit recording at direction %) (breakpoints/stopping)))

(defn- go! [session step]
  (commands/go! session (dissoc step :why))
  {:moved (:why step {:reason "step"})})

(defn reverse-continue
  "Goes to the latest breakpoint before here, or else to the first step."
  [session]
  (let [was-live? (nil? (:step @session))
        _ (when was-live? (go-back! session :back))
        {:keys [recording step]} @session
        at (cond-> (select-keys step [:thread :index]) was-live? (update :index inc))]
    (go! session (or (last (sort-by :index (hits recording at :backward)))
                     (assoc (query/first-step recording (:thread at)) :why {:reason "entry"})))))

(defn- return-to-present [session]
  (let [{:keys [recording thread]} @session]
    (commands/go! session (query/last-step recording thread))
    (variables/checked (engine/run session {:command :step}))
    {:moved {:reason "step" :description "Back in the present"}}))

(defn continue
  "Goes to the next breakpoint, or else to the live stop or to the last step of a file. From that step
  it gives nil, as the session should end."
  [session]
  (let [{:keys [recording step own-view]} @session
        end (query/last-step recording (:thread step))
        ahead (concat (hits recording step :forward)
                      (when-not own-view
                        [(uncaught-throw recording step) (when (< (:index step) (:index end)) end)]))]
    (or (some->> (remove nil? ahead) (sort-by :index) first (go! session))
        (when own-view (return-to-present session)))))
