;; The patches that are in force, and the way from one set of them to another.
;;
;; A source's text is always its original with each patch applied in turn. So applying and reverting
;; are one operation: work out that text for the new set, and update what is loaded.

(ns framelet.patch.state
  (:require [framelet.patch.forms :as forms]
            [framelet.patch.live :as live]
            [framelet.patch.parse :as parse]
            [framelet.patch.sources :as sources]))

(def patches
  "An atom of the vector of patches in force, the oldest first."
  (atom []))

(def used
  "An atom of the set of patches that have changed a source."
  (atom #{}))

(defn- text-to-load [source]
  (let [result (sources/patched source @patches)]
    (swap! used into (:used result))
    (:text result)))

(defn- load-library-source!
  "Parts of the built-in library never load as text, so a patch updates their compiled form."
  [{:keys [text] :as source}]
  (some-> (forms/declared-namespace text) require)
  source)

(defn- canonical [path]
  (.getCanonicalPath (java.io.File. path)))

(defn- loaded-sources
  "Those that the patch is for, each once though it was loaded by several paths."
  [patch]
  (->> (vals (framelet.rt.compiler/loaded-sources))
       (filter #(sources/touches? patch %))
       (group-by (comp canonical :name))
       (sort-by key)
       (map (comp first val))))

(defn- switch! [patch wanted]
  (let [before @patches
        findable (sources/findable patch)
        loaded (concat (map load-library-source! (filter :library? findable))
                       (loaded-sources patch))
        ;; A file that is deleted loses its definitions. One that is renamed keeps them.
        moved? (fn [source] (some #(and (:moves %) (sources/touches? {:changes [%]} source)) (:changes patch)))
        steps (vec (for [source loaded
                         :let [after (or (:text (sources/patched source wanted)) (when-not (moved? source) ""))]
                         :when after]
                     {:source source :before (:text (sources/patched source before)) :after after}))
        switched? (volatile! false)]
    ;; A misfit in a source that has yet to load is better found now.
    (doseq [source findable :when (not (contains? (framelet.rt.compiler/loaded-sources) (:name source)))]
      (sources/patched source wanted))
    (framelet.rt.compiler/filter-sources! text-to-load)
    (reset! patches wanted)
    (try
      (let [defined (if (seq steps) (live/update! steps) [])]
        (when (seq steps)
          (swap! used conj patch))
        (vreset! switched? true)
        defined)
      (finally
        (when-not @switched?
          (reset! patches before))))))

(defn- in-force [path]
  (first (filter #(= (canonical path) (:file %)) @patches)))

(defn add!
  "Puts the patch at path in force. scripts are paths that may be loaded later."
  [path scripts]
  (locking patches
    (when (in-force path)
      (parse/refuse path nil "it is applied already"))
    (let [patch (assoc (parse/read-patch path) :file (canonical path))]
      (when-not (sources/may-match? patch scripts)
        (parse/refuse path nil (sources/unmatched-message patch)))
      (switch! patch (conj @patches patch)))))

(defn remove! [path]
  (locking patches
    (let [patch (or (in-force path) (parse/refuse path nil "it is not applied"))]
      (switch! patch (filterv #(not (identical? patch %)) @patches)))))
