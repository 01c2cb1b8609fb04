;; for and doseq.
;;
;; Both walk a chunked seq by index and any other seq cell by cell, in one loop that has the body
;; once. So the body's macros expand once, and a breakpoint in it has one place.
(in-ns 'clojure.core)

(defn- comprehension-levels
  "Groups the bindings as maps of :pattern, :coll and the :modifiers that follow, outermost first.
  Modifiers ahead of any pattern make a level of their own."
  [macro-name bindings]
  (check-bindings macro-name bindings)
  (reduce (fn [levels [left right :as clause]]
            (cond
              (not (keyword? left)) (conj levels {:pattern left :coll right :modifiers []})

              (not (contains? #{:let :when :while} left))
              (bad-syntax "Invalid '" macro-name "' keyword " left)

              (empty? levels) [{:modifiers [clause]}]
              :else (conj (pop levels) (update (peek levels) :modifiers conj clause))))
          []
          (partition 2 bindings)))

(defn- modified-form
  "form under the modifiers: a failed :when evaluates skip in its place, and a failed :while stop."
  [modifiers form skip stop]
  (reduce (fn [inner [kind argument]]
            (case kind
              :let (list `let argument inner)
              :when (list 'if argument inner skip)
              :while (list 'if argument inner stop)))
          form
          (reverse modifiers)))

;; In the two chunk-aware loops, `items` is the chunk being walked and `more` is what follows it.
;; Once index reaches size, `more` is next.

(defn- doseq-level [body {:keys [pattern coll modifiers] :as level}]
  (if-not (contains? level :pattern)
    (modified-form modifiers body nil nil)
    (let [[more items size index in-chunk?] (mapv gensym '[more items size index in-chunk])
          advance `(recur (if ~in-chunk? ~more (next ~more)) ~items ~size (unchecked-inc ~index))]
      `(loop* [~more ~coll, ~items nil, ~size 0, ~index 0]
         (let* [~in-chunk? (< ~index ~size)
                ~more (if ~in-chunk? ~more ~(placed-at coll `(seq ~more)))]
           (if ~more
             (if (if ~in-chunk? false (chunked-seq? ~more))
               (let* [~items (chunk-first ~more)]
                 (recur (chunk-rest ~more) ~items (count ~items) 0))
               (let [~pattern (if ~in-chunk? (nth ~items ~index) (first ~more))]
                 ~(modified-form modifiers (list 'do body advance) advance nil)))))))))

(defmacro doseq
  "Evaluates the body for each combination of items, with the bindings and modifiers of `for`. It
  runs at once, keeps no results and gives nil."
  [seq-exprs & body]
  (reduce doseq-level (cons 'do body) (reverse (comprehension-levels "doseq" seq-exprs))))

(defn- for-innermost-level
  "A lazy seq of body's values. Each step takes one item, or one chunk into the buffer `results`."
  [body {:keys [pattern coll modifiers]}]
  (let [[step more items size index results] (mapv gensym '[for more items size index results])
        advance `(recur (if ~results ~more (rest ~more)) ~items ~size (unchecked-inc ~index) ~results)
        stop `(if ~results (chunk-cons (chunk ~results) nil))
        yield `(let* [value# ~body]
                 (if ~results
                   (do (chunk-append ~results value#) ~advance)
                   (cons value# (~step (rest ~more)))))]
    `((fn* ~step [~more]
        (lazy-seq
          (loop* [~more ~more, ~items nil, ~size 0, ~index 0, ~results nil]
            (let* [~more (if ~results ~more ~(placed-at coll `(seq ~more)))]
              (cond
                (nil? ~more) nil
                (if ~results (>= ~index ~size) false) (chunk-cons (chunk ~results) (~step ~more))

                (if ~results false (chunked-seq? ~more))
                (let* [~items (chunk-first ~more)
                       ~size (count ~items)]
                  (recur (chunk-rest ~more) ~items ~size 0 (chunk-buffer ~size)))

                :else (let [~pattern (if ~results (nth ~items ~index) (first ~more))]
                        ~(modified-form modifiers yield advance stop)))))))
      ~coll)))

(defn- for-outer-level
  "A lazy seq that joins the seqs which inner gives for each item."
  [inner {:keys [pattern coll modifiers]}]
  (let [[step more] (mapv gensym '[for more])
        advance `(recur (rest ~more))
        yield `(let* [values# (seq ~inner)]
                 (if values# (concat values# (~step (rest ~more))) ~advance))]
    `((fn* ~step [~more]
        (lazy-seq
          (loop* [~more ~more]
            (let* [~more ~(placed-at coll `(seq ~more))]
              (if ~more
                (let [~pattern (first ~more)]
                  ~(modified-form modifiers yield advance nil)))))))
      ~coll)))

(defmacro for
  "Gives a lazy seq of the values of body-expr for each combination of items. The vector holds
  patterns and collections in turn, the last varying fastest. Any of them may be followed by
  `:let [bindings]`, by `:when test` to skip an item, and by `:while test` to end that collection."
  [seq-exprs body-expr]
  (let [levels (comprehension-levels "for" seq-exprs)]
    (when-not (contains? (first levels) :pattern)
      (bad-syntax "for requires a pattern and a collection at the start of its binding vector"))
    (reduce for-outer-level (for-innermost-level body-expr (peek levels)) (reverse (pop levels)))))
