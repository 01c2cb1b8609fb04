;; Evaluating one form at many steps, as a search, a list or a breakpoint does. A form that throws, or
;; that means nothing among a step's locals, gives nil there.

(ns framelet.record.conditions
  (:require [framelet.debug.context :as context]
            [framelet.record.mutable :as mutable]
            [framelet.record.query :as query]))

(defn moving-past
  "What to bind for a past that is moved from step to step. It shares its notes with the past that is in
  force when it is first needed, so it comes as a delay."
  ([recording] (moving-past recording :in-recording?))
  ([recording counts?]
   (delay (merge (framelet.rt.debug/root-bindings) (query/past-bindings recording {:time 0} counts?)))))

(defn try-at
  "Calls f on values in the past of a step that was found with its scope. names has a name for each of
  them, for the notes."
  [past step f names values]
  (with-bindings* @past
    framelet.rt.record/try-at (:time step) (query/usable-bindings (:bindings step)) f names values))

(defn- names-in
  "Inside #(), the local that is called % is written %1 too."
  [form]
  (let [names (mutable/names-in form)]
    (cond-> names (names '%1) (conj '%))))

(defn- compiler
  "{:compile :check}. (compile score names) gives the form as a function of those locals, or nil. (check)
  throws the syntax error if the form has meant nothing wherever it was tried, as with a mistyped name."
  [{:keys [form spans]}]
  (let [outcomes (atom {})
        attempt #(try
                   (context/compile-over (context/namespace-of {:ns %1}) %2 form spans)
                   (catch clojure.lang.Compiler$CompilerException e e))]
    {:compile (fn [score names]
                (let [key [(:ns (framelet.rt.record/score-description score)) names]
                      outcome (or (@outcomes key) ((swap! outcomes assoc key (apply attempt key)) key))]
                  (when (fn? outcome) outcome)))
     :check #(when (and (seq @outcomes) (not-any? fn? (vals @outcomes)))
               (throw (first (vals @outcomes))))}))

(defn tester
  "A command's `if FORM` as {:holds? :check}. (holds? step value) takes a step that was found with its
  scope, and its *value*. After the last, (check) throws if the form compiled at none."
  [recording {:keys [form] :as read}]
  (let [past (moving-past recording)
        wanted (disj (names-in form) '*value*)
        {:keys [compile check]} (compiler read)]
    {:check check
     :holds? (fn [step value]
               (let [locals (reduce #(into %1 (select-keys %2 wanted)) {'*value* value} (:lexical-frames step))
                     names (vec (keys locals))]
                 (when-let [f (some-> (:score step) (compile names))]
                   (try-at past step f names (vec (vals locals))))))}))

(defn satisfying
  "A lazy seq of the items for which a command's `if FORM` holds. (step-and-value item) gives the step,
  found with its scope, at which to evaluate that, and its *value*."
  [recording read step-and-value items]
  (let [{:keys [holds? check]} (tester recording read)]
    (lazy-cat (filter #(apply holds? (step-and-value %)) items) (check))))

(defn in-context
  "A function that calls (f context) at a step that was found with its scope, with its :value as *value*."
  [recording f]
  (let [past (moving-past recording)]
    (fn [step]
      (let [context (query/own-context step)
            locals (reduce into {'*value* (:value step)} (:lexical-frames step))
            names (vec (keys locals))]
        (try-at past step #(f (assoc context :lexical-frames [(zipmap names %&)])) names (vec (vals locals)))))))

(defn find-step
  "The nearest value or exception, :forward or :backward and then in other threads, at which a
  command's `if FORM` holds."
  [recording at direction {:keys [form] :as read}]
  (let [{:keys [compile check]} (compiler read)]
    (or (with-bindings* @(moving-past recording)
          query/find-anywhere recording at direction {:names (names-in form) :where compile})
        (check))))
