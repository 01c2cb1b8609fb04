;; The calls that the page can make. debug/fronts/web/page/types.js gives the arguments and answer of each.

(ns ^:no-doc framelet.fronts.web.api
  (:require [clojure.string :as string]
            [framelet.record :as record]
            [framelet.record.query :as query]
            [framelet.fronts.web.evaluation :as evaluation]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.steps :as steps]
            [framelet.fronts.web.values :as values]))

(defmulti ^:private respond
  "Answers a call. arguments has the :recording of its :edition too."
  (fn [name _arguments] name))

(defmethod respond :default [name _]
  (throw (ex-info (str "There is no call named " (pr-str name) ".") {:status 404})))

(def ^:private for-any-edition #{"status" "overview" "control" "interrupt"})

(defn answer [name {:keys [edition] :as arguments}]
  (respond name (assoc arguments :recording (when-not (for-any-edition name) (shown/recording edition)))))

(defn- found [step]
  {:at (values/position step)})

;;; The recording as a whole

(defn- status []
  (let [{:keys [live? edition status]} @shown/state
        now (record/status)]
    {:edition edition
     :recorder (when live?
                 {:isRecording (boolean (:recording? now))
                  :bytes (:bytes now)
                  :limit (:limit now)
                  :hasNews (not= (:steps now) (:steps status))})}))

(defmethod respond "status" [_ _]
  (status))

(defmethod respond "overview" [_ _]
  (let [{:keys [recording edition]} @shown/state]
    (assoc (select-keys (query/summary recording) [:steps :dropped :bytes])
           :edition edition
           :first (values/position (query/opening-step recording))
           :threads (vec (query/threads recording)))))

(defmethod respond "control" [_ {:keys [action]}]
  (when-not (:live? @shown/state)
    (throw (ex-info "This page shows a saved recording, and has no recorder." {})))
  (case action
    "start" (record/start!)
    "stop" (record/stop!)
    "clear" (record/clear!)
    "refresh" nil)
  (shown/show-live!)
  (status))

(def ^:private samples-in-profile 400)

(defmethod respond "depths" [_ {:keys [recording thread]}]
  (let [length (inc (:index (query/last-step recording thread)))
        samples (min length samples-in-profile)]
    {:depths (for [sample (range samples)]
               (:depth (query/step recording {:thread thread :index (quot (* sample length) samples)})))}))

(defmethod respond "more" [_ {:keys [handle]}]
  (shown/next-page handle))

;;; One step

(def ^:private levels-hidden-at-once 12)
(def ^:private fewest-levels-shown 6)

(defn- tree-path
  "The way to the current call in the call tree. Of a deep stack the outer levels are left out, many
  at once so that the tree seldom changes its top."
  [frames]
  (let [calls (vec (reverse (keep :call frames)))
        spare (max 0 (- (count calls) fewest-levels-shown))
        hidden (- spare (mod spare levels-hidden-at-once))]
    {:ancestors (subvec calls hidden) :base (get calls (dec hidden)) :hiddenLevels hidden}))

(defn- step-at [recording at]
  (or (query/step recording at)
      (throw (ex-info "The recording has no such step." {:status 404}))))

(defmethod respond "step" [_ {:keys [recording at frame]}]
  (let [step (step-at recording at)
        frames (steps/frames recording at)
        selected (nth frames frame)]
    {:at (values/position step)
     :frame frame
     :kind (:kind step)
     :isLast (boolean (:last? step))
     :isTopLevel (nil? (:function step))
     :value (values/describe recording step (:value step))
     :expression (some-> (:place step) steps/excerpt)
     :name (:function selected)
     :place (steps/place-name (:place selected))
     :marks (steps/marks recording at frame selected)
     :locals (steps/locals recording step selected)
     :areChangesLost (boolean (:changes-lost? (first frames)))
     :depth (count frames)
     :stack (shown/page steps/frame-row (map-indexed vector frames))
     :path (tree-path frames)}))

(defmethod respond "source" [_ {:keys [recording at frame]}]
  (steps/source (:place (nth (steps/frames recording at) frame))))

;;; Moving

(defmethod respond "move" [_ {:keys [recording at frame how]}]
  (found (query/move recording at (keyword how) frame)))

(defmethod respond "expression" [_ {:keys [recording at frame offsets]}]
  (let [place (steps/expression-at recording at frame offsets)]
    {:expression (when place
                   {:handle (shown/hold! {:place place})
                    :place (steps/place-name place)
                    :text (steps/excerpt place)})}))

(defmethod respond "visit" [_ {:keys [recording at frame handle]}]
  (let [{:keys [place]} (shown/held handle)]
    (found (or (when-let [own (query/frame-step recording at frame)]
                 (query/visit recording own place))
               (query/next-at recording at [place] :forward)
               (query/next-at recording at [place] :backward)
               (first (query/prints recording place))))))

(defmethod respond "find" [_ {:keys [recording at frame handle text direction]}]
  (let [wanted (if handle
                 (:value (shown/held handle))
                 (evaluation/value-of recording at frame text))]
    (found (query/find-value-anywhere recording at wanted (keyword direction)))))

;;; Lists

(defmethod respond "tree" [_ {:keys [recording thread parent from]}]
  (let [options (when from {:from from})
        calls (if parent
                (query/children recording {:thread thread :index parent} options)
                (query/roots recording thread options))]
    (shown/page #(steps/call-row recording %) calls)))

(defn- matcher
  "A test for text that holds the filter's, in either case."
  [filter-text]
  (let [wanted (string/lower-case (or filter-text ""))]
    #(string/includes? (string/lower-case %) wanted)))

(defmethod respond "functions" [_ {:keys [recording filter]}]
  (let [wanted? (matcher filter)]
    (shown/page #(when (wanted? (:name %)) (select-keys % [:name :calls]))
                (query/functions recording))))

(defmethod respond "calls" [_ {:keys [recording name skip]}]
  (let [calls (query/calls recording name {:skip skip})]
    {:parameters (some->> (first calls) (steps/parameter-names recording))
     :calls (shown/page #(steps/call-row recording %) calls)}))

(defn- in-order
  "Merges seqs of steps, each of which goes by thread and then by index."
  [seqs]
  (lazy-seq
   (when-let [[earliest & others] (seq (sort-by (comp (juxt :thread :index) first) (keep seq seqs)))]
     (if others
       (cons (first earliest) (in-order (cons (rest earliest) others)))
       earliest))))

(defmethod respond "prints" [_ {:keys [recording handles filter]}]
  (let [wanted? (matcher filter)
        steps-of (fn [number handle]
                   (map #(assoc % :expression number) (query/prints recording (:place (shown/held handle)))))]
    (shown/page (fn [{:keys [value] :as step}]
                  (when (wanted? (values/summary recording step value))
                    {:at (values/position step)
                     :expression (:expression step)
                     :value (values/describe recording step value)}))
                (in-order (map-indexed steps-of handles)))))

(def ^:private most-frames-to-loop 8)
(def ^:private most-turns-before 50)

(defn- step-in-loop
  "The latest step of the nearest frame that is in a loop, and that loop's turns."
  [recording at frame]
  (some #(when-let [own (query/frame-step recording at %)]
           (some->> (query/turns recording own) seq (vector own)))
        (range frame (min (+ frame most-frames-to-loop) (count (steps/frames recording at))))))

(defmethod respond "turns" [_ {:keys [recording at frame]}]
  (let [[own turns] (step-in-loop recording at frame)
        begun (take-while #(<= (:index %) (:index own)) (take (inc most-turns-before) turns))
        far? (> (count begun) most-turns-before)
        listed (if far? (query/turns-from recording own) turns)]
    {:isFromStart (not far?)
     :current (values/position (if far? (first listed) (last begun)))
     :turns (shown/page (fn [step]
                          {:at (values/position step)
                           :locals (steps/locals recording step (query/context recording step))})
                        listed)}))

;;; Values

(defmethod respond "inspect" [_ {:keys [recording handle]}]
  (values/inspect recording handle))

(defmethod respond "define" [_ {:keys [handle name]}]
  {:name (values/define! handle name)})

(defmethod respond "evaluate" [_ {:keys [recording at frame text]}]
  (evaluation/run recording at frame text))

(defmethod respond "interrupt" [_ _]
  (evaluation/interrupt!)
  {})
