(ns framelet.compiler
  "The compiler as data and functions: stop it at any stage, add passes and emitters, and run
  assembly. docs/compiler.md gives the formats."
  (:refer-clojure :exclude [compile])
  (:require [clojure.string :as string]
            [framelet.compiler.driver :as driver]
            [framelet.compiler.expand :as expand]
            [framelet.compiler.file :as file]
            [framelet.compiler.listing :as listing]))

(def ^:dynamic *passes*
  "The pipeline that eval, load and compile use."
  (framelet.rt.compiler/built-in-passes))

(framelet.rt.compiler/use-passes! #'*passes* driver/run)

;; Pipelines

(defn passes
  "Gives the pipeline: a vector of maps, each with the :name of a pass, in running order."
  []
  *passes*)

(defn- refuse [message data]
  (throw (ex-info message data)))

(defn- names-of [pass]
  (cond-> #{(:name pass)} (:part-of pass) (conj (:part-of pass))))

(defn- refuse-name [passes name]
  (refuse (str "There is no pass " (pr-str name) ". The passes are "
               (string/join " " (distinct (mapcat #(keep % [:part-of :name]) passes))))
          {:pass name}))

(defn- positions [passes name]
  (or (seq (keep-indexed #(when ((names-of %2) name) %1) passes))
      (refuse-name passes name)))

(defn add-pass
  "Gives passes with one more, a map of its :name and one of these:

    :run     a function from AST to AST
    :branch  a function from AST to the passes to run next, which may be none
    :passes  its sub-passes

  :after or :before names its neighbour. It may stand anywhere between :analyze and :emit, and by
  default follows :analyze and the passes already added there."
  [passes {:keys [name after before run branch] :as pass}]
  (when-not (and (keyword? name) (or (ifn? run) (ifn? branch) (sequential? (:passes pass))))
    (refuse "A pass needs a keyword as its :name, and a :run, a :branch or :passes" {:pass name}))
  (when (some #((names-of %) name) passes)
    (refuse (str "There is already a pass " name) {:pass name}))
  (let [index (if after
                (inc (last (positions passes after)))
                (first (positions passes (or before :lexical-frames))))
        [earlier later] (split-at index passes)
        whole (:part-of (last earlier))]
    (when-not (< (first (positions passes :analyze)) index (inc (first (positions passes :emit))))
      (refuse (str "The pass " name " must stand between :analyze and :emit") {:pass name}))
    (vec (concat earlier
                 [(cond-> pass (and whole (= whole (:part-of (first later)))) (assoc :part-of whole))]
                 later))))

(defn remove-pass
  "Gives passes without the optional pass of this name, and its sub-passes. :all names every
  optimisation."
  [passes name]
  (let [named? (if (= name :all) :optional? #((names-of %) name))]
    (when-not (or (= name :all) (some named? passes))
      (refuse-name passes name))
    (when (some #(and (named? %) (driver/built-in? %) (not (:optional? %))) passes)
      (refuse (str "The pass " name " is not optional") {:pass name}))
    (vec (remove named? passes))))

(defn check-stage
  "Throws unless passes could reach this stage. Those of a :branch are known only once it runs."
  [passes stage]
  (let [all (tree-seq :passes :passes {:passes passes})]
    (when-not (or (#{:read :expanded :ast :asm} stage)
                  (some #(or (:branch %) ((names-of %) stage)) all))
      (refuse-name passes stage))))

;; Compiling

(defn- expanded [unit]
  (expand/expand-all [] (framelet.rt.compiler/unit-form unit)))

(defn- stage-of [unit passes to]
  (let [state (driver/run unit passes {:to to})]
    (when-not (or (:stopped? state) (= to :asm))
      (refuse (str "The pass " to " did not run") {:pass to}))
    (driver/stage state)))

(defn- function-of [unit passes]
  (if-let [parts (framelet.rt.compiler/unit-parts unit)]
    (vary-meta (file/compile-in-turn parts passes) assoc ::form (framelet.rt.compiler/unit-form unit))
    (do (driver/run unit passes)
        (framelet.rt.compiler/unit-thunk unit))))

(defn compile
  "Compiles form in *ns*, and gives a function of no arguments that evaluates it. Options:

    :to       gives a stage instead: :expanded, :ast (the last tree), :asm, or the name of a pass
    :emitter  gives what this function makes of the last tree
    :passes   the pipeline, in place of *passes*"
  ([form]
   (compile form nil))
  ([form {:keys [to emitter passes] :or {passes *passes*}}]
   (when to (check-stage passes to))
   (case to
     :read form
     :expanded (expand/expand-all [] form)
     (let [unit (framelet.rt.compiler/unit form)]
       (if (or to emitter)
         ((or emitter identity) (stage-of unit passes (or to :ast)))
         (function-of unit passes))))))

(defn- syntax-error? [e]
  (= :compile-syntax-check (:clojure.error/phase (ex-data e))))

(defn- collecting
  "The options with which file/compile-each hands each form's stage `to` to add: its function, for
  nil."
  [to emitter add]
  (let [add-stage #(add ((or emitter identity) (driver/stage %)))
        add-function #(add (framelet.rt.compiler/unit-thunk (:unit %)))
        after (fn [pass? f] {:watch (fn [path _] (when (pass? path) f))})]
    (case to
      :read {:on-read (fn [form _] (add form)) :lenient? any?}
      :expanded {:on-unit (fn [unit compiled?] (when compiled? (add (expanded unit))))
                 :lenient? syntax-error?}
      :ast {:watch (fn [path state] (when (= path [:emit]) (add-stage state)) nil)}
      :asm (after #{[:validate-final]} add-stage)
      nil (after #{[:validate-final]} add-function)
      (after #(= to (peek %)) add-stage))))

(defn compile-file
  "Gives a vector of what compile gives for each top-level form of a file. It evaluates only what
  later forms need: namespaces, macros, types, and the definitions that macros read."
  ([path]
   (compile-file path nil))
  ([path {:keys [to emitter passes] :or {passes *passes*}}]
   (when to (check-stage passes to))
   (let [results (volatile! [])
         options (collecting (or to (when emitter :ast)) emitter #(vswap! results conj %))]
     (file/compile-each path (assoc options :passes passes))
     @results)))

;; Trees

(defn analyze
  "Gives the tree of form, for a pass to put where a node with this :env stands."
  ([form]
   (analyze form nil))
  ([form env]
   (let [wrapper (list 'fn* (vec (keys (:locals env))) form)
         tree (binding [*ns* (or (some-> (:ns env) find-ns) *ns*)]
                (compile wrapper {:to :analyze :passes (framelet.rt.compiler/built-in-passes)}))
         body (-> tree :methods first :body)]
     (if (seq (:statements body)) (dissoc body :body?) (:ret body)))))

(defn children
  "Gives the nodes directly under node."
  [node]
  (into [] (mapcat #(let [child (node %)] (if (sequential? child) child [child]))) (:children node)))

(defn nodes
  "Gives node and all the nodes under it, parents first."
  [node]
  (tree-seq any? children node))

(defn update-children
  "Gives node with f applied to each node directly under it."
  [node f]
  (reduce (fn [node k] (update node k #(if (sequential? %) (mapv f %) (f %)))) node (:children node)))

(defn postwalk
  "Gives the tree with f applied to each node, children first."
  [node f]
  (f (update-children node #(postwalk % f))))

;; Code

(defn assemble
  "Validates assembly, and gives it as a function. A fault is an ex-info whose data has the
  :function, :offset, :instruction and :error."
  [asm]
  (framelet.rt.compiler/assemble asm))

(defn call-with-step-limit
  "Calls f, and abandons it with an IllegalStateException once it has taken so many steps on this
  thread. A step is a call, or about a thousand turns of a loop. No catch or finally in f runs then."
  [steps f]
  (framelet.rt/call-with-step-limit steps f))

(defn disassemble
  "Prints the instructions of a function, or of a var's, each beside the source that it came from. With
  {:native? true}, prints the machine code that has been compiled from it so far."
  ([f]
   (disassemble f {}))
  ([f {:keys [native?]}]
   (let [f (if (var? f) @f f)]
     (if native?
       ((requiring-resolve 'framelet.compiler.machine-code/print-native-code) f)
       (run! listing/disassemble (::file/parts (meta f) [f]))))))

(defn deparse
  "Gives a function, or a var's, as a form again. A let around it binds what it closed over."
  [f]
  (let [f (if (var? f) @f f)]
    (if-let [form (::form (meta f))]
      (list 'fn* [] form)
      (framelet.rt.compiler/deparse f))))
