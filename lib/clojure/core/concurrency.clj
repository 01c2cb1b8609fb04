;; The macros and cold functions of delays, futures, locks, refs, agents and taps. The references
;; themselves are built in.
(in-ns 'clojure.core)

(defn- once-fn
  "The form of a function for a body that runs once, and so can let go of its locals."
  [body]
  (list* (with-meta 'fn* {:once true}) [] body))

(defmacro delay
  "Makes a delay, which evaluates the body at its first deref or force and keeps the outcome."
  [& body]
  `(new clojure.lang.Delay ~(once-fn body)))

(defmacro vswap!
  "Sets the volatile to (apply f its-value args), not atomically, and returns the new value."
  [vol f & args]
  `(let [box# ~vol]
     (vreset! box# (~f (deref box#) ~@args))))

(defmacro locking
  "Evaluates the body while holding the lock of x, which one thread at a time can do."
  [x & body]
  `(let [lock# ~x]
     (framelet.rt/monitor-enter lock#)
     (try
       ~@body
       (finally (framelet.rt/monitor-exit lock#)))))

;; Futures

(defmacro future
  "Starts to evaluate the body on another thread, with this thread's dynamic bindings. Returns a
  future, whose deref waits for the result."
  [& body]
  `(future-call ~(once-fn body)))

(defn future?
  "Tells whether x is a future."
  [x]
  (instance? java.util.concurrent.Future x))

(defn future-done?
  "Tells whether the future has ended, in whatever way."
  [f]
  (.isDone (cast java.util.concurrent.Future f)))

(defn future-cancel
  "Cancels the future unless it has ended, interrupting its thread. Tells whether it did."
  [f]
  (.cancel (cast java.util.concurrent.Future f) true))

(defn future-cancelled?
  "Tells whether the future was cancelled."
  [f]
  (.isCancelled (cast java.util.concurrent.Future f)))

(defn deliver
  "Gives a promise its value and returns it; or returns nil if it has one already."
  [promise val]
  (promise val))

(defn pmap
  "Like map, but calls f on other threads, a few items ahead of what has been consumed. Worth it
  only where f takes much longer than starting a future."
  ([f coll]
   (let [futures (map (fn [x] (future (f x))) coll)
         lead (+ 2 (framelet.rt/processor-count))]
     ;; Walking the second seq is what starts the futures ahead.
     (map (fn [current _] @current) futures (concat (drop lead futures) (repeat nil)))))
  ([f coll & colls]
   (pmap (fn [items] (apply f items)) (apply map vector coll colls))))

(defn pcalls
  "Gives a lazy seq of the results of calling the functions, in parallel."
  [& fns]
  (pmap (fn [f] (f)) fns))

(defmacro pvalues
  "Gives a lazy seq of the values of the expressions, evaluated in parallel."
  [& exprs]
  `(pcalls ~@(map (fn [expr] `(fn [] ~expr)) exprs)))

;; Refs

(defmacro sync
  "Like dosync. The first argument is ignored."
  [flags-ignored-for-now & body]
  `(framelet.rt/run-transaction (fn [] ~@body)))

(defmacro dosync
  "Evaluates exprs in a transaction: they see all refs as of one moment, and their changes take
  effect together or not at all. They run again after a conflict, so should have no side effects.
  Within another transaction, they are part of it."
  [& exprs]
  `(sync nil ~@exprs))

(defmacro io!
  "Evaluates the body, unless a transaction is running: then throws IllegalStateException. A string
  that opens the body is its message."
  [& body]
  (let [[message body] (if (string? (first body))
                         [(first body) (next body)]
                         ["I/O in transaction" body])]
    `(if (clojure.lang.LockingTransaction/isRunning)
       (throw (new IllegalStateException ~message))
       (do ~@body))))

(defn ref-history-count
  "Gives the number of old values that the ref keeps. It is 0: transactions keep those they need."
  [ref]
  (.getHistoryCount (cast clojure.lang.Ref ref)))

(defn ref-min-history
  "Reads a ref's :min-history. With n, stores that and gives ref. It has no effect."
  ([ref] (.getMinHistory (cast clojure.lang.Ref ref)))
  ([ref n] (.setMinHistory (cast clojure.lang.Ref ref) n)))

(defn ref-max-history
  "Reads a ref's :max-history. With n, stores that and gives ref. It has no effect."
  ([ref] (.getMaxHistory (cast clojure.lang.Ref ref)))
  ([ref n] (.setMaxHistory (cast clojure.lang.Ref ref) n)))

;; Agents

(def ^:dynamic *agent*
  "The agent whose action is running on this thread, or nil."
  nil)

(defn agent-error
  "Gives the exception that made the agent fail, or nil if it has not failed."
  [a]
  (.getError (cast clojure.lang.Agent a)))

(defn restart-agent
  "Gives a failed agent a new state, and returns that. The actions that were waiting then run,
  unless the option :clear-actions is true. Watches are not called."
  [a new-state & options]
  (.restart (cast clojure.lang.Agent a) new-state (boolean (:clear-actions (apply hash-map options)))))

(defn error-handler
  "Gives the agent's error handler, or nil."
  [a]
  (.getErrorHandler (cast clojure.lang.Agent a)))

(defn set-error-handler!
  "Has (handler-fn agent exception) called when an action of the agent throws or is refused."
  [a handler-fn]
  (.setErrorHandler (cast clojure.lang.Agent a) handler-fn))

(defn error-mode
  "Gives the agent's error mode, :fail or :continue."
  [a]
  (.getErrorMode (cast clojure.lang.Agent a)))

(defn set-error-mode!
  "Sets what the agent does after an action throws: with :continue it goes on to the next action,
  and with :fail it takes no more until restart-agent."
  [a mode-keyword]
  (.setErrorMode (cast clojure.lang.Agent a) mode-keyword))

(defn agent-errors
  "Gives a list of the agent's error, or nil. Use agent-error instead."
  {:deprecated "1.2"}
  [a]
  (some-> (agent-error a) list))

(defn clear-agent-errors
  "Restarts a failed agent with the state that it has. Use restart-agent instead."
  {:deprecated "1.2"}
  [a]
  (restart-agent a @a))

(defn- latch-after-actions
  "A latch that opens when each agent has run the actions sent to it so far."
  [caller agents]
  (when (clojure.lang.LockingTransaction/isRunning)
    (throw (IllegalStateException. (str caller " in transaction"))))
  (when *agent*
    (throw (Exception. "Can't await in agent action")))
  (let [latch (java.util.concurrent.CountDownLatch. (count agents))]
    (run! (fn [a] (send a (fn [state] (.countDown latch) state))) agents)
    latch))

(defn await
  "Waits until the agents have run all the actions sent to them so far. If one of them fails
  meanwhile, it waits for its restart."
  [& agents]
  (.await (latch-after-actions "await" agents)))

(defn await-for
  "Like await, for at most timeout-ms. Tells whether the actions ended in time."
  [timeout-ms & agents]
  (.await (latch-after-actions "await-for" agents) timeout-ms java.util.concurrent.TimeUnit/MILLISECONDS))

(defn await1
  "Awaits the agent if it has actions to run, and returns it."
  [a]
  (when (pos? (.getQueueCount a))
    (await a))
  a)

(def ^:private seque-patience-ms 100)

(defn- fill-queue
  "Offers the queue each item of remaining in a vector, then :end or what realising an item threw. If
  the consumer makes no room in time, gives what is left."
  [queue remaining]
  (let [news (try
               (if (seq remaining) [(first remaining)] :end)
               (catch Throwable e e))]
    (cond
      (not (.offer queue news seque-patience-ms java.util.concurrent.TimeUnit/MILLISECONDS)) remaining
      (vector? news) (recur queue (rest remaining)))))

(defn- resume-filling
  "source holds the rest of a seque's input, except while a thread is working on that. The thread is
  not a pool's, whose idle stack could keep a cell, and so all later ones."
  [queue source]
  (when-let [remaining (and @source (first (reset-vals! source nil)))]
    (let [handed-over (atom remaining)
          fill #(reset! source (fill-queue queue (first (reset-vals! handed-over nil))))]
      (doto (Thread. (bound-fn* fill) "seque")
        (.setDaemon true)
        (.start)))))

(defn- drain-queue [queue source]
  (lazy-seq
   (resume-filling queue source)
   (let [news (.poll queue seque-patience-ms java.util.concurrent.TimeUnit/MILLISECONDS)]
     (cond
       (vector? news) (cons (first news) (drain-queue queue source))
       (nil? news) (drain-queue queue source)
       (not= :end news) (do (.offer queue news) ; for the next reader
                            (throw news))))))

(defn seque
  "Gives a lazy seq of the items of s, which another thread realises ahead of the consumer. n-or-q is
  how far ahead, by default 100, or the BlockingQueue to use."
  ([s] (seque 100 s))
  ([n-or-q s]
   (let [queue (if (number? n-or-q) (java.util.concurrent.LinkedBlockingQueue. n-or-q) n-or-q)
         source (atom (lazy-seq s))]
     (resume-filling queue source)
     (drain-queue queue source))))

;; Taps

(def ^:private tap-functions (atom #{}))

(defn- serve-taps [queue]
  (let [[x] (.take queue)]
    (doseq [f @tap-functions]
      (try
        (f x)
        (catch Throwable _ nil)))
    (recur queue)))

(def ^:private tap-queue
  (delay (let [queue (java.util.concurrent.ArrayBlockingQueue. 1024)]
           (doto (Thread. (fn [] (serve-taps queue)) "clojure.core/tap-loop")
             (.setDaemon true)
             (.start))
           queue)))

(defn add-tap
  "Has f called, on a thread that all taps share, with each value given to tap>."
  [f]
  (swap! tap-functions conj f)
  nil)

(defn remove-tap
  "Undoes add-tap."
  [f]
  (swap! tap-functions disj f)
  nil)

(defn tap>
  "Sends x to the taps without waiting. Returns false, and drops x, if they are too far behind."
  [x]
  (.offer @tap-queue [x]))
