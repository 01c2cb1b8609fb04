(ns ^:no-doc framelet.host.nio.attributes
  "The classes of java.nio.file.attribute."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [constant defenum defhost is-a? make state]])
  (:import [java.nio.file.attribute FileAttribute]))

;;; Times

(def file-time
  "Makes a FileTime of [seconds nanos]."
  (partial make "java.nio.file.attribute.FileTime"))

(defhost "java.nio.file.attribute.FileTime" [Comparable]
  (^:static fromMillis [millis] (file-time [(Math/floorDiv millis 1000) (* 1000000 (mod millis 1000))]))
  (^:static from [instant] (file-time [(.getEpochSecond instant) (.getNano instant)]))
  (toInstant [this] (let [[seconds nanos] (state this)]
                      (java.time.Instant/ofEpochSecond seconds nanos)))
  (toMillis [this] (let [[seconds nanos] (state this)]
                     (+ (* 1000 seconds) (quot nanos 1000000))))
  (toString [this] (str/replace (str (.toInstant this)) #"(\.\d*?)0+Z" "$1Z"))
  (compareTo [this other] (compare (state this) (state other)))
  (equals [this other]
    (and (is-a? "java.nio.file.attribute.FileTime" other) (= (state this) (state other))))
  (hashCode [this] (hash (state this))))

;;; Permissions

(defenum "java.nio.file.attribute.PosixFilePermission" []
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_WRITE GROUP_EXECUTE
  OTHERS_READ OTHERS_WRITE OTHERS_EXECUTE)

(defn- bit-of [permission]
  (bit-shift-right 0400 (.ordinal permission)))

(defn permission-bits [permissions]
  (reduce bit-or 0 (map bit-of permissions)))

(defn permission-set [bits]
  (java.util.HashSet.
   (for [who ["OWNER" "GROUP" "OTHERS"]
         what ["READ" "WRITE" "EXECUTE"]
         :let [permission (constant "java.nio.file.attribute.PosixFilePermission" (str who "_" what))]
         :when (pos? (bit-and bits (bit-of permission)))]
     permission)))

(defhost "java.nio.file.attribute.PosixFilePermissions" []
  (^:static fromString [text]
   (when-not (re-matches #"(?:[r-][w-][x-]){3}" text)
     (throw (IllegalArgumentException. (str "Invalid mode: " text))))
   (permission-set (Long/parseLong (str/escape text {\- 0, \r 1, \w 1, \x 1}) 2)))
  (^:static toString [permissions]
   (let [bits (permission-bits permissions)]
     (str/join (map-indexed #(if (bit-test bits (- 8 %1)) %2 \-) "rwxrwxrwx"))))
  (^:static asFileAttribute [permissions]
   (make "java.nio.file.attribute.PermissionsAttribute" (permission-bits permissions))))

(defhost "java.nio.file.attribute.PermissionsAttribute" [FileAttribute]
  (name [_] "posix:permissions")
  (value [this] (permission-set (state this))))

(defn permissions-among
  "The bits that an argument of FileAttributes asks for, else the usual ones."
  [argument usual]
  (or (some #(when (instance? FileAttribute %) (permission-bits (.value %))) argument)
      usual))

;;; All of a file's attributes

(def of
  "Makes BasicFileAttributes of what file-status gives."
  (partial make "java.nio.file.attribute.BasicFileAttributes"))

(defhost "java.nio.file.attribute.BasicFileAttributes" []
  (isRegularFile [this] (= :file (:type (state this))))
  (isDirectory [this] (= :folder (:type (state this))))
  (isSymbolicLink [this] (= :link (:type (state this))))
  (isOther [this] (= :other (:type (state this))))
  (size [this] (:size (state this)))
  (fileKey [this] (:identity (state this)))
  (creationTime [this] (file-time (:created (state this))))
  (lastAccessTime [this] (file-time (:accessed (state this))))
  (lastModifiedTime [this] (file-time (:modified (state this)))))

(defn owner [status]
  (constant "java.nio.file.attribute.UserPrincipal" (framelet.rt.host/user-name (:owner status))))

(defhost "java.nio.file.attribute.UserPrincipal" []
  (getName [this] (state this))
  (toString [this] (state this)))

(defn named
  "One of BasicFileAttributes by its name, which may start with that of a view, as in posix:owner.
  For another name, it calls ask-jdk if there is one."
  [attributes full-name ask-jdk]
  (case (str/replace-first full-name #"^(basic|posix|unix):" "")
    "size" (.size attributes)
    "creationTime" (.creationTime attributes)
    "lastAccessTime" (.lastAccessTime attributes)
    "lastModifiedTime" (.lastModifiedTime attributes)
    "isRegularFile" (.isRegularFile attributes)
    "isDirectory" (.isDirectory attributes)
    "isSymbolicLink" (.isSymbolicLink attributes)
    "isOther" (.isOther attributes)
    "fileKey" (.fileKey attributes)
    "owner" (owner (state attributes))
    "uid" (:owner (state attributes))
    "permissions" (permission-set (:permissions (state attributes)))
    (if (framelet.rt/jdk?)
      (ask-jdk)
      (throw (IllegalArgumentException. (str "'" full-name "' not recognized"))))))
