(ns ^:no-doc framelet.host.lang.process
  "java.lang.ProcessBuilder, Process and ProcessHandle, on the functions of host/lang/process.c."
  (:require [framelet.host.define :refer [constant defhost extend-host is-a? make state]])
  (:import [java.io BufferedReader ByteArrayInputStream ByteArrayOutputStream File IOException
            BufferedWriter InputStreamReader OutputStreamWriter]))

(def ^:private input 0)
(def ^:private output 1)
(def ^:private error 2)

(defn- redirect
  ([type] (constant "java.lang.ProcessBuilder$Redirect" {:type type}))
  ([type file] (make "java.lang.ProcessBuilder$Redirect" {:type type :file (cast File file)})))

(defhost "java.lang.ProcessBuilder$Redirect" []
  (^:field PIPE (redirect :pipe))
  (^:field INHERIT (redirect :inherit))
  (^:field DISCARD (redirect :write (File. "/dev/null")))
  (^:static from [file] (redirect :read file))
  (^:static to [file] (redirect :write file))
  (^:static appendTo [file] (redirect :append file))
  (file [this] (:file (state this)))
  (toString [this] (.toUpperCase (name (:type (state this)))))
  (equals [this other]
    (and (is-a? "java.lang.ProcessBuilder$Redirect" other) (= (state this) (state other))))
  (hashCode [this] (hash (state this))))

(defn- pipe
  "Where a stream was redirected, reading finds nothing and what is written goes nowhere."
  [process which]
  (or (nth (:streams (state process)) which)
      (if (= which input) (ByteArrayOutputStream.) (ByteArrayInputStream. (byte-array 0)))))

(defn- exit-status [process nanos]
  (framelet.rt.host/await-process (:child (state process)) nanos))

