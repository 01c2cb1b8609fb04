(ns ^:no-doc framelet.host.nio.byte-buffer
  "java.nio.ByteBuffer, on an array. Its state is an atom of a map: the :array, the :offset in it
  where the buffer starts, and its :capacity, :limit, :position, :mark and :order."
  (:require [framelet.host.define :refer [constant defenum defhost extend-host is-a? make state]])
  (:import [java.nio Buffer BufferOverflowException BufferUnderflowException]))

(defenum "java.nio.ByteOrder" [] BIG_ENDIAN LITTLE_ENDIAN)

(def ^:private big-endian (constant "java.nio.ByteOrder" "BIG_ENDIAN"))

(defn- buffer [array offset capacity]
  (make "java.nio.ByteBuffer"
        (atom {:array array :offset offset :capacity capacity :limit capacity :position 0
               :order big-endian})))

(defn- field [this k]
  (k @(state this)))

(defn- change! [this & pairs]
  (apply swap! (state this) assoc pairs)
  this)

(defn- remaining [this]
  (- (field this :limit) (field this :position)))

(defn- check-range [n most]
  (if (<= 0 n most) (long n) (throw (IllegalArgumentException. (str n " is not from 0 to " most)))))

(defn- advance!
  "Moves past `size` bytes, and gives the index in the array of the first."
  [this size writing?]
  (when (> size (remaining this))
    (throw (if writing? (BufferOverflowException.) (BufferUnderflowException.))))
  (let [position (field this :position)]
    (change! this :position (+ position size))
    (+ (field this :offset) position)))

(defn- place [this index size]
  (when-not (<= 0 index (- (field this :limit) size))
    (throw (IndexOutOfBoundsException. (str index))))
  (+ (field this :offset) index))

(defn- indices
  "Where the bytes of a number are, the most significant first."
  [this start size]
  (cond-> (range start (+ start size)) (not= big-endian (field this :order)) reverse))

(defn- read-number [this size index]
  (let [start (if index (place this index size) (advance! this size false))
        [high & lower] (map #(aget (field this :array) %) (indices this start size))]
    (reduce #(bit-or (bit-shift-left %1 8) (bit-and %2 0xff)) (long high) lower)))

(defn- write-number [this size index n]
  (let [start (if index (place this index size) (advance! this size true))]
    (doseq [[i shift] (map vector (indices this start size) (range (* 8 (dec size)) -1 -8))]
      (aset (field this :array) i (unchecked-byte (bit-shift-right n shift))))
    this))

(defn- read-bytes [this target offset length]
  (System/arraycopy (field this :array) (advance! this length false) target offset length)
  this)

(defn- write-bytes [this source offset length]
  (System/arraycopy source offset (field this :array) (advance! this length true) length)
  this)

(defn- put [this x]
  (cond
    (number? x) (write-number this 1 nil x)
    (bytes? x) (write-bytes this x 0 (alength x))
    :else (let [length (remaining x)]
            (write-bytes this (field x :array) (advance! x length false) length))))

(defn- content [this]
  (mapv #(read-number this 1 %) (range (field this :position) (field this :limit))))

(defhost "java.nio.ByteBuffer" [Buffer Comparable]
  (^:static allocate [capacity]
   (buffer (byte-array (check-range capacity Integer/MAX_VALUE)) 0 capacity))
  (^:static allocateDirect [capacity] (buffer (byte-array capacity) 0 capacity))
  (^:static wrap
   ([array] (buffer array 0 (alength array)))
   ([array offset length]
    (-> (buffer array 0 (alength array)) (.limit (+ offset length)) (.position offset))))
  (array [this] (field this :array))
  (arrayOffset [this] (field this :offset))
  (hasArray [_] true)
  (capacity [this] (field this :capacity))
  (remaining [this] (remaining this))
  (hasRemaining [this] (pos? (remaining this)))
  (position
   ([this] (field this :position))
   ([this n] (change! this :position (check-range n (field this :limit)))))
  (limit
   ([this] (field this :limit))
   ([this n]
    (change! this :limit (check-range n (field this :capacity))
             :position (min n (.position this)))))
  (order ([this] (field this :order)) ([this order] (change! this :order order)))
  (mark [this] (change! this :mark (field this :position)))
  (reset [this]
    (change! this :position (or (field this :mark) (throw (IllegalStateException. "No mark")))))
  (clear [this] (change! this :position 0 :limit (field this :capacity) :mark nil))
  (flip [this] (change! this :position 0 :limit (field this :position) :mark nil))
  (rewind [this] (change! this :position 0 :mark nil))
  (compact [this] (let [kept (byte-array (content this))] (put (.clear this) kept)))
  (duplicate [this] (make "java.nio.ByteBuffer" (atom (assoc @(state this) :order big-endian))))
  (slice [this]
    (buffer (field this :array) (+ (field this :offset) (.position this)) (remaining this)))
  (get
   ([this] (byte (read-number this 1 nil)))
   ([this x] (if (bytes? x) (read-bytes this x 0 (alength x)) (byte (read-number this 1 x))))
   ([this target offset length] (read-bytes this target offset length)))
  (put
   ([this x] (put this x))
   ([this index n] (write-number this 1 index n))
   ([this source offset length] (write-bytes this source offset length)))
  (equals [this other] (and (is-a? "java.nio.ByteBuffer" other) (= (content this) (content other))))
  (hashCode [this] (hash (content this)))
  (compareTo [this other]
    (or (first (remove zero? (map - (content this) (content other))))
        (- (remaining this) (remaining other))))
  (toString [this]
    (format "java.nio.HeapByteBuffer[pos=%d lim=%d cap=%d]"
            (.position this) (.limit this) (.capacity this))))

(doseq [[type-name size from-bits to-bits]
        [["Short" 2 short long]
         ["Char" 2 unchecked-char long]
         ["Int" 4 int long]
         ["Long" 8 long long]
         ["Float" 4 #(Float/intBitsToFloat %) #(Float/floatToRawIntBits (float %))]
         ["Double" 8 #(Double/longBitsToDouble %) #(Double/doubleToRawLongBits %)]]]
  (framelet.rt/extend-host-class
   "java.nio.ByteBuffer"
   {(str "get" type-name) (fn [this & [index]] (from-bits (read-number this size index)))
    (str "put" type-name) (fn
                            ([this x] (write-number this size nil (to-bits x)))
                            ([this index x] (write-number this size index (to-bits x))))}
   {}
   {}))

(extend-host "java.nio.ByteOrder"
  (^:static nativeOrder [] (constant "java.nio.ByteOrder" "LITTLE_ENDIAN")))
