;; The command that saves a stop as a context file.

(ns framelet.debug.commands.save
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]))

(defcommand :save
  {:usage "FILE" :doc "Saves this context, with all its frames, for `framelet inspect`."}
  [session {:keys [file]}]
  (let [{:keys [context error]} @session
        save (requiring-resolve 'framelet.debug.context-file/save)]
    (command/writing-file (fn []
                            (save (cond-> context error (assoc :error error)) file nil)
                            {:type :saved :path file}))))

(defmethod display/text :saved [{:keys [path]} _]
  (str "Saved " path "\n"))
