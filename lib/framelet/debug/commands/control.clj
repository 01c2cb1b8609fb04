;; The commands that leave a prompt.

(ns framelet.debug.commands.control
  (:require [framelet.debug.command :refer [defcommand]]
            [framelet.debug.session :as session]))

(defcommand :continue
  {:aliases [:c] :doc "Goes on with the program. So does Ctrl-D."}
  [_ _]
  {:type :resume :action :continue})

(defcommand :quit
  {:doc "Abandons the evaluation or the script. No catch sees it; finally runs."}
  [_ _]
  {:type :resume :action :quit})

(defcommand :quit
  {:available? (complement session/stop?) :doc "Leaves the REPL. So does Ctrl-D."}
  [_ _]
  {:type :resume :action :quit})
