;; Macroexpansion, printed as an editor asks.

(ns ^:no-doc framelet.fronts.nrepl.expansion
  (:require [clojure.pprint :as pprint]
            [clojure.string :as string]
            [clojure.walk :as walk]))

(defn- expand-first
  "form with the first macro call in it expanded once."
  [form]
  (let [done? (volatile! false)]
    (walk/prewalk (fn [part]
                    (let [expanded (if @done? part (macroexpand-1 part))]
                      (when-not (identical? part expanded) (vreset! done? true))
                      expanded))
                  form)))

(def ^:private expanders
  {"macroexpand-1" macroexpand-1
   "macroexpand" macroexpand
   "macroexpand-all" walk/macroexpand-all
   "macroexpand-step" expand-first})

(defn- tidy
  "The shortest name by which *ns* knows what a qualified symbol names."
  [sym]
  (let [owner (find-ns (symbol (namespace sym)))
        short (symbol (name sym))
        target (when owner (.findInternedVar owner short))
        alias (some (fn [[alias ns]] (when (= owner ns) alias)) (ns-aliases *ns*))]
    (cond
      (or (= owner *ns*) (and target (= target (.getMapping *ns* short)))) short
      alias (symbol (str alias) (name sym))
      :else sym)))

(defn- with-names [form display]
  (let [rename (case display "tidy" tidy "none" (comp symbol name) identity)]
    (walk/postwalk #(cond-> % (qualified-symbol? %) (-> rename (with-meta (meta %)))) form)))

(defn expand
  "The text of the expansion of a request's :code, in *ns*."
  [{:keys [code expander display-namespaces print-meta]}]
  (let [expand (or (expanders (or expander "macroexpand"))
                   (throw (IllegalArgumentException. (str "There is no expander " (pr-str expander) "."))))
        form (with-names (expand (read-string {:read-cond :allow} code)) display-namespaces)]
    (binding [*print-meta* (= "true" print-meta) *print-length* nil *print-level* nil]
      (if *print-meta*
        (pr-str form)
        (string/trim-newline (pprint/write form :stream nil :pretty true :dispatch pprint/code-dispatch))))))
