;; Random programs must have the same value, effects and failure whether they are optimised,
;; unoptimised or instrumented. OPTIMIZER_SEED and OPTIMIZER_COUNT choose a longer run.

(ns optimizer-property-test
  (:require [clojure.debug :as debug]
            [clojure.test :refer [deftest is]]
            [framelet.compiler :as c]))

(def random (java.util.Random. (parse-long (or (System/getenv "OPTIMIZER_SEED") "1"))))
(def program-count (parse-long (or (System/getenv "OPTIMIZER_COUNT") "400")))

(defn pick [items]
  (nth items (.nextInt random (count items))))

(def effects (atom []))

(defn note [& values]
  (swap! effects conj values)
  (first values))

(defn expression
  "A form over the locals a, b and c."
  [depth]
  (let [part #(expression (dec depth))
        local #(pick '[a b c])]
    (case (if (pos? depth) (.nextInt random 17) (.nextInt random 2))
      0 (local)
      1 (pick [0 1 2 7 -1 1.5 3 nil false Long/MAX_VALUE])
      2 (list (pick '[+ - * quot = < and or]) (part) (part))
      3 (list (pick '[inc dec not nil? zero? some?]) (part))
      4 `(if ~(part) ~(part) ~(part))
      5 `(when ~(part) ~(part) ~(part))
      6 `(let [~(local) ~(part) ~(local) ~(local)] ~(part))
      7 `(let [[~(local) ~(local)] [~(part) ~(part)]] ~(part))
      8 `(note ~(part) ~(local) ~(local))
      9 `(do ~(part) ~(part))
      10 `(try ~(part) (catch RuntimeException _# ~(part)))
      11 `(try ~(part) (finally ~(part)))
      12 `((fn [~(local)] ~(part)) ~(part))
      13 `(case ~(part) 0 ~(part) (1 nil) ~(part) ~(part))
      14 `(loop [~'a ~(part) ~'b ~(local) turn# 0]
            (let [~'c ~(local)]
              (if (< turn# 3) (recur ~(part) ~(part) (inc turn#)) ~(part))))
      15 `(cond ~(part) ~(part) (or ~(part) ~(part)) ~(part))
      16 `(letfn [(f# [] ~(part))] (let [~(local) ~(local)] (f#) ~(part))))))

(defn outcome [form passes]
  (reset! effects [])
  (let [f ((c/compile form {:passes passes}))]
    [(try (f 1 2 nil) (catch RuntimeException e (class e))) @effects]))

(deftest optimisations-change-no-result
  (let [unoptimised (c/remove-pass (c/passes) :all)
        differs? (fn [form]
                   (not= (outcome form unoptimised)
                         (outcome form (c/passes))
                         (outcome `(debug/with-lexical-frames ~form) (c/passes))))
        programs (repeatedly program-count #(list `fn '[a b c] (expression 4)))]
    (is (nil? (first (filter differs? programs))))))
