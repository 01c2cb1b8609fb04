;; A namespace of its own, whose name fixes this path: it is not one of the parts of clojure.core.
(ns clojure.core.protocols
  "The protocols through which a program tells reduce, reduce-kv, datafy and nav about its types.

  reduce and reduce-kv are written in C, and ask these protocols only once this namespace is loaded.")

(defprotocol CollReduce
  "Collections that `reduce` can be asked to fold in their own way."
  (coll-reduce [coll f] [coll f val]
    "Does the work of (reduce f coll) or (reduce f val coll)."))

(defprotocol InternalReduce
  "Seqs that have a faster way to be reduced than first and next."
  (internal-reduce [seq f start]
    "Does the work of (reduce f start seq)."))

(defprotocol IKVReduce
  "Collections that `reduce-kv` can be asked to fold in their own way."
  (kv-reduce [amap f init]
    "Does the work of (reduce-kv f init amap)."))

(defprotocol Datafiable
  "Values that can describe themselves as plain data."
  :extend-via-metadata true
  (datafy [o]
    "Gives o as data. By default that is o itself."))

(defprotocol Navigable
  "Collections whose values stand for something more, such as the rows that keys refer to."
  :extend-via-metadata true
  (nav [coll k v]
    "Gives what v, found in coll at k, stands for. By default that is v itself."))

(defn- reduce-by-default
  ([coll f]
   (framelet.rt/reduce-items coll f))
  ([coll f val]
   (if (seq? coll)
     (internal-reduce coll f val)
     (framelet.rt/reduce-items coll f val))))

(doseq [target [nil Object]]
  (extend target
    CollReduce {:coll-reduce reduce-by-default}
    InternalReduce {:internal-reduce framelet.rt/reduce-items}
    IKVReduce {:kv-reduce framelet.rt/reduce-entries}
    Datafiable {:datafy identity}))

(extend-protocol CollReduce
  clojure.lang.IReduceInit
  (coll-reduce
    ([coll f] (reduce f coll))
    ([coll f val] (reduce f val coll))))

(extend-protocol IKVReduce
  clojure.lang.IKVReduce
  (kv-reduce [amap f init] (.kvreduce amap f init)))

(extend-protocol Navigable
  Object
  (nav [_coll _k v] v))

(framelet.rt/reduce-through! #'coll-reduce reduce-by-default)
(framelet.rt/reduce-kv-through! #'kv-reduce framelet.rt/reduce-entries)

(defn iterator-reduce!
  "Like `reduce`, over the items left in a java.util.Iterator. It takes no more of them than f uses."
  ([iter f]
   (if (.hasNext iter)
     (iterator-reduce! iter f (.next iter))
     (f)))
  ([iter f val]
   (loop [result val]
     (if (or (reduced? result) (not (.hasNext iter)))
       (unreduced result)
       (recur (f result (.next iter)))))))
