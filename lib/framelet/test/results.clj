;; Takes the events of a run (see framelet.test.runner), prints them, and keeps the results.
;;
;; A finished case also has :nanos and :problems, and maybe :output and :trace.

(ns ^:no-doc framelet.test.results
  (:require [clojure.string :as string]
            [clojure.test :as test]
            [framelet.base.text :refer [plural]]
            [framelet.test.junit :as junit]
            [framelet.test.progress :as progress]))

(def ^:private most-names-listed 100)
(def ^:private line-width 100)

(defn new-results [{:keys [junit progress?] :as options}]
  {:options options
   :streams {:out *out* :err *err* :report test/*test-out*}
   :progress (when progress? (progress/start))
   :draft (when junit (junit/start-draft junit))
   :state (atom {:open () :cases [] :counts test/*initial-report-counters* :errors {} :error-order []})})

(defn- show [{:keys [streams progress]} stream text]
  (progress/around-output progress text #(doto (streams stream) (.write text) (.flush))))

(defn- title [{:keys [suite name test?]}]
  (if test? (str suite "/" name) (str name " " suite)))

;;; Events

(def ^:private stray-case {:suite "" :name "no test" :nanos 0 :problems []})

(defn- note-error
  "Files the innermost case under the error, which the first case there has shown."
  [state same]
  (cond-> (update-in state [:errors same] (fnil conj []) (title (first (:open state))))
    (not (contains? (:errors state) same)) (update :error-order conj same)))

(defn- update-innermost [state f & args]
  (update state :open (fn [[innermost & outer]] (conj outer (apply f innermost args)))))

(defn- take-problem! [{:keys [state options] :as results} {:keys [text same] :as problem}]
  (let [first-in (first (get (:errors @state) same))
        repeated? (and first-in (not= first-in (title (first (:open @state)))) (not (:debug? options)))]
    (when (and text (not repeated?))
      (show results :report (str "\n" text "\n")))
    (swap! state (fn [state]
                   (cond
                     (empty? (:open state)) (update state :cases conj (assoc stray-case :problems [problem]))
                     (and same (or repeated? (nil? first-in)))
                     (note-error (update-innermost state update :problems conj problem) same)
                     :else (update-innermost state update :problems conj problem))))))

(defn- end-case! [{:keys [state draft progress]} event]
  (let [ended (merge (first (:open @state)) (select-keys event [:nanos :output :trace]))]
    (swap! state #(-> % (update :open rest) (update :cases conj ended)))
    (some-> draft (junit/add-to-draft! ended))
    (some-> progress (progress/note-end! ended))))

(defn take!
  "Takes an event. Calls may not overlap."
  [{:keys [state draft progress] :as results} {:keys [counts] :as event}]
  (when counts
    (swap! state update :counts (partial merge-with +) counts))
  (case (:event event)
    :begin (let [opened (assoc (:case event) :problems [] :nanos 0)]
             (swap! state update :open conj opened)
             (some-> draft (junit/note-running! opened))
             (some-> progress (progress/note-begin! (title opened))))
    :problem (take-problem! results (:problem event))
    :again (swap! state update-innermost assoc :problems [])
    :end (end-case! results event)
    :output (show results (:stream event) (:text event))))

(defn expect! [{:keys [progress]} plan]
  (some-> progress (progress/expect! (reduce + (map (comp count :tests) plan)))))

(defn cases [{:keys [state]}]
  (:cases @state))

(defn counts [{:keys [state]}]
  (:counts @state))

(defn passed? [results]
  (and (test/successful? (counts results)) (every? (comp empty? :problems) (cases results))))

;;; The end

(defn- wrapped [words]
  (reduce (fn [lines word]
            (if (and (seq lines) (< (+ (count (peek lines)) (count word)) line-width))
              (conj (pop lines) (str (peek lines) " " word))
              (conj lines (str "  " word))))
          []
          words))

(defn- repeated-error-lines [{:keys [errors error-order]}]
  (for [same error-order
        :let [[shown-in & others] (distinct (errors same))
              [listed unlisted] (split-at most-names-listed others)]
        :when others
        line (concat ["" (str "The error of " shown-in " came again in " (count others) " more:")]
                     (wrapped (map #(string/replace % #"^(loading|fixtures) (.*)" "$2") listed))
                     (when (seq unlisted) [(str "  and " (plural (count unlisted) "other"))]))]
    line))

(defn- slowest-lines [cases count]
  (concat ["" "Slowest tests"]
          (for [slow (take count (sort-by :nanos > (filter :test? cases)))]
            (format "%10.3f s  %s" (/ (:nanos slow) 1e9) (title slow)))))

(defn- masks-secret? [{:keys [text]}]
  (some-> text (string/includes? "<secret>")))

(defn close!
  "Ends the cases that are still open."
  [{:keys [state progress] :as results}]
  (while (seq (:open @state))
    (end-case! results nil))
  (some-> progress progress/stop!))

(defn summarize
  "Prints all that follows the tests' own reports."
  [{:keys [state options streams] :as results}]
  (let [{:keys [slowest seed]} options]
    (doseq [line (concat (repeated-error-lines @state)
                         (when (some masks-secret? (mapcat :problems (cases results)))
                           ["" @(requiring-resolve 'framelet.debug.secrets/notice)])
                         (when slowest (slowest-lines (cases results) slowest))
                         (when seed ["" (str "To repeat this order: --shuffle=" seed)]))]
      (show results :report (str (framelet.rt/harmless-text line false) "\n")))
    (binding [test/*test-out* (:report streams)]
      (test/do-report (assoc (counts results) :type :summary)))
    (.flush (:report streams))))
