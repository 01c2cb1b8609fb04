(ns framelet.test
  "The test runner of `framelet test`, for a REPL."
  (:require [framelet.test.endings :as endings]
            [framelet.test.observers :as observers]
            [framelet.test.options :as options]
            [framelet.test.results :as results]
            [framelet.test.runner :as runner]
            [framelet.test.selection :as selection]))

(def ^:private option-keys #{:include :exclude :match :fail-fast :shuffle :timeout :slowest :record})

(defn- run-options [{:keys [include exclude match fail-fast shuffle] :as given}]
  (when-let [unknown (seq (remove option-keys (keys given)))]
    (throw (IllegalArgumentException.
            (str "There is no option " (pr-str (first unknown)) ". There are " (vec (sort option-keys))))))
  (let [several #(if (or (coll? %) (nil? %)) % [%])]
    (assoc (select-keys given [:timeout :slowest :record])
           :include (several include)
           :exclude (several exclude)
           :match (map re-pattern (several match))
           :fail-fast? fail-fast
           :seed (if (true? shuffle) (options/random-seed) (or shuffle nil))
           :debug? (and (framelet.rt.host/option-values "--debug") (not (:timeout given))))))

(defn- operand [what]
  (cond
    (var? what) (str (symbol what))
    (or (symbol? what) (string? what) (instance? clojure.lang.Namespace what)) (str what)
    :else (throw (IllegalArgumentException.
                  (str "Expected a namespace, a var or a map of options, but got " (pr-str what))))))

(defn run
  "Runs tests, with the reports of `framelet test`, and gives the counts. It takes namespaces and their
  names, vars, and paths; with none of them it runs all of the project's tests. A namespace that is not
  loaded yet is loaded instrumented. A map among the arguments may have

  :include, :exclude   a key of metadata, or several
  :match               a regex for \"ns/test\"
  :fail-fast           true to stop after the first test that fails
  :shuffle             true, or a seed
  :timeout             the seconds that a test may take
  :slowest             how many of the slowest tests to list
  :record              a folder for the recordings of those that fail"
  [& what]
  (let [options (run-options (apply merge (filter map? what)))
        results (binding [clojure.test/*test-out* *out*] (results/new-results options))
        run (runner/new-run options #(results/take! results %) (observers/for-options options))
        run-all (fn []
                  (let [{:keys [plan complete?]} (selection/plan (map operand (remove map? what))
                                                                 #(runner/choose run %))]
                    (run! #(runner/run-namespace run %) (selection/in-order plan (:seed options)))
                    complete?))
        complete? (binding [framelet.rt/instrument? true, clojure.test/*test-out* *out*]
                    (runner/with-run run #(endings/with-timeouts run (constantly nil) run-all)))]
    (results/close! results)
    (results/summarize results)
    ;; Finding no test must not pass for success.
    (cond-> (results/counts results) (not complete?) (update :error inc))))
