;; What `targets` runs for the figures of recordings.
;;
;;   figures.clj size PROGRAM   the millions of steps of a run, those kept, and the bytes of log for each
;;   figures.clj queries        the milliseconds that queries take on more than 10 million steps
(ns figures
  (:require [framelet.record :as r]
            [framelet.record.origin :as origin]
            [framelet.record.query :as query]))

(defn size [program]
  (let [{:keys [steps dropped bytes]} (query/summary (r/record (with-out-str (load-file program))))]
    (printf "%9.1f%6.1f%14.1f%n"
            (/ (+ steps dropped) 1e6) (/ steps 1e6) (/ bytes (double steps)))))

(defn timed [label f]
  (let [start (System/nanoTime)
        value (f)]
    (printf "%-38s%8.1f ms%n" label (/ (- (System/nanoTime) start) 1e6))
    value))

(clojure.debug/defn-debug fib [n]
  (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))

(clojure.debug/defn-debug count-up [counter n]
  (dotimes [_ n] (swap! counter inc)))

(defn past-values []
  (let [recording (r/record (count-up (atom 0) 1000000))
        end (query/move recording (query/last-step recording) :back)]
    (timed "an atom of 1,000,000 changes: first" #(query/evaluate recording end '@counter))
    (timed "and from then on" #(query/evaluate recording end '@counter))))

(clojure.debug/defn-debug kept-across-fib []
  (let [zero (- 1 1)]
    (fib 29)
    zero))

(clojure.debug/defn-debug kept-in-a-map []
  (:zero (reduce (fn [m i] (assoc m :i i)) {:zero (- 1 1)} (range 1000000))))

(defn origins []
  (doseq [[label f] {"origin, from before 13 million steps" #'kept-across-fib
                     "origin, through 1,000,000 turns" #'kept-in-a-map}
          :let [recording (r/record (f))
                end (:exit (first (query/calls recording f)))]]
    (timed label #(:end (origin/of-step recording end [])))))

(defn queries []
  (let [recording (r/record (fib 29))
        {:keys [steps]} (timed "index, once: one pass" #(query/summary recording))
        start (query/first-step recording)
        middle (timed (str "jump into " steps " steps") #(query/step recording (assoc start :index (quot steps 2))))
        file (java.io.File/createTempFile "bench" ".rec")]
    (timed "step back" #(query/move recording middle :back))
    (timed "step out of the outermost call" #(query/move recording middle :out (dec (:depth middle))))
    (timed "evaluate" #(query/evaluate recording middle 'n))
    (timed "go to call 1,000,000" #(first (query/calls recording `fib {:skip 999999})))
    (timed "search for what is not there" #(query/find-value recording start :absent :forward))
    (timed "save" #(r/save recording file))
    (timed "open" #(r/load file))
    (.delete file)))

(let [[what program] *command-line-args*]
  (if (= what "size") (size program) (do (queries) (past-values) (origins))))
