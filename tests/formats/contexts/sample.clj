;; Saves a context with every kind of value and code, at the path given. Each of its checks is
;; [name function expected]. This made the sample of each format version: see contexts_test.py.

(ns sample
  (:require [clojure.debug :as debug]
            [clojure.reflect :as reflect]
            [clojure.set :refer [union]]
            [clojure.string :as text]))

(defprotocol Shape
  (area [shape])
  (scaled-by [shape factor]))

(defrecord Square [^long side]
  Shape
  (area [_] (* side side))
  (scaled-by [_ factor] (Square. (* side factor))))

(deftype Counter [^:unsynchronized-mutable n step]
  clojure.lang.IFn
  (invoke [_] (set! n (+ n step)))
  (invoke [_ _] (fn [] step))
  Object
  (hashCode [_] (hash step))
  (equals [_ other] (and (instance? Counter other) (= step (.-step other)))))

(extend-type String Shape (area [s] (count s)))
(defmethod print-method Counter [_ out] (.write out "#counter"))

(derive ::dog ::animal)
(derive ::dog ::pet)
(defmulti speak identity :default :other)
(defmethod speak ::animal [_] :grunt)
(defmethod speak ::pet [_] :woof)
(defmethod speak :other [_] :silence)
(prefer-method speak ::pet ::animal)

