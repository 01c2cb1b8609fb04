(ns ^:no-doc framelet.host.extras
  "The rarer members of the classes of java.lang, java.io and java.util that are written in C."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [extend-host]])
  (:import [java.io BufferedReader CharArrayWriter EOFException InputStream OutputStream PrintStream
            Reader Writer]
           [java.security MessageDigest]
           [java.util Arrays Collection Objects Optional UUID]
           [java.util.regex Pattern]))

(defn- stream [coll]
  ((requiring-resolve 'framelet.host.stream/stream) coll))

(defn- number-property [property-name decode default]
  (or (try (some-> (System/getProperty property-name) decode)
           (catch NumberFormatException _ nil))
      default))

(extend-host Boolean
  (^:static getBoolean [property-name] (Boolean/parseBoolean (System/getProperty property-name))))

(extend-host Integer
  (^:static getInteger [property-name & [default]]
   (number-property property-name #(Integer/decode %) default)))

(extend-host Long
  (^:static getLong [property-name & [default]]
   (number-property property-name #(Long/decode %) default)))

(defn- indent-line [n line]
  (if (neg? n)
    (subs line (min (- n) (- (count line) (count (str/triml line)))))
    (str (.repeat " " n) line)))

(extend-host String
  (transform [this f] (.apply f this))
  (indent [this n] (str/join (for [line (.toList (.lines this))] (str (indent-line n line) "\n")))))

;; java.io

(extend-host BufferedReader
  (lines [this] (stream (lazy-seq (line-seq this)))))

(extend-host InputStream
  (^:static nullInputStream [] (java.io.ByteArrayInputStream. (byte-array 0)))
  (skipNBytes [this n] (when (< (.skip this n) n) (throw (EOFException.)))))

(extend-host OutputStream
  (^:static nullOutputStream [] (proxy [OutputStream] [] (write [& _]))))

(extend-host Reader
  (^:static nullReader [] (java.io.StringReader. "")))

(extend-host Writer
  (^:static nullWriter [] (proxy [Writer] [] (write [& _]) (flush []) (close []))))

(extend-host PrintStream
  (writeBytes [this content] (.write this content)))

(extend-host CharArrayWriter
  (writeTo [this writer] (.write writer (str this))))

;; java.util

(extend-host Collection
  (stream [this] (stream this))
  (parallelStream [this] (stream this)))

(extend-host Arrays
  (^:static stream
   ([array] (stream (seq array)))
   ([array start end] (stream (subvec (vec array) start end))))
  (^:static setAll [array f] (dotimes [i (alength array)] (aset array i (.apply f i)))))

(extend-host Optional
  (stream [this] (stream (when (.isPresent this) [(.get this)])))
  (getAsInt [this] (.get this))
  (getAsLong [this] (.get this))
  (ifPresentOrElse [this consumer otherwise]
    (if (.isPresent this) (.ifPresent this consumer) (.run otherwise))
    nil))

(extend-host Objects
  (^:static deepEquals [a b] (Arrays/deepEquals (object-array [a]) (object-array [b])))
  (^:static requireNonNullElseGet [x supplier] (if (some? x) x (.get supplier)))
  (^:static checkIndex [index length]
   (if (< -1 index length)
     index
     (throw (IndexOutOfBoundsException.
             (str "Index " index " out of bounds for length " length))))))

(extend-host Pattern
  (asPredicate [this] #(some? (re-find this %)))
  (asMatchPredicate [this] #(some? (re-matches this %)))
  (splitAsStream [this text] (stream (seq (.split this text)))))

(defn- name-based-uuid [content]
  (let [[high low] (for [half (partition 8 (.digest (MessageDigest/getInstance "MD5") content))]
                     (.longValue (BigInteger. (byte-array half))))]
    (UUID. (bit-or (bit-and-not high 0xf000) 0x3000)
           (bit-set (bit-clear low 62) 63))))

(extend-host UUID
  (^:static nameUUIDFromBytes [content] (name-based-uuid content)))

(extend-host java.util.Vector
  (addElement [this x] (.add this x) nil)
  (elementAt [this index] (.get this index))
  (elements [this] (java.util.Collections/enumeration this))
  (firstElement [this] (.getFirst this))
  (lastElement [this] (.getLast this))
  (removeAllElements [this] (.clear this)))

(extend-host java.util.Properties
  (keys [this] (java.util.Collections/enumeration (.keySet this)))
  (elements [this] (java.util.Collections/enumeration (.values this))))

(defn- exec [command environment folder]
  (let [builder (ProcessBuilder.
                 (if (string? command) (vec (re-seq #"\S+" command)) (vec command)))]
    (when environment
      (doto (.environment builder)
        .clear
        (.putAll (into {} (map #(str/split % #"=" 2)) environment))))
    (.start (cond-> builder folder (.directory folder)))))

(extend-host Runtime
  (exec [_ command & [environment folder]] (exec command environment folder)))
