;; Workers: processes that load and run tests for a parent. debug/fronts/test/workers.c starts them.
;;
;; Each message is a line of JSON. The parent sends a request, whose :op is one of `answer`'s. The
;; worker sends the events of framelet.test.runner, and last {:event :reply :value}.

(ns ^:no-doc framelet.test.workers
  (:require [framelet.host.json :as json]
            [framelet.test.endings :as endings]
            [framelet.test.observers :as observers]
            [framelet.test.runner :as runner])
  (:import [java.io BufferedReader IOException InputStreamReader]))

(def ^:private interrupt-patience-ms 1000)

(defn- with-reader [connection]
  (assoc connection :reader (BufferedReader. (InputStreamReader. (:in connection) "UTF-8"))))

(defn- send! [{:keys [out]} message]
  (try
    (.write out (.getBytes (str (json/text message) "\n") "UTF-8"))
    ;; The other side has gone, which the next read will tell.
    (catch IOException _ nil)))

(defn- receive
  "nil once the other side has gone, even in the middle of a message."
  [{:keys [reader]}]
  (try (some-> (.readLine reader) json/parse) (catch IOException _ nil)))

;;; The worker

(defn- answer [run {:keys [op] :as request}]
  (case op
    "choose" (runner/choose run (:target request))
    "run" (runner/run-namespace run (:entry request))
    "measures" ((requiring-resolve 'framelet.test.measures/take-all) false)
    "dependencies" ((requiring-resolve 'framelet.test.watch.traces/dependencies))
    "preload" ((requiring-resolve 'framelet.test.watch.traces/preload) (:libs request))))

(defn serve
  "Answers the parent until it hangs up."
  [options]
  (let [parent (with-reader (framelet.rt.debug/connect-to-parent))
        options (assoc options :capture? (not (:debug? options)))
        run (runner/new-run options #(send! parent %) (observers/for-options options))
        answer-all (fn []
                     (when-let [request (receive parent)]
                       (let [value (answer run request)]
                         (flush)
                         (locking (:counted run) (send! parent {:event :reply :value value})))
                       (recur)))]
    (runner/with-run run #(endings/guarding run (constantly nil) answer-all))))

;;; The parent

(defn start
  "A new worker. It is killed if the thread that called this ends."
  []
  (let [[program & arguments] (framelet.rt.host/option-values "words")]
    (assoc (with-reader (framelet.rt.debug/start-worker! (into [program "--worker"] arguments)))
           :ending (atom nil))))

(defn ended? [worker]
  (some? @(:ending worker)))

(defn- signal! [{:keys [pid ending]} kill?]
  ;; Once it has been awaited, its number may be another process's.
  (locking ending
    (when-not @ending
      (framelet.rt.debug/signal-worker! pid kill?))))

(defn- later [milliseconds f]
  (doto (Thread. #(do (Thread/sleep milliseconds) (f)) "framelet worker's end") (.setDaemon true) (.start)))

(defn interrupt!
  "Has the worker end as at Ctrl-C, so that its fixtures clean up, and kills it if that takes long."
  [worker]
  (signal! worker false)
  (later interrupt-patience-ms #(signal! worker true)))

(defn stop!
  "Hangs up, and waits until the worker has run its shutdown hooks. Gives the words for how it ended."
  [{:keys [in out pid ending] :as worker}]
  (or @ending
      (do (.close out)
          (.close in)
          (let [how (framelet.rt.debug/await-worker pid)]
            (locking ending (reset! ending how))))))

(defn- with-keywords [{:keys [problem stream] :as event}]
  (cond-> (update event :event keyword)
    problem (update-in [:problem :type] keyword)
    stream (update :stream keyword)))

(defn- tell-of-death
  "Unless the worker could say so itself, gives the innermost open case an error. Then ends them all."
  [emit open said? how]
  (when-not said?
    (let [{:keys [suite name]} (peek open)
          message (str "The process that ran it ended " how ".")]
      (emit {:event :problem
             :counts {:error 1}
             :problem {:type :error :message message :text (str "ERROR in " (or name "no test")
                                                                (some->> suite (str " of ")) "\n" message)}})))
  (dotimes [_ (count open)]
    (emit {:event :end})))

(defn ask
  "Sends a request, gives each event to emit, and gives the reply's value: nil if the worker has ended."
  [worker request emit]
  (when-not (ended? worker)
    (send! worker request)
    (loop [open [], said? false]
      (let [event (some-> (receive worker) with-keywords)]
        (case (:event event)
          nil (do (tell-of-death emit open said? (stop! worker)) nil)
          :reply (:value event)
          (do (emit event)
              (recur (case (:event event) :begin (conj open (:case event)) :end (pop open) open)
                     (or said? (:last? event)))))))))

(defn run-entry
  "Runs an entry of a plan. If the worker ends in one of its tests, gives an entry for those after it."
  [worker entry emit]
  (let [begun (atom #{})]
    (ask worker {:op "run" :entry entry} (fn [event]
                                           (when (:test? (:case event))
                                             (swap! begun conj (:name (:case event))))
                                           (emit event)))
    (when (and (ended? worker) (seq @begun) (not (:hook? entry)))
      (when-let [left (seq (remove @begun (:tests entry)))]
        (assoc entry :tests (vec left))))))
