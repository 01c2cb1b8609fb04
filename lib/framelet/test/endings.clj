;; Tests that do not end by themselves: one that runs out of time, and one during which the process ends.

(ns ^:no-doc framelet.test.endings
  (:require [framelet.test.runner :as runner])
  (:import [java.util.concurrent CancellationException TimeoutException]))

(def ^:private nudge-interval-ms 50)
(def ^:private answer-patience-ms 500)
;; So long may the `finally` clauses of an abandoned test take, before they are abandoned in turn.
(def ^:private cleanup-patience-ms 2000)
(def ^:private most-abandonings 3)
(def ^:private exit-by-signal 128)
(def ^:private signal-names {1 "SIGHUP" 2 "SIGINT" 13 "SIGPIPE" 15 "SIGTERM"})

(defn- await-runner
  "Waits so long at most until (done?), and keeps the run's thread out of system calls meanwhile."
  [{:keys [thread]} milliseconds done?]
  (loop [left milliseconds]
    (when (and (pos? left) (not (done?)))
      (framelet.rt.debug/nudge-thread thread)
      (Thread/sleep nudge-interval-ms)
      (recur (- left nudge-interval-ms)))))

;;; Timeouts

(defn- end-overdue-test!
  "Tells whether the test has ended."
  [{:keys [thread options] :as run} test]
  (let [ended? #(not (identical? test (runner/open-test run)))
        message (str "The test was still running after " (.stripTrailingZeros (bigdec (:timeout options))) " s")
        report (delay (runner/report-here! run #(TimeoutException. %) message false))]
    (dotimes [_ most-abandonings]
      (when-not (ended?)
        (framelet.rt.debug/call-on-thread thread #(when-not (ended?)
                                                    @report
                                                    (runner/abandon-test! run :timeout)))
        (await-runner run cleanup-patience-ms ended?)))
    (when-not (ended?)
      @report)
    (ended?)))

(defn with-timeouts
  "Calls f, and meanwhile ends each test that runs out of time. If one cannot be ended, as inside Java,
  another thread calls give-up."
  [run give-up f]
  (if-let [seconds (:timeout (:options run))]
    (let [finished (promise)
          watch (fn []
                  (let [test (runner/open-test run)
                        left-ms (- (* 1e3 seconds) (if test (/ (- (System/nanoTime) (:start test)) 1e6) 0))]
                    (cond
                      (pos? left-ms) (when-not (deref finished (inc (long left-ms)) false) (recur))
                      (end-overdue-test! run test) (recur)
                      :else (give-up))))]
      (doto (Thread. watch "framelet timeouts") (.setDaemon true) (.start))
      (try (f) (finally (deliver finished true))))
    (f)))

;;; The end of the process

(defn- report-exit!
  "Shows where the test was, whichever thread is ending the process."
  [run status]
  (let [signal (signal-names (- status exit-by-signal))
        message (if signal
                  (str "The run was ended by " signal)
                  (str "The program exited with status " status ", which ends the run"))
        reported? (atom false)
        claimed? (atom false)
        report #(when (compare-and-set! claimed? false true)
                  (runner/report-here! run (fn [text] (CancellationException. text)) message true)
                  (reset! reported? true))]
    (when (and signal (not= (:thread run) (framelet.rt.debug/thread-number)))
      ;; The test must not go on, or the results would change while they are written.
      (framelet.rt.debug/call-on-thread (:thread run) #(do (report) @(promise)))
      (await-runner run answer-patience-ms #(deref reported?)))
    (report)))

(defn with-exits
  "Calls f. If the process ends meanwhile, calls (on-exit status) first, and never exits with 0."
  [on-exit f]
  (framelet.rt/review-exit! (fn [status]
                              (on-exit status)
                              (if (zero? (bit-and status 0xff)) 1 status)))
  (let [result (f)]
    (framelet.rt/review-exit! nil)
    result))

(defn guarding
  "Calls f, in which the run's tests may time out or end the process. In the second case the running
  test gets an error, and then (finish) is called."
  [run finish f]
  (with-exits (fn [status]
                (when (runner/open-case run)
                  (report-exit! run status))
                (finish))
    #(with-timeouts run (fn [] (System/exit 1)) f)))
