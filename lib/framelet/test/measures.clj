;; What ran of the project's files, for coverage and suspects. debug/control/coverage.c measures it.
;;
;; A file is {:path :text :forms :branches}. A form is {:start :end :run? :failed :passed :top-level?},
;; with offsets into the text, and the numbers of failing and passing tests that ran it. A branch has
;; the offsets of the form that chooses it, and its :number there.

(ns ^:no-doc framelet.test.measures
  (:require [framelet.base.text :refer [with-positions]]
            [framelet.test.discovery :as discovery])
  (:import [java.io File]))

(def ^:private choosers
  "The forms whose branches a programmer wrote. Others, such as doseq, only expand to some."
  #{"and" "case" "cond" "cond->" "cond->>" "condp" "if" "if-let" "if-not" "if-some" "or" "some->" "some->>"
    "when" "when-first" "when-let" "when-not" "when-some"})

(defn observer
  "Only suspects need to know about each test, and they may lie in a file of tests."
  [{:keys [suspects?]}]
  (let [wanted? (if suspects? discovery/project-file? discovery/project-source?)]
    (framelet.rt.debug/start-coverage! false #(wanted? (File. %)))
    (when suspects?
      {:begin (fn [_] (framelet.rt.debug/tally-coverage! nil))
       :end (fn [{:keys [test?]} failed?]
              (framelet.rt.debug/tally-coverage! (when test? (if failed? :failed :passed))))})))

(defn- literal-forms
  "A literal has no span, yet it is often a whole branch. So those inside one list are matched, in
  order, with that list's items."
  [text literals]
  (for [[[start end] in-list] (group-by (juxt :start :end) literals)
        :when (= \( (get text start))
        :let [items (group-by :form (try (framelet.rt/skim "" (subs text (inc start) (dec end)))
                                         (catch RuntimeException _ nil)))]
        [literal same] (group-by :form in-list)
        :when (= (count same) (count (items literal)))
        [row item] (map vector same (items literal))]
    (-> row (dissoc :form) (assoc :start (+ start 1 (:start item)) :end (+ start 1 (:end item))))))

(defn- written-choice? [text {:keys [start end]}]
  (choosers (second (re-find #"^#?\(\s*(?:[\w.-]+/)?([^\s(\[]+)" (subs text start (min end (+ start 40)))))))

(defn- merge-copies
  "One form may be compiled several times: by a macro, by loading its file again, or in each worker."
  [combine rows]
  (let [same? #(and (= (:start %1) (:start %2)) (= (:end %1) (:end %2)) (= (:number %1) (:number %2)))
        order #(cond (not= (:start %1) (:start %2)) (< (:start %1) (:start %2))
                     (not= (:end %1) (:end %2)) (> (:end %1) (:end %2))
                     :else (< (:number %1 0) (:number %2 0)))]
    (reduce (fn [merged row]
              (let [last-row (peek merged)]
                (if (same? last-row row)
                  (conj (pop merged) (assoc row
                                            :run? (or (:run? row) (:run? last-row))
                                            :top-level? (or (:top-level? row) (:top-level? last-row))
                                            :failed (combine (:failed row) (:failed last-row))
                                            :passed (combine (:passed row) (:passed last-row))))
                  (conj merged row))))
            []
            (sort order rows))))

(defn take-all
  "The files, as this process has measured them."
  []
  (vec (for [[path {:keys [text forms literals branches]}] (framelet.rt.debug/covered-files)]
         {:path path
          :text text
          :forms (merge-copies max (concat forms (literal-forms text literals)))
          :branches (merge-copies max (filter #(written-choice? text %) branches))})))

(defn combined
  "The files of several processes as one list, in which each form and branch has a :line and :column."
  [measures]
  (for [[path copies] (sort-by key (group-by :path (apply concat measures)))
        :let [text (:text (first copies))
              rows #(with-positions text (if (next copies) (merge-copies + (mapcat % copies)) (% (first copies))))]]
    {:path path :text text :forms (rows :forms) :branches (rows :branches)}))
