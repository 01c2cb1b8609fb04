;; The files that --watch watches, and their changes as editors make them.

(ns ^:no-doc framelet.test.watch.files
  (:require [clojure.string :as string]
            [framelet.test.discovery :as discovery])
  (:import [java.io File]))

;; An editor may save by renaming the old file away and then writing a new one, and a tool may write many files.
(def ^:private quiet-ms 5)
(def ^:private missing-file-patience-ms 60)

(def ^:private editors-own #"[.#].*|.*(?:~|\.sw.|\.tmp|\.bak|\.orig|___jb_\w+___)|\d+")

(def ^:private listed "What watch-classpath! last gave." (atom #{}))

(defn- scan!
  "Watches a folder and those below it, and gives the paths of their files."
  [seen folder]
  (let [path (.getCanonicalPath folder)]
    (when-not (contains? @seen path)
      (vswap! seen conj path)
      (framelet.rt.debug/watch-folder! path)
      (into [] (comp (remove discovery/hidden?)
                     (remove #(re-matches editors-own (.getName %)))
                     (mapcat #(if (.isDirectory %) (scan! seen %) [(.getCanonicalPath %)])))
            (.listFiles folder)))))

(defn watch-classpath!
  "Gives the set of the files in the classpath's folders and in those that are named. The current folder
  may hold anything, so only its sources count."
  [operands]
  (framelet.rt.debug/watch-folder! (.getCanonicalPath (File. ".")))
  (let [named (filter #(.isDirectory %) (map #(File. %) operands))
        [current others] ((juxt filter remove) #(= "." (str %)) (concat (discovery/classpath-folders) named))
        seen (volatile! #{})
        files (into #{} (mapcat #(scan! seen %)) others)]
    (reset! listed (into files (comp (mapcat #(scan! seen %)) (filter discovery/source-name?)) current))))

(defn watch-paths!
  "Watches the folders of these files, apart from the system's own."
  [paths]
  (->> (remove #(re-find #"^/(?:proc|sys|dev|etc|usr|run)(?:/|$)" %) paths)
       (into #{} (map #(if (.isDirectory (File. %)) % (.getParent (File. %)))))
       (remove nil?)
       (run! framelet.rt.debug/watch-folder!)))

(defn await-changes
  "Waits for a save, and gives the set of the paths that it touched. nil stands for any path."
  []
  (loop [paths #{}, wait-ms -1]
    (if-let [more (framelet.rt.debug/await-file-changes wait-ms)]
      (let [paths (into paths (remove #(and % (re-matches editors-own (.getName (File. %))))) more)
            missing? (some #(and (contains? @listed %) (zero? (.length (File. %)))) paths)]
        (recur paths (cond (empty? paths) -1, missing? missing-file-patience-ms, :else quiet-ms)))
      (if (seq paths) paths (recur paths -1)))))

(defn project-description?
  "Whether a file says what is on the classpath."
  [path]
  (some #(string/ends-with? path %) ["/deps.edn" "/project.clj" "/bb.edn"]))
