;; packages: libcore-async-clojure
;; jars: core.async.jar core.cache.jar core.memoize.jar data.priority-map.jar tools.analyzer.jar tools.analyzer.jvm.jar tools.reader.jar asm.jar
(require '[clojure.core.async :as async :refer [<! <!! >! chan go go-loop]])

(let [numbers (chan 2 (map inc))]
  (go (doseq [i (range 5)] (>! numbers i))
      (async/close! numbers))
  (prn (<!! (go-loop [seen []]
              (if-let [n (<! numbers)] (recur (conj seen n)) seen)))))

(prn (<!! (go (async/alt! (async/timeout 5) :timed-out (chan) :received))))

(prn (<!! (go (try (case (<! (async/thread :stop))
                     (:stop :halt) (throw (ex-info "stopped" {}))
                     :went-on)
                   (catch Exception e (.getMessage e))))))
