;; The adapter's part in breakpoints: checking and numbering those that the editor asks for.
;;
;; The result is a map of :id and :shown, the protocol's Breakpoint. One that can be set also has
;; :line and :column, :function, :data-id or :class; and any of :condition, :hits and :log.

(ns ^:no-doc framelet.fronts.dap.breakpoints
  (:require [clojure.string :as string]
            [framelet.debug.breakpoints :refer [parse-hits]]
            [framelet.fronts.dap.lines :as lines]
            [framelet.fronts.dap.wire :as wire])
  (:import [java.io File]))

(def ^:private not-loaded "No code here has loaded yet.")

(def ^:private ids "An editor sends all of a file's again at each change, and they keep their ids." (atom {}))

(defn- numbered [group breakpoint]
  (let [identity [group (dissoc breakpoint :shown) (:shown breakpoint)]
        id (get (swap! ids #(update % identity (fn [id] (or id (inc (count %)))))) identity)]
    (-> breakpoint (assoc :id id) (assoc-in [:shown :id] id))))

(defn- rejected [& words]
  {:shown {:verified false :reason "failed" :message (apply str words)}})

(defn- pending [shown]
  (assoc shown :verified false :reason "pending" :message not-loaded))

(defn- text-of [asked key]
  (not-empty (some-> (wire/optional asked key :string) string/trim)))

(defn- with-options [breakpoint asked]
  (let [condition (text-of asked :condition)
        hits (text-of asked :hitCondition)
        parsed-hits (parse-hits hits "=")]
    (cond
      (some-> condition framelet.rt.debug/incomplete-text?)
      (rejected "The condition ends in the middle of a form.")

      (and hits (nil? parsed-hits))
      (rejected "A hit count is N, >N, >=N, <N, <=N or %N, with N from 1.")

      :else (assoc breakpoint
                   :condition condition
                   :hits parsed-hits
                   :log (text-of asked :logMessage)))))

(defn starts-in
  "Where forms start in one of the protocol's Sources; nil unless it is a file."
  [{:keys [path sourceReference]}]
  (when (and (string? path) (contains? #{nil 0} sourceReference) (.isFile (File. path)))
    (lines/form-starts (slurp path))))

(defn- on-line [starts asked]
  (let [line (wire/required asked :line :count)
        column (wire/optional asked :column :count)]
    (if (nil? starts)
      {:line line :column (or column 1) :shown (pending {:line line})}
      (if-let [{:keys [sure? line] :as settled} (lines/settle starts line column)]
        (let [shown (cond-> {:line line} column (assoc :column (:column settled)))]
          (assoc settled :shown (if sure? (assoc shown :verified true) (pending shown))))
        (rejected "No form starts on line " line " or after it.")))))

(defn on-lines
  "The breakpoints of a setBreakpoints request."
  [arguments]
  (let [source (wire/required arguments :source :object)
        starts (starts-in source)]
    (mapv #(numbered (:path source) (with-options (on-line starts %) %))
          (wire/optional arguments :breakpoints :objects))))

(defn- on-function [asked]
  (let [name (string/trim (wire/required asked :name :string))
        in-full (if (string/includes? name "/") name (str "user/" name))]
    (if (framelet.rt.debug/break-place? in-full)
      {:function in-full :shown (assoc (pending {}) :message (str in-full " has not loaded yet."))}
      (rejected name " is not the name of a function, such as my.app/main."))))

(defn on-functions
  "The breakpoints of a setFunctionBreakpoints request."
  [arguments]
  (mapv #(numbered :functions (with-options (on-function %) %))
        (wire/optional arguments :breakpoints :objects)))

(defn on-data
  "The breakpoints of a setDataBreakpoints request."
  [arguments]
  (mapv #(numbered :data (with-options {:data-id (wire/required % :dataId :string) :shown {:verified true}} %))
        (wire/optional arguments :breakpoints :objects)))

(defn on-exceptions
  "The :filters of a setExceptionBreakpoints request, and a breakpoint for each class that it names."
  [arguments]
  (let [options (wire/optional arguments :filterOptions :objects)
        classes (for [option options
                      :when (= "classes" (:filterId option))
                      name (re-seq #"[^\s,]+" (or (text-of option :condition) ""))]
                  name)]
    {:filters (into (vec (wire/optional arguments :filters :strings)) (map :filterId) options)
     :breakpoints (mapv #(numbered :classes {:class % :shown {:verified true}}) classes)}))

(defn locations
  "The lists that start in the range of a breakpointLocations request."
  [arguments]
  (let [line (wire/required arguments :line :count)
        from [line (or (wire/optional arguments :column :count) 1)]
        to [(or (wire/optional arguments :endLine :count) line)
            (or (wire/optional arguments :endColumn :count) Long/MAX_VALUE)]]
    (for [{:keys [line column list?]} (starts-in (wire/required arguments :source :object))
          :when (and list? (<= (compare from [line column]) 0 (compare to [line column])))]
      {:line line :column column})))
