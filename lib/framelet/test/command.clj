;; `framelet test`: runs the tests in the way that the options ask for, and writes what they measured.

(ns ^:no-doc framelet.test.command
  (:require [clojure.java.io :as io]
            [framelet.base.files :as files]
            [framelet.base.text :refer [complain]]
            [framelet.test.endings :as endings]
            [framelet.test.junit :as junit]
            [framelet.test.last-run :as last-run]
            [framelet.test.observers :as observers]
            [framelet.test.options :as options]
            [framelet.test.results :as results]
            [framelet.test.runner :as runner]
            [framelet.test.selection :as selection]))

(def ^:private usage-status 2)

(defn- create-outputs!
  "Empties the files now, so that a bad path is refused at once and no older result passes for this."
  [{:keys [junit coverage record]}]
  (doseq [[path kind] [[junit junit/file-kind]
                       [coverage (when coverage @(requiring-resolve 'framelet.test.coverage/file-kind))]]
          :when path]
    (io/make-parents path)
    (files/save path kind ""))
  (when (and record (not (.isDirectory (doto (io/file record) .mkdirs))))
    (throw (java.io.IOException. (str "Cannot make the folder " record)))))

(defn- failed-part [plan]
  (or (not-empty (selection/narrowed plan (last-run/failed)))
      (do (when (seq plan)
            (complain "none of these tests failed last time, so all of them run."))
          plan)))

(defn- make-plan [options operands results choose]
  (let [planned (-> (selection/plan operands choose)
                    (cond-> (:failed? options) (update :plan failed-part))
                    (update :plan selection/in-order (:seed options)))]
    (results/expect! results (:plan planned))
    planned))

(defn- finish!
  "measures has what each process measured, and is empty if the run was cut short."
  [{:keys [coverage suspects?] junit-path :junit} results measures]
  (locking results
    (results/close! results)
    (last-run/remember! (results/cases results))
    (when (or (some :test? (results/cases results)) (not (results/passed? results))
              (pos? (:pass (results/counts results))))
      (results/summarize results))
    (some-> junit-path (junit/save (results/cases results))))
  (when (seq measures)
    (let [files ((requiring-resolve 'framelet.test.measures/combined) measures)]
      (when coverage
        ((requiring-resolve 'framelet.test.coverage/finish) coverage files))
      (when suspects?
        ((requiring-resolve 'framelet.test.suspects/finish) (results/cases results) files)))))

(defn- run-here [options operands results]
  (let [run (runner/new-run options #(results/take! results %) (observers/for-options options))
        measures #(when (or (:coverage options) (:suspects? options))
                    [((requiring-resolve 'framelet.test.measures/take-all) (not (:coverage options)))])
        run-all (fn []
                  (let [{:keys [plan complete?]} (make-plan options operands results #(runner/choose run %))]
                    (run! #(runner/run-namespace run %) plan)
                    complete?))
        out *out*
        finish #(binding [*out* out] (finish! options results (measures)))
        complete? (runner/with-run run #(endings/guarding run finish run-all))]
    (finish)
    complete?))

(defn- run-in-workers [options operands results]
  (let [jobs #(requiring-resolve (symbol "framelet.test.jobs" %))
        pool ((jobs "new-pool") options results)
        [complete? measures]
        (endings/with-exits (fn [_] ((jobs "interrupt!") pool) (finish! options results nil))
          (fn []
            (let [{:keys [plan complete?]} (make-plan options operands results #((jobs "choose") pool %))]
              [complete? ((jobs "run-plan") pool plan)])))]
    (finish! options results measures)
    complete?))

(defn- run-once [options operands]
  (create-outputs! options)
  (let [results (results/new-results options)
        complete? ((if (> (or (:jobs options) 1) 1) run-in-workers run-here) options operands results)]
    (if (and complete? (results/passed? results)) 0 1)))

(defn- with-display [{:keys [debug? junit worker?] :as options}]
  (let [progress? (and (not debug?) (not worker?) (framelet.rt.debug/interactive?))]
    (assoc options :progress? progress? :capture? (and (not debug?) (or progress? junit)))))

(defn run
  "Runs the tests that the operands name, or else all. Gives the exit status: 0 if there were some and
  all passed."
  [operands]
  (let [{:keys [worker? watch?] :as options}
        (try
          (with-display (options/from-command-line))
          (catch clojure.lang.ExceptionInfo refusal (complain (ex-message refusal))))]
    (alter-var-root #'framelet.rt/instrument? (constantly true))
    (cond
      (nil? options) usage-status
      worker? (do ((requiring-resolve 'framelet.test.workers/serve) options) 0)
      watch? ((requiring-resolve 'framelet.test.watch/run) options operands)
      :else (run-once options operands))))
