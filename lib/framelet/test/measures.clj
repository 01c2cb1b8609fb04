;; What ran of the project's files, for coverage and suspects. debug/control/coverage.c measures it.
;;
;; A file is {:path :text :forms :branches}. A form is {:start :end :line :run? :failed :passed :top-level?},
;; with offsets into the text, and the numbers of failing and passing tests that ran it. A branch has
;; the place of the form that chooses it, and its :number there. Both are in the order of the text.

(ns ^:no-doc framelet.test.measures
  (:require [framelet.test.discovery :as discovery])
  (:import [java.io File]))

(def ^:private choosers
  "The forms whose branches a programmer wrote. Others, such as doseq, only expand to some."
  #{"and" "case" "cond" "cond->" "cond->>" "condp" "if" "if-let" "if-not" "if-some" "or" "some->" "some->>"
    "when" "when-first" "when-let" "when-not" "when-some"})

(defn observer
  "Only suspects need to know about each test, and they may lie in a file of tests."
  [{:keys [suspects?]}]
  (let [wanted? (if suspects? discovery/project-file? (discovery/source-test))]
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

(defn take-all
  "The files, as this process has measured them; or only those that a failing test ran. One form may have
  been compiled several times: by a macro, or by loading its file again."
  [only-failed?]
  (framelet.rt.debug/covered-files
   only-failed?
   (fn [path {:keys [text forms literals branches]}]
     {:path path
      :text text
      :forms (framelet.rt.debug/merge-rows text (into forms (literal-forms text literals)) false)
      :branches (framelet.rt.debug/merge-rows text (filterv #(written-choice? text %) branches) false)})))

(defn combined
  "The files of several processes as one list."
  [measures]
  (for [[_ [{:keys [text] :as file} & others :as copies]] (sort-by key (group-by :path (apply concat measures)))
        :let [rows #(framelet.rt.debug/merge-rows text (mapcat % copies) true)]]
    (cond-> file others (assoc :forms (rows :forms) :branches (rows :branches)))))
