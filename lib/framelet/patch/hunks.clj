;; Applying hunks to a text.
;;
;; A hunk may have moved, but every line of it must match, bar blanks at its end. There is no fuzz,
;; since a fix that lands in the wrong function is worse than one that is refused.

(ns framelet.patch.hunks
  (:require [clojure.string :as string]
            [framelet.base.text :refer [lines-of]]
            [framelet.patch.parse :as parse]))

(defn line-ending [text]
  (or (re-find #"\r?\n" text) "\n"))

(defn- side
  "The lines that a hunk expects, if `other` is \\+; those that it leaves, if that is \\-."
  [hunk other]
  (vec (for [[mark text] (:lines hunk) :when (not= mark other)] (string/trimr text))))

(defn- rewritten
  "What a hunk makes of the lines that it matched. Those of context stay as the source has them."
  [hunk lines]
  (first (reduce (fn [[done left] [mark text]]
                   (case mark
                     \+ [(conj done text) left]
                     \- [done (rest left)]
                     [(conj done (first left)) (rest left)]))
                 [[] lines]
                 (:lines hunk))))

(defn- matching-count [lines wanted at]
  (count (take-while true? (map = (subvec lines at) wanted))))

(defn- nearest-first
  "The indices from low to high, by their distance from expected."
  [expected low high]
  (let [middle (-> expected (min high) (max low))]
    (for [distance (range (inc (- high low)))
          index (distinct [(- middle distance) (+ middle distance)])
          :when (<= low index high)]
      index)))

(defn- find-lines [lines wanted expected low]
  (first (filter #(= (count wanted) (matching-count lines wanted %))
                 (nearest-first expected low (- (count lines) (count wanted))))))

(defn- misfit
  "Why a hunk does not fit, going by the place where most of it does."
  [lines hunk expected]
  (let [wanted (side hunk \+)
        at (first (sort-by #(- (matching-count lines wanted %))
                           (nearest-first expected 0 (count lines))))
        matched (matching-count lines wanted at)]
    (cond
      (= matched (count wanted)) "it overlaps the hunk before it"
      (and (seq (side hunk \-)) (find-lines lines (side hunk \-) expected 0))
      "it seems to be applied already"
      :else (str "line " (+ at matched 1) " should be\n  " (wanted matched) "\nbut "
                 (if-let [found (get lines (+ at matched))]
                   (str "is\n  " found)
                   "the file has ended")))))

(defn apply-hunks
  "text with the hunks applied, in its own line endings. The paths are for the error of a misfit."
  [text hunks patch-path source-name]
  (let [lines (mapv parse/bare (lines-of text))
        trimmed (mapv string/trimr lines)
        ending (line-ending text)]
    (loop [[hunk & more] hunks, done [], taken 0, shift 0]
      (if hunk
        (let [wanted (side hunk \+)
              expected (+ (:start hunk) shift)
              at (or (find-lines trimmed wanted expected taken)
                     (parse/refuse patch-path (:line hunk) "this hunk does not fit " source-name ": "
                                   (misfit trimmed hunk expected)))]
          (recur more
                 (-> (into done (subvec lines taken at))
                     (into (rewritten hunk (subvec lines at (+ at (count wanted))))))
                 (+ at (count wanted))
                 (- at (:start hunk))))
        (string/join (map #(str % ending) (into done (subvec lines taken))))))))
