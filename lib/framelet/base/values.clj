;; Small questions about any value or form, which the debugger's tools share. None runs the
;; program's code.
(ns ^:no-doc framelet.base.values)

(def special-forms
  "Those that a programmer writes, without the starred ones behind macros."
  '[catch def do finally if new quote recur set! throw try var])

(defn array? [x]
  (boolean (some-> x class .isArray)))

(defn protocol? [x]
  (and (framelet.rt/plain-map? x) (class? (:on-interface x))))

(defn head-name
  "The name of the symbol that a list starts with, without its namespace; else nil."
  [form]
  (when (and (seq? form) (symbol? (first form)))
    (name (first form))))

(defn causes
  "error and then its causes, each once; or just the first `most` of them."
  ([error] (framelet.rt/cause-chain error true))
  ([error most] (take most (causes error))))
