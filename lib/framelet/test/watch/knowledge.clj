;; What --watch knows about a project, and what it concludes from a change to its files.
;;
;;   :outlines  from the path of each source that was loaded to its outline
;;   :entries   from the name of each namespace of tests to its entry of the plan
;;   :uses      from the id of a test (see framelet.test.selection) to the ids of the forms that it ran
;;              and the paths that it read, in one set. Those of all loading are under :loading.
;;   :written   the paths that tests have written
;;   :due       the ids of the tests that have failed, or have not run since a change affected them
;;   :stale     the paths of the sources that have not been loaded since a change affected them
;;   :all?      whether all must be loaded and run anew. :resets counts the changes that have said so.

(ns ^:no-doc framelet.test.watch.knowledge
  (:require [framelet.test.discovery :as discovery]
            [framelet.test.selection :as selection]
            [framelet.test.watch.impact :as impact]
            [framelet.test.watch.outline :as outline])
  (:import [java.io File]))

(def nothing {:outlines {} :entries {} :uses {} :written #{} :due #{} :stale #{} :all? true})

(defn with-texts
  "Keeps the text of the sources that have no outline, as it is before a run. Else a save just after the
  run would be taken for what had been loaded."
  [known paths]
  (assoc known :texts (into {}
                            (comp (filter discovery/source-name?)
                                  (remove (:outlines known))
                                  (keep #(try [% (slurp %)] (catch java.io.IOException _ nil))))
                            paths)))

(defn- read-outline [path]
  (outline/of-text path (slurp path)))

;;; Learning from a run

(defn- with-outlines [known cases]
  (reduce (fn [known path]
            (if (contains? (:outlines known) path)
              known
              (try (assoc-in known [:outlines path] (outline/of-text path (or (get (:texts known) path) (slurp path))))
                   (catch Exception _ (assoc known :all? true)))))
          known
          (distinct (mapcat #(map first (:functions (:trace %))) cases))))

(defn- used-by
  "Loading runs each top-level form, which says nothing: only the functions inside them count there."
  [outlines {:keys [trace]} loading?]
  (into (set (:read trace))
        (for [[path offsets] (:functions trace)
              offset offsets
              :let [form (outline/form-at (outlines path) offset)]
              :when (and form (not (and loading? (= offset (:start form)))))]
          (:id form))))

(defn- note-case [{:keys [outlines] :as known} {:keys [name test? problems trace] :as done}]
  (let [loading? (and (not test?) (= "loading" name))
        id (selection/case-id done)
        used (used-by outlines done loading?)]
    (cond-> (update known :written into (:written trace))
      test? (assoc-in [:uses id] used)
      ;; Only some of the tests may have run, so the earlier uses still count.
      (not test?) (update-in [:uses (if loading? :loading id)] (fnil into #{}) used)
      (not loading?) (update :due (if (seq problems) conj disj) id)
      (and loading? (seq problems)) (assoc :all? true))))

(defn after-run
  "entries are all that were loaded, and plan those tests of them that were to run."
  [known entries plan cases]
  (let [known (assoc known
                     :all? false
                     :stale #{}
                     :due (into #{} (for [{:keys [ns tests]} plan, test tests] (str ns "/" test)))
                     :entries (into (:entries known) (map (juxt :ns identity)) entries))]
    (reduce note-case (dissoc (with-outlines known cases) :texts) cases)))

;;; Concluding from changes

(defn all-anew [known]
  (assoc known :all? true :resets (inc (:resets known 0))))

(defn- users-of [{:keys [uses]} things]
  (let [things (set things)]
    (for [[id used] uses
          :when (if (< (count things) (count used)) (some used things) (some things used))]
      id)))

(defn- after-edits
  "A method is called without being mentioned, so if loading has run one, it may have left its result anywhere."
  [{:keys [outlines uses] :as known} edited]
  (let [affected (impact/affected-forms outlines edited)]
    (if (or (nil? affected) (some #(and (:method? %) (contains? (:loading uses) (:id %))) affected))
      (assoc known :all? true)
      (-> known
          (update :due into (remove #{:loading}) (users-of known (map :id affected)))
          (update :stale into (map :path) affected)))))

(defn- after-source-change [known path]
  (let [old (get-in known [:outlines path])
        new (when (.isFile (File. path)) (read-outline path))]
    (cond
      (nil? new) (-> known (update :outlines dissoc path) (assoc :all? true))
      (= (:text old) (:text new)) known
      :else (-> (assoc-in known [:outlines path] new)
                (update :stale conj path)
                (after-edits (impact/edited-forms old new))))))

(defn- after-data-change
  "The tests that read the file run again, and so do those that share state with them."
  [{:keys [outlines uses] :as known} path]
  (let [readers (remove #{:loading} (users-of known [path (.getParent (File. path))]))
        used (into #{} (mapcat uses) readers)
        keepers (filter (every-pred (comp used :id) (impact/state-test outlines))
                        (when (seq readers) (mapcat :forms (vals outlines))))]
    (if (contains? (:loading uses) path)
      (all-anew known)
      (cond-> (update known :due into readers) (seq keepers) (after-edits keepers)))))

(defn after-change
  "Throws if a source can no longer be read. new? says that the file has come or gone on the classpath."
  [known path new?]
  (cond
    (contains? (:outlines known) path) (after-source-change known path)
    (contains? (:written known) path) known
    (or new? (and (discovery/source-name? path) (.isFile (File. path)) (discovery/may-hold-tests? (File. path))))
    (all-anew known)
    :else (after-data-change known path)))

(defn used-paths [{:keys [uses outlines]}]
  (into (set (keys outlines)) (comp cat (filter string?)) (vals uses)))

(defn targets
  "What a fresh process must load for the due tests to run as they would among all, or nil if that is
  all. Sources come first, and then the targets of the tests."
  [{:keys [outlines entries uses due stale all?]}]
  (let [ran (for [id due, used (uses id) :when (vector? used)] (first used))
        acting (for [[path outline] outlines :when (outline/acts-on-loading? outline)] path)
        names (map (comp :ns outlines) (sort (distinct (concat stale ran acting))))
        due-names (map #(re-find #"^[^/]*" %) due)]
    (when-not (or all? (some nil? names))
      (let [{tests true sources false} (group-by #(contains? entries %) (distinct (concat names due-names)))]
        {:sources (map (fn [name] {:ns name}) sources)
         :tests (distinct (map (comp :target entries) (sort tests)))}))))

(defn due?
  "A test that has never run is due as well."
  [{:keys [due uses]} id]
  (or (contains? due id) (not (contains? uses id))))
