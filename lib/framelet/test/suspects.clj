;; --suspects: ranks forms by which failing and passing tests ran them.

(ns ^:no-doc framelet.test.suspects
  (:require [framelet.test.coverage :as coverage]))

(def ^:private most-listed 10)

(defn- suspicion
  "Ochiai's measure: 1 for a form that every failing test ran, and no other."
  [failures {:keys [failed passed]}]
  (/ failed (Math/sqrt (* failures (+ failed passed)))))

(defn- telling-forms
  "Those that a failing test ran, without one that lies in another which just the same tests ran."
  [forms]
  (let [same-tests? #(and (= (:failed %1) (:failed %2)) (= (:passed %1) (:passed %2)))]
    (first (reduce (fn [[kept around] form]
                     (let [around (drop-while #(<= (:end %) (:start form)) around)]
                       [(cond-> kept (not (same-tests? (first around) form)) (conj form))
                        (cons form around)]))
                   [[] ()]
                   (filter #(and (pos? (:failed %)) (not (:top-level? %))) forms)))))

(defn- outside-tests
  "A test's own body is run by that test alone, which tells nothing."
  [forms tests]
  (let [test-lines (set (map :line tests))
        bodies (filter #(and (:top-level? %) (test-lines (:line %))) (when (seq test-lines) forms))
        by-start (into (sorted-map) (map (juxt :start :end)) (reverse bodies))]
    (remove (fn [{:keys [start]}] (some-> (first (rsubseq by-start <= start)) val (> start))) forms)))

(defn finish
  "Prints the likeliest forms of these files, which are as framelet.test.measures has them."
  [cases files]
  (let [[failing passing] ((juxt filter remove) (comp seq :problems) (filter :test? cases))
        [failures passes] [(count failing) (count passing)]
        by-file (vals (group-by :file failing))
        ranked (->> (for [{:keys [path text forms]} files
                          :when (some (comp pos? :failed) forms)
                          :let [tests (mapcat #(when (coverage/same-file? path (:file (first %))) %) by-file)]
                          form (telling-forms (outside-tests forms tests))]
                      (assoc form :path path :text text))
                    (sort-by (juxt #(- (suspicion failures %)) #(- (:end %) (:start %)))))]
    (println "\nSuspects")
    (doseq [{:keys [path text failed passed] :as form} (take most-listed ranked)]
      (println (str (coverage/form-line path text form)
                    "  (run by " failed " of " failures " failing, " passed " of " passes " passing)")))
    (when (empty? ranked)
      (println (if (zero? failures) "  None: no test failed." "  None: no failing test ran the project's code.")))))
