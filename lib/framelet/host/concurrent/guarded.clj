(ns ^:no-doc framelet.host.concurrent.guarded
  "The thread-safe collections that are a plain one behind a lock. The state of each is the plain
  one, and what would be a live view of it is a read-only copy."
  (:require [framelet.host.util.collections]
            [framelet.host.define :refer [defhost extend-host make state]])
  (:import [clojure.lang Reflector]
           [java.io Serializable]
           [java.util AbstractMap AbstractQueue AbstractSet ArrayList Collections Dictionary HashMap
            LinkedHashSet List Map NavigableSet PriorityQueue RandomAccess Set TreeMap TreeSet]
           [java.util.concurrent BlockingQueue ConcurrentNavigableMap RejectedExecutionException
            RejectedExecutionHandler TimeUnit]
           [java.util.concurrent.locks ReentrantLock]))

(def ^:private copy-of-view
  (let [as-set #(Collections/unmodifiableSet (LinkedHashSet. %))]
    {"iterator" #(.iterator (vec (iterator-seq %)))
     "keySet" as-set
     "entrySet" as-set
     "values" #(Collections/unmodifiableCollection (vec %))}))

(defn- forwarder [method-name]
  (let [finish (copy-of-view method-name identity)]
    (fn [this & args]
      (locking this
        (finish (Reflector/invokeInstanceMethod (state this) method-name args))))))

(defn- define-guarded
  "Defines a class that has the methods and constructors of the class `plain`."
  [class-name supertypes plain]
  (let [names (disj (set (map #(.getName %) (.getMethods plain)))
                    "getClass" "clone" "wait" "notify" "notifyAll")
        construct #(make class-name (Reflector/invokeConstructor plain %&))]
    (framelet.rt/define-host-class class-name supertypes
                                   (zipmap names (map forwarder names)) {"new" construct} {})))

(define-guarded "java.util.Hashtable" [Dictionary Map Serializable] HashMap)
(define-guarded "java.util.WeakHashMap" [AbstractMap] HashMap)
(define-guarded "java.util.Collections$SynchronizedMap" [Map Serializable] HashMap)
(define-guarded "java.util.Collections$SynchronizedSet" [Set Serializable] LinkedHashSet)
(define-guarded "java.util.Collections$SynchronizedList" [List Serializable] ArrayList)
(define-guarded "java.util.concurrent.CopyOnWriteArrayList" [List RandomAccess] ArrayList)
(define-guarded "java.util.concurrent.CopyOnWriteArraySet" [AbstractSet] LinkedHashSet)
(define-guarded "java.util.concurrent.ConcurrentSkipListSet" [AbstractSet NavigableSet] TreeSet)
(define-guarded "java.util.concurrent.ConcurrentSkipListMap" [AbstractMap ConcurrentNavigableMap]
  TreeMap)

(extend-host "java.util.Hashtable"
  (keys [this] (Collections/enumeration (.keySet this)))
  (elements [this] (Collections/enumeration (.values this))))

(extend-host Collections
  (^:static synchronizedMap [m] (make "java.util.Collections$SynchronizedMap" m))
  (^:static synchronizedSet [s] (make "java.util.Collections$SynchronizedSet" s))
  (^:static synchronizedList [items] (make "java.util.Collections$SynchronizedList" items))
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
  (iterator [this] (.iterator (with-heap this vec)))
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

(defn- cell [array index]
  (aget (state array) index))

(doseq [[class-name make-cell zero]
        [["AtomicReferenceArray" #(java.util.concurrent.atomic.AtomicReference. %) nil]
         ["AtomicLongArray" #(java.util.concurrent.atomic.AtomicLong. %) 0]
         ["AtomicIntegerArray" #(java.util.concurrent.atomic.AtomicInteger. %) 0]]
        :let [class-name (str "java.util.concurrent.atomic." class-name)]]
  (framelet.rt/define-host-class
   class-name [Serializable]
   (into {"length" #(alength (state %))
          "toString" #(str (ArrayList. (vec (state %))))}
         (for [method (.getDeclaredMethods (class (make-cell zero)))
               :let [method-name (.getName method)]]
           [method-name (fn [this index & args]
                          (Reflector/invokeInstanceMethod (cell this index) method-name args))]))
   {"new" #(make class-name (object-array (map make-cell (if (number? %) (repeat % zero) %))))}
   {}))

(extend-host java.util.concurrent.ThreadPoolExecutor
  (allowCoreThreadTimeOut [_ _allowed?] nil))

(doseq [[policy reject]
        {"CallerRunsPolicy" (fn [_ task pool] (when-not (.isShutdown pool) (.run task)) nil)
         "DiscardPolicy" (constantly nil)
         "AbortPolicy" (fn [_ _ _] (throw (RejectedExecutionException. "Task rejected")))}
        :let [class-name (str "java.util.concurrent.ThreadPoolExecutor$" policy)]]
  (framelet.rt/define-host-class class-name [RejectedExecutionHandler]
                                 {"rejectedExecution" reject} {"new" #(make class-name nil)} {}))
