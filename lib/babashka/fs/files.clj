;; babashka.fs: asking about, making, changing and deleting single files.
(in-ns 'babashka.fs)

;;; Asking

(defn exists?
  "Whether there is a file or folder f. With :nofollow-links, a link counts whatever it points to."
  ([f] (exists? f nil))
  ([f opts] (try
              (and (some? f) (Files/exists (path f) (link-options opts)))
              ;; It is no name that a file can have.
              (catch Exception _ false))))

(defn directory?
  "Whether f is a folder, or unless :nofollow-links a link to one."
  ([f] (directory? f nil))
  ([f opts] (Files/isDirectory (path f) (link-options opts))))

(defn regular-file?
  "Whether f is an ordinary file, or unless :nofollow-links a link to one."
  ([f] (regular-file? f nil))
  ([f opts] (Files/isRegularFile (path f) (link-options opts))))

(defn sym-link? "Whether f is a symbolic link." [f] (Files/isSymbolicLink (path f)))
(defn hidden? "Whether f's name starts with a dot." [f] (Files/isHidden (path f)))
(defn readable? "Whether you may read f." [f] (Files/isReadable (path f)))
(defn writable? "Whether you may write f." [f] (Files/isWritable (path f)))
(defn executable? "Whether you may run f." [f] (Files/isExecutable (path f)))
(defn size "Gives the number of bytes in f." [f] (Files/size (path f)))
(defn read-link "Gives the path that the link f holds." [f] (Files/readSymbolicLink (path f)))

(defn same-file?
  "Whether the two paths lead to one file."
  [this other]
  (Files/isSameFile (path this) (path other)))

(defn which-all
  "Gives a vector of the executable files named `program` in the folders of PATH, or of :paths. A
  name with a slash is looked at as it is."
  ([program] (which-all program nil))
  ([program {:keys [paths]}]
   (filterv #(and (regular-file? %) (executable? %))
            (if (parent program)
              [(path program)]
              (map #(path % program) (or paths (exec-paths)))))))

(defn which
  "Gives the first of which-all, or nil."
  ([program] (which program nil))
  ([program opts] (first (which-all program opts))))

;;; Times

(defn millis->file-time "Gives milliseconds since 1970 as a FileTime." [millis]
  (FileTime/fromMillis millis))

(defn instant->file-time "Gives an Instant as a FileTime." [instant] (FileTime/from instant))
(defn file-time->millis "Gives a FileTime as milliseconds since 1970." [ft] (.toMillis ft))
(defn file-time->instant "Gives a FileTime as an Instant." [ft] (.toInstant ft))

(defn last-modified-time
  "Gives the FileTime of f's last change, or with :nofollow-links that of a link itself."
  ([f] (last-modified-time f nil))
  ([f opts] (Files/getLastModifiedTime (path f) (link-options opts))))

(defn get-attribute
  "Gives an attribute of f, such as \"basic:size\". Takes the option :nofollow-links."
  ([f attribute] (get-attribute f attribute nil))
  ([f attribute opts] (Files/getAttribute (path f) attribute (link-options opts))))

(defn creation-time
  "Gives the FileTime of f's making, or with :nofollow-links that of a link itself."
  ([f] (creation-time f nil))
  ([f opts] (get-attribute f "creationTime" opts)))

(defn set-attribute
  "Sets an attribute of f, such as \"basic:lastModifiedTime\". Takes the option :nofollow-links."
  ([f attribute value] (set-attribute f attribute value nil))
  ([f attribute value opts] (Files/setAttribute (path f) attribute value (link-options opts))))

(defn read-attributes*
  "Gives a java.util.Map of the attributes that a string such as \"basic:*\" names, or an instance of a
  class of attributes. Takes the option :nofollow-links."
  ([f attributes] (read-attributes* f attributes nil))
  ([f attributes opts] (Files/readAttributes (path f) attributes (link-options opts))))

(defn read-attributes
  "Like read-attributes* for a string, but the keys are keywords, or what :key-fn makes of their names."
  ([f attributes] (read-attributes f attributes nil))
  ([f attributes opts] (update-keys (into {} (read-attributes* f attributes opts)) (or (:key-fn opts) keyword))))

(defn- as-file-time [time]
  (cond
    (int? time) (millis->file-time time)
    (instance? FileTime time) time
    (instance? java.time.Instant time) (instant->file-time time)
    :else (throw (ex-info (str "Unrecognized time type: " (class time)) {}))))

(defn set-last-modified-time
  "Sets the time of f's last change to a FileTime, an Instant or milliseconds since 1970. Takes the
  option :nofollow-links."
  ([f time] (set-last-modified-time f time nil))
  ([f time opts]
   (if (:nofollow-links opts)
     (set-attribute f "basic:lastModifiedTime" (as-file-time time) opts)
     (Files/setLastModifiedTime (path f) (as-file-time time)))))

(defn set-creation-time
  "Like set-last-modified-time, for a time that Linux does not let a program set."
  ([f time] (set-creation-time f time nil))
  ([f time opts] (set-attribute f "basic:creationTime" (as-file-time time) opts)))

;;; Permissions

(defn owner
  "Gives the UserPrincipal that owns f, or with :nofollow-links a link itself. Its str is the name."
  ([f] (owner f nil))
  ([f opts] (Files/getOwner (path f) (link-options opts))))

(defn str->posix "Gives a string like \"rwxr-x---\" as a set of PosixFilePermission." [s]
  (PosixFilePermissions/fromString s))

(defn posix->str "The reverse of str->posix." [permissions]
  (PosixFilePermissions/toString permissions))

(defn- permission-set [permissions]
  (if (string? permissions) (str->posix permissions) permissions))

(defn- creation-attributes [{:keys [posix-file-permissions]}]
  (when posix-file-permissions
    [(PosixFilePermissions/asFileAttribute (permission-set posix-file-permissions))]))

(defn posix-file-permissions
  "Gives f's set of PosixFilePermission, or with :nofollow-links that of a link itself."
  ([f] (posix-file-permissions f nil))
  ([f opts] (Files/getPosixFilePermissions (path f) (link-options opts))))

(defn set-posix-file-permissions
  "Sets f's permissions to a string like \"rwxr-x---\", or to a set of PosixFilePermission."
  [f permissions]
  (Files/setPosixFilePermissions (path f) (permission-set permissions)))

;;; Making

(defn create-file
  "Makes the empty file f, which must not exist. Takes the option :posix-file-permissions."
  ([f] (create-file f nil))
  ([f opts] (Files/createFile (path f) (creation-attributes opts))))

(defn create-dir
  "Makes the folder f, in one that exists. Takes the option :posix-file-permissions."
  ([f] (create-dir f nil))
  ([f opts] (Files/createDirectory (path f) (creation-attributes opts))))

(defn create-dirs
  "Makes the folder f and those above it, where they are missing. Takes the option
  :posix-file-permissions."
  ([f] (create-dirs f nil))
  ([f opts] (Files/createDirectories (path f) (creation-attributes opts))))

(defn- temporary-parent [opts]
  (path (or (:dir opts) (:path opts) (temp-dir))))

(defn create-temp-dir
  "Makes a folder with a fresh name, which only you may use. The options are :dir, where to make it,
  :prefix and :posix-file-permissions."
  ([] (create-temp-dir nil))
  ([opts]
   (Files/createTempDirectory (temporary-parent opts) (:prefix opts) (creation-attributes opts))))

(defn create-temp-file
  "Like create-temp-dir, for an empty file. It also takes :suffix."
  ([] (create-temp-file nil))
  ([opts] (Files/createTempFile (temporary-parent opts) (:prefix opts) (:suffix opts)
                                (creation-attributes opts))))

(defn create-sym-link
  "Makes `link` a symbolic link to target."
  [link target]
  (Files/createSymbolicLink (path link) (path target)))

(defn create-link
  "Makes `link` another name of the file `existing`."
  [link existing]
  (Files/createLink (path link) (path existing)))

(defn touch
  "Makes the file f if it is missing, and sets its time of last change to :time or now. Takes the
  option :nofollow-links."
  ([f] (touch f nil))
  ([f {:keys [time] :as opts}]
   (when-not (exists? f opts)
     (create-file f))
   (set-last-modified-time f (or time (java.time.Instant/now)) opts)))

;;; Contents

(defn- charset-of [opts]
  (java.nio.charset.Charset/forName (str (:charset opts "UTF-8"))))

(defn- open-options [{:keys [append] :as opts}]
  (cond-> [StandardOpenOption/WRITE]
    (:create opts true) (conj StandardOpenOption/CREATE)
    (:create-new opts) (conj StandardOpenOption/CREATE_NEW)
    append (conj StandardOpenOption/APPEND)
    (and (not append) (:truncate-existing opts true)) (conj StandardOpenOption/TRUNCATE_EXISTING)))

(defn read-all-bytes "Gives f's contents as a byte array." [f] (Files/readAllBytes (path f)))

(defn read-all-lines
  "Gives a vector of f's lines. Takes the option :charset."
  ([f] (read-all-lines f nil))
  ([f opts] (vec (Files/readAllLines (path f) (charset-of opts)))))

(defn write-bytes
  "Writes a byte array to f. The options are :append, and :create and :truncate-existing, which are
  true unless you say otherwise."
  ([f bytes] (write-bytes f bytes nil))
  ([f bytes opts] (Files/write (path f) bytes (open-options opts))))

(defn write-lines
  "Like write-bytes for strings, with a newline after each. It also takes :charset."
  ([f lines] (write-lines f lines nil))
  ([f lines opts] (Files/write (path f) lines (charset-of opts) (open-options opts))))

(defn update-file
  "Replaces a file's text by (f text args...), and gives the new text. A map with :charset may come
  before f."
  {:arglists '([file f & args] [file opts f & args])}
  [target & args]
  (let [[opts f & more] (if (map? (first args)) args (cons nil args))
        text (apply f (Files/readString (path target) (charset-of opts)) more)]
    (Files/writeString (path target) text (charset-of opts))
    text))

;;; Copying, moving and deleting

(defn- copy-options [{:keys [replace-existing copy-attributes atomic-move] :as opts}]
  (cond-> (vec (link-options opts))
    replace-existing (conj StandardCopyOption/REPLACE_EXISTING)
    copy-attributes (conj StandardCopyOption/COPY_ATTRIBUTES)
    atomic-move (conj StandardCopyOption/ATOMIC_MOVE)))

(defn copy
  "Copies a file or an InputStream to the file dest, or a file into the folder dest. The options are
  :replace-existing, :copy-attributes and :nofollow-links."
  ([src dest] (copy src dest nil))
  ([src dest opts]
   (if (instance? InputStream src)
     (do (Files/copy src (path dest) (copy-options opts))
         (path dest))
     (Files/copy (path src)
                 (if (directory? dest) (path dest (file-name src)) (path dest))
                 (copy-options opts)))))

(defn move
  "Renames a file or folder to target, or moves it into the folder target. It does not follow links.
  The options are :replace-existing and :atomic-move."
  ([source target] (move source target nil))
  ([source target opts]
   (Files/move (path source)
               (if (directory? target {:nofollow-links true})
                 (path target (file-name source))
                 (path target))
               (copy-options opts))))

(defn delete
  "Deletes a file, a link or an empty folder, which must exist."
  [f]
  (Files/delete (path f)))

(defn delete-if-exists
  "Like delete, but gives whether there was anything to delete."
  [f]
  (Files/deleteIfExists (path f)))

(defn delete-on-exit
  "Has f deleted when the program ends, and gives f."
  [f]
  (.deleteOnExit (file f))
  f)
