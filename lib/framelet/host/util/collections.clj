(ns ^:no-doc framelet.host.util.collections
  "The rarer members of java.util's comparators, maps and helpers for collections."
  (:require [framelet.host.define :refer [as-fn defhost extend-host make state]])
  (:import [java.util AbstractMap$SimpleImmutableEntry AbstractSet Arrays Collections Comparator
            LinkedHashMap LinkedHashSet Map Map$Entry NoSuchElementException]))

(defn- comparing [key-of method]
  (Comparator/comparing (as-fn key-of method)))

(defn- with-nils
  "A comparator that puts nil first if side is -1, and last if it is 1."
  [order side]
  (fn [a b]
    (cond
      (nil? a) (if (nil? b) 0 side)
      (nil? b) (- side)
      :else (if order (.compare order a b) 0))))

(extend-host Comparator
  (^:static comparingInt [key-of] (comparing key-of "applyAsInt"))
  (^:static comparingLong [key-of] (comparing key-of "applyAsLong"))
  (^:static comparingDouble [key-of] (comparing key-of "applyAsDouble"))
  (^:static nullsFirst [order] (with-nils order -1))
  (^:static nullsLast [order] (with-nils order 1))
  (thenComparingInt [this key-of] (.thenComparing this (comparing key-of "applyAsInt")))
  (thenComparingLong [this key-of] (.thenComparing this (comparing key-of "applyAsLong")))
  (thenComparingDouble [this key-of] (.thenComparing this (comparing key-of "applyAsDouble"))))

(extend-host Map$Entry
  (^:static comparingByKey [& [order]] (Comparator/comparing key order))
  (^:static comparingByValue [& [order]] (Comparator/comparing val order)))

(defn- snapshot [entry]
  (when entry
    (AbstractMap$SimpleImmutableEntry. (key entry) (val entry))))

(defn- without! [m entry]
  (when entry
    (.remove m (key entry)))
  entry)

(defn- in-own-order
  "What is added to a reversed view goes to its front, so it has no way to add at its end."
  [coll]
  (when (framelet.rt.host/reversed-view? coll)
    (throw (UnsupportedOperationException. "Cannot add at the end of a reversed view")))
  coll)

(extend-host LinkedHashMap
  (firstEntry [this] (snapshot (first this)))
  (lastEntry [this] (.firstEntry (.reversed this)))
  (putLast [this k v] (let [old (.remove (in-own-order this) k)] (.put this k v) old))
  (pollFirstEntry [this] (without! this (.firstEntry this)))
  (pollLastEntry [this] (without! this (.lastEntry this))))

(defn- end-of [items pick]
  (if (empty? items) (throw (NoSuchElementException.)) (pick items)))

(extend-host LinkedHashSet
  (getFirst [this] (end-of this first))
  (getLast [this] (end-of this last))
  (addLast [this x] (doto (in-own-order this) (.remove x) (.add x)) nil)
  (removeFirst [this] (doto (.getFirst this) (->> (.remove this))))
  (removeLast [this] (doto (.getLast this) (->> (.remove this)))))

(defn- places-of [items part]
  (filter #(.equals (.subList items % (+ % (count part))) part)
          (range (inc (- (count items) (count part))))))

(defhost "java.util.Collections$SetFromMap" [AbstractSet]
  (add [this x] (nil? (.put (state this) x true)))
  (remove [this x] (some? (.remove (state this) x)))
  (contains [this x] (.containsKey (state this) x))
  (size [this] (.size (state this)))
  (clear [this] (.clear (state this)))
  (iterator [this] (.iterator (.keySet (state this))))
  (toString [this] (str (.keySet (state this)))))

(extend-host Collections
  (^:static indexOfSubList [items part] (or (first (places-of items part)) -1))
  (^:static lastIndexOfSubList [items part] (or (last (places-of items part)) -1))
  (^:static replaceAll [items old new]
   (let [places (vec (places-of items [old]))]
     (run! #(.set items % new) places)
     (boolean (seq places))))
  (^:static copy [target source]
   (when (> (count source) (count target))
     (throw (IndexOutOfBoundsException. "Source does not fit in dest")))
   (dorun (map-indexed #(.set target %1 %2) source)))
  (^:static newSetFromMap [m]
   (when (seq m)
     (throw (IllegalArgumentException. "Map is non-empty")))
   (make "java.util.Collections$SetFromMap" m)))

(extend-host Map
  (^:static ofEntries [entries] (Map/copyOf (into {} (map (juxt key val)) entries))))

(extend-host Arrays
  (^:static parallelSort [& args] (clojure.lang.Reflector/invokeStaticMethod Arrays "sort" args)))
