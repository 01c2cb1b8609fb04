;; Looking things up from a REPL: documentation, source, names and stacks.
(ns clojure.repl
  "Tools for use at a REPL."
  (:require [clojure.main :as main]
            [clojure.string :as string]))

;;; Documentation

(def ^:private special-forms
  '{. {:forms [(.member instance args*) (Class/member args*) (. instance-or-class member args*)]
       :url "java_interop#dot"
       :doc "Calls a method, or reads a field, of an object or a class."}
    def {:forms [(def symbol doc-string? init?)]
         :doc "Makes or finds the var of that name in the current namespace, sets its root to init if
  that is given, and gives the var. The symbol's metadata becomes the var's."}
    do {:forms [(do exprs*)]
        :doc "Runs its forms one after another. Its value is the last one's, or nil without any."}
    if {:forms [(if test then else?)]
        :doc "Evaluates then unless test is nil or false, in which case it evaluates else."}
    new {:forms [(Class. args*) (new Class args*)]
         :url "java_interop#new"
         :doc "Makes an instance of the class from the arguments."}
    quote {:forms [(quote form)]
           :doc "Gives form as data, without evaluating it. 'form is short for this."}
    recur {:forms [(recur exprs*)]
           :doc "Starts the nearest loop or function again with these values, using no stack. It must
  be in tail position."}
    set! {:forms [(set! var-symbol expr) (set! field expr) (set! (.-field instance) expr)]
          :url "vars#set"
          :doc "Changes this thread's binding of a dynamic var, or a mutable field."}
    throw {:forms [(throw expr)]
           :doc "Throws the value of expr, which must be a Throwable."}
    try {:forms [(try expr* catch-clause* finally-clause?)]
         :doc "Evaluates the expressions. If they throw, the first (catch Class name expr*) whose class
  fits gives the value instead. A (finally expr*) runs last, whatever happens."}
    var {:forms [(var symbol)]
         :doc "Gives the var that the symbol names, instead of its value. #'symbol is short for this."}})

(def ^:private documented-under '{& fn, catch try, finally try})

(defn- special-form-entry [name]
  (some-> (special-forms name) (assoc :name name :special-form true)))

(defn- namespace-entry [ns]
  {:name (ns-name ns) :doc (:doc (meta ns))})

(defn- print-doc [{:keys [ns name forms arglists special-form macro doc] :as entry}]
  (println "-------------------------")
  (println (str (when ns (str (ns-name ns) "/")) name))
  (doseq [form forms]
    (println " " (pr-str form)))
  (some-> arglists prn)
  (cond
    special-form (println "Special Form")
    macro (println "Macro"))
  (when doc
    (println " " doc))
  (when-let [page (and special-form (:url entry (str "special_forms#" name)))]
    (println (str "\n  Please see http://clojure.org/" page))))

(defn- doc-entry [name]
  (when (symbol? name)
    (let [name (documented-under name name)]
      (or (special-form-entry name)
          (some-> (find-ns name) namespace-entry)
          (let [target (resolve name)]
            (when (var? target) (meta target)))))))

(defmacro doc
  "Prints the documentation of the var, namespace or special form of that name."
  [name]
  `(some-> (#'doc-entry '~name) (#'print-doc)))

(defn- documented-entries
  "Those of the vars, then of the namespaces, then of the special forms."
  []
  (let [namespaces (all-ns)]
    (-> []
        (into (mapcat #(map (comp meta val) (sort-by key (ns-interns %)))) namespaces)
        (into (map namespace-entry) namespaces)
        (into (map (comp special-form-entry key)) special-forms)
        (->> (filter (comp string? :doc))))))

(defn- entry-matches? [pattern entry]
  (some #(re-find pattern (str (% entry))) [:name :doc]))

(defn find-doc
  "Prints the documentation of everything whose name or docstring has a match of the regex."
  [re-string-or-pattern]
  (->> (documented-entries)
       (filter (partial entry-matches? (re-pattern re-string-or-pattern)))
       (run! print-doc)))

;;; Names

(defn apropos
  "Gives the sorted, qualified names of the public vars, in all loaded namespaces, whose name
  contains the string or has a match of the regex."
  [str-or-pattern]
  (let [matches? (if (instance? java.util.regex.Pattern str-or-pattern)
                   (fn [name] (re-find str-or-pattern name))
                   (fn [name] (string/includes? name (str str-or-pattern))))]
    (sort (for [ns (all-ns)
                name (map str (keys (ns-publics ns)))
                :when (matches? name)]
            (symbol (str (ns-name ns)) name)))))

(defn dir-fn
  "Gives the sorted names of the public vars of a namespace, which may be named by an alias."
  [ns]
  (sort (keys (ns-publics (get (ns-aliases *ns*) ns ns)))))

(defmacro dir
  "Prints the sorted names of the public vars of a namespace."
  [nsname]
  `(run! println (dir-fn '~nsname)))

;;; Source

(defn- file-text [path]
  (or (framelet.rt.host/resource-text path)
      (when (.isFile (java.io.File. path))
        (slurp path))))

(defn- first-form-text [text ns]
  (binding [*ns* ns
            *read-eval* false
            *default-data-reader-fn* tagged-literal]
    (second (read+string {:read-cond :preserve :eof nil}
                         (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. text))))))

(defn- kept-text
  "The text of the form that made v's function, for one that came from a context file, without its
  source file. What was typed at a REPL has no source, as on the JVM."
  [v]
  (let [place (when (var? v) (framelet.rt.host/function-place (.getRawRoot v)))
        {:keys [text start end]} (meta place)]
    (when (and (= (:line (meta v)) (:line place)) (re-find #"\.cljc?$" (str (:file place))))
      (subs text start end))))

(defn source-fn
  "Gives the text of the form that defined the var named x. It is nil for a builtin, which is written
  in C, and for a var whose file cannot be found."
  [x]
  (let [{:keys [file line ns]} (meta (resolve x))]
    (if-let [text (and file line (file-text file))]
      (not-empty (first-form-text (string/join "\n" (drop (dec line) (string/split-lines text)))
                                  ns))
      (kept-text (resolve x)))))

(defmacro source
  "Prints the text of the form that defined the var named n."
  [n]
  `(println (or (source-fn '~n) "Source not found")))

;;; Stacks

(defn demunge
  "Gives the Clojure spelling of a function's name in a stack trace."
  [fn-name]
  (main/demunge fn-name))

(defn root-cause
  "Gives the innermost cause of t, stopping at a compiler error that knows its file."
  [t]
  (main/root-cause t))

(defn stack-element-str
  "Gives a StackTraceElement as text, with Clojure's spelling of a function's name."
  [el]
  (main/stack-element-str el))

(defn- print-exception [exception depth]
  (when (contains? #{:read-source :macro-syntax-check :macroexpansion :compile-syntax-check :compilation}
                   (:clojure.error/phase (ex-data exception)))
    (println "Note: The following stack trace applies to the reader or compiler, your code was not"
             "executed."))
  (println (str (.getSimpleName (class exception)) " " (ex-message exception)
                (some->> (ex-data exception) pr-str (str " "))))
  (doseq [element (take depth (.getStackTrace exception))]
    (println (str "\t" (stack-element-str element)))))

(defn- depth-beyond
  "How many calls of cause's stack to show: those that outer lacks, and two that they share."
  [cause outer]
  (+ 2 (- (count (.getStackTrace cause)) (count (.getStackTrace outer)))))

(defn pst
  "Prints an exception, its stack down to depth (12 by default) and its causes, on *err*. With no
  exception, prints the root cause of *e."
  ([] (pst 12))
  ([e-or-depth]
   (if (instance? Throwable e-or-depth)
     (pst e-or-depth 12)
     (some-> *e root-cause (pst e-or-depth))))
  ([e depth]
   (binding [*out* *err*]
     (print-exception e depth)
     (doseq [[outer cause] (partition 2 1 (#'clojure.core/cause-chain e))]
       (println "Caused by:")
       (print-exception cause (min depth (depth-beyond cause outer)))))))

;;; Interrupts

(defn thread-stopper
  "Gives a function of a message that interrupts the thread, by default the current one."
  ([] (thread-stopper (Thread/currentThread)))
  ([thread] (fn [_message] (.interrupt thread))))

(defn set-break-handler!
  "With no argument does nothing, since Ctrl-C already interrupts an evaluation. A handler of the
  program's own needs a JVM, so passing one throws."
  ([] nil)
  ([f] (#'clojure.core/needs-jvm "A handler for Ctrl-C")))
