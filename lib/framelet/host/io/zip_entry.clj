(ns ^:no-doc framelet.host.io.zip-entry
  "java.util.zip.ZipEntry, and what the readers and the writer of zip files share.

  The state of an entry is an atom of a map of its fields. Its :dos-time is what a wall clock showed,
  to two seconds. Its :time is exact, and goes into the file only if the entry is :stamped?."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [change! defhost make state]])
  (:import [java.nio ByteBuffer ByteOrder]
           [java.nio.charset Charset StandardCharsets]
           [java.util Calendar GregorianCalendar]
           [java.util.zip ZipException]))

(def stored 0)
(def deflated 8)

(def encrypted-flag 1)
(def sizes-follow-flag 8)
(def utf-8-flag 0x800)

(def entry-signature 0x04034b50)
(def sizes-signature 0x08074b50)

(def zip64-tag 1)
(def timestamp-tag 0x5455)

(def too-large
  "What a field of four bytes holds when the real number is in the zip64 field."
  0xffffffff)

(defn flagged? [flags flag]
  (pos? (bit-and flags flag)))

;;; Bytes

(defn little-endian [content]
  (.order (ByteBuffer/wrap content) ByteOrder/LITTLE_ENDIAN))

(defn read-number
  "Takes an unsigned number of 2, 4 or 8 bytes from a buffer."
  [buffer size]
  (case (long size)
    2 (bit-and (.getShort buffer) 0xffff)
    4 (bit-and (.getInt buffer) 0xffffffff)
    8 (.getLong buffer)))

(defn extra-fields
  "Gives [tag bytes] for each part of an entry's extra data."
  [extra]
  (let [buffer (little-endian (or extra (byte-array 0)))]
    (loop [fields []]
      (let [tag (when (>= (.remaining buffer) 4) (read-number buffer 2))
            size (when tag (read-number buffer 2))]
        (if (and tag (<= size (.remaining buffer)))
          (recur (conj fields [tag (doto (byte-array size) (->> (.get buffer)))]))
          fields)))))

(defn extra-field
  "Gives a buffer on the part of the extra data that has this tag, or nil."
  [extra wanted]
  (some (fn [[tag content]] (when (= tag wanted) (little-endian content))) (extra-fields extra)))

