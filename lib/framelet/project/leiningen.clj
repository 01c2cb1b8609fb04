;; project.clj. The classpath comes from `lein classpath`. The file is code, which only Leiningen
;; can evaluate, so it is read here just for what is written out plainly: the folders, which also
;; serve when there is no `lein`, and :jvm-opts. An alias of the command line names a profile.

(ns ^:no-doc framelet.project.leiningen
  (:require [clojure.string :as string]
            [framelet.project.config :as config]
            [framelet.project.tool :as tool]))

(def ^:private default-paths
  {:test-paths ["test"] :source-paths ["src"] :resource-paths ["resources"]})

(defn- read-project
  "The options of the defproject form, or nil if they cannot be had without running it."
  []
  (let [forms (try (map :form (config/read-code "project.clj")) (catch RuntimeException _ nil))
        [_ _ _ & options] (->> (tree-seq seq? seq forms)
                               (filter #(and (seq? %) (= 'defproject (first %))))
                               first)]
    (into {} (map vec) (partition 2 options))))

(defn- profile-maps
  "The maps that a profile stands for. It may be a vector of other profiles."
  [project profile open]
  (cond
    (map? profile) [profile]
    (vector? profile) (mapcat #(profile-maps project % open) profile)
    (and (keyword? profile) (not (open profile)))
    (profile-maps project (get-in project [:profiles profile]) (conj open profile))))

(defn- gathered
  "The items that layers give for key. One that is marked ^:replace hides those before it."
  [layers key]
  (reduce (fn [items layer]
            (let [more (get layer key)]
              (cond
                (not (vector? more)) items
                (:replace (meta more)) more
                :else (into items more))))
          []
          layers))

(defn- libraries [layers]
  (for [dependency (gathered layers :dependencies)
        :when (vector? dependency)
        :let [lib (str (first dependency))]
        :when (not= "org.clojure/clojure" lib)]
    lib))

(defn- files []
  (let [home (or (config/variable "LEIN_HOME") (config/in-home ".lein"))]
    ["project.clj" "profiles.clj" (config/path-in home "profiles.clj")]))

(defn- ask-leiningen [profiles force?]
  (tool/classpath {:name "lein"
                   :arguments (concat (when (seq profiles)
                                        ["with-profile" (string/join "," (map #(str "+" (symbol %)) profiles))])
                                      ["classpath"])
                   :files (files)
                   :force? force?}))

(defn plan [{:keys [purpose aliases force? classpath-given?]}]
  (let [project (read-project)
        profiles (config/alias-names (cond-> (vec aliases) (= :tests purpose) (conj ":test")))
        layers (cons (merge default-paths project) (profile-maps project (into [:provided :dev] profiles) #{}))
        strings #(filterv string? (gathered layers %))
        own-paths (distinct (concat (strings :test-paths) (strings :source-paths) ["dev-resources"]
                                    (strings :resource-paths)))
        answer (when-not classpath-given? (ask-leiningen profiles force?))
        missing (when-not (or answer classpath-given?) (seq (distinct (libraries layers))))]
    (cond-> {:paths (when-not classpath-given? (or answer own-paths))
             :resolved? (some? answer)
             :jvm-options (strings :jvm-opts)}
      missing (assoc :failed? true :advice (tool/advice "lein" "project.clj" missing own-paths))
      (and (= :tests purpose) (not classpath-given?)) (config/with-test-folder (strings :test-paths)))))
