;; Steps and calls, as the page is told of them. debug/fronts/web/page/types.js describes each shape.

(ns ^:no-doc framelet.fronts.web.steps
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.record.query :as query]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.values :as values]))

(def ^:private most-arguments 12)
(def ^:private longest-excerpt 80)

(defn- span [place]
  (select-keys (meta place) [:start :end]))

(defn source
  "The whole text that a place is in. Equal texts have equal keys."
  [place]
  (let [{:keys [text first-line]} (meta place)]
    {:key (hash [(:file place) first-line text]) :file (:file place) :text text :firstLine first-line}))

(defn excerpt
  "The start of a place's expression, on one line."
  [place]
  (let [{:keys [text start end]} (meta place)
        cut (min end (+ start longest-excerpt))]
    (str (string/replace (subs text start cut) #"\s+" " ") (when (< cut end) " ..."))))

(defn place-name [place]
  (when place
    (framelet.rt.debug/place-name place)))

(defn- arguments
  "Those that `apply` gave may be lazy, or endless."
  [{:keys [args]}]
  (mapv second (framelet.rt.debug/inert-parts args)))

(defn call-row [recording {:keys [end exit] :as call}]
  (let [args (arguments call)
        outcome #(when (contains? call %)
                   (values/describe recording exit (% call)))]
    {:at (values/position call)
     :end end
     :name (or (:function call) (excerpt (:place call)))
     :isTopLevel (nil? (:function call))
     :place (place-name (:place call))
     :args (mapv #(values/describe recording call %) (take most-arguments args))
     :argCount (count args)
     :returned (outcome :return)
     :thrown (outcome :thrown)
     :hasChildren (boolean (:children? call))}))

(defn frame-row [[number frame]]
  {:number number
   :name (display/function-name frame)
   :place (place-name (:place frame))})

(defn locals [recording at frame]
  (vec (for [[name value] (context/local-entries frame)]
         {:label (str name) :value (values/describe recording at value)})))

(defn frames [recording at]
  (context/calls (query/context recording at)))

(defn- expressions
  "Those of a frame's function that stand in the same text as its place. Finding which of them ran
  can mean reading the whole call, which is too slow for each step of a long one."
  [recording at number {:keys [place]}]
  (when-let [own (query/frame-step recording at number)]
    (let [call (or (:call own) [(:score own) (:index (query/move recording own :back-out))])
          text (:text (meta place))]
      (->> (shown/remembered recording [(:thread own) call] #(query/expressions recording own))
           (filter #(= text (:text (meta (:place %)))))))))

(defn- has-loop? [step]
  (boolean (some-> step :score framelet.rt.record/score-description :loops seq)))

(defn marks
  "What the page needs to light a frame's expression, and to dim what its call never ran."
  [recording at number {:keys [place] :as frame}]
  (when place
    {:source (:key (source place))
     :current (span place)
     :hasLoop (has-loop? (query/frame-step recording at number))
     :expressions (mapv #(assoc (span (:place %)) :ran (:ran? %)) (expressions recording at number frame))}))

(defn- source-position
  "FILE:LINE:COLUMN of an offset in the text of place."
  [place offset]
  (let [{:keys [text first-line]} (meta place)
        before (subs text 0 offset)
        line-start (inc (or (string/last-index-of before "\n") -1))]
    (str (:file place) ":" (+ first-line (count (re-seq #"\n" before))) ":" (inc (- offset line-start)))))

(defn expression-at
  "The place of the first recorded expression that starts at one of these offsets of the frame's
  text, or nil."
  [recording at number offsets]
  (let [{:keys [place] :as frame} (nth (frames recording at) number)
        own (into {}
                  (map (fn [{:keys [place]}] [(:start (meta place)) place]))
                  (expressions recording at number frame))]
    (some #(or (own %)
               (when (:file place)
                 (query/place-named recording (source-position place %))))
          offsets)))

(defn parameter-names
  "The name of each of a call's arguments; nil for one that is destructured, or follows `&`."
  [recording call]
  (loop [names []
         [value :as values] (seq (arguments call))
         [[name bound] :as parameters] (seq (last (:lexical-frames (query/context recording call))))]
    (cond
      (nil? values) names
      (and parameters (identical? value bound))
      (recur (conj names (str name)) (next values) (next parameters))
      :else (recur (conj names nil) (next values) parameters))))
