;; The REPL that framelet opens when it is given nothing to run.

(ns framelet.fronts.console.repl
  (:require [framelet.fronts.console :as console]
            [framelet.debug.session :as session]
            [framelet.debug.stop :as stop]
            [framelet.record.commands :as record]))

;; So that an endless seq does not fill the heap before anything shows.
(def ^:private terminal-print-length 10000)

(def ^:private conveniences
  '[[clojure.repl :refer [apropos dir doc find-doc pst source]]
    [clojure.debug :refer [debug-repl]]])

(defn- open-console []
  (let [terminal (when (framelet.rt.debug/interactive?) (console/for-terminal))]
    (or terminal (console/on-streams (framelet.rt/standard-streams)))))

(defn run
  "Reads, evaluates and prints in *ns* until the input ends."
  []
  (apply require conveniences)
  (let [{:keys [edits-lines?] :as front} (open-console)
        session (session/top-level front {:print-length (when edits-lines? terminal-print-length)})]
    (when edits-lines?
      (printf "framelet %s, for Clojure %s. Try :help.\n" (framelet.rt.debug/version) (clojure-version)))
    (reset! stop/main-repl session)
    (session/attend session)))

(defn run-in-context
  "Opens a debug REPL on a context that came from a file, until the input ends."
  [{:keys [error] :as context}]
  (let [front (or (console/for-commands) (open-console))]
    (session/attend (session/at-stop front {:reason (if error :error :context)
                                            :context context
                                            :error error}))))

(defn run-in-recording
  "Opens a debug REPL at the first step of a recording, until the input ends."
  [recording]
  (session/attend (record/open-session (or (console/for-commands) (open-console)) recording)))
