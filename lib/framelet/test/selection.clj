;; Which tests run, and in what order.
;;
;; A plan is a vector of entries, one for each namespace: {:ns :tests :hook? :target}. :tests has
;; names, and :hook? says that the namespace's test-ns-hook runs in their place. A test's id is
;; "ns/test", and "ns/" stands for all of a namespace.

(ns ^:no-doc framelet.test.selection
  (:require [framelet.base.text :refer [complain]]
            [framelet.test.discovery :as discovery]))

(defn case-id [{:keys [suite name test?]}]
  (str suite "/" (when test? name)))

(defn- filtered? [{:keys [include exclude match]}]
  (some seq [include exclude match]))

(defn- wanted? [{:keys [include exclude match]} v]
  (let [has? #(get (meta v) % (get (meta (:ns (meta v))) %))]
    (and (or (empty? include) (some has? include))
         (not-any? has? exclude)
         (or (empty? match) (some #(re-find % (str (symbol v))) match)))))

(defn choose
  "For a target that has loaded: its :entries, and whether any test was :found? before the filters."
  [options {:keys [only] :as target}]
  (let [found (for [ns (discovery/namespaces-of target)
                    :let [vars (cond->> (discovery/tests-of ns)
                                 only (filter #(= only (str (:name (meta %))))))
                          hook? (and (not only) (some? (discovery/hook-of ns)))]
                    :when (or hook? (seq vars))]
                {:ns (str ns)
                 :target (dissoc target :only)
                 :tests (into [] (comp (filter #(wanted? options %)) (map (comp str :name meta))) vars)
                 :source-order (when only (mapv (comp str :name meta) (discovery/tests-of ns)))
                 :hook? (and hook? (not (filtered? options)))})]
    {:found? (some? (seq found))
     :entries (filterv #(or (:hook? %) (seq (:tests %))) found)}))

(defn narrowed
  "The part of a plan whose ids satisfy wanted?. A hook runs whole, or not at all."
  [plan wanted?]
  (vec (for [{:keys [ns tests hook?] :as entry} plan
             :let [whole? (wanted? (str ns "/"))
                   kept (filterv #(or whole? (wanted? (str ns "/" %))) tests)]
             :when (or (seq kept) (and hook? whole?))]
         (cond-> entry (not hook?) (assoc :tests kept)))))

(defn in-order
  "With a seed, two tests come in the same order whichever others are chosen."
  [plan seed]
  (if seed
    (let [rank #(hash [seed %])]
      (mapv #(update % :tests (comp vec (partial sort-by rank))) (sort-by (comp rank :ns) plan)))
    plan))

(defn- merged [entries]
  (let [by-ns (group-by :ns entries)]
    (vec (for [ns (distinct (map :ns entries))
               :let [[entry & others :as same] (by-ns ns)
                     tests (distinct (mapcat :tests same))]]
           (cond-> entry
             others (assoc :tests (filterv (set tests) (or (some :source-order same) tests))
                           :hook? (boolean (some :hook? same))))))))

(defn- complain-of-none [operand]
  (complain "no tests found"
            (if operand
              (str " for " operand (some->> (discovery/why-none operand) (str ". ")))
              ". They belong under test/, or in files named *_test.clj on the classpath.")))

(defn plan
  "The :plan for the operands, or with none for the project. (choose target) is as in
  framelet.test.runner. :complete? is false, after a complaint, if an operand or the filters leave no test."
  [operands choose]
  (let [outcomes (mapv (fn [operand] [operand (mapv choose (discovery/targets operand))])
                       (or (seq operands) [nil]))
        barren (for [[operand chosen] outcomes :when (every? #(false? (:found? %)) chosen)] operand)
        chosen (mapcat second outcomes)
        entries (merged (mapcat :entries chosen))
        all-filtered? (and (empty? entries) (empty? barren) (every? some? chosen))]
    (run! complain-of-none barren)
    (when all-filtered?
      (complain "no test is left by --include, --exclude and --match."))
    {:plan entries
     :complete? (and (empty? barren) (not all-filtered?))}))
