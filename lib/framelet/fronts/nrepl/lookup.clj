;; What editors ask about names: completion, documentation and argument lists.

(ns ^:no-doc framelet.fronts.nrepl.lookup
  (:require [clojure.repl :as repl]
            [clojure.string :as string]
            [framelet.debug.completion :as completion]
            [framelet.fronts.nrepl.errors :as errors]))

(defn- resolve-in [ns text]
  (try (ns-resolve ns (symbol text)) (catch Exception _ nil)))

(defn- kind-of [{:keys [macro arglists special-form]}]
  (cond special-form :special-form, macro :macro, arglists :function, :else :var))

(defn- for-editor [ns {:keys [candidate type] :as plain}]
  (case type
    :var (let [details (meta (resolve-in ns candidate))]
           (assoc plain :type (kind-of details) :ns (some-> (:ns details) str)))
    :namespace (assoc plain :candidate (string/replace candidate #"/$" ""))
    :command (assoc plain :type :keyword)
    plain))

(defn completions
  "What prefix can become in ns, among the locals of the engine's session if that is a stop."
  [session ns prefix]
  (let [in-ns (atom (assoc-in @session [:bindings #'*ns*] ns))]
    (map #(for-editor ns %) (completion/candidates in-ns prefix))))

(defn- details-of [ns text]
  (let [target (resolve-in ns text)
        named-ns (or (get (ns-aliases ns) (symbol text)) (find-ns (symbol text)))]
    (cond
      (special-symbol? (symbol text)) (#'repl/doc-entry (symbol text))
      (var? target) (meta target)
      (class? target) {:name (.getSimpleName target) :class (.getName target)}
      named-ns {:ns named-ns :name (ns-name named-ns) :doc (:doc (meta named-ns)) :line 1
                :file (some (comp :file meta) (vals (ns-interns named-ns)))})))

(defn info
  "The fields of `info` and `lookup` for a name, or nil."
  [ns text]
  (when-let [{:keys [arglists forms file] :as details} (some->> (not-empty text) (details-of ns))]
    (merge (select-keys details [:line :column :class])
           (update-vals (select-keys details [:name :ns :doc :added :deprecated :macro :special-form])
                        #(when % (str %)))
           {:file (errors/file-url file)
            :arglists (some-> arglists pr-str)
            :arglists-str (some->> arglists (map pr-str) (string/join "\n"))
            :forms-str (some->> forms (map pr-str) (string/join "\n"))})))

(defn eldoc
  "The fields of `eldoc` for a name, or nil."
  [ns text]
  (when-let [{:keys [arglists forms doc] :as details} (some->> (not-empty text) (details-of ns))]
    (let [kind (kind-of details)]
      {:name (str (:name details))
       :ns (some-> (:ns details) str)
       :type (if (= :var kind) :variable kind)
       :docstring doc
       :eldoc (some->> (or arglists (seq (map rest forms))) (map #(map pr-str %)))})))
