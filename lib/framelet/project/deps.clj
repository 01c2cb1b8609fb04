(ns ^:no-doc framelet.project.deps
  "Works out the default classpath from the deps.edn of the current folder.

  Paths and :local/root dependencies are followed here. Any other dependency needs the Clojure CLI,
  whose answer is cached until a deps.edn changes."
  (:require [clojure.edn :as edn]
            [clojure.string :as str])
  (:import [java.io File]))

(def ^:private built-in-libs
  '#{org.clojure/clojure org.clojure/spec.alpha org.clojure/core.specs.alpha})

(defn- file-in [folder path]
  (if (or (nil? folder) (.isAbsolute (File. path)))
    (File. path)
    (File. folder path)))

(defn- read-deps [file]
  (let [in (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. (slurp file)))
        deps (try
               (edn/read {:eof {} :default tagged-literal} in)
               (catch Exception e
                 (throw (RuntimeException. (str "Cannot read " file ", at line " (.getLineNumber in)
                                                ": " (ex-message (or (ex-cause e) e)))))))]
    (when-not (and (map? deps)
                   ((some-fn nil? map?) (:deps deps))
                   ((some-fn nil? sequential?) (:paths deps)))
      (throw (RuntimeException.
              (str file " must hold a map whose :paths is a vector and whose :deps is a map"))))
    deps))

(defn- own-paths
  "A keyword among the paths names an alias that lists more of them."
  [deps]
  (->> (:paths deps ["src"])
       (mapcat #(if (keyword? %) (get-in deps [:aliases %]) [%]))
       (map str)))

(declare add-dependency)

(defn- add-project
  "Adds the project in folder, or for nil the current one, to what has been found so far."
  [found folder]
  (let [file (file-in folder "deps.edn")
        place (.getCanonicalPath file)]
    (if (contains? (:projects found) place)
      found
      (let [deps (if (.isFile file) (read-deps file) {})]
        (reduce #(add-dependency %1 folder %2)
                (-> found
                    (assoc-in [:projects place] deps)
                    (update :paths into (map #(str (file-in folder %)) (own-paths deps))))
                (:deps deps))))))

(defn- add-dependency [found folder [lib coordinate]]
  (let [root (some->> (:local/root coordinate) str (file-in folder))]
    (cond
      (built-in-libs lib) found
      (nil? root) (update found :remote conj lib)
      (.isFile root) (update found :paths conj (str root))
      (.isDirectory root) (add-project found root)
      :else (update found :absent conj root))))

(defn- cache-file []
  (let [home (or (not-empty (System/getenv "XDG_CACHE_HOME"))
                 (str (System/getProperty "user.home") "/.cache"))]
    (File. (format "%s/framelet/classpath-%08x.edn"
                   home
                   (bit-and (hash (System/getProperty "user.dir")) 0xffffffff)))))

(defn- cached-paths [stamp]
  (let [cached (try (edn/read-string (slurp (cache-file))) (catch Exception _ nil))]
    (when (and (= stamp (:stamp cached))
               (every? #(.exists (File. %)) (filter #(str/ends-with? % ".jar") (:paths cached))))
      (:paths cached))))

(defn- ask-clojure-cli
  "Gives nil if the tool is missing or fails."
  []
  (let [{:keys [exit out]} (try ((requiring-resolve 'clojure.java.shell/sh) "clojure" "-Spath")
                                (catch java.io.IOException _ nil))]
    (when (and (= 0 exit) (not (str/blank? out)))
      (str/split (last (str/split-lines out)) #":"))))

(defn- remember! [stamp paths]
  (try
    (.mkdirs (.getParentFile (cache-file)))
    (spit (cache-file) {:stamp stamp :paths paths})
    ;; Without a cache the tool is just asked again.
    (catch java.io.IOException _ nil)))

(defn- resolved-paths [projects]
  (let [stamp (pr-str projects)]
    (or (cached-paths stamp)
        (when-let [paths (ask-clojure-cli)]
          (remember! stamp paths)
          paths))))

(defn- advice [{:keys [paths remote absent]}]
  (str (when (seq absent)
         (str " deps.edn names a :local/root that does not exist: " (str/join ", " absent) "."))
       (when (seq remote)
         (str " deps.edn needs " (str/join ", " (sort-by str remote))
              ", and `clojure -Spath` could not supply that. Install the Clojure CLI, or pass"
              " the jars yourself: -cp " (str/join ":" paths) ":FILE.jar"))))

(defn project-classpath
  "Gives :paths, the folders and jars, and :advice for when a namespace is not found in them."
  []
  (let [found (add-project {:projects {} :paths [] :remote #{} :absent []} nil)]
    (if-let [paths (and (seq (:remote found)) (resolved-paths (:projects found)))]
      {:paths paths}
      {:paths (distinct (:paths found)) :advice (advice found)})))
