;; Where a value came from, as data. debug/record/origin/ follows it; this says which value is meant,
;; and gives each hop of the trail its place and its step.
;;
;; A standpoint is a call at some time: {:thread :depth}, with the keys of a step unless it is the
;; thread's present. If the call is not the step's own, it has only the step's :index and :time.

(ns framelet.record.origin
  (:require [framelet.record.query :as query]
            [framelet.base.values :refer [head-name]]))

(def ^:private most-steps-looked-back 200)

;;; Which value is meant

(defn- threaded [[_ start & steps]]
  (reduce (fn [form step] (if (seq? step) (list* (first step) form (rest step)) (list step form))) start steps))

(defn- turnings
  "For a look-up, the form that it looks into and the path that it takes; else nil. (value-of form) evaluates."
  [[head subject argument :as form] value-of]
  (case [(when (symbol? head) (head-name form)) (count form)]
    (["get" 3] ["get" 4]) [subject [[:key (value-of argument)]]]
    (["get-in" 3] ["get-in" 4]) [subject (map #(vector :key %) (value-of argument))]
    (["nth" 3] ["nth" 4]) [subject [[:position (value-of argument)]]]
    (["first" 2] ["key" 2]) [subject [[:position 0]]]
    (["second" 2] ["val" 2]) [subject [[:position 1]]]
    ["last" 2] [subject [[:from-end 0]]]
    ["peek" 2] [subject [[(if (vector? (value-of subject)) :from-end :position) 0]]]
    ["deref" 2] [subject [[:content]]]
    (cond
      (= "->" (head-name form)) [(threaded form) []]
      (not (<= 2 (count form) 3)) nil
      (keyword? head) [subject [[:key head]]]
      (and (or (symbol? head) (seq? head)) (coll? (value-of head))) [head [[:key (value-of subject)]]])))

(defn parse
  "A name, or a look-up in one, as [name path]. nil for any other form."
  [form value-of]
  (cond
    (symbol? form) [form []]
    (and (seq? form) (seq form))
    (when-let [[inner path] (turnings form value-of)]
      (some-> (parse inner value-of) (update 1 into path)))))

(defn latest-step-of
  "The latest step of a standpoint's call at which this very form gave its value, if that was not long ago."
  [recording {:keys [thread depth index]} form]
  (let [end {:thread thread :index (inc (or index (:index (query/last-step recording thread) -1)))}]
    (->> (rest (iterate #(query/search-from recording % :backward {:deepest depth}) end))
         (take-while #(and (= depth (:depth %)) (not= :call (:kind %))))
         (take most-steps-looked-back)
         (filter #(and (= :value (:kind %)) (= form (:form (:place %)))))
         first)))

;;; The trail

(defn- in-call [{:keys [depth call]} step]
  (when (and (= depth (:depth step)) (= call (:call step)))
    step))

(defn- step-of
  "The step that shows a hop: that of its expression, if that gave a value; else a near one in its call."
  [recording {:keys [thread from after depth score expression literal written?] kind :hop :as hop}]
  (let [search (fn [index direction query]
                 (in-call hop (query/search-from recording {:thread thread :index index} direction
                                                 (assoc query :deepest depth))))
        earlier (delay (search after :backward {}))
        later (delay (search (dec after) :forward {}))
        own (delay (when (pos? expression) (search (dec after) :forward {:expressions {score [expression]}})))
        line (some->> literal (query/place-of score) :line)
        choices (cond
                  (or (nil? expression) (#{:argument :returned} kind)) [earlier later]
                  (or written? (#{:constant :made} kind)) [own later earlier]
                  :else [later earlier])]
    (or (when line (some #(when (= line (:line (:place @%))) @%) choices))
        (some deref choices)
        (query/step recording {:thread thread :index from}))))

(defn- located [recording {:keys [score expression literal] :as hop}]
  (let [step (step-of recording hop)]
    (assoc hop
           :step step
           :function (:function (framelet.rt.record/score-description score))
           :place (or (some->> literal (query/place-of score))
                      (some->> expression (query/place-of score))
                      (:place step)))))

(defn- part-of-text
  "The [start end] of the part that a turning leads to, in the collection that is written there; or nil."
  [text [start end] [kind key]]
  (when-let [opener (re-find #"^(?:'?\[|'\(|'?#?\{)" (subs text start (min end (+ start 3))))]
    (let [inside (+ start (count opener))
          items (try (framelet.rt/skim "" (subs text inside (dec end))) (catch Exception _ nil))
          part (cond
                 (.endsWith opener "#{") (first (filter #(= key (:form %)) items))
                 (.endsWith opener "{") (some (fn [[k v]] (when (= key (:form k)) (case kind :key v :key-itself k nil)))
                                              (partition 2 items))
                 (and (#{:key :position} kind) (int? key)) (get items key))]
      (when part
        [(+ inside (:start part)) (+ inside (:end part))]))))

(defn- narrowed
  "The place of a part of the constant at a place, or nil if its text is not found."
  [place path]
  (let [{:keys [text first-line start end]} (meta place)
        position (fn [offset]
                   (let [before (subs text 0 offset)]
                     [(+ first-line (count (re-seq #"\n" before))) (- offset (.lastIndexOf before "\n"))]))]
    (when-let [[start end] (when (and first-line start)
                             (reduce #(or (part-of-text text %1 %2) (reduced nil)) [start end] path))]
      (-> (merge place (zipmap [:line :column :end-line :end-column] (concat (position start) (position end))))
          (assoc :form nil)
          (vary-meta assoc :start start :end end)))))

(defn- ending
  "The last hop. Its :literal is nil unless its place is the very text of a constant."
  [recording hop path]
  (let [{:keys [place score] :as end} (located recording hop)]
    (if-let [own (when (and (= :constant (:hop end)) (seq path)) (narrowed place path))]
      (assoc end :place own :literal own)
      (assoc end :part? (boolean (seq path)) :literal (some->> (:literal end) (query/place-of score))))))

(defn trail
  "Follows a value back from a standpoint. question has the :subject, :path and :value that
  framelet.rt.record/origin-hops takes. Gives {:hops :end :sure?}, :too-old, or nil if the
  standpoint is not recorded. The end has :part? if it made more than the value.

  The hops are lazy, and latest first. Each, and the end, has :hop, its kind (see EACH_HOP in
  debug/record/origin/trail.h), and :place :function :step :count :unsure?."
  [recording standpoint question]
  (let [found (framelet.rt.record/origin-hops recording (merge (dissoc standpoint :value) question))]
    (if-let [hops (:hops found)]
      {:hops (map #(located recording %) (lazy-seq (apply list (pop hops))))
       :end (ending recording (peek hops) (:path found))
       :sure? (and (not-any? :unsure? hops) (not= :lost (:hop (peek hops))))}
      found)))

(defn of-step
  "The trail of a step's value, or of the part of it that a path leads to."
  [recording {:keys [kind value] :as step} path]
  (trail recording step (cond-> {:path path}
                          (= :throw kind) (assoc :thrown value)
                          (empty? path) (assoc :value value))))
