;; The functions of clojure.core on text that are not builtins.
(in-ns 'clojure.core)

(def char-escape-string
  "A map from character to the escape that stands for it in a string literal."
  (framelet.rt/special-chars :escape))

(def char-name-string
  "A map from character to the name that stands for it after a backslash."
  (framelet.rt/special-chars :name))

(defn parse-boolean
  "Gives true for the string \"true\", false for \"false\", and nil for any other string."
  [s]
  (when-not (string? s)
    (throw (IllegalArgumentException.
            (str "Expected string, got " (if (nil? s) "nil" (.getName (class s)))))))
  (get {"true" true, "false" false} s))
