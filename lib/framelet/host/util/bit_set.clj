(ns ^:no-doc framelet.host.util.bit-set
  "java.util.BitSet. Its state is an atom of the sorted set of the indices that are set."
  (:require [clojure.set :as set]
            [clojure.string :as str]
            [framelet.host.define :refer [defhost is-a? make state]]))

(defn- bit-set-of [indices]
  (make "java.util.BitSet" (atom (into (sorted-set) indices))))

(defn- bits [this]
  @(state this))

(defn- checked [index]
  (if (neg? index) (throw (IndexOutOfBoundsException. (str "bitIndex < 0: " index))) (long index)))

(defn- change! [this f & args]
  (swap! (state this) #(into (sorted-set) (apply f % args)))
  nil)

(defn- assign!
  "Gives each index from start to end the value that (f old-value) gives."
  ([this f index] (assign! this f index (inc index)))
  ([this f start end]
   (swap! (state this)
          (partial reduce #(if (f (contains? %1 %2)) (conj %1 %2) (disj %1 %2)))
          (range (checked start) end))
   nil))

(defn- set-bits! [this args]
  (if (boolean? (last args))
    (apply assign! this (constantly (last args)) (butlast args))
    (apply assign! this any? args)))

(defn- words
  "The bits as numbers of this width, the lowest first."
  [this width]
  (reduce #(update %1 (quot %2 width) bit-set (rem %2 width))
          (vec (repeat (Math/ceilDiv (.length this) width) 0))
          (bits this)))

(defn- from-words [array]
  (let [width (if (bytes? array) 8 64)]
    (bit-set-of (filter #(bit-test (aget array (quot % width)) (rem % width))
                        (range (* width (alength array)))))))

(defhost "java.util.BitSet" [Cloneable java.io.Serializable]
  (^:static new [& _capacity] (bit-set-of nil))
  (^:static valueOf [array] (from-words array))
  (get
   ([this index] (contains? (bits this) (checked index)))
   ([this start end] (bit-set-of (map #(- % start) (subseq (bits this) >= start < end)))))
  (set [this & args] (set-bits! this args))
  (clear [this & args] (if args (apply assign! this (constantly false) args) (change! this empty)))
  (flip [this & args] (apply assign! this not args))
  (and [this other] (change! this set/intersection (bits other)))
  (or [this other] (change! this set/union (bits other)))
  (andNot [this other] (change! this set/difference (bits other)))
  (xor [this other] (run! #(assign! this not %) (bits other)))
  (intersects [this other] (boolean (some (bits this) (bits other))))
  (cardinality [this] (count (bits this)))
  (isEmpty [this] (empty? (bits this)))
  (length [this] (inc (or (first (rseq (bits this))) -1)))
  (nextSetBit [this start] (or (first (subseq (bits this) >= (checked start))) -1))
  (previousSetBit [this start] (or (first (rsubseq (bits this) <= start)) -1))
  (nextClearBit [this start] (first (remove (bits this) (iterate inc (checked start)))))
  (previousClearBit [this start] (first (remove (bits this) (iterate dec (long start)))))
  (toLongArray [this] (long-array (words this 64)))
  (toByteArray [this] (byte-array (map unchecked-byte (words this 8))))
  (stream [this] (.stream (bits this)))
  (clone [this] (bit-set-of (bits this)))
  (equals [this other] (and (is-a? "java.util.BitSet" other) (= (bits this) (bits other))))
  (hashCode [this] (hash (bits this)))
  (toString [this] (str "{" (str/join ", " (bits this)) "}")))
