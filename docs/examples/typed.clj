;; A type checker as a branching pass. Its annotations are ordinary hints:
;;
;;   (defn area ^Long [^Long width ^Long height] (* width height))
;;
;;   framelet -cp docs/examples --pass typed/pass program.clj
;;
;; A form whose functions are all fully annotated is checked as it is compiled, and then runs
;; unchanged. One that is partly annotated gains checks that run on each call. Others are left alone.

(ns typed
  (:require [framelet.compiler :as compiler]))

;; A type is a class, or nil where it is not known. What is not known is let through.

(defn- hinted-type [hint]
  (when (symbol? hint)
    (or ('{long java.lang.Long double java.lang.Double} hint) hint)))

(defn- type-named [hint]
  (let [found (some-> (hinted-type hint) resolve)]
    (when (class? found) found)))

(defn- signature
  "The types of a method's parameters and of its result. The latter is on the parameter vector."
  [{:keys [params form]}]
  {:params (mapv (comp type-named :tag) params)
   :result (type-named (:tag (meta (first form))))})

(defn- methods-in [ast]
  (filter #(= :fn-method (:op %)) (compiler/nodes ast)))

;; The survey

(def ^:private signatures
  "For each var that was defined as a function, the signatures of its fixed arities."
  (atom {}))

(defn survey
  "Notes on the root how much of the tree is annotated: :all, :some or :none."
  [ast]
  (doseq [{:keys [op var init]} (compiler/nodes ast)
          :when (= op :def)]
    (swap! signatures assoc var (map signature (remove :variadic? (:methods init)))))
  (let [types (for [{:keys [params result]} (map signature (methods-in ast))
                    type (conj params result)]
                type)]
    (assoc ast ::annotated (cond
                             (not-any? some? types) :none
                             (every? some? types) :all
                             :else :some))))

;; Static checks

(defn- common-type [types]
  (cond
    (apply = types) (first types)
    (every? #(isa? % Number) types) Number))

(defn- arithmetic [types]
  {:params (repeat Number)
   :result (cond
             (some #{Double} types) Double
             (every? #{Long} types) Long
             :else Number)})

(defn- signature-of-call [var types]
  (condp contains? var
    #{#'+ #'- #'* #'inc #'dec #'quot #'rem #'mod} (arithmetic types)
    #{#'< #'<= #'> #'>= #'== #'zero? #'pos? #'neg?} {:params (repeat Number) :result Boolean}
    #{#'= #'not #'nil?} {:result Boolean}
    #{#'str} {:result String}
    #{#'subs} {:params [String Long Long] :result String}
    #{#'count} {:result Long}
    (first (filter #(= (count types) (count (:params %))) (@signatures var)))))

(defn- expect
  "Throws if no value of the type found could be of the type wanted."
  [wanted found {:keys [form env]}]
  (when (and wanted found (not (isa? found wanted)) (not (isa? wanted found)))
    (throw (ex-info (str (pr-str form) " is a " (.getSimpleName found) " where a "
                         (.getSimpleName wanted) " is needed, at " (:file env) ":" (:line env))
                    {:wanted wanted :found found}))))

(defmulti infer
  "Checks node, and gives its type. locals maps each name in scope to its type."
  (fn [_locals node] (:op node)))

(defmethod infer :default [locals node]
  (run! #(infer locals %) (compiler/children node)))

(defmethod infer :const [_ node]
  (class (:val node)))

(defmethod infer :local [locals node]
  (locals (:name node)))

(defmethod infer :do [locals node]
  (peek (mapv #(infer locals %) (compiler/children node))))

(defmethod infer :if [locals node]
  (common-type (rest (mapv #(infer locals %) (compiler/children node)))))

(defmethod infer :let [locals {:keys [bindings body]}]
  (infer (reduce #(assoc %1 (:name %2) (infer %1 (:init %2))) locals bindings) body))

;; A local of these forms hides any outer one, and its own type is not worked out.
(doseq [op [:loop :letfn :catch :fn]]
  (defmethod infer op [locals node]
    (let [inside (apply dissoc locals (map :name (compiler/children node)))]
      (run! #(infer inside %) (compiler/children node)))))

(defmethod infer :fn-method [locals {:keys [params body] :as method}]
  (let [{types :params result :result} (signature method)
        ;; The compiler wraps a body in a cast if its result is hinted ^long or ^double.
        body (if (:inlined (:ret body)) (first (:args (:ret body))) body)]
    (expect result (infer (merge locals (zipmap (map :name params) types)) body) body)))

(defmethod infer :invoke [locals {callee :fn args :args}]
  (infer locals callee)
  (let [types (mapv #(infer locals %) args)
        {:keys [params result]} (signature-of-call (:var callee) types)]
    (dorun (map expect params types args))
    result))

(defn check-statically [ast]
  (infer {} ast)
  ast)

;; Run-time checks

(defn check
  "Gives value if it is of the type. Checked code calls this."
  [type what value]
  (when-not (instance? type value)
    (throw (ex-info (str what " must be a " (.getSimpleName type) ", and is " (pr-str value))
                    {:wanted type :value value})))
  value)

(defn- checked
  "A node that has node's value and place, and throws unless that value is of the type."
  [type what node]
  (-> (compiler/analyze `(check ~type ~what nil))
      (assoc-in [:args 2] node)
      (assoc :env (:env node))))

(defn- add-checks [{:keys [params body] :as method}]
  (let [{types :params result :result} (signature method)
        on-entry (for [[param type] (map vector params types)
                       :when type]
                   (checked type (str (:name param)) (assoc param :op :local)))
        ;; Around a recur, a check would take it out of tail position.
        on-exit? (and result (not-any? #(= :recur (:op %)) (compiler/nodes body)))]
    (assoc method :body (cond-> (update body :statements #(into (vec on-entry) %))
                          on-exit? (update :ret #(checked result "The result" %))))))

(defn check-at-run-time [ast]
  (compiler/postwalk ast #(cond-> % (= :fn-method (:op %)) add-checks)))

;; The pipeline

(def pass
  {:name :types
   :after :analyze
   :passes [{:name :survey :run survey}
            {:name :choose
             :branch #(case (::annotated %)
                        :all [{:name :check-statically :run check-statically}]
                        :some [{:name :check-at-run-time :run check-at-run-time}]
                        :none [])}]})
