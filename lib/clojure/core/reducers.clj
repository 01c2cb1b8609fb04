(ns clojure.core.reducers
  "Transformations of collections that make no seqs, and `fold`, which reduces in parallel.

  A reducer is a collection and a function that changes any reducing function before the collection
  gets it. A folder is a reducer whose parts can be reduced apart from each other."
  (:refer-clojure :exclude [cat drop filter flatten map mapcat reduce remove take take-while])
  (:require [clojure.core :as core]
            [clojure.core.protocols :as protocols]))

(def ^:private default-part-size 512)

(defn- walker-for [coll]
  (if (instance? java.util.Map coll) reduce-kv core/reduce))

(defn reduce
  "Like clojure.core/reduce, except that init is by default (f), and that f gets the key and the
  value of a map's entry as two arguments."
  ([f coll] ((walker-for coll) f (f) coll))
  ([f init coll] ((walker-for coll) f init coll)))

(defprotocol CollFold
  "Collections that `fold` can divide."
  (coll-fold [coll n combinef reducef]
    "Does the work of (fold n combinef reducef coll)."))

(defn fold
  "Cuts coll into parts of about n (by default 512) items, reduces each with reducef starting from
  (combinef), and joins the results with combinef (by default reducef), which must be associative.
  The parts of a vector are reduced on several threads; most other collections are one part."
  ([reducef coll] (coll-fold coll default-part-size reducef reducef))
  ([combinef reducef coll] (coll-fold coll default-part-size combinef reducef))
  ([n combinef reducef coll] (coll-fold coll n combinef reducef)))

(defn- result-of [task]
  (try
    @task
    (catch java.util.concurrent.ExecutionException failure
      (throw (ex-cause failure)))))

(def pool
  "A delay of the pool in which libraries that fold collections of their own run tasks."
  (delay (java.util.concurrent.ForkJoinPool/commonPool)))

(defn fjtask
  "Makes a task that calls f."
  [f]
  (java.util.concurrent.FutureTask. ^Callable f))

;; These three are private on the JVM too, where such libraries call them.

(defn- fjinvoke [f]
  (f))

(defn- fjfork [task]
  (.execute @pool task)
  task)

(defn- fjjoin
  "Runs the task itself if the pool has not started it, so no thread waits for a free one."
  [task]
  (.run task)
  (result-of task))

(defn- fold-vector [items n threads combinef reducef]
  (if (<= (count items) (max n 1))
    (core/reduce reducef (combinef) items)
    (let [middle (quot (count items) 2)
          fold-half (fn [half] (fold-vector half n (quot threads 2) combinef reducef))
          left (subvec items 0 middle)
          right (subvec items middle)]
      (if (> threads 1)
        (let [task (future (fold-half right))]
          (combinef (fold-half left) (result-of task)))
        (combinef (fold-half left) (fold-half right))))))

(extend-protocol CollFold
  nil
  (coll-fold [_coll _n combinef _reducef]
    (combinef))

  Object
  (coll-fold [coll _n combinef reducef]
    (reduce reducef (combinef) coll))

  clojure.lang.IPersistentVector
  (coll-fold [items n combinef reducef]
    (fold-vector items n (.availableProcessors (Runtime/getRuntime)) combinef reducef)))

(defn- transformed [source transform foldable?]
  (reify
    protocols/CollReduce
    (coll-reduce [this f]
      (protocols/coll-reduce this f (f)))
    (coll-reduce [_ f init]
      (core/reduce (transform f) init source))

    CollFold
    (coll-fold [this n combinef reducef]
      (if foldable?
        (coll-fold source n combinef (transform reducef))
        (protocols/coll-reduce this reducef (combinef))))))

(defn reducer
  "Gives a reducible collection that reduces coll with what xf makes of the reducing function."
  [coll xf]
  (transformed coll xf false))

(defn folder
  "Like `reducer`, and `fold` can divide it if it can divide coll."
  [coll xf]
  (transformed coll xf true))

;; A folded map gives each entry as a key and a value, so each step below takes either.

