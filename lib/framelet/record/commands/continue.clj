;; Breakpoints in a recording: going on, or back, to where one is hit.
;;
;; A breakpoint is hit at a function's entry, where its expression has given a value, just after a
;; change that it watches, or where an exception that it catches is thrown. Its hits are counted from
;; the start of the recording. As in :find, the threads come one after another.

(ns framelet.record.commands.continue
  (:require [framelet.debug.breakpoints :as breakpoints]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.record.conditions :as conditions]
            [framelet.record.query :as query]
            [framelet.record.session :refer [go! has-past? position recording-of return-to-present!]]))

(def ^:private start {:thread -1 :index -1})

(defn- order [{:keys [thread index]}]
  [thread index])

(defn- beyond?
  "Whether a step comes after `at`, going in a direction."
  [at direction step]
  ((if (= :forward direction) pos? neg?) (compare (order step) (order at))))

(defn- onward
  "Of steps in their order, those beyond `at`, nearest first."
  [at direction steps]
  (if (= :forward direction)
    (drop-while #(not (beyond? at direction %)) steps)
    (reverse (take-while #(beyond? at direction %) steps))))

(defn- arrivals
  "The steps beyond `at` that reach a breakpoint. Each has as its :value what is *value* there."
  [recording at direction {:keys [kind target reference] :as breakpoint}]
  (case kind
    :place (let [at (if (= at start) (assoc (query/first-step recording) :index -1) at)]
             (query/scoped-steps recording at direction (query/expressions-named recording target)))
    :catch (onward at direction
                   (filter #(framelet.rt.debug/catches? breakpoint (:value %)) (query/throws recording)))
    :watch (->> (query/with-steps recording (query/changes recording reference))
                (keep (fn [{:keys [step after]}] (some-> step (assoc :value after))))
                (sort-by order)
                (onward at direction))))

(defn- hits
  "The arrivals beyond `at` that pass a breakpoint's condition and its count, each with its :breakpoint."
  [recording at direction {:keys [holds? hits] :as breakpoint}]
  (let [holding (fn [steps] (cond->> steps holds? (filter (conditions/in-context recording holds?))))]
    (map #(assoc % :breakpoint breakpoint)
         (if hits
           (->> (holding (arrivals recording start :forward breakpoint))
                (keep-indexed #(when (breakpoints/hit? hits (inc %1)) %2))
                (onward at direction))
           (holding (arrivals recording at direction breakpoint))))))

(defn- nearest [direction steps]
  ((if (= :forward direction) first last) (sort-by order (remove nil? steps))))

(defn- next-hit [recording at direction]
  (nearest direction (map #(first (hits recording at direction %)) (breakpoints/stopping))))

(defn- print-logs!
  "Has the logpoints print for the steps after `at`, up to `end` or else to the last."
  [recording at end]
  (let [passed (mapcat (fn [logpoint]
                         (take-while #(not (and end (beyond? end :forward %))) (hits recording at :forward logpoint)))
                       (filter :message (breakpoints/all)))]
    (doseq [{{:keys [message print]} :breakpoint :as step} (sort-by order passed)]
      (print ((conditions/in-context recording message) step)))))

(defn- arrive! [session recording {:keys [breakpoint arrival] :as step}]
  (assoc (go! session recording (query/step recording step)) :breakpoint (:id breakpoint) :arrival arrival))

(defn- uncaught-throw
  "If the thread ended by throwing, the step that first threw, provided that it is after `at`."
  [recording {:keys [thread] :as at}]
  (let [{:keys [kind value]} (query/last-step recording thread)]
    (when (and (= :throw kind) value)
      (let [first-throw (query/find-value recording {:thread thread :index -1} value :forward)]
        (when (beyond? at :forward first-throw)
          (assoc first-throw :arrival :uncaught))))))

(defn forward!
  "For a front with a button for it. Goes to the next hit, or to an uncaught error if those are wanted;
  else to the live stop, or to the last step of a file. From that step it gives nil."
  [session errors?]
  (let [{:keys [recording step own-view]} @session
        last-step (query/last-step recording (:thread step))
        end (or (nearest :forward [(next-hit recording step :forward)
                                   (when (and errors? (not own-view)) (uncaught-throw recording step))])
                (when (and (not own-view) (beyond? step :forward last-step)) last-step))]
    (print-logs! recording step end)
    (cond
      end (arrive! session recording end)
      own-view (return-to-present! session))))

(defcommand :continue
  {:in #{:recording}
   :aliases [:c]
   :doc "Goes to the next hit of a breakpoint. With none set, leaves the recording. So does Ctrl-D."}
  [session _]
  (let [{:keys [recording step own-view]} @session
        hit (next-hit recording step :forward)]
    (print-logs! recording step hit)
    (cond
      hit (arrive! session recording hit)
      (or own-view (empty? (breakpoints/all))) {:type :resume :action :continue}
      :else (command/refusal "No later step hits a breakpoint. Ctrl-D leaves the recording."))))

(defcommand :continue-back
  {:available? has-past? :doc "Goes to the previous hit of a breakpoint, or else to the first step."}
  [session _]
  (let [recording (recording-of session)
        at (position session recording)]
    (if-let [step (or (next-hit recording at :backward)
                      (some-> (query/first-step recording (:thread at)) (assoc :arrival :start)))]
      (arrive! session recording step)
      (command/refusal "This thread has no recorded steps."))))
