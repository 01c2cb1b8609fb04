;; What programs use of clojure.main: describing errors, and building a REPL of their own. The
;; framelet command and its REPL are in cli/, and do not come through here.
(ns clojure.main
  "Error messages as a REPL shows them, and a REPL that programs can adapt."
  (:refer-clojure :exclude [with-bindings]))

;;; Describing errors

(defn demunge
  "Gives the Clojure spelling of a function's name in a stack trace."
  [fn-name]
  (framelet.rt/demunge fn-name))

(defn root-cause
  "Gives the innermost cause of t, stopping at a compiler error that knows its file."
  [t]
  (let [chain (#'clojure.core/cause-chain t)
        located? (fn [exception]
                   (and (instance? clojure.lang.Compiler$CompilerException exception)
                        (not= "NO_SOURCE_FILE" (:clojure.error/source (ex-data exception)))))]
    (or (first (filter located? chain)) (peek chain))))

(defn- clojure-file? [file]
  (boolean (and file (re-find #"\.cljc?$|^NO_SOURCE_FILE$|^REPL$" file))))

(defn stack-element-str
  "Gives a StackTraceElement as text, with Clojure's spelling of a function's name."
  [el]
  (str (if (or (clojure-file? (.getFileName el)) (= "invoke" (.getMethodName el)))
         (demunge (.getClassName el))
         (str (.getClassName el) "." (.getMethodName el)))
       " (" (.getFileName el) ":" (.getLineNumber el) ")"))

(defn- real-file [file]
  (when-not (contains? #{"NO_SOURCE_FILE" "NO_SOURCE_PATH" "REPL"} file)
    file))

(defn- without-nils [m]
  (into {} (remove (fn [entry] (nil? (val entry)))) m))

(defn- compile-time-place
  "The data of a compiler error, with its :source cut to a file name and kept whole as :path."
  [data]
  (let [path (real-file (:clojure.error/source data))]
    (assoc data
           :clojure.error/source (some->> path (re-find #"[^/]*$"))
           :clojure.error/path path)))

(defn- run-time-place
  "Where the innermost call outside the runtime was, given the :trace of Throwable->map."
  [trace]
  (let [runtime? (fn [[class-name _ _ line]]
                   (or (neg? line) (re-find #"^clojure\.(core|main|lang)\b|^java\." (str class-name))))]
    (when-let [[class-name method file line] (first (remove runtime? trace))]
      #:clojure.error{:line line
                      :source (real-file file)
                      :symbol (if (or (clojure-file? file) (= 'invoke method))
                                (symbol (demunge (str class-name)))
                                (symbol (str class-name) (str method)))})))

(defn ex-triage
  "Picks out of the result of Throwable->map what a message needs. The keys are in the namespace
  clojure.error: :phase always, and where known :class, :cause, :symbol, :source, :path, :line and
  :column."
  [datafied-throwable]
  (let [{:keys [via trace phase] :or {phase :execution}} datafied-throwable
        {:keys [type message]} (last via)
        outer-data (:data (first via))]
    (without-nils
      (merge (case phase
               :read-source (compile-time-place (merge (:data (second via)) outer-data))
               (:execution :read-eval-result :print-eval-result) (run-time-place trace)
               (compile-time-place outer-data))
             #:clojure.error{:phase phase
                             :class (when (not= phase :read-source) type)
                             :cause message}))))

(defn ex-str
  "Gives the message of two lines for the result of ex-triage."
  [{:clojure.error/keys [phase source path line column symbol class cause] :as triage-data}]
  (let [simple-class (some->> class name (re-find #"[^.]*$"))
        kind (when-not (contains? #{nil "Exception" "RuntimeException"} simple-class)
               (str " (" simple-class ")"))
        subject (some-> symbol (str " "))
        place (str "(" (or path source "REPL") ":" (or line 1) (some->> column (str ":")) ")")]
    (str (case phase
           :read-source "Syntax error reading source at "
           :macro-syntax-check (str "Syntax error macroexpanding " subject "at ")
           :macroexpansion (str "Unexpected error" kind " macroexpanding " subject "at ")
           :compile-syntax-check (str "Syntax error" kind " compiling " subject "at ")
           :compilation (str "Unexpected error" kind " compiling " subject "at ")
           :read-eval-result (str "Error reading eval result" kind " at " subject)
           :print-eval-result (str "Error printing return value" kind " at " subject)
           (str "Execution error" kind " at " subject))
         place ".\n" (or cause "null") "\n")))

(defn err->msg
  "Gives the message that a REPL shows for the exception e."
  [e]
  (ex-str (ex-triage (Throwable->map e))))

(defn repl-caught
  "Prints the message for the exception e on *err*."
  [e]
  (binding [*out* *err*]
    (print (err->msg e))
    (flush)))

(defn repl-exception
  "Gives the root cause of throwable."
  [throwable]
  (root-cause throwable))

(defn report-error
  "Prints the message for t on *err*. With :target \"stderr\" the exception's data comes first; with
  \"file\", the default, that goes to a temporary file which the message names; \"none\" drops it."
  [t & {:keys [target] :or {target "file"} :as opts}]
  (let [data (Throwable->map t)
        triage (ex-triage data)
        message (ex-str triage)
        report (prn-str #:clojure.main{:message message :triage triage :trace data})]
    (binding [*out* *err*]
      (case target
        "stderr" (println (str report "\n" message))
        "file" (let [file (java.io.File/createTempFile "clojure-" ".edn")]
                 (spit file report)
                 (println (str message "\nFull report at:\n" file)))
        (println message)))))

;;; A REPL

(defmacro with-bindings
  "Evaluates the body with a thread binding for each var that code at a REPL commonly set!s."
  [& body]
  (let [settable '[*ns* *warn-on-reflection* *math-context* *print-meta* *print-length* *print-level*
                   *data-readers* *default-data-reader-fn* *compile-path* *command-line-args*
                   *unchecked-math* *assert*]]
    `(binding [~@(for [name settable, _ (range 2)] (symbol "clojure.core" (str name)))
               *print-namespace-maps* true, *1 nil, *2 nil, *3 nil, *e nil]
       ~@body)))

(defmacro with-read-known
  "Evaluates the body with *read-eval* true if it was :unknown."
  [& body]
  `(binding [*read-eval* (if (= :unknown *read-eval*) true *read-eval*)]
     ~@body))

(def repl-requires
  "What a REPL requires for its user when it starts."
  '[[clojure.repl :refer (source apropos dir pst doc find-doc)]
    [clojure.pprint :refer (pp pprint)]])

(defn repl-prompt
  "Prints the current namespace's name and an arrow."
  []
  (print (str (ns-name *ns*) "=> ")))

(defn skip-if-eol
  "Reads a newline from the pushback reader s if one is next. Gives :line-start if so, :stream-end at
  the end, and otherwise :body."
  [s]
  (let [unit (.read s)]
    (case unit
      -1 :stream-end
      10 :line-start
      (do (.unread s unit) :body))))

(defn skip-whitespace
  "Reads past blanks, commas and a comment on one line of the pushback reader s. Gives :line-start
  after the end of the line, :stream-end at the end of s, and :body where a form is next."
  [s]
  (loop [in-comment? false]
    (let [position (skip-if-eol s)]
      (if (not= :body position)
        position
        (let [c (char (.read s))]
          (cond
            (or in-comment? (= c \;)) (recur true)
            (or (= c \,) (Character/isWhitespace c)) (recur false)
            :else (do (.unread s (int c)) :body)))))))

(defn renumbering-read
  "Reads a form from a LineNumberingPushbackReader as if it began on line-number, or on the :line of
  its own metadata."
  [opts reader line-number]
  (let [[form text] (read+string opts reader)
        line (if (:clojure.core/eval-file (meta form)) (:line (meta form) line-number) line-number)]
    (read opts (doto (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. text))
                 (.setLineNumber line)))))

(defn repl-read
  "Reads the next form from *in*. Gives request-prompt instead at the end of a line, and request-exit
  at the end of the input."
  [request-prompt request-exit]
  (case (skip-whitespace *in*)
    :line-start request-prompt
    :stream-end request-exit
    (let [form (read {:read-cond :allow} *in*)]
      (skip-if-eol *in*)
      form)))

(defn- in-phase [phase f]
  (try
    (f)
    (catch framelet.lang.Uncaught cause
      (throw (if (instance? Exception cause)
               (ex-info nil {:clojure.error/phase phase} cause)
               cause)))))

(defn- repl-step
  "Reads, evaluates and prints once. Gives :exit, :prompt if the reader asked for one, or nil."
  [{:keys [read eval print caught]}]
  (let [request-prompt (Object.)
        request-exit (Object.)]
    (try
      (let [form (in-phase :read-source #(with-read-known (read request-prompt request-exit)))]
        (cond
          (identical? form request-exit) :exit
          (identical? form request-prompt) :prompt
          :else (let [value (eval form)]
                  (set! *3 *2)
                  (set! *2 *1)
                  (set! *1 value)
                  (in-phase :print-eval-result #(print value))
                  nil)))
      (catch framelet.lang.Uncaught thrown
        (caught thrown)
        (set! *e thrown)
        nil))))

(defn- at-line-start? []
  (or (not (instance? clojure.lang.LineNumberingPushbackReader *in*))
      (.atLineStart *in*)))

(defn repl
  "Runs a read-eval-print loop on *in* and *out* until the input ends. Each option is a function that
  replaces a step:

    :init         called once, first
    :need-prompt  tells whether to prompt after a form
    :prompt       prints the prompt
    :flush        flushes the output
    :read         like repl-read
    :eval         like eval
    :print        like prn
    :caught       takes what a step throws"
  [& options]
  (let [{:keys [init need-prompt prompt flush caught] :as steps}
        (merge {:init (fn []) :need-prompt at-line-start? :prompt repl-prompt :flush flush
                :read repl-read :eval eval :print prn :caught repl-caught}
               (apply hash-map options))]
    (with-bindings
      (binding [*repl* true]
        (try
          (init)
          (catch framelet.lang.Uncaught thrown
            (caught thrown)
            (set! *e thrown)))
        (loop [outcome :prompt]
          (when (not= :exit outcome)
            (when (or (= :prompt outcome) (need-prompt))
              (prompt)
              (flush))
            (recur (repl-step steps))))))))

;;; Scripts

(defn load-script
  "Evaluates the file at path. A path that starts with @ or @/ is looked for on the classpath."
  [path]
  (if-let [[_ resource] (re-matches #"@/?(.*?)(?:\.cljc?)?" path)]
    (load (str "/" resource))
    (load-file path)))

(defn- print-values [text]
  (let [reader (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. text))]
    (loop []
      (let [form (read {:read-cond :allow :eof reader} reader)]
        (when-not (identical? form reader)
          (some-> (eval form) prn)
          (recur))))))

(defn- run-arguments [[option value & more :as args]]
  (case option
    nil nil
    ("-e" "--eval") (do (print-values value) (recur more))
    ("-i" "--init") (do (load-script value) (recur more))
    ("-r" "--repl") (repl :init #(apply require repl-requires))
    ("-m" "--main") (do (set! *command-line-args* more)
                        (apply (requiring-resolve (symbol value "-main")) more))
    (do (set! *command-line-args* (next args))
        (if (= "-" option) (load-reader *in*) (load-script option)))))

(defn main
  "Runs command-line arguments inside this process: any number of `-e EXPR` and `-i FILE`, then
  `-m NS ARG...`, `-r` or `FILE ARG...`. With none, runs a REPL."
  [& args]
  (with-bindings
    (run-arguments (or args ["-r"]))
    (flush)))
