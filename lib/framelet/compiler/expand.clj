;; The :expanded stage. The analyzer expands and resolves in one walk; this walk only expands, so it
;; also takes a form whose names mean nothing yet.

(ns framelet.compiler.expand)

(declare expand-all)

(defn- expand-each [locals forms]
  (doall (map #(expand-all locals %) forms)))

(defn- expand-let [locals [head bindings & body]]
  (let [pairs (partition 2 bindings)
        at-start (cond-> locals (= head 'letfn*) (into (map first) pairs))
        [inside expanded] (reduce (fn [[locals expanded] [name init]]
                                    [(conj locals name) (conj expanded name (expand-all locals init))])
                                  [at-start []]
                                  pairs)]
    (list* head expanded (expand-each inside body))))

(defn- expand-arity [locals [params & body]]
  (cons params (expand-each (into locals (remove #{'&}) params) body)))

(defn- expand-fn [locals [head & more]]
  (let [[names arities] (split-with symbol? more)
        inside (into locals names)]
    (concat [head]
            names
            (if (vector? (first arities))
              (expand-arity inside arities)
              (map #(expand-arity inside %) arities)))))

(defn- expand-methods [locals form heading-size]
  (concat (take heading-size form)
          (for [[name & arity] (drop heading-size form)]
            (cons name (expand-arity locals arity)))))

(defn- expand-after [locals form heading-size]
  (concat (take heading-size form) (expand-each locals (drop heading-size form))))

(defn- expand-case [locals [head subject shift mask default table & more]]
  (list* head (expand-all locals subject) shift mask (expand-all locals default)
         (update-vals table (fn [[constant branch]] [constant (expand-all locals branch)]))
         more))

(defn- expand-list [locals [head & [a b c] :as form]]
  (case (when (symbol? head) head)
    (quote var) form
    (let* loop* letfn*) (expand-let locals form)
    fn* (expand-fn locals form)
    catch (expand-after (conj locals b) form 3)
    case* (expand-case locals form)
    deftype* (expand-methods (into locals c) form 6)
    reify* (expand-methods locals form 2)
    . (if (seq? b)
        [head (expand-all locals a) (apply list (expand-after locals b 1))]
        (expand-each locals form))
    (expand-each locals form)))

(defn expand-all
  "form with every macro call in it expanded. locals are the names in scope, which hide macros."
  [locals form]
  (let [form (if (seq? form) (framelet.rt.compiler/expand-among locals form) form)]
    (cond
      (and (seq? form) (seq form)) (with-meta (apply list (expand-list locals form)) (meta form))
      (or (record? form) (not (coll? form)) (empty? form)) form
      (map? form) (into (empty form) (map #(vec (expand-each locals %))) form)
      :else (into (empty form) (expand-each locals form)))))
