(ns ^:no-doc framelet.host.nio.path
  "java.nio.file's Path and Paths. The state of a Path is the java.io.File of the same text."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [constant defhost extend-host is-a? make state]])
  (:import [java.io File]
           [java.nio.file NoSuchFileException Path]))

(defn path [text]
  (make "sun.nio.fs.UnixPath" (File. (str text))))

(defn- as-path [x]
  (if (string? x) (path x) (cast Path x)))

(defn- names-in [p]
  (vec (remove empty? (str/split (str p) #"/"))))

(defn- path-of-names [absolute? names]
  (path (str (when absolute? "/") (str/join "/" names))))

(defn- elements
  "The empty path has one name, which is empty."
  [p]
  (if (= "" (str p)) [p] (mapv path (names-in p))))

(defn- normalize [p]
  (path-of-names (.isAbsolute p)
                 (reduce (fn [kept segment]
                           (cond
                             (= segment ".") kept
                             (not= segment "..") (conj kept segment)
                             (and (seq kept) (not= ".." (peek kept))) (pop kept)
                             (.isAbsolute p) kept
                             :else (conj kept segment)))
                         []
                         (names-in p))))

(defn- resolve-path [p other]
  (if (or (.isAbsolute other) (= "" (str p)))
    other
    (path (str p "/" other))))

(defn- relativize [p other]
  (when (not= (.isAbsolute p) (.isAbsolute other))
    (throw (IllegalArgumentException. "'other' is different type of Path")))
  (let [[from to] (map (comp names-in normalize) [p other])
        shared (count (take-while true? (map = from to)))]
    (path-of-names false (concat (repeat (- (count from) shared) "..") (drop shared to)))))

(defn- subpath [p start end]
  (when-not (< -1 start end (inc (count (elements p))))
    (throw (IllegalArgumentException.)))
  (path-of-names false (subvec (elements p) start end)))

(defn on-disk [p]
  (if (= "" (str (cast Path p))) "." (str p)))

(defn option-names [options]
  (set (map str options)))

(defn status [p options]
  (framelet.rt.host/file-status (on-disk p) (not ((option-names options) "NOFOLLOW_LINKS"))))

(defn own-status [p]
  (status p ["NOFOLLOW_LINKS"]))

(defn required [found p]
  (or found (throw (NoSuchFileException. (str p)))))

(extend-host Path
  (getFileSystem [_] (constant "java.nio.file.FileSystem" nil))
  (toFile [this] (state this))
  (toUri [this] (java.net.URI. (str/replace-first (str (.toURI (state this))) "file:" "file://")))
  (isAbsolute [this] (.isAbsolute (state this)))
  (toAbsolutePath [this] (path (.getAbsolutePath (state this))))
  (toRealPath [this & [options]]
    (required (status this options) this)
    (if (seq options) (normalize (.toAbsolutePath this)) (path (.getCanonicalPath (state this)))))
  (getRoot [this] (when (.isAbsolute this) (path "/")))
  (getParent [this] (some-> (.getParent (state this)) path))
  (getFileName [this] (peek (elements this)))
  (getNameCount [this] (count (elements this)))
  (getName [this index] (subpath this index (inc index)))
  (subpath [this start end] (subpath this start end))
  (normalize [this] (normalize this))
  (resolve [this other] (resolve-path this (as-path other)))
  (resolveSibling [this other] (resolve-path (or (.getParent this) (path "")) (as-path other)))
  (relativize [this other] (relativize this other))
  (startsWith [this other]
    (let [prefix (elements (as-path other))]
      (and (= (.isAbsolute this) (.isAbsolute (as-path other)))
           (= prefix (take (count prefix) (elements this))))))
  (endsWith [this other]
    (let [other (as-path other)]
      (if (.isAbsolute other)
        (= this other)
        (= (elements other) (take-last (count (elements other)) (elements this)))))))

(defhost "sun.nio.fs.UnixPath" [Path]
  (iterator [this] (.iterator (elements this)))
  (toString [this] (str (state this)))
  (equals [this other] (and (is-a? "sun.nio.fs.UnixPath" other) (= (state this) (state other))))
  (hashCode [this] (.hashCode (str this)))
  (compareTo [this other] (compare (str this) (str (cast Path other)))))

(defhost "java.nio.file.Paths" []
  (^:static get [start & [more]]
   (if (string? start)
     (path (str/join "/" (remove empty? (cons start more))))
     (path (File. start)))))
