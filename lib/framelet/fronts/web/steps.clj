;; Steps and calls, as the page is told of them. debug/fronts/web/page/types.js describes each shape.

(ns ^:no-doc framelet.fronts.web.steps
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.record.query :as query]
            [framelet.record.source :as source]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.values :as values]))

(def ^:private most-arguments 12)
(def ^:private longest-excerpt 80)

(defn source
  "The whole text that a place is in. Equal texts have equal keys."
  [place]
  (let [{:keys [text first-line]} (meta place)]
    {:key (:source (source/span-of place)) :file (:file place) :text text :firstLine first-line}))

(defn excerpt
  "The start of a place's expression, on one line."
  [place]
  (let [{:keys [text start end]} (meta place)
        cut (min end (+ start longest-excerpt))]
    (str (string/replace (subs text start cut) #"\s+" " ") (when (< cut end) " ..."))))

(defn place-name [place]
  (when place
    (framelet.rt.debug/place-name place)))

;;; Calls

(defn- arguments
  "Those that `apply` gave may be lazy, or endless."
  [{:keys [args]}]
  (mapv second (framelet.rt.debug/inert-parts args)))

(defn- argument [recording call index value]
  (values/describe recording call value {:frame 0 :form (list 'nth '*value* index)}))

(defn- ending [recording {:keys [end exit] :as call}]
  (let [outcome #(when (contains? call %)
                   (values/describe recording exit (% call)))]
    {:at (values/position call) :end end :returned (outcome :return) :thrown (outcome :thrown)}))

(defn call-row
  "A call as the tree shows it."
  [recording call]
  (let [args (arguments call)]
    (assoc (ending recording call)
           :name (or (:function call) (excerpt (:place call)))
           :isTopLevel (nil? (:function call))
           :place (place-name (:place call))
           :args (map-indexed (partial argument recording call) (take most-arguments args))
           :argCount (count args)
           :hasChildren (boolean (:children? call)))))

(defn- label
  "A pattern goes by its :as name, if it has one."
  [pattern]
  (display/brief (or (cond
                       (map? pattern) (:as pattern)
                       (vector? pattern) (second (drop-while #(not= :as %) pattern)))
                     pattern)
                 longest-excerpt))

(defn- distinct-labels
  "Several parameters may have one name, such as _."
  [labels]
  (map-indexed (fn [index text]
                 (let [before (count (filter #{text} (take index labels)))]
                   (cond-> text (pos? before) (str " " (inc before)))))
               labels))

(defn- rest-arguments [args skipped]
  (if (vector? args)
    (apply list (subvec args skipped))
    (nth (iterate rest args) skipped)))

(defn call-cells
  "A call as its function's table shows it: each argument with its own parameter's label."
  [recording call]
  (let [args (arguments call)
        {:keys [fixed] more :rest :as parameters} (source/parameters call)
        labels (if parameters
                 (distinct-labels (map label fixed))
                 (map #(str "arg " (inc %)) (range (count args))))]
    (assoc (ending recording call)
           :cells (concat (map (fn [index text value] {:label text :value (argument recording call index value)})
                               (range) labels args)
                          (when more
                            [{:label (str "& " (label more))
                              :value (values/describe recording call (rest-arguments (:args call) (count fixed))
                                                      {:frame 0 :form (when (symbol? more) more)})}])))))

;;; Frames

(defn frame-row [[number frame]]
  {:number number
   :name (display/function-name frame)
   :place (place-name (:place frame))})

(defn local [recording at number [name value]]
  {:label (str name) :value (values/describe recording at value {:frame number :form name})})

(defn frames
  "Those of a step; or with no recording, those of the context that is shown."
  [recording at]
  (context/calls (if recording (query/context recording at) (:context @shown/state))))

(defn- coverage
  "Finding which expressions ran can mean reading the whole call, which is too slow for each step of a
  long one. It cannot be told of a call whose start is not kept."
  [recording at number]
  (let [{:keys [thread call] :as own} (query/frame-step recording at number)]
    (when call
      (shown/remembered recording [thread call] #(source/coverage recording own)))))

(defn marks
  "What the page needs to light a frame's expression, and to dim what its call never ran."
  [recording at number {:keys [place]}]
  (when place
    (let [{:keys [source] :as current} (source/span-of place)]
      {:current current
       :expressions (for [{:keys [start end ran?] :as span} (when recording (coverage recording at number))
                          :when (= source (:source span))]
                      {:start start :end end :ran ran?})})))
