;; The sequence functions that are not hot enough for C. The others are in vm/core/seq_*.c.
(in-ns 'clojure.core)

(defn split-at
  "Gives a vector of two seqs: the first n items of coll, and the others."
  [n coll]
  [(take n coll) (drop n coll)])

(defn splitv-at
  "Like `split-at`, but the first part is a vector."
  [n coll]
  [(into [] (take n) coll) (drop n coll)])

(defn split-with
  "Gives a vector of two seqs: the items of coll before the first that pred rejects, and the
  others."
  [pred coll]
  [(take-while pred coll) (drop-while pred coll)])

(defn replicate
  "The old name of (repeat n x)."
  {:deprecated "1.3"}
  [n x]
  (take n (repeat x)))

(defn take-last
  "Gives the end of coll, at most n items long, as a seq; nil if that is empty."
  [n coll]
  (let [start (seq coll)]
    (loop [scout (nthnext start n)
           tail start]
      (if (nil? scout)
        tail
        (recur (next scout) (next tail))))))

(defn drop-last
  "Gives a lazy seq of the items of coll, without the last n (by default 1)."
  ([coll] (drop-last 1 coll))
  ([n coll]
   (map (fn [item _item-n-later] item) coll (drop n coll))))

(defn- results-from
  "The reductions of a seq that start with result."
  [f result items]
  (if (reduced? result)
    (list (unreduced result))
    (cons result
          (lazy-seq
           (when-let [cell (seq items)]
             (results-from f (f result (first cell)) (rest cell)))))))

(defn reductions
  "Gives a lazy seq of each result that `reduce` passes through, from the initial value to the last."
  ([f coll]
   (lazy-seq
    (let [cell (seq coll)]
      (if (nil? cell)
        (list (f))
        (results-from f (first cell) (rest cell))))))
  ([f init coll]
   (results-from f init coll)))

(defn- look-ahead
  "Gives the seq of coll with its first four items realised, as mapcat would leave it."
  [coll]
  (doto (seq coll) (nthnext 3)))

(defn- walk-depth-first
  "The nodes of the trees in pending, a list of seqs of siblings with the deepest first."
  [branch? children pending]
  (lazy-seq
   (loop [pending pending]
     (when (seq pending)
       (if-let [siblings (seq (peek pending))]
         (let [node (first siblings)
               later (cond-> (conj (pop pending) (next siblings))
                       (branch? node) (conj (look-ahead (children node))))]
           (cons node (walk-depth-first branch? children later)))
         (recur (pop pending)))))))

(defn tree-seq
  "Gives a lazy seq of root and all the nodes below it, each before its children. branch? tells
  whether a node may have children, and for such a node children gives them."
  [branch? children root]
  (walk-depth-first branch? children (list (list root))))

(defn flatten
  "Gives a lazy seq of what lies at any depth inside the sequential collection x and is not itself
  sequential. It is empty for any other x."
  [x]
  (remove sequential? (rest (tree-seq sequential? seq x))))

(defn xml-seq
  "Gives the `tree-seq` of a parsed XML element: the elements, whose children are their :content,
  and the strings among them."
  [root]
  (tree-seq (fn [node] (not (string? node))) :content root))

(defn enumeration-seq
  "Gives a lazy seq of the items left in a java.util.Enumeration, or nil if it has none."
  [e]
  (when (.hasMoreElements e)
    (cons (.nextElement e) (lazy-seq (enumeration-seq e)))))

(defn replace
  "Swaps each item of coll that is a key of smap for its value there. Gives a vector for a vector,
  and otherwise a lazy seq. With no coll, gives a transducer."
  ([smap]
   (map (fn [item] (get smap item item))))
  ([smap coll]
   (if (vector? coll)
     (with-meta (into [] (replace smap) coll) (meta coll))
     (map (fn [item] (get smap item item)) coll))))

(defn- by-chance [probability]
  (fn [_item] (< (rand) probability)))

(defn random-sample
  "Gives a lazy seq in which each item of coll is kept with the probability prob, from 0 to 1. With
  no coll, gives a transducer."
  ([prob] (filter (by-chance prob)))
  ([prob coll] (filter (by-chance prob) coll)))

(defn shuffle
  "Gives a vector of the items of coll in a random order."
  [coll]
  (let [items (.toArray (cast java.util.Collection coll))]
    (dotimes [i (alength items)]
      (let [other (rand-int (inc i))
            item (aget items i)]
        (aset items i (aget items other))
        (aset items other item)))
    (into [] items)))

(defn- best-by
  "The item whose key is best, and of several such the last. beats? and ties-or-beats? compare two
  keys: the first two items meet by the former, which matters only where a key is NaN."
  [beats? ties-or-beats? k x y more]
  (let [x-key (k x)
        y-key (k y)
        x-wins? (beats? x-key y-key)]
    (loop [best (if x-wins? x y)
           best-key (if x-wins? x-key y-key)
           more more]
      (if more
        (let [item (first more)
              item-key (k item)]
          (if (ties-or-beats? item-key best-key)
            (recur item item-key (next more))
            (recur best best-key (next more))))
        best))))

(defn max-key
  "Gives the argument for which k gives the greatest number; of several such, the last."
  ([k x] x)
  ([k x y] (if (> (k x) (k y)) x y))
  ([k x y & more] (best-by > >= k x y more)))

(defn min-key
  "Gives the argument for which k gives the least number; of several such, the last."
  ([k x] x)
  ([k x y] (if (< (k x) (k y)) x y))
  ([k x y & more] (best-by < <= k x y more)))

(defn distinct?
  "Tells whether its arguments all differ from each other, by =."
  {:arglists '([x] [x y] [x y & more])}
  [x & others]
  (set? (reduce (fn [seen item]
                  (if (contains? seen item)
                    (reduced nil)
                    (conj seen item)))
                #{x}
                others)))

(defn halt-when
  "Gives a transducer that ends the whole process at the first input that pred accepts. The result
  is then that input; or, given retf, what retf makes of the finished result so far and that input."
  ([pred] (halt-when pred nil))
  ([pred retf]
   (fn [rf]
     (let [outcome (volatile! nil)]
       (fn
         ([] (rf))
         ([result]
          (if-let [[value] @outcome]
            value
            (rf result)))
         ([result input]
          (if (pred input)
            (do (vreset! outcome [(if retf (retf (rf result) input) input)])
                (reduced result))
            (rf result input))))))))

(defn eduction
  "Gives the items of coll as they come out of the transducers before it, as a collection that
  stores nothing: each time that it is reduced or iterated, the work is done again."
  {:arglists '([xform* coll])}
  [& xforms-and-coll]
  (->Eduction (apply comp (butlast xforms-and-coll)) (last xforms-and-coll)))

(defn iteration
  "Gives a seqable and reducible series of values that are fetched a step at a time, such as the
  pages of a web API. step is called with a token, at first :initk, and may have side effects. For
  each of its results:
    :somef tells whether it holds a value (by default `some?`); if not, the series ends
    :vf    gives the value (by default `identity`)
    :kf    gives the next token (by default `identity`); nil ends the series"
  [step & {:keys [somef vf kf initk] :or {vf identity, kf identity, somef some?, initk nil}}]
  (reify
    clojure.lang.Seqable
    (seq [_]
      (letfn [(values-from [token]
                (let [page (step token)]
                  (when (somef page)
                    (let [value (vf page)
                          next-token (kf page)]
                      (cons value
                            (when (some? next-token)
                              (lazy-seq (values-from next-token))))))))]
        (values-from initk)))

    clojure.lang.IReduceInit
    (reduce [_ f init]
      (loop [token initk
             result init]
        (let [page (step token)]
          (if-not (somef page)
            result
            (let [result (f result (vf page))
                  next-token (when-not (reduced? result) (kf page))]
              (if (nil? next-token)
                (unreduced result)
                (recur next-token result)))))))))

(defn stream-seq!
  "Gives a lazy seq of the items of a java.util.stream.BaseStream, which it uses up."
  [stream]
  (iterator-seq (.iterator stream)))

(defn stream-reduce!
  "Like `reduce`, over a java.util.stream.BaseStream, which it uses up."
  ([f s] (reduce f (stream-seq! s)))
  ([f init s] (reduce f init (stream-seq! s))))

(defn stream-transduce!
  "Like `transduce`, over a java.util.stream.BaseStream, which it uses up."
  ([xform f stream] (transduce xform f (stream-seq! stream)))
  ([xform f init stream] (transduce xform f init (stream-seq! stream))))

(defn stream-into!
  "Like `into`, from a java.util.stream.BaseStream, which it uses up."
  ([to stream] (into to (stream-seq! stream)))
  ([to xform stream] (into to xform (stream-seq! stream))))
