;; Writing unified diffs.

(ns ^:no-doc framelet.base.unified
  (:require [clojure.string :as string]
            [framelet.base.text :refer [lines-of]]))

(def ^:private context-lines 3)

(defn- shortest-edit
  "The fewest steps from the lines a to the lines b, each [mark line]. It tries one more edit at a
  time, and keeps the path that gets furthest on each diagonal."
  [a b]
  (let [slide (fn [{:keys [x y steps] :as path}]
                (if (and (< x (count a)) (= (a x) (get b y)))
                  (recur {:x (inc x) :y (inc y) :steps (conj steps [\space (a x)])})
                  path))
        branches (fn [{:keys [x y steps]}]
                   (cond-> []
                     (< x (count a)) (conj {:x (inc x) :y y :steps (conj steps [\- (a x)])})
                     (< y (count b)) (conj {:x x :y (inc y) :steps (conj steps [\+ (b y)])})))
        furthest (fn [paths]
                   (map #(apply max-key :x %) (vals (group-by #(- (:x %) (:y %)) paths))))]
    (loop [paths [(slide {:x 0 :y 0 :steps []})]]
      (or (some #(when (and (= (:x %) (count a)) (= (:y %) (count b))) (:steps %)) paths)
          (recur (mapv slide (furthest (mapcat branches paths))))))))

(defn- context? [[mark]]
  (= mark \space))

(defn- removals-first [steps]
  (vec (mapcat #(sort-by (fn [[mark]] (= mark \+)) %) (partition-by context? steps))))

(defn- hunk-ranges
  "The [start end] in steps of each run of changes with its context."
  [steps]
  (reduce (fn [ranges index]
            (let [start (max 0 (- index context-lines))
                  end (min (count steps) (+ index context-lines 1))]
              (if (and (seq ranges) (<= start (second (peek ranges))))
                (assoc-in ranges [(dec (count ranges)) 1] end)
                (conj ranges [start end]))))
          []
          (keep-indexed #(when-not (context? %2) %1) steps)))

(defn- hunk-text [steps [start end]]
  (let [extent (fn [other]
                 (let [size #(count (remove (comp #{other} first) %))
                       lines (size (subvec steps start end))]
                   (str (+ (size (subvec steps 0 start)) (min 1 lines)) "," lines)))]
    (apply str "@@ -" (extent \+) " +" (extent \-) " @@\n"
           (for [[mark line] (subvec steps start end)]
             (str mark line
                  (when-not (string/ends-with? line "\n") "\n\\ No newline at end of file\n"))))))

(defn- header-path [path]
  (cond
    (re-find #"[\"\\\t\n]" path) (pr-str path)
    (string/includes? path " ") (str path "\t")
    :else path))

(defn changes
  "The hunks that take one text to the other, with no header."
  [before after]
  (let [steps (removals-first (shortest-edit (lines-of before) (lines-of after)))]
    (string/join (map #(hunk-text steps %) (hunk-ranges steps)))))

(defn diff
  "The diff that takes the file at path from one text to the other."
  [path before after]
  (str "--- " (header-path (str "a/" path)) "\n+++ " (header-path (str "b/" path)) "\n"
       (changes before after)))
