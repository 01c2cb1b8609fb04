;; The difference between two vectors of lines, as the hunks of a unified diff.

(ns ^:no-doc framelet.diff)

(def ^:private context-lines 3)

(defn- slide
  "Follows equal lines from a point, which is {:x :y :edits}: an index in each, and the edits in reverse."
  [before after {:keys [x y edits] :as point}]
  (if (and (< x (count before)) (< y (count after)) (= (before x) (after y)))
    (recur before after {:x (inc x) :y (inc y) :edits (conj edits [\space (before x)])})
    point))

(defn- one-edit-on
  "The furthest point on a diagonal, from the points on the diagonals to either side of it."
  [before after from-deleting from-adding]
  (let [deleted (when-let [{:keys [x y edits]} from-deleting]
                  (when (< x (count before))
                    {:x (inc x) :y y :edits (conj edits [\- (before x)])}))
        added (when-let [{:keys [x y edits]} from-adding]
                (when (< y (count after))
                  {:x x :y (inc y) :edits (conj edits [\+ (after y)])}))]
    (some->> (if (and added (>= (:x added) (:x deleted -1))) added deleted)
             (slide before after))))

(defn- edits
  "A shortest list of [mark line] that turns before into after, by Myers's greedy search."
  [before after]
  (loop [points [(slide before after {:x 0 :y 0 :edits ()})]]
    (if-let [end (first (filter #(= [(count before) (count after)] [(:x %) (:y %)]) points))]
      (vec (reverse (:edits end)))
      (recur (mapv #(one-edit-on before after %1 %2) (cons nil points) (conj points nil))))))

(defn- hunk-ranges
  "[start end] of each run of edits that are near a change."
  [edits]
  (reduce (fn [ranges index]
            (let [start (max 0 (- index context-lines))
                  end (min (count edits) (+ index context-lines 1))]
              (if (and (seq ranges) (<= start (second (peek ranges))))
                (assoc-in ranges [(dec (count ranges)) 1] end)
                (conj ranges [start end]))))
          []
          (keep-indexed (fn [index [mark]] (when (not= mark \space) index)) edits)))

(defn- extent
  "\"LINE,COUNT\" of a hunk on the side that has no lines marked other-mark."
  [edits start end other-mark]
  (let [lines-in #(count (remove (comp #{other-mark} first) %))
        size (lines-in (subvec edits start end))]
    (str (+ (lines-in (subvec edits 0 start)) (min size 1)) "," size)))

(defn hunk-lines
  "The lines of the hunks that turn before into after, or none if they are equal."
  [before after]
  (let [edits (edits (vec before) (vec after))]
    (mapcat (fn [[start end]]
              (cons (str "@@ -" (extent edits start end \+) " +" (extent edits start end \-) " @@")
                    (for [[mark line] (subvec edits start end)]
                      (str mark line))))
            (hunk-ranges edits))))
