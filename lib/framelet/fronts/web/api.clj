;; The calls that the page can make. debug/fronts/web/page/types.js gives the arguments and answer of each.

(ns ^:no-doc framelet.fronts.web.api
  (:require [framelet.debug.context :as context]
            [framelet.record :as record]
            [framelet.record.commands.origin :as origin]
            [framelet.record.conditions :as conditions]
            [framelet.record.query :as query]
            [framelet.record.source :as source]
            [framelet.fronts.web.evaluation :as evaluation]
            [framelet.fronts.web.lists :as lists]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.steps :as steps]
            [framelet.fronts.web.values :as values]
            [framelet.fronts.web.work :as work]))

(defmulti ^:private respond
  "Answers a call. arguments has the :recording of its :edition too."
  (fn [name _arguments] name))

(defmethod respond :default [name _]
  (throw (ex-info (str "There is no call named " (pr-str name) ".") {:status 404})))

(def ^:private for-any-edition #{"status" "overview" "control" "interrupt"})

(def ^:private one-at-a-time
  "A call of one of these makes the last of its name pointless."
  #{"evaluate" "sought" "find" "calls" "reruns" "prints" "throws" "changes" "origin"})

(defn- doall-deeply
  "An answer's lazy parts are work too, and must be done while that can be interrupted."
  [answer]
  (dorun (tree-seq coll? seq answer))
  answer)

(defn answer [name {:keys [edition] :as arguments}]
  (if (for-any-edition name)
    (respond name arguments)
    (work/run (one-at-a-time name)
              #(doall-deeply (respond name (assoc arguments :recording (shown/recording edition)))))))

(defn- found [step]
  {:at (values/position step)})

;;; The recording as a whole

(defn- status []
  (let [{:keys [live? edition status]} @shown/state
        now (record/status)]
    {:edition edition
     :isBusy (work/busy?)
     :recorder (when live?
                 {:isRecording (boolean (:recording? now))
                  :bytes (:bytes now)
                  :limit (:limit now)
                  :hasNews (not= (:steps now) (:steps status))})}))

(defmethod respond "status" [_ _]
  (status))

(def ^:private only-step "Where the page stands in a context." {:thread 0 :index 0})

(defmethod respond "overview" [_ _]
  (let [{:keys [recording edition]} @shown/state]
    (if recording
      (assoc (select-keys (query/summary recording) [:steps :dropped :bytes])
             :edition edition
             :isContext false
             :first (values/position (query/opening-step recording))
             :threads (vec (query/threads recording)))
      {:edition edition :isContext true :steps 1 :dropped 0 :bytes 0 :first only-step
       :threads [{:id (:thread only-step) :name "saved" :steps 1 :dropped 0}]})))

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

(defmethod respond "marks" [_ {:keys [recording thread]}]
  (let [gap (quot (:index (query/last-step recording thread)) samples-in-profile)
        after #(query/next-throw recording {:thread thread :index (+ (:index %) gap)} (:value %))]
    {:throws (for [step (take-while some? (iterate after (after {:index (- -1 gap)})))]
               {:at (values/position step) :text (values/summary recording step (:value step))})}))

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
  (if recording
    (or (query/step recording at)
        (throw (ex-info "The recording has no such step." {:status 404})))
    (let [{:keys [error] :as context} (:context @shown/state)]
      (merge only-step (select-keys context [:function :place]) {:kind (if error :throw :stop) :value error}))))

(defmethod respond "step" [_ {:keys [recording at frame]}]
  (let [step (step-at recording at)
        frames (steps/frames recording at)
        frame (min frame (dec (count frames)))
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
     :locals (map (partial steps/local recording step frame) (context/local-entries selected))
     :areChangesLost (boolean (:changes-lost? (first frames)))
     :depth (count frames)
     :stack (shown/page steps/frame-row (map-indexed vector frames))
     :path (tree-path frames)}))

(defmethod respond "source" [_ {:keys [recording at frame]}]
  (steps/source (:place (nth (steps/frames recording at) frame))))

;;; Moving

(defmethod respond "move" [_ {:keys [recording at frame how]}]
  (found (query/move recording at (keyword how) frame)))

(defmethod respond "visit" [_ {:keys [recording at frame span]}]
  (let [spot (source/spot-around recording span)
        {:keys [step how elsewhere?]} (some->> spot (source/visit recording at (query/frame-step recording at frame)))]
    (assoc (found step) :how how :isElsewhere (boolean elsewhere?))))

(defmethod respond "sought" [_ {:keys [at text] :as request}]
  {:handle (shown/hold! (if-let [test (evaluation/condition-in request text)]
                          {:test test}
                          {:value (evaluation/sought request text) :at at}))})

(defmethod respond "find" [_ {:keys [recording at handle direction]}]
  (let [{:keys [test value]} (shown/held handle)]
    (found (if test
             (conditions/find-step recording at (keyword direction) test)
             (query/find-value-anywhere recording at value (keyword direction))))))

;;; Lists

(defmethod respond "tree" [_ {:keys [recording thread parent from]}]
  (let [options (when from {:from from})
        row #(steps/call-row recording %)
        calls (if parent
                (query/children recording {:thread thread :index parent} options)
                (query/roots recording thread options))
        earlier (when from (query/calls-before recording {:thread thread :index from} parent))]
    (-> (shown/page row calls)
        (shown/with-earlier row earlier)
        (assoc :previous (:index (first earlier))))))

(defmethod respond "functions" [_ {:keys [recording filter]}]
  (let [wanted? (lists/matcher filter)]
    (shown/page #(when (wanted? (:name %)) (select-keys % [:name :calls]))
                (query/functions recording))))

(defmethod respond "printable" [_ {:keys [recording span]}]
  {:expression (some-> (lists/printable recording span) (select-keys [:span :text :place]))})

(defmethod respond "calls" [_ request] (lists/calls request))
(defmethod respond "reruns" [_ request] (lists/reruns request))
(defmethod respond "prints" [_ request] (lists/prints request))
(defmethod respond "turns" [_ request] {:listing (lists/turns request)})
(defmethod respond "throws" [_ request] (lists/throws request))
(defmethod respond "changes" [_ request] (lists/changes request))

;;; Values

(defmethod respond "inspect" [_ {:keys [recording handle]}]
  (values/inspect recording handle))

(defn- as-named
  "A value that no look-up names, such as a set's member, is taken for the latest equal one: a :guess?."
  [recording {:keys [value at form] :as held}]
  (if (and form (:index at))
    held
    (if-let [step (when (:index at) (query/find-value-anywhere recording (update at :index inc) value :backward))]
      {:at step :frame 0 :form '*value* :guess? true}
      (throw (ex-info "No recorded step gave that value." {})))))

(defmethod respond "origin" [_ {:keys [recording handle]}]
  (let [{:keys [at frame form guess?]} (as-named recording (shown/held handle))
        response (evaluation/command {:recording recording :at at :frame frame} {:command :origin :form {:form form}})
        {:keys [hops end sure?]} (origin/told response)
        hop-row (fn [{:keys [step place text]}]
                  {:at (values/position step) :place (steps/place-name place) :text text
                   :span (some-> place source/span-of)})]
    {:start (hop-row {:step at :place (:place (nth (steps/frames recording at) frame))})
     :hops (shown/page hop-row hops)
     :end (hop-row end)
     :isSure (boolean (and (not guess?) (or sure? (= :lost (:hop end)))))}))

(defmethod respond "define" [_ {:keys [handle name replaces] :as request}]
  (evaluation/define! request (:value (shown/held handle)) name replaces))

(defmethod respond "evaluate" [_ {:keys [text] :as request}]
  (evaluation/run request text))

(defmethod respond "interrupt" [_ _]
  (work/interrupt!)
  {})
