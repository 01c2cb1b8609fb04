(ns ^:no-doc framelet.host.util.stream
  "java.util.stream. One class serves for streams of objects and of numbers, and runs each on the
  calling thread. The state of a stream is a map of

    :items     any seqable
    :element   :int, :long or :double; nil for objects
    :closers   what to run when it is closed
    :parallel? what isParallel says
    :used      an atom, which is true once a stage has taken the items"
  (:require [clojure.string :as str]
            [framelet.host.define :refer [as-fn defhost make state]])
  (:import [java.util ArrayList HashMap HashSet Optional]
           [java.util.stream BaseStream]))

(def ^:private pipeline "java.util.stream.Stream")

(defn stream
  "A stream of the items of any seqable."
  ([coll] (stream coll nil))
  ([coll element] (make pipeline {:items coll :element element :closers [] :used (atom false)})))

(defn- items [s]
  (when (first (reset-vals! (:used (state s)) true))
    (throw (IllegalStateException. "stream has already been operated upon or closed")))
  (:items (state s)))

(defn- one-by-one
  "A seq with no chunks, so that each item passes through every stage before the next is touched."
  [coll]
  (lazy-seq (when-let [cell (seq coll)]
              (cons (first cell) (one-by-one (rest cell))))))

(defn- derived [s f & args]
  (let [source (one-by-one (items s))]
    (make pipeline (assoc (state s) :items (apply f (concat args [source])) :used (atom false)))))

(defn- changed [s key value]
  (make pipeline (assoc (state s) key value)))

(defn- element-of [s]
  (:element (state s)))

(defn- mapped
  "Its items are the results of f, as the elements of this kind."
  [s element f]
  (let [convert (case element :int int :long long :double double nil identity)]
    (changed (derived s map (comp convert f)) :element element)))

(defn- flattened [f coll]
  (for [x coll
        :let [inner (f x)]
        :when inner
        item (one-by-one (items inner))]
    item))

