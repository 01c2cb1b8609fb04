;; deps.edn, as the `clojure` command reads it.
;;
;; Aliases, paths and :local/root dependencies are worked out here. As soon as any other dependency
;; is needed, the whole classpath comes from that command.

(ns ^:no-doc framelet.project.deps
  (:require [clojure.string :as string]
            [framelet.base.text :as text]
            [framelet.project.config :as config :refer [refuse]]
            [framelet.project.tool :as tool])
  (:import [java.io File]))

(def ^:private built-in-libs
  '#{org.clojure/clojure org.clojure/spec.alpha org.clojure/core.specs.alpha})

(def ^:private defaults
  "What the `clojure` command's own deps.edn gives every project."
  {:paths ["src"] :aliases {:test {:extra-paths ["test"]}}})

;;; Reading

(defn checked
  "deps, if it has the shape of a deps.edn. origin names it in the error."
  [origin deps]
  (when-not (and ((some-fn nil? map?) deps)
                 ((some-fn nil? map?) (:deps deps))
                 ((some-fn nil? map?) (:aliases deps))
                 ((some-fn nil? sequential?) (:paths deps)))
    (refuse origin " must hold a map whose :paths is a vector, and whose :deps and :aliases are maps"))
  deps)

(defn read-file
  "The map in a deps.edn, or nil if there is no such file."
  [path]
  (when (config/file? path)
    (checked path (config/read-edn path (config/text-of path)))))

(defn- user-file []
  (or (some-> (config/variable "CLJ_CONFIG") (config/path-in "deps.edn"))
      (some-> (config/variable "XDG_CONFIG_HOME") (config/path-in "clojure/deps.edn"))
      (config/in-home ".clojure/deps.edn")))

(defn- given-file
  "The file that -Sdeps names, unless it is given the data itself."
  [{:keys [deps]}]
  (when (and deps (not (re-find #"^\s*(\{|$)" deps)))
    deps))

(defn- given-deps [request]
  (if-let [path (given-file request)]
    (or (read-file path) (refuse "-Sdeps needs a map or a file, and there is no file " path))
    (some->> (:deps request) (config/read-edn "-Sdeps") (checked "-Sdeps"))))

(defn- sources [request]
  {:user (when-not (:repro? request) (read-file (user-file)))
   :project (read-file "deps.edn")
   :given (given-deps request)})

(defn- merge-or-replace [earlier later]
  (cond
    (nil? later) earlier
    (and (map? earlier) (map? later)) (merge earlier later)
    :else later))

(defn- merged [{:keys [user project given]}]
  (merge-with merge-or-replace defaults user project given))

;;; Aliases

(def ^:private joined-keys #{:paths :replace-paths :extra-paths :jvm-opts})

(defn- add-alias [combined [alias data]]
  (when-not ((some-fn nil? map?) data)
    (refuse "The alias " alias " must be a map to be used on the command line"))
  (reduce-kv (fn [combined key value]
               (when (and (or (joined-keys key) (= :main-opts key)) (not ((some-fn nil? sequential?) value)))
                 (refuse key " of the alias " alias " must be a vector"))
               (update combined key (if (joined-keys key) (fnil into []) merge-or-replace) value))
             combined
             (or data {})))

(defn- combined-aliases [deps names]
  (reduce add-alias {} (keep #(find (:aliases deps) %) names)))

(defn- alias-names [{:keys [aliases purpose]}]
  (config/alias-names (cond-> (vec aliases) (= :tests purpose) (conj ":test"))))

(defn main-options [request]
  (mapv str (:main-opts (combined-aliases (merged (sources request)) (alias-names request)))))

(defn- with-replacements
  "An alias may stand in for the project's own :paths and :deps, though not for the user's."
  [project {:keys [replace-paths replace-deps paths deps]} tool?]
  (cond-> project
    tool? (assoc :paths ["."] :deps {})
    (or replace-paths paths) (assoc :paths (concat (when tool? ["."]) paths replace-paths))
    (or replace-deps deps) (assoc :deps (merge deps replace-deps))))

(defn- expand-paths
  "A keyword among paths names an alias that lists more of them."
  ([deps paths] (expand-paths deps paths #{}))
  ([deps paths open]
   (mapcat (fn [path]
             (cond
               (not (keyword? path)) [(str path)]
               (open path) (refuse "The alias " path " of paths includes itself")
               :else (expand-paths deps (get-in deps [:aliases path]) (conj open path))))
           paths)))

;;; Local dependencies

(defn- qualified [lib]
  (if (simple-symbol? lib) (symbol (name lib) (name lib)) lib))

(defn- wants
  "The dependencies that a deps.edn in folder lists, in the order of the classpath."
  [libs folder excluded {:keys [override-deps default-deps]}]
  (for [[lib coordinate] (sort-by (comp str key) (update-keys libs qualified))
        :when (not (or (excluded lib) (built-in-libs lib)))
        :let [override (get override-deps lib)
              coordinate (or override coordinate (get default-deps lib))]]
    {:lib lib
     :root (some->> (:local/root coordinate) (config/path-in (when-not override folder)))
     :inner-root (:deps/root coordinate)
     :manifest (:deps/manifest coordinate)
     :excluded (into excluded (map qualified) (:exclusions coordinate))}))

(defn- add-want
  "Adds one dependency to what has been found, and its own dependencies to the :queue."
  [found {:keys [lib root inner-root manifest excluded]} aliases]
  (let [folder (if (and root inner-root) (config/path-in root inner-root) root)
        in-folder #(config/path-in folder %)
        add (fn [found key & values] (update found key into values))]
    (cond
      (nil? root) (add found :remote lib)
      (config/file? root) (-> found (add :paths root) (add :files root))
      (not (.isDirectory (File. folder))) (add found :absent folder)

      (or (= :pom manifest) (and (not (config/file? (in-folder "deps.edn"))) (config/file? (in-folder "pom.xml"))))
      (-> found (add :remote lib) (add :files (in-folder "pom.xml") (in-folder "deps.edn")))

      :else (let [deps (read-file (in-folder "deps.edn"))
                  paths (or (some-> (get-in aliases [:classpath-overrides lib]) list)
                            (map in-folder (expand-paths deps (:paths deps ["src"]))))]
              (-> found
                  (add :files (in-folder "deps.edn"))
                  (update :paths into paths)
                  (update :queue into (wants (:deps deps) folder excluded aliases)))))))

(defn- distinct-places [paths]
  (let [seen (java.util.HashSet.)]
    (filterv #(.add seen (.getCanonicalPath (File. %))) paths)))

(defn follow
  "Follows libs breadth first, so that the nearest mention of each wins. Gives the :paths, own-paths
  first, the :files that were read, the :remote libs and the :absent roots."
  [own-paths libs aliases]
  (loop [found {:paths (vec own-paths) :files [] :remote [] :absent [] :queue (vec (wants libs nil #{} aliases))}
         seen #{}
         index 0]
    (if-let [{:keys [lib] :as want} (get (:queue found) index)]
      (recur (if (seen lib) found (add-want found want aliases)) (conj seen lib) (inc index))
      (update (dissoc found :queue) :paths distinct-places))))

;;; The plan

(defn resolved
  "The plan for what `follow` found in file, with the answer of the `clojure` command if that is needed."
  [{:keys [paths files remote absent]} file arguments {:keys [force? classpath-given?]}]
  (let [answer (when (and (seq remote) (not classpath-given?))
                 (tool/classpath {:name "clojure" :arguments arguments :files files
                                  :force? force? :force-arguments ["-Sforce"]}))]
    (if (or answer classpath-given?)
      {:paths answer :resolved? (some? answer)}
      {:paths paths
       :failed? (boolean (or (seq remote) (seq absent)))
       :advice (str (when (seq absent)
                      (str " " file " names a :local/root that does not exist: " (string/join ", " absent) "."))
                    (when (seq remote)
                      (tool/advice "clojure" file (map str remote) paths)))})))

(defn- tool-arguments [{:keys [deps repro? tool?]} names]
  (concat (when repro? ["-Srepro"])
          (when deps ["-Sdeps" deps])
          ["-Spath"]
          (when (or tool? (seq names)) [(apply str (if tool? "-T" "-A") names)])))

(defn plan [{:keys [purpose repro? tool? classpath-given?] :as request}]
  (let [sources (sources request)
        declared (merged sources)
        {names true unknown false} (group-by #(contains? (:aliases declared) %) (alias-names request))
        aliases (combined-aliases declared names)
        deps (merged (update sources :project with-replacements aliases tool?))
        found (-> (follow (expand-paths deps (concat (:extra-paths aliases) (:paths deps)))
                          (merge (:deps deps) (:extra-deps aliases))
                          aliases)
                  (update :files into (remove nil?) ["deps.edn" (when-not repro? (user-file)) (given-file request)]))]
    (when unknown
      (text/complain "no deps.edn declares the alias " (string/join " or " unknown) ", so it is not used"))
    (cond-> (assoc (resolved found "deps.edn" (tool-arguments request names) request)
                   :jvm-options (mapv str (:jvm-opts aliases))
                   :config (update aliases :exec-args #(if (keyword? %) (get-in deps [:aliases %]) %)))
      (and (= :tests purpose) (not classpath-given?))
      (config/with-test-folder (expand-paths deps (get-in deps [:aliases :test :extra-paths]))))))

(defn foreign-arguments
  "The arguments with which the `clojure` command resolves a map that is in no deps.edn."
  [deps]
  (let [alias {:replace-paths (vec (:paths deps)) :replace-deps (or (:deps deps) {})}
        data (assoc (select-keys deps [:mvn/repos :mvn/local-repo]) :aliases {:framelet alias})]
    (binding [*print-length* nil *print-level* nil *print-meta* false *print-namespace-maps* false]
      ["-Srepro" "-Sdeps" (pr-str data) "-Spath" "-A:framelet"])))

(defn foreign-plan
  "The plan for a map like that of a deps.edn, which was written in origin."
  [origin deps request]
  (resolved (follow (:paths deps) (:deps deps) nil) origin (foreign-arguments deps) request))
