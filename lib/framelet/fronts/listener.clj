;; What the debugger's servers share: listening, a thread for each client, and ending another
;; thread's evaluation.
;;
;; A connection is {:in :out}, two byte streams.

(ns ^:no-doc framelet.fronts.listener)

(def ^:private pause-after-failure-ms 100)
(def ^:private nudge-interval-ms 50)
;; So long may an evaluation, and then its `finally` clauses, go on without their client.
(def ^:private departure-patience-ms 1000)

(defn spawn
  "Runs f on a thread that does not keep the process alive."
  [name f]
  (doto (Thread. f (str "framelet " name))
    (.setDaemon true)
    (.start)))

(defn- converse
  "Whatever goes wrong with one connection ends that one alone."
  [serve {:keys [in out] :as connection}]
  (try
    (serve connection)
    (catch java.io.IOException _ nil)
    (finally
      (framelet.rt.debug/hang-up in)
      (.close out)
      (.close in))))

(defn accept
  "Waits for a client, and gives the new thread that calls (serve connection); nil if none came."
  [listener milliseconds name serve]
  (try
    (when-let [connection (framelet.rt.debug/accept-connection listener milliseconds)]
      (spawn name #(converse serve connection)))
    ;; Descriptors or threads have run out, and the clients that are served will give some back.
    (catch Throwable _ (Thread/sleep pause-after-failure-ms))))

(defn listen
  "Serves each client of a port of 127.0.0.1 with (serve connection). Gives {:port :stop}, where
  (stop) takes no more clients."
  [port name serve]
  (let [{:keys [listener port]} (framelet.rt.debug/listen-on-loopback port)
        open? (atom true)
        thread (spawn (str name " listener") #(while @open? (accept listener -1 name serve)))]
    {:port port
     :stop #(when (compare-and-set! open? true false)
              (framelet.rt.debug/hang-up listener)
              (.join thread)
              (.close listener))}))

(defn announce
  "Prints a line that a tool may be waiting for."
  [& words]
  (println (apply str words))
  (flush))

(defn abort-while
  "Abandons what the numbered thread is evaluating, unless (running?) is false by then. No `catch`
  sees that, and `finally` runs. Returns at once."
  [thread-number running?]
  (let [delivered (promise)
        errand (fn []
                 (deliver delivered true)
                 (when (running?) (framelet.rt.debug/abandon false)))]
    (when (framelet.rt.debug/call-on-thread thread-number errand)
      (spawn "interrupt"
             #(while (and (not (deref delivered nudge-interval-ms false)) (running?))
                (framelet.rt.debug/nudge-thread thread-number))))))

(defn while-client-stays
  "Calls f on this thread, and abandons what it evaluates once the connection's client has left."
  [{:keys [in]} f]
  (let [thread-number (framelet.rt.debug/thread-number)
        done (promise)
        running? #(not (realized? done))]
    (spawn "client watch"
           #(loop [left-before? false]
              (when-not (deref done departure-patience-ms false)
                (when left-before?
                  (abort-while thread-number running?))
                ;; The connection is closed only after `done`, and its number may then be another's.
                (recur (locking done (and (running?) (framelet.rt.debug/client-has-left? in)))))))
    (try
      (framelet.rt.debug/call-at-top f)
      (finally (locking done (deliver done true))))))
