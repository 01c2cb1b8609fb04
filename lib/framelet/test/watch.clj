;; --watch: runs the tests, and after each save those that it can affect.
;;
;; Every run has a fresh worker, so nothing that was deleted or renamed lingers. It loads only what its
;; tests need, and has loaded the project's dependencies while it waited for the save.

(ns ^:no-doc framelet.test.watch
  (:require [clojure.string :as string]
            [framelet.test.discovery :as discovery]
            [framelet.test.last-run :as last-run]
            [framelet.test.report :as report]
            [framelet.test.results :as results]
            [framelet.test.selection :as selection]
            [framelet.test.watch.files :as files]
            [framelet.test.watch.knowledge :as knowledge]
            [framelet.test.workers :as workers])
  (:import [java.io File]
           [java.util.concurrent LinkedBlockingQueue]))

(def ^:private most-names-shown 5)

;;; Workers

(defn- standby
  "A worker that loads the dependencies now. Code that is loaded as it starts could go stale meanwhile."
  [{:keys [libs untraced?]}]
  (if untraced?
    (delay (workers/start))
    (let [worker (workers/start)]
      (future (workers/ask worker {:op "preload" :libs libs} (constantly nil))
              worker))))

(defn- engage! [{:keys [running]} worker]
  (reset! running {:worker worker})
  worker)

(defn- superseded? [{:keys [running]}]
  (:superseded? @running))

