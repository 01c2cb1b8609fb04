;; Recording each test, for --record and so that a stop under --debug can go back.
;;
;; Starting the recorder visits all code, so it runs for a whole namespace, and is cleared for each test.

(ns ^:no-doc framelet.test.recordings
  (:require [clojure.java.io :as io]
            [clojure.test :as test]
            [framelet.base.files :as files]
            [framelet.base.text :refer [complain]]
            [framelet.record.file :as file]
            [framelet.record.query :as query]))

(defn- dropped-by [recording thread]
  (some #(when (= thread (:id %)) (:dropped %)) (query/threads recording)))

(defn- failure-here
  "The recording so far, and the last step that this thread has in it."
  [mark]
  (let [recording (framelet.rt.record/current-recording mark)]
    {:recording recording
     :at (select-keys (query/last-step recording (framelet.rt.debug/thread-number)) [:thread :index])}))

(defn- whole-run
  "The same for the whole test, unless so much came after the failure that its step was dropped."
  [mark {{:keys [thread index]} :at earlier :recording :as failure}]
  (let [recording (framelet.rt.record/current-recording mark)
        index (when-let [dropped (and index (dropped-by recording thread))]
                (- index (- dropped (dropped-by earlier thread))))]
    (cond
      (nat-int? index) {:recording recording :at {:thread thread :index index}}
      thread failure
      :else {:recording recording})))

(defn- save [folder {:keys [suite name]} {:keys [recording at]}]
  (let [path (str (io/file folder (files/plain-name (str suite "." name ".rec"))))]
    (try
      (io/make-parents path)
      (file/save recording path {:opening at})
      (test/with-test-out (println "recording saved:" path))
      ;; The failure itself must still be counted.
      (catch Exception e (complain "no recording was saved: " (ex-message e))))))

(defn observer [{folder :record}]
  (let [ours? (not (:recording? (framelet.rt.record/recorder-status)))
        running (atom nil)
        note-failure (fn [& _]
                       (when (and folder @running (not (:failure @running)))
                         (swap! running assoc :failure (failure-here (:mark @running))))
                       nil)]
    {:begin (fn [{:keys [test? name]}]
              (cond
                test? (do (when ours? (framelet.rt.record/clear-recorder!))
                          (reset! running {:mark (framelet.rt.record/begin-recorded-body!)})
                          (framelet.rt.record/end-recorded-body!))
                (= "fixtures" name) (framelet.rt.record/begin-recorded-body!))
              nil)
     :event note-failure
     :problem note-failure
     :end (fn [{:keys [test? name] :as ended} failed?]
            (cond
              test? (let [[{:keys [mark failure]}] (reset-vals! running nil)]
                      (when (and folder failed?)
                        (save folder ended (whole-run mark failure))))
              (= "fixtures" name) (framelet.rt.record/end-recorded-body!))
            nil)}))
