(ns ^:no-doc framelet.host.lang.references
  "java.lang.ref. A weak reference is cleared by the collector. A soft one is a weak one with a cell
  that holds its target until the heap is full. The state of a queue is the set of the references
  that were made with it and not yet taken from it."
  (:require [framelet.host.define :refer [defhost make state]]))

(defn- reference [class-name target soft-cell queue]
  (let [weak-cell (framelet.rt.host/weak-cell target)
        read-target (partial (fn [_soft-cell] (framelet.rt.host/weak-target weak-cell)) soft-cell)
        made (make class-name {:read (atom read-target) :queue queue})]
    (some-> queue state :waiting (swap! conj made))
    made))

(defn- take-cleared [queue]
  (let [waiting (:waiting (state queue))]
    (locking waiting
      (when-let [cleared (first (filter #(.isEnqueued %) @waiting))]
        (swap! waiting disj cleared)
        cleared))))

(defn- enqueued? [reference]
  (let [{:keys [read queue]} (state reference)]
    (boolean (and queue (contains? @(:waiting (state queue)) reference) (nil? (@read))))))

(defhost "java.lang.ref.Reference" []
  (get [this] (@(:read (state this))))
  (refersTo [this x] (identical? x (.get this)))
  (isEnqueued [this] (enqueued? this))
  (clear [this]
    (let [{:keys [read queue]} (state this)]
      (when-not (enqueued? this)
        (some-> queue state :waiting (swap! disj this)))
      (reset! read (constantly nil))
      nil))
  (enqueue [this]
    (let [{:keys [read queue]} (state this)
          was-enqueued? (enqueued? this)]
      (reset! read (constantly nil))
      (some-> queue state :waiting (swap! conj this))
      (and (some? queue) (not was-enqueued?)))))

(defhost "java.lang.ref.SoftReference" ["java.lang.ref.Reference"]
  (^:static new [x & [queue]]
   (reference "java.lang.ref.SoftReference" x (framelet.rt.host/soft-cell x) queue)))

(defhost "java.lang.ref.WeakReference" ["java.lang.ref.Reference"]
  (^:static new [x & [queue]] (reference "java.lang.ref.WeakReference" x nil queue)))

(defhost "java.lang.ref.ReferenceQueue" []
  (^:static new [] (make "java.lang.ref.ReferenceQueue" {:waiting (atom #{})}))
  (poll [this] (take-cleared this)))
