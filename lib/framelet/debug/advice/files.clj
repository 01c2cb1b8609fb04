;; Advice for a file that is not there: a near name, or what a script's name may have meant.

(ns framelet.debug.advice.files
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [framelet.debug.advice.nearness :refer [did-you-mean nearest]]))

(def ^:private most-neighbours "Keeps a report quick in a huge folder." 2000)

(defn- near-paths [path]
  (let [file (io/file path)
        folder (.getParent file)
        neighbours (take most-neighbours (.list (io/file (or folder "."))))]
    (map #(str (io/file folder %))
         (or (some-> (some #{(str (.getName file) ".clj")} neighbours) list)
             (nearest (.getName file) neighbours)))))

(defn- for-script [word]
  (cond
    (framelet.rt.host/resource-text (str (string/replace (munge word) "." "/") ".clj"))
    [(str "To run that namespace, use `framelet -m " word "`.")]

    (re-matches #"[a-z-]+" word)
    [(str "Nor is `" word "` a subcommand: `framelet --help` lists them.")]))

(defn for-missing
  "For a FileNotFoundException."
  [e]
  (when-let [[_ path] (re-matches #"(.+) \(No such file or directory\)" (str (ex-message e)))]
    (or (did-you-mean (near-paths path))
        (when (and (= path (first (framelet.rt.host/option-values "operands")))
                   (nil? (framelet.rt.debug/error-place e)))
          (for-script path)))))
