;; The part of clojure.core for input and output. What takes a file or a URL leaves opening it to
;; clojure.java.io, which is loaded when first needed.
(in-ns 'clojure.core)

(def ^{:dynamic true :tag java.io.Reader} *in*
  "The reader that read and read-line take from. At first, standard input."
  (framelet.rt/standard-input))

(def ^{:dynamic true :tag java.io.Writer} *out*
  "The writer that the printing functions write to. At first, standard output."
  (framelet.rt/standard-output))

(def ^{:dynamic true :tag java.io.Writer} *err*
  "The writer for warnings and errors. At first, standard error."
  (framelet.rt/standard-error))

(defmacro with-open
  "Binds each name as let does and runs body. However that ends, calls .close on each value, the
  last first."
  [bindings & body]
  (when-not (vector? bindings)
    (throw (IllegalArgumentException. "with-open requires a vector for its binding")))
  (when (odd? (count bindings))
    (throw (IllegalArgumentException.
            "with-open requires an even number of forms in binding vector")))
  (reduce (fn [inner [local init]]
            (when-not (symbol? local)
              (throw (IllegalArgumentException. "with-open only allows Symbols in bindings")))
            `(let [~local ~init]
               (try ~inner (finally (.close ~local)))))
          `(do ~@body)
          (reverse (partition 2 bindings))))

(defmacro with-in-str
  "Runs body with *in* reading from the string s."
  [s & body]
  `(binding [*in* (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. ~s))]
     ~@body))

(defn line-seq
  "Gives the lines of a BufferedReader, without their endings. The first is read at once and the
  rest as they are needed."
  [rdr]
  (let [line (.readLine rdr)]
    (when (some? line)
      (cons line (lazy-seq (line-seq rdr))))))

(defn file-seq
  "Gives a lazy seq of the File dir and all that is below it, each folder before what it holds."
  [dir]
  (tree-seq #(.isDirectory %) #(seq (.listFiles %)) dir))

(defn slurp
  "Gives the whole text of f, which is anything that clojure.java.io/reader opens, and closes it.
  opts are that function's: :encoding is UTF-8 unless given."
  [f & opts]
  (let [opts (if (string? (first opts)) [:encoding (first opts)] opts)]
    (with-open [reader (apply (requiring-resolve 'clojure.java.io/reader) f opts)]
      (.readAllAsString reader))))

(defn spit
  "Writes (str content) to f, which is anything that clojure.java.io/writer opens, and closes it.
  options are that function's: :append and :encoding."
  [f content & options]
  ;; The text is made first: content may fail, or be a lazy seq that reads the very same file.
  (let [text (str content)]
    (with-open [writer (apply (requiring-resolve 'clojure.java.io/writer) f options)]
      (.write writer text))))

(defn uri?
  "Tells whether x's class is java.net.URI."
  [x]
  (and (some? x) (= "java.net.URI" (.getName (class x)))))

(defn PrintWriter-on
  "Makes a PrintWriter that gathers what is written to it. Each flush passes that text, if there is
  any, to flush-fn. Closing flushes, and then calls close-fn, unless that is nil."
  ([flush-fn close-fn] (PrintWriter-on flush-fn close-fn false))
  ([flush-fn close-fn autoflush?]
   (let [pending (atom (java.io.StringWriter.))
         flush! (fn []
                  (let [[written] (reset-vals! pending (java.io.StringWriter.))]
                    (some-> (not-empty (str written)) flush-fn)))]
     (-> (proxy [java.io.Writer] []
           (write
             ([text] (.write @pending text))
             ([text offset length] (.write @pending text offset length)))
           (flush [] (flush!))
           (close [] (flush!) (when close-fn (close-fn))))
         (java.io.PrintWriter. (boolean autoflush?))))))

(defn resultset-seq
  "Gives the rows of a java.sql.ResultSet as a lazy seq of struct maps, whose keys are the labels of
  its columns as lower-case keywords."
  [rs]
  (let [description (.getMetaData rs)
        columns (range 1 (inc (.getColumnCount description)))
        labels (mapv (fn [column] (keyword (.toLowerCase (.getColumnLabel description column)))) columns)
        row-struct (if (apply distinct? labels)
                     (apply create-struct labels)
                     (throw (Exception. "ResultSet must have unique column labels")))]
    ((fn rows []
       (when (.next rs)
         (cons (apply struct row-struct (mapv (fn [column] (.getObject rs column)) columns))
               (lazy-seq (rows))))))))
