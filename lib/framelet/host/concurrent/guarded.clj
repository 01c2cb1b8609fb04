(ns ^:no-doc framelet.host.concurrent.guarded
  "The thread-safe collections that are a plain one behind a lock. A view of one is the plain one's
  view behind the same lock."
  (:require [framelet.host.util.collections]
            [framelet.host.define :refer [defhost extend-host make state]])
  (:import [clojure.lang Reflector]
           [java.io Serializable]
           [java.util AbstractMap AbstractQueue AbstractSet ArrayList Collection Collections
            HashMap Iterator LinkedHashSet List Map NavigableMap NavigableSet
            NoSuchElementException PriorityQueue RandomAccess Set TreeMap TreeSet]
           [java.util.concurrent BlockingQueue ConcurrentNavigableMap RejectedExecutionException
            RejectedExecutionHandler TimeUnit]
           [java.util.concurrent.locks ReentrantLock]))

;; The state of each is a map of
;;   :plain     the collection that does the work
;;   :owner     for a view, the collection whose lock it takes
;;   :walk      how it is iterated: :plain, :copy, or :by-key
;;   :ordered   for :by-key, the plain sorted map or set that has the keys
;;   :part      for :by-key, a function from one of its items to one of this collection's

(defn- lock-of [coll]
  (or (:owner (state coll)) coll))

(defn- item-after
  "The first item of a sorted map or set whose key follows the one in the vector `from`."
  [ordered from]
  (cond
    (instance? Map ordered) (if from (.higherEntry ordered (first from)) (.firstEntry ordered))
    from (.higher ordered (first from))
    (not (.isEmpty ordered)) (.first ordered)))

(defn- iterator-by-key
  "An iterator that finds each item from the key before it, and so survives any change."
  [lock ordered part]
  (let [key-of (if (instance? Map ordered) key identity)
        coming (volatile! (locking lock (item-after ordered nil)))
        latest (volatile! nil)]
    (reify Iterator
      (hasNext [_] (some? @coming))
      (next [_]
        (let [item (if (some? @coming) @coming (throw (NoSuchElementException.)))]
          (vreset! latest [(key-of item)])
          (vreset! coming (locking lock (item-after ordered @latest)))
          (part item)))
      (remove [_]
        (let [[k] (or @latest (throw (IllegalStateException.)))]
          (vreset! latest nil)
          (locking lock (.remove ordered k))
          nil)))))

(defn- iterator-of [coll method-name args]
  (let [{:keys [plain walk ordered part]} (state coll)]
    (case walk
      :plain (Reflector/invokeInstanceMethod plain method-name args)
      :copy (Reflector/invokeInstanceMethod (vec plain) method-name args)
      :by-key (iterator-by-key (lock-of coll)
                               (cond-> ordered (= method-name "descendingIterator") .reversed)
                               part))))

(defn- view-class [walk view]
  (let [by-key? (= walk :by-key)]
    (cond
      (and by-key? (instance? NavigableMap view)) "java.util.concurrent.ConcurrentSkipListMap"
      (and by-key? (instance? NavigableSet view)) "java.util.concurrent.ConcurrentSkipListSet"
      (instance? Set view) "java.util.Collections$SynchronizedSet"
      (instance? List view) "java.util.Collections$SynchronizedList"
      :else "java.util.Collections$SynchronizedCollection")))

(defn- view-of [coll method-name args]
  (let [{:keys [plain walk]} (state coll)
        view (Reflector/invokeInstanceMethod plain method-name args)
        part ({"values" val "entrySet" identity} method-name)]
    (make (view-class walk view)
          {:plain view :owner (lock-of coll) :walk walk
           :ordered (if part plain view) :part (or part identity)})))

(defn- plain-of [coll]
  (:plain (state coll)))

