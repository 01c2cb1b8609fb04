;; Compiling top-level forms one at a time without doing their work: those of a file, or of a `do`.

(ns framelet.compiler.file
  (:require [framelet.compiler.driver :as driver]
            [framelet.compiler.effects :as effects]))

(defn- compile-unit [unit {:keys [passes watch evaluate]}]
  (let [analyzed (volatile! nil)]
    (driver/run unit passes
                {:watch (fn [path state]
                          (let [finish (when watch (watch path state))]
                            (fn [after]
                              (when (= path [:analyze])
                                (vreset! analyzed (driver/ast after)))
                              (when finish (finish after)))))})
    (evaluate @analyzed (framelet.rt.compiler/unit-thunk unit))))

(defn- compile-parts
  "Gives a function for each of the first parts of a `do`, and the parts that must wait for those."
  [parts passes]
  (loop [thunks [] [part & later] parts]
    (if-not part
      [thunks nil]
      (let [unit (framelet.rt.compiler/text-unit (:text part))]
        (if-let [inner (framelet.rt.compiler/unit-parts unit)]
          (recur thunks (concat inner later))
          (let [[ast thunk] (compile-unit unit {:passes passes :evaluate vector})]
            (if (effects/shapes-later-code? ast)
              [(conj thunks thunk) later]
              (recur (conj thunks thunk) later))))))))

(defn compile-in-turn
  "Gives a function that evaluates the parts of a top-level `do`. Those after one that defines a macro,
  or otherwise shapes later code, are compiled when the first call reaches them. Its ::parts are
  the functions of the others."
  [parts passes]
  (let [home *ns*
        [thunks waiting] (compile-parts parts passes)
        later (delay (compile-in-turn waiting passes))]
    ^{::parts thunks}
    (fn run []
      (if (and waiting (not= *ns* home))
        (binding [*ns* home] (run))
        (let [result (reduce (fn [_ thunk] (thunk)) nil thunks)]
          (if waiting (@later) result))))))

(defn- compile-form [{:keys [text]} {:keys [on-unit lenient?] :as options}]
  (try
    (let [unit (framelet.rt.compiler/text-unit text)]
      (if-let [parts (framelet.rt.compiler/unit-parts unit)]
        (do (when on-unit (on-unit unit false))
            (run! #(compile-form % options) parts))
        (do (when on-unit (on-unit unit true))
            (compile-unit unit options))))
    (catch clojure.lang.Compiler$CompilerException e
      (when-not (and lenient? (lenient? e))
        (throw e)))))

(defn compile-each
  "Takes each form of the file down :passes, with :watch as the driver has it. Each form of a
  top-level `do` is a unit of its own, as it is when the file loads.

  (on-read form nanos) sees each form. (on-unit unit compiled?) sees each unit once its head is
  expanded. A form that fails to compile with e is passed over if (lenient? e)."
  [path {:keys [on-read] :as options}]
  (let [read-next (framelet.rt.compiler/form-reader (str path) (slurp path))
        options (assoc options :evaluate (effects/evaluator))]
    (binding [*ns* *ns*
              *file* (str path)
              *data-readers* *data-readers*
              *unchecked-math* *unchecked-math*
              *warn-on-reflection* *warn-on-reflection*]
      (loop []
        (let [start (System/nanoTime)]
          (when-let [read (read-next)]
            (when on-read (on-read (:form read) (- (System/nanoTime) start)))
            (compile-form read options)
            (recur)))))))