(defn- child-ids
  "Linux lists the children of each thread of a process. One that has just ended has none."
  [pid]
  (for [thread (.listFiles (File. (str "/proc/" pid "/task")))
        id (re-seq #"\d+" (try (slurp (File. thread "children")) (catch IOException _ "")))]
    (parse-long id)))

(defn- descendant-ids [pid]
  (rest (tree-seq any? child-ids pid)))

(defn- handles [ids]
  (.stream (mapv #(make "java.lang.ProcessHandle" %) ids)))

(defhost "java.lang.ProcessHandle" []
  (^:static current [] (make "java.lang.ProcessHandle"
                             (parse-long (.getName (.getCanonicalFile (File. "/proc/self"))))))
  (pid [this] (state this))
  (isAlive [this] (.exists (File. (str "/proc/" (state this)))))
  (children [this] (handles (child-ids (state this))))
  (descendants [this] (handles (descendant-ids (state this))))
  (destroy [this] (framelet.rt.host/end-descendant (state this) false))
  (destroyForcibly [this] (framelet.rt.host/end-descendant (state this) true))
  (toString [this] (str (state this))))

(defhost "java.lang.Process" []
  (getOutputStream [this] (pipe this input))
  (getInputStream [this] (pipe this output))
  (getErrorStream [this] (pipe this error))
  (inputReader [this] @(:output-reader (state this)))
  (errorReader [this] @(:error-reader (state this)))
  (outputWriter [this] @(:input-writer (state this)))
  (pid [this] (:pid (state this)))
  (toHandle [this] (make "java.lang.ProcessHandle" (.pid this)))
  ;; The id of a process that has ended may be another's by now.
  (children [this] (handles (when (.isAlive this) (child-ids (.pid this)))))
  (descendants [this] (handles (when (.isAlive this) (descendant-ids (.pid this)))))
  (isAlive [this] (nil? (exit-status this 0)))
  (waitFor
   ([this] (exit-status this nil))
   ([this timeout unit] (some? (exit-status this (.toNanos unit timeout)))))
  (onExit [this]
    (let [ended (java.util.concurrent.CompletableFuture.)]
      (doto (Thread. #(.complete ended (doto this .waitFor))) (.setDaemon true) .start)
      ended))
  (exitValue [this]
    (or (exit-status this 0) (throw (IllegalThreadStateException. "process hasn't exited"))))
  (destroy [this] (framelet.rt.host/end-process (:child (state this)) false))
  (destroyForcibly [this]
    (framelet.rt.host/end-process (:child (state this)) true)
    this)
  (toString [this] (str "Process[pid=" (.pid this) "]")))

(defn- relay!
  "Copies a child's output to a standard stream of ours, and gives the child as if it had inherited that."
  [started which]
  (let [from (nth (:streams started) which)
        to (if (= output which) System/out System/err)
        piece (byte-array 8192)
        copy (fn []
               (with-open [from from]
                 (doseq [length (take-while pos? (repeatedly #(.read from piece)))]
                   (doto to (.write piece 0 length) .flush))))]
    (doto (Thread. copy "framelet child's output") (.setDaemon true) .start)
    (assoc-in started [:streams which] nil)))

(defn- start [{:keys [command environment folder redirects merges-errors?]}]
  ;; A child that wrote to our descriptors itself would be missed by whoever copies them, such as an editor.
  (let [relayed (filter #(and (framelet.rt/output-copied?) (= :inherit (:type (state (nth redirects %)))))
                        [output error])
        started (framelet.rt/start-process (seq command)
                                           (for [[variable value] environment]
                                             (str variable "=" value))
                                           folder
                                           (reduce #(assoc %1 %2 {:type :pipe}) (mapv state redirects) relayed)
                                           merges-errors?)
        started (reduce relay! started relayed)
        reader (fn [which]
                 (delay (BufferedReader.
                         (InputStreamReader. (or (nth (:streams started) which)
                                                 (ByteArrayInputStream. (byte-array 0)))))))]
    (make "java.lang.Process"
          (assoc started
                 :input-writer (delay (BufferedWriter.
                                       (OutputStreamWriter. (or (nth (:streams started) input)
                                                                (ByteArrayOutputStream.)))))
                 :output-reader (reader output)
                 :error-reader (reader error)))))

(defn- setting [builder & path]
  (get-in @(state builder) path))

(defn- with-setting [builder path value]
  (swap! (state builder) assoc-in path value)
  builder)

(defn- with-redirect [builder which target]
  (let [target (if (instance? File target)
                 (redirect (if (= which input) :read :write) target)
                 target)]
    (when ((if (= which input) #{:write :append} #{:read}) (:type (state target)))
      (throw (IllegalArgumentException.
              (str "Redirect invalid for " (if (= which input) "reading" "writing") ": " target))))
    (with-setting builder [:redirects which] target)))

(defhost "java.lang.ProcessBuilder" []
  (^:static new [command]
   (make "java.lang.ProcessBuilder"
         (atom {:command (java.util.ArrayList. (vec command))
                :environment (java.util.HashMap. (System/getenv))
                :redirects (vec (repeat 3 (redirect :pipe)))
                :merges-errors? false})))
  (command
   ([this] (setting this :command))
   ([this command] (with-setting this [:command] (java.util.ArrayList. (vec command)))))
  (environment [this] (setting this :environment))
  (directory
   ([this] (setting this :folder))
   ([this folder] (with-setting this [:folder] folder)))
  (redirectInput
   ([this] (setting this :redirects input))
   ([this source] (with-redirect this input source)))
  (redirectOutput
   ([this] (setting this :redirects output))
   ([this target] (with-redirect this output target)))
  (redirectError
   ([this] (setting this :redirects error))
   ([this target] (with-redirect this error target)))
  (redirectErrorStream
   ([this] (setting this :merges-errors?))
   ([this merges?] (with-setting this [:merges-errors?] merges?)))
  (inheritIO [this] (with-setting this [:redirects] (vec (repeat 3 (redirect :inherit)))))
  (start [this] (start @(state this))))

(defn- exec [command environment folder]
  (let [builder (ProcessBuilder/new
                 (if (string? command) (vec (re-seq #"\S+" command)) (vec command)))]
    (when environment
      (doto (.environment builder)
        .clear
        (.putAll (into {} (map #(vec (.split % "=" 2))) environment))))
    (.start (cond-> builder folder (.directory folder)))))

(extend-host Runtime
  (exec [_ command & [environment folder]] (exec command environment folder)))
