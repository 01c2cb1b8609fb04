;; The vars that steer the printer, and the multimethods through which programs extend it.
;; The printer itself is C: see vm/print/printer.c.
(in-ns 'clojure.core)

(def ^:dynamic *print-readably*
  "When true, the default, strings and characters print with their quotes and escapes."
  true)

(def ^:dynamic *print-length*
  "The printer cuts a collection off with ... after this many items. nil sets no limit."
  nil)

(def ^:dynamic *print-level*
  "How deep to print nested collections before showing #, or nil for no limit."
  nil)

(def ^:dynamic *print-meta*
  "When true, values print with their metadata."
  false)

(def ^:dynamic *print-dup*
  "When true, values print through print-dup, so that they read back with the same classes."
  false)

(def ^:dynamic *print-namespace-maps*
  "When true, a map whose keys share a namespace prints as #:namespace{...}."
  false)

(def ^:dynamic *flush-on-newline*
  "When true, the default, prn and println flush *out*."
  true)

(def ^:dynamic *verbose-defrecords*
  "When true, print-dup shows a record's fields as a map, and not as a vector."
  false)

(defn printf
  "Writes (format fmt args...) to *out*."
  [fmt & args]
  (print (apply format fmt args)))

(defmacro with-out-str
  "Runs body with *out* bound to a new writer, and gives what it wrote as a string."
  [& body]
  `(let [writer# (java.io.StringWriter.)]
     (binding [*out* writer#]
       ~@body)
     (str writer#)))

(defn- pr-on [x writer]
  (framelet.rt/print-to x writer))

(defn- write-meta [x writer]
  (let [m (meta x)]
    (when (and (seq m) (or *print-dup* (and *print-meta* *print-readably*)))
      (.write writer "^")
      (pr-on (or (when (= 1 (count m)) (:tag m)) m) writer)
      (.write writer " "))))

(defn print-simple
  "Writes o to the writer w as str shows it, after its metadata if that is being printed."
  [o w]
  (write-meta o w)
  (.write w (str o)))

(defn print-ctor
  "Writes a #= form that calls the constructor of o's class. (print-args o w) writes its arguments."
  [o print-args w]
  (.write w (str "#=(" (.getName (class o)) ". "))
  (print-args o w)
  (.write w ")"))

(def ^:private printing-precedence
  "For a class that fits several methods of the printer: each interface, and those that it beats."
  '{clojure.lang.IRecord [clojure.lang.IPersistentCollection java.util.Map]
    clojure.lang.ISeq [clojure.lang.IPersistentCollection java.util.Collection]
    clojure.lang.IPersistentCollection [java.util.Collection java.util.Map java.util.RandomAccess]
    java.util.RandomAccess [java.util.List]})

(defn- printing-multimethod [name dispatch-fn method-table]
  (let [multi (clojure.lang.MultiFn. name dispatch-fn :default #'global-hierarchy)
        class-named #(Class/forName (str %))]
    (doseq [[dispatch-value method] method-table]
      (.addMethod multi dispatch-value method))
    (doseq [[winner losers] printing-precedence
            loser losers]
      (prefer-method multi (class-named winner) (class-named loser)))
    multi))

(def print-method
  "The multimethod that prints (x writer). It dispatches on a keyword under :type in x's metadata,
  or else on x's class."
  (printing-multimethod "print-method" framelet.rt/print-dispatch (framelet.rt/print-methods)))

(defn- dup-items [open separator close write-item items writer]
  (.write writer open)
  (when-let [[item & more] (seq items)]
    (write-item item writer)
    (doseq [item more]
      (.write writer separator)
      (write-item item writer)))
  (.write writer close))

(defn- dup-entry [[k v] writer]
  (dup-items "" " " "" pr-on [k v] writer))

(defn- dup-contents
  "Writes a collection as a plain map or vector."
  [coll writer]
  (if (instance? java.util.Map coll)
    (dup-items "{" ", " "}" dup-entry coll writer)
    (dup-items "[" " " "]" pr-on coll writer)))

(defn- dup-by-factory [coll writer]
  (write-meta coll writer)
  (.write writer (str "#=(" (.getName (class coll)) "/create "))
  (dup-contents coll writer)
  (.write writer ")"))

(defn- dup-record [record writer]
  (write-meta record writer)
  (.write writer (str "#" (.getName (class record))))
  (if *verbose-defrecords*
    (dup-contents record writer)
    (dup-items "[" ", " "]" pr-on (vals record) writer)))

(def primitives-classnames
  "A map from each primitive class to the code that names it, as a string."
  {Float/TYPE "Float/TYPE", Integer/TYPE "Integer/TYPE", Long/TYPE "Long/TYPE",
   Boolean/TYPE "Boolean/TYPE", Character/TYPE "Character/TYPE", Double/TYPE "Double/TYPE",
   Byte/TYPE "Byte/TYPE", Short/TYPE "Short/TYPE"})

(defn- dup-class [cls writer]
  (.write writer
          (cond
            (.isArray cls) (str "#=(java.lang.Class/forName \"" (.getName cls) "\")")
            (.isPrimitive cls) (str "#=(identity " (primitives-classnames cls) ")")
            :else (str "#=" (.getName cls)))))

(defn- dup-methods []
  (merge
   (zipmap [nil String Character Boolean Long Double BigDecimal clojure.lang.BigInt
            clojure.lang.Ratio clojure.lang.Keyword clojure.lang.Symbol java.util.regex.Pattern
            java.util.UUID java.util.Date clojure.lang.ISeq clojure.lang.IPersistentList
            clojure.lang.PersistentVector clojure.lang.PersistentHashMap
            clojure.lang.PersistentHashSet]
           (repeat (fn [x writer] (print-method x writer))))
   {Number (fn [n writer] (print-ctor n #(pr-on (str %1) %2) writer))
    Class dup-class
    clojure.lang.IRecord dup-record
    clojure.lang.IPersistentMap dup-by-factory
    clojure.lang.IPersistentCollection dup-by-factory
    java.util.Collection (fn [coll writer] (print-ctor coll dup-contents writer))
    java.util.Map (fn [coll writer] (print-ctor coll dup-contents writer))
    clojure.lang.Var (fn [v writer] (.write writer (str "#=(var " (symbol v) ")")))
    clojure.lang.Namespace (fn [ns writer] (.write writer (str "#=(find-ns " ns ")")))}))

(def print-dup
  "The multimethod that prints (x writer) when *print-dup* is true. It dispatches on x's class."
  (printing-multimethod "print-dup" (fn [x _] (class x)) (dup-methods)))
