(ns clojure.java.shell
  "Runs another program and collects what it prints."
  (:require [clojure.java.io :as io])
  (:import [java.io IOException]))

(def ^:dynamic *sh-dir*
  "The folder that sh runs in when it is given no :dir; nil for the current one."
  nil)

(def ^:dynamic *sh-env*
  "The environment that sh gives when it is given no :env; nil for this process's."
  nil)

(defmacro with-sh-dir
  "Runs forms with dir as the default :dir of sh."
  [dir & forms]
  `(binding [*sh-dir* ~dir] ~@forms))

(defmacro with-sh-env
  "Runs forms with env as the default :env of sh."
  [env & forms]
  `(binding [*sh-env* ~env] ~@forms))

(defn- variables
  "env is a map, or NAME=VALUE strings."
  [env]
  (if (map? env)
    (for [[variable value] env] [(name variable) (str value)])
    (map #(rest (re-matches #"(?s)([^=]*)=?(.*)" %)) env)))

(defn- start [command dir env]
  (let [builder (.directory (ProcessBuilder. (vec command)) (io/as-file dir))]
    (when env
      (.clear (.environment builder))
      (doseq [[variable value] (variables env)]
        (.put (.environment builder) variable value)))
    (.start builder)))

(defn- feed [process in encoding]
  (try
    (with-open [stream (.getOutputStream process)]
      (when in
        (io/copy in stream :encoding encoding)))
    (catch IOException e
      ;; A program is free to stop reading before the end of its input.
      (when-not (= "Broken pipe" (ex-message e))
        (throw e)))))

(defn- collect [stream encoding]
  (with-open [stream stream]
    (if (= encoding :bytes)
      (.readAllBytes stream)
      (slurp stream :encoding encoding))))

(defn sh
  "Runs the program that the leading strings name, with no shell between, and waits for it. Gives a
  map of :exit, its status, and :out and :err, what it printed. Options may follow the strings:

  :in       its input: anything that clojure.java.io/copy reads
  :in-enc   the charset for text given as :in, by default UTF-8
  :out-enc  the charset of :out, by default UTF-8; or :bytes for a byte array
  :env      its whole environment, as a map
  :dir      the folder to run it in"
  [& args]
  (let [[command options] (split-with string? args)
        {:keys [in in-enc out-enc env dir]
         :or {in-enc "UTF-8" out-enc "UTF-8" env *sh-env* dir *sh-dir*}} (apply hash-map options)
        process (start command dir env)
        fed (future (feed process in in-enc))
        err (future (collect (.getErrorStream process) "UTF-8"))
        out (collect (.getInputStream process) out-enc)
        exit (.waitFor process)]
    (when in
      @fed)
    {:exit exit :out out :err @err}))
