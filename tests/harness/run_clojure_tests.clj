;; Usage: framelet run_clojure_tests.clj TEST-FILE VERDICTS-FILE
;;
;; Runs the clojure.test tests of one file for tests/run, and writes "pass NAME" or "fail NAME" for
;; each. A test that asserts nothing fails.

(require '[clojure.test :as test])

(def verdicts (atom {}))

(defn note [{:keys [type var]}]
  (let [name (or (some-> (or var (last test/*testing-vars*)) symbol name) "fixtures")]
    (case type
      :begin-test-var (swap! verdicts update name identity)
      :pass (swap! verdicts update name #(or % "pass"))
      (:fail :error) (swap! verdicts assoc name "fail")
      nil)))

(let [[test-file verdicts-file] *command-line-args*
      known (set (all-ns))
      report test/report]
  (load-file test-file)
  (binding [test/report (fn [event] (note event) (report event))]
    (run! test/test-ns (remove known (all-ns))))
  (spit verdicts-file (apply str (for [[name verdict] @verdicts]
                                   (str (or verdict "fail") " " name "\n")))))
