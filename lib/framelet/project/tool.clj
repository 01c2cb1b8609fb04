;; Asking a project's own tool, `clojure` or `lein`, for a classpath, and remembering what it said.
;;
;; An answer holds until one of the files that the tool reads changes, or something that it listed is
;; deleted. A failure is remembered too, but only for a while, since its cause may be the network.

(ns ^:no-doc framelet.project.tool
  (:require [clojure.edn :as edn]
            [clojure.string :as string]
            [framelet.base.files :as files]
            [framelet.base.text :as text]
            [framelet.project.config :as config])
  (:import [java.io File FileInputStream IOException]
           [java.security MessageDigest]))

(def ^:private quiet-ms 1000)
(def ^:private failure-lifetime-ms (* 10 60 1000))
(def ^:private cause-lines 8)
(def ^:private cache-kind {:name "a cached classpath" :start #"" :private? true})

(defn find-program
  "The path of the program of this name on the PATH, or nil. A link to framelet itself does not count."
  [name]
  (some (fn [folder]
          (let [file (File. (if (empty? folder) "." folder) name)]
            (when (and (.isFile file)
                       (.canExecute file)
                       (not= (.getCanonicalPath file) (.getCanonicalPath (File. "/proc/self/exe"))))
              (str file))))
        (some-> (config/variable "PATH") (string/split #":"))))

;;; Running it

(defn- title [[program & arguments]]
  (str "`" (text/cut (string/join " " (cons (.getName (File. program)) arguments)) 80) "`"))

(defn- await-aloud
  "Waits for the process. Once that is slow, says so and passes on what the tool writes in its log."
  [process command log]
  (let [ended-within? #(.waitFor process % java.util.concurrent.TimeUnit/MILLISECONDS)]
    (when-not (ended-within? quiet-ms)
      (text/complain "asking " (title command) " for the dependencies; its answer will be kept")
      (with-open [in (FileInputStream. log)]
        (while (not (ended-within? 200))
          (doto System/err (.write (.readAllBytes in)) .flush))))
    (.exitValue process)))

(defn- cause
  "The part of a tool's complaints that says what went wrong."
  [output]
  (->> (string/split-lines output)
       (remove #(re-find #"^\s*$|^\s+(at |\.\.\. )|^(Downloading|Retrieving|Cloning|Checking out)\b" %))
       (take cause-lines)
       (map #(str "\n  " (text/cut % 400)))
       string/join))

(defn- ask
  "Runs the command. Gives its :paths, or the :failure in words."
  [command]
  (let [out (File/createTempFile "framelet" ".out")
        log (File/createTempFile "framelet" ".log")]
    (try
      (let [process (-> (ProcessBuilder. (vec command)) (.redirectOutput out) (.redirectError log) .start)
            _ (.close (.getOutputStream process))
            status (await-aloud process command log)
            answer (last (remove string/blank? (string/split-lines (slurp out))))]
        (if (and (zero? status) answer)
          {:paths (string/split answer #":")}
          {:failure (str (title command)
                         (if (zero? status) " printed no classpath." (str " failed with status " status "."))
                         (cause (str (slurp log) "\n" (slurp out))))}))
      (catch IOException e
        {:failure (str (title command) " could not be run: " (ex-message e))})
      (finally
        (.delete out)
        (.delete log)))))

;;; The cache

(defn- digest [value]
  (let [bytes (.digest (MessageDigest/getInstance "SHA-256") (.getBytes (pr-str value) "UTF-8"))]
    (.toString (BigInteger. 1 bytes) 36)))

(defn- state-of [path]
  (let [file (File. path)]
    [path (cond
            (not (.isFile file)) nil
            (string/ends-with? path ".jar") [(.length file) (.lastModified file)]
            :else (config/text-of file))]))

(defn- cache-file [command]
  (File. (or (config/variable "XDG_CACHE_HOME") (config/in-home ".cache"))
         (str "framelet/classpath-" (digest [(.getAbsolutePath (File. "")) command]) ".edn")))

(defn- exists? [path]
  (.exists (File. path)))

(defn- surroundings
  "What a user changes in order to mend a failure, besides the project's files."
  []
  (digest (conj (mapv config/variable ["PATH" "JAVA_HOME" "JAVA_CMD" "http_proxy" "https_proxy"])
                (state-of (config/in-home ".m2/settings.xml")))))

(defn- recall [file stamp]
  (let [{:keys [time present failure] :as answer}
        (when (.isFile file)
          (try (edn/read-string (config/text-of file)) (catch Exception _ nil)))]
    (when (and (= stamp (:stamp answer))
               (if failure
                 (and (<= 0 (- (System/currentTimeMillis) time) failure-lifetime-ms)
                      (= (surroundings) (:surroundings answer)))
                 (every? exists? present)))
      answer)))

(defn- remember! [file stamp answer]
  (let [fetched (filter #(and (string/starts-with? % "/") (exists? %)) (:paths answer))]
    (try
      (.mkdirs (.getParentFile file))
      (files/save file cache-kind
                  (pr-str (assoc answer
                                 :stamp stamp
                                 :time (System/currentTimeMillis)
                                 :surroundings (surroundings)
                                 :present (vec fetched))))
      ;; Without a cache the tool is just asked again.
      (catch IOException _ nil))))

(defn classpath
  "The classpath that the program `name` prints when given arguments, and which depends on files. nil
  if it is not installed, or if it fails, which is said on standard error. With force?, it is asked
  whatever is remembered, and is given force-arguments first."
  [{:keys [name arguments files force? force-arguments]}]
  (when-let [program (find-program name)]
    (binding [*print-length* nil *print-level* nil *print-meta* false]
      (let [file (cache-file (cons program arguments))
            states (mapv state-of files)
            recalled (when-not force? (recall file (digest states)))
            {:keys [paths failure] :as answer}
            (or recalled (ask (concat [program] (when force? force-arguments) arguments)))]
        (when-not recalled
          ;; At its first run, a tool writes the user's own file.
          (remember! file (digest (mapv #(if (second %) % (state-of (first %))) states)) answer))
        (when failure
          (text/complain failure (when recalled "\nThat was its last answer: -Sforce asks again.")))
        paths))))

(defn advice
  "What to say of a missing namespace when file's libs could not be had from the program `name`."
  [name file libs paths]
  (str " " file " needs " (text/cut (string/join ", " (sort libs)) 300)
       (if (find-program name)
         (str ", which `" name "` could not supply. Mend that")
         (str ", which only the `" name "` command can fetch. Install it"))
       ", or pass the jars yourself: -cp " (string/join ":" paths) ":FILE.jar"))
