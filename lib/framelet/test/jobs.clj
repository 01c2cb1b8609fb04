;; --jobs: shares the namespaces of a plan among workers.
;;
;; Every worker loads all the tests, so that each test meets what it would in one process. The events of
;; a namespace are held back until it ends, so that reports are whole.

(ns ^:no-doc framelet.test.jobs
  (:require [framelet.test.results :as results]
            [framelet.test.workers :as workers]))

(def ^:private ending-patience-ms 1500)

(defn new-pool [options results]
  {:options options
   :results results
   :first-worker (workers/start)
   :workers (atom [])
   :lanes (atom [])
   :targets (atom [])
   :waiting (atom ())
   :ending? (atom false)
   :measures (atom [])})

(defn choose
  "Like framelet.test.runner/choose. Only the first worker tells what happens as tests load."
  [{:keys [first-worker results targets]} target]
  (swap! targets conj target)
  (workers/ask first-worker {:op "choose" :target target} #(results/take! results %)))

(defn- deliver! [{:keys [results options waiting]} events]
  (locking results
    (run! #(results/take! results %) events))
  (when (and (:fail-fast? options) (some :problem events))
    (reset! waiting ())))

(defn- holding-events
  "Calls (f emit). Gives its result and the events."
  [f]
  (let [events (atom [])]
    [(f #(swap! events conj %)) @events]))

(defn- loaded-worker
  "nil if it ends while it loads, or cannot load the entry's tests. That is then reported."
  [{:keys [targets workers] :as pool} entry]
  (let [worker (workers/start)]
    (swap! workers conj worker)
    (let [[chosen events] (holding-events
                           (fn [emit] (mapv #(workers/ask worker {:op "choose" :target %} emit) @targets)))]
      (if (and (not (workers/ended? worker)) (some #(= (:ns entry) (:ns %)) (mapcat :entries chosen)))
        worker
        (do (deliver! pool events) (workers/stop! worker) nil)))))

(defn- take-entry! [{:keys [waiting]}]
  (ffirst (swap-vals! waiting rest)))

(defn- retire! [{:keys [options measures] :as pool} worker]
  (when (or (:coverage options) (:suspects? options))
    (let [[measured events] (holding-events #(workers/ask worker {:op "measures"} %))]
      (deliver! pool events)
      (swap! measures conj measured)))
  (workers/stop! worker))

(defn- run-lane [{:keys [ending?] :as pool} worker]
  (loop [worker worker, entry (take-entry! pool)]
    (if (and entry (not @ending?))
      (let [worker (if (or (nil? worker) (workers/ended? worker)) (loaded-worker pool entry) worker)
            [left events] (when worker (holding-events #(workers/run-entry worker entry %)))]
        (deliver! pool events)
        (recur worker (or (when-not (:fail-fast? (:options pool)) left) (take-entry! pool))))
      (some->> worker (retire! pool)))))

(defn run-plan
  "Gives what each worker measured."
  [{:keys [options waiting first-worker workers lanes measures] :as pool} plan]
  (reset! waiting (seq plan))
  (swap! workers conj first-worker)
  (reset! lanes (mapv (fn [lane] (future (run-lane pool (when (zero? lane) first-worker))))
                      (range (max 1 (min (:jobs options) (count plan))))))
  (run! deref @lanes)
  @measures)

(defn interrupt!
  "Ends the workers, and waits a while for what they have to tell."
  [{:keys [ending? workers lanes]}]
  (reset! ending? true)
  (run! workers/interrupt! @workers)
  (run! #(deref % ending-patience-ms nil) @lanes))
