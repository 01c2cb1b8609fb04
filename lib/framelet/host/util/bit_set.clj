(ns ^:no-doc framelet.host.util.bit-set
  "java.util.BitSet. Its state is an atom of an array of longs, which have the lowest bits first."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [defhost is-a? make state]])
  (:import [java.util Arrays]))

(defn- bit-set-of [words]
  (make "java.util.BitSet" (atom words)))

(defn- words-of-indices [indices]
  (let [words (long-array (inc (quot (reduce max 0 indices) 64)))]
    (doseq [index indices]
      (aset words (quot index 64) (bit-set (aget words (quot index 64)) index)))
    words))

(defn- words ^longs [this]
  @(state this))

(defn- words-with-room ^longs [this size]
  (let [own (words this)]
    (if (<= size (alength own))
      own
      (reset! (state this) (Arrays/copyOf own (max size (* 2 (alength own))))))))

(defn- word-at [^longs words place]
  (if (< place (alength words)) (aget words place) 0))

(defn- checked [what index]
  (if (neg? index) (throw (IndexOutOfBoundsException. (str what " < 0: " index))) (long index)))

(defn- check-range [start end]
  (when (> (checked "fromIndex" start) (checked "toIndex" end))
    (throw (IndexOutOfBoundsException. (str "fromIndex: " start " > toIndex: " end)))))

(defn- bit? [this index]
  (odd? (bit-shift-right (word-at (words this) (bit-shift-right index 6)) index)))

(defn- change-word!
  "Replaces a word by (f word bits). The array grows only to hold a bit."
  [this place f bits]
  (let [old (word-at (words this) place)
        changed (long (f old bits))]
    (when-not (== old changed)
      (aset (words-with-room this (inc place)) place changed))
    nil))

(defn- change!
  ([this f index]
   (change-word! this (bit-shift-right (checked "bitIndex" index) 6) f (bit-shift-left 1 index)))
  ([this f start end]
   (check-range start end)
   (loop [from (long start)]
     (when (< from end)
       (let [to (min (long end) (inc (bit-or from 63)))]
         (change-word! this (quot from 64) f
                       (bit-and (bit-shift-left -1 from) (unsigned-bit-shift-right -1 (- to))))
         (recur to))))))

(defn- combine! [this f other]
  (dotimes [place (max (alength (words this)) (alength (words other)))]
    (change-word! this place f (word-at (words other) place))))

(defn- setter [value]
  (if value bit-or bit-and-not))

(defn- next-bit
  "The first index from start on whose bit differs from those of `skipped`, which is 0 or -1."
  [this start skipped]
  (let [own (words this)]
    (loop [place (quot (checked "fromIndex" start) 64)
           wanted (bit-shift-left -1 start)]
      (let [found (bit-and (bit-xor (word-at own place) skipped) wanted)]
        (cond
          (not (zero? found)) (+ (* 64 place) (Long/numberOfTrailingZeros found))
          (< place (alength own)) (recur (inc place) -1)
          :else -1)))))

(defn- previous-bit [this start skipped]
  (when (< start -1)
    (throw (IndexOutOfBoundsException. (str "fromIndex < -1: " start))))
  (let [own (words this)
        start (if (zero? skipped) (min start (dec (* 64 (alength own)))) start)]
    (loop [place (bit-shift-right start 6)
           wanted (unsigned-bit-shift-right -1 (- -1 start))]
      (let [found (when-not (neg? place) (bit-and (bit-xor (word-at own place) skipped) wanted))]
        (cond
          (nil? found) -1
          (zero? found) (recur (dec place) -1)
          :else (- (+ (* 64 place) 63) (Long/numberOfLeadingZeros found)))))))

(defn- indices [this start]
  (take-while nat-int? (iterate #(next-bit this (inc %) 0) (next-bit this start 0))))

(defn- from-bytes [^bytes content]
  (words-of-indices (filter #(bit-test (aget content (quot % 8)) (rem % 8))
                            (range (* 8 (alength content))))))

(defhost "java.util.BitSet" [Cloneable java.io.Serializable]
  (^:static new
   ([] (bit-set-of (long-array 1)))
   ([size]
    (when (neg? size)
      (throw (NegativeArraySizeException. (str "nbits < 0: " size))))
    (bit-set-of (long-array (Math/ceilDiv size 64)))))
  (^:static valueOf [array] (bit-set-of (if (bytes? array) (from-bytes array) (aclone array))))
  (get
   ([this index] (bit? this (checked "bitIndex" index)))
   ([this start end]
    (check-range start end)
    (bit-set-of (words-of-indices (for [index (indices this start) :while (< index end)] (- index start))))))
  (set
   ([this index] (change! this bit-or index))
   ([this index end-or-value]
    (if (boolean? end-or-value)
      (change! this (setter end-or-value) index)
      (change! this bit-or index end-or-value)))
   ([this start end value] (change! this (setter value) start end)))
  (clear
   ([this] (Arrays/fill (words this) 0))
   ([this index] (change! this bit-and-not index))
   ([this start end] (change! this bit-and-not start end)))
  (flip
   ([this index] (change! this bit-xor index))
   ([this start end] (change! this bit-xor start end)))
  (and [this other] (combine! this bit-and other))
  (or [this other] (combine! this bit-or other))
  (andNot [this other] (combine! this bit-and-not other))
  (xor [this other] (combine! this bit-xor other))
  (intersects [this other] (not-every? zero? (map bit-and (words this) (words other))))
  (cardinality [this] (let [own (words this)] (areduce own i n 0 (+ n (Long/bitCount (aget own i))))))
  (isEmpty [this] (neg? (next-bit this 0 0)))
  (length [this] (inc (previous-bit this Integer/MAX_VALUE 0)))
  (size [this] (* 64 (alength (words this))))
  (nextSetBit [this start] (next-bit this start 0))
  (previousSetBit [this start] (previous-bit this start 0))
  (nextClearBit [this start] (next-bit this start -1))
  (previousClearBit [this start] (previous-bit this start -1))
  (toLongArray [this] (Arrays/copyOf (words this) (Math/ceilDiv (.length this) 64)))
  (toByteArray [this]
    (byte-array (for [i (range (Math/ceilDiv (.length this) 8))]
                  (unchecked-byte (bit-shift-right (aget (words this) (quot i 8)) (* 8 i))))))
  (stream [this] (.stream (vec (indices this 0))))
  (clone [this] (bit-set-of (aclone (words this))))
  (equals [this other]
    (and (is-a? "java.util.BitSet" other) (Arrays/equals (.toLongArray this) (.toLongArray other))))
  ;; The JDK's documentation gives the formula.
  (hashCode [this]
    (let [own (words this)]
      (Long/hashCode (areduce own i h 1234 (bit-xor h (unchecked-multiply (aget own i) (inc i)))))))
  (toString [this] (str "{" (str/join ", " (indices this 0)) "}")))
