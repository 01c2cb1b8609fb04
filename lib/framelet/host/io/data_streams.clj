(ns ^:no-doc framelet.host.io.data-streams
  "The methods of the data streams and of RandomAccessFile. Numbers have their high byte first, and
  text is in Java's modified UTF-8, which encodes each UTF-16 unit alone and NUL as two bytes."
  (:require [framelet.host.define :refer [extend-host]])
  (:import [java.io DataInput DataInputStream DataOutput EOFException RandomAccessFile
            UTFDataFormatException]))

(defn- write-number [out size n]
  (let [content (byte-array size)
        bits (long n)]
    (dotimes [i size]
      (aset content i (unchecked-byte (bit-shift-right bits (* 8 (- size i 1))))))
    (.write out content)))

(defn- read-bytes [in size]
  (let [content (byte-array size)]
    (loop [done 0]
      (if (< done size)
        (let [more (.read in content done (- size done))]
          (if (neg? more) (throw (EOFException.)) (recur (+ done more))))
        content))))

(defn- read-unsigned [in size]
  (let [^bytes content (read-bytes in size)]
    (areduce content i n 0 (bit-or (bit-shift-left n 8) (bit-and (aget content i) 0xff)))))

(defn- encode-unit [c]
  (let [unit (long c)
        part (fn [tag shift]
               (unchecked-byte (bit-or tag (bit-and (bit-shift-right unit shift) 0x3f))))]
    (cond
      (< 0 unit 0x80) [unit]
      (< unit 0x800) [(part 0xc0 6) (part 0x80 0)]
      :else [(part 0xe0 12) (part 0x80 6) (part 0x80 0)])))

(defn- decode-units [content]
  (loop [[lead & more] (map #(bit-and % 0xff) content)
         text (StringBuilder.)]
    (if lead
      (let [[size mask] (cond (< lead 0x80) [0 0x7f] (<= 0xc0 lead 0xdf) [1 0x1f] :else [2 0x0f])
            tail (take size more)]
        (when (or (<= 0x80 lead 0xbf) (> lead 0xef) (< (count tail) size))
          (throw (UTFDataFormatException. "malformed input")))
        (recur (drop size more)
               (.append text
                        (char (reduce #(+ (* 64 %1) (bit-and %2 0x3f)) (bit-and lead mask) tail)))))
      (str text))))

(extend-host DataOutput
  (writeBoolean [this flag] (write-number this 1 (if flag 1 0)))
  (writeByte [this n] (write-number this 1 n))
  (writeShort [this n] (write-number this 2 n))
  (writeChar [this c] (write-number this 2 c))
  (writeInt [this n] (write-number this 4 n))
  (writeLong [this n] (write-number this 8 n))
  (writeFloat [this x] (write-number this 4 (Float/floatToIntBits (float x))))
  (writeDouble [this x] (write-number this 8 (Double/doubleToLongBits x)))
  (writeBytes [this text] (run! #(write-number this 1 %) text))
  (writeChars [this text] (run! #(write-number this 2 %) text))
  (writeUTF [this text]
    (let [content (byte-array (mapcat encode-unit text))]
      (when (> (alength content) 0xffff)
        (throw (UTFDataFormatException.
                (str "encoded string too long: " (alength content) " bytes"))))
      (write-number this 2 (alength content))
      (.write this content))))

(extend-host DataInput
  (readBoolean [this] (pos? (read-unsigned this 1)))
  (readByte [this] (unchecked-byte (read-unsigned this 1)))
  (readUnsignedByte [this] (read-unsigned this 1))
  (readShort [this] (unchecked-short (read-unsigned this 2)))
  (readUnsignedShort [this] (read-unsigned this 2))
  (readChar [this] (char (read-unsigned this 2)))
  (readInt [this] (unchecked-int (read-unsigned this 4)))
  (readLong [this] (read-unsigned this 8))
  (readFloat [this] (Float/intBitsToFloat (.readInt this)))
  (readDouble [this] (Double/longBitsToDouble (.readLong this)))
  (readUTF [this] (decode-units (read-bytes this (read-unsigned this 2))))
  (readFully
   ([this target] (.readFully this target 0 (alength target)))
   ([this target offset length]
    (System/arraycopy (read-bytes this length) 0 target offset length))))

(extend-host DataInputStream
  (skipBytes [this n] (.skip this n)))

(defn- read-byte-line
  "Each byte is one character."
  [file]
  (loop [text nil]
    (let [unit (.read file)]
      (when (and (= unit (int \return)) (not (#{-1 (int \newline)} (.read file))))
        (.seek file (dec (.getFilePointer file))))
      (cond
        (neg? unit) (some-> text str)
        (#{\return \newline} (char unit)) (str text)
        :else (recur (.append (or text (StringBuilder.)) (char unit)))))))

(extend-host RandomAccessFile
  (readLine [this] (read-byte-line this))
  (skipBytes [this n]
    (let [skipped (max 0 (min n (- (.length this) (.getFilePointer this))))]
      (.seek this (+ (.getFilePointer this) skipped))
      skipped)))
