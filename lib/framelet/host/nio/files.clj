(ns ^:no-doc framelet.host.nio.files
  "java.nio.file's Files and the options that it takes.
  What Java takes as variable arguments may be an array, any collection, or left out."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [as-fn constant defenum defhost extend-host make state]]
            [framelet.host.nio.attributes :as attributes]
            [framelet.host.nio.glob :as glob]
            [framelet.host.nio.path :refer [on-disk option-names own-status path required status]]
            [framelet.host.nio.visitor :refer [walk-file-tree]]
            [framelet.host.nio.walk :as walk])
  (:import [java.io BufferedReader BufferedWriter Closeable File InputStream InputStreamReader
            OutputStream OutputStreamWriter]
           [java.nio.file CopyOption FileAlreadyExistsException FileSystemException OpenOption Path]))

(defenum "java.nio.file.LinkOption" [OpenOption CopyOption] NOFOLLOW_LINKS)
(defenum "java.nio.file.StandardCopyOption" [CopyOption] REPLACE_EXISTING COPY_ATTRIBUTES ATOMIC_MOVE)
(defenum "java.nio.file.FileVisitOption" [] FOLLOW_LINKS)
(defenum "java.nio.file.StandardOpenOption" [OpenOption]
  READ WRITE APPEND TRUNCATE_EXISTING CREATE CREATE_NEW SYNC DSYNC)

