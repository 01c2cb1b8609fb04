;; The commands that leave a prompt.

(ns framelet.debug.commands.control
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.session :as session]))

(defcommand :continue
  {:in #{:stop} :aliases [:c] :doc "Goes on with the program. So does Ctrl-D."}
  [_ _]
  {:type :resume :action :continue})

(defn- step [session action]
  (let [{:keys [reason caught?]} @session]
    (if (and (= :error reason) (not caught?))
      (command/refusal "No catch will take this error, so there is no next form to stop at. "
                       "Try :return FORM or :retry; :continue lets the error go on.")
      {:type :resume :action action :context (session/selected-context session)})))

(defcommand :step
  {:in #{:stop} :doc "Goes into the marked form, as far as the next form that runs."}
  [session _]
  (or (command/unless-running session) (step session :step)))

(defcommand :next
  {:in #{:stop} :doc "Goes over the marked form, and prints its value."}
  [session _]
  (or (command/unless-running session) (step session :next)))

(defcommand :out
  {:in #{:stop}
   :doc "Goes on until the selected frame's function returns, and prints its value."}
  [session _]
  (or (command/unless-running session) (step session :out)))

(defcommand :quit
  {:doc "Abandons the evaluation or the script. No catch sees it; finally runs."}
  [_ _]
  {:type :resume :action :quit})

(defcommand :quit
  {:in #{:repl} :doc "Leaves the REPL. So does Ctrl-D."}
  [_ _]
  {:type :resume :action :quit})
