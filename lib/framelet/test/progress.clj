;; The line that tells how far a long run has got, on a terminal.
;;
;; It is drawn only at the start of a line, with the cursor left there, and is erased before any
;; output that passes through the runner.

(ns ^:no-doc framelet.test.progress
  (:require [clojure.string :as string]))

(def ^:private first-delay-ms 700)
(def ^:private interval-ms 150)
(def ^:private widest 79)
(def ^:private erase-line "\r\u001b[K")

(defn- write [text]
  (doto (:err (framelet.rt/standard-streams)) (.write text) (.flush)))

(defn- draw! [progress]
  (locking progress
    (let [{:keys [done total failed running line-open? stopped?]} @progress
          text (str (when total (str done "/" total (when (pos? failed) (str ", " failed " failed")) "  "))
                    (string/replace (str running) #"\p{Cc}" "?"))]
      (when-not (or stopped? line-open?)
        (write (str erase-line (subs text 0 (min widest (count text))) "\r"))
        (swap! progress assoc :drawn? true)))))

(defn- erase! [progress]
  (when (:drawn? @progress)
    (write erase-line)
    (swap! progress assoc :drawn? false)))

(defn start []
  (let [progress (atom {:done 0 :failed 0})]
    (doto (Thread. (fn []
                     (Thread/sleep first-delay-ms)
                     (while (not (:stopped? @progress))
                       (draw! progress)
                       (Thread/sleep interval-ms)))
                   "framelet progress")
      (.setDaemon true)
      (.start))
    progress))

(defn stop! [progress]
  (locking progress
    (erase! progress)
    (swap! progress assoc :stopped? true)))

(defn around-output
  "Calls f, which prints text. progress may be nil."
  [progress text f]
  (if (and progress (seq text))
    (locking progress
      (erase! progress)
      (f)
      (swap! progress assoc :line-open? (not (string/ends-with? text "\n"))))
    (f)))

(defn expect! [progress count]
  (swap! progress update :total (fnil + 0) count))

(defn note-begin! [progress title]
  (swap! progress assoc :running title))

(defn note-end! [progress {:keys [test? problems]}]
  (when test?
    (swap! progress #(cond-> (update % :done inc) (seq problems) (update :failed inc)))))
