;; Multimethods: an expression evaluator that dispatches on a key, and shapes in a hierarchy.
(defmulti evaluate (fn [node _] (:op node)))
(defmethod evaluate :number [node _] (:value node))
(defmethod evaluate :variable [node env] (get env (:name node)))
(defmethod evaluate :add [{:keys [left right]} env] (+ (evaluate left env) (evaluate right env)))
(defmethod evaluate :times [{:keys [left right]} env]
  (mod (* (evaluate left env) (evaluate right env)) 1000003))

(defn expression [depth]
  (cond
    (zero? depth) {:op :variable :name :x}
    (= 1 depth) {:op :number :value 3}
    :else {:op (if (even? depth) :add :times)
           :left (expression (dec depth))
           :right (expression (- depth 2))}))

(derive ::square ::polygon)
(derive ::triangle ::polygon)

(defmulti overlap (fn [a b] [(:kind a) (:kind b)]))
(defmethod overlap [::polygon ::polygon] [_ _] 1)
(defmethod overlap [::circle ::polygon] [_ _] 2)
(defmethod overlap :default [_ _] 3)

(def shapes (mapv (fn [kind] {:kind kind}) [::square ::triangle ::circle]))

(def size 3000)

(let [tree (expression 14)]
  (println (reduce + (map #(evaluate tree {:x %}) (range size)))
           (reduce + (for [_ (range (* 40 size)), a shapes, b shapes] (overlap a b)))))
