;; :cause, which looks at the calls that threw an error's cause. They have ended, but the cause has
;; kept their locals.

(ns framelet.debug.commands.cause
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]
            [framelet.base.values :refer [causes]]))

(defn- earlier-error
  "What was thrown before the error reached this context: the error itself, if it is being thrown
  again here, or else the nearest of its causes that has kept its calls."
  [error context]
  (if (display/rethrown? error context)
    error
    (first (filter framelet.rt.debug/error-context (rest (causes error))))))

(defn- own-calls
  "The calls of thrown-in down to the one that caught, without those that context still has outside it."
  [thrown-in context]
  (let [identify (juxt :function #(dissoc (:place %) :form))
        calls (context/calls thrown-in)
        shared (count (take-while true? (map #(= (identify %1) (identify %2))
                                             (rseq calls)
                                             (rseq (context/calls context)))))]
    (subvec calls 0 (max 1 (- (count calls) shared)))))

(defn- caught-error
  "The exception that a catch has bound in the selected frame, or nil."
  [session]
  (->> (context/local-entries (session/selected-context session))
       (map second)
       (filter #(instance? Throwable %))
       last))

(defcommand :cause
  {:in #{:stop} :doc "Selects the place where the error's cause was thrown."}
  [session _]
  (let [{:keys [context] :as state} @session
        error (or (:cause state) (:error state) (caught-error session))]
    (if-let [cause (some-> error (earlier-error context))]
      (let [shown (context/ended-above (own-calls (framelet.rt.debug/error-context cause) context) context)]
        (swap! session assoc :context shown :cause cause :selected 0)
        (set! *ns* (context/namespace-of shown))
        (set! *e cause)
        {:type :cause :error cause :context shown})
      (command/refusal (cond
                         (nil? error) "This stop has no error."
                         (ex-cause error) "The error's cause was not thrown in instrumented code."
                         :else "This error has no cause: it began here.")))))

(defmethod display/text :cause [{:keys [error context]} colour?]
  (str (display/headline error)
       (display/whereabouts "Thrown" context colour?)
       (display/lines (framelet.rt.debug/error-advice error))))
