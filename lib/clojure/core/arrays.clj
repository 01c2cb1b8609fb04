;; The array macros and functions of clojure.core that are not built in.
(in-ns 'clojure.core)

(defmacro areduce
  "Evaluates expr once for each index idx of the array a, with ret bound to init and after that to
  the previous result. Gives the last result."
  [a idx ret init expr]
  `(let [length# (alength ~a)]
     (loop [~idx 0, ~ret ~init]
       (if (< ~idx length#)
         (recur (inc ~idx) ~expr)
         ~ret))))

(defmacro amap
  "Gives a new array like a, whose element at each index idx is the value of expr. In expr, ret is
  the new array, which starts as a copy of a."
  [a idx ret expr]
  `(let [~ret (aclone ~a)]
     (dotimes [~idx (alength ~ret)]
       (aset ~ret ~idx ~expr))
     ~ret))

(defn to-array-2d
  "Gives a collection of collections as an array of object arrays, which may differ in length."
  [coll]
  (into-array (class (object-array 0)) (map to-array coll)))
