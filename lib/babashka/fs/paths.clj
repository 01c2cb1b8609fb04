;; babashka.fs: the names of files, and well-known folders.
(in-ns 'babashka.fs)

(def file-separator "What stands between the names in a path." "/")
(def path-separator "What stands between the paths in a list such as PATH." ":")

(defn windows?
  "Gives false."
  []
  false)

(defn path
  "Gives a Path. Each further argument is resolved against those before it."
  ([f] (cond
         (instance? Path f) f
         (nil? f) (throw (NullPointerException. "Expected a file, but got nil"))
         :else (.toPath (io/as-file f))))
  ([parent child] (if parent (.resolve (path parent) (path child)) (path child)))
  ([parent child & more] (reduce path (path parent child) more)))

(defn file
  "Like path, but gives a java.io.File."
  ([f] (some-> f path .toFile))
  ([f & fs] (.toFile (apply path f fs))))

(defn- link-options [{:keys [nofollow-links]}]
  (into-array LinkOption (when nofollow-links [LinkOption/NOFOLLOW_LINKS])))

(defn absolute?
  "Whether f starts at the root."
  [f]
  (.isAbsolute (path f)))

(defn relative?
  "Whether f does not start at the root."
  [f]
  (not (absolute? f)))

(defn absolutize
  "Resolves f against the working folder."
  [f]
  (.toAbsolutePath (path f)))

(defn normalize
  "Takes . and .. out of f, without looking at the disk."
  [f]
  (.normalize (path f)))

(defn relativize
  "Gives the path that leads from `this` to `other`."
  [this other]
  (.relativize (path this) (path other)))

(defn canonicalize
  "Gives f as an absolute path with no . or .., and unless :nofollow-links no links. It need not exist."
  ([f] (canonicalize f nil))
  ([f {:keys [nofollow-links]}]
   (if nofollow-links (normalize (absolutize f)) (path (.getCanonicalPath (file f))))))

(defn real-path
  "Like canonicalize, but f must exist."
  ([f] (real-path f nil))
  ([f opts] (.toRealPath (path f) (link-options opts))))

(defn parent
  "Gives f without its last name, or nil."
  [f]
  (.getParent (path f)))

(defn root
  "Gives / for an absolute path, else nil."
  [f]
  (.getRoot (path f)))

(defn file-name
  "Gives the last name in f, as a string."
  [f]
  (.getName (file f)))

(defn components
  "Gives a seq of the names in f, as paths."
  [f]
  (seq (path f)))

(defn starts-with?
  "Whether the names of `other` are the first ones of `this`."
  [this other]
  (.startsWith (path this) (path other)))

(defn ends-with?
  "Whether the names of `other` are the last ones of `this`."
  [this other]
  (.endsWith (path this) (path other)))

(defn unixify
  "Gives f as a string."
  [f]
  (str f))

(defn split-ext
  "Gives [f without its extension, the extension or nil] as strings. :ext names the extension to look
  for, such as \"tar.gz\". A dot that starts a name starts no extension."
  ([f] (split-ext f nil))
  ([f {:keys [ext]}]
   (let [suffix (if ext (java.util.regex.Pattern/quote ext) "[^./]*")]
     (if-let [[_ stem found] (re-matches (re-pattern (str "(?s)(.*[^/])\\.(" suffix ")")) (str f))]
       [stem found]
       [(str f) nil]))))

(defn strip-ext
  "Gives the first part of split-ext."
  ([f] (strip-ext f nil))
  ([f opts] (first (split-ext f opts))))

(defn extension
  "Gives the second part of split-ext."
  [f]
  (second (split-ext f)))

(defn split-paths
  "Gives a vector of the paths in a string such as the value of PATH."
  [joined-paths]
  (mapv path (str/split joined-paths #":")))

;;; Well-known folders

(defn cwd
  "Gives the working folder."
  []
  (absolutize ""))

(defn temp-dir
  "Gives the folder for temporary files."
  []
  (path (System/getProperty "java.io.tmpdir")))

(defn home
  "Gives your home folder, or the one named `user` beside it."
  ([] (path (System/getProperty "user.home")))
  ([user] (if (empty? user) (home) (.resolveSibling (home) user))))

(defn expand-home
  "Replaces a leading ~ or ~user by that home folder."
  [f]
  (if-let [[_ user below] (re-matches #"(?s)~([^/]*)/*(.*)" (str f))]
    (path (home user) below)
    (path f)))

(defn exec-paths
  "Gives the folders of PATH."
  []
  (if-let [joined (not-empty (System/getenv "PATH"))] (split-paths joined) []))

(defmacro ^:private defxdg [fn-name variable usual]
  `(defn ~fn-name
     ~(str "Gives $" variable ", or else ~/" usual "; or the folder `app` in that.")
     ([] (let [chosen# (System/getenv ~variable)]
           (if (some-> chosen# absolute?) (path chosen#) (path (home) ~usual))))
     ([~'app] (path (~fn-name) ~'app))))

(defxdg xdg-cache-home "XDG_CACHE_HOME" ".cache")
(defxdg xdg-config-home "XDG_CONFIG_HOME" ".config")
(defxdg xdg-data-home "XDG_DATA_HOME" ".local/share")
(defxdg xdg-state-home "XDG_STATE_HOME" ".local/state")
