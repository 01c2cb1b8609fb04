;; A client's connection, and the replies that go down it.
;;
;; A request is the message that was read, with keywords for keys and its :client added. Only the
;; client's own thread writes, so an evaluation that is interrupted cannot leave half a message.

(ns ^:no-doc framelet.fronts.nrepl.client
  (:require [framelet.fronts.nrepl.bencode :as bencode]
            [framelet.fronts.listener :as listener])
  (:import [java.io IOException]
           [java.util.concurrent LinkedBlockingQueue TimeUnit]))

;; Code that prints faster than the client reads has to wait.
(def ^:private most-waiting-replies 256)
(def ^:private patience-ms 200)

(defn open? [client]
  @(:open? client))

(defn- write-replies [{:keys [replies] :as client} out]
  (try
    (loop []
      (let [bytes (.take replies)]
        (when-not (= :end bytes)
          (.write out bytes)
          (recur))))
    (catch IOException _ (reset! (:open? client) false))))

(defn- enqueue! [client item]
  (while (and (open? client) (not (.offer (:replies client) item patience-ms TimeUnit/MILLISECONDS)))))

(defn open
  "A client on a connection. Its :debugger is an atom of its init-debugger request, or of nil. For
  its :inspector, see framelet.fronts.nrepl.inspector."
  [{:keys [out]}]
  (let [client {:open? (atom true) :debugger (atom nil) :inspector (atom {})
                :replies (LinkedBlockingQueue. most-waiting-replies)}]
    (assoc client :writer (listener/spawn "nREPL writer" #(write-replies client out)))))

(defn close!
  "Sends what is waiting, if the client still reads, and drops all later replies."
  [{:keys [replies writer] :as client}]
  (reset! (:open? client) false)
  (when-not (.offer replies :end)
    (.clear replies)
    (.offer replies :end))
  (.join writer patience-ms))

(defn reply!
  "Sends a message that answers the request."
  [request message]
  (enqueue! (:client request) (bencode/encode (merge (select-keys request [:id :session]) message))))

(defn done!
  "Sends the last message that answers the request."
  ([request] (done! request {}))
  ([request message] (reply! request (update message :status #(conj (vec %) :done)))))

(defn refuse!
  "Ends a request with one of nREPL's statuses of failure."
  ([request status] (refuse! request status {}))
  ([request status message] (done! request (assoc message :status [:error status]))))
