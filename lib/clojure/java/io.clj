(ns clojure.java.io
  "Opens files, URLs and streams of every kind as readers, writers and byte streams."
  (:import [java.io BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter
            ByteArrayInputStream CharArrayReader File FileInputStream FileOutputStream IOException
            InputStream InputStreamReader OutputStream OutputStreamWriter Reader StringReader
            Writer]
           [java.net URI URL]))

(def ^:private byte-array-class (class (byte-array 0)))
(def ^:private char-array-class (class (char-array 0)))

(defprotocol Coercions
  "Turns the things that name a resource into one another."
  (as-file [x] "Gives x as a java.io.File.")
  (as-url [x] "Gives x as a java.net.URL."))

(defn- url->file [url]
  (when-not (= "file" (.getProtocol url))
    (throw (IllegalArgumentException. (str "Not a file: " url))))
  (File. (java.net.URLDecoder/decode (.replace (.getFile url) "+" "%2B") "UTF-8")))

(doseq [[kind to-file to-url] [[nil identity identity]
                               [String #(File. %) #(URL. %)]
                               [File identity #(.toURL (.toURI %))]
                               [URL url->file identity]
                               [URI #(url->file (.toURL %)) #(.toURL %)]]]
  (extend kind Coercions {:as-file to-file :as-url to-url}))

(defprotocol IOFactory
  "What reader, writer, input-stream and output-stream can open. Each method takes a map of options,
  which may have :append and :encoding, and gives a buffered stream."
  (make-reader [x opts] "Opens x as a BufferedReader.")
  (make-writer [x opts] "Opens x as a BufferedWriter.")
  (make-input-stream [x opts] "Opens x as a BufferedInputStream.")
  (make-output-stream [x opts] "Opens x as a BufferedOutputStream."))

(defn- charset [opts]
  (or (:encoding opts) "UTF-8"))

(defn- refusal [what]
  (fn [x _opts]
    (throw (IllegalArgumentException. (str "Cannot open <" (pr-str x) "> as " what ".")))))

(defn- decoding [x opts]
  (BufferedReader. (InputStreamReader. (make-input-stream x opts) (charset opts))))

(defn- encoding [x opts]
  ;; An unknown charset must fail before opening x has emptied it.
  (.getBytes "" (charset opts))
  (BufferedWriter. (OutputStreamWriter. (make-output-stream x opts) (charset opts))))

(def default-streams-impl
  "Methods of IOFactory to start from: readers and writers stand on the byte streams, which refuse
  to open until you replace them."
  {:make-reader decoding
   :make-writer encoding
   :make-input-stream (refusal "an InputStream")
   :make-output-stream (refusal "an OutputStream")})

(defn- buffered
  "A method that wraps a stream, unless it has a buffer already."
  [buffered-class wrap]
  (fn [stream _opts]
    (if (instance? buffered-class stream) stream (wrap stream))))

(defn- by-way-of
  "The methods that open what (convert x) gives."
  [convert]
  {:make-input-stream #(make-input-stream (convert %1) %2)
   :make-output-stream #(make-output-stream (convert %1) %2)})

(defn- url-or-file [text]
  (if (some #(.startsWith text %) ["file:" "jar:" "http:" "https:" "ftp:"])
    (URL. text)
    (File. text)))

(defn- url-output-stream [url opts]
  (when-not (= "file" (.getProtocol url))
    (throw (IllegalArgumentException. (str "Can not write to non-file URL <" url ">"))))
  (make-output-stream (url->file url) opts))

(defn- of-socket
  "Socket cannot be extended by name, since it exists only where there is a JDK."
  [open otherwise]
  (fn [x opts]
    (if (and (framelet.rt/foreign? x) (instance? (Class/forName "java.net.Socket") x))
      (open x opts)
      (otherwise x opts))))

(defn- url-input-stream [url opts]
  (make-input-stream (if (#{"file" "jar"} (.getProtocol url))
                       (.openStream url)
                       ((framelet.rt/java-member nil "openStream" false) url))
                     opts))

(def ^:private text-refusals
  {:make-reader (refusal "a Reader") :make-writer (refusal "a Writer")})

(doseq [[kind methods]
        [[nil text-refusals]
         [Object {:make-input-stream (of-socket #(make-input-stream (.getInputStream %1) %2)
                                                (refusal "an InputStream"))
                  :make-output-stream (of-socket #(make-output-stream (.getOutputStream %1) %2)
                                                 (refusal "an OutputStream"))}]
         [InputStream {:make-input-stream (buffered BufferedInputStream #(BufferedInputStream. %))}]
         [OutputStream
          {:make-output-stream (buffered BufferedOutputStream #(BufferedOutputStream. %))}]
         [Reader {:make-reader (buffered BufferedReader #(BufferedReader. %))}]
         [Writer {:make-writer (buffered BufferedWriter #(BufferedWriter. %))}]
         [File {:make-input-stream #(make-input-stream (FileInputStream. %1) %2)
                :make-output-stream #(make-output-stream (FileOutputStream. %1 (:append %2)) %2)}]
         [URL {:make-input-stream url-input-stream
               :make-output-stream url-output-stream}]
         [URI (by-way-of #(.toURL %))]
         [String (by-way-of url-or-file)]
         [byte-array-class {:make-input-stream #(make-input-stream (ByteArrayInputStream. %1) %2)}]
         [char-array-class {:make-reader #(make-reader (CharArrayReader. %1) %2)}]]]
  (extend kind IOFactory (merge default-streams-impl methods)))

(defn- options [opts]
  (some->> opts (apply hash-map)))

(defn reader
  "Opens x as a BufferedReader. x may be a Reader, an InputStream, a File, a URL or URI, a Socket, an
  array of bytes or chars, or a string that is a URL or else a path. The option :encoding is UTF-8
  unless given. Close it when done, as with-open does."
  [x & opts]
  (make-reader x (options opts)))

(defn writer
  "Opens x as a BufferedWriter. x may be a Writer, an OutputStream, a File, a file: URL or URI, or a
  string that is such a URL or else a path. The options are :append and :encoding. What is written
  may be lost unless you close it, as with-open does."
  [x & opts]
  (make-writer x (options opts)))

(defn input-stream
  "Opens x as a BufferedInputStream. x is as for reader, but not a Reader or an array of chars."
  [x & opts]
  (make-input-stream x (options opts)))

(defn output-stream
  "Opens x as a BufferedOutputStream. x is as for writer, but not a Writer. The option is :append."
  [x & opts]
  (make-output-stream x (options opts)))

(defn- copy-source
  "Gives input as a Reader or an InputStream."
  [input]
  (condp instance? input
    String (StringReader. input)
    char-array-class (CharArrayReader. input)
    byte-array-class (ByteArrayInputStream. input)
    input))

(defn- transfer [source target opts]
  (cond
    (instance? Writer target)
    (.transferTo (if (instance? Reader source) source (InputStreamReader. source (charset opts)))
                 target)

    (instance? Reader source)
    (let [encoder (OutputStreamWriter. target (charset opts))]
      (.transferTo source encoder)
      (.flush encoder))

    :else (.transferTo source target)))

(defn- one-of? [classes x]
  (some #(instance? % x) classes))

(defn- same-file? [a b]
  (and (instance? File a) (instance? File b) (= (.getCanonicalFile a) (.getCanonicalFile b))))

(defn copy
  "Copies input to output, and gives nil. input is an InputStream, a Reader, a File, an array of
  bytes or chars, or a string, which stands for its own text. output is an OutputStream, a Writer or
  a File. The option :encoding is UTF-8 unless given. Closes only the files that it opens."
  [input output & opts]
  (let [source (copy-source input)]
    (when-not (and (one-of? [InputStream Reader File] source)
                   (one-of? [OutputStream Writer File] output))
      (throw (IllegalArgumentException.
              (str "Cannot copy from " (pr-str (class input)) " to " (pr-str (class output))))))
    (cond
      (and (same-file? source output) (.exists source)) nil
      (instance? File source) (with-open [in (FileInputStream. source)]
                                (apply copy in output opts))
      (instance? File output) (with-open [out (FileOutputStream. output)]
                                (transfer source out (options opts)))
      :else (transfer source output (options opts)))
    nil))

(defn as-relative-path
  "Gives the path of (as-file x), and throws if that is absolute."
  [x]
  (let [path (as-file x)]
    (when (.isAbsolute path)
      (throw (IllegalArgumentException. (str path " is not a relative path"))))
    (str path)))

(defn- within [folder path]
  (File. folder (as-relative-path path)))

(defn file
  "Gives a java.io.File. Each argument after the first is a path within the one before it."
  {:arglists '([arg] [parent child] [parent child & more])}
  [start & steps]
  (reduce within (as-file start) steps))

(defn delete-file
  "Deletes a file or an empty folder, and gives true. If that fails, it throws, unless silently is
  true in which case it gives that."
  [f & [silently]]
  (cond
    (.delete (file f)) true
    silently silently
    :else (throw (IOException. (str "Couldn't delete " f)))))

(defn make-parents
  "Makes the folders above the file that the arguments name, as for file. Gives true if it made any."
  [f & more]
  (some-> (apply file f more) .getParentFile .mkdirs))

(defn resource
  "Gives the URL of the file with the relative path n that a class loader finds, or nil. The default
  loader is the thread's, which looks on the classpath."
  ([n] (resource n (.getContextClassLoader (Thread/currentThread))))
  ([n loader] (.getResource loader n)))
