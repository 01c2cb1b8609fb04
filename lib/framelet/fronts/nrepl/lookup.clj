;; What editors ask about names: completion, documentation, argument lists, searches and removal.

(ns ^:no-doc framelet.fronts.nrepl.lookup
  (:require [clojure.repl :as repl]
            [clojure.string :as string]
            [framelet.debug.completion :as completion]
            [framelet.fronts.nrepl.sources :as sources]))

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
      (var? target) (merge (select-keys (meta (:protocol (meta target))) [:file :line :column]) (meta target))
      (class? target) {:name (.getSimpleName target) :class (.getName target)}
      named-ns {:ns named-ns :name (ns-name named-ns) :doc (:doc (meta named-ns)) :namespace? true})))

(defn info
  "The fields of `info` and `lookup` for a name, or nil."
  [ns text]
  (when-let [{:keys [arglists forms] :as details} (some->> (not-empty text) (details-of ns))]
    (merge (select-keys details [:class])
           (if (:namespace? details)
             {:file (sources/namespace-url (:name details)) :line 1}
             (sources/place-of details))
           (update-vals (select-keys details [:name :ns :doc :added :deprecated :macro :special-form])
                        #(when % (str %)))
           {:arglists (some-> arglists pr-str)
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

;;; Searching

(defn- first-sentence [doc]
  (re-find #"^.*?(?:\.(?= )|$)" (string/replace doc #"\s+" " ")))

(defn apropos
  "The vars whose whole name, or with :docs? whose doc, has a match for the regex :query. Those of ns come first."
  [ns {:keys [query search-ns docs? privates? case-sensitive? exclude-regexps]}]
  (let [pattern (re-pattern (str (when-not case-sensitive? "(?i)") query))
        excluded? (fn [ns] (or (framelet.rt.debug/tool-namespace? ns)
                               (some #(re-find (re-pattern %) (str ns)) exclude-regexps)))
        namespaces (if search-ns (keep find-ns [(symbol search-ns)]) (remove excluded? (all-ns)))]
    (vec (for [owner (sort-by (juxt #(not= ns %) str) namespaces)
               [_ v] (sort-by key ((if privates? ns-interns ns-publics) owner))
               :let [{:keys [doc] :as details} (meta v)
                     name (str (symbol v))]
               :when (re-find pattern (if docs? (str doc) name))]
           {:name name
            :type (case (kind-of details) :var :variable (kind-of details))
            :doc (cond (not (string? doc)) "(not documented)", docs? doc, :else (first-sentence doc))}))))

(defn vars-of
  "From the name of each public var of ns, or else of each private one, to some of its metadata as text."
  [ns private?]
  (into {} (for [[name v] (some-> ns ns-interns) :when (= private? (boolean (:private (meta v))))]
             [(str name) (update-vals (select-keys (meta v) [:arglists :doc :macro :deprecated :test]) pr-str)])))

;;; Removing

(defn undef!
  "Removes a name's var or alias from ns. A qualified name is removed from its own namespace."
  [ns text]
  (let [sym (symbol text)
        short (symbol (name sym))]
    (if-let [qualifier (some-> (namespace sym) symbol)]
      (some-> (or (get (ns-aliases ns) qualifier) (find-ns qualifier)) (ns-unmap short))
      (doto ns (ns-unalias short) (ns-unmap short)))))

(defn undef-all!
  "Removes the vars and aliases of ns, and what it refers to outside clojure.core."
  [ns]
  (run! #(ns-unalias ns %) (keys (ns-aliases ns)))
  (doseq [[name target] (ns-map ns) :when (and (var? target) (not= "clojure.core" (namespace (symbol target))))]
    (ns-unmap ns name)))
