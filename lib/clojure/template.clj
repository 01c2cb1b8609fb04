;; Filling in a form's blanks, as clojure.test/are does.
(ns clojure.template
  "Macros that repeat a form with different values in it."
  (:require [clojure.walk :as walk]))

(defn apply-template
  "Gives expr with each symbol of argv replaced, at any depth, by the matching item of values."
  [argv expr values]
  (assert (and (vector? argv) (every? symbol? argv)) "A template's blanks must be a vector of symbols")
  (let [fillings (into {} (map vector argv values))
        fill (fn fill [form]
               (if (symbol? form)
                 (get fillings form form)
                 (walk/walk fill identity form)))]
    (fill expr)))

(defmacro do-template
  "Evaluates a copy of expr for each group of as many values as argv has symbols, with those values
  in the symbols' places."
  [argv expr & values]
  (cons 'do (for [group (when (seq argv) (partition (count argv) values))]
              (apply-template argv expr group))))
