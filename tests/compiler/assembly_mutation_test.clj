;; Mutates valid assembly at random. Each mutant must be refused by the validator, or run under a step
;; limit without crashing the process. MUTATION_SEED and MUTATION_COUNT choose a longer run.

(ns assembly-mutation-test
  (:require [clojure.debug :as debug]
            [clojure.test :refer [deftest is]]
            [framelet.compiler :as c]))

(def seed (parse-long (or (System/getenv "MUTATION_SEED") "1")))
(def mutant-count (parse-long (or (System/getenv "MUTATION_COUNT") "5000")))
(def ^:dynamic *setting* 0)

;; None defines a var, since its mutants would redefine those that the test itself uses.
(def programs
  '[(loop [i 0, sum 0.5] (if (< i 10) (recur (inc i) (+ sum (* i i))) [sum (quot i 3) (bit-and i 6)]))
    ((fn fib [n] (if (< n 2) n (+ (fib (- n 1)) (fib (dec (dec n)))))) 6)
    (let [[a b] [1 (str 2)] {:keys [k]} {:k a}] (case k 1 #{a b} :two {a b} nil))
    (let [n (count "abc")] (try (/ n 0) (catch ArithmeticException e (ex-message e)) (finally (str n))))
    (letfn [(even [n] (or (zero? n) (odd (dec n)))) (odd [n] (and (pos? n) (even (dec n))))] (even 4))
    (let [k (count [1])] (mapv (fn ([x] (+ x k)) ([x & more] more)) (lazy-seq (cons k [2 3]))))
    (let [s (str "a")] (.toString (reify Object (toString [_] (.toUpperCase s)))))
    (do (deftype* Cell mutant.Cell [^:unsynchronized-mutable v] :deftype []
          (toString [_] (set! v (inc v)) (str v)))
        (str (Cell. 1)))
    (do (set! *setting* ^:a [*setting*]) (throw (ex-info "no" {})))])

(def originals
  (vec (for [program programs
             form [program `(debug/with-lexical-frames ~program)]]
         (c/compile form {:to :asm}))))

(def random (java.util.Random. seed))

(defn pick [items]
  (nth items (.nextInt random (count items))))

(defn paths
  "The path to each part of data, but for those inside a value that an instruction holds."
  [data]
  (cons []
        (when (and (or (map? data) (vector? data))
                   (not (and (#{:const :var :type :member :special :class} (first data))
                             (not (and (vector? (second data)) (= :r (first (second data))))))))
          (for [key (if (map? data) (keys data) (range (count data)))
                path (paths (get data key))]
            (cons key path)))))

(defn kind
  "Parts of one kind can stand for each other and still be read as assembly."
  [part]
  (cond
    (and (vector? part) (keyword? (first part)))
    (if (or (#{:r :offset :frame} (first part)) (not (vector? (second part))))
      (first part)
      :instruction)

    (map? part) (set (keys part))
    :else (class part)))

(def parts (vec (for [asm originals, path (paths asm)] (get-in asm path))))
(def parts-by-kind (group-by kind parts))
(def paths-of-originals (mapv #(vec (rest (paths %))) originals))

(defn mutate-part [part]
  (let [roll (.nextInt random 10)
        index #(.nextInt random (count part))]
    (cond
      (zero? roll) (pick parts)
      (int? part) (if (< roll 8) (+ part (pick [-2 -1 1 2])) (pick [0 -1 63 64 65000 65535 65536]))
      (boolean? part) (not part)
      (and (map? part) (seq part) (< roll 5)) (dissoc part (pick (keys part)))
      (and (map? part) (< roll 7)) (assoc part (pick [:once? :variadic? :macro?]) true)
      (and (vector? part) (coll? (first part)))
      (let [[before after] (split-at (index) part)]
        (vec (concat before
                     (pick [[] [(pick part)] [(pick (parts-by-kind :instruction))]])
                     (drop (pick [0 1]) after))))
      :else (pick (parts-by-kind (kind part) parts)))))

(defn mutant []
  (let [index (.nextInt random (count originals))]
    (reduce (fn [asm path]
              (if (some? (get-in asm path)) (update-in asm path mutate-part) asm))
            (originals index)
            ;; Deepest first, so that no change moves the place of the next.
            (sort-by (comp - count) (repeatedly (pick [1 1 2 3]) #(pick (paths-of-originals index)))))))

(defn run
  "Reads a failure's context and report too, which go by what the assembly says of itself."
  [f]
  (try
    (binding [*setting* 1]
      (c/call-with-step-limit 300 f))
    :returned
    (catch Throwable e
      (some-> (debug/error-context e) debug/locals)
      (framelet.rt.debug/error-report e false)
      :threw)))

(defn outcome [asm]
  (let [assembled (try (c/assemble asm) (catch Exception e e))]
    (cond
      (fn? assembled) (run assembled)
      (every? #(contains? (ex-data assembled) %) [:function :offset :instruction :error]) :refused
      :else [:refused-without-a-place (ex-message assembled)])))

(deftest the-originals-are-accepted
  (is (= {:returned 16 :threw 2} (frequencies (map outcome originals)))))

(deftest mutants-are-refused-or-run
  (let [counts (frequencies (repeatedly mutant-count #(outcome (mutant))))]
    (is (= #{:refused :returned :threw} (set (keys counts))))
    (is (every? #(> % (/ mutant-count 20)) (vals counts)) (pr-str counts))))
