(ns ^:no-doc framelet.host.extras
  "The rarer members of the classes of java.lang, java.io and java.util that are written in C."
  (:require [clojure.string :as str]
            [framelet.host.collections]
            [framelet.host.define :refer [as-fn defhost extend-host make state]])
  (:import [java.io BufferedReader CharArrayWriter EOFException InputStream OutputStream PrintStream
            Reader StringWriter Writer]
           [java.nio ByteBuffer]
           [java.nio.charset Charset]
           [java.security MessageDigest]
           [java.util Arrays Collection Objects Optional Random UUID]
           [java.util.regex Matcher Pattern]))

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

(defn- strip-indent
  "The last line counts even if it is blank."
  [text]
  (let [lines (str/split text #"\r\n|\r|\n" -1)
        depth #(- (count %) (count (str/triml %)))
        common (apply min (map depth (cons (peek lines) (remove str/blank? lines))))]
    (str/join "\n" (map #(if (str/blank? %) "" (str/trimr (subs % common))) lines))))

(def ^:private escapes
  {"b" "\b" "f" "\f" "n" "\n" "r" "\r" "s" " " "t" "\t" "'" "'" "\"" "\"" "\\" "\\" "\n" ""})

(defn- translate-escape [[whole octal letter]]
  (cond
    octal (str (char (Long/parseLong octal 8)))
    (escapes letter) (escapes letter)
    :else (throw (IllegalArgumentException. (str "Invalid escape sequence: " whole)))))

(extend-host String
  (stripIndent [this] (strip-indent this))
  (translateEscapes [this] (str/replace this #"(?s)\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.?))" translate-escape))
  (transform [this f] (.apply f this))
  (indent [this n] (str/join (for [line (.toList (.lines this))] (str (indent-line n line) "\n")))))

(extend-host BigInteger
  (sqrtAndRemainder [this]
    (let [root (.sqrt this)]
      (into-array [root (.subtract this (.multiply root root))]))))

(defhost "java.nio.charset.CharsetEncoder" []
  (charset [this] (state this))
  (canEncode [this text] (= (str text) (String. (.getBytes (str text) (state this)) (state this)))))

(extend-host Charset
  (newEncoder [this] (make "java.nio.charset.CharsetEncoder" this))
  (encode [this text] (ByteBuffer/wrap (.getBytes (str text) this)))
  (decode [this buffer] (String. (doto (byte-array (.remaining buffer)) (->> (.get buffer))) this)))

;; java.io

(defn- edit-written
  "Applies f to a StringBuffer of what a writer holds, and leaves the writer with the result."
  [buffer f]
  (let [writer (state buffer)
        text (doto (StringBuffer. (str writer)) f)]
    (framelet.rt/clear-writer writer)
    (.write writer (str text))
    buffer))

(defhost "java.io.StringWriter$Buffer" [CharSequence Appendable]
  (toString [this] (str (state this)))
  (length [this] (count (str this)))
  (isEmpty [this] (zero? (.length this)))
  (charAt [this index] (.charAt (str this) index))
  (indexOf [this text] (.indexOf (str this) text))
  (substring [this & bounds] (apply subs (str this) bounds))
  (subSequence [this start end] (subs (str this) start end))
  (append [this x] (.write (state this) (String/valueOf x)) this)
  (setLength [this length] (edit-written this #(.setLength % length)) nil)
  (insert [this index x] (edit-written this #(.insert % index x)))
  (delete [this start end] (edit-written this #(.delete % start end)))
  (deleteCharAt [this index] (edit-written this #(.deleteCharAt % index))))

(extend-host StringWriter
  (getBuffer [this] (make "java.io.StringWriter$Buffer" this)))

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
  (^:static setAll [array f] (dotimes [i (alength array)] (aset array i ((as-fn f "apply") i)))))

(extend-host Optional
  (stream [this] (stream (when (.isPresent this) [(.get this)])))
  (getAsInt [this] (.get this))
  (getAsLong [this] (.get this))
  (getAsDouble [this] (.get this))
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

(extend-host Matcher
  (results [this] (stream (take-while some? (repeatedly #(when (.find this) (.toMatchResult this)))))))

(defn- random-stream
  "The arguments are a size, if there is an odd number of them, and then perhaps two bounds."
  [draw args]
  (let [[size bounds] (if (odd? (count args)) [(first args) (rest args)] [Long/MAX_VALUE args])]
    (stream (repeatedly size #(apply draw bounds)))))

(extend-host Random
  (ints [this & args] (random-stream (fn ([] (.nextInt this)) ([a b] (.nextInt this a b))) args))
  (longs [this & args] (random-stream (fn ([] (.nextLong this)) ([a b] (.nextLong this a b))) args))
  (doubles [this & args] (random-stream (fn ([] (.nextDouble this)) ([a b] (.nextDouble this a b))) args)))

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
  (insertElementAt [this x index] (.add this index x))
  (setElementAt [this x index] (.set this index x) nil)
  (removeElement [this x] (framelet.rt/remove-item this x))
  (removeElementAt [this index] (.remove this index) nil)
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
