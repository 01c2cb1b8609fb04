(ns ^:no-doc framelet.host.lang.thread-builder
  "Thread/ofPlatform and Thread/ofVirtual. A virtual thread is an ordinary daemon thread."
  (:require [framelet.host.define :refer [defhost extend-host make state]]))

;; The state of a builder is an atom of :daemon?, and of :names, a seq of those to give out.

(defn- thread-builder [daemon?]
  (make "java.lang.Thread$Builder" (atom {:daemon? daemon?})))

(defn- set-option! [builder option value]
  (swap! (state builder) assoc option value)
  builder)

(defhost "java.lang.Thread$Builder" [java.util.concurrent.ThreadFactory]
  (name
   ([this text] (set-option! this :names (repeat text)))
   ([this prefix start] (set-option! this :names (map #(str prefix %) (iterate inc start)))))
  (daemon
   ([this] (.daemon this true))
   ([this daemon?] (set-option! this :daemon? daemon?)))
  (unstarted [this task]
    (let [[{:keys [daemon? names]}] (swap-vals! (state this) update :names next)]
      (doto (if names (Thread. task (first names)) (Thread. task))
        (.setDaemon daemon?))))
  (start [this task] (doto (.unstarted this task) .start))
  (newThread [this task] (.unstarted this task))
  (factory [this] (make "java.lang.Thread$Builder" (atom @(state this)))))

(extend-host Thread
  (^:static ofPlatform [] (thread-builder false))
  (^:static ofVirtual [] (thread-builder true)))
