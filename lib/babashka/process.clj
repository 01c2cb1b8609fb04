(ns babashka.process
  "Runs other programs, with the interface of the babashka.process library. No shell is involved:
  each argument reaches the program as it is."
  (:require [clojure.java.io :as io]
            [clojure.string :as str])
  (:import [java.io File InputStream IOException OutputStream]
           [java.lang ProcessBuilder$Redirect]
           [java.nio.file Path]
           [java.util.concurrent TimeUnit]))

(def ^:dynamic *defaults*
  "Options for every process, which its own options override."
  {:shutdown nil :escape identity})

(def null-file
  "A delay of the file that discards what is written to it."
  (delay (File. "/dev/null")))

;;; Commands

(defn tokenize
  "Splits a command line at white space. Quotes, single or double, hold an argument together, and a
  backslash makes a quote after it plain. Nothing else is special."
  [s]
  (let [piece #"(?s)'([^']*)'|\"((?:\\\"|[^\"])*+)\"|\\(['\"])|([^\s'\"])"
        plain (fn [[_ single double escaped other]]
                (or single (some-> double (str/replace "\\\"" "\"")) escaped other))]
    (mapv (fn [[word]]
            (when (#{"'" "\""} word)
              (throw (IllegalArgumentException. (str "A quote is not closed in: " s))))
            (str/join (map plain (re-seq piece word))))
          (re-seq (re-pattern (str "(?:" piece ")++|['\"]")) s))))

(defn- process? [x]
  (and (map? x) (contains? x :proc)))

(defn- builder? [x]
  (and (map? x) (contains? x :pb)))

(defn- first-words
  "The path of an existing file is not split."
  [program]
  (if (and (string? program) (not (and (str/includes? program "/") (.isFile (File. program)))))
    (tokenize program)
    [program]))

(defn- command-words [[program & more]]
  (cond
    (sequential? program) (recur (concat program (remove nil? more)))
    program (mapv str (concat (first-words program) more))
    :else []))

(defn parse-args
  "Sorts the arguments of `process` into a map of :prev, :cmd and :opts."
  [args]
  (let [take-if (fn [test items] (if (test (first items)) [(first items) (rest items)] [nil items]))
        args (cond-> args (nil? (first args)) rest)
        [prev args] (take-if (some-fn process? builder?) args)
        [leading args] (take-if (some-fn map? nil?) args)
        [trailing backwards] (take-if map? (reverse args))
        opts (merge leading trailing)]
    {:prev (or prev (:prev opts))
     :cmd (command-words (if-let [cmd (:cmd opts)] [cmd] (reverse backwards)))
     :opts opts}))

;;; Setting up

(defn- as-file [x]
  (if (instance? Path x) (.toFile x) (io/as-file x)))

(defn- file? [x]
  (or (instance? File x) (instance? Path x)))

(defn- output-redirect [target file]
  (let [named-file #(as-file (or file (throw (IllegalArgumentException.
                                              (str target " needs :out-file or :err-file")))))]
    (case target
      :inherit ProcessBuilder$Redirect/INHERIT
      :discard ProcessBuilder$Redirect/DISCARD
      :write (ProcessBuilder$Redirect/to (named-file))
      :append (ProcessBuilder$Redirect/appendTo (named-file))
      (:string :bytes :pipe :out) ProcessBuilder$Redirect/PIPE
      (cond
        (instance? ProcessBuilder$Redirect target) target
        (keyword? target) (throw (IllegalArgumentException. (str "Unknown place for output: " target)))
        (or (string? target) (file? target)) (ProcessBuilder$Redirect/to (as-file target))
        :else ProcessBuilder$Redirect/PIPE))))

(defn- input-redirect [source]
  (cond
    (= source :inherit) ProcessBuilder$Redirect/INHERIT
    (instance? ProcessBuilder$Redirect source) source
    (file? source) (ProcessBuilder$Redirect/from (as-file source))
    :else ProcessBuilder$Redirect/PIPE))

