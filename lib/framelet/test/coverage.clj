;; Coverage of the project's sources: the lcov file, and the list of forms that never ran.
;;
;; A form here is {:start :end :run? :top-level?}, with offsets into its file's text.

(ns ^:no-doc framelet.test.coverage
  (:require [clojure.string :as string]
            [framelet.debug.secrets :as secrets]
            [framelet.test.discovery :as discovery]
            [framelet.base.files :as files]
            [framelet.base.text :refer [cut]])
  (:import [java.io File]))

(def file-kind {:name "an lcov report" :start #"TN:|SF:"})

(def ^:private longest-fragment 70)

;;; From sites to forms

(defn- site-form [{:keys [place] :as site}]
  (merge (select-keys site [:run? :top-level?]) (select-keys (meta place) [:start :end])))

(defn- literal? [form]
  ((some-fn nil? boolean? number? keyword? string? char?) form))

(defn- list-items
  "The {:form :start :end} of each item of the list whose text starts at this offset."
  [text start ns]
  (let [source (framelet.rt.debug/typed-text "" text 1)]
    (binding [*ns* (or (find-ns ns) *ns*) *read-eval* false]
      (loop [items [], offset (inc start)]
        ;; The closing parenthesis is what ends this.
        (if-let [{:keys [form place end]} (try (framelet.rt.debug/read-typed source offset)
                                               (catch Exception _ nil))]
          (recur (conj items {:form form :start (:start (meta place)) :end end}) end)
          items)))))

(defn- literal-forms
  "A literal has no span, yet it is often a whole branch. So those that the compiler met inside one
  list are matched, in order, with that list's items."
  [text sites]
  (let [{:keys [start]} (site-form (first sites))
        items (group-by :form (list-items text start (:ns (first sites))))]
    (for [[literal same] (group-by (comp :form :place) sites)
          :when (= (count same) (count (items literal)))
          [site item] (map vector same (items literal))]
      (merge (site-form site) (dissoc item :form)))))

(defn- merge-copies
  "One form may be compiled several times: by a macro, or by loading its file again."
  [forms]
  (for [[_ copies] (group-by (juxt :start :end) forms)]
    (assoc (first copies) :run? (boolean (some :run? copies)) :top-level? (some :top-level? copies))))

(defn- forms-of [text sites]
  (let [literals (filter #(and (not (:written? %)) (literal? (:form (:place %)))) sites)
        lists (filter #(= \( (get text (:start (key %))))
                      (group-by #(select-keys (site-form %) [:start :end]) literals))]
    (->> (concat (map site-form (filter :written? sites)) (mapcat #(literal-forms text (val %)) lists))
         merge-copies
         (sort-by (juxt :start (comp - :end))))))

(defn- with-positions
  "Adds :line and :column to forms, which are in order."
  [text forms]
  (let [advance (fn [{:keys [line line-start]} {:keys [start] :as form}]
                  (let [line-end (string/index-of text "\n" line-start)]
                    (if (and line-end (< line-end start))
                      (recur {:line (inc line) :line-start (inc line-end)} form)
                      (assoc form :line line :line-start line-start :column (inc (- start line-start))))))]
    (rest (reductions advance {:line 1 :line-start 0} forms))))

;;; Files

(defn- line-hits
  "From line to whether it ran. Defining a function does not count as running the code in it."
  [forms]
  (update-vals (group-by :line forms)
               (fn [on-line] (some :run? (or (seq (remove :top-level? on-line)) on-line)))))

(defn- loaded-file [path sites]
  (let [text (:text (meta (:place (first sites))))
        forms (with-positions text (forms-of text (filter #(= text (:text (meta (:place %)))) sites)))]
    {:path path :text text :forms forms :lines (line-hits forms)}))

(defn- unloaded-file [file]
  {:path (str file)
   :lines (into {} (keep-indexed (fn [index line] (when (re-find #"^\s*[^;\s]" line) [(inc index) false]))
                                 (string/split-lines (slurp file))))})

(defn- canonical [path]
  (.getCanonicalPath (File. (str path))))

(defn- measured-files []
  (let [loaded (for [[path sites] (group-by (comp :file :place) (framelet.rt.debug/covered-sites))
                     :when (discovery/project-source? (File. path))]
                 (loaded-file path sites))
        loaded? (set (map (comp canonical :path) loaded))]
    (->> (remove (comp loaded? canonical) (discovery/project-sources))
         (map unloaded-file)
         (concat loaded)
         (filter (comp seq :lines))
         (sort-by :path))))

;;; Output

(defn- lcov-record [{:keys [path lines]}]
  (str "TN:\nSF:" (canonical path) "\n"
       (string/join (for [[line run?] (sort-by key lines)] (str "DA:" line "," (if run? 1 0) "\n")))
       "LF:" (count lines) "\nLH:" (count (filter val lines)) "\nend_of_record\n"))

(defn- outermost-unrun [forms]
  (reduce (fn [found form]
            (cond-> found (>= (:start form) (:end (peek found) 0)) (conj form)))
          []
          (remove :run? forms)))

(defn- fragment
  "The form's text on one line. The name before a literal says whether that is secret."
  [text {:keys [start end line-start]}]
  (let [mask (partial secrets/mask-text (secrets/gather []))
        before (mask (subs text line-start start))
        shown (-> (mask (subs text line-start end))
                  (string/replace-first before "")
                  (string/replace #"\s+" " "))]
    (cut shown longest-fragment)))

(defn- gap-lines [{:keys [path text forms]}]
  (if text
    (for [{:keys [line column] :as form} (outermost-unrun forms)]
      (str "  " path ":" line ":" column "  " (fragment text form)))
    [(str "  " path "  (never loaded)")]))

(defn finish
  "Writes the lcov file, and prints the forms that never ran and the totals."
  [path]
  (let [files (measured-files)
        forms (mapcat :forms files)
        lines (mapcat :lines files)]
    (files/save path file-kind (string/join (map lcov-record files)))
    (when-let [gaps (seq (mapcat gap-lines files))]
      (println "\nForms never run:")
      (run! println gaps))
    (println (str "\nCoverage: " (count (filter val lines)) " of " (count lines) " lines, "
                  (count (filter :run? forms)) " of " (count forms) " loaded forms."))))
