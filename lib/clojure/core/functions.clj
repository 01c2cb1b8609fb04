;; Functions that make or run other functions. The hot ones are in vm/core/functions.c.
(in-ns 'clojure.core)

(defn memoize
  "Gives a function like f that remembers the result for each list of arguments, and calls f only
  for arguments that it has not seen. It never forgets one."
  [f]
  (let [results (atom {})]
    (fn [& arguments]
      (let [known (get @results arguments results)]
        (if (identical? known results)
          (let [result (apply f arguments)]
            (swap! results assoc arguments result)
            result)
          known)))))

(defn trampoline
  "Calls f on args, and for as long as the result is a function, calls that with no arguments.
  Functions that hand over to each other in this way use no stack."
  ([f]
   (loop [result (f)]
     (if (fn? result)
       (recur (result))
       result)))
  ([f & args]
   (trampoline (fn [] (apply f args)))))

(defn- first-decisive
  "Calls each pred on each of xs, and gives the first result that passes decisive?, or else the
  last one. Gives fallback if there is nothing to call."
  [decisive? preds xs fallback]
  (reduce (fn [result pred]
            (let [result (reduce (fn [_ x]
                                   (let [answer (pred x)]
                                     (if (decisive? answer) (reduced answer) answer)))
                                 result
                                 xs)]
              (if (decisive? result) (reduced result) result)))
          fallback
          preds))

(defn- decide
  "Like first-decisive, for any number of xs and in the JVM's order: all preds see the first three,
  and then a few preds see the others together, one by one."
  [decisive? preds xs fallback]
  (let [few-preds? (<= (count preds) 3)
        others (nthnext xs 3)
        groups (cond
                 (nil? others) [xs]
                 few-preds? (cons (take 3 xs) (map list others))
                 :else [(take 3 xs) others])
        result (reduce (fn [_ group]
                         (let [result (first-decisive decisive? preds group fallback)]
                           (if (decisive? result) (reduced result) result)))
                       fallback
                       groups)]
    (if (or (decisive? result) (and few-preds? (nil? others)))
      result
      fallback)))

(defn every-pred
  "Gives a function that tells whether all of these predicates accept all of its arguments. It
  stops at the first rejection."
  {:arglists '([p] [p1 p2] [p1 p2 p3] [p1 p2 p3 & ps])}
  [p & ps]
  (let [preds (into [p] ps)]
    (fn
      ([x] (every? (fn [pred] (pred x)) preds))
      ([] true)
      ([x & xs] (boolean (decide not preds (cons x xs) true))))))

(defn some-fn
  "Gives a function that tries these functions on each of its arguments, and gives the first result
  that is neither nil nor false."
  {:arglists '([p] [p1 p2] [p1 p2 p3] [p1 p2 p3 & ps])}
  [p & ps]
  (let [preds (into [p] ps)
        few-preds? (<= (count preds) 3)]
    (fn
      ([x] (loop [i 0, result nil]
             (cond
               result result
               (< i (count preds)) (recur (inc i) ((nth preds i) x))
               few-preds? result)))
      ([] nil)
      ([x & xs] (decide identity preds (cons x xs) nil)))))

(defn comparator
  "Gives a comparator from pred, which tells whether its first argument goes before its second."
  [pred]
  (fn [a b]
    (if (pred a b)
      -1
      (if (pred b a) 1 0))))

(defn completing
  "Gives a reducing function for `transduce`: f, with cf (by default `identity`) as the arity of one
  argument that finishes the result."
  ([f] (completing f identity))
  ([f cf]
   (fn
     ([result item] (f result item))
     ([result] (cf result))
     ([] (f)))))