(defn- output-of [prev]
  (:out (if (instance? InputStream (:out prev)) prev @prev)))

(defn- complete-options [{:keys [prev opts]}]
  (let [opts (merge *defaults* opts)]
    (merge (when (:inherit opts) {:in :inherit :out :inherit :err :inherit})
           (into {} (filter (comp some? val) opts))
           (cond
             (process? prev) {:in (output-of prev)}
             (builder? prev) {:in :pipe}))))

(defn- builder [cmd {:keys [in out err out-file err-file dir env extra-env escape]}]
  (when (empty? cmd)
    (throw (IllegalArgumentException. "The command is empty")))
  (let [builder (doto (ProcessBuilder. (mapv (or escape identity) cmd))
                  (.directory (as-file dir))
                  (.redirectInput (input-redirect in))
                  (.redirectOutput (output-redirect out out-file))
                  (.redirectError (output-redirect err err-file))
                  (.redirectErrorStream (= err :out)))]
    (when env
      (.clear (.environment builder)))
    (doseq [[variable value] (concat env extra-env)]
      (.put (.environment builder) (name variable) (str value)))
    builder))

;;; Streams

(defn- pass-on
  "Copies bytes as soon as they come."
  [in out]
  (let [buffer (byte-array 16384)]
    (loop []
      (let [size (.read in buffer)]
        (when (pos? size)
          (.write out buffer 0 size)
          (.flush out)
          (recur))))))

(defn- transfer [in out encoding]
  (if (and (instance? InputStream in) (instance? OutputStream out))
    (pass-on in out)
    (do (io/copy in out :encoding (or encoding "UTF-8"))
        (.flush out))))

(defn- broken-pipe? [e]
  (and (instance? IOException e) (= "Broken pipe" (ex-message e))))

(defn- feed
  "Copies the input in the background. Gives a volatile that has any failure by the time the program
  sees the end of its input."
  [proc prev {:keys [in in-enc]}]
  (let [failure (volatile! nil)
        stream (.getOutputStream proc)]
    (when-not (or (nil? in) (keyword? in) (file? in) (instance? ProcessBuilder$Redirect in))
      (future
        (try
          (transfer in stream in-enc)
          (catch Throwable e
            ;; A program is free to stop reading before the end of its input.
            (when-not (broken-pipe? e)
              (vreset! failure e)))
          (finally
            ;; This tells the program before it in a pipeline that no one is reading any more.
            (when (and prev (instance? InputStream in))
              (.close in))
            (.close stream)))))
    failure))