(defn charset-among [arguments]
  (or (first (filter #(instance? Charset %) arguments)) StandardCharsets/UTF_8))

(defn decode
  "The text of a name or a comment. Bytes that are not of the charset are refused, since two names
  could otherwise become one."
  [content flags charset]
  (let [charset (if (flagged? flags utf-8-flag) StandardCharsets/UTF_8 charset)
        text (String. content charset)]
    (when-not (java.util.Arrays/equals content (.getBytes text charset))
      (throw (ZipException. (str "A name or comment in the zip file is not " charset ": " text))))
    text))

;;; Times

(def ^:private earliest-dos-time (bit-or (bit-shift-left 1 21) (bit-shift-left 1 16)))

(def ^:private dos-layout
  "For each field of a calendar: its lowest bit, its number of bits, its origin and its unit."
  [[Calendar/YEAR 25 7 1980 1] [Calendar/MONTH 21 4 -1 1] [Calendar/DAY_OF_MONTH 16 5 0 1]
   [Calendar/HOUR_OF_DAY 11 5 0 1] [Calendar/MINUTE 5 6 0 1] [Calendar/SECOND 0 5 0 2]])

(defn- dos-millis [dos-time]
  (let [calendar (doto (GregorianCalendar.) .clear)]
    (doseq [[field shift width origin unit] dos-layout
            :let [bits (mod (bit-shift-right dos-time shift) (bit-shift-left 1 width))]]
      (.set calendar field (+ origin (* unit bits))))
    (.getTimeInMillis calendar)))

(defn with-time
  "A time that the DOS form cannot hold is also written as a timestamp."
  [fields millis]
  (let [calendar (doto (GregorianCalendar.) (.setTimeInMillis millis))
        fits? (and (pos? millis) (<= 1980 (.get calendar Calendar/YEAR) 2099))]
    (assoc fields
           :time millis
           :stamped? (not fits?)
           :dos-time (if fits?
                       (reduce + (for [[field shift _ origin unit] dos-layout]
                                   (bit-shift-left (quot (- (.get calendar field) origin) unit) shift)))
                       earliest-dos-time))))

(defn with-extra
  "Also takes the time of last change from the data, if they have a timestamp."
  [fields extra]
  (let [stamp (extra-field extra timestamp-tag)]
    (cond-> (assoc fields :extra extra)
      (and stamp (>= (.remaining stamp) 5) (odd? (.get stamp)))
      (assoc :time (* 1000 (.getInt stamp)) :stamped? true))))

;;; Entries

(defn- check [acceptable? complaint]
  (when-not acceptable?
    (throw (IllegalArgumentException. complaint))))

(defn check-method [method]
  (check (or (== method stored) (== method deflated)) "invalid compression method"))

(defn check-sums
  "Throws unless the sizes and the checksum that an entry states are those that were found."
  [stated found]
  (doseq [[k what text] [[:size "size" str]
                         [:compressed-size "compressed size" str]
                         [:crc "CRC" #(str "0x" (Long/toHexString %))]]
          :when (not= (stated k) (found k))]
    (throw (ZipException. (str "invalid entry " what " (expected " (text (stated k)) " but got "
                               (text (found k)) (when (not= k :crc) " bytes") ")")))))

(defn- first-fields [name-or-entry]
  (when (nil? name-or-entry)
    (throw (NullPointerException. "name")))
  (if (string? name-or-entry)
    (do (check (<= (count name-or-entry) 0xffff) "entry name too long")
        {:name name-or-entry})
    @(state name-or-entry)))

(defn- file-time [millis]
  (clojure.lang.Reflector/invokeStaticMethod "java.nio.file.attribute.FileTime" "fromMillis"
                                             (object-array [millis])))

(defhost "java.util.zip.ZipEntry" [Cloneable]
  (^:static new [name-or-entry] (make "java.util.zip.ZipEntry" (atom (first-fields name-or-entry))))
  (^:field STORED (int stored))
  (^:field DEFLATED (int deflated))
  (getName [this] (:name @(state this)))
  (isDirectory [this] (str/ends-with? (.getName this) "/"))
  (getSize [this] (:size @(state this) -1))
  (setSize [this size]
    (check (>= size 0) "invalid entry size")
    (change! this assoc :size (long size)))
  (getCompressedSize [this] (:compressed-size @(state this) -1))
  (setCompressedSize [this size] (change! this assoc :compressed-size (long size) :promised? true))
  (getCrc [this] (:crc @(state this) -1))
  (setCrc [this crc]
    (check (<= 0 crc 0xffffffff) "invalid entry crc-32")
    (change! this assoc :crc (long crc)))
  (getMethod [this] (int (:method @(state this) -1)))
  (setMethod [this method]
    (check-method method)
    (change! this assoc :method (long method)))
  (getComment [this] (:comment @(state this)))
  (setComment [this text] (change! this assoc :comment text))
  (getExtra [this] (:extra @(state this)))
  (setExtra [this extra]
    (check (<= (count extra) 0xffff) "invalid extra field length")
    (change! this with-extra extra))
  (getTime [this]
    (let [{:keys [time dos-time]} @(state this)]
      (or time (some-> dos-time dos-millis) -1)))
  (setTime [this millis] (change! this with-time (long millis)))
  (getLastModifiedTime [this] (when (:dos-time @(state this)) (file-time (.getTime this))))
  (setLastModifiedTime [this time]
    (change! this #(assoc (with-time % (.toMillis time)) :stamped? true))
    this)
  (clone [this] (make (.getName (class this)) (atom @(state this))))
  (hashCode [this] (.hashCode (.getName this)))
  (toString [this] (.getName this)))

(defhost "java.util.jar.JarEntry" ["java.util.zip.ZipEntry"]
  (^:static new [name-or-entry] (make "java.util.jar.JarEntry" (atom (first-fields name-or-entry)))))
