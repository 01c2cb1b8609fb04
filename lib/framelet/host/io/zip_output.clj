(ns ^:no-doc framelet.host.io.zip-output
  "ZipOutputStream. It passes each entry on as it is written, and keeps only the directory.

  Its :progress is an atom of a map: how many bytes are :written, the :directory so far, the settings,
  and the :current entry with the stream for its :content, its :crc and its :count."
  (:require [framelet.host.define :refer [defhost make state]]
            [framelet.host.io.zip-entry :as entry])
  (:import [java.io ByteArrayOutputStream IOException OutputStream]
           [java.nio.charset StandardCharsets]
           [java.util HashSet]
           [java.util.zip CRC32 ZipException]))

(def ^:private record-signature 0x02014b50)
(def ^:private end-signature 0x06054b50)
(def ^:private zip64-end-signature 0x06064b50)
(def ^:private zip64-locator-signature 0x07064b50)

(def ^:private zip64-version 45)
(def ^:private most-short 0xffff)

(defn- pack
  "Joins parts into bytes. A part is bytes, nil, or [size number]."
  [& parts]
  (let [out (ByteArrayOutputStream.)]
    (doseq [part parts]
      (if (vector? part)
        (.write out (.array (.putLong (entry/little-endian (byte-array 8)) (second part))) 0 (first part))
        (some->> part (.write out))))
    (.toByteArray out)))

(defn- emit! [{:keys [output progress]} content]
  (.write output content)
  (swap! progress update :written + (alength content)))

(defn- field-text [text charset]
  (let [content (.getBytes (str text) charset)]
    (when (> (alength content) most-short)
      (throw (IllegalArgumentException. "A name or comment is too long for a zip file")))
    content))

;;; Records

