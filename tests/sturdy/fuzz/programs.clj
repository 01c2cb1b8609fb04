(ns fuzz.programs
  "Evaluates conformance cases in which some parts have been replaced. Such a program is nearly
  right, and so gets further into the compiler and the library than random arguments do."
  (:require [clojure.walk :as walk]
            [fuzz.chance :refer [below one-in? pick]]
            [fuzz.corpus :as corpus]
            [fuzz.trial :as trial]))

(def ^:private awkward-code
  '[& . recur try catch finally fn* let* loop* letfn* do if def quote var throw set! new case* reify* deftype*
    monitor-exit :as :keys :or _ [] () {} nil (recur) (var) (.) (fn*) (catch) ^long x ^{:tag 1} x ^:const y])

(defn- parts [form]
  (vec (tree-seq coll? seq form)))

(defn sample [text]
  ((:make (trial/sample-of text))))

(defn- replacement [part form]
  (case (below 8)
    0 (pick (parts form))
    1 (pick awkward-code)
    2 (if (seq? part) (butlast part) (list part))
    `(sample ~(pr-str (:form (trial/any-sample))))))

(defn- mutate [form]
  (let [countdown (volatile! (inc (below (count (parts form)))))]
    (walk/postwalk #(if (zero? (vswap! countdown dec)) (replacement % form) %) form)))

(defn- fuzz-cases [texts calls]
  (refer-clojure)
  (dotimes [_ (* 4 calls)]
    (when-let [form (:value (trial/attempt #(nth (iterate mutate (read-string (pick texts))) (inc (below 2)))
                                           trial/many-steps))]
      (trial/announce (framelet.rt/inert-str form 100 30))
      (trial/use-result
       (trial/attempt #(eval (if (one-in? 3) (list 'clojure.debug/with-lexical-frames form) form))
                      trial/many-steps)))))

(defn subjects []
  (update-vals (corpus/cases) #(partial fuzz-cases %)))