(defn- collect
  "Gives a future for output that has to be read here, or else the stream."
  [stream target encoding]
  (let [reading (fn [read] (future (with-open [_ stream] (read))))]
    (cond
      (= target :string) (reading #(slurp stream :encoding (or encoding "UTF-8")))
      (= target :bytes) (reading #(.readAllBytes stream))
      (or (nil? target) (keyword? target) (string? target) (file? target)) stream
      (instance? ProcessBuilder$Redirect target) stream
      :else (reading #(do (transfer stream target encoding) target)))))

;;; Processes

(def ^:private shutdown-calls
  "An atom of a map from each Process that may still run to what must be called for it at exit."
  (delay (let [calls (atom {})]
           (.addShutdownHook (Runtime/getRuntime) (Thread. #(doseq [call (vals @calls)] (call))))
           calls)))

(defn- finish [{:keys [proc out err] :as child}]
  (let [exit (.waitFor proc)
        value #(if (future? %) @% %)]
    (when (::until-exit? (meta child))
      (swap! @shutdown-calls dissoc proc))
    (some-> (::input-failure (meta child)) deref throw)
    (assoc child :exit exit :out (value out) :err (value err))))

(ns-unmap *ns* 'Process)

(defrecord Process [proc exit in out err prev cmd]
  clojure.lang.IDeref
  (deref [this] (finish this))

  clojure.lang.IBlockingDeref
  (deref [this millis fallback]
    (if (.waitFor proc millis TimeUnit/MILLISECONDS) (finish this) fallback)))

(defmethod print-method Process [child writer]
  (print-method (into {} child) writer))

(defn alive?
  "Whether the process is still running."
  [p]
  (.isAlive (:proc p)))

(defn destroy
  "Asks the process to end, with SIGTERM, and gives it."
  [proc]
  (.destroy (:proc proc))
  proc)

(defn destroy-tree
  "Like destroy, also for the processes that it has started."
  [proc]
  (let [descendants (.toList (.descendants (:proc proc)))]
    (destroy proc)
    (run! #(.destroy %) descendants)
    proc))

(defn- launch [process-builder prev {:keys [out err out-enc err-enc shutdown] :as opts}]
  (let [cmd (vec (.command process-builder))
        _ (when-let [pre-start-fn (:pre-start-fn opts)]
            (pre-start-fn {:cmd cmd}))
        proc (.start process-builder)
        child (with-meta (->Process proc
                                    nil
                                    (.getOutputStream proc)
                                    (collect (.getInputStream proc) out out-enc)
                                    (collect (.getErrorStream proc) err err-enc)
                                    prev
                                    cmd)
                {::input-failure (feed proc prev opts)
                 ::until-exit? (#{destroy destroy-tree} shutdown)})]
    (when shutdown
      (swap! @shutdown-calls assoc proc #(shutdown child)))
    (when-let [exit-fn (:exit-fn opts)]
      (future (exit-fn @child)))
    child))

(defn process*
  "Like process, for what parse-args gives."
  [{:keys [prev cmd] :as parsed}]
  (let [opts (complete-options parsed)]
    (launch (builder cmd opts) prev opts)))

(defn process
  "Starts a program and gives a map of :proc (the java.lang.Process), :cmd, and its streams :in, :out
  and :err. Dereferencing that waits for the end, and adds :exit.

  The arguments are an optional process whose output becomes the input, an optional map of options,
  and the command. Its first string is split by tokenize, and the others are not.

  :in                a string, bytes, a File, a Path, a stream or a reader; or :inherit
  :out, :err         :string or :bytes to collect it; a file, stream or writer to send it to; :inherit;
                     :discard; or :write or :append, with :out-file or :err-file. :err may be :out.
  :in-enc, :out-enc, :err-enc    charsets, by default UTF-8
  :inherit           true to make :inherit the default of all three
  :dir               the working folder
  :env, :extra-env   a map that replaces the environment, and one that adds to it
  :cmd               the command, as a vector
  :pre-start-fn      is called with a map of :cmd before the start
  :exit-fn           is called with the process when it has ended
  :shutdown          is called with the process when this program exits"
  {:arglists '([opts? & args])}
  [& args]
  (process* (parse-args args)))

(defn- keep-unread-output
  "A program cannot end while its pipe is full. So until it ends, or someone turns out to be reading
  its output, that is moved into the stream's own buffer."
  [{:keys [proc out]}]
  (when (instance? java.io.FileInputStream out)
    (loop [kept 0]
      (let [[before after] (framelet.rt.host/make-room-in-pipe out)]
        (when (and before
                   (<= kept before)
                   (or (< before after) (not (.waitFor proc 1 TimeUnit/MILLISECONDS))))
          (recur after))))))

(defn- remaining-bytes
  "The program may have read the stream and closed it."
  [stream]
  (try (.readAllBytes stream) (catch IOException _ (byte-array 0))))

(defn check
  "Waits for the process and gives it. If its status is not 0, throws an ExceptionInfo whose data is
  the process, and whose message is its error output if that was not sent elsewhere."
  [proc]
  (let [unread (when (instance? InputStream (:err proc)) (future (remaining-bytes (:err proc))))
        _ (keep-unread-output proc)
        {:keys [exit cmd] :as ended} @proc
        ended (cond-> ended unread (assoc :err (io/input-stream @unread)))
        message (if unread (String. @unread "UTF-8") (:err ended))]
    (when-not (zero? exit)
      (throw (ex-info (if (and (string? message) (not (str/blank? message)))
                        message
                        (str (pr-str cmd) " exited with status " exit))
                      (assoc ended :type ::error))))
    ended))

(defn- parse-with-defaults [args defaults]
  (update (parse-args args) :opts #(merge defaults %)))

(defn sh
  "Like process, but waits for the end, and by default collects :out and :err as strings. It does not
  throw if the program fails."
  {:arglists '([opts? & args])}
  [& args]
  @(process* (parse-with-defaults args {:in "" :out :string :err :string})))

(defn shell
  "Like process, but waits for the end, and by default shares this program's input and output. It
  throws if the program fails, unless the options have :continue."
  {:arglists '([opts? & args])}
  [& args]
  (let [parsed (parse-with-defaults args
                                    {:in :inherit :out :inherit :err :inherit :shutdown destroy-tree})
        child (process* parsed)]
    (if (:continue (:opts parsed)) @child (check child))))

(defn exec
  "Runs a command in place of this program, and so never returns. It takes :env, :extra-env, :escape,
  :pre-start-fn and :cmd as process does, and :arg0, the name that the program is to see as its own."
  {:arglists '([opts? & args])}
  [& args]
  (let [{:keys [cmd opts]} (parse-args args)
        {:keys [arg0 pre-start-fn] :as opts} (merge *defaults* opts)
        prepared (builder cmd (select-keys opts [:env :extra-env :escape]))
        [program & more :as cmd] (vec (.command prepared))]
    (when pre-start-fn
      (pre-start-fn {:cmd cmd}))
    (framelet.rt.host/replace-process program
                                      (cons (or arg0 program) more)
                                      (for [[variable value] (.environment prepared)] (str variable "=" value)))))

(defn- process-of-values
  "Among the values of $, only those at the start may be a process and options."
  [form-options values]
  (let [[leading words] (split-with map? values)]
    (process* (parse-with-defaults (conj (vec leading) (mapv str words)) form-options))))

(defmacro $
  "Like process, with the words of the command written bare. ~x and a list are evaluated, and ~@xs
  gives several words. Options are a map before the words, or the form's metadata."
  {:arglists '([opts? & args])}
  [& args]
  (let [called? #(and (seq? %1) (= %2 (first %1)))]
    `(#'process-of-values ~(dissoc (meta &form) :line :column :file)
                          (concat ~@(for [word args]
                                      (cond
                                        (called? word `unquote) [(second word)]
                                        (called? word `unquote-splicing) (second word)
                                        (or (seq? word) (map? word)) [word]
                                        :else [(str word)]))))))

;;; Pipelines

(defn pb
  "Takes the arguments of process, and gives a map for start or pipeline. Its :pb is the
  ProcessBuilder. Given such a map first, it makes a pipeline that `start` starts."
  [& args]
  (let [{:keys [prev cmd] :as parsed} (parse-args args)
        opts (complete-options parsed)]
    {:pb (builder cmd opts) :opts opts :prev prev}))

(defn- start-after [prev {:keys [pb opts]}]
  (launch pb prev (assoc opts :in (:out prev))))

(defn start
  "Starts what pb gave. The output of a pipeline is not collected as a string or as bytes."
  [{:keys [pb opts prev] :as last-builder}]
  (if (builder? prev)
    (start-after (start prev) (update-in last-builder [:opts :out] #(when-not (#{:string :bytes} %) %)))
    (launch pb prev opts)))

(defn pipeline
  "Starts what pb gave, each reading the output of the one before, and gives a vector of the
  processes. Given a process, it gives the vector of those that lead up to it."
  [head & more]
  (if (process? head)
    (vec (reverse (take-while some? (iterate :prev head))))
    (vec (reductions start-after (start head) more))))