(defn- distinct-by-equals [coll]
  (let [seen (HashSet.)]
    (filter #(.add seen %) coll)))

(defn- sum-of-doubles
  "Java keeps what each addition rounds off, and adds it in with the next."
  [numbers]
  (let [[sum lost plain] (reduce (fn [[sum lost plain] x]
                                   (let [addend (- x lost)
                                         next-sum (+ sum addend)]
                                     [next-sum (- (- next-sum sum) addend) (+ plain x)]))
                                 [0.0 0.0 0.0]
                                 numbers)]
    (if (and (NaN? (- sum lost)) (infinite? plain)) plain (- sum lost))))

(defn- sum [element numbers]
  (case element
    :double (sum-of-doubles numbers)
    :int (long (unchecked-int (sum :long numbers)))
    (if (float? (first numbers))
      (sum-of-doubles numbers)
      (reduce #(unchecked-add (long %1) (long %2)) 0 numbers))))

(defn- optional [coll f]
  (if (seq coll) (Optional/ofNullable (f coll)) (Optional/empty)))

(defn- sorted [order coll]
  (lazy-seq (if order (sort order coll) (sort coll))))

(defn- mean [numbers]
  (if (seq numbers) (/ (double (sum nil numbers)) (count numbers)) 0.0))

(defhost "java.util.stream.SummaryStatistics" []
  (getCount [this] (count (state this)))
  (getSum [this] (sum nil (state this)))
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
  (map [this f] (mapped this (element-of this) (as-fn f "apply")))
  (mapToObj [this f] (mapped this nil (as-fn f "apply")))
  (mapToInt [this f] (mapped this :int (as-fn f "applyAsInt")))
  (mapToLong [this f] (mapped this :long (as-fn f "applyAsLong")))
  (mapToDouble [this f] (mapped this :double (as-fn f "applyAsDouble")))
  (flatMap [this f] (derived this flattened (as-fn f "apply")))
  (flatMapToInt [this f] (changed (.flatMap this f) :element :int))
  (asLongStream [this] (mapped this :long identity))
  (asDoubleStream [this] (mapped this :double identity))
  (filter [this keep?] (derived this filter (as-fn keep? "test")))
  (takeWhile [this keep?] (derived this take-while (as-fn keep? "test")))
  (dropWhile [this drop?] (derived this drop-while (as-fn drop? "test")))
  (peek [this f] (derived this map #(do ((as-fn f "accept") %) %)))
  (limit [this n] (derived this take n))
  (skip [this n] (derived this drop n))
  (distinct [this] (derived this distinct-by-equals))
  (sorted [this & [order]] (derived this sorted order))
  (boxed [this] (changed (mapped this (element-of this) identity) :element nil))
  (parallel [this] (changed this :parallel? true))
  (sequential [this] (changed this :parallel? false))
  (isParallel [this] (boolean (:parallel? (state this))))
  (onClose [this closer] (changed this :closers (conj (:closers (state this)) closer)))
  (close [this] (run! #(.run %) (:closers (state this))))
  (iterator [this] (clojure.lang.RT/iter (seq (items this))))
  (forEach [this f] (run! (as-fn f "accept") (items this)))
  (forEachOrdered [this f] (.forEach this f))
  (toArray [this & _]
    (let [make-array (case (element-of this) :int int-array :long long-array :double double-array object-array)]
      (make-array (sequence (items this)))))
  (toList [this] (vec (seq (items this))))
  (collect [this collector] ((state collector) (items this)))
  (count [this] (count (items this)))
  (sum [this] (sum (element-of this) (items this)))
  (average [this] (optional (items this) mean))
  (summaryStatistics [this] (make "java.util.stream.SummaryStatistics" (vec (items this))))
  (reduce
   ([this f] (optional (items this) #(reduce (as-fn f "apply") %)))
   ([this start f & _] (reduce (as-fn f "apply") start (items this))))
  (min [this & [order]] (optional (sorted order (items this)) first))
  (max [this & [order]] (.min this (.reversed (or order compare))))
  (findFirst [this] (optional (items this) first))
  (findAny [this] (.findFirst this))
  (anyMatch [this match?] (boolean (some (as-fn match? "test") (items this))))
  (allMatch [this match?] (every? (as-fn match? "test") (items this)))
  (noneMatch [this match?] (not (.anyMatch this match?))))

(defmacro ^:private def-number-stream [class-name element & members]
  `(defhost ~class-name [pipeline]
     ~@(for [maker '[of empty concat generate iterate]]
         `(~(with-meta maker {:static true}) [& args#]
           (mapped (clojure.lang.Reflector/invokeStaticMethod pipeline ~(str maker) (to-array args#))
                   ~element
                   identity)))
     ~@members))

(def-number-stream "java.util.stream.IntStream" :int
  (^:static range [start end] (stream (range (int start) (int end)) :int))
  (^:static rangeClosed [start end] (stream (range (int start) (inc (int end))) :int)))

(def-number-stream "java.util.stream.LongStream" :long
  (^:static range [start end] (stream (range start end) :long))
  (^:static rangeClosed [start end] (stream (range start (inc end)) :long)))

(def-number-stream "java.util.stream.DoubleStream" :double)

;; The state of a collector is a function of all the items.
(defhost "java.util.stream.Collector" [])

(defn- collector [f]
  (make "java.util.stream.Collector" f))

(defn- to-list [coll]
  (ArrayList. (vec (seq coll))))

(defn- grouping [classify downstream]
  (collector (fn [coll]
               (let [groups (HashMap.)]
                 (doseq [x coll]
                   (.add (.computeIfAbsent groups (classify x) (fn [_] (ArrayList.))) x))
                 (doseq [group (.entrySet groups)]
                   (.setValue group (downstream (val group))))
                 groups))))

(defn- to-map [key-of value-of merge-values coll]
  (let [result (HashMap.)]
    (doseq [x coll]
      (.merge result (key-of x) (value-of x) merge-values))
    result))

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
  (^:static summingInt [f] (over-numbers #(int (sum :int %)) f "applyAsInt"))
  (^:static summingLong [f] (over-numbers #(sum :long %) f "applyAsLong"))
  (^:static summingDouble [f] (over-numbers sum-of-doubles f "applyAsDouble"))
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
