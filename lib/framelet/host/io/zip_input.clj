(ns ^:no-doc framelet.host.io.zip-input
  "ZipInputStream. It reads each entry as it comes, and never the directory at the end.

  Its :current is an atom: nil between entries, and else a map of the :entry, the stream of its
  :content, and the :crc and the :count of what has been read."
  (:require [framelet.host.define :refer [defhost make state]]
            [framelet.host.io.zip-entry :as entry])
  (:import [java.io EOFException InputStream IOException PushbackInputStream]
           [java.util.zip CRC32 ZipException]))

(def ^:private header-size 30)

(def ^:private inflater-read-ahead 8192)

(defn- read-exactly [input size]
  (let [content (.readNBytes input size)]
    (if (= size (alength content)) content (throw (EOFException.)))))

(defn- read-number [input size]
  (entry/read-number (entry/little-endian (read-exactly input size)) size))

(defn- with-large-sizes [{:keys [size compressed-size extra] :as fields}]
  (let [zip64 (entry/extra-field extra entry/zip64-tag)]
    (if (and zip64 (>= (.remaining zip64) 16) (some #{entry/too-large} [size compressed-size]))
      (assoc fields :size (.getLong zip64) :compressed-size (.getLong zip64))
      fields)))

(defn- read-header
  "Gives the fields of the next entry, or nil where something else begins."
  [input charset]
  (let [header (entry/little-endian (.readNBytes input header-size))]
    (when (and (= header-size (.remaining header)) (= entry/entry-signature (.getInt header)))
      (let [[_ flags method dos-time crc compressed-size size name-size extra-size]
            (mapv #(entry/read-number header %) [2 2 2 4 4 4 4 2 2])
            fields {:name (entry/decode (read-exactly input name-size) flags charset)
                    :flags flags :method method :dos-time dos-time}
            fields (entry/with-extra fields (when (pos? extra-size) (read-exactly input extra-size)))]
        (cond
          (entry/flagged? flags entry/encrypted-flag)
          (throw (ZipException. "encrypted ZIP entry not supported"))

          (not (entry/flagged? flags entry/sizes-follow-flag))
          (with-large-sizes (assoc fields :crc crc :size size :compressed-size compressed-size))

          (= method entry/deflated) fields
          :else (throw (ZipException. "only DEFLATED entries can have EXT descriptor")))))))

(defn- read-sizes
  "Reads what follows the content of an entry whose header could not give its sizes."
  [input large?]
  (let [first-word (read-number input 4)
        width (if large? 8 4)]
    {:crc (if (= first-word entry/sizes-signature) (read-number input 4) first-word)
     :compressed-size (read-number input width)
     :size (read-number input width)}))

(defn- end-entry! [{:keys [input current]}]
  (let [{:keys [entry content crc count]} @current
        {:keys [method flags extra]} @(state entry)
        deflated? (= method entry/deflated)
        found {:size @count
               :compressed-size (if deflated? (framelet.rt.host/compressed-size content) @count)
               :crc (.getValue crc)}]
    (reset! current nil)
    (when deflated?
      (.unread input (framelet.rt.host/unused-input content)))
    (when (entry/flagged? flags entry/sizes-follow-flag)
      (swap! (state entry) merge
             (read-sizes input (or (entry/extra-field extra entry/zip64-tag)
                                   (>= (max @count (:compressed-size found)) entry/too-large)))))
    (entry/check-sums @(state entry) found)))

(defn- read-stored [input left target offset length]
  (if (pos? left)
    (let [size (.read input target offset (min length left))]
      (if (neg? size) (throw (ZipException. "unexpected EOF")) size))
    -1))

(defn- open-state [stream]
  (when @(:closed? (state stream))
    (throw (IOException. "Stream closed")))
  (state stream))

(defn- read-content [stream target offset length]
  (let [{:keys [input current] :as reading} (open-state stream)
        {:keys [entry content crc count]} @current
        {:keys [method size]} (some-> entry state deref)]
    (cond
      (zero? length) 0
      (nil? entry) -1
      :else (let [size-read (condp = method
                              entry/deflated (.read content target offset length)
                              entry/stored (read-stored input (- size @count) target offset length)
                              (throw (ZipException. "invalid compression method")))]
              (if (neg? size-read)
                (end-entry! reading)
                (do (.update crc target offset size-read)
                    (vswap! count + size-read)))
              size-read))))

(defhost "java.util.zip.ZipInputStream" [InputStream]
  (^:static new [input & options]
   (make "java.util.zip.ZipInputStream"
         {:input (PushbackInputStream. input inflater-read-ahead)
          :charset (entry/charset-among options)
          :scrap (byte-array 8192)
          :current (atom nil)
          :closed? (atom false)}))
  (getNextEntry [this]
    (.closeEntry this)
    (let [{:keys [input charset current]} (state this)]
      (when-let [fields (read-header input charset)]
        (:entry (reset! current {:entry (make "java.util.zip.ZipEntry" (atom fields))
                                 :content (when (= entry/deflated (:method fields))
                                            (framelet.rt.host/bare-inflater input))
                                 :crc (CRC32.)
                                 :count (volatile! 0)})))))
  (closeEntry [this] (while (pos? (.read this (:scrap (state this))))))
  (read
   ([this]
    (let [scrap (:scrap (state this))]
      (if (neg? (read-content this scrap 0 1)) -1 (bit-and (aget scrap 0) 0xff))))
   ([this target] (read-content this target 0 (alength target)))
   ([this target offset length] (read-content this target offset length)))
  (available [this] (if @(:current (open-state this)) 1 0))
  (close [this]
    (reset! (:closed? (state this)) true)
    (.close (:input (state this)))))
