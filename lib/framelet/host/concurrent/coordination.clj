(ns ^:no-doc framelet.host.concurrent.coordination
  "The parts of java.util.concurrent that are built from the others: meetings of two threads,
  parking, and ways to combine futures."
  (:require [framelet.host.define :refer [defhost extend-host in-java made-in-java make state]])
  (:import [java.util AbstractQueue ArrayDeque]
           [java.util.concurrent BlockingQueue CompletableFuture ExecutionException Executors
            ExecutorService LinkedBlockingQueue Semaphore TimeoutException TimeUnit]))

(def ^:private forever Long/MAX_VALUE)

;; Two threads that meet

(defn- find-partner
  "Takes a waiting visitor that suits this one off the queue, or else puts this one on it."
  [waiting visitor suits?]
  (locking waiting
    (let [other (.peek waiting)]
      (if (and other (suits? other))
        (.poll waiting)
        (do (.add waiting visitor) nil)))))

(defn- await-partner [waiting {:keys [reply] :as visitor} nanos]
  (let [withdraw #(locking waiting (.removeIf waiting (partial identical? visitor)))]
    (try
      (or (.poll reply nanos TimeUnit/NANOSECONDS)
          ;; If it is no longer in the queue, a partner has come and is about to reply.
          (when-not (withdraw) (.take reply)))
      (catch InterruptedException e
        (withdraw)
        (throw e)))))

(defn- meet
  "Waits this long for a thread whose role passes suits?, and swaps items with it. Gives that
  thread's item in a vector, or nil if none came."
  [place role item suits? nanos]
  (let [visitor {:role role :item item :reply (LinkedBlockingQueue.)}]
    (if-let [partner (find-partner (state place) visitor (comp suits? :role))]
      (do (.put (:reply partner) [item]) [(:item partner)])
      (await-partner (state place) visitor nanos))))

(defn- give [queue item nanos]
  (when (nil? item)
    (throw (NullPointerException. "A SynchronousQueue takes no nil")))
  (some? (meet queue :giver item #{:taker} nanos)))

(defn- receive [queue nanos]
  (first (meet queue :taker nil #{:giver} nanos)))

(defhost "java.util.concurrent.SynchronousQueue" [AbstractQueue BlockingQueue]
  (^:static new [& _fair?] (make "java.util.concurrent.SynchronousQueue" (ArrayDeque.)))
  (put [this item] (give this item forever) nil)
  (offer
   ([this item] (give this item 0))
   ([this item amount unit] (give this item (.toNanos unit amount))))
  (add [this item] (or (give this item 0) (throw (IllegalStateException. "Queue full"))))
  (take [this] (receive this forever))
  (poll ([this] (receive this 0)) ([this amount unit] (receive this (.toNanos unit amount))))
  (peek [_] nil)
  (size [_] 0)
  (remove [_ _item] false)
  (clear [_] nil)
  (drainTo [this target]
    (count (mapv #(.add target %) (take-while some? (repeatedly #(.poll this))))))
  (remainingCapacity [_] 0)
  (iterator [_] (.iterator []))
  (toString [_] "[]"))

(defn- exchange [exchanger item nanos]
  (first (or (meet exchanger :peer item #{:peer} nanos) (throw (TimeoutException.)))))

(defhost "java.util.concurrent.Exchanger" []
  (^:static new [] (make "java.util.concurrent.Exchanger" (ArrayDeque.)))
  (exchange
   ([this item] (exchange this item forever))
   ([this item amount unit] (exchange this item (.toNanos unit amount)))))

;; Parking

(def ^:private permits
  "A map from each live thread that has parked, or been unparked, to its Semaphore."
  (atom {}))

(defn- permit-of [thread]
  (let [ended? (fn [[other _]] (= Thread$State/TERMINATED (.getState other)))]
    (or (@permits thread)
        (get (swap! permits #(merge {thread (Semaphore. 0)} (into {} (remove ended?) %))) thread))))

(defn- park [nanos]
  (let [permit (permit-of (Thread/currentThread))]
    (try
      (.tryAcquire permit nanos TimeUnit/NANOSECONDS)
      (.drainPermits permit)
      (catch InterruptedException _
        (.interrupt (Thread/currentThread))))
    nil))

(defhost "java.util.concurrent.locks.LockSupport" []
  (^:static park [& _blocker] (park forever))
  (^:static parkNanos [& blocker-and-nanos] (park (last blocker-and-nanos)))
  (^:static unpark [thread] (some-> thread permit-of .release)))

;; Pools

(defn run-with-hooks
  "Runs a task of a pool that is a proxy, between its beforeExecute and afterExecute."
  [pool task]
  (.beforeExecute pool (Thread/currentThread) task)
  (try
    (.run task)
    (catch Throwable e
      (.afterExecute pool task e)
      (throw e)))
  (.afterExecute pool task nil))

(defn- queued-tasks [queue]
  (peek (framelet.rt.host/pool-parts (state queue))))

(defhost "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue" [AbstractQueue BlockingQueue]
  (size [this] (count (queued-tasks this)))
  (peek [this] (first (queued-tasks this)))
  (iterator [this] (framelet.rt.host/copy-iterator this (queued-tasks this)))
  (remove [this task] (.remove (state this) task))
  (clear [this] (run! #(.remove this %) (queued-tasks this)))
  (remainingCapacity [_] Integer/MAX_VALUE)
  (toString [this] (str (java.util.ArrayList. (queued-tasks this)))))

(defn own-queue
  "A view of the queue of a pool that was given none. Tasks can be seen and removed, but not added."
  [pool]
  (make "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue" pool))

(def ^:private common-parallelism
  (max 1 (dec (.availableProcessors (Runtime/getRuntime)))))

(def ^:private common-pool
  (delay (make "java.util.concurrent.ForkJoinPool"
               (Executors/newFixedThreadPool
                (max 2 common-parallelism)
                (.factory (.name (.daemon (Thread/ofPlatform) true) "ForkJoinPool.commonPool-worker-" 1))))))

(defn- use-common-pool [pool method-name task & args]
  (if (framelet.rt/foreign? task)
    (apply in-java pool method-name task args)
    (clojure.lang.Reflector/invokeInstanceMethod (state pool) method-name (cons task args))))

;; Only the common pool is built in, and only as a place to run functions. Java's does the rest.
(defhost "java.util.concurrent.ForkJoinPool" [ExecutorService]
  (^:static commonPool [] @common-pool)
  (^:static getCommonPoolParallelism [] common-parallelism)
  (^:static new [& args] (apply made-in-java "java.util.concurrent.ForkJoinPool" "new" args))
  (execute [this task] (use-common-pool this "execute" task))
  (submit [this & args] (apply use-common-pool this "submit" args))
  (invokeAll [this & args] (apply use-common-pool this "invokeAll" args))
  (getParallelism [_] common-parallelism)
  (shutdown [_] nil)
  (close [_] nil)
  (isShutdown [_] false))

(defn- first-success [outcomes task-count]
  (let [[succeeded? result] (.take outcomes)]
    (cond
      succeeded? result
      (= task-count 1) (throw (ExecutionException. result))
      :else (recur outcomes (dec task-count)))))

(extend-host ExecutorService
  (invokeAny [this tasks]
    (when (empty? tasks)
      (throw (IllegalArgumentException. "invokeAny needs a task")))
    (let [outcomes (LinkedBlockingQueue.)
          attempt (fn [task] #(.add outcomes (try [true (.call task)] (catch Throwable e [false e]))))
          futures (mapv #(.submit this (attempt %)) tasks)]
      (try
        (first-success outcomes (count futures))
        (finally (run! future-cancel futures))))))

(defn- submit-reporting [service task]
  (let [[executor finished] (state service)
        result (java.util.concurrent.FutureTask. task)]
    (.execute executor #(do (.run result) (.add finished result)))
    result))

(defhost "java.util.concurrent.ExecutorCompletionService" []
  (^:static new [executor]
   (make "java.util.concurrent.ExecutorCompletionService" [executor (LinkedBlockingQueue.)]))
  (submit
   ([this task] (submit-reporting this task))
   ([this task result] (submit-reporting this #(do (.run task) result))))
  (take [this] (.take (second (state this))))
  (poll
   ([this] (.poll (second (state this))))
   ([this amount unit] (.poll (second (state this)) amount unit))))

(extend-host Executors
  (^:static defaultThreadFactory [] (.factory (Thread/ofPlatform)))
  (^:static callable [task & [result]] #(do (.run task) result)))

;; CompletableFuture

(defn- unless-done-in
  "Calls f, on another thread, if the future is still incomplete after this long. Gives the future."
  [completable amount unit f]
  (doto (Thread. #(try
                    (.get completable amount unit)
                    (catch TimeoutException _ (f))
                    (catch Exception _ nil)))
    (.setDaemon true)
    (.start))
  completable)

(defn- either [a b]
  (CompletableFuture/anyOf (into-array CompletableFuture [a b])))

(extend-host CompletableFuture
  (orTimeout [this amount unit]
    (unless-done-in this amount unit #(.completeExceptionally this (TimeoutException.))))
  (completeOnTimeout [this value amount unit]
    (unless-done-in this amount unit #(.complete this value)))
  (applyToEither [this other f] (.thenApply (either this other) f))
  (acceptEither [this other f] (.thenAccept (either this other) f))
  (runAfterEither [this other f] (.thenRun (either this other) f))
  (thenAcceptBoth [this other f] (.thenCombine this other #(.accept f %1 %2)))
  (runAfterBoth [this other f] (.thenRun (.thenCombine this other vector) f))
  (copy [this] (.thenApply this identity)))
