(ns ^:no-doc framelet.host.util.members
  "The rarer members of the classes of java.util that are written in C. Most of them give a stream."
  (:require [framelet.host.define :refer [as-fn extend-host]]
            [framelet.host.util.collections])
  (:import [java.security MessageDigest]
           [java.util Arrays Collection Objects Optional Random UUID]
           [java.util.regex Matcher Pattern]))

(defn- stream [coll & [element]]
  ((requiring-resolve 'framelet.host.util.stream/stream) coll element))

(defn- element-of [array]
  (case (.getName (class array)) "[I" :int "[J" :long "[D" :double nil))

(extend-host Collection
  (stream [this] (stream this))
  (parallelStream [this] (.parallel (stream this))))

(extend-host Arrays
  (^:static stream
   ([array] (stream (seq array) (element-of array)))
   ([array start end] (stream (subvec (vec array) start end) (element-of array))))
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
  [element draw args]
  (let [[size bounds] (if (odd? (count args)) [(first args) (rest args)] [Long/MAX_VALUE args])]
    (stream (repeatedly size #(apply draw bounds)) element)))

(extend-host Random
  (ints [this & args]
    (random-stream :int (fn ([] (.nextInt this)) ([a b] (.nextInt this a b))) args))
  (longs [this & args]
    (random-stream :long (fn ([] (.nextLong this)) ([a b] (.nextLong this a b))) args))
  (doubles [this & args]
    (random-stream :double (fn ([] (.nextDouble this)) ([a b] (.nextDouble this a b))) args)))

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