(defn- passing-when
  "A transformation that passes on the items that pred accepts, and for each other gives
  (otherwise result)."
  [pred otherwise]
  (fn [next-step]
    (fn
      ([] (next-step))
      ([result item] (if (pred item) (next-step result item) (otherwise result)))
      ([result k v] (if (pred k v) (next-step result k v) (otherwise result))))))

(defn- applying
  "A transformation that hands what f makes of each item to (deliver next-step result made)."
  [f deliver]
  (fn [next-step]
    (fn
      ([] (next-step))
      ([result item] (deliver next-step result (f item)))
      ([result k v] (deliver next-step result (f k v))))))

(defn- deliver-one [next-step result item]
  (next-step result item))

(defn- deliver-each [next-step result items]
  ((core/cat next-step) result items))

(defn- deliver-leaves [next-step result item]
  (if (sequential? item)
    (deliver-each (partial deliver-leaves next-step) result item)
    (next-step result item)))

(defn map
  "Gives a folder of the results of f on each item of coll. With no coll, gives a function of one."
  ([f] (partial map f))
  ([f coll] (folder coll (applying f deliver-one))))

(defn mapcat
  "Gives a folder of the items of the collections that f gives for each item of coll. With no coll,
  gives a function of one."
  ([f] (partial mapcat f))
  ([f coll] (folder coll (applying f deliver-each))))

(defn flatten
  "Gives a folder of the items of coll, with each sequential one opened up, at any depth. With no
  coll, gives a function of one."
  ([] flatten)
  ([coll] (folder coll (applying identity deliver-leaves))))

(defn filter
  "Gives a folder of the items of coll that pred accepts. With no coll, gives a function of one."
  ([pred] (partial filter pred))
  ([pred coll] (folder coll (passing-when pred identity))))

(defn remove
  "Gives a folder of the items of coll that pred rejects. With no coll, gives a function of one."
  ([pred] (partial remove pred))
  ([pred coll] (filter (complement pred) coll)))

(defn take-while
  "Gives a reducible of the items of coll before the first that pred rejects. With no coll, gives a
  function of one."
  ([pred] (partial take-while pred))
  ([pred coll] (folder coll (passing-when pred reduced))))

(defn- passing-by-position
  "Like passing-when, for a test of how many items have arrived in this reduction."
  [pred otherwise]
  (fn [next-step]
    (let [arrived (volatile! 0)
          test-position (fn [& _item] (pred (vswap! arrived inc)))]
      ((passing-when test-position otherwise) next-step))))

(defn take
  "Gives a reducer of the first n items of coll. With no coll, gives a function of one."
  ([n] (partial take n))
  ([n coll] (reducer coll (passing-by-position #(<= % n) reduced))))

(defn drop
  "Gives a reducer of the items of coll after the first n. With no coll, gives a function of one."
  ([n] (partial drop n))
  ([n coll] (reducer coll (passing-by-position #(> % n) identity))))

(deftype Cat [cnt left right]
  clojure.lang.Counted
  (count [_] cnt)

  clojure.lang.Seqable
  (seq [_] (seq (concat left right)))

  protocols/CollReduce
  (coll-reduce [this f]
    (protocols/coll-reduce this f (f)))
  (coll-reduce [_ f init]
    (core/reduce (core/cat f) init [left right]))

  CollFold
  (coll-fold [_ n combinef reducef]
    (combinef (coll-fold left n combinef reducef)
              (coll-fold right n combinef reducef))))

(defn monoid
  "Gives a combining function for `fold`: op with two arguments, and ctor with none."
  [op ctor]
  (fn
    ([] (ctor))
    ([a b] (op a b))))

(defn cat
  "A combining function for `fold` that joins two counted collections without copying them. With no
  arguments, gives an empty ArrayList for `append!`. Given ctor, gives a function like itself that
  starts from (ctor) instead."
  ([] (java.util.ArrayList.))
  ([ctor] (monoid cat ctor))
  ([left right]
   (let [total (+ (count left) (count right))]
     (condp == total
       (count right) right
       (count left) left
       (Cat. total left right)))))

(defn append!
  "Adds x to the Java collection acc, and gives acc."
  [acc x]
  (.add acc x)
  acc)

(defn foldcat
  "Gathers the items of coll, in parallel where it can, into a counted and foldable collection."
  [coll]
  (fold cat append! coll))
