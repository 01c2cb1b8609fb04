;; Stops: finding the user, and holding the thread until they let it go.

(ns framelet.debug.stop
  (:require [framelet.debug.console :as console]
            [framelet.debug.session :as session]))

(def main-repl
  "An atom of the session of the process's own REPL, for threads that inherit no session."
  (atom nil))

(defn- enclosing-session []
  (or (session/current) @main-repl))

(defn- find-front []
  (or @console/commands
      (some-> (enclosing-session) deref :front)
      @console/terminal))

(defn- pass-over [{:keys [place]}]
  (doto (:err (framelet.rt/standard-streams))
    (.write (str "framelet: going on past the breakpoint"
                 (when place (str " at " (framelet.rt/place-name place)))
                 ", as there is no terminal to read from. --commands FILE gives it input.\n"))
    (.flush))
  {:type :resume :action :continue})

(defn stop
  "Opens a prompt on {:reason :context :live? :error} (see framelet.debug.session), and returns the
  :resume response that ended it. After :quit it does not return."
  [details]
  (let [response (if-let [front (find-front)]
                   (session/attend (session/at-stop front details))
                   (pass-over (:context details)))]
    (when (= :quit (:action response))
      (framelet.rt/abandon (nil? (enclosing-session))))
    response))
