;; The REPL in plain text over a connection: --socket-repl, and the inside of `framelet attach`.

(ns ^:no-doc framelet.fronts.socket.repl
  (:require [clojure.test :as test]
            [framelet.debug.session :as session]
            [framelet.fronts.console :as console]
            [framelet.fronts.listener :as listener]
            [framelet.fronts.listener.client :as client]))

(defn new-session
  "A top-level session on a connection, which starts with these bindings."
  [connection bindings]
  (let [{:keys [in out]} (client/text-streams connection)]
    (session/top-level (console/on-streams {:in in :out out :err out :remote? true})
                       {:bindings (assoc bindings #'*in* in #'test/*test-out* out)})))

(defn start
  "Serves a REPL to each client of the port."
  [port]
  (let [bindings (client/session-bindings)
        serve (fn [connection]
                (listener/while-client-stays connection #(session/attend (new-session connection bindings))))
        {:keys [port]} (listener/listen port "socket REPL" serve)]
    (listener/announce "Socket REPL started on port " port " on host 127.0.0.1")))
