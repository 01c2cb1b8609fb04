;; The value of each call inside an assertion, noted as the assertion runs.

(ns ^:no-doc framelet.debug.noted-calls)

(def ^:private notes
  "Within an assertion, a map from the index of a part to its latest {:form :held :times}, in the order
  that they first ended. A `binding` in each assertion would make tests much slower to compile."
  (ThreadLocal.))

(defn begin
  "Gives the notes of the assertion around this one, for `end`."
  []
  (let [outer (.get notes)]
    (.set notes (java.util.LinkedHashMap.))
    outer))

(defn end [outer value]
  (.set notes outer)
  value)

(defn note
  "The observer of framelet.rt/watch*."
  [index form value]
  (when-let [noted (.get notes)]
    (.put noted index {:form form
                       :held (framelet.rt.debug/soft-hold value)
                       :times (inc (:times (.get noted index) 0))}))
  value)

(defn- code-within? [form]
  (and (coll? form) (not (and (seq? form) (= 'quote (first form))))))

(defn watched
  "code, which checks the assertion form, made to note the calls and `let` locals inside that form."
  [form code]
  (let [parts (filterv (some-fn seq? symbol?) (rest (tree-seq code-within? seq form)))]
    `(end (begin) (framelet.rt/watch* note ~parts nil ~code))))

(defn noted
  "The {:form :value :times} of the running assertion's calls, in the order that they first ended."
  []
  (for [{:keys [form held times]} (some-> (.get notes) .values vec)]
    {:form form :value (framelet.rt.debug/soft-read held) :times times}))
