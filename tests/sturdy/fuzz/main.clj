(ns fuzz.main
  "Usage: framelet -m fuzz.main FUZZER SEED CALLS PATTERN SKIPPED

  Runs the fuzzer's subjects whose names match PATTERN, but for the first SKIPPED of them. It prints
  each name first, so that tests/sturdy/fuzz/run knows where a crash came and where to go on."
  (:require [fuzz.chance :as chance]
            [fuzz.trial :as trial]
            [fuzz.values :as values]))

(defn- discarding-writer []
  (proxy [java.io.Writer] [] (write [& _]) (flush []) (close [])))

(defn -main [fuzzer seed calls pattern skipped]
  (let [subjects ((requiring-resolve (symbol (str "fuzz." fuzzer) "subjects")))]
    (trial/interrupt-waits!)
    (doseq [[name fuzz] (->> (sort-by key subjects)
                             (filter #(re-find (re-pattern pattern) (key %)))
                             (drop (parse-long skipped)))]
      (trial/announce 'subject name)
      (chance/start! (parse-long seed) name)
      (trial/forget-accepted!)
      (binding [*ns* (values/scratch-namespace), *out* (discarding-writer), *err* (discarding-writer)]
        (fuzz (parse-long calls))))
    (trial/announce 'finished)
    (System/exit 0)))
