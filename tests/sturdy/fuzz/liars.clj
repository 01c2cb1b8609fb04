(ns fuzz.liars
  "Objects that implement the runtime's interfaces wrongly. A shape is a set of interfaces, and a
  lie is a function from the object and a method's name to what that method answers."
  (:require [fuzz.chance :refer [pick]])
  (:import java.lang.reflect.Modifier))

(def shapes
  '{:seq [clojure.lang.ISeq clojure.lang.Sequential clojure.lang.Counted]
    :chunked [clojure.lang.IChunkedSeq]
    :chunk [clojure.lang.IChunk]
    :vector [clojure.lang.IPersistentVector clojure.lang.IObj]
    :list [clojure.lang.IPersistentList clojure.lang.IDrop]
    :map [clojure.lang.IPersistentMap clojure.lang.IObj clojure.lang.IEditableCollection]
    :record [clojure.lang.IPersistentMap clojure.lang.IRecord clojure.lang.IKVReduce]
    :set [clojure.lang.IPersistentSet clojure.lang.Sorted clojure.lang.Reversible]
    :transient [clojure.lang.ITransientMap]
    :entry [clojure.lang.IMapEntry]
    :reducible [clojure.lang.IReduce clojure.lang.IHashEq Comparable]
    :reference [clojure.lang.IRef clojure.lang.IAtom clojure.lang.IPending clojure.lang.IReference]
    :named [clojure.lang.Named clojure.lang.IMeta clojure.lang.IExceptionInfo]
    :text [CharSequence Appendable]
    :iterator [Iterable java.util.Iterator java.util.Enumeration java.util.Comparator]
    :java-list [java.util.List]
    :java-set [java.util.Set]
    :java-map [java.util.Map]})

(declare liar)

(defn- plausible
  "Answers of the right types, but for a size that has nothing to do with the three items."
  [size]
  (fn [self method]
    (case method
      ("count" "size" "length" "hashCode" "hasheq" "compare" "compareTo") size
      ("seq" "next" "more" "chunkedNext" "chunkedMore" "seqFrom" "rseq") (list [1 2] [3 4] [5 6])
      ("iterator" "listIterator") (.iterator [[1 2] [3 4] [5 6]])
      ("entrySet" "keySet" "values") (set {1 2 3 4 5 6})
      ("toString" "getName" "getNamespace" "subSequence") "abc"
      ("chunkedFirst") (liar :chunk (if (> size 3) :too-many :negative))
      ("toArray") (object-array 3)
      ("charAt") \a
      ("meta" "getData") {}
      ("hasNext" "hasMoreElements" "isEmpty") false
      ("first" "nth" "get" "valAt" "key" "val" "getKey" "getValue") 1
      self)))

(def lies
  {:nil (fn [_ _] nil)
   :number (fn [_ _] 7)
   :string (fn [_ _] "a")
   :vector (fn [_ _] [1])
   :itself (fn [self _] self)
   :throws (fn [_ _] (throw (Error. "liar")))
   :too-few (plausible 1)
   :too-many (plausible 50)
   :negative (plausible -5)
   :changing (fn [self method] ((plausible (pick [0 1 3 50])) self method))})

(defn- signatures [interfaces]
  (into '#{[toString 0] [hashCode 0] [equals 1]}
        (for [interface interfaces
              method (.getMethods (resolve interface))
              :when (not (Modifier/isStatic (.getModifiers method)))]
          [(symbol (.getName method)) (.getParameterCount method)])))

(def ^:private maker
  (memoize
   (fn [shape]
     (eval `(fn [~'lie]
              (reify ~@(shapes shape)
                ~@(for [[method arity] (sort (signatures (shapes shape)))]
                    `(~method [~'self ~@(repeatedly arity gensym)] (~'lie ~'self ~(str method))))))))))

(defn liar [shape lie]
  ((maker shape) (lies lie)))
