(ns threads-stress-test
  "Many threads at once on each thing that promises to be safe among them, while they all allocate."
  (:require [clojure.test :refer [deftest is]])
  (:import [java.util.concurrent ConcurrentHashMap CountDownLatch LinkedBlockingQueue]))

(def thread-count 32)
(def turns 200)
(def total (* thread-count turns))

(defn together
  "The results of (f thread-number) on threads that all start at the same moment."
  [f]
  (let [ready (CountDownLatch. thread-count)]
    (mapv deref (mapv #(future (.countDown ready) (.await ready) (f %)) (range thread-count)))))

(deftest references-lose-no-update
  (let [table (atom {}), from (ref total), to (ref []), log (agent #{}), counts (ConcurrentHashMap.)
        guarded (long-array 1)]
    (together (fn [thread]
                (dotimes [turn turns]
                  (swap! table assoc [thread turn] (str turn))
                  (dosync (alter from dec) (alter to conj turn))
                  (send log conj [thread turn])
                  (.merge counts (rem turn 7) 1 +)
                  (locking guarded (aset guarded 0 (inc (aget guarded 0)))))))
    (await log)
    (is (= total (count @table) (count @to) (count @log) (reduce + (.values counts)) (aget guarded 0)))
    (is (zero? @from))))

(deftest shared-laziness-runs-once
  (let [runs (atom 0)
        numbers (map #(do (swap! runs inc) %) (take total (iterate inc 0)))
        answer (delay (swap! runs inc))]
    (is (apply = (together (fn [_] [(reduce + numbers) @answer]))))
    (is (= (inc total) @runs))))

(deftest names-are-interned-once-while-the-collector-runs
  (let [made (together (fn [thread]
                         (when (zero? (rem thread 8)) (System/gc))
                         (mapv #(keyword "stress" (str "k" %)) (range turns))))]
    (is (every? true? (apply map (fn [one & others] (every? #(identical? one %) others)) made)))))

(deftest a-queue-delivers-each-item-once
  (let [queue (LinkedBlockingQueue. 4)
        taken (together (fn [thread]
                          (mapv #(if (even? thread) (.put queue [thread %]) (.take queue)) (range turns))))]
    (is (= (quot total 2) (count (into #{} (comp cat (remove nil?)) taken))))))

(def ^:dynamic *own* nil)
(defprotocol Numbered (number-of [x]))
(defmulti dispatched identity)

(deftest threads-compile-define-and-dispatch-at-once
  (let [here (the-ns 'threads-stress-test)]
    (is (= (for [thread (range thread-count)] (repeat 4 thread))
           (together (fn [thread]
                       (binding [*ns* here, *own* thread]
                         (let [cls (eval `(deftype ~(symbol (str "T" thread)) []))]
                           (extend cls Numbered {:number-of (constantly thread)})
                           (defmethod dispatched thread [x] x)
                           [(number-of (eval `(new ~cls)))
                            (dispatched thread)
                            (try (throw (ex-info "" {:n *own*})) (catch Exception e (:n (ex-data e))))
                            (parse-long (re-find #"\d+" (format "n%d" thread)))]))))))))
