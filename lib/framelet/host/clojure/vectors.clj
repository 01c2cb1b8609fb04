(ns ^:no-doc framelet.host.clojure.vectors
  "The fields of JVM Clojure's vectors, on which core.rrb-vector builds. Vectors here are stored
  otherwise, so the tree that a program asks for is a copy, and takes time in proportion to its size."
  (:require [framelet.host.define :refer [defhost extend-host make state]])
  (:import [clojure.lang APersistentVector$RSeq APersistentVector$SubVector PersistentVector]
           [java.util.concurrent.atomic AtomicReference]))

(def ^:private width 32)
(def ^:private bits 5)

(defhost "clojure.lang.PersistentVector$Node" [java.io.Serializable]
  (^:static new [edit array] (make "clojure.lang.PersistentVector$Node" [edit array]))
  (edit [this] (nth (state this) 0))
  (array [this] (nth (state this) 1)))

(defhost "clojure.core.ArrayChunk" []
  (^:static new [manager array start end]
   (let [buffer (chunk-buffer (- end start))]
     (dotimes [offset (- end start)]
       (chunk-append buffer (.aget manager array (+ start offset))))
     (chunk buffer))))

(def ^:private no-owner (AtomicReference.))

(defn- object-node [array]
  (make "clojure.lang.PersistentVector$Node" [no-owner array]))

(defn- primitive-node [array]
  (->VecNode nil array))

(def ^:private empty-node (object-node (object-array width)))

(defn- tail-start [v]
  (* width (quot (max 0 (dec (count v))) width)))

(defn- shift-of
  "How far an index is shifted to choose a child of the root."
  [v]
  (loop [shift bits]
    (if (> (tail-start v) (bit-shift-left width shift)) (recur (+ shift bits)) shift)))

(defn- root-of
  "node makes a node of an array, and leaf-array the array for a run of items."
  [v node leaf-array]
  (let [parents-of (fn [nodes] (map #(node (object-array (take width (concat % (repeat nil)))))
                                    (partition-all width nodes)))
        leaves (map (comp node leaf-array) (partition width (subvec v 0 (tail-start v))))]
    (first (nth (iterate parents-of leaves) (quot (shift-of v) bits)))))

(defn- tail-of [v]
  (subvec v (tail-start v)))

(extend-host PersistentVector
  (^:field EMPTY_NODE empty-node)
  (cnt [this] (count this))
  (shift [this] (shift-of this))
  (root [this] (or (root-of this object-node object-array) empty-node))
  (tail [this] (object-array (tail-of this))))

(defn- manager-of [v]
  (some (fn [[type manager]]
          (when (identical? (framelet.rt/vector-conversion v) (framelet.rt/vector-conversion (vector-of type)))
            manager))
        @#'clojure.core/ams))

(defn- primitive-array [manager items]
  (let [array (.array manager (count items))]
    (dorun (map-indexed #(.aset manager array %1 %2) items))
    array))

(extend-host clojure.core.Vec
  (am [this] (manager-of this))
  (cnt [this] (count this))
  (shift [this] (shift-of this))
  (root [this] (or (root-of this primitive-node (partial primitive-array (manager-of this))) EMPTY-NODE))
  (tail [this] (primitive-array (manager-of this) (tail-of this)))
  (_meta [this] (meta this)))

(extend-host APersistentVector$SubVector
  (end [this] (+ (.start this) (count this))))

(extend-host APersistentVector$RSeq
  (^:static new [v last-index] (rseq (subvec v 0 (inc last-index)))))
