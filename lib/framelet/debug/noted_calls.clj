;; The value of each call inside an assertion, noted as the assertion runs.
;; compiler/analyzer/noted_calls.c puts in the calls of `begin`, `note` and `end`.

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
  "Notes the value of the part with this index, and gives it."
  [index form value]
  (when-let [noted (.get notes)]
    (.put noted index {:form form
                       :held (framelet.rt.debug/soft-hold value)
                       :times (inc (:times (.get noted index) 0))}))
  value)

(defn noted
  "The {:form :value :times} of the running assertion's calls, in the order that they first ended."
  []
  (for [{:keys [form held times]} (some-> (.get notes) .values vec)]
    {:form form :value (framelet.rt.debug/soft-read held) :times times}))
