(ns clojure.java.process
  "Starts other programs, and gives access to their streams and exit status."
  (:require [clojure.java.io :as io])
  (:import [java.lang ProcessBuilder$Redirect]))

(defn to-file
  "Gives a value for :out or :err that writes to the file f, or with :append true adds to it."
  [f & {:keys [append]}]
  (if append
    (ProcessBuilder$Redirect/appendTo (io/file f))
    (ProcessBuilder$Redirect/to (io/file f))))

(defn from-file
  "Gives a value for :in that reads from the file f."
  [f]
  (ProcessBuilder$Redirect/from (io/file f)))

(defn- redirect [target]
  (case target
    (nil :pipe) ProcessBuilder$Redirect/PIPE
    :inherit ProcessBuilder$Redirect/INHERIT
    :discard ProcessBuilder$Redirect/DISCARD
    target))

(defn- options-and-command [arguments]
  (if (map? (first arguments))
    [(first arguments) (rest arguments)]
    [{} arguments]))

(defn start
  "Starts the program that the strings name, with no shell between, and gives its Process. A map of
  options may come first:

  :in         :pipe (the default), :inherit or a from-file
  :out        :pipe (the default), :inherit, :discard or a to-file
  :err        the same, or :stdout to go wherever :out goes
  :dir        the folder to run it in
  :env        a map of strings to add to its environment
  :clear-env  if true, it inherits no environment"
  [& opts+args]
  (let [[{:keys [in out err dir env clear-env]} command] (options-and-command opts+args)
        builder (doto (ProcessBuilder. (vec command))
                  (.directory (io/as-file dir))
                  (.redirectInput (redirect in))
                  (.redirectOutput (redirect out)))]
    (if (= err :stdout)
      (.redirectErrorStream builder true)
      (.redirectError builder (redirect err)))
    (when clear-env
      (.clear (.environment builder)))
    (.putAll (.environment builder) (or env {}))
    (.start builder)))

(defn stdin
  "Gives the OutputStream that feeds the process."
  [process]
  (.getOutputStream process))

(defn stdout
  "Gives the InputStream of what the process prints."
  [process]
  (.getInputStream process))

(defn stderr
  "Gives the InputStream of the process's error output."
  [process]
  (.getErrorStream process))

(defn- status-within
  "The exit status, or nil if the process still runs after so many milliseconds."
  [process milliseconds]
  (when (.waitFor process milliseconds java.util.concurrent.TimeUnit/MILLISECONDS)
    (long (.exitValue process))))

(defn exit-ref
  "Gives a reference whose deref, which may have a timeout, waits for the process's exit status."
  [process]
  (reify
    clojure.lang.IDeref
    (deref [_] (status-within (doto process .waitFor) 0))

    clojure.lang.IBlockingDeref
    (deref [_ milliseconds otherwise] (or (status-within process milliseconds) otherwise))))

(defn ^:no-doc io-task
  "Calls f on another thread, with this thread's dynamic bindings. Gives a future of its result."
  [f]
  (future-call f))

(defn exec
  "Runs a program as start does, waits for it, and gives what it printed. Its error output is
  inherited unless :err says otherwise. Throws if its exit status is not 0."
  [& opts+args]
  (let [[options command] (options-and-command opts+args)
        process (apply start (merge {:err :inherit} options) command)
        output (slurp (stdout process))
        status @(exit-ref process)]
    (when-not (zero? status)
      (throw (RuntimeException. (str "Process failed with exit=" status))))
    output))
