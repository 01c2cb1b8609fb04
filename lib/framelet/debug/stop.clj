;; Stops: finding the user, and holding the thread until they let it go.

(ns framelet.debug.stop
  (:require [framelet.debug.context :as context]
            [framelet.debug.session :as session]
            [framelet.base.text :refer [complain]]))

(def main-repl
  "An atom of the session of the process's own REPL, for threads that inherit no session."
  (atom nil))

(defn- enclosing-session []
  (or (session/current) @main-repl))

(defn- find-front []
  (or (framelet.rt.debug/commands-front)
      (some-> (enclosing-session) deref :front)
      (framelet.rt.debug/terminal-front)))

(defn attended?
  "Whether a stop here would have anyone to talk to."
  []
  (some? (find-front)))

(defn- pass-over [{:keys [place]}]
  (complain "going on past the breakpoint"
            (when place (str " at " (framelet.rt.debug/place-name place)))
            ", as there is no terminal to read from. --commands FILE gives it input.")
  {:type :resume :action :continue})

(def ^:private ^:dynamic *stopped?* false)

(defn- resume
  "Sets the thread going as a :resume response says."
  [front {:keys [action context value function arguments]}]
  (case action
    :quit (framelet.rt.debug/abandon (nil? (enclosing-session)))
    :return (framelet.rt.debug/resume-with-value! context value)
    :retry (framelet.rt.debug/resume-with-call! context function arguments)
    (:step :next :out) (framelet.rt.debug/step! action
                                          context
                                          #(when-let [notify (:notify front)]
                                             (notify {:type :stepped :value %})))
    nil))

(defn stop
  "Opens a prompt on {:reason :context :live? :error} (see framelet.debug.session), and returns the
  :resume response that ended it. After :quit, :return or :retry it does not return."
  [details]
  (when (:live? details)
    (framelet.rt.debug/cancel-step!))
  (let [front (find-front)
        response (if front
                   (binding [*stopped?* true]
                     (session/attend (session/at-stop front details)))
                   (pass-over (:context details)))]
    (when (and (= :retry (:action response)) (:retry details))
      ((:retry details)))
    (resume front response)
    response))

(defn- typed-at-stop?
  "Whether an error is that of the very form that a stop is evaluating, and of no function."
  [context]
  (and (some-> (session/current) session/stop?) (nil? (:function context))))

(defn- at-prompt?
  "Whether Ctrl-C is meant for a prompt, and not for the program."
  []
  (or *stopped?* (and @main-repl (nil? (session/current)))))

(defn stop-here
  "Like stop, for the stops that the runtime finds: see debug/control/stops.c."
  [{:keys [reason context error] :as details}]
  (case reason
    :error (when (and (not (typed-at-stop? context)) (or (:breakpoint details) (find-front)))
             (stop (merge details (context/where-it-began context error))))
    :interrupt (if (and (not (at-prompt?)) (find-front))
                 (stop (assoc details :context (or context (context/without-locals nil))))
                 (framelet.rt.debug/abort-interrupted))
    (stop (update details :context #(or % (context/without-locals nil))))))
