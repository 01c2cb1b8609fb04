;; The top-level forms of a source, found without evaluating or resolving anything.

(ns framelet.patch.forms
  (:require [clojure.string :as string]
            [framelet.base.values :refer [head-name]]))

(def token-pattern
  #"(?s)\"(?:[^\"\\]++|\\.)*+\"|;[^\n\r]*|\\.[^\s,;\"\\()\[\]{}]*|[()\[\]{}]|[^\s,;\"\\()\[\]{}]+")

(defn tokens
  "The tokens of a text. Two forms that differ only in layout and comments have the same."
  [text]
  (into []
        (comp (remove #(string/starts-with? % ";")) (map #(string/replace % "\r\n" "\n")))
        (re-seq token-pattern text)))

(defn- entered-namespace [form]
  (let [target (when (head-name form) (second form))]
    (case (head-name form)
      "ns" target
      "in-ns" (when (seq? target) (second target))
      nil)))

(defn definition
  "What a form defines, as {:name} with :dispatch for a method; nil if it is no definition."
  [form]
  (when-let [head (head-name form)]
    (when (and (string/starts-with? head "def") (symbol? (second form)))
      (cond-> {:name (second form)}
        (= head "defmethod") (assoc :dispatch (nth form 2 nil))))))

(defn top-level
  "Each form of text, whose loading starts in ns, as {:form :start :end :text :tokens :defines :ns}.
  :ns is the namespace in which it is evaluated."
  [text ns source-name]
  (let [forms (framelet.rt/skim source-name text)
        namespaces (reductions #(or (entered-namespace (:form %2)) %1) ns forms)]
    (mapv (fn [{:keys [form start end] :as outline} ns]
            (let [own-text (subs text start end)]
              (assoc outline :ns ns :text own-text :tokens (tokens own-text)
                     :defines (definition form))))
          forms
          namespaces)))

(defn declared-namespace
  "The first namespace that text enters, or nil."
  [text]
  (try
    (some (comp entered-namespace :form) (framelet.rt/skim "" text))
    (catch RuntimeException _ nil)))

(defn mentions? [form sym]
  (some #(= (name sym) (string/replace % #"^[#'@~`]+|^.+/" "")) (:tokens form)))

(defn namespace-in
  "The namespace that a token may name: app.db for 'app.db and for app.db/query."
  [token]
  (string/replace token #"^[#'@~`]+|/.*" ""))

(defn kind [form]
  (head-name (:form form)))
