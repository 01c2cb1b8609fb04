;; The numeric part of clojure.core that is not built in.
(in-ns 'clojure.core)

(def ^:dynamic *math-context*
  "The java.math.MathContext that arithmetic on BigDecimals rounds to, or nil for exact results."
  nil)

(defmacro with-precision
  "Evaluates exprs with arithmetic on BigDecimals rounded to `precision` digits. exprs may start
  with :rounding and one of HALF_UP (the default), HALF_EVEN, HALF_DOWN, DOWN, UP, CEILING, FLOOR
  or UNNECESSARY."
  [precision & exprs]
  (let [names-mode? (= :rounding (first exprs))
        mode        (symbol "java.math.RoundingMode" (if names-mode? (name (second exprs)) "HALF_UP"))]
    `(binding [*math-context* (new java.math.MathContext ~precision ~mode)]
       ~@(if names-mode? (nnext exprs) exprs))))

(defn rand-nth
  "Gives an item of the sequential collection coll, chosen at random."
  [coll]
  (nth coll (rand-int (count coll))))
