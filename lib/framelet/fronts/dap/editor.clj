;; The adapter's side of its conversation with the editor, on standard input and output.
;;
;; Whatever the program has printed goes out ahead of each message, so the editor sees output and
;; stops in the order in which they happened.

(ns ^:no-doc framelet.fronts.dap.editor
  (:require [clojure.walk :as walk]
            [framelet.fronts.dap.wire :as wire]
            [framelet.fronts.listener :as listener])
  (:import [java.io ByteArrayOutputStream]))

(def ^:private longest-message (* 16 1024 1024))

(def ^:private out System/out)
(def ^:private last-seq (atom 0))
(def ^:private pipes "Each is {:in :category :unsent}." (atom []))

;;; Lines and columns, which count from 1 everywhere but here

(def ^:private keys-from-zero (atom #{}))

(defn count-as!
  "Takes the way of counting from the arguments of `initialize`."
  [{:keys [linesStartAt1 columnsStartAt1]}]
  (reset! keys-from-zero (cond-> #{}
                           (false? linesStartAt1) (conj :line :endLine)
                           (false? columnsStartAt1) (conj :column :endColumn))))

(defn- shift-positions [message shift]
  (let [shifted? @keys-from-zero]
    (if (empty? shifted?)
      message
      (walk/postwalk #(if (and (map-entry? %) (shifted? (key %)) (int? (val %)))
                        [(key %) (max 0 (shift (val %)))]
                        %)
                     message))))

(defn receive
  "The editor's next message, or nil if it has gone."
  []
  (some-> (wire/read-message System/in longest-message) (shift-positions inc)))

(defn- write! [message]
  (wire/write-message out (assoc (shift-positions message dec) :seq (swap! last-seq inc))))

;;; The program's output

(defn- whole-length
  "How many bytes come before a UTF-8 character that is cut short at the end."
  [bytes]
  (let [length (alength bytes)]
    (or (some (fn [[back least-lead]]
                (when (and (>= length back) (>= (bit-and 0xff (aget bytes (- length back))) least-lead))
                  (- length back)))
              [[1 0xc0] [2 0xe0] [3 0xf0]])
        length)))

(defn- pass-on-output! [{:keys [in category unsent]}]
  (.write unsent (framelet.rt.debug/take-from-pipe in))
  (let [bytes (.toByteArray unsent)
        length (whole-length bytes)]
    (.reset unsent)
    (.write unsent bytes length (- (alength bytes) length))
    (when (pos? length)
      (write! (wire/output category (String. bytes 0 length "UTF-8"))))))

(defn show-output!
  "From now on, what comes out of a pipe goes to the editor as output of this category."
  [in category]
  (let [pipe {:in in :category category :unsent (ByteArrayOutputStream.)}]
    (swap! pipes conj pipe)
    (listener/spawn category #(while (framelet.rt.debug/await-pipe in)
                                (locking out (pass-on-output! pipe))))))

(defn send! [message]
  (locking out
    (run! pass-on-output! @pipes)
    (write! message)))
