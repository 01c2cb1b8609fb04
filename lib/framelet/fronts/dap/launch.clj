;; From the arguments of a launch request to a running program, connected to the adapter.

(ns ^:no-doc framelet.fronts.dap.launch
  (:require [clojure.string :as string]
            [framelet.fronts.dap.editor :as editor]
            [framelet.fronts.dap.lines :as lines]
            [framelet.fronts.dap.wire :as wire :refer [optional refuse]])
  (:import [java.io File FileInputStream]))

(def ^:private targets [:program :main :tests :context :recording])
(def ^:private connect-poll-ms 20)
(def ^:private terminal-patience-ms 30000)

;;; The plan

(defn- working-folder [arguments]
  (let [folder (.getAbsoluteFile (File. (or (optional arguments :cwd :string) "")))]
    (when-not (.isDirectory folder)
      (refuse "\"cwd\" is " folder ", which is not a folder."))
    folder))

(defn- existing-file [arguments key folder]
  (let [path (str (.normalize (.resolve (.toPath folder) (wire/required arguments key :string))))]
    (when-not (.isFile (File. path))
      (refuse "\"" (name key) "\" is " path ", which is not a file."))
    path))

(defn- saved-kind
  ":context or :recording, if a file's header says that it is one."
  [path]
  (with-open [in (FileInputStream. path)]
    (some-> (re-find #"^\x89FRAMLET(context|recording)" (String. (.readNBytes in 32) "ISO-8859-1"))
            second
            keyword)))

(defn- script [path words]
  (let [start (first (lines/form-starts (slurp path)))]
    {:operands (cons path words) :path path :entry (when start (str path ":" (:line start)))}))

(defn- target
  "The :operands of the command line and the place of the :entry, or else the file to :open."
  [arguments folder]
  (let [[key & others] (filter #(some? (% arguments)) targets)
        words (optional arguments :args :strings)]
    (when (or (nil? key) others)
      (refuse "A launch needs just one of " (string/join ", " (map #(pr-str (name %)) targets)) "."))
    (case key
      :main (let [ns (optional arguments :main :string)]
              {:operands (list* "-m" ns words) :entry (str ns "/-main")})
      :tests {:operands (list* "test" "--" (optional arguments :tests :strings))}
      (let [path (existing-file arguments key folder)]
        (if-let [kind (if (= :program key) (saved-kind path) key)]
          {:open {:kind kind :path path}}
          (script path words))))))

(defn- environment [arguments]
  (into {}
        (for [[variable value] (optional arguments :env :object)]
          [(subs (str variable) 1) (some-> value str)])))

(defn- alias-options [arguments]
  (for [alias (optional arguments :aliases :strings)]
    (str "-A:" (string/replace alias #"^:" ""))))

(defn plan
  "Checks a launch's arguments. Gives :command, :cwd, :env, :terminal and the :settings that the
  program is sent. options are words for its command line."
  [arguments options]
  (let [folder (working-folder arguments)
        {:keys [operands path entry open]} (target arguments folder)
        debug? (not (optional arguments :noDebug :boolean))]
    {:command (concat [(.getCanonicalPath (File. "/proc/self/exe"))]
                      options
                      (some->> (optional arguments :classpath :string) (list "-cp"))
                      (alias-options arguments)
                      (optional arguments :options :strings)
                      (when debug? ["--debug"])
                      ["--dap-adapter" (str (.pid (java.lang.ProcessHandle/current)))]
                      operands)
     :cwd (str folder)
     :env (environment arguments)
     :terminal (case (optional arguments :console :string)
                 (nil "internalConsole") nil
                 "integratedTerminal" "integrated"
                 "externalTerminal" "external"
                 (refuse "\"console\" must be internalConsole, integratedTerminal or externalTerminal."))
     :settings {:open open
                :paths (remove nil? [(str (.normalize (.toPath folder))) path])
                :entry (when (and debug? (optional arguments :stopOnEntry :boolean)) entry)
                :record (and debug? (optional arguments :record :boolean))}}))

;;; Starting

(defn- start-process [{:keys [command cwd env]}]
  (let [builder (.directory (ProcessBuilder. (vec command)) (File. cwd))]
    (doseq [[variable value] env]
      (if value
        (.put (.environment builder) variable value)
        (.remove (.environment builder) variable)))
    (let [process (.start builder)]
      (.close (.getOutputStream process))
      (editor/show-output! (.getInputStream process) "stdout")
      (editor/show-output! (.getErrorStream process) "stderr")
      process)))

(defn- start-in-terminal [{:keys [command cwd env terminal]}]
  (editor/send! {:type "request"
                 :command "runInTerminal"
                 :arguments {:kind terminal :title "framelet" :cwd cwd :args command :env env}})
  nil)

(defn- await-connection [listener process]
  (if process
    (loop []
      (let [was-alive? (.isAlive process)]
        (or (framelet.rt.debug/accept-connection listener connect-poll-ms)
            (when was-alive? (recur)))))
    (framelet.rt.debug/accept-connection listener terminal-patience-ms)))

(defn start
  "Carries out a plan. Gives the :process, unless the editor runs that in a terminal, and the
  :connection, unless the program never made one."
  [plan]
  (let [{:keys [listener path]} (framelet.rt.debug/listen-for-attach)
        file (doto (File. path) .deleteOnExit)]
    (try
      (let [process (if (:terminal plan) (start-in-terminal plan) (start-process plan))]
        {:process process :connection (await-connection listener process)})
      (finally
        (.delete file)
        (.close listener)))))
