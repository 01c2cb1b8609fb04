;; code-dispatch: how the pretty printer shows Clojure source. A list is laid out by the function
;; that `form-layouts` has for its head.
(in-ns 'clojure.pprint)

(def ^:private ^:dynamic *parameter-names*
  "Within a #(...), the names to show for its parameters."
  {})

(defmacro ^:private in-form
  "Runs body between parentheses, with further lines indented by two."
  [& body]
  `(pprint-logical-block :prefix "(" :suffix ")"
     (pprint-indent :block 1)
     ~@body))

(defn- write-after
  "Writes each item after a gap. Gives true if *print-length* cut them short."
  [newline-kind items]
  (some #(do (gap newline-kind) (write-out %)) items))

(defn- write-operator
  "Writes the head of a defining form. As on the JVM, its space stays when the line breaks."
  [head]
  (write-out head)
  (layout/add-char (current-layout) \space)
  (pprint-newline :miser))

(defn- write-call [form]
  (in-form (write-items form)))

(defn- write-head
  "Writes the first n + 1 items on one line, but for want of room, and the rest below them."
  [n form]
  (or (write-out (first form))
      (write-after :miser (take n (rest form)))
      (write-after :linear (drop n (rest form)))))

(defn- write-threaded [form]
  (pprint-logical-block :prefix "(" :suffix ")"
    (write-head 1 form)))

(defn- write-conditional [form]
  (in-form (write-head 1 form)))

(defn- write-pairs [items]
  (write-separated " " :linear
                   #(pprint-logical-block (write-separated " " :miser write-out %))
                   (partition-all 2 items)))

(defn- write-binding-form [[head bindings & body :as form]]
  (if (vector? bindings)
    (in-form (write-operator head)
             (pprint-logical-block :prefix "[" :suffix "]"
               (write-pairs bindings))
             (write-after :linear body))
    (write-call form)))

(defn- write-clauses
  "Writes a form that has pairs after its head and n more items."
  [n form]
  (let [[start clauses] (split-at (inc n) form)]
    (if (seq clauses)
      (in-form (write-head n start)
               (gap :linear)
               (write-pairs clauses))
      (write-call form))))

(defn- split-off
  "Gives [items-taken items-left], taking the first item if it passes the test."
  [test items]
  (split-at (if (test (first items)) 1 0) items))

(defn- write-definition [[head fn-name & more :as form]]
  (let [[doc more] (split-off string? more)
        [attributes more] (split-off map? more)
        preamble (concat doc attributes)
        [parameters body] (split-off #(and (vector? %) (empty? preamble)) more)]
    (if (next form)
      (in-form (write-operator head)
               (or (write-out fn-name)
                   (write-after :miser parameters)
                   (write-after :linear (concat preamble body))))
      (write-call form))))

(defn- write-anonymous-fn [[_ parameters body :as form]]
  (if (and (vector? parameters) (= 3 (count form)) (seq? body))
    (let [[fixed [_ variadic]] (split-with #(not= '& %) parameters)
          names (if (next fixed) (map #(str "%" (inc %)) (range)) ["%"])]
      (binding [*parameter-names* (assoc (zipmap fixed names) variadic "%&")]
        (pprint-logical-block :prefix "#(" :suffix ")"
          (write-items body))))
    (write-call form)))

;;; ns forms

(defn- in-brackets-of [coll write-body]
  (let [[prefix suffix] (if (vector? coll) ["[" "]"] ["(" ")"])]
    (logical-block prefix nil suffix write-body)))

(defn- write-filled [items]
  (write-separated " " :fill write-out items))

(defn- write-libspec
  "Writes [lib :option value], or any other (prefix item ...)."
  [[lib option value :as spec]]
  (in-brackets-of
   spec
   #(cond
      (and (= 3 (count spec)) (keyword? option))
      (do (write-out lib)
          (emit " ")
          (write-out option)
          (emit " ")
          (if (sequential? value)
            (in-brackets-of value (partial write-filled value))
            (write-out value)))

      (seq spec)
      (do (write-out lib)
          (emit " ")
          (pprint-indent :current 0)
          (write-filled (rest spec))))))

(defn- write-ns-clause [clause]
  (if (and (sequential? clause) (seq clause))
    (in-brackets-of
     clause
     #(do (write-out (first clause))
          (when (next clause)
            (emit " ")
            (pprint-indent :current 0))
          (loop [[spec & more :as specs] (next clause)]
            (when specs
              (if (sequential? spec) (write-libspec spec) (write-out spec))
              (when more
                (gap (if (sequential? spec) :linear :fill)))
              (recur more)))))
    (write-out clause)))

(defn- write-ns [[head ns-name & more :as form]]
  (let [[[doc] more] (split-off string? more)]
    (if (next form)
      (in-form (write-operator head)
               (write-out ns-name)
               (when doc
                 (pprint-newline :mandatory)
                 (emit (str \" (str/escape doc {\" "\\\"", \\ "\\\\"}) \")))
               (doseq [clause more]
                 (pprint-newline :mandatory)
                 (write-ns-clause clause)))
      (write-call form))))

;;; The dispatch

(def ^:private form-layouts
  (into {}
        (for [[write-form heads]
              [[write-threaded '[def defonce . .. -> locking struct struct-map]]
               [write-conditional '[if if-not when when-not]]
               [write-binding-form '[let loop binding with-local-vars with-open when-let if-let
                                     doseq dotimes when-first]]
               [write-definition '[defn defn- defmacro fn]]
               [(partial write-clauses 0) '[cond]]
               [(partial write-clauses 2) '[condp]]
               [write-anonymous-fn '[fn*]]
               [write-ns '[ns]]]
              head heads
              spelling [head (symbol "clojure.core" (name head))]]
          [spelling write-form])))

(defmulti code-dispatch
  "The dispatch function for Clojure source, which indents well-known forms in the usual way."
  {:arglists '[[object]]}
  type)

(defmethod code-dispatch clojure.lang.ISeq [form]
  (or (write-abbreviated form)
      ((or (when (symbol? (first form)) (form-layouts (first form))) write-call) form)))

(defmethod code-dispatch clojure.lang.Symbol [sym]
  (if-let [shown (*parameter-names* sym)]
    (emit shown)
    (write-other sym)))

(defmethod code-dispatch clojure.lang.IPersistentVector [v] (write-collection "[" "]" v))
(defmethod code-dispatch clojure.lang.IPersistentSet [s] (write-collection "#{" "}" s))
(defmethod code-dispatch clojure.lang.PersistentQueue [q] (write-collection "<-(" ")-<" q))
(defmethod code-dispatch clojure.lang.IPersistentMap [m] (write-map m))
(defmethod code-dispatch clojure.lang.IDeref [reference] (write-reference reference))
(defmethod code-dispatch clojure.lang.Var [v] (pr v))
(defmethod code-dispatch nil [_] (pr nil))
(defmethod code-dispatch :default [x] (write-other x))
