;; The server that `framelet attach` asks a process to start. It ends soon after its last client.

(ns ^:no-doc framelet.fronts.socket.attach
  (:require [framelet.debug.session :as session]
            [framelet.debug.stop :as stop]
            [framelet.fronts.listener :as listener]
            [framelet.fronts.listener.client :as client]
            [framelet.fronts.socket.repl :as socket-repl])
  (:import [java.io File]))

(def ^:private linger-ms 2000)
;; So that printing an endless seq does not fill the heap of the program that is being looked at.
(def ^:private print-length 10000)
;; The time that the `finally` clauses of an abandoned evaluation get.
(def ^:private cleanup-ms 5000)

(defn- attend
  "While this lasts, a breakpoint in the program's own threads opens here."
  [session]
  (.write (:out (:front @session))
          "Attached. :threads lists the threads, and Ctrl-D leaves the program running.\n")
  (compare-and-set! stop/main-repl nil session)
  (try
    (session/attend session)
    (finally
      (compare-and-set! stop/main-repl session nil))))

(defn- serve-client
  "A client that is killed takes its evaluation with it, and leaves the program as it was."
  [bindings {:keys [in] :as connection}]
  (let [session (doto (socket-repl/new-session connection bindings)
                  (swap! assoc :print-length print-length))
        thread-number (promise)
        thread (listener/spawn "attach REPL"
                               #(try
                                  (deliver thread-number (framelet.rt.debug/thread-number))
                                  (framelet.rt.debug/call-at-top (fn [] (attend session)))
                                  (finally (framelet.rt.debug/hang-up in))))]
    (framelet.rt.debug/await-hang-up in)
    (while (.isAlive thread)
      (listener/abort-while @thread-number #(:open? @session))
      (.join thread cleanup-ms))))

(defn serve []
  (.setName (Thread/currentThread) "framelet attach listener")
  (let [bindings (client/session-bindings)
        {:keys [listener path]} (framelet.rt.debug/listen-for-attach)
        file (doto (File. path) .deleteOnExit)]
    (try
      (loop [clients []]
        (let [client (listener/accept listener linger-ms "attach" #(serve-client bindings %))]
          (when-let [clients (seq (cond-> (filterv #(.isAlive %) clients) client (conj client)))]
            (recur clients))))
      (finally
        (.delete file)
        (.close listener)))))
