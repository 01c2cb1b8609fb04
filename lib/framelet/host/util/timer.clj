(ns ^:no-doc framelet.host.util.timer
  "java.util.Timer, on a scheduled executor. The state of a TimerTask is an atom of its future."
  (:require [framelet.host.define :refer [defhost make state]])
  (:import [java.util Date]
           [java.util.concurrent Executors ThreadFactory TimeUnit]))

(defhost "java.util.TimerTask" [Runnable]
  (^:static new [] (make "java.util.TimerTask" (atom nil)))
  (cancel [this] (boolean (some-> @(state this) (.cancel false)))))

(defn- timer [args]
  (let [thread-name (or (first (filter string? args)) "Timer")
        factory (reify ThreadFactory
                  (newThread [_ work]
                    (doto (Thread. work thread-name) (.setDaemon (true? (last args))))))]
    (make "java.util.Timer" (Executors/newSingleThreadScheduledExecutor factory))))

(defn- delay-of [start]
  (if (instance? Date start) (- (.getTime start) (System/currentTimeMillis)) start))

(defn- schedule! [timer task submit]
  (when (.isShutdown (state timer))
    (throw (IllegalStateException. "Timer already cancelled.")))
  (when @(state task)
    (throw (IllegalStateException. "Task already scheduled or cancelled")))
  (reset! (state task) (submit (state timer)))
  nil)

(defhost "java.util.Timer" []
  (^:static new [& args] (timer args))
  (schedule
   ([this task start]
    (schedule! this task #(.schedule % task (delay-of start) TimeUnit/MILLISECONDS)))
   ([this task start period]
    (schedule! this task
               #(.scheduleWithFixedDelay % task (delay-of start) period TimeUnit/MILLISECONDS))))
  (scheduleAtFixedRate [this task start period]
    (schedule! this task
               #(.scheduleAtFixedRate % task (delay-of start) period TimeUnit/MILLISECONDS)))
  (purge [_] 0)
  (cancel [this] (.shutdownNow (state this)) nil))
