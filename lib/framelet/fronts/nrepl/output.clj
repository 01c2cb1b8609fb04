;; The process's own output, for the editors that subscribe to it. It is what no session's *out* takes:
;; that of plain threads, of System/out, and of child processes that inherit it.

(ns ^:no-doc framelet.fronts.nrepl.output
  (:require [framelet.fronts.listener :as listener]
            [framelet.fronts.nrepl.client :as client]))

(def ^:private piece-size 4096)

(def ^:private subscriptions "From each client to its out-subscribe request." (atom {}))

(defn- relay [key stream]
  (let [reader (java.io.InputStreamReader. stream)
        piece (char-array piece-size)]
    (loop [held ""]
      (let [text (str held (String. piece 0 (.read reader piece)))
            ;; Half of a character waits for its other half.
            end (cond-> (count text) (Character/isHighSurrogate (.charAt text (dec (count text)))) dec)]
        (doseq [request (vals @subscriptions)]
          (client/reply! request {key (subs text 0 end)}))
        (recur (subs text end))))))

(def ^:private relays
  (delay (doseq [[key descriptor] {:out 1 :err 2}
                 :let [stream (framelet.rt/copy-standard-stream descriptor)]]
           (listener/spawn "nREPL output" #(relay key stream)))))

(defn subscribe! [request]
  (swap! subscriptions assoc (:client request) request)
  @relays)

(defn unsubscribe! [client]
  (swap! subscriptions dissoc client))

(defn subscription-of [client]
  (@subscriptions client))
