;; Reloading the project's namespaces that have changed, and those that require them.
;;
;; A source is {:ns :text :needs :load? :unload?}. Each is removed before it loads again, so that
;; nothing that was deleted from its file lingers.

(ns ^:no-doc framelet.fronts.nrepl.refresh
  (:require [framelet.fronts.nrepl.client :as client]
            [framelet.fronts.nrepl.errors :as errors]
            [framelet.test.discovery :as discovery]))

(def ^:private known
  "From each namespace to its source at the last refresh. One that is still to be loaded has no :text."
  (atom {}))

(defn clear! []
  (reset! known {}))

;;; What there is

(defn- libs-in [spec]
  (let [[head & more] (when (sequential? spec) spec)]
    (cond
      (symbol? spec) [spec]
      (not (symbol? head)) nil
      (and more (not (keyword? (first more)))) (for [lib (mapcat libs-in more)] (symbol (str head "." lib)))
      (not= [:as-alias] (take-nth 2 more)) [head])))

(defn- source-of [[file [_ name & clauses]]]
  (let [options (apply merge (meta name) (filter map? clauses))
        allows? #(not (false? (get options (keyword "clojure.tools.namespace.repl" %))))]
    {:ns name
     :text (slurp file)
     :needs (set (for [clause clauses
                       :when (and (sequential? clause) (#{:require :use} (first clause)))
                       lib (mapcat libs-in (rest clause))]
                   lib))
     :load? (allows? "load")
     :unload? (and (allows? "load") (allows? "unload"))}))

(defn- project-sources []
  (into {} (map (comp (juxt :ns identity) source-of)) (discovery/namespace-files)))

;;; What is due

(defn- with-dependents [sources names]
  (let [more (into names (for [{:keys [ns needs]} (vals sources) :when (some names needs)] ns))]
    (if (= more names) names (recur sources more))))

(defn- in-load-order
  "A cycle is left for `require` to report."
  [sources names]
  (let [visit (fn visit [[seen order :as found] name]
                (if (or (seen name) (not (names name)))
                  found
                  (update (reduce visit [(conj seen name) order] (sort (:needs (sources name)))) 1 conj name)))]
    (second (reduce visit [#{} []] (sort names)))))

;;; Reloading

(defn- unload! [name]
  (remove-ns name)
  (#'clojure.core/note-loaded name false))

(defn- present
  "The namespace that now has the name of this one, if that is another."
  [ns]
  (let [now (find-ns (ns-name ns))]
    (when-not (identical? ns now) now)))

(defn- follow-reloaded!
  "A namespace that stays, such as the REPL's, would otherwise go on calling the old code."
  []
  (doseq [ns (remove framelet.rt.debug/library-namespace? (all-ns))]
    (doseq [[alias target] (ns-aliases ns) :let [now (present target)] :when now]
      (ns-unalias ns alias)
      (.addAlias ns alias now))
    (doseq [[name v] (ns-refers ns) :let [now (some-> (.ns v) present)] :when now]
      (ns-unmap ns name)
      (when (contains? (ns-publics now) (.sym v))
        (binding [*ns* ns]
          (refer (ns-name now) :only [(.sym v)] :rename {(.sym v) name})))))
  (some->> (present *ns*) (set! *ns*)))

(defn- load-each!
  "Gives the reply for the first namespace that fails, or nil."
  [sources names]
  (some (fn [name]
          (try
            (if (:unload? (sources name)) (require name) (require name :reload))
            (swap! known assoc name (sources name))
            nil
            (catch framelet.lang.Uncaught error
              (set! *e error)
              {:status [:error] :error-ns (str name) :error (errors/causes error)})))
        names))

(defn- call-hook! [request key]
  (when-let [name (not-empty (request key))]
    (if-let [f (try (requiring-resolve (symbol name)) (catch java.io.FileNotFoundException _ nil))]
      (do (client/reply! request {:status [(str "invoking-" (clojure.core/name key))] key name})
          (f)
          (flush)
          (client/reply! request {:status [(str "invoked-" (clojure.core/name key))] key name}))
      (client/reply! request {:status [:invoked-not-resolved] key name}))))

(defn refresh!
  "Reloads what is due, or all, and tells the request's client how that goes."
  [request all?]
  (locking known
    (call-hook! request :before)
    (let [sources (project-sources)
          before @known
          changed (set (filter #(or all? (not= (:text (before %)) (:text (sources %))) (not (sources %)))
                               (concat (keys before) (keys sources))))
          due (with-dependents sources changed)
          names (filter (comp :load? sources) (in-load-order sources due))]
      (client/reply! request {:reloading (map str names)})
      (run! unload! (filter #(:unload? (or (sources %) (before %))) due))
      (reset! known (reduce #(update %1 %2 dissoc :text) sources names))
      (let [failure (try (load-each! sources names) (finally (follow-reloaded!)))]
        (flush)
        (client/reply! request (or failure {:status [:ok]}))
        (when-not failure (call-hook! request :after))
        {}))))

(defn load-all!
  "Requires each of the project's namespaces, and gives their names."
  []
  (let [sources (project-sources)]
    (mapv #(do (require %) (str %)) (in-load-order sources (set (keys sources))))))