(defn- forwarder [method-name]
  (if-let [wrap (case method-name
                  ("iterator" "listIterator" "descendingIterator") iterator-of
                  ("keySet" "navigableKeySet" "descendingKeySet" "values" "entrySet" "subList" "reversed"
                   "headMap" "tailMap" "subMap" "descendingMap" "headSet" "tailSet" "subSet"
                   "descendingSet") view-of
                  nil)]
    (fn [this & args]
      (locking (lock-of this) (wrap this method-name args)))
    (let [method (framelet.rt.host/method-named method-name)]
      (fn
        ([this] (locking (lock-of this) (method (plain-of this))))
        ([this x] (locking (lock-of this) (method (plain-of this) x)))
        ([this x y & more] (locking (lock-of this) (apply method (plain-of this) x y more)))))))

(defn- guarded [class-name walk plain]
  (make class-name {:plain plain :walk walk :ordered plain :part identity}))

(defn- define-guarded
  "Defines a class that has the methods and constructors of the class `plain`."
  [class-name supertypes walk plain]
  (let [names (disj (set (map #(.getName %) (concat (.getMethods plain) (.getMethods Object))))
                    "getClass" "clone" "wait" "notify" "notifyAll")
        construct #(guarded class-name walk (Reflector/invokeConstructor plain %&))]
    (framelet.rt/define-host-class class-name supertypes
                                   (zipmap names (map forwarder names)) {"new" construct} {})))

(doseq [row [["java.util.Collections$SynchronizedCollection" [Collection Serializable] :plain
              Collection]
             ["java.util.Collections$SynchronizedMap" [Map Serializable] :plain HashMap]
             ["java.util.Collections$SynchronizedSet" [Set Serializable] :plain LinkedHashSet]
             ["java.util.Collections$SynchronizedList" [List Serializable] :plain ArrayList]
             ["java.util.concurrent.CopyOnWriteArrayList" [List RandomAccess] :copy ArrayList]
             ["java.util.concurrent.CopyOnWriteArraySet" [AbstractSet] :copy LinkedHashSet]
             ["java.util.concurrent.ConcurrentSkipListSet" [AbstractSet NavigableSet] :by-key TreeSet]
             ["java.util.concurrent.ConcurrentSkipListMap" [AbstractMap ConcurrentNavigableMap]
              :by-key TreeMap]]]
  (apply define-guarded row))

(extend-host "java.util.concurrent.CopyOnWriteArrayList"
  (^:static new [& [items]]
   (guarded "java.util.concurrent.CopyOnWriteArrayList" :copy (ArrayList. (into [] items))))
  (addIfAbsent [this item] (locking this (and (not (.contains this item)) (.add this item))))
  (addAllAbsent [this items] (locking this (count (filterv #(.addIfAbsent this %) items)))))

(extend-host "java.util.concurrent.ConcurrentSkipListMap"
  (put [this k v]
    (when (nil? v)
      (throw (NullPointerException.)))
    (locking (lock-of this) (.put (plain-of this) k v))))

(extend-host Collections
  (^:static synchronizedCollection [items]
   (guarded "java.util.Collections$SynchronizedCollection" :plain items))
  (^:static synchronizedMap [m] (guarded "java.util.Collections$SynchronizedMap" :plain m))
  (^:static synchronizedSet [s] (guarded "java.util.Collections$SynchronizedSet" :plain s))
  (^:static synchronizedList [items] (guarded "java.util.Collections$SynchronizedList" :plain items))
  (^:static emptyEnumeration [] (Collections/enumeration [])))

;; Queues in order of priority

(defn- queue-state [heap nanos-until-due]
  (let [lock (ReentrantLock.)]
    {:heap heap :lock lock :changed (.newCondition lock) :nanos-until-due nanos-until-due}))

(defn- with-heap [queue f]
  (let [{:keys [heap lock]} (state queue)]
    (.lock lock)
    (try (f heap) (finally (.unlock lock)))))

(defn- add-item [queue item]
  (with-heap queue (fn [heap] (.signalAll (:changed (state queue))) (.add heap item))))

(defn- take-item
  "Waits at most this many nanoseconds for the first item to be due."
  [queue patience]
  (let [{:keys [changed nanos-until-due]} (state queue)
        start (System/nanoTime)]
    (with-heap queue
      (fn [heap]
        (let [wait (if (.isEmpty heap) Long/MAX_VALUE (nanos-until-due (.peek heap)))
              left (- patience (- (System/nanoTime) start))]
          (cond
            (<= wait 0) (.poll heap)
            (pos? left) (do (.await changed (min wait left) TimeUnit/NANOSECONDS)
                            (recur heap))))))))

(defhost "java.util.concurrent.HeapQueue" [AbstractQueue BlockingQueue]
  (add [this item] (add-item this item))
  (offer [this item & _] (add-item this item))
  (put [this item] (add-item this item) nil)
  (take [this] (take-item this Long/MAX_VALUE))
  (poll ([this] (take-item this 0)) ([this amount unit] (take-item this (.toNanos unit amount))))
  (drainTo [this target]
    (count (mapv #(.add target %) (take-while some? (repeatedly #(.poll this))))))
  (peek [this] (with-heap this #(.peek %)))
  (remove [this item] (with-heap this #(.remove % item)))
  (clear [this] (with-heap this #(.clear %)))
  (size [this] (with-heap this count))
  (iterator [this] (framelet.rt.host/copy-iterator this (with-heap this vec)))
  (remainingCapacity [_] Integer/MAX_VALUE)
  (toString [this] (with-heap this str)))

(defhost "java.util.concurrent.PriorityBlockingQueue" ["java.util.concurrent.HeapQueue"]
  (^:static new [& args]
   (make "java.util.concurrent.PriorityBlockingQueue"
         (queue-state (Reflector/invokeConstructor PriorityQueue args) (constantly 0)))))

(defhost "java.util.concurrent.DelayQueue" ["java.util.concurrent.HeapQueue"]
  (^:static new [& args]
   (make "java.util.concurrent.DelayQueue"
         (queue-state (Reflector/invokeConstructor PriorityQueue args)
                      #(.getDelay % TimeUnit/NANOSECONDS)))))

;; Arrays of atomics

(defn- method-of-cell [method-name]
  (let [method (framelet.rt.host/method-named method-name)]
    (fn
      ([array index] (method (aget (state array) index)))
      ([array index x] (method (aget (state array) index) x))
      ([array index x y] (method (aget (state array) index) x y)))))

(doseq [[class-name make-cell zero]
        [["AtomicReferenceArray" #(java.util.concurrent.atomic.AtomicReference. %) nil]
         ["AtomicLongArray" #(java.util.concurrent.atomic.AtomicLong. %) 0]
         ["AtomicIntegerArray" #(java.util.concurrent.atomic.AtomicInteger. %) 0]]
        :let [class-name (str "java.util.concurrent.atomic." class-name)]]
  (framelet.rt/define-host-class
   class-name [Serializable]
   (into {"length" #(alength (state %))
          "toString" #(str (ArrayList. (vec (state %))))}
         (for [method (.getDeclaredMethods (class (make-cell zero)))]
           [(.getName method) (method-of-cell (.getName method))]))
   {"new" #(make class-name (object-array (mapv make-cell (if (number? %) (repeat % zero) %))))}
   {}))

(doseq [[policy reject]
        {"CallerRunsPolicy" (fn [_ task pool] (when-not (.isShutdown pool) (.run task)) nil)
         "DiscardOldestPolicy" (fn [_ task pool]
                                 (when-not (.isShutdown pool)
                                   (.poll (.getQueue pool))
                                   (.execute pool task)))
         "DiscardPolicy" (constantly nil)
         "AbortPolicy" (fn [_ _ _] (throw (RejectedExecutionException. "Task rejected")))}
        :let [class-name (str "java.util.concurrent.ThreadPoolExecutor$" policy)]]
  (framelet.rt/define-host-class class-name [RejectedExecutionHandler]
                                 {"rejectedExecution" reject} {"new" #(make class-name nil)} {}))

(extend-host java.util.concurrent.ThreadPoolExecutor
  (getThreadFactory [this]
    (or (first (framelet.rt.host/pool-parts this)) (java.util.concurrent.Executors/defaultThreadFactory)))
  (getRejectedExecutionHandler [this]
    (or (second (framelet.rt.host/pool-parts this))
        (make "java.util.concurrent.ThreadPoolExecutor$AbortPolicy" nil))))
