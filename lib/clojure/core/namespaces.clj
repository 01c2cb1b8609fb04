;; ns, and what its clauses stand for: require, use, refer and import.
(in-ns 'clojure.core)

(defn resolve
  "Gives the var or class that sym means in the current namespace, or nil. It is nil too if env, a
  map of locals such as &env, holds sym."
  ([sym] (ns-resolve *ns* sym))
  ([env sym] (ns-resolve *ns* env sym)))

(defn- load-error [& message-parts]
  (throw (new Exception (apply str message-parts))))

;;; refer

(defn- refer-names [ns names excluded renames]
  (doseq [name names]
    (when-not (contains? excluded name)
      (framelet.rt/refer-var (get renames name name) (framelet.rt/public-var ns name)))))

(defn- refer-with-options [ns-sym options]
  (let [ns (or (find-ns ns-sym) (load-error "No namespace: " ns-sym))
        wanted (or (:refer options) (:only options) :all)
        excluded (set (:exclude options))
        renames (:rename options)]
    (cond
      (sequential? wanted) (refer-names ns wanted excluded renames)
      (not= wanted :all) (load-error ":only/:refer value must be a sequential collection of symbols")
      (not= ns-sym 'clojure.core) (refer-names ns (keys (ns-publics ns)) excluded renames)
      :else (do (framelet.rt/refer-core (into excluded (keys renames)))
                (refer-names ns (keys renames) excluded renames)))))

(defn refer
  "Lets the current namespace use the public vars of another by their short names. The filters are
  `:only [names]`, `:exclude [names]` and `:rename {name new-name}`."
  [ns-sym & filters]
  (refer-with-options ns-sym (apply hash-map filters)))

(defmacro refer-clojure
  "Calls refer on the core namespace, with these filters."
  [& filters]
  `(refer '~'clojure.core ~@filters))

;;; require and use

(def ^:private ^:dynamic *loaded-libs*
  "A ref of a set, since tools that reload code alter it in a transaction."
  (ref #{}))

(def ^:private ^:dynamic *reloaded-libs*
  "Under :reload-all, an atom with the set of libraries that have been loaded again."
  nil)

(def ^:private ^:dynamic *loading-verbosely* false)

(defn loaded-libs
  "Gives a sorted set of the names of the libraries that have been loaded."
  []
  (into (sorted-set) @*loaded-libs*))

(defn- note-loaded [lib loaded?]
  (framelet.rt/run-transaction (fn [] (commute *loaded-libs* (if loaded? conj disj) lib)))
  nil)

(defn- announce [& parts]
  (when *loading-verbosely*
    ((resolve 'clojure.core/println) (apply str parts))))

(defn- load-lib-file
  "Loads lib. A library that fails on its first load leaves nothing behind, so it can be tried again."
  [lib path]
  (let [new? (not (framelet.rt/namespace-exists? lib))
        was-loaded? (contains? @*loaded-libs* lib)
        finished? (atom false)]
    (announce "(clojure.core/load \"" path "\")")
    (try
      (load path)
      (reset! finished? true)
      (note-loaded lib true)
      (finally
        (when-not @finished?
          (when new? (remove-ns lib))
          (note-loaded lib was-loaded?))))))

(defn- ensure-loaded [lib reload?]
  (let [path (framelet.rt/lib-path lib)]
    (framelet.rt/with-load-lock
      path
      (fn []
        (when (or reload? (not (contains? @(or *reloaded-libs* *loaded-libs*) lib)))
          (load-lib-file lib path)
          (some-> *reloaded-libs* (swap! conj lib)))))))

(defn- require-lib [lib {:keys [as as-alias use] :as options}]
  (let [refers? (or use (:refer options))]
    (cond
      (= lib 'clojure.core) nil
      (and as-alias (not as) (not refers?)) (create-ns lib)
      (:reload-all options) (binding [*reloaded-libs* (atom #{})] (ensure-loaded lib true))
      :else (ensure-loaded lib (:reload options)))
    (when (and (or as refers?) (not (find-ns lib)))
      (load-error "namespace '" lib "' not found after loading '" (framelet.rt/lib-path lib) "'"))
    (when as (alias as lib))
    (when as-alias (alias as-alias lib))
    (when refers? (refer-with-options lib options))))

(defn- prefixed-lib [prefix lib]
  (cond
    (not (symbol? lib)) (load-error "The name of a library must be a symbol, not " (pr-str lib))
    (nil? prefix) lib
    (some #{\.} (name lib)) (load-error "Found lib name '" lib "' containing period with prefix '"
                                        prefix "'.  lib names inside prefix lists must not contain"
                                        " periods")
    :else (symbol (str prefix "." lib))))

(defn- require-spec
  "spec is a name, [name options...], or a prefix followed by such specs."
  [prefix spec flags]
  (cond
    (not (sequential? spec)) (require-lib (prefixed-lib prefix spec) flags)

    (and (vector? spec) (or (nil? (second spec)) (keyword? (second spec))))
    (require-lib (prefixed-lib prefix (first spec)) (conj flags (apply hash-map (rest spec))))

    prefix (load-error "A prefix list cannot hold another: " (pr-str spec))
    :else (doseq [member (rest spec)]
            (require-spec (prefixed-lib nil (first spec)) member flags))))

(defn- require-specs [args flags]
  (let [flags (reduce (fn [flags arg] (if (keyword? arg) (assoc flags arg true) flags)) flags args)
        unknown (dissoc flags :reload :reload-all :verbose :require :use)
        specs (remove keyword? args)]
    (when (seq unknown)
      (apply load-error "Unsupported option(s) supplied:" (interleave (repeat " ") (keys unknown))))
    (when (empty? specs)
      (load-error "Nothing specified to load"))
    (binding [*loading-verbosely* (or *loading-verbosely* (:verbose flags))]
      (doseq [spec specs]
        (require-spec nil spec flags)))))

(defn require
  "Loads each library that is not loaded yet. The library my-app.main is the file my_app/main.clj or
  .cljc on the classpath. An argument is one of:

    name
    [name options...]      :as alias, :as-alias alias (which loads nothing), :refer [names] or :all
    (prefix specs...)      several libraries whose names start alike
    :reload                loads the libraries even if they are loaded
    :reload-all            and all that they require, too
    :verbose               prints each file as it loads

  A thread that needs a library which another is loading waits for it."
  [& args]
  (require-specs args {}))

(defn use
  "Like require, and then refers each library. Its options may include the filters of refer."
  [& args]
  (require-specs args {:use true}))

(defn requiring-resolve
  "Resolves a qualified symbol, first requiring its namespace if that is needed."
  [sym]
  (when-not (and (symbol? sym) (namespace sym))
    (throw (new IllegalArgumentException (str "Not a qualified symbol: " sym))))
  (let [lib (symbol (namespace sym))]
    ;; Taking the lock waits for a thread that has made the var but not yet given it a value.
    (or (framelet.rt/with-load-lock (framelet.rt/lib-path lib) (fn [] (resolve sym)))
        (do (require lib) (resolve sym)))))

;;; import

(defn- imported-class-names [spec]
  (cond
    (and (seq? spec) (= 'quote (first spec))) (imported-class-names (second spec))
    (symbol? spec) [(name spec)]
    (and (sequential? spec) (every? symbol? spec)) (mapv (fn [member] (str (first spec) "." member))
                                                         (rest spec))
    :else (bad-syntax "import requires a class name or (package names...), not " (pr-str spec))))

(defmacro import
  "Lets the current namespace use classes by their short names. Each argument is a class's full name
  or a list (package names...)."
  [& import-symbols-or-lists]
  (cons 'do (mapv (fn [class-name] (list 'framelet.rt/import-class class-name))
                  (mapcat imported-class-names import-symbols-or-lists))))

;;; ns

(defn- ns-clause-form [clause]
  (let [kind (when (sequential? clause) (first clause))
        operator (when (or (keyword? kind) (symbol? kind)) (name kind))]
    (case operator
      "gen-class" nil
      ("require" "use" "import" "refer" "refer-clojure" "load")
      (with-meta (cons (symbol "clojure.core" operator)
                       (mapv (fn [argument] (list 'quote argument)) (rest clause)))
                 (meta clause))
      (bad-syntax "Unsupported clause in ns: " (pr-str clause) ". A clause starts with :require,"
                  " :use, :import, :refer, :refer-clojure, :load or :gen-class"))))

(defmacro ns
  "Makes the named namespace the current one, creating it if need be, and refers clojure.core in it.
  Each of the clauses (:require ...), (:use ...), (:import ...), (:refer ...), (:load ...) and
  (:refer-clojure ...) does what the function of its name does, with its arguments quoted.
  (:gen-class) is ignored."
  {:arglists '([name docstring? attr-map? references*])}
  [name & references]
  (when-not (and (symbol? name) (nil? (namespace name)))
    (bad-syntax "The name of a namespace must be a simple symbol, not " (pr-str name)))
  (let [doc (when (string? (first references)) {:doc (first references)})
        references (if doc (next references) references)
        attributes (when (map? (first references)) (first references))
        forms (mapv ns-clause-form (if attributes (next references) references))
        metadata (merge (meta name) doc attributes)
        quoted-name (list 'quote (with-meta name nil))]
    `(do (in-ns ~quoted-name)
         ~@(when metadata [`(reset-meta! *ns* ~metadata)])
         ~@(when-not (some (fn [form] (= `refer-clojure (first form))) forms)
             ['(framelet.rt/refer-core)])
         ~@(remove nil? forms)
         (#'note-loaded ~quoted-name true))))

(defmacro with-loading-context
  "Evaluates the body. On the JVM it also picks a class loader; there is none here."
  [& body]
  `(let* [] ~@body))
