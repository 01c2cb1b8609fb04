;; The tables of the page's lower pane: calls, printed values, turns, exceptions and changes.

(ns ^:no-doc framelet.fronts.web.lists
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.record.conditions :as conditions]
            [framelet.record.query :as query]
            [framelet.record.source :as source]
            [framelet.fronts.web.evaluation :as evaluation]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.steps :as steps]
            [framelet.fronts.web.values :as values]))

(def ^:private rows-above-current 10)
(def ^:private most-frames-to-loop 8)
(def ^:private most-loops 6)

(defn matcher
  "A test for text that holds the filter's, in either case; or after an =, that is just the filter's."
  [filter-text]
  (if-let [[_ whole] (re-matches #"=\s*(\S.*?)\s*" (or filter-text ""))]
    #(= whole %)
    (let [wanted (string/lower-case (or filter-text ""))]
      #(string/includes? (string/lower-case %) wanted))))

(defn- row-test
  "A filter's text as {:wanted? :checked}. wanted? takes a step with its scope, its *value*, and a
  function that gives the texts of its row. (checked items) throws at their end if a condition never compiled."
  [{:keys [recording filter] :as request}]
  (if-let [test (evaluation/condition-in request filter)]
    (let [{:keys [holds? check]} (conditions/tester recording test)]
      {:wanted? (fn [step value _] (holds? step value))
       :checked #(lazy-cat % (check))})
    (let [matches? (matcher filter)]
      {:wanted? (fn [_ _ texts] (or (string/blank? filter) (some matches? (texts))))
       :checked identity})))

(defn- numbered [skip items]
  (map #(assoc %2 :number %1) (iterate inc (inc skip)) items))

;;; Calls

(defn calls
  "With no :skip, the list starts a little before the selected frame's call, if that is in it."
  [{:keys [recording name skip at frame filter] :as request}]
  (let [{:keys [wanted? checked]} (row-test request)
        current (when (and at (nil? skip) (string/blank? filter))
                  (some->> (query/frame-step recording at frame) (query/call-of recording)))
        skip (or skip
                 (when (= name (:function current))
                   (max 0 (- (query/call-number recording name current) rows-above-current)))
                 0)
        texts (fn [{:keys [args exit] :as call}]
                (concat (map #(values/summary recording call (second %)) (framelet.rt.debug/inert-parts args))
                        (when exit [(values/summary recording exit (:value exit))])))]
    (shown/page-within (fn [call]
                         (when (wanted? call (:value (:exit call)) #(texts call))
                           (assoc (steps/call-cells recording call) :number (:number call))))
                       #(checked (numbered % (query/calls recording name {:skip % :scopes? true})))
                       skip)))

(defn reruns [{:keys [recording name] :as request}]
  (let [{:keys [total differing listed]} (evaluation/command request {:command :rerun :ns/fn name})]
    {:total total
     :differing differing
     :calls (for [{:keys [number now] :as call} listed]
              (assoc (steps/call-cells recording call) :number number :now (:text now)))}))

;;; Printed values

(defn printable
  "What a span stands for in the Printer, with a function that gives its :steps; or nil."
  [recording span]
  (when-let [{:keys [place] :as spot} (source/spot-around recording span)]
    (if-let [binding (source/binding-at recording span)]
      {:span span
       :text (str (:name binding))
       :place (steps/place-name place)
       :form (:name binding)
       :steps #(source/values-of-name recording binding)}
      {:span (select-keys spot [:source :start :end])
       :text (steps/excerpt place)
       :place (steps/place-name place)
       :form '*value*
       :steps #(query/prints recording place {:scopes? true})})))

(defn- in-order
  "Merges seqs of steps, each of which goes by thread and then by index."
  [seqs]
  (lazy-seq
   (when-let [[earliest & others] (seq (sort-by (comp (juxt :thread :index) first) (keep seq seqs)))]
     (if others
       (cons (first earliest) (in-order (cons (rest earliest) others)))
       earliest))))

(defn prints [{:keys [recording spans] :as request}]
  (let [{:keys [wanted? checked]} (row-test request)
        steps-of (fn [number span]
                   (when-let [{:keys [steps form]} (printable recording span)]
                     (map #(assoc % :number number :form form) (steps))))]
    (shown/page (fn [{:keys [value number form] :as step}]
                  (when (wanted? step value #(list (values/summary recording step value)))
                    {:at (values/position step)
                     :expression number
                     :value (values/describe recording step value {:frame 0 :form form})}))
                (checked (in-order (map-indexed steps-of spans))))))

;;; Loops

(defn- loops-around
  "Those of the selected frame and of its nearest callers, innermost first."
  [recording at frame]
  (->> (range frame (min (+ frame most-frames-to-loop) (count (steps/frames recording at))))
       (mapcat #(some-> (query/frame-step recording at %) query/loops))
       (take most-loops)))

(defn- unchanged? [a b]
  (or (identical? a b) (and (or (number? a) (string? a)) (= a b))))

(defn- turns-with-changes
  "Each turn after so many, with its :locals and the names of those that have :changed since the one before."
  [recording run skip]
  (let [turns (map #(assoc % :locals (context/local-entries %)) (query/turns-of recording run (max 0 (dec skip))))]
    (map (fn [before {:keys [locals] :as turn}]
           (let [old (into {} (:locals (or before turn)))]
             (assoc turn :changed (for [[name value] locals :when (not (unchanged? (old name) value))] (str name)))))
         (if (zero? skip) (cons nil turns) turns)
         (if (zero? skip) turns (rest turns)))))

(defn turns
  "The turns of the loop whose key is :loop if that is around the step, or else of the innermost."
  [{:keys [recording at frame skip] chosen :loop}]
  (let [key-of (fn [{:keys [step range]}] (hash [(:thread step) (:call step) (:depth step) range]))
        loops (loops-around recording at frame)]
    (when-let [{:keys [step] :as loop} (or (first (filter #(= chosen (key-of %)) loops)) (first loops))]
      (let [run (query/run-of-loop recording loop)
            current (query/turn-number recording run step)
            row (fn [{:keys [number locals changed] :as turn}]
                  {:at (values/position turn)
                   :number number
                   :changed changed
                   :locals (map (partial steps/local recording turn 0) locals)})]
        {:loops (for [{:keys [place] :as each} loops]
                  {:key (key-of each) :text (steps/excerpt place) :place (steps/place-name place)})
         :loop (key-of loop)
         :run (hash [(key-of loop) (:from (:query run))])
         :isWhole (:whole? run)
         :current current
         :turns (shown/page-within row
                                   #(numbered % (turns-with-changes recording run %))
                                   (or skip (max 0 (- current rows-above-current))))}))))

;;; Exceptions and changes

(defn- whereabouts [{:keys [place] :as step}]
  {:at (values/position step) :name (display/function-name step) :place (steps/place-name place)})

(defn throws [{:keys [recording] :as request}]
  (let [{:keys [wanted? checked]} (row-test request)]
    (shown/page (fn [{:keys [value caught] :as step}]
                  (when (wanted? step value #(list (values/summary recording step value) (display/function-name step)))
                    (assoc (whereabouts step)
                           :value (values/describe recording step value)
                           :caught (some-> caught whereabouts))))
                (checked (query/throws recording)))))

(defn changes [{:keys [recording handle] :as request}]
  (let [{:keys [wanted? checked]} (row-test request)
        reference (:value (shown/held handle))
        text #(values/summary recording %1 %2)]
    (shown/page (fn [{:keys [number before after step] :as change}]
                  (when (wanted? step after #(list (text change after)))
                    {:number number
                     :where (some-> step whereabouts)
                     :before (when (contains? change :before) (values/describe recording (or step change) before nil))
                     :after (values/describe recording (or step change) after nil)}))
                (checked (query/with-steps recording (numbered 0 (query/changes recording reference)))))))
