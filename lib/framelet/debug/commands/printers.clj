;; :printers, which lets automatic displays run the program's print methods.

(ns framelet.debug.commands.printers
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]))

(defcommand :printers
  {:in command/everywhere
   :usage "[on] [off]"
   :doc "Shows values with the program's own print methods, or without."}
  [_ {:keys [on off]}]
  (when (or on off)
    (reset! display/printers? (nil? off)))
  {:type :printers :on? @display/printers?})

(defmethod display/text :printers [{:keys [on?]} _]
  (if on?
    "Displays use the program's print methods.\n"
    "Displays run none of the program's code.\n"))
