;; The wording that all advice shares.

(ns framelet.debug.advice.words
  (:require [clojure.string :as string]
            [framelet.base.text :refer [cut]]))

(def ^:private longest-code 60)

(defn code
  "A form between backquotes, cut short if it is long."
  [form]
  (str "`" (cut (framelet.rt.compiler/code-str form) longest-code) "`"))

(defn listing
  "Such as \"a, b or c\"."
  [conjunction items]
  (if (next items)
    (str (string/join ", " (butlast items)) " " conjunction " " (last items))
    (first items)))

(def ^:private kinds
  [[String "a string"] [clojure.lang.Keyword "a keyword"] [clojure.lang.Symbol "a symbol"]
   [Number "a number"] [Character "a character"] [Boolean "a boolean"]
   [clojure.lang.Var$Unbound "a var that has no value yet"]
   [clojure.lang.IRecord nil] [clojure.lang.IPersistentMap "a map"]
   [clojure.lang.IPersistentVector "a vector"] [clojure.lang.IPersistentSet "a set"]
   [clojure.lang.IPersistentList "a list"] [clojure.lang.LazySeq "a lazy seq"]
   [clojure.lang.ISeq "a seq"] [clojure.lang.Fn "a function"] [clojure.lang.Atom "an atom"]])

(defn kind
  "What a Clojure programmer calls an instance of c: \"a vector\", \"an IOException\"."
  [c]
  (or (second (first (filter #(.isAssignableFrom (first %) c) kinds)))
      (let [simple (.getSimpleName c)]
        (str (if (re-find #"^[AEIO]" simple) "an " "a ") simple))))
