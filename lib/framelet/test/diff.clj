;; The structural difference between an expected and an actual value.

(ns ^:no-doc framelet.test.diff
  (:require [clojure.string :as string]))

;; So that a comparison with an endless seq ends.
(def ^:private most-items 10000)

(declare differences)

(defn- of-maps [opaque? path expected actual]
  (concat (mapcat (fn [[key value]]
                    (if (contains? actual key)
                      (differences opaque? (conj path key) value (get actual key))
                      [{:path (conj path key) :expected value}]))
                  expected)
          (for [[key value] actual :when (not (contains? expected key))]
            {:path (conj path key) :actual value})))

(defn- of-sets [path expected actual]
  (concat (for [item expected :when (not (contains? actual item))] {:path path :expected item})
          (for [item actual :when (not (contains? expected item))] {:path path :actual item})))

(defn- common-start [xs ys]
  (count (take-while true? (map = xs ys))))

(defn- of-vectors
  "Leaves out the ends that agree, so that one item more or fewer is one difference."
  [compare-items path-to expected actual]
  (let [start (common-start expected actual)
        end (common-start (rseq (subvec expected start)) (rseq (subvec actual start)))
        expected-end (- (count expected) end)
        actual-end (- (count actual) end)]
    (mapcat (fn [index]
              (cond
                (>= index actual-end) [{:path (path-to index) :expected (expected index)}]
                (>= index expected-end) [{:path (path-to index) :actual (actual index)}]
                :else (compare-items (path-to index) (expected index) (actual index))))
            (range start (max expected-end actual-end)))))

(defn- of-sequences [opaque? path expected actual]
  (of-vectors (partial differences opaque?)
              (partial conj path)
              (into [] (take most-items) expected)
              (into [] (take most-items) actual)))

(defn- of-texts [path expected actual]
  (of-vectors (fn [path expected actual]
                (when (not= expected actual) [{:path path :expected expected :actual actual}]))
              (fn [index] (conj path (symbol (str "line-" (inc index)))))
              (string/split expected #"\n" -1)
              (string/split actual #"\n" -1)))

(defn- of-parts [opaque? path expected actual]
  (let [both? (fn [kind?] (and (kind? expected) (kind? actual)))]
    (cond
      (both? map?) (of-maps opaque? path expected actual)
      (both? set?) (of-sets path expected actual)
      (both? sequential?) (of-sequences opaque? path expected actual)
      (and (both? string?) (string/includes? expected "\n")) (of-texts path expected actual))))

(defn differences
  "The places where the two differ, as {:path :expected :actual}. A part that one side lacks has no
  key for that side. It does not look into a part for which (opaque? key part) holds."
  [opaque? path expected actual]
  (when (not= expected actual)
    (or (when-not (some (partial opaque? (peek path)) [expected actual])
          (seq (of-parts opaque? path expected actual)))
        [{:path path :expected expected :actual actual}])))
