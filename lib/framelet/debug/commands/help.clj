;; :help, and help with a command that was mistyped, from the table of commands.

(ns framelet.debug.commands.help
  (:require [clojure.string :as string]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]))

(defcommand :help
  {:in command/everywhere :doc "Lists the commands."}
  [session _]
  {:type :help
   :stop? (session/stop? session)
   :commands (mapv #(select-keys % [:name :aliases :usage :doc]) (command/available session))})

(defmethod display/text :help [{:keys [commands stop?]} _]
  (str (display/columns (for [row commands]
                          [(string/join ", " (cons (command/synopsis row) (:aliases row)))
                           (:doc row)]))
       (if stop?
         "Anything else is evaluated among the selected frame's locals.\n"
         "Anything else is evaluated. (clojure.debug/debug-repl) stops wherever it is put.\n")))

(defn on-keyword
  "Lines for someone who typed a keyword that is no command of the session, and may have meant one."
  [session typed]
  (let [word (str typed)
        names (map (comp str :name) (command/available session))
        meant (or (seq (filter #(string/starts-with? % word) names))
                  ((requiring-resolve 'framelet.debug.advice.nearness/nearest) word names))]
    (cond
      (some #{typed} (command/all-names))
      [(str word " is not a command at this prompt. :help lists those that are.")]

      meant [(str word " is not a command. Did you mean " (string/join " or " meant) "?")]
      (session/stop? session) [(str word " is not a command. :help lists them.")])))
