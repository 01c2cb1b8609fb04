;; babashka.fs: zip and gzip files.
(in-ns 'babashka.fs)

(defn zip
  "Makes a zip file of one relative path or a collection of them, folders with all that they hold.
  :root is a folder to leave off the front of the names, or :path-fn gives the name for a path's
  string."
  ([zip-file entries] (zip zip-file entries nil))
  ([zip-file entries {:keys [root path-fn]}]
   (let [entry-name (or path-fn
                        #(str (if (and root (starts-with? % root)) (relativize root %) %)))
         named (vec (for [entry (if (coll? entries) entries [entries])
                          p (walk/paths (path entry) {:follow-links true})
                          :let [text (entry-name (str p))]
                          :when (and (seq text) (not= (canonicalize p) (canonicalize zip-file)))]
                      [(cond-> text (directory? p) (str "/")) (str p)]))]
     (when-let [[text] (first (filter #(absolute? (first %)) named))]
       (throw (IllegalArgumentException. (str "The name of a zip entry must be relative: " text))))
     (with-open [out (java.util.zip.ZipOutputStream. (Files/newOutputStream (path zip-file)))]
       (doseq [[text source] named]
         (.putNextEntry out (doto (java.util.zip.ZipEntry. text)
                              (.setTime (.lastModified (file source)))))
         (when-not (directory? source)
           (with-open [in (Files/newInputStream (path source))]
             (.transferTo in out)))))
     (path zip-file))))

(defn- place-within [folder entry]
  (let [target (path folder (.getName entry))]
    (when-not (starts-with? (canonicalize target) (canonicalize folder))
      (throw (IOException. (str "The zip entry " entry " would land outside " folder))))
    target))

(defn unzip
  "Unpacks a zip file or an InputStream into dest, or the working folder. The options are
  :replace-existing, and :extract-fn, which gets a map of :entry and :name and says whether to unpack
  that. If any entry would land outside dest, nothing is unpacked."
  ([zip-file] (unzip zip-file "."))
  ([zip-file dest] (unzip zip-file dest nil))
  ([zip-file dest {:keys [extract-fn] :as opts}]
   (if (instance? InputStream zip-file)
     (with-temp-dir [folder]
       (unzip (copy zip-file (path folder "stream.zip")) dest opts))
     (with-open [archive (java.util.zip.ZipFile. (file zip-file))]
       (doseq [[entry target] (mapv (juxt identity #(place-within dest %))
                                    (enumeration-seq (.entries archive)))]
         (cond
           (.isDirectory entry) (create-dirs target)
           (or (nil? extract-fn) (extract-fn {:entry entry :name (.getName entry)}))
           (do (some-> (parent target) create-dirs)
               (copy (.getInputStream archive entry) target opts))))
       (path dest)))))

(defn gzip
  "Compresses a file, and gives the path of the result as a string. That is in the folder :dir, or
  beside the source, and has the name :out-file, or the source's with .gz."
  ([source-file] (gzip source-file nil))
  ([source-file {:keys [dir out-file]}]
   (let [target (path (or (some-> dir create-dirs) (parent source-file))
                      (or out-file (str (file-name source-file) ".gz")))]
     (when (and (exists? target) (same-file? source-file target))
       (throw (FileAlreadyExistsException. (str target))))
     (with-open [in (Files/newInputStream (path source-file))
                 out (java.util.zip.GZIPOutputStream. (Files/newOutputStream target))]
       (.transferTo in out))
     (str target))))

(defn gunzip
  "Expands a .gz file into the folder dest, or beside itself, under its name without .gz. Takes the
  option :replace-existing."
  ([gz-file] (gunzip gz-file nil))
  ([gz-file dest] (gunzip gz-file dest nil))
  ([gz-file dest opts]
   (let [target (path (or (some-> dest create-dirs) (parent gz-file)) (strip-ext (file-name gz-file) {:ext "gz"}))]
     (when (and (exists? target) (same-file? gz-file target))
       (throw (IllegalArgumentException. (str "The name does not end in .gz: " gz-file))))
     (with-open [in (java.util.zip.GZIPInputStream. (Files/newInputStream (path gz-file)))]
       (copy in target opts)))))
