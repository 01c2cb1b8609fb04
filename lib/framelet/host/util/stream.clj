(ns ^:no-doc framelet.host.util.stream
  "java.util.stream, always sequential. The state of a stream is a seq of its items, with what to
  run when it is closed. One class serves for streams of objects and of numbers."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [as-fn defhost make state]])
  (:import [java.util ArrayList HashMap HashSet Optional]
           [java.util.stream BaseStream]))

(def ^:private pipeline "java.util.stream.Stream")

(defn stream
  "A stream of the items of any seqable."
  [coll]
  (make pipeline {:items coll :closers []}))

(defn- items [s]
  (:items (state s)))

(defn- derived [s f & args]
  (make pipeline (update (state s) :items #(apply f (concat args [%])))))

(defn- optional [coll f]
  (if (seq coll) (Optional/ofNullable (f coll)) (Optional/empty)))

(defn- sorted [s order]
  (if order (sort order (items s)) (sort (items s))))

(defn- mean [numbers]
  (if (seq numbers) (/ (double (reduce +' numbers)) (count numbers)) 0.0))

(defhost "java.util.stream.SummaryStatistics" []
  (getCount [this] (count (state this)))
  (getSum [this] (reduce + (state this)))
  (getMin [this] (apply min (or (seq (state this)) [Long/MAX_VALUE])))
  (getMax [this] (apply max (or (seq (state this)) [Long/MIN_VALUE])))
  (getAverage [this] (mean (state this))))

(defhost pipeline [BaseStream]
  (^:static of [& args] (stream (if (and (= 1 (count args)) (some-> (first args) class .isArray))
                                  (first args)
                                  args)))
  (^:static empty [] (stream nil))
  (^:static ofNullable [x] (stream (when (some? x) [x])))
  (^:static concat [a b] (stream (concat (items a) (items b))))
  (^:static generate [supplier] (stream (repeatedly (as-fn supplier "get"))))
  (^:static iterate
   ([seed f] (stream (iterate (as-fn f "apply") seed)))
   ([seed more? f] (stream (take-while (as-fn more? "test") (iterate (as-fn f "apply") seed)))))
  (^:static range [start end] (stream (range start end)))
  (^:static rangeClosed [start end] (stream (range start (inc end))))
  (map [this f] (derived this map (as-fn f "apply")))
  (mapToObj [this f] (.map this f))
  (mapToInt [this f] (derived this map (as-fn f "applyAsInt")))
  (mapToLong [this f] (derived this map (as-fn f "applyAsLong")))
  (mapToDouble [this f] (derived this map (comp double (as-fn f "applyAsDouble"))))
  (flatMap [this f] (derived this mapcat (comp items (as-fn f "apply"))))
  (flatMapToInt [this f] (.flatMap this f))
  (asLongStream [this] (derived this map long))
  (asDoubleStream [this] (derived this map double))
  (filter [this keep?] (derived this filter (as-fn keep? "test")))
  (takeWhile [this keep?] (derived this take-while (as-fn keep? "test")))
  (dropWhile [this drop?] (derived this drop-while (as-fn drop? "test")))
  (peek [this f] (derived this map #(do ((as-fn f "accept") %) %)))
  (limit [this n] (derived this take n))
  (skip [this n] (derived this drop n))
  (distinct [this] (derived this (comp distinct seq)))
  (sorted [this & [order]] (derived this (fn [_] (sorted this order))))
  (boxed [this] (derived this seq))
  (parallel [this] this)
  (sequential [this] this)
  (isParallel [_] false)
  (onClose [this closer] (make pipeline (update (state this) :closers conj closer)))
  (close [this] (run! #(.run %) (:closers (state this))))
  (iterator [this] (clojure.lang.RT/iter (seq (items this))))
  (forEach [this f] (run! (as-fn f "accept") (items this)))
  (forEachOrdered [this f] (.forEach this f))
  (toArray [this & _]
    (if (some-> (items this) class .isArray) (items this) (to-array (items this))))
  (toList [this] (vec (seq (items this))))
  (collect [this collector] ((state collector) (items this)))
  (count [this] (count (items this)))
  (sum [this] (reduce + (items this)))
  (average [this] (optional (items this) mean))
  (summaryStatistics [this] (make "java.util.stream.SummaryStatistics" (vec (items this))))
  (reduce
   ([this f] (optional (items this) #(reduce (as-fn f "apply") %)))
   ([this start f & _] (reduce (as-fn f "apply") start (items this))))
  (min [this & [order]] (optional (sorted this order) first))
  (max [this & [order]] (.min this (.reversed (or order compare))))
  (findFirst [this] (optional (items this) first))
  (findAny [this] (.findFirst this))
  (anyMatch [this match?] (boolean (some (as-fn match? "test") (items this))))
  (allMatch [this match?] (every? (as-fn match? "test") (items this)))
  (noneMatch [this match?] (not (.anyMatch this match?))))

(defhost "java.util.stream.IntStream" [pipeline])
(defhost "java.util.stream.LongStream" [pipeline])
(defhost "java.util.stream.DoubleStream" [pipeline])

;; The state of a collector is a function of all the items.
(defhost "java.util.stream.Collector" [])

(defn- collector [f]
  (make "java.util.stream.Collector" f))

(defn- to-list [coll]
  (ArrayList. (vec (seq coll))))

(defn- grouping [classify downstream]
  (collector (fn [coll] (HashMap. (update-vals (group-by classify coll) downstream)))))

(defn- to-map [key-of value-of merge-values coll]
  (HashMap. (apply merge-with merge-values {} (for [x coll] {(key-of x) (value-of x)}))))

(defn- refuse-duplicate [a b]
  (throw (IllegalStateException. (str "Duplicate key (attempted merging values " a " and " b ")"))))

(defn- over-numbers [summarize f method]
  (collector #(summarize (map (as-fn f method) %))))

(defn- partitioning [keep? downstream]
  (collector #(HashMap. {false (downstream (remove keep? %)) true (downstream (filter keep? %))})))

(defhost "java.util.stream.Collectors" []
  (^:static toCollection [supplier] (collector #(doto ((as-fn supplier "get")) (.addAll (to-list %)))))
  (^:static toUnmodifiableList [] (collector #(java.util.List/copyOf (to-list %))))
  (^:static toUnmodifiableSet [] (collector #(java.util.Set/copyOf (to-list %))))
  (^:static mapping [f downstream] (collector #((state downstream) (map (as-fn f "apply") %))))
  (^:static filtering [keep? downstream] (collector #((state downstream) (filter (as-fn keep? "test") %))))
  (^:static collectingAndThen [downstream f] (collector (comp (as-fn f "apply") (state downstream))))
  (^:static partitioningBy [keep? & [downstream]]
   (partitioning (as-fn keep? "test") (if downstream (state downstream) to-list)))
  (^:static summingInt [f] (over-numbers #(reduce + %) f "applyAsInt"))
  (^:static summingLong [f] (over-numbers #(reduce + %) f "applyAsLong"))
  (^:static summingDouble [f] (over-numbers #(reduce + 0.0 %) f "applyAsDouble"))
  (^:static averagingInt [f] (over-numbers mean f "applyAsInt"))
  (^:static averagingLong [f] (over-numbers mean f "applyAsLong"))
  (^:static averagingDouble [f] (over-numbers mean f "applyAsDouble"))
  (^:static minBy [order] (collector #(.min (stream %) order)))
  (^:static maxBy [order] (collector #(.max (stream %) order)))
  (^:static toList [] (collector to-list))
  (^:static toSet [] (collector #(HashSet. (to-list %))))
  (^:static counting [] (collector count))
  (^:static joining [& [separator prefix suffix]]
   (collector #(str prefix (str/join (str separator) %) suffix)))
  (^:static groupingBy [classify & [downstream]]
   (grouping (as-fn classify "apply") (if downstream (state downstream) to-list)))
  (^:static toMap [key-of value-of & [merge-values]]
   (collector #(to-map (as-fn key-of "apply") (as-fn value-of "apply")
                       (as-fn (or merge-values refuse-duplicate) "apply") %))))
