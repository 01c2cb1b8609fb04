;; bb.edn's paths and dependencies, and the aliases that babashka gives its scripts.

(ns ^:no-doc framelet.project.babashka
  (:require [framelet.project.config :as config]
            [framelet.project.deps :as deps])
  (:import [java.io File]))

(defn config-file
  "The path of the bb.edn beside the script, or else of the current folder's, or nil."
  [{:keys [script]}]
  (->> [(some-> script File. .getParent (config/path-in "bb.edn")) "bb.edn"]
       (filter #(some-> % config/file?))
       first))

(defn read-config
  "The map of a bb.edn as {:form :text}. Its tasks are code, so it is more than EDN."
  [path]
  (update (first (config/read-code path)) :form #(deps/checked path %)))

(defn- seen-from-here [settings folder]
  (let [place #(config/path-in folder %)]
    (-> settings
        (update :paths #(mapv place %))
        (update :deps update-vals #(cond-> % (:local/root %) (update :local/root place))))))

(defn plan [{:keys [purpose classpath-given?] :as request}]
  (let [path (config-file request)
        settings (merge {:paths ["src" "."]} (:form (read-config path)))]
    (System/setProperty "babashka.config" (.getAbsolutePath (File. path)))
    (cond-> (deps/foreign-plan path (seen-from-here settings (.getParent (File. path))) request)
      (and (= :tests purpose) (not classpath-given?)) (config/with-test-folder []))))

(defn add-dependencies!
  "Adds the :paths and :deps of a map like a deps.edn to the running program's classpath."
  [origin settings]
  (let [{:keys [paths failed? advice]} (deps/foreign-plan origin (deps/checked origin settings) nil)]
    (when failed?
      (config/refuse "A dependency is missing." advice))
    (framelet.rt.host/add-to-classpath! paths)))

(def ^:private default-aliases
  '{async clojure.core.async, bencode bencode.core, csv clojure.data.csv, curl babashka.curl
    deps babashka.deps, edn clojure.edn, fs babashka.fs, http babashka.http-client, io clojure.java.io
    json cheshire.core, set clojure.set, shell clojure.java.shell, str clojure.string
    tools.cli clojure.tools.cli, transit cognitect.transit, xml clojure.data.xml, yaml clj-yaml.core})

(defn give-aliases!
  "Gives the current namespace babashka's aliases. The compiler requires each at its first use."
  []
  (alter-meta! *ns* assoc :framelet/default-aliases default-aliases))
