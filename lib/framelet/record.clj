(ns framelet.record
  "Recording what instrumented code does, to walk through it afterwards. framelet.record.query has
  every question that can be put to a recording."
  (:refer-clojure :exclude [load])
  (:require [framelet.record.query :as query]))

(defmacro record
  "Runs body, instrumented, and returns a recording of the instrumented code that runs meanwhile on
  any thread. If body throws, the exception goes on, and (current) has the recording."
  [& body]
  `(framelet.rt/with-frames*
    (let [mark# (framelet.rt.record/begin-recorded-body!)]
      (try
        ~@body
        (finally
          (framelet.rt.record/end-recorded-body!)))
      (framelet.rt.record/current-recording mark#))))

(defn start!
  "Starts the recorder, which adds to what it has recorded since the last clear!. While it runs,
  code is instrumented as it is loaded."
  []
  (framelet.rt.record/start-recorder!))

(defn stop!
  "Stops the recorder, and returns the recording."
  []
  (framelet.rt.record/stop-recorder!))

(defn clear!
  "Forgets what has been recorded. Recordings that have been taken stay as they are."
  []
  (framelet.rt.record/clear-recorder!))

(defn current
  "Returns a recording of what has been recorded so far, and leaves the recorder as it is."
  []
  (framelet.rt.record/current-recording))

(defn status
  "Returns {:recording? :steps :bytes :limit}: whether the recorder runs, how many steps it has
  taken since the last clear!, and how full its log is."
  []
  (framelet.rt.record/recorder-status))

(defn replay
  "Opens a debug REPL at the first step of a recording. Returns nil."
  [recording]
  ((requiring-resolve 'framelet.debug.stop/stop)
   ((requiring-resolve 'framelet.record.commands/opening) recording))
  nil)

(defn save
  "Saves a recording in a file, for load or `framelet replay`. Secrets are masked, unless options has
  :keep-secrets true."
  ([recording path] (save recording path nil))
  ([recording path options]
   ((requiring-resolve 'framelet.record.file/save) recording path (select-keys options [:keep-secrets]))
   nil))

(defn load
  "Returns the recording in a file."
  [path]
  ((requiring-resolve 'framelet.record.file/open) path))

(defn calls
  "Returns a lazy seq of the calls of the function of this name, each as {:args :return} or
  {:args :thrown}. One that did not end has only :args."
  [recording function-name]
  (map #(select-keys % [:args :return :thrown]) (query/calls recording function-name)))

(defn- public-step [{:keys [kind value place] :as step}]
  (merge (select-keys place [:form :file :line :column])
         {(if (= kind :throw) :thrown :value) value}
         (select-keys step [:kind :function :thread :index])))

(defn steps
  "Returns a lazy seq of the steps, thread after thread, each as {:form :value :line :column :file
  :kind :function :thread :index}. :kind is :value; or :call, where the value is the arguments; or
  :throw, which has :thrown in place of :value."
  [recording]
  (map public-step
       (mapcat #(query/steps recording {:thread (:id %) :index 0}) (query/threads recording))))

(defn dropped
  "Returns how many older steps were dropped to keep the recording within its bound."
  [recording]
  (:dropped (query/summary recording)))
