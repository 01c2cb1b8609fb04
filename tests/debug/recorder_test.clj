(ns recorder-test
  (:require [clojure.debug :refer [defn-debug]]
            [clojure.test :refer [deftest is testing]]
            [framelet.record :as r]
            [framelet.record.query :as query]))

(defn-debug tangle
  "Pure, and with every kind of control flow."
  [{:keys [a b] :or {b 2}} [c & cs] ^double d]
  (letfn [(down [n] (if (pos? n) (recur (dec n)) (up n a)))
          (up [n m] (+ n m))]
    (let [e (cond (and (< a b) (or (= c 1) (not (> a 0)))) :first
                  (or (nil? cs) (< b a 9)) (case c 1 [a] 2 {:b b} #{c})
                  :else (when-not (zero? a) (-> a inc (* d))))
          f (loop [i 0 [x & xs] cs sum []]
              (if x
                (let [y (+ x i)] (recur (inc i) xs (if (odd? y) (conj sum y) sum)))
                sum))
          g (try (quot b a) (catch ArithmeticException _ (- b)) (finally (str e)))]
      [e f g (down c) (vec (for [x f :let [y (* x x)] :when (> y 1)] (+ y g)))
       (if-let [[h] (seq f)] (mapv (fn [z] (+ z h)) f) (some-> cs first))])))

(defn-debug twice [n] (* 2 n))

(defn-debug peek-at [reference] @reference)

(defn- saved-and-loaded [recording]
  (let [file (java.io.File/createTempFile "recorder" ".rec")]
    (try
      (r/save recording file)
      (r/load file)
      (finally (.delete file)))))

(defn- disagreements
  "The steps whose form, evaluated again in their scope, gives another value."
  [recording]
  (for [{:keys [kind value place function] :as step} (query/steps recording (query/first-step recording))
        :when (and function (= kind :value) (not (fn? value)))
        :when (not-any? '#{recur} (tree-seq coll? seq (:form place)))
        :when (re-find #"tangle" function)
        :let [again (try (query/evaluate recording step (:form place)) (catch Exception e (ex-message e)))]
        ;; A step of a threading macro is written without its first argument.
        :when (and (not= value again) (not ('#{(* d) inc first} (:form place))))]
    [(:form place) value again]))

(deftest each-step-has-the-value-and-the-scope-of-its-form
  (let [inputs (for [a [0 1 5] items [[1] [2 3 4] [3 2 7 9]]] [{:a a} items 2])
        recording (r/record (run! #(apply tangle %) inputs))]
    (is (< 500 (:steps (query/summary recording))))
    (is (= (map #(apply tangle %) inputs) (map :return (r/calls recording `tangle))))
    (is (empty? (disagreements recording)))
    (is (empty? (disagreements (saved-and-loaded recording))))))

(defn- arguments [recording]
  (mapcat :args (r/calls recording `twice)))

(deftest the-recorder-starts-stops-and-clears
  (r/clear!)
  (r/start!)
  (twice 1)
  (let [nested (r/record (twice 2))
        first-part (r/stop!)]
    (twice 3)
    (r/start!)
    (twice 4)
    (let [both (r/current)]
      (r/clear!)
      (twice 5)
      (is (= [[2] [1 2] [1 2 4] [5]] (map arguments [nested first-part both (r/stop!)])))))
  (is (thrown? ArithmeticException (r/record (twice 6) (quot 1 (twice 0)))))
  (is (not (:recording? (r/status))))
  (is (= [6 0] (arguments (r/current)))))

(defn- seen-at-calls [recording]
  (for [call (query/calls recording `peek-at)]
    (query/evaluate recording call '@reference)))

(deftest references-keep-their-past
  (testing "when they change only after the recording"
    (let [references [(atom 1) (ref 2) (volatile! 3)]
          recording (r/record (run! peek-at references))]
      (reset! (references 0) :later)
      (dosync (ref-set (references 1) :later))
      (vreset! (references 2) :later)
      (is (= [1 2 3] (seen-at-calls recording) (seen-at-calls (saved-and-loaded recording))))))
  (testing "when another thread changes them"
    (let [shared (atom 0)
          recording (r/record (dotimes [_ 3] (peek-at shared) @(future (swap! shared inc))))]
      (is (= [0 1 2] (seen-at-calls recording)))
      (is (< 1 (count (query/threads recording))))))
  (testing "when threads race, a step never sees less than its own change"
    (let [shared (atom 0)
          recording (r/record
                     (run! deref (vec (repeatedly 8 #(future (dotimes [_ 15000] (twice (swap! shared inc))))))))
          behind? (fn [{[own] :args :as call}] (< (query/as-of recording call #(deref shared)) own))]
      (is (not-any? behind? (query/calls recording `twice))))))

(deftest searching-realises-nothing
  (let [ran (atom 0)
        lazy (map #(swap! ran + %) [1])
        recording (r/record (identity {:items lazy}) (identity lazy) (identity {:items (list 1)}))
        found #(query/find-value recording (query/first-step recording) % :forward)]
    (is (= '{:items (list 1)} (:form (:place (found {:items [1]})))))
    (is (zero? @ran))))

(defn-debug halves [n] (if (odd? n) (inc n) (twice (twice n))))

(deftest a-call-knows-what-ran-in-it
  (let [recording (r/record (halves 1) (halves 2))
        [odd even] (query/calls recording `halves)
        unrun (fn [call]
                (->> (query/expressions recording call) (remove :ran?) (map (comp :form :place)) set))]
    (is (= '#{(twice (twice n)) (twice n) n} (unrun odd)))
    (is (= '#{(inc n) n} (unrun even)))
    (is (= [[] [4 8]] (map #(map :return (query/children recording %)) [odd even])))
    (is (= [2 8] (map :return (query/roots recording (:thread odd)))))))

(defn-debug grow [coll item] (conj coll item))

(deftest versions-of-large-collections-come-back
  (doseq [[empty item] [[(sorted-set-by >) identity] [(sorted-map) #(vector % (- %))]
                        [clojure.lang.PersistentQueue/EMPTY identity]
                        [#{} #(cons % [:key])] [{} #(vector (cons % [:key]) %)]]]
    (let [recording (r/record (reduce grow empty (map item (range 2000))))
          [before after] (map #(mapv :return (r/calls % `grow)) [recording (saved-and-loaded recording)])]
      (is (= (map seq (take-nth 333 before)) (map seq (take-nth 333 after))))
      (is (= (seq (conj (peek before) (item 5000))) (seq (conj (peek after) (item 5000))))))))
