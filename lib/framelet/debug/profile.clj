;; What --profile makes of its samples: a speedscope file, and a summary.
;; debug/report/profiler.h describes the tree of samples.

(ns ^:no-doc framelet.debug.profile
  (:require [clojure.string :as string]
            [framelet.base.files :as files]
            [framelet.host.json :as json]))

(def ^:private schema "https://www.speedscope.app/file-format-schema.json")
(def ^:private file-kind {:name "a profile" :start #"\{\"\$schema\":\"https://www\.speedscope"})
(def ^:private rows-shown 10)
(def ^:private longest-fragment 60)

(defn- stacks
  "[samples nodes] for each stack that was seen, with its nodes outermost first."
  [nodes]
  (let [paths (reduce (fn [paths {:keys [parent] :as node}]
                        (conj paths (conj (if parent (paths parent) []) node)))
                      []
                      nodes)]
    (filterv (comp pos? first) (map vector (map :samples nodes) paths))))

(defn- fragment [place]
  (let [{:keys [text start end]} (meta place)
        line (string/replace (subs text start end) #"[\s\p{Cntrl}]+" " ")]
    (if (> (count line) longest-fragment) (str (subs line 0 (- longest-fragment 3)) "...") line)))

(defn- expression-name [place]
  (str (framelet.rt.debug/place-name place) "  " (fragment place)))

;; The file

(defn- frames-of
  "A call of the program's is two frames: its function, and inside that the expression."
  [{:keys [kind name place java]}]
  (if (= kind :clojure)
    (cond-> [(cond-> {:name name} (:file place) (assoc :file (:file place)))]
      place (conj (cond-> {:name (expression-name place)}
                    (:line place) (assoc :file (:file place) :line (:line place) :col (:column place))))
      java (conj {:name (str "[Java] " java)}))
    [{:name (str (if (= kind :c) "[C] " "[native] ") name)}]))

(defn- speedscope [stacks milliseconds-each]
  (let [frames-once (memoize frames-of)
        samples (mapv (fn [[_ nodes]] (into [] (mapcat #(frames-once (dissoc % :parent :samples))) nodes))
                      stacks)
        frames (into [] (comp cat (distinct)) samples)
        index-of (zipmap frames (range))
        weights (mapv #(* milliseconds-each (first %)) stacks)]
    (array-map "$schema" schema
               :exporter "framelet"
               :shared {:frames frames}
               :profiles [{:type "sampled" :name "processor time" :unit "milliseconds"
                           :startValue 0 :endValue (reduce + weights)
                           :samples (mapv #(mapv index-of %) samples)
                           :weights weights}])))

;; The summary

(defn- tally
  "The samples of each label, most first. labels gives those of a stack's calls of the program's."
  [stacks labels]
  (->> (for [[samples nodes] stacks
             label (labels (filterv :user? nodes))]
         {label samples})
       (apply merge-with + {})
       (sort-by (juxt (comp - val) key))))

(defn- summary [stacks total milliseconds path]
  (let [share #(format "%5.1f%%" (/ (* 100.0 %) total))
        innermost (fn [label] #(some-> (peek %) label vector))
        in-all (into {} (tally stacks #(distinct (map :name %))))]
    (concat [(format "%d samples of %.0f ms of processor time, saved in %s" total milliseconds path)]
            (when-let [functions (seq (tally stacks (innermost :name)))]
              (concat ["   own   total  function"]
                      (for [[name samples] (take rows-shown functions)]
                        (str (share samples) "  " (share (in-all name)) "  " name))
                      ["   own  expression"]
                      (for [[name samples] (take rows-shown (tally stacks (innermost (comp expression-name :place))))]
                        (str (share samples) "  " name)))))))

(defn check [path]
  (files/check path file-kind))

(defn save
  "Writes the file, and gives the text of the summary."
  [{:keys [milliseconds nodes]} path]
  (let [stacks (stacks nodes)
        total (transduce (map first) + stacks)]
    (files/save path file-kind (json/text (speedscope stacks (/ milliseconds (max total 1)))))
    (str (string/join "\n" (summary stacks total milliseconds path)) "\n")))
