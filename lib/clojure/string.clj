;; All of this namespace's functions are builtins: see vm/core/clojure_string.c.
(ns clojure.string
  "Functions on strings. Most take any CharSequence, and all give strings."
  (:refer-clojure :exclude [replace reverse]))

(defn- replace-by
  "Private on the JVM too, where sci calls it."
  [s pattern f]
  (replace s pattern f))
