;; Destructuring: turns patterns into the plain bindings that let*, loop* and fn* take.
;;
;; The bind- functions add to `bindings`, a vector of names and forms in turn. Where they take a
;; `source`, it is a generated name that holds the value, so it can be mentioned again and again.
(in-ns 'clojure.core)

(declare ^:private bind-pattern)

(defn- check-local-name [form role]
  (if (and (symbol? form) (nil? (namespace form)) (not= form '&))
    form
    (bad-syntax role " must be a simple symbol, not " (pr-str form))))

;;; [a b & more :as all]

(defn- placed-at
  "form, marked so that an error in it is reported at `written`, a piece of the macro's input."
  [written form]
  (if (if (symbol? written) true (coll? written))
    (with-meta form {:framelet/for written})
    form))

(defn- bind-by-index [bindings patterns whole source]
  (loop [bindings bindings, index 0]
    (if (< index (count patterns))
      (recur (bind-pattern bindings (nth patterns index)
                           (placed-at whole (list `nth source index nil)))
             (inc index))
      bindings)))

(defn- bind-by-walking [bindings patterns rest-pattern whole source]
  (let [cursor (gensym "items__")
        bind-item (fn [bindings pattern]
                    (conj (bind-pattern bindings pattern (list `first cursor))
                          cursor (list `next cursor)))]
    (bind-pattern (reduce bind-item
                          (conj bindings cursor (placed-at whole (list `seq source)))
                          patterns)
                  rest-pattern
                  cursor)))

(defn- without-option
  "The vector pattern without its last two forms, if the first of those is marker."
  [pattern marker]
  (let [position (- (count pattern) 2)]
    (when (and (>= position 0) (= marker (nth pattern position)))
      (pop (pop pattern)))))

(defn- bind-sequential [bindings pattern source]
  (let [before-as (without-option pattern :as)
        parts (or before-as pattern)
        before-rest (without-option parts '&)
        items (or before-rest parts)]
    (when (or (some #{'& :as} items) (= '& (peek parts)))
      (bad-syntax "Unsupported binding form " (pr-str pattern)
                  ": it may end only with & and one pattern, then :as and one name"))
    (let [bindings (if before-rest
                     (bind-by-walking bindings items (peek parts) pattern source)
                     (bind-by-index bindings items pattern source))]
      (if before-as
        (conj bindings (check-local-name (peek pattern) "The name after :as") source)
        bindings))))

;;; {a :a, :keys [b] :or {b 1} :as all}

(defn- shorthand-key
  "The key that an item of :keys, :strs or :syms stands for. directive may have a namespace."
  [directive item]
  (let [qualifier (or (namespace directive) (namespace item))]
    (case (name directive)
      "keys" (keyword qualifier (name item))
      "syms" (list 'quote (symbol qualifier (name item)))
      "strs" (str item))))

(defn- shorthand-entries
  "A [local key] pair for each of the items that follow a directive such as :keys."
  [directive items]
  (when-not (contains? #{"keys" "syms" "strs"} (name directive))
    (bad-syntax "Unsupported binding key: " directive))
  (when-not (and (vector? items) (every? (fn [item] (or (symbol? item) (keyword? item))) items))
    (bad-syntax directive " requires a vector of names, not " (pr-str items)))
  (mapv (fn [item]
          [(if (and (symbol? item) (nil? (namespace item)))
             item
             (with-meta (symbol nil (name item)) (meta item)))
           (shorthand-key directive item)])
        items))

(defn- map-pattern-entries
  "The [pattern key] pairs of a map pattern. Those written out come first, so that the defaults of
  the shorthands can use them."
  [pattern]
  (let [entries (dissoc pattern :as :or)
        shorthand? (fn [entry] (keyword? (key entry)))]
    (reduce (fn [pairs entry] (into pairs (shorthand-entries (key entry) (val entry))))
            (vec (remove shorthand? entries))
            (filter shorthand? entries))))

(defn- lookup-form [source key default-entry]
  (cond
    default-entry (list `get source key (val default-entry))
    (keyword? key) (list key source)
    :else (list `get source key)))

(defn- bind-associative [bindings pattern form]
  (let [source (gensym "map__")
        defaults (get pattern :or {})
        bindings (conj bindings source (list 'framelet.rt/destructure-map form))]
    (when-not (map? defaults)
      (bad-syntax ":or requires a map, not " (pr-str defaults)))
    (mapv (fn [local] (check-local-name local "A key of :or")) (keys defaults))
    (reduce (fn [bindings entry]
              (let [target (nth entry 0)]
                (bind-pattern bindings target
                              (lookup-form source (nth entry 1) (find defaults target)))))
            (if (contains? pattern :as)
              (conj bindings (check-local-name (:as pattern) "The name after :as") source)
              bindings)
            (map-pattern-entries pattern))))

(defn- bind-pattern [bindings pattern form]
  (cond
    (symbol? pattern) (conj bindings pattern form)
    (vector? pattern) (let [source (gensym "vector__")]
                        (bind-sequential (conj bindings source form) pattern source))
    (map? pattern) (bind-associative bindings pattern form)
    :else (bad-syntax "Unsupported binding form: " (pr-str pattern))))

(defn destructure
  "Turns a vector of patterns and forms, as let takes, into one that binds only symbols."
  [bindings]
  (loop [plain [], remaining (seq bindings)]
    (if remaining
      (recur (bind-pattern plain (first remaining) (second remaining)) (nnext remaining))
      plain)))

;;; Patterns in fn and loop, which recur must be able to give new values

(defn- stand-in [pattern]
  (if (symbol? pattern) pattern (gensym "p__")))

(defn- unpacking-body
  "body, inside a let that binds each pattern to the name that stands in for it."
  [patterns names body]
  (let [bindings (reduce into [] (mapv (fn [pattern name] (when-not (symbol? pattern) [pattern name]))
                                       patterns
                                       names))]
    (if (seq bindings)
      (list (list* `let bindings body))
      body)))

(defn- checked-body [conditions body]
  (let [assertions (fn [tests] (mapv (fn [test] (placed-at test (list `assert test))) tests))]
    (concat (assertions (:pre conditions))
            (if-let [post (:post conditions)]
              [`(let* [~'% (do ~@body)] ~@(assertions post) ~'%)]
              body))))

(defn- expand-arity
  "An arity for fn*. conditions is the map that opens the body, else the parameters' metadata."
  [arity conditions]
  (let [params (first arity)
        names (with-meta (mapv stand-in params) (meta params))
        body (if (and (nnext arity) (map? (second arity))) (nnext arity) (next arity))]
    (with-meta (cons names (unpacking-body params names (checked-body conditions body)))
               (meta arity))))

(defn- expand-loop [bindings body]
  (let [patterns (vec (take-nth 2 bindings))
        names (mapv stand-in patterns)
        ;; Each initial value sees what the patterns before it bind.
        initial (mapv (fn [pattern name form]
                        (if (symbol? pattern) [name form] [name form pattern name]))
                      patterns
                      names
                      (take-nth 2 (rest bindings)))]
    `(let ~(reduce into [] initial)
       (loop* ~(vec (interleave names names))
         ~@(unpacking-body patterns names body)))))
