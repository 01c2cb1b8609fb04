;; The value of each call inside an assertion, noted as the assertion runs.

(ns ^:no-doc framelet.test.calls)

(def ^:dynamic *noted*
  "Within an assertion, an atom of a map from the index of a part to its latest {:form :held :times}."
  nil)

(defn note
  "The observer of framelet.rt/watch*."
  [index form value]
  (when *noted*
    (let [held (framelet.rt.debug/soft-hold value)]
      (swap! *noted* (fn [noted]
                       (let [earlier (noted index)]
                         (assoc noted index {:form form
                                             :held held
                                             :order (:order earlier (count noted))
                                             :times (inc (:times earlier 0))}))))))
  value)

(defn- code-within? [form]
  (and (coll? form) (not (and (seq? form) (= 'quote (first form))))))

(defn watched
  "code, which checks the assertion form, made to note the calls and `let` locals inside that form."
  [form code]
  (let [parts (filterv (some-fn seq? symbol?) (rest (tree-seq code-within? seq form)))]
    `(binding [*noted* (atom {})]
       (framelet.rt/watch* note ~parts nil ~code))))

(defn noted
  "The {:form :value :times} of the running assertion's calls, in the order that they first ended."
  []
  (for [{:keys [form held times]} (sort-by :order (vals (some-> *noted* deref)))]
    {:form form :value (framelet.rt.debug/soft-read held) :times times}))
