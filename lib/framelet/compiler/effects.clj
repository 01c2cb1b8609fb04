;; Which of a file's top-level forms run when the file is only compiled.
;;
;; What shapes later code runs at once: namespaces, macros, types and functions. Any other def is put
;; off until its var is read, which only a macro or a pass can do. The rest never runs.

(ns framelet.compiler.effects
  (:require [framelet.compiler.driver :as driver]))

(def ^:private setting-up
  '#{clojure.core/alias clojure.core/create-ns clojure.core/derive clojure.core/extend
     clojure.core/in-ns clojure.core/intern clojure.core/load clojure.core/load-file
     clojure.core/note-loaded clojure.core/ns-unalias clojure.core/ns-unmap clojure.core/refer
     clojure.core/require clojure.core/use framelet.rt/import-class framelet.rt/refer-core})

(def ^:private changing
  '#{clojure.core/alter-meta! clojure.core/alter-var-root clojure.core/prefer-method
     clojure.core/reset! clojure.core/swap!})

(defn- nodes-run-now
  "The nodes of ast, less the insides of its functions."
  [ast]
  (tree-seq #(not= :fn (:op %)) #(flatten (map % (:children %))) ast))

(defn- unwrapped [{:keys [op statements] :as node}]
  (cond
    (= op :with-meta) (recur (:expr node))
    (and (= op :do) (empty? statements)) (recur (:ret node))
    :else node))

(defn- callee [node]
  (some-> node :fn :var symbol))

(defn- has-flag? [{:keys [meta]} flag]
  (if (= :const (:op meta))
    (get (:val meta) flag)
    (some #(= flag (:val %)) (:keys meta))))

(defn- harmless-def? [{:keys [op init]}]
  (and (= op :def)
       (or (nil? init)
           (every? (comp #{:fn :const :quote :vector :map :set} :op) (nodes-run-now (unwrapped init))))))

(defn- defines-syntax? [{:keys [op] :as node}]
  (or (= op :deftype) (and (= op :def) (has-flag? node :macro))))

(defn- sets-up? [node]
  (or (setting-up (callee node))
      (= 'setMacro (:method node))
      (= 'addMethod (:method node))))

(defn shapes-later-code?
  "Whether running the tree may change what the forms after it mean."
  [ast]
  (some #(or (defines-syntax? %) (sets-up? %) (#{:set!} (:op %))
             (and (= :def (:op %)) (:init %) (not= :fn (:op (unwrapped (:init %))))))
        (nodes-run-now ast)))

(def ^:private carried-out
  "For each op of control, its parts that are carried out rather than decide or bind."
  {:do [:statements :ret] :if [:then :else] :case [:thens :default] :let [:body] :loop [:body]
   :letfn [:body] :try [:body :catches :finally] :catch [:body]})

(defn- recurs?
  "Whether node may go round a loop that is outside it."
  [{:keys [op] :as node}]
  (or (= op :recur)
      (and (not= op :loop) (some recurs? (flatten (keep node (carried-out op)))))))

(defn- only-setting-up
  "The tree less its other work. The tests and bindings that lead to what sets up stay."
  [{:keys [op] :as node}]
  (let [trim #(if (vector? %) (mapv only-setting-up %) (only-setting-up %))]
    (if (or (= op :catch) (recurs? node) (some sets-up? (nodes-run-now node)))
      (reduce #(update %1 %2 trim) node (filter node (carried-out op)))
      {:op :const :val nil})))

(defn- run-tree [ast]
  (let [unit (framelet.rt.compiler/unit nil)
        [analyze & later] (framelet.rt.compiler/built-in-passes)]
    (driver/run unit (list* analyze {:name :setting-up :run (constantly ast)} later))
    ((framelet.rt.compiler/unit-thunk unit))))

(defn- changed-var
  "The var whose value a form such as (swap! registry ...) or a defmethod changes."
  [node]
  (cond
    (changing (callee node)) (:var (first (:args node)))
    (= 'addMethod (:method node)) (:var (last (:args (:target node))))))

;; The state of one file is an atom of {:defined #{var} :put-off {var {:root [value] :runs [fn]}}}.

(defn- restore!
  "Gives var back the root that it had before anything was put off, and gives what that was."
  [file var]
  (when-let [{:keys [root runs]} (get-in @file [:put-off var])]
    (swap! file update :put-off dissoc var)
    (framelet.rt.compiler/set-computed! var false)
    (if root (.bindRoot var (first root)) (.unbindRoot var))
    runs))

(defn- catch-up! [file var]
  (run! #(%) (restore! file var)))

(defn- put-off! [file vars thunk]
  (let [ns *ns*
        started (atom false)
        run #(when (compare-and-set! started false true)
               (run! (partial catch-up! file) vars)
               (binding [*ns* ns] (thunk)))]
    (doseq [var vars]
      (when-not (get-in @file [:put-off var])
        (swap! file assoc-in [:put-off var] {:root (when (.hasRoot var) [(.getRawRoot var)]) :runs []})
        (.bindRoot var (fn [] (catch-up! file var) @var))
        (framelet.rt.compiler/set-computed! var true))
      (swap! file update-in [:put-off var :runs] conj run))))

(defn evaluator
  "Gives a function of the analyzed tree and the compiled thunk of each of one file's forms, in turn,
  which runs the form, puts it off or drops it. What the form prints goes to standard error."
  []
  (let [file (atom {:defined #{}})]
    (fn [ast compiled]
      (let [thunk #(binding [*out* *err*] (compiled))
            root (unwrapped ast)
            nodes (nodes-run-now root)
            defs (filter #(= :def (:op %)) nodes)]
        (swap! file update :defined into (map :var defs))
        (cond
          (or (harmless-def? root) (some defines-syntax? nodes))
          (do (run! #(restore! file (:var %)) (filter :init defs))
              (thunk))

          (seq defs)
          (do (run! #(.setDynamic (:var %)) (filter #(has-flag? % :dynamic) defs))
              (put-off! file (distinct (map :var defs)) thunk))

          ((:defined @file) (changed-var root))
          (put-off! file [(changed-var root)] thunk)

          (or (sets-up? root) (= :set! (:op root)))
          (thunk)

          (some sets-up? nodes)
          (binding [*out* *err*] (run-tree (only-setting-up root))))))))
