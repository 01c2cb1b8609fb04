;; The program's connection to the adapter.

(ns ^:no-doc framelet.fronts.dap.program.link
  (:require [framelet.fronts.dap.wire :as wire])
  (:import [java.io BufferedInputStream IOException]))

(def ^:private connection (atom nil))

;; Not a dynamic var, which a future would inherit.
(def ^:private busy (ThreadLocal.))

(defn busy?
  "Whether this thread is at work for the editor, and so must not stop."
  []
  (boolean (.get busy)))

(defn while-busy
  "Calls f, which neither stops nor is recorded."
  [f]
  (let [before (.get busy)]
    (.set busy true)
    (try
      (framelet.rt.debug/call-unrecorded f)
      (finally (.set busy before)))))

(defn open! [{:keys [in out]}]
  (reset! connection {:in (BufferedInputStream. in) :out out}))

(defn receive
  "The next request, or nil if the adapter has gone."
  []
  (try
    (wire/read-message (:in @connection) Integer/MAX_VALUE)
    (catch IOException _ nil)))

(defn send! [message]
  (let [{:keys [out]} @connection]
    (try
      (locking out (wire/write-message out message))
      (catch IOException _ nil))))

(defn respond! [request body]
  (when (:seq request)
    (send! (wire/response request body))))

(defn fail! [request error]
  (when (:seq request)
    (send! (wire/failure-from request error))))

(defn flush-output!
  "Lets the editor see what the program has printed, ahead of the next message."
  []
  (.flush (:out (framelet.rt/standard-streams))))

(defn attempt
  "Gives what f returns. If f throws or is abandoned, fails the request and gives nil."
  [request f]
  (let [{:keys [value error aborted]} (while-busy #(framelet.rt.debug/call-at-top f))]
    (flush-output!)
    (cond
      error (fail! request error)
      aborted (send! (wire/failure request "cancelled")))
    value))

(defn answer!
  "Responds with the body that f returns."
  [request f]
  (some->> (attempt request f) (respond! request)))