(defn- listen!
  "Queues the changes. One to a source makes the run in progress pointless."
  [{:keys [changes running]}]
  (doto (Thread. (fn []
                   (let [paths (files/await-changes)]
                     (when (some #(or (nil? %) (discovery/source-name? %)) paths)
                       (let [[{:keys [worker superseded?]}] (swap-vals! running #(some-> % (assoc :superseded? true)))]
                         (when (and worker (not superseded?))
                           (workers/interrupt! worker))))
                     ;; Only now, or the run that this change starts could be the one that is ended.
                     (.put changes paths))
                   (recur))
                 "framelet file changes")
    (.setDaemon true)
    (.start)))

;;; One run

(defn- run-plan
  "If a test ends its worker, the others stay due."
  [{:keys [options] :as watch} worker results emit plan]
  (results/expect! results plan)
  (doseq [entry (selection/in-order plan (:seed options))
          :while (not (or (superseded? watch) (workers/ended? worker)))]
    (workers/run-entry worker entry emit)))

(defn- load-all [{:keys [operands]} worker emit]
  (let [{:keys [plan]} (selection/plan operands #(workers/ask worker {:op "choose" :target %} emit))]
    {:entries plan :plan plan}))

(defn- load-some
  "nil if anything fails to load, for it may only need something that was left out."
  [{:keys [operands]} known worker emit {:keys [sources tests]}]
  (let [events (atom [])
        choose #(workers/ask worker {:op "choose" :target %} (partial swap! events conj))
        chosen (into (mapv #(some-> (choose %) (dissoc :entries)) sources) (map choose) tests)
        ;; An operand such as ns/test leaves out the rest of its namespace.
        named-only? (some #(and (string/includes? % "/") (not (.exists (File. %)))) operands)
        entries (mapcat :entries chosen)
        wanted? #(and (knowledge/due? known %) (or (not named-only?) (contains? (:uses known) %)))]
    (when (and (every? some? chosen) (not-any? :problem @events))
      (run! emit @events)
      {:entries entries :plan (selection/narrowed entries wanted?)})))

(defn- run-due
  "Gives what is known afterwards."
  [{:keys [options] :as watch} known worker]
  (let [results (results/new-results options)
        emit #(when-not (superseded? watch) (results/take! results %))
        partly (some->> (knowledge/targets known) (load-some watch known (engage! watch worker) emit))
        restart? (and (not partly) (knowledge/targets known) (not (superseded? watch)))
        worker (if restart? (do (workers/stop! worker) (workers/start)) worker)
        {:keys [entries plan]} (or partly (when-not (superseded? watch) (load-all watch (engage! watch worker) emit)))
        _ (run-plan watch worker results emit plan)
        dependencies (when-not partly (workers/ask worker {:op "dependencies"} emit))
        cut-short? (workers/ended? worker)
        [{:keys [superseded?]}] (reset-vals! (:running watch) nil)]
    (results/close! results)
    (cond
      superseded? nil
      (and partly (empty? plan)) (println "No test is affected.")
      :else (results/summarize results))
    (flush)
    (workers/stop! worker)
    (if superseded?
      known
      (let [before (if partly known (merge knowledge/nothing (select-keys known [:outlines :texts :written])))]
        (last-run/remember! (results/cases results))
        (cond-> (knowledge/after-run before entries plan (results/cases results))
          (not partly) (assoc :dependencies dependencies)
          (or (and cut-short? (not partly)) (:untraced? dependencies)) (assoc :all? true))))))

(defn- report-unreadable [{:keys [options]} path error]
  (let [results (results/new-results options)
        subject (str "loading " (discovery/path-of path))]
    (results/take! results {:event :problem
                            :counts {:error 1}
                            :problem (report/problem {:type :error :actual error} nil subject)})
    (results/close! results)
    (results/summarize results)))

;;; Waiting

(defn- take-changes [{:keys [changes]}]
  (into (.take changes) cat (take-while some? (repeatedly #(.poll changes)))))

(defn- after-changes
  "Takes in what has changed. A source that cannot be read is kept under :unreadable, with its error."
  [{:keys [operands]} {:keys [listing unreadable] :as known} paths]
  (let [folder? #(and % (.isDirectory (File. %)))
        rescan? (some #(or (nil? %) (folder? %) (not= (contains? listing %) (.isFile (File. %)))
                           (not (.exists (File. %))))
                      paths)
        new-listing (if rescan? (files/watch-classpath! operands) listing)
        come-or-gone (when rescan? (into (set (remove listing new-listing)) (remove new-listing listing)))
        any? (some #(or (nil? %) (files/project-description? %)) paths)]
    (reduce (fn [known path]
              (try (knowledge/after-change known path (contains? come-or-gone path))
                   (catch Exception error (assoc-in known [:unreadable path] error))))
            (cond-> (assoc known :listing new-listing :unreadable nil)
              any? (-> knowledge/all-anew (assoc :outlines {} :dependencies {:untraced? true})))
            (distinct (concat (remove nil? paths) come-or-gone (keys unreadable))))))

(defn- announce [paths]
  (let [[shown more] (split-at most-names-shown (sort (map discovery/path-of paths)))]
    (println (framelet.rt/harmless-text
              (str "\nChanged: " (string/join ", " shown) (when (seq more) (str " and " (count more) " more")))
              false))))

(defn- await-work
  "Waits until a change matters, and gives what is known then."
  [watch known]
  (let [paths (take-changes watch)
        ;; Without those that failed before, it shows whether this change affects any.
        after (after-changes watch (assoc known :due #{}) paths)
        matters? (or (seq (:due after)) (:unreadable after) (:unreadable known) (:interrupted? known)
                     (and (:all? known) (some #(and ((:listing after) %) (not ((:written known) %))) paths))
                     (some #(not (identical? (% known) (% after))) [:outlines :resets :all?]))
        after (update after :due into (:due known))]
    (when matters?
      (announce (filter #(and % (or (.exists (File. %)) (contains? (:listing known) %))) paths)))
    (when-let [[path error] (first (:unreadable after))]
      (report-unreadable watch path error))
    (if (and matters? (not (:unreadable after)))
      after
      (recur watch after))))

(defn run
  "Never returns."
  [options operands]
  (let [watch {:options options :operands operands :changes (LinkedBlockingQueue.) :running (atom nil)}
        listing (files/watch-classpath! operands)]
    (listen! watch)
    (loop [known (assoc knowledge/nothing :listing listing), worker (workers/start)]
      (let [known (cond-> known (:all? known) (knowledge/with-texts (:listing known)))
            after (run-due watch known worker)
            after (merge (select-keys known [:listing :dependencies])
                         after
                         {:interrupted? (identical? after known)})
            waiting (standby (:dependencies after))]
        (files/watch-paths! (knowledge/used-paths after))
        (let [due (await-work watch after)]
          (recur due (if (= (:dependencies due) (:dependencies after))
                       @waiting
                       (do (workers/stop! @waiting) (workers/start)))))))))