(def ^:dynamic *depth* 0)
(def ^:private rates {:tea 2})
(def unreached "never saved")
(defstruct pair :left :right)
(defmacro unless [test & body] `(if ~test nil (do ~@body)))
(defn rate "The rate of a thing." [k] (rates k))

(defn every-form ^long [^long x & [y]]
  (letfn [(even [n] (or (zero? n) (odd (dec n))))
          (odd [n] (and (pos? n) (even (dec n))))]
    (let [total (loop [i 0, sum 0] (if (< i x) (recur (inc i) (+ sum i)) sum))
          failed (try (throw (ex-info "no" {:n 100}))
                      (catch clojure.lang.ExceptionInfo e (:n (ex-data e)))
                      (finally (binding [*depth* 1] (set! *depth* 2))))]
      (def made-later ^{:m x} [x #{y} {x y}])
      (+ total failed (case y :a 1000 (:b "c") 2000 0) (if (even x) (Math/abs -10000) 0)
         (.length (StringBuilder. "ab"))))))

(defn lazy-seqs []
  (let [numbers (iterate inc 1)
        finite (take 7 numbers)]
    [(map inc (range)) (map + numbers numbers) (map + numbers numbers numbers) (filter odd? numbers)
     (remove odd? numbers) (keep #{2 3} finite) (map-indexed vector numbers)
     (keep-indexed (fn [i x] (when (odd? i) x)) numbers) (concat [0] numbers) (mapcat list numbers)
     (distinct (cycle [1 2 1 3 4 5 6])) (drop 2 numbers) (drop-while #(< % 3) numbers)
     (take-while #(< % 4) numbers) (take-nth 2 numbers) (interleave numbers (repeat :x))
     (interpose :x numbers) (partition 2 3 numbers) (partition 3 3 [:pad] finite)
     (partition-all 4 finite) (partitionv 2 numbers) (partition-by #(quot % 3) numbers)
     (repeatedly 3 (constantly 1)) (re-seq #"\d" "1a2b3") (dedupe (cycle [1 1 2]))
     (sequence (map inc) (range 100)) (eduction (filter odd?) finite) (range 1/2 3) (range 5 50 5)
     (for [x numbers :when (odd? x) y [:a :b]] [x y]) (reductions + numbers)
     (tree-seq vector? seq [1 [2 [3]]]) (keys (filter val {:a 1 :b nil})) (lazy-cat [1] [2])
     (rest "abc") (rest [1 2 3]) (rseq [1 2 3]) (seq {:a 1}) (repeat 2 :x) (drop-last finite)
     (iteration inc :initk 0)]))

(def transducers
  [(map inc) (filter odd?) (remove odd?) (keep #{2}) (map-indexed vector) (keep-indexed vector)
   (comp (map list) cat) (mapcat list) (take 2) (take-while odd?) (take-nth 2) (drop 1)
   (drop-while odd?) (distinct) (dedupe) (interpose 0) (partition-all 2) (partition-by odd?)
   (halt-when neg?) (replace {1 :one})])

(defn calling
  "A check that each function gives what it does now."
  [name functions call]
  [name #(mapv call functions) (mapv call functions)])

(defn checks []
  (let [starts (partial mapv #(vec (take 5 %)))
        fresh (lazy-seqs)
        begun (doto (lazy-seqs) (->> (run! first)))
        data [nil true 1 (int 2) (short 3) (byte 4) 0.5 (float 1.5) 1/3 2.50M 10N (biginteger 7) \a
              "é😀" :a/b 'a/b () '(1) (cons 1 [2]) (subvec [1 2 3] 1) (vector-of :int 1) (first {1 2})
              (conj clojure.lang.PersistentQueue/EMPTY 1) (hash-map 1 2) #{1} (sorted-map 2 1 1 2)
              (sorted-set-by > 1 2) (struct pair 1 2) (->Square 2) (tagged-literal 'a 1)
              (reader-conditional '(:clj 1) false) #inst "2020" (java.util.UUID. 1 2) #"a+" String
              (java.util.ArrayList. [1]) (with-meta [] {:a 1})]
        described (fn [] (binding [*print-meta* true]
                           (mapv #(vector (str (class %)) (pr-str (if (sequential? %) (or (seq %) %) %)))
                                 data)))
        histories [(vec (reductions conj (vec (range 100)) [:a :b]))
                   (vec (reductions dissoc (zipmap (range 200) (range)) [1 2]))]
        places [(atom 1) (ref 2) (agent 3) (volatile! 4) (delay 5) (doto (promise) (deliver 6))
                (reduced 7)]
        arrays [(int-array [1]) (byte-array [2]) (into-array ["a"])]
        error (ex-info "outer" {:k 1} (Error. "inner"))
        counter (Counter. 1 2)
        step-of (counter nil)
        by-counter (hash-map (Counter. 0 5) :five)
        circle (let [radius 2] (reify Shape (area [_] (* 3 radius radius))))
        result (reflect/map->Field {:name 3})
        out *out*]
    [["data" described (described)]
     ["histories" #(map (partial map count) histories) [[100 101 102] [200 199 198]]]
     ["references" #(map deref places) [1 2 3 4 5 6 7]]
     ["arrays" #(map vec arrays) [[1] [2] ["a"]]]
     ["exception" #(vector (ex-data error) (ex-message (ex-cause error))) [{:k 1} "inner"]]
     ["fresh lazy seqs" #(starts fresh) (starts (lazy-seqs))]
     ["begun lazy seqs" #(starts begun) (starts (lazy-seqs))]
     (calling "transducers" transducers #(into [] % [1 1 2 3]))
     (calling "stages" (mapv #(% conj) (take 8 transducers)) #(count (% [] 1)))
     (calling "library functions"
              [(comp inc +) (partial + 1 2) (juxt + -) (fnil + 5) (complement =) (constantly 1)
               (with-meta + {:a 1}) (memoize +) (some-fn neg? even?) (every-pred pos? odd?) +'
               (completing +) (.reversed (java.util.Comparator/naturalOrder))
               (.thenComparing (java.util.Comparator/comparing pos?) (comparator >))]
              #(% 1 2))
     (let [left (accessor pair :left)] ["accessors" #(left (struct pair 1 2)) 1])
     ["forms" #(vector (every-form 4 "c") (meta made-later)) [12108 {:m 4}]]
     ["types" #(vector (counter) (step-of) (pr-str counter) (by-counter (Counter. 9 5)))
      [3 2 "#counter" :five]]
     ["protocols" #(map area [(.scaled-by (->Square 2) 3) "four" circle]) [36 4 12]]
     ["multimethods" #(map speak [::dog ::animal 1]) [:woof :grunt :silence]]
     ["names" #(eval '[(unless false (rate :tea)) (text/upper-case "a") (union #{1}) (:doc (meta #'rate))
                       (:side (Square. 1)) (resolve 'unreached) *depth*])
      [2 "A" #{1} "The rate of a thing." 1 nil 7]]
     ["library records" #(vector (:name result) (.getSimpleName (class result))) [3 "Field"]]
     ["placeholders" #(subs (str out) 0 13) "#<placeholder"]]))

(defn failures
  "The names and results of the checks that fail."
  [checks]
  (vec (for [[name check expected] checks
             :let [result (check)]
             :when (not= expected result)]
         [name result])))

(debug/defn-debug save [path checks]
  (debug/save-context (debug/get-context) path))

(binding [*depth* 7]
  (save (first *command-line-args*) (checks)))
