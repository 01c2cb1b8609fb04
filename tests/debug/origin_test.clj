;; :origin on random programs whose true origins are known by construction.
;;
;; A program is one expression. Its leaves all make the same value, each on a line of its own, and every
;; other part passes on just one of the values that it is given. ORIGIN_PROGRAMS=N makes a longer search.

(ns origin-test
  (:require [clojure.string :as string]
            [clojure.test :refer [deftest is]]
            [framelet.record :as record]
            [framelet.record.origin :as origin]
            [framelet.record.query :as query]))

(def prelude
  "(def ^:dynamic *bound* nil)
   (def prelude-var nil)
   (defn seen [x] x)
   (defn pick-first [a b] a)
   (defn pick-second [a b] b)
   (defn pick-rest [a & more] (second more))
   (defn pick-option [& {:keys [x]}] x)
   (defn pick-key [{:keys [y]}] y)
   (defn read-bound [] *bound*)
   (defn constant-of [x] (fn [] x))
   (defn pass-down [n x] (if (zero? n) x (pass-down (dec n) x)))
   (defn lazily [xs] (lazy-seq (when-let [s (seq xs)] (cons (first s) (lazily (rest s))))))
   (defrecord Pair [left right])
   (defprotocol Sided (side [this other]))
   (deftype Box [content spare] Sided (side [_ other] content))
   (deftype Cell [^:unsynchronized-mutable held] Sided (side [_ other] (let [old held] (set! held other) old)))
   (defmulti by-kind (fn [kind a b] kind))
   (defmethod by-kind :b [_ a b] b)")

(def templates
  "In each, $0 is the value that is passed on; $1 and $2 are equal to it."
  ["(let [a $1 b $0 c $2] b)" "(let [a $1 a $0] a)" "(if (pos? 1) $0 $1)" "(do $1 $0)" "(case 2 1 $1 2 $0 $2)"
   "(let [[a b] [$1 $0]] b)" "(let [[a & [b]] (list $1 $0 $2)] b)" "(let [{:keys [x y]} {:x $1 :y $0}] y)"
   "(let [{{b :b} :a} {:a {:b $0} :b $1}] b)" "(let [{:keys [z] :or {z $0}} {:x $1}] z)"
   "(pick-first $0 $1)" "(pick-second $1 $0)" "(pick-rest $1 $2 $0)" "(pick-option :y $1 :x $0)"
   "(pick-key {:x $1 :y $0})" "(apply pick-second $1 [$0])" "(pass-down 3 $0)" "(-> $0 seen seen (pick-first $1))"
   "(let [f (constant-of $0) g (constant-of $1)] (g) (f))" "(let [a $1 b $0] ((fn [] a b)))"
   "(letfn [(f [n x] (if (zero? n) x (g n x))) (g [n x] (f (dec n) x))] (f 2 $0))"
   "((partial pick-first $0) $1)" "((comp seen second vector) $1 $0)" "((constantly $0) $1)"
   "(second ((juxt pick-first pick-second) $1 $0))" "((memoize pick-second) $1 $0)" "(#'pick-second $1 $0)"
   "(loop [n 3 a $1 b $0] (if (zero? n) a (recur (dec n) b a)))"
   "(loop [xs [$1 $2 $0] x nil] (if (seq xs) (recur (rest xs) (first xs)) x))"
   "(try (throw (ex-info \"\" {:a $1 :b $0})) (catch Exception e (:b (ex-data e))))" "(try $0 (finally $1))"
   "(binding [*bound* $1] (binding [*bound* $0] (read-bound)))" "(binding [*bound* $1] (set! *bound* $0) (read-bound))"
   "(binding [*bound* $0] @(future (read-bound)))" "(do (def held $1) (def held $0) held)"
   "(let [x $0] (with-redefs [prelude-var x] prelude-var))"
   "@(atom $0)" "(let [a (atom $1)] (reset! a $2) (reset! a $0) @a)"
   "(let [a (atom [$1]) b (atom [$2])] (swap! a conj $0) (second @a))"
   "(let [a (atom {:x $0}) y $1] (swap! a (fn [m] (assoc m :y y))) (:x @a))"
   "(let [a (atom {})] (swap! a update :xs (fnil conj []) $0) (swap! a update :xs conj $1) (first (:xs @a)))"
   "(let [v (volatile! $1)] (vswap! v pick-second $0) @v)"
   "(let [r (ref [$1]) x $0 y $2] (dosync (alter r conj x) (alter r conj y)) (second @r))"
   "(let [a (atom $1) x $0] @(future (reset! a x)) @a)" "(let [p (promise) x $0] (future (deliver p x)) @p)"
   "(let [a $1 b $0 f (future a) g (future b)] @f @g)" "(let [a $0] (force (delay a)))"
   "(get (assoc {:a $0} :b $1) :a)" "(:a (assoc {:a $1} :a $0))" "(get {:a $1} :b $0)" "({:a $0 :b $1} :a)"
   "(:a (merge {:a $1} {:a $0} {:b $2}))" "(get-in (assoc-in {:a {:b $1 :c $2}} [:a :b] $0) [:a :b])"
   "(:a (update {:a $1} :a pick-second $0))" "(get-in (update-in {:a {:b $0 :c $1}} [:a :c] seen) [:a :b])"
   "(:b (zipmap [:a :b] [$1 $0]))" "(:b (into {} [[:a $1] [:b $0]]))" "(second (vals (array-map :a $1 :b $0)))"
   "(:a (select-keys (dissoc {:a $0 :b $1 :c $2} :b) [:a]))" "(:b (update-vals {:a $1 :b $0} seen))"
   "(:b (reduce-kv (fn [m k v] (assoc m k v)) {} {:a $1 :b $0}))"
   "(:right (->Pair $1 $0))" "(:left (map->Pair {:left $0 :right $1}))" "(side (Box. $0 $1) $2)" "(by-kind :b $1 $0)"
   "(let [c (Cell. $0)] (side c $1))" "(let [c (Cell. $1)] (side c $2) (side c $0) (side c $1))"
   "(let [x $0] (side (reify Sided (side [_ other] x)) $1))"
   "(:a (merge-with pick-second {:a $1} {:a $0 :b $2}))" "(:k (meta (conj (with-meta [$1] {:k $0 :j $2}) 1)))"
   "(ffirst [[$0 $1] [$2]])" "(nth (cycle [$1 $0]) 3)" "(second (interpose $0 [$1 $2]))"
   "(let [x $0 f (memoize (fn [_] x))] (f 1) (f 1))"
   "(nth [$1 $2 $0] 2)" "(peek (conj [$1] $0))" "(first (conj (list $1) $0))" "(last (cons $1 [$0]))"
   "(second (concat [$1] [$0 $2]))" "(first (reverse [$1 $2 $0]))" "(first (drop 2 [$1 $2 $0]))"
   "(second (into [$1] (list $0 $2)))" "(first (second (partition 1 [$1 $0 $2])))" "(second (interleave [$1] [$0]))"
   "(second (filter any? [$1 $0 $2]))" "(second (sort-by hash [$1 $0 $2]))" "(first (distinct [$0 $1]))"
   "(second (get (group-by (fn [_] :k) [$1 $0]) :k))" "(first (set [$0 $1]))" "(first (take-last 1 [$1 $0]))"
   "(second (persistent! (conj! (conj! (transient [$1]) $0) $2)))"
   "(second (map seen [$1 $0 $2]))" "(second (mapv (fn [x] x) (list $1 $0)))" "(second (map :a [{:a $1} {:a $0}]))"
   "(first (map pick-second [$1] [$0]))" "(second (map-indexed pick-second [$1 $0]))"
   "(let [a (map seen [$1]) b (map seen [$0])] (doall a) (first b))" "(second (mapcat (fn [x] [x]) [$1 $0 $2]))"
   "(first (first (keep :a [{} {:a [$0]} {:a [$1]}])))" "(second (lazily [$1 $0 $2]))" "(nth (iterate seen $0) 2)"
   "(second (for [x [$1 $0 $2]] x))" "(nth (for [x (list [$1 $2] [$0]) y x] y) 2)"
   "(let [v (volatile! nil)] (doseq [x (concat (repeat 40 $1) [$0])] (vreset! v x)) @v)"
   "(let [v (volatile! nil)] (doseq [x (conj (vec (repeat 70 $1)) $0)] (vreset! v x)) @v)"
   "(let [v (volatile! [])] (dorun (map (fn [x] (vswap! v conj x)) [$1 $0 $2])) (second @v))"
   "(second (into [] (map seen) [$1 $0 $2]))" "(:b (into {} (map (fn [[k v]] [k v])) {:a $1 :b $0}))"
   "(second (into [] (comp (filter map?) (map (fn [m] (:a m))) (take 2)) [{:a $1} [] {:a $0} {:a $2}]))"
   "(second (sequence (comp (filter :k) (mapcat :xs)) [{:xs [$2]} {:k 1 :xs [$1 $0]}]))"
   "(second (transduce (map seen) conj [] [$1 $0]))"
   "(let [v (volatile! [])] (into [] (map (fn [x] (vswap! v conj x))) [$1 $0 $2]) (second @v))"
   "(reduce pick-first $0 [$1 $2])" "(reduce pick-second [$1 $2 $0])" "(second (reduce conj [] [$1 $0]))"
   "(reduce (fn [_ x] (reduced x)) $1 [$0 $2])" "(let [a (object-array 2)] (aset a 0 $0) (aset a 1 $1) (aget a 0))"])

(def opaque-templates
  "Ways that the recording cannot show. :origin must not be sure of a wrong answer."
  ["(second (into [] cat [[$1] [$0 $2]]))" "(.get (java.util.ArrayList. [$1 $0]) 1)"
   "(let [g (agent {:a $1})] (send g assoc :b $0) (await g) (:b @g))" "(:b (update-keys {\"a\" $1 \"b\" $0} keyword))"
   "(second (flatten [[$1] [$0]]))"])

(def leaves
  "Each makes a value that has no identity to go by."
  [["(- 7 7)" "0" "(count [])"] ["(keyword \"k\")" ":k"] ["(:none {})" "(first [])" "(when (neg? 1) 1)"]
   ["(str \"a\" \"b\")" "\"ab\""]])

(defn- any-of [random items]
  (nth items (.nextInt random (count items))))

(defn- expression
  "Its text. The leaf that it passes on is marked."
  [random makers depth wanted?]
  (if (zero? depth)
    (str "\n" (any-of random makers) (when wanted? " ;origin") "\n")
    (let [template (any-of random (if (zero? (.nextInt random 400)) opaque-templates templates))]
      (string/replace template #"\$\d"
                      #(if (= "$0" %)
                         (expression random makers (dec depth) wanted?)
                         (expression random makers (.nextInt random (min 2 depth)) false))))))

