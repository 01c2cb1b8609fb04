;; Recording files. debug/record/ writes and reads the steps; this is about the header before them.
;;
;; That is {:functions :reached :program}: the description of each score (debug/record/score.h), vars
;; that are there just to be saved, and what framelet.debug.program saves of their namespaces. It may
;; also have the step to open at, as :opening.

(ns framelet.record.file
  (:require [framelet.debug.context-file :refer [optional? place?]]
            [framelet.debug.masking :as masking]
            [framelet.debug.program :as program :refer [plain-vector-of?]]
            [framelet.patch.edits :as edits]
            [framelet.record.query :as query]
            [framelet.base.text :refer [complain]]))

(defn- reached-vars
  "The program's vars that recorded code names. No saved function need reach those of a top-level form."
  [scores]
  (into #{}
        (comp (mapcat framelet.rt.record/score-vars)
              (remove #(some-> (.ns %) framelet.rt.debug/library-namespace?)))
        scores))

(defn save
  "Saves a recording. options may have :keep-secrets, and the :opening step as {:thread :index}."
  [recording path {:keys [keep-secrets opening]}]
  (let [scores (vec (query/scores recording))
        functions (mapv framelet.rt.record/score-description scores)
        header (cond-> {:functions functions
                        :reached (reached-vars scores)
                        :program (program/describe (map :ns functions))}
                 opening (assoc :opening opening))
        write (fn [path substitute]
                (framelet.rt.record/write-recording-file
                 path recording header scores (partial into {} (filter (comp program/travels? key))) substitute))]
    (framelet.rt.debug/call-unrecorded
     #(masking/save {:path path
                     :keep-secrets keep-secrets
                     :sources (keep (comp :text meta) (mapcat :places functions))
                     :index-limit (reduce max 0 (map (comp count :places) functions))
                     :survey (partial write nil)
                     :write (partial write (str path))}))))

(defn save-run
  "For `framelet record`: saves, and says so on standard error if steps were dropped."
  [recording path]
  (save recording path nil)
  (let [{:keys [steps dropped]} (query/summary recording)]
    (when (pos? dropped)
      (complain path " has the last " steps " steps; " dropped
                " before them were dropped. --record-limit SIZE keeps more."))))

;; Until its shape is known, using any part of a file could run the file's code.

(defn- function? [function]
  (and (framelet.rt/plain-map? function)
       (optional? function :function string?)
       (optional? function :ns symbol?)
       (plain-vector-of? #(or (nil? %) (place? %)) (:places function))
       (plain-vector-of? #(contains? (:places function) (when (int? %) %)) (:steps function))
       (optional? function :transactions (partial plain-vector-of? int?))
       (plain-vector-of? #(and (plain-vector-of? int? %) (= 3 (count %))) (:loops function))))

(defn- checked-functions [header]
  (if (and (framelet.rt/plain-map? header)
           (plain-vector-of? function? (:functions header))
           (optional? header :opening #(and (framelet.rt/plain-map? %) (every? int? (map % [:thread :index]))))
           (program/valid? (:program header)))
    (:functions header)
    (throw (java.io.IOException. "it is damaged (what it holds is not a recording)"))))

(defn- sources
  "The texts that the functions came from, for :diff. Each is known by the namespace that it starts in."
  [functions]
  (let [places (for [{:keys [ns places]} functions
                     :let [place (first places)
                           {:keys [first-line text start]} (meta place)]
                     :when (and ns (:file place) (= 1 first-line) text start)]
                 (assoc (meta place) :name (:file place) :ns ns))]
    (update-vals (group-by :name places)
                 #(let [{:keys [name text ns]} (apply min-key :start %)]
                    {:name name :resource name :text text :ns ns}))))

(defn open
  "The recording in a file."
  [path]
  (let [[header recording] (framelet.rt.record/read-recording-file (str path) checked-functions)]
    (program/install! (:program header))
    (swap! edits/recorded-sources merge (sources (:functions header)))
    (some->> (:opening header) (framelet.rt.record/recording-opening recording))
    recording))
