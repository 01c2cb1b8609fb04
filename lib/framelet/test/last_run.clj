;; The ids of the tests that failed when they last ran, kept for --failed in the user's cache.

(ns ^:no-doc framelet.test.last-run
  (:require [clojure.edn :as edn]
            [framelet.base.files :as files]
            [framelet.test.selection :as selection])
  (:import [java.io IOException]))

(def ^:private file-kind {:name "a list of tests" :start #"\{"})

(defn- project []
  (System/getProperty "user.dir"))

(defn- cache-file []
  (files/in-cache (format "failed-%08x.edn" (bit-and (hash (project)) 0xffffffff))))

(defn failed []
  (let [file (cache-file)
        saved (when (.canRead file) (edn/read-string (slurp file)))]
    (set (when (= (project) (:project saved)) (:failed saved)))))

(defn update-ids
  "The ids that stand as failed after these cases. A namespace that would not load stays until its
  tests have run."
  [ids cases]
  (let [passed (for [{:keys [name test? problems] :as done} cases
                     :when (and (empty? problems) (or test? (= "fixtures" name)))]
                 (selection/case-id done))]
    (into (reduce disj ids passed) (comp (filter (comp seq :problems)) (map selection/case-id)) cases)))

(defn remember! [cases]
  (let [before (failed)
        after (update-ids before cases)]
    (when (not= before after)
      (try
        (.mkdirs (.getParentFile (cache-file)))
        (files/save (cache-file) file-kind (pr-str {:project (project) :failed (vec (sort after))}))
        ;; Without a cache, --failed knows of no failure, and runs everything.
        (catch IOException _ nil)))))
