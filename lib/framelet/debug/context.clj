;; Contexts, and evaluating in one.
;;
;; A context is a plain map, whether it came from a live stop, an exception, a file or a recording:
;;
;;   :lexical-frames  the frame maps in scope (symbol to value), outermost first
;;   :ns              the symbol of its namespace
;;   :java-callers    if Java made the call, its frames as strings, innermost first
;;   :java-callees    the same for the Java code that an interrupted call is inside
;;   :function        a name such as "user/price"; nil for a top-level form
;;   :place           where it stands: see debug/context/place.h
;;   :instrumented?   false if its code kept no locals
;;   :bindings        the program's dynamic bindings, from var to value
;;   :depth           the index of its call record in the stack that it was copied from
;;   :ended?          true for a call that threw a cause, which a live stop shows but cannot resume
;;   :site            at a trap, the index of the marked form among its function's sites
;;   :callers         the contexts of the calls that led to it, innermost first, without the
;;                    library's. They have no :callers of their own.
;;
;; Only :lexical-frames is required.

(ns framelet.debug.context)

(defn check
  "Returns context, or throws if it is none."
  [context]
  (when-not (and (map? context) (contains? context :lexical-frames))
    (throw (IllegalArgumentException.
            (str "Expected a context, which is a map with :lexical-frames, but got "
                 (framelet.rt/inert-str context 5 2)))))
  context)

(defn without-locals
  "A context for a place, or for nil, of which no more is known."
  [place]
  {:lexical-frames [] :ns (ns-name *ns*) :place place :instrumented? false})

(defn calls
  "The context and its callers, innermost first."
  [context]
  (into [context] (:callers context)))

(defn- relayed?
  "Whether an exception only hands on what a future or an agent threw."
  [error]
  (or (instance? java.util.concurrent.ExecutionException error)
      (instance? java.util.concurrent.CompletionException error)
      (and (= RuntimeException (class error)) (= "Agent is failed, needs restart" (ex-message error)))))

(defn ended-above
  "A context with the calls of `ended` as its innermost, and those of context as their callers."
  [ended context]
  (let [[innermost & callers] (map #(-> % (dissoc :depth :callers) (assoc :ended? true)) ended)
        waiting (map #(dissoc % :callers) (some-> context calls))]
    (assoc innermost :callers (vec (concat callers waiting)))))

(defn where-it-began
  "The {:context :error} to show for an error thrown in context. If it came from another thread, they
  are its cause and the calls that threw that, with those of context as their callers."
  [context error]
  (if-let [thrown-in (when (relayed? error) (some-> (ex-cause error) framelet.rt.debug/error-context))]
    (recur (ended-above (calls thrown-in) context) (ex-cause error))
    {:context context :error error}))

(defn with-value
  "context with the local *value* in every frame."
  [context value]
  (let [add #(update % :lexical-frames (partial into [{'*value* value}]))]
    (update (add context) :callers (partial mapv add))))

(defn local-entries
  "The [name value] of each local in scope, in the order of binding."
  [context]
  (let [entries (into [] cat (:lexical-frames context))
        last-index (into {} (map-indexed (fn [index [name]] [name index])) entries)]
    (into []
          (keep-indexed (fn [index entry] (when (= index (last-index (key entry))) entry)))
          entries)))

(defn namespace-of
  "The context's namespace; the current one if it has none, or if that is gone."
  [context]
  (or (some-> (:ns context) find-ns) *ns*))

(defn bindings
  "What to bind so that *ns* and the program's dynamic vars are as they were in the context."
  [context]
  (merge (when (:bindings context) (framelet.rt.debug/root-bindings))
         (:bindings context)
         {#'*ns* (namespace-of context)}))

(defn rebindings
  "What to bind to get from one context's :bindings to another's. It compares only identities, and so
  runs none of the program's code."
  [from to]
  (into {}
        (concat (for [v (keys from) :when (not (contains? to v))]
                  [v (.getRawRoot v)])
                (for [[v value] to :when (not (and (contains? from v) (identical? value (from v))))]
                  [v value]))))

(defn- binding-pairs [name init]
  (if (= name '%) ['% init '%1 init] [name init]))

(defn- let-bindings [context]
  (into []
        (mapcat (fn [[name value]] (binding-pairs name (list 'quote value))))
        (local-entries context)))

(defn- evaluate-in-let [pairs form spans]
  ;; As at top level, each form of a `do` is compiled only after the one before it has run.
  (if (and (seq? form) (= 'do (first form)))
    (reduce (fn [_ part] (evaluate-in-let pairs part spans)) nil (rest form))
    (framelet.rt.debug/eval-typed (with-meta (list 'let* pairs form) {:framelet/synthesized true})
                            spans)))

(defn evaluate
  "Evaluates form in *ns*, inside a `let*` that binds each of the context's locals to its object.
  spans is what framelet.rt.debug/read-typed gave with form, or nil."
  [context form spans]
  (let [pairs (let-bindings context)]
    (if (empty? pairs)
      (framelet.rt.debug/eval-typed form spans)
      (evaluate-in-let pairs form spans))))

(defn compile-over
  "form, in a namespace, as a function of the values of names."
  [ns names form spans]
  (let [values (gensym)
        pairs (mapcat (fn [name index] (binding-pairs name `(nth ~values ~index))) names (range))]
    (binding [*ns* ns]
      (framelet.rt.debug/eval-typed `(fn* [& ~values] (let* [~@pairs] ~form)) spans))))

(defn evaluator
  "A function that evaluates form in a context, and compiles it only once for each scope."
  [form spans]
  (let [compiled (memoize #(compile-over %1 %2 form spans))]
    (fn [context]
      (let [locals (reduce into {} (:lexical-frames context))]
        (apply (compiled (namespace-of context) (keys locals)) (vals locals))))))

(defn with-local
  "context with another value for the local of this name that is in scope."
  [context name value]
  (let [frames (:lexical-frames context)
        index (last (filter #(contains? (frames %) name) (range (count frames))))]
    (assoc-in context [:lexical-frames index name] value)))
