;; Structural comparison. A difference is three values: what only a has, what only b has, and what
;; both have; nil stands for nothing.
(ns clojure.data
  "Finds what differs between two nested values."
  (:require [clojure.set :as set]))

(defprotocol EqualityPartition
  "Sorts values into the kinds within which diff looks inside them."
  (equality-partition [x] "Gives :map, :set, :sequential or, for all else, :atom."))

(defprotocol Diff
  "How diff compares two values of one kind."
  (diff-similar [a b] "Gives the difference of a and b, which have the same equality-partition."))

(defn- diff-whole [a b]
  (if (= a b) [nil nil a] [a b nil]))

(defn diff
  "Gives three values: the parts that only a has, those that only b has, and those they share, with
  nil for none. It descends into maps by key and into sequential collections by position, giving
  vectors for those. Items of sets, and strings, are compared whole."
  [a b]
  (if (and (not= a b) (= (equality-partition a) (equality-partition b)))
    (diff-similar a b)
    (diff-whole a b)))

(def ^:private absent (Object.))

(defn- diff-at
  "The difference of two values under one key, with absent, not nil, for nothing."
  [x y]
  (cond
    (or (identical? x absent) (identical? y absent)) [x y absent]
    (and (nil? x) (nil? y)) [absent absent nil]
    :else (let [[only-x only-y shared] (diff x y)
                own-part #(if (and (nil? %) (some? shared)) absent %)]
            [(own-part only-x) (own-part only-y) (if (nil? shared) absent shared)])))

(defn- diff-by-key
  "Gathers the differences under the keys ks, using (put collected key part) to add each."
  [put a b ks]
  (reduce (fn [collected k]
            (mapv (fn [so-far part] (if (identical? part absent) so-far (put so-far k part)))
                  collected
                  (diff-at (get a k absent) (get b k absent))))
          [nil nil nil]
          ks))

(defn- diff-maps [a b]
  (seq (diff-by-key assoc a b (distinct (set/union (keys a) (keys b))))))

(defn- put-at-index [items index item]
  (conj (into (vec items) (repeat (- index (count items)) nil)) item))

(defn- diff-by-position [a b]
  (diff-by-key put-at-index (vec a) (vec b) (range (max (count a) (count b)))))

(defn- diff-sets [a b]
  (let [a (if (set? a) a (set a))
        b (if (set? b) b (set b))]
    (mapv not-empty [(set/difference a b) (set/difference b a) (set/intersection a b)])))

(defn- array? [x]
  (.isArray (class x)))

(extend-protocol EqualityPartition
  nil (equality-partition [_] :atom)
  Object (equality-partition [x] (if (array? x) :sequential :atom))
  java.util.List (equality-partition [_] :sequential)
  java.util.Set (equality-partition [_] :set)
  java.util.Map (equality-partition [_] :map))

(extend-protocol Diff
  nil (diff-similar [a b] (diff-whole a b))
  Object (diff-similar [a b] (if (array? a) (diff-by-position a b) (diff-whole a b)))
  java.util.List (diff-similar [a b] (diff-by-position a b))
  java.util.Set (diff-similar [a b] (diff-sets a b))
  java.util.Map (diff-similar [a b] (diff-maps a b)))