(defn- large? [& numbers]
  (boolean (some #(>= % entry/too-large) numbers)))

(defn- short-form [n]
  [4 (min n entry/too-large)])

(defn- extra-part [tag content]
  (pack [2 tag] [2 (alength content)] content))

(defn- extra-data
  "The entry's own extra data, after the parts for its large numbers and its exact time."
  [{:keys [extra time stamped?]} large-numbers]
  (apply pack
         (when (seq large-numbers)
           (extra-part entry/zip64-tag (apply pack (for [n large-numbers] [8 n]))))
         (when stamped?
           (extra-part entry/timestamp-tag (pack [1 1] [4 (min (quot time 1000) Integer/MAX_VALUE)])))
         (if (zero? (reduce (fn [left [_ content]] (- left 4 (count content)))
                            (count extra)
                            (entry/extra-fields extra)))
           (for [[tag content] (entry/extra-fields extra)
                 :when (not (#{entry/zip64-tag entry/timestamp-tag} tag))]
             (extra-part tag content))
           [extra])))

(defn- version-needed [{:keys [method]} large-numbers]
  [2 (cond (seq large-numbers) zip64-version, (= method entry/deflated) 20, :else 10)])

(defn- header [{:keys [flags method dos-time stored-name] :as fields}]
  (let [[crc size compressed-size] (if (entry/flagged? flags entry/sizes-follow-flag)
                                     [0 0 0]
                                     (map fields [:crc :size :compressed-size]))
        large (when (large? size compressed-size) [size compressed-size])
        extra (extra-data fields large)]
    (pack [4 entry/entry-signature] (version-needed fields large) [2 flags] [2 method] [4 dos-time]
          [4 crc] [4 (if large entry/too-large compressed-size)] [4 (if large entry/too-large size)]
          [2 (alength stored-name)] [2 (alength extra)] stored-name extra)))

(defn- sizes-after [{:keys [crc size compressed-size]}]
  (let [width (if (large? size compressed-size) 8 4)]
    (pack [4 entry/sizes-signature] [4 crc] [width compressed-size] [width size])))

(defn- directory-record
  [{:keys [flags method dos-time crc size compressed-size start stored-name] :as fields} charset]
  (let [large (filter large? [size compressed-size start])
        version (version-needed fields large)
        extra (extra-data fields large)
        comment (field-text (:comment fields) charset)]
    (pack [4 record-signature] version version [2 flags] [2 method] [4 dos-time] [4 crc]
          (short-form compressed-size) (short-form size)
          [2 (alength stored-name)] [2 (alength extra)] [2 (alength comment)]
          [8 0] ; the disk, and the file's attributes
          (short-form start) stored-name extra comment)))

(defn- ending [entry-count start size comment]
  (let [short-count [2 (min entry-count most-short)]]
    (pack (when (or (large? start size) (>= entry-count most-short))
            (pack [4 zip64-end-signature] [8 44] [2 zip64-version] [2 zip64-version] [8 0]
                  [8 entry-count] [8 entry-count] [8 size] [8 start]
                  [4 zip64-locator-signature] [4 0] [8 (+ start size)] [4 1]))
          [4 end-signature] [4 0] short-count short-count (short-form size) (short-form start)
          [2 (count comment)] comment)))

;;; Entries

(defn- open-state [stream]
  (when (:closed? @(:progress (state stream)))
    (throw (IOException. "Stream closed")))
  (state stream))

(defn- with-stored-sizes [{:keys [size compressed-size crc] :as fields}]
  (when (and size compressed-size (not= size compressed-size))
    (throw (ZipException. "STORED entry where compressed != uncompressed size")))
  (when-not (and crc (or size compressed-size))
    (throw (ZipException. "STORED entry missing size, compressed size, or crc-32")))
  (assoc fields :size (or size compressed-size) :compressed-size (or size compressed-size)))

(defn- ready-to-write [fields {:keys [method written]} charset]
  (let [{:keys [method size crc promised?] :as fields} (merge {:method method} fields)
        sizes-follow? (and (= method entry/deflated) (not (and size crc promised?)))]
    (cond-> (assoc fields
                   :start written
                   :stored-name (field-text (:name fields) charset)
                   :flags (+ (if sizes-follow? entry/sizes-follow-flag 0)
                             (if (= charset StandardCharsets/UTF_8) entry/utf-8-flag 0)))
      (nil? (:dos-time fields)) (entry/with-time (System/currentTimeMillis))
      (= method entry/stored) with-stored-sizes)))

(defn- begin-entry! [{:keys [output charset names progress] :as writing} entry]
  (let [fields (swap! (state entry) ready-to-write @progress charset)]
    (when-not (.add names (:name fields))
      (throw (ZipException. (str "duplicate entry: " (:name fields)))))
    (emit! writing (header fields))
    (swap! progress assoc :current
           {:entry entry
            :content (if (= entry/deflated (:method fields))
                       (framelet.rt.host/bare-deflater output (:level @progress))
                       output)
            :crc (CRC32.)
            :count (volatile! 0)})
    nil))

(defn- end-entry! [{:keys [charset progress] :as writing} {:keys [entry content crc count]}]
  (let [{:keys [method flags]} @(state entry)
        found {:size @count
               :compressed-size (if (= method entry/deflated)
                                  (framelet.rt.host/compressed-size (doto content .finish))
                                  @count)
               :crc (.getValue crc)}]
    (swap! progress #(-> % (dissoc :current) (update :written + (:compressed-size found))))
    (if (entry/flagged? flags entry/sizes-follow-flag)
      (emit! writing (sizes-after (swap! (state entry) merge found)))
      (entry/check-sums @(state entry) found))
    (swap! progress update :directory conj (directory-record @(state entry) charset))
    nil))

(defn- write-content [stream source offset length]
  (let [{:keys [entry content crc count]} (:current @(:progress (open-state stream)))]
    (cond
      (zero? length) nil
      (nil? entry) (throw (ZipException. "no current ZIP entry"))

      (and (= entry/stored (:method @(state entry))) (> (+ @count length) (:size @(state entry))))
      (throw (ZipException. "attempt to write past end of STORED entry"))

      :else (do (.write content source offset length)
                (.update crc source offset length)
                (vswap! count + length)
                nil))))

(defn- write-directory! [{:keys [progress] :as writing}]
  (let [{:keys [directory comment finished?] start :written} @progress]
    (when-not finished?
      (emit! writing (apply pack directory))
      (emit! writing (ending (count directory) start (- (:written @progress) start) comment))
      (swap! progress assoc :finished? true)
      nil)))

(defn- set-option! [stream option value]
  (swap! (:progress (state stream)) assoc option value)
  nil)

(defhost "java.util.zip.ZipOutputStream" [OutputStream]
  (^:static new [output & options]
   (make "java.util.zip.ZipOutputStream"
         {:output (or (cast OutputStream output) (throw (NullPointerException.)))
          :charset (entry/charset-among options)
          :names (HashSet.)
          :progress (atom {:written 0 :directory [] :method entry/deflated :level -1})}))
  (^:field STORED (int entry/stored))
  (^:field DEFLATED (int entry/deflated))
  (setComment [this text] (set-option! this :comment (field-text text (:charset (state this)))))
  (setMethod [this method]
    (entry/check-method method)
    (set-option! this :method (long method)))
  (setLevel [this level]
    (when-not (<= -1 level 9)
      (throw (IllegalArgumentException. "invalid compression level")))
    (set-option! this :level level)
    ;; The level also applies to an entry that has been begun, and not yet written to.
    (let [{:keys [output progress]} (state this)
          {:keys [content count]} (:current @progress)]
      (when (and content (not (identical? content output)) (zero? @count))
        (swap! progress assoc-in [:current :content] (framelet.rt.host/bare-deflater output level))
        nil)))
  (putNextEntry [this entry]
    (.closeEntry this)
    (begin-entry! (state this) entry))
  (closeEntry [this]
    (some->> (:current @(:progress (open-state this))) (end-entry! (state this))))
  (write
   ([this content]
    (let [source (if (number? content) (byte-array [(unchecked-byte content)]) content)]
      (write-content this source 0 (alength source))))
   ([this source offset length] (write-content this source offset length)))
  (flush [this] (.flush (:output (state this))))
  (finish [this]
    (.closeEntry this)
    (write-directory! (state this)))
  (close [this]
    (when-not (:closed? @(:progress (state this)))
      (with-open [_ (:output (state this))]
        (try (.finish this) (finally (set-option! this :closed? true)))))))
