(ns work-test
  "The bounds on what the web page's server works on."
  (:require [clojure.test :refer [deftest is]]
            [framelet.fronts.web.work :as work]))

(defn- endless
  "Starts a job that never ends by itself, and gives a future of why it was ended."
  [lane]
  (let [begun (promise)
        outcome (future (try (work/run lane #(do (deliver begun true) (while true (Thread/sleep 10))))
                             (catch Exception error (ex-message error))))]
    @begun
    outcome))

(deftest a-job-ends-when-its-time-is-up
  (let [job (endless nil)]
    (work/end-overdue! 0)
    (is (= "Stopped after 0 seconds. The prompt has no such limit." @job))))

(deftest a-job-ends-the-last-of-its-lane
  (let [job (endless "find")]
    (is (= 1 (work/run "find" (constantly 1))))
    (is (= "Interrupted." @job))))

(deftest the-oldest-job-makes-room
  (let [[oldest & others] (vec (repeatedly (inc work/most-at-once) #(endless nil)))]
    (is (= "Stopped, to make room for newer requests." @oldest))
    (work/interrupt!)
    (is (= (repeat work/most-at-once "Interrupted.") (map deref others)))))
