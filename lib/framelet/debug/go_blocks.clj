;; Places and locals inside core.async's go blocks.
;;
;; The go macro turns its body into a state machine. It leaves a part that cannot park as it was
;; written, except in a loop; everything else it takes apart into nameless temporaries. So its tree is
;; prepared first: each part that cannot park is made opaque, with its place and its locals, and a call
;; whose arguments park becomes a `let` of those around such a part.
;;
;; The trees are those of tools.analyzer. The loader calls `install!`: see compiler/loader/adapters.c.

(ns framelet.debug.go-blocks)

(def ^:private ^:dynamic *written*
  "From the [line column] of each list in the body being expanded to the metadata that has its span."
  {})

(def ^:private position (juxt :line :column))

(defn- children [ast]
  (mapcat #(let [child (ast %)] (if (vector? child) child [child])) (:children ast)))

(defn- nodes [ast]
  (tree-seq any? children ast))

(defn- parks? [{:keys [op] :as ast}]
  (or (= :transition op) (and (not (#{:fn :reify :deftype} op)) (some parks? (children ast)))))

(defn- recurs? [{:keys [op] :as ast}]
  (or (= :recur op) (and (not (#{:fn :reify :deftype :loop} op)) (some recurs? (children ast)))))

(defn- placed
  "form, with the span of the list that an ast was written as."
  [form ast]
  (if-let [original (when (seq? form) (*written* (position (meta (or (first (:raw-forms ast)) (:form ast))))))]
    (with-meta form original)
    form))

;;; Opaque parts. `scope` is a map of:
;;;
;;;   :flag   the key that marks a tree to be taken apart
;;;   :all?   whether a part is to see even the locals that it does not use
;;;   :bound  from the name of each local that the state machine keeps to its rank in the text
;;;   :outer  those of them that come from outside the block, and so are in scope anyway
;;;   :held   from the name of a local to that of its soft copy

(defn- raw
  "A tree that stands for form, where each of `locals` is [symbol name read]. read, if any, is
  called on the value."
  [form locals]
  (let [temporaries (repeatedly (count locals) gensym)
        pair (fn [[symbol _ read] temporary] [symbol (if read (list read temporary) temporary)])]
    {:op ::raw
     :form (list 'let* (into [] cat (map pair locals temporaries)) form)
     :env {:locals (zipmap temporaries
                           (map (fn [[_ name] temporary] {:op :binding :name name :form temporary})
                                locals temporaries))}}))

(defn- locals-for
  "The locals that code is to see. One that only the debugger wants must not keep a seq from streaming."
  [{:keys [all? bound outer held]} env asts]
  (let [used (into #{} (comp (mapcat nodes) (filter #(= :local (:op %))) (map :name)) asts)]
    (for [{:keys [name form]} (sort-by (comp bound :name) (filter (comp bound :name) (vals (:locals env))))
          :when (or (used name) (and all? (not (outer name))))]
      (if-let [copy (when-not (used name) (held name))]
        [(vary-meta form dissoc :tag) copy 'framelet.rt.debug/soft-read]
        [form name]))))

(defn- opaque [scope ast]
  (raw (placed (or (first (:raw-forms ast)) (:form ast)) ast) (locals-for scope (:env ast) [ast])))

;;; Parts that park

(declare prepare)

(defn- binding-of [name init]
  {:op :binding :name name :form name :init init})

(defn- call-parts
  "[operands make] if the tree is a call, where make gives its form from those of the operands."
  [{:keys [op args target instance] :as ast}]
  (case op
    (:invoke :prim-invoke) [(cons (:fn ast) args) #(apply list %)]
    :keyword-invoke [[(:keyword ast) target] #(apply list %)]
    :protocol-invoke [(list* (:protocol-fn ast) target args) #(apply list %)]
    :instance-call [(cons instance args) #(list* '. (first %) (:method ast) (rest %))]
    :static-call (let [[head] (last (:raw-forms ast))
                       written? (and (symbol? head) (= (count args) (dec (count (last (:raw-forms ast))))))]
                   [args #(if written? (apply list head %) (list* '. (:class ast) (:method ast) %))])
    nil))

(defn- prepare-call [scope ast [operands make]]
  (let [plain? #(#{:const :local :var} (:op %))
        names (mapv #(when-not (plain? %) (gensym)) operands)
        form (make (map #(or %1 (:form %2)) names operands))]
    {:op :let
     (:flag scope) true
     :bindings (vec (for [[name operand] (map vector names operands) :when name]
                      (binding-of name (prepare scope operand))))
     :body (raw (placed form ast)
                (concat (locals-for scope (:env ast) (filter plain? operands))
                        (for [name names :when name] [name name])))}))

(defn- prepare-let [scope {:keys [bindings body] :as ast}]
  (let [add (fn [[scope bindings] {:keys [name form] :as binding}]
              (let [bindings (conj bindings (update binding :init #(prepare scope %)))
                    copy (gensym)]
                (if (and (:all? scope) (not ((:outer scope) name)))
                  [(assoc-in scope [:held name] copy)
                   (conj bindings (binding-of copy (raw (list 'framelet.rt.debug/soft-hold form) [[form name]])))]
                  [scope bindings])))
        [scope bindings] (reduce add [scope []] bindings)]
    (assoc ast :bindings bindings :body (prepare scope body))))

(defn- prepare-children [scope ast]
  (reduce (fn [ast key]
            (update ast key #(if (vector? %) (mapv (partial prepare scope) %) (prepare scope %))))
          ast
          (:children ast)))

(defn- prepare [scope {:keys [op] :as ast}]
  (cond
    (#{:const :local :quote :var :case-test} op) ast
    (#{:binding :catch :case-then} op) (prepare-children scope ast)
    (not (or (parks? ast) (recurs? ast))) (opaque scope ast)
    (= :let op) (prepare-let scope ast)
    (call-parts ast) (prepare-call scope ast (call-parts ast))
    (#{:loop :do :if :case :try :recur :transition :vector :map :set :throw :new} op) (prepare-children scope ast)
    :else ast))

(defn- prepare-block
  "The tree of a block is a `let` of the locals from outside it."
  [flag ast]
  (let [asks-for-frames? #(or (:lexical-frames (meta (:var %))) (#{'framelet.rt/with-frames*} (:form %)))
        scope {:flag flag
               :all? (or (framelet.rt.compiler/expanding-for-debugger?) (some asks-for-frames? (nodes ast)))
               :bound (zipmap (keep #(when (= :binding (:op %)) (:name %)) (nodes ast)) (range))
               :outer (set (map :name (:bindings ast)))
               :held {}}]
    (if (parks? ast) (prepare scope ast) ast)))

(defn install!
  "Has the go macro prepare its trees, if ns is where it makes its state machines."
  [ns-name]
  (let [{:syms [state-machine parse-to-state-machine]} (some-> (find-ns ns-name) ns-interns)
        flag (keyword (str ns-name) "transform?")
        written #(into {} (for [form (tree-seq coll? seq %) :when (and (seq? form) (:line (meta form)))]
                            [(position (meta form)) (meta form)]))]
    (when (and state-machine parse-to-state-machine)
      (alter-var-root state-machine
                      #(fn [body & more] (binding [*written* (written body)] (apply % body more))))
      (alter-var-root parse-to-state-machine
                      #(fn [ast & more] (apply % (prepare-block flag ast) more))))))
