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
  "[line run?] in order. Defining a function does not count as running the code in it."
  [forms]
  (loop [index 0, hits [], inner nil, outer nil]
    (if-let [{:keys [line run? top-level?]} (get forms index)]
      ;; Each is nil until the line has a form of its kind.
      (let [inner (if top-level? inner (or inner run?))
            outer (if top-level? (or outer run?) outer)]
        (if (= line (:line (get forms (inc index))))
          (recur (inc index) hits inner outer)
          (recur (inc index) (conj hits [line (if (nil? inner) outer inner)]) nil nil)))
      hits)))

(defn- unloaded-file [file]
  {:path (str file)
   :unloaded? true
   :lines (into [] (keep-indexed (fn [index line] (when (re-find #"^\s*[^;\s]" line) [(inc index) false]))
                                 (string/split-lines (slurp file))))})

(defn- canonical [path]
  (.getCanonicalPath (File. (str path))))

(defn same-file? [path other]
  (= (canonical path) (canonical other)))

(defn- shown-path [path]
  (string/replace (discovery/path-of path) #"\p{Cc}" "?"))

(defn- with-shares
  "Adds [run all] for the lines, the forms and the branches."
  [{:keys [lines forms branches] :as file}]
  (let [share (fn [run? rows] [(count (filterv run? rows)) (count rows)])]
    (assoc file :shares {:lines (share peek lines) :forms (share :run? forms) :branches (share :run? branches)})))

(defn- with-unloaded [measured]
  (let [source? (discovery/source-test)
        loaded (for [file measured :when (source? (File. (:path file)))]
                 (assoc file :lines (line-hits (:forms file))))
        loaded? (set (map (comp canonical :path) loaded))]
    (->> (discovery/project-sources (comp loaded? canonical))
         (map unloaded-file)
         (concat loaded)
         (filter (comp seq :lines))
         (map with-shares)
         (sort-by :path))))

;;; lcov

(defn- branch-lines
  "A choice that was never reached has a dash for each of its branches."
  [branches]
  (for [[block choice] (map-indexed vector (partition-by (juxt :start :end) branches))
        {:keys [line number run?]} choice]
    (str "BRDA:" line "," block "," number "," (cond run? 1 (some :run? choice) 0 :else "-") "\n")))

(defn- lcov-record [{:keys [path lines branches shares]}]
  (let [{[lines-run all-lines] :lines [branches-run all-branches] :branches} shares
        full-path (canonical path)]
    ;; The format has no way to escape anything.
    (if (re-find #"[\n\r]" full-path)
      (complain (pr-str path) " is left out of the lcov file, which cannot hold such a name.")
      (str "TN:\nSF:" full-path "\n"
           (string/join (branch-lines branches))
           "BRF:" all-branches "\nBRH:" branches-run "\n"
           (string/join (for [[line run?] lines] (str "DA:" line "," (if run? 1 0) "\n")))
           "LF:" all-lines "\nLH:" lines-run "\nend_of_record\n"))))

;;; The report

(defn- outermost-unrun [forms]
  (reduce (fn [found form]
            (cond-> found (>= (:start form) (:end (peek found) 0)) (conj form)))
          []
          (remove :run? forms)))

(defn form-line
  "A form's place and its text, on one line. The name before a literal says whether that is secret."
  [path text {:keys [start end line]}]
  (let [line-start (max (inc (.lastIndexOf text "\n" (int start))) (inc (.lastIndexOf text "\r" (int start)))
                        (if (string/starts-with? text "\ufeff") 1 0))
        before (report/masked-source (subs text line-start start))
        shown (-> (report/masked-source (subs text line-start end))
                  (string/replace-first before "")
                  (string/replace #"[\s\p{Cc}]+" " "))]
    (str "  " (shown-path path) ":" line ":" (inc (- start line-start)) "  " (cut shown longest-fragment))))

(defn- gap-lines [{:keys [path text forms unloaded?]}]
  (if unloaded?
    [(str "  " (shown-path path) "  (never loaded)")]
    (map #(form-line path text %) (outermost-unrun forms))))

(defn- shares
  "[run all] for the lines, the forms and the branches of some files."
  [files]
  (for [kind [:lines :forms :branches]]
    (reduce #(mapv + %1 (kind (:shares %2))) [0 0] files)))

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
