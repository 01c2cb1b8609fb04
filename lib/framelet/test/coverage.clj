;; --coverage: the lcov file, a table by file, and the list of forms that never ran. The files are as
;; framelet.test.measures has them.

(ns ^:no-doc framelet.test.coverage
  (:require [clojure.string :as string]
            [framelet.base.files :as files]
            [framelet.base.text :refer [complain cut]]
            [framelet.test.discovery :as discovery]
            [framelet.test.report :as report])
  (:import [java.io File]))

(def file-kind {:name "an lcov report" :start #"TN:|SF:"})

(def ^:private longest-fragment 70)

;;; Files

(defn- line-hits
  "From line to whether it ran. Defining a function does not count as running the code in it."
  [forms]
  (update-vals (group-by :line forms)
               (fn [on-line] (some :run? (or (seq (remove :top-level? on-line)) on-line)))))

(defn- unloaded-file [file]
  {:path (str file)
   :unloaded? true
   :lines (into {} (keep-indexed (fn [index line] (when (re-find #"^\s*[^;\s]" line) [(inc index) false]))
                                 (string/split-lines (slurp file))))})

(defn- canonical [path]
  (.getCanonicalPath (File. (str path))))

(defn same-file? [path other]
  (= (canonical path) (canonical other)))

(defn shown-path [path]
  (string/replace (discovery/path-of path) #"\p{Cc}" "?"))

(defn- with-unloaded [measured]
  (let [loaded (for [file measured :when (discovery/project-source? (File. (:path file)))]
                 (assoc file :lines (line-hits (:forms file))))
        loaded? (set (map (comp canonical :path) loaded))]
    (->> (remove (comp loaded? canonical) (discovery/project-sources))
         (map unloaded-file)
         (concat loaded)
         (filter (comp seq :lines))
         (sort-by :path))))

;;; lcov

(defn- branch-lines
  "A choice that was never reached has a dash for each of its branches."
  [branches]
  (for [[block choice] (map-indexed vector (partition-by (juxt :start :end) branches))
        {:keys [line number run?]} choice]
    (str "BRDA:" line "," block "," number "," (cond run? 1 (some :run? choice) 0 :else "-") "\n")))

(defn- lcov-record [{:keys [path lines branches]}]
  ;; The format has no way to escape anything.
  (if (re-find #"[\n\r]" (canonical path))
    (complain (pr-str path) " is left out of the lcov file, which cannot hold such a name.")
    (str "TN:\nSF:" (canonical path) "\n"
         (string/join (branch-lines branches))
         "BRF:" (count branches) "\nBRH:" (count (filter :run? branches)) "\n"
         (string/join (for [[line run?] (sort-by key lines)] (str "DA:" line "," (if run? 1 0) "\n")))
         "LF:" (count lines) "\nLH:" (count (filter val lines)) "\nend_of_record\n")))

;;; The report

(defn- outermost-unrun [forms]
  (reduce (fn [found form]
            (cond-> found (>= (:start form) (:end (peek found) 0)) (conj form)))
          []
          (remove :run? forms)))

(defn fragment
  "The form's text on one line. The name before a literal says whether that is secret."
  [text {:keys [start end line-start]}]
  (let [before (report/masked-source (subs text line-start start))
        shown (-> (report/masked-source (subs text line-start end))
                  (string/replace-first before "")
                  (string/replace #"[\s\p{Cc}]+" " "))]
    (cut shown longest-fragment)))

(defn- gap-lines [{:keys [path text forms unloaded?]}]
  (let [path (shown-path path)]
    (if unloaded?
      [(str "  " path "  (never loaded)")]
      (for [{:keys [line column] :as form} (outermost-unrun forms)]
        (str "  " path ":" line ":" column "  " (fragment text form))))))

(defn- shares
  "[run all] for the lines, the forms and the branches of some files."
  [files]
  (for [[kind run?] [[:lines val] [:forms :run?] [:branches :run?]]
        :let [rows (mapcat kind files)]]
    [(count (filter run? rows)) (count rows)]))

(defn- table-lines [files]
  (let [cell (fn [[run all]] (if (zero? all) "-" (str run "/" all (format " %3d%%" (quot (* 100 run) all)))))
        row (fn [cells name] (apply format "%16s%16s%16s  %s" (conj (vec cells) name)))]
    (cons (row ["Lines" "Forms" "Branches"] "File")
          (for [file files] (row (map cell (shares [file])) (shown-path (:path file)))))))

(defn finish
  "Writes the lcov file, and prints the forms that never ran, the table and the totals."
  [path measured]
  (let [files (with-unloaded measured)
        [lines forms branches] (map (fn [[run all]] (str run " of " all)) (shares files))]
    (files/save path file-kind (string/join (map lcov-record files)))
    (when-let [gaps (seq (mapcat gap-lines files))]
      (println (string/join "\n" (cons "\nForms never run:" gaps))))
    (when (seq files)
      (println (str "\n" (string/join "\n" (table-lines files)))))
    (println (str "\nCoverage: " lines " lines, " forms " loaded forms, " branches " branches."))))
