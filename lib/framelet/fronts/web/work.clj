;; The requests that are being worked on. Any may take long, since a recording is large and a form may
;; be endless. So each can be interrupted, ends by itself in time, and never keeps the last threads.

(ns ^:no-doc framelet.fronts.web.work
  (:require [framelet.debug.display :as display]
            [framelet.fronts.listener :as listener]))

(def most-at-once 4)
(def ^:private longest-seconds 60)
(def ^:private noticeable-ms 500)
(def ^:private watch-interval-ms 1000)

(def ^:private jobs
  "The jobs under way, oldest first. Each is {:lane :thread :began :reason}, where :reason is an atom of
  why it is being ended, or of nil."
  (atom []))

(def ^:private ^:dynamic *job* nil)

(defn- end! [{:keys [thread reason] :as job} why]
  (compare-and-set! reason nil why)
  (listener/abort-while thread #(some #{job} @jobs)))

(defn- age-ms [job]
  (quot (- (System/nanoTime) (:began job)) 1000000))

(defn interrupt! []
  (run! #(end! % "Interrupted.") @jobs))

(defn busy? []
  (boolean (some #(> (age-ms %) noticeable-ms) @jobs)))

(defn end-overdue! [seconds]
  (doseq [job @jobs :when (>= (age-ms job) (* 1000 seconds))]
    (end! job (str "Stopped after " seconds " seconds. The prompt has no such limit."))))

(defn start-watching []
  (listener/spawn "web page's clock" #(while true
                                        (Thread/sleep watch-interval-ms)
                                        (end-overdue! longest-seconds))))

(defn give-up!
  "Ends the request that this thread is working for."
  [why]
  (some-> *job* :reason (reset! why))
  (framelet.rt.debug/abandon false))

(defn reason
  "Why this request was cut short."
  []
  (or (some-> *job* :reason deref) "Interrupted."))

(defn- begin! [{:keys [lane] :as job}]
  (let [[earlier] (swap-vals! jobs conj job)]
    (doseq [other earlier :when (and lane (= lane (:lane other)))]
      (end! other "Interrupted."))
    (doseq [other (drop-last (dec most-at-once) earlier)]
      (end! other "Stopped, to make room for newer requests."))))

(defn run
  "Calls f, unrecorded. It ends any earlier job of the same lane, unless that is nil."
  [lane f]
  (binding [*job* {:lane lane :thread (framelet.rt.debug/thread-number) :began (System/nanoTime) :reason (atom nil)}]
    (let [job *job*
          {:keys [value error aborted]} (framelet.rt.debug/call-at-top
                                         #(try
                                            (begin! job)
                                            (framelet.rt.debug/call-unrecorded f)
                                            (finally (swap! jobs (partial into [] (remove #{job}))))))]
      (cond
        (instance? clojure.lang.Compiler$CompilerException error) (throw (ex-info (display/error-line error) {}))
        error (throw error)
        aborted (throw (ex-info (reason) {}))
        :else value))))