(defn- verdict
  "What :origin makes of the argument of the last call of `seen`: :right, :unsure or :wrong."
  [recording text]
  (let [call (last (query/calls recording 'origin-sample/seen {:thread (:id (first (query/threads recording)))}))
        {:keys [end sure?]} (origin/trail recording call {:subject 0 :value (first (:args call))})
        line (inc (count (take-while #(not (string/ends-with? % ";origin")) (string/split-lines text))))]
    (cond
      (not (and sure? (#{:made :constant :missing} (:hop end)))) :unsure
      (= line (:line (:place end))) :right
      ;; Where a constant's own text is not found, :origin says only which expression it is near.
      (and (= :constant (:hop end)) (not (:literal end)) (or (:part? end) (not (:written? end)))) :unsure
      :else :wrong)))

(defn- through-file [recording]
  (let [file (java.io.File/createTempFile "origin" ".rec")]
    (try
      (record/save recording file)
      (record/load file)
      (finally (.delete file)))))

(defn- try-program [seed]
  (let [random (java.util.Random. (hash (str seed)))
        text (str "(seen " (expression random (any-of random leaves) (inc (mod seed 4)) true) ")")
        recording (record/record (load-string text))]
    {:seed seed :text text :verdict (verdict (cond-> recording (zero? (mod seed 7)) through-file) text)}))

(deftest origins-of-random-programs-are-right-or-unsure
  (binding [*ns* (create-ns 'origin-sample)]
    (refer-clojure)
    (record/record (load-string prelude))
    (let [total (parse-long (or (System/getenv "ORIGIN_PROGRAMS") "400"))
          {:keys [right wrong unsure]} (group-by :verdict (mapv try-program (range total)))
          shortest #(take 3 (sort-by (comp count :text) %))]
      (is (empty? (shortest wrong)))
      (is (>= (count right) (* 0.95 total)) (pr-str (shortest unsure))))))
