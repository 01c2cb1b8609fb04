;; The commands that change a call which has stopped.

(ns framelet.debug.commands.restarts
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.session :as session]))

(defn- note-local! [session name value]
  (let [selected (:selected @session)
        path (if (zero? selected) [:context] [:context :callers (dec selected)])]
    (swap! session update-in path context/with-local name value)))

(defn- set-local [session context name read]
  (let [value (session/evaluate session read)]
    (if (framelet.rt.debug/set-local! context name value)
      (do (note-local! session name value)
          {:type :locals :locals [[name value]]})
      (command/refusal name " is a field or the function's own name, which :set cannot change."))))

(defcommand :set
  {:usage "NAME FORM" :doc "Changes a local for the rest of the selected frame's call."}
  [session {:keys [name form]}]
  (let [context (session/selected-context session)
        name (if (= name "%1") '% (symbol (str name)))]
    (or (command/unless-running session)
        (if (some #(contains? % name) (:lexical-frames context))
          (set-local session context name form)
          (command/refusal "No local named " name " is in scope. :locals lists them.")))))

(defcommand :return
  {:usage "FORM" :doc "Goes on with this value in place of the marked form's."}
  [session {:keys [form]}]
  (let [context (session/selected-context session)]
    (or (command/unless-running session)
        (if (framelet.rt.debug/takes-value? context)
          {:type :resume :action :return :context context :value (session/evaluate session form)}
          (command/refusal "The marked form gives no value: it only goes round a loop.")))))

(defn present-definition
  "What the var holds that a function such as \"user/f\" or \"user/area[:circle]\" belongs to."
  [function-name]
  (when-let [[_ ns name] (re-matches #"([^/]+)/([^/\[]+)(\[.*\])?" (str function-name))]
    (let [value (some-> (find-ns (symbol ns)) (.findInternedVar (symbol name)) deref)]
      (when (or (fn? value) (instance? clojure.lang.MultiFn value))
        value))))

(defcommand :retry
  {:doc "Calls the selected frame's function again, as now defined, with the same arguments."}
  [session _]
  (or (command/unless-running session)
      (let [context (session/selected-context session)
            call (framelet.rt.debug/call-of context)]
        (if (:released? call)
          (command/refusal "This call cannot be made again: a lazy seq that it was given has been "
                           "released, to keep memory bounded.")
          {:type :resume
           :action :retry
           :context context
           :function (or (present-definition (:function context)) (:function call))
           :arguments (reduce #(cons %2 %1) (:rest call) (rseq (:arguments call)))}))))