;; The message is the file's name, and for this class itself a reason after it.
(extend-host FileSystemException
  (getFile [this] (cond-> (ex-message this) (.getReason this) (str/replace #": [^:]*$" "")))
  (getReason [this]
    (when (= FileSystemException (class this))
      (some->> (ex-message this) (re-find #"(?<=: )[^:]*$")))))

(def ^:private for-anyone 0777)
(def ^:private for-owner 0700)
(def ^:private not-executable 0666)

(defn- attributes-of [p options]
  (attributes/of (required (status p options) p)))

(defn- input-stream [p]
  (framelet.rt.host/open-file (on-disk p) #{} 0))

(defn- output-stream [p options]
  (let [meanings {"APPEND" :append "TRUNCATE_EXISTING" :truncate "CREATE" :create "CREATE_NEW" :new
                  "SYNC" :sync "DSYNC" :sync}
        flags (if (seq options) (keep meanings (option-names options)) [:create :truncate])]
    (framelet.rt.host/open-file (on-disk p) (into #{:write} flags) not-executable)))

(defn- charset-and-options [[head & more :as args]]
  (if (instance? java.nio.charset.Charset head)
    [head (first more)]
    ["UTF-8" (first args)]))

(defn- reader [p charset]
  (BufferedReader. (InputStreamReader. (input-stream p) charset)))

(defn- whole-text
  "Unlike a Reader, this refuses bytes that are not text. They are decoded as U+FFFD, which is then
  encoded as other bytes."
  [p charset]
  (let [charset (or charset "UTF-8")
        bytes (with-open [in (input-stream p)] (.readAllBytes in))
        text (String. bytes charset)]
    (when (and (str/includes? text "\ufffd") (not (java.util.Arrays/equals bytes (.getBytes text charset))))
      (throw (java.nio.charset.MalformedInputException. "Input length = 1")))
    text))

(defn- write-text [p text args]
  (let [[charset options] (charset-and-options args)]
    (with-open [out (output-stream p options)]
      (.write out (.getBytes text charset)))
    p))

(defn- create-file [p permissions]
  (.close (framelet.rt.host/open-file (on-disk p) #{:write :new} permissions))
  p)

(defn- create-folder [p permissions]
  (framelet.rt.host/make-folder (on-disk p) permissions)
  p)

(defn- create-folders [p permissions]
  (when-not (= :folder (:type (status p nil)))
    (some-> (.getParent p) (create-folders permissions))
    (try
      (create-folder p permissions)
      (catch FileAlreadyExistsException e
        (when-not (= :folder (:type (status p nil)))
          (throw e)))))
  p)

(defn- temporary-path
  "The arguments are an optional folder, a prefix and a suffix."
  [args default-suffix]
  (let [[folder prefix suffix] (if (instance? Path (first args))
                                 args
                                 (cons (path (System/getProperty "java.io.tmpdir")) args))
        noise (bit-and (.getLeastSignificantBits (random-uuid)) 0x3fffffffffffffff)
        file-name (str prefix noise (if (string? suffix) suffix default-suffix))]
    (when (str/includes? file-name "/")
      (throw (IllegalArgumentException. "Invalid prefix or suffix")))
    (.resolve folder file-name)))

(defn- check-replaceable [target options]
  (when (and (own-status target)
             (not-any? (option-names options) ["REPLACE_EXISTING" "ATOMIC_MOVE"]))
    (throw (FileAlreadyExistsException. (str target)))))

(defn- delete-if-exists [p]
  (boolean (when (own-status p)
             (framelet.rt.host/remove-file (on-disk p))
             true)))

(defn- copy-stream [in target options permissions]
  (check-replaceable target options)
  (delete-if-exists target)
  (with-open [out (framelet.rt.host/open-file (on-disk target) #{:write :new} permissions)]
    (.transferTo in out)))

(defn- copy-path [source target options]
  (let [{:keys [type identity permissions modified]} (required (status source options) source)]
    (when-not (= identity (:identity (own-status target)))
      (if (#{:folder :link} type)
        (do (check-replaceable target options)
            (delete-if-exists target)
            (if (= type :folder)
              (create-folder target permissions)
              (framelet.rt.host/make-link (on-disk target) (framelet.rt.host/link-target (on-disk source)))))
        (with-open [in (input-stream source)]
          (copy-stream in target options permissions)))
      (when (and ((option-names options) "COPY_ATTRIBUTES") (not= type :link))
        (apply framelet.rt.host/set-modified (on-disk target) modified)))
    target))

(defn- move [source target options]
  (when-not (= (:identity (required (own-status source) source)) (:identity (own-status target)))
    (check-replaceable target options)
    (when-not (framelet.rt.host/rename-file (on-disk source) (on-disk target))
      (copy-path source target ["REPLACE_EXISTING" "COPY_ATTRIBUTES" "NOFOLLOW_LINKS"])
      (framelet.rt.host/remove-file (on-disk source))))
  target)

(defhost "java.nio.file.DirectoryStream" [Iterable Closeable]
  (iterator [this] (.iterator (state this)))
  (close [_] nil))

(defhost "java.nio.file.PathMatcher" []
  (matches [this p] (some? (re-matches (state this) (str p)))))

(defhost "java.nio.file.FileSystem" []
  (getSeparator [_] "/")
  (getPath [_ start & [more]] (Path/of start more))
  (getPathMatcher [_ pattern] (make "java.nio.file.PathMatcher" (glob/regex-by-syntax pattern))))

(defhost "java.nio.file.FileSystems" []
  (^:static getDefault [] (constant "java.nio.file.FileSystem" nil)))

(defn- in-jdk [method p what options]
  ((framelet.rt/java-member "java.nio.file.Files" method false)
   p what (into-array (Class/forName "java.nio.file.LinkOption") options)))

(defn- first-difference [a b]
  (loop [offset 0]
    (let [[block other] (map #(.readNBytes % 65536) [a b])
          index (java.util.Arrays/mismatch block other)]
      (cond
        (not (neg? index)) (+ offset index)
        (empty? block) -1
        :else (recur (+ offset (alength block)))))))

(defhost "java.nio.file.Files" []
  (^:static exists [p & [options]] (some? (status p options)))
  (^:static notExists [p & [options]] (nil? (status p options)))
  (^:static isDirectory [p & [options]] (= :folder (:type (status p options))))
  (^:static isRegularFile [p & [options]] (= :file (:type (status p options))))
  (^:static isSymbolicLink [p] (= :link (:type (own-status p))))
  (^:static isReadable [p] (.canRead (File. (on-disk p))))
  (^:static isWritable [p] (.canWrite (File. (on-disk p))))
  (^:static isExecutable [p] (.canExecute (File. (on-disk p))))
  (^:static isHidden [p] (.isHidden (.toFile p)))
  (^:static isSameFile [a b]
   (or (= a b) (apply = (map #(:identity (required (status % nil) %)) [a b]))))
  (^:static size [p] (:size (required (status p nil) p)))
  (^:static newInputStream [p & _] (input-stream p))
  (^:static newOutputStream [p & [options]] (output-stream p options))
  (^:static newBufferedReader [p & [charset]] (reader p charset))
  (^:static newBufferedWriter [p & args]
   (let [[charset options] (charset-and-options args)]
     (BufferedWriter. (OutputStreamWriter. (output-stream p options) charset))))
  (^:static readAllBytes [p] (with-open [in (input-stream p)] (.readAllBytes in)))
  (^:static readString [p & [charset]] (whole-text p charset))
  (^:static readAllLines [p & [charset]]
   (java.util.ArrayList. (vec (line-seq (BufferedReader. (java.io.StringReader. (whole-text p charset)))))))
  (^:static writeString [p text & args] (write-text p (str text) args))
  (^:static write [p content & args]
   (if (bytes? content)
     (with-open [out (output-stream p (first args))]
       (.write out content)
       p)
     (write-text p (apply str (interleave content (repeat "\n"))) args)))
  (^:static createFile [p & [wanted]]
   (create-file p (attributes/permissions-among wanted not-executable)))
  (^:static createDirectory [p & [wanted]]
   (create-folder p (attributes/permissions-among wanted for-anyone)))
  (^:static createDirectories [p & [wanted]]
   (create-folders p (attributes/permissions-among wanted for-anyone)))
  (^:static createTempFile [& args]
   (create-file (temporary-path args ".tmp")
                (attributes/permissions-among (last args) (bit-and for-owner not-executable))))
  (^:static createTempDirectory [& args]
   (create-folder (temporary-path args "") (attributes/permissions-among (last args) for-owner)))
  (^:static createLink [link existing]
   (framelet.rt.host/make-hard-link (on-disk link) (on-disk existing))
   link)
  (^:static getLastModifiedTime [p & [options]]
   (attributes/file-time (:modified (required (status p options) p))))
  (^:static setLastModifiedTime [p time]
   (apply framelet.rt.host/set-modified (on-disk p) (state time))
   p)
  (^:static getPosixFilePermissions [p & [options]]
   (attributes/permission-set (:permissions (required (status p options) p))))
  (^:static setPosixFilePermissions [p permissions]
   (framelet.rt.host/set-permissions (on-disk p) (attributes/permission-bits permissions))
   p)
  (^:static readAttributes [p kind & [options]]
   (if (string? kind)
     (in-jdk "readAttributes" p kind options)
     (attributes-of p options)))
  (^:static getAttribute [p attribute & [options]]
   (attributes/named (attributes-of p options) attribute #(in-jdk "getAttribute" p attribute options)))
  (^:static getOwner [p & [options]] (attributes/owner (required (status p options) p)))
  (^:static list [folder] (.stream (walk/children folder)))
  (^:static newDirectoryStream [folder & [pattern]]
   (let [wanted (when (string? pattern) (glob/regex pattern))
         accept? (cond
                   wanted #(re-matches wanted (str (.getFileName %)))
                   pattern (as-fn pattern "accept")
                   :else any?)]
     (make "java.nio.file.DirectoryStream" (filterv accept? (walk/children folder)))))
  (^:static walk [start & args]
   (.stream (walk/paths start {:max-depth (first (filter number? args))
                               :follow-links (and (not (number? (last args))) (seq (last args)))})))
  (^:static walkFileTree
   ([start visitor] (walk-file-tree start nil nil visitor))
   ([start options max-depth visitor] (walk-file-tree start options max-depth visitor)))
  (^:static find [start max-depth wanted? & [options]]
   (.filter (.stream (walk/paths start {:max-depth max-depth :follow-links (seq options)}))
            #(.test wanted? % (attributes/of (or (when (seq options) (status % nil)) (own-status %))))))
  (^:static mismatch [a b]
   (with-open [in-a (input-stream a), in-b (input-stream b)]
     (first-difference in-a in-b)))
  (^:static lines [p & [charset]]
   (let [in (reader p charset)]
     (.onClose (.lines in) #(.close in))))
  (^:static createSymbolicLink [link target & _]
   (framelet.rt.host/make-link (on-disk link) (str target))
   link)
  (^:static readSymbolicLink [p] (path (framelet.rt.host/link-target (on-disk p))))
  (^:static delete [p] (framelet.rt.host/remove-file (on-disk p)))
  (^:static deleteIfExists [p] (delete-if-exists p))
  (^:static move [source target & [options]] (move source target options))
  (^:static copy [source target & [options]]
   (cond
     (instance? InputStream source) (copy-stream source target options not-executable)
     (instance? OutputStream target) (with-open [in (input-stream source)] (.transferTo in target))
     :else (copy-path source target options))))
