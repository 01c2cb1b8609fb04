;; The inspector: what a value holds directly. The prompt, DAP, CIDER and the page all show this.

(ns framelet.debug.inspector
  (:require [framelet.base.values :refer [array?]]))

(def ^:private characters-in-piece 72)
(def ^:private most-items-counted 10000000)

(defn- realized-items [items]
  (lazy-seq
   (let [cell (framelet.rt.debug/realized-seq items)]
     (when (seq? cell)
       (cons (first cell) (realized-items (rest cell)))))))

(defn realized-count
  "If value is a seq that goes on past what has been realised, how many items come before that; else nil."
  [value]
  (when (and (seq? value) (not (counted? value)) (framelet.rt.debug/builtin-data? value))
    (loop [cell (framelet.rt.debug/realized-seq value), items 0]
      (cond
        (keyword? cell) items
        (and cell (< items most-items-counted)) (recur (framelet.rt.debug/realized-seq (rest cell)) (inc items))))))

(defn- numbered [items]
  {:entries (map-indexed vector items)})

(defn- named [entries]
  {:entries entries :named? true})

(defn- counted [parts size]
  (assoc parts :size size))

(defn- printed-parts
  "The parts that an automatic display shows. It has an exception's details or a type's fields as one
  map, and the key of a Java map or of a reference's state as a part before its value."
  [value]
  (let [pairs (framelet.rt.debug/inert-parts value)
        parts (map second pairs)
        sized #(counted % (count (:entries %)))]
    (sized (cond
             (fn? value) (if (ffirst pairs) (named pairs) (numbered parts))
             (or (instance? Throwable value) (instance? clojure.lang.IType value)) (named (seq (first parts)))
             (framelet.rt.debug/shown-by-java-fields? value) (named (seq (first parts)))
             (instance? java.util.Map value) (named (partition 2 parts))
             (instance? clojure.lang.IDeref value) (named (remove #{[:status :ready]} (partition 2 parts)))
             :else (numbered parts)))))

(defn parts
  "A map of what value holds. This runs none of the program's code, and realises nothing.

    :entries  a lazy seq of [key part]
    :named?   whether the keys are its own, and not just numbers
    :size     how many there are, unless that would take walking a seq
    :lookup   get or nth, if that function finds a part by its key"
  [value]
  (cond
    (or (nil? value) (string? value) (ident? value) (number? value)) (counted (numbered nil) 0)
    (array? value) (assoc (counted (numbered value) (count value)) :lookup 'nth)
    (not (framelet.rt.debug/builtin-data? value)) (printed-parts value)
    (map? value) (assoc (counted (named (seq value)) (count value)) :lookup 'get)
    (vector? value) (assoc (counted (numbered value) (count value)) :lookup 'nth)
    (counted? value) (counted (numbered value) (count value))
    (seq? value) (numbered (realized-items value))
    :else (printed-parts value)))

(defn- pieces [text]
  (for [start (range 0 (count text) characters-in-piece)]
    (subs text start (min (count text) (+ start characters-in-piece)))))

(defn parts-on-request
  "Like parts, for a user who has asked to see all of a value. Its entries realise a lazy seq as far as
  they are read, and run the methods of a collection that the program defines. A long string is in pieces."
  [value]
  (let [size (when (or (counted? value) (string? value) (array? value)) (count value))]
    (cond
      (string? value) (counted (numbered (when (> size characters-in-piece) (pieces value))) size)
      (instance? java.util.Map value) (counted (named (map (juxt key val) value)) size)
      (and (some? value) (seqable? value)) (counted (numbered value) size)
      :else (dissoc (parts value) :size))))

(defn type-name [value]
  (if (nil? value) "nil" (.getSimpleName (class value))))
