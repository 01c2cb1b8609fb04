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

(defn- parts-within
  "The forms directly inside one, as far as they are evaluated here, with offsets into its source."
  [{:keys [text start ns]}]
  (let [opening (re-find #"^(?:#\?@?\s*)?[(\[]" text)
        parts (when opening
                (for [part (top-level (subs text (count opening) (dec (count text))) ns "")]
                  (reduce #(update %1 %2 + start (count opening)) part [:start :end])))]
    (cond
      (string/starts-with? text "#?") (take 1 (for [[feature part] (partition 2 parts)
                                                    :when (#{:framelet :clj :default} (:form feature))]
                                                part))
      (not (#{"comment" "quote"} (some-> (first parts) :form str))) parts)))

(defn nested
  "The form itself if (wanted? form), and else all such at any depth within it, each marked :nested?.
  A reader conditional counts as a form around the branch that is taken."
  [wanted? form]
  (if (and (not (string/starts-with? (:text form) "#?")) (wanted? form))
    [form]
    (for [part (parts-within form), found (nested wanted? part)]
      (assoc found :nested? true))))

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
