(ns ^:no-doc framelet.host.util.weak-map
  "WeakHashMap: a HashMap whose keys stand for the real ones, and hold them weakly."
  (:require [framelet.host.define :refer [defhost make state]])
  (:import [java.util AbstractCollection AbstractMap AbstractMap$SimpleEntry AbstractSet HashMap Iterator Map Objects]))

(def ^:private nil-key (Object.))

(defn- stand-in
  "Its deref is the key, or nil once that has been collected. Then it equals only itself."
  [k]
  (let [cell (framelet.rt.host/weak-cell (if (nil? k) nil-key k))
        code (Objects/hashCode k)]
    (reify
      clojure.lang.IDeref
      (deref [_] (framelet.rt.host/weak-target cell))

      Object
      (hashCode [_] code)
      (equals [this other] (or (identical? this other) (boolean (some-> @this (.equals @other))))))))

(defn- table [weak-map]
  (:table (state weak-map)))

(defn- live-table
  "The table, without the entries whose keys have been collected."
  [weak-map]
  (.removeIf (.keySet (table weak-map)) #(nil? @%))
  (vreset! (:purge-size (state weak-map)) (* 2 (inc (.size (table weak-map)))))
  (table weak-map))

(defn- entry-of [weak-map k value]
  (proxy [AbstractMap$SimpleEntry] [k value]
    (setValue [new-value]
      (.put weak-map k new-value)
      (proxy-super setValue new-value))))

(defn- iterator-of
  "Over (part entry). It holds the keys, so that none goes between hasNext and next."
  [weak-map part]
  (let [entries (.iterator (vec (for [[weak-key value] (live-table weak-map)
                                      :let [k @weak-key]
                                      :when (some? k)]
                                  (entry-of weak-map (when-not (identical? k nil-key) k) value))))
        latest (volatile! nil)]
    (reify Iterator
      (hasNext [_] (.hasNext entries))
      (next [_] (part (vreset! latest (.next entries))))
      (remove [_]
        (.remove weak-map (.getKey (or @latest (throw (IllegalStateException.)))))
        (vreset! latest nil)))))

(defn- set-view [weak-map part]
  (proxy [AbstractSet] []
    (size [] (.size weak-map))
    (iterator [] (iterator-of weak-map part))
    (clear [] (.clear weak-map))
    (remove [item]
      (let [items (iterator-of weak-map part)]
        (loop []
          (cond
            (not (.hasNext items)) false
            (Objects/equals item (.next items)) (do (.remove items) true)
            :else (recur)))))))

(defhost "java.util.WeakHashMap" [AbstractMap]
  (^:static new [& [contents]]
   (let [weak-map (make "java.util.WeakHashMap" {:table (HashMap.) :purge-size (volatile! 0)})]
     (when (instance? Map contents)
       (.putAll weak-map contents))
     weak-map))
  (size [this] (.size (live-table this)))
  (get [this k] (.get (table this) (stand-in k)))
  (containsKey [this k] (.containsKey (table this) (stand-in k)))
  (put [this k value]
    (let [full? (> (.size (table this)) @(:purge-size (state this)))]
      (.put ((if full? live-table table) this) (stand-in k) value)))
  (remove
   ([this k] (.remove (table this) (stand-in k)))
   ([this k value] (.remove (table this) (stand-in k) value)))
  (clear [this] (.clear (table this)))
  (equals [this other] (.equals (HashMap. this) other))
  (hashCode [this] (.hashCode (HashMap. this)))
  (toString [this] (str (HashMap. this)))
  (entrySet [this] (set-view this identity))
  (keySet [this] (set-view this key))
  (values [weak-map]
    (proxy [AbstractCollection] []
      (size [] (.size weak-map))
      (iterator [] (iterator-of weak-map val)))))
