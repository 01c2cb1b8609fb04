;; From a program's text to its recording: which expression or name is written somewhere, whether a
;; call ran it, and where it ran.
;;
;; A span is {:source :start :end}: the key of a text, and offsets in it. A spot is a span of recorded
;; code, with its :place, its :score and the number of its :expression there, where 0 is the function.

(ns framelet.record.source
  (:require [framelet.record.query :as query]
            [framelet.base.values :refer [head-name]]))

(defn- describe [score]
  (framelet.rt.record/score-description score))

(defn span-of [place]
  (let [{:keys [text first-line start end]} (meta place)]
    {:source (hash [(:file place) first-line text]) :start start :end end}))

(defn- holds? [outer inner]
  (<= (:start outer) (:start inner) (:end inner) (:end outer)))

(defn- same-span? [a b]
  (and (holds? a b) (holds? b a)))

(defn- spots
  "The functions and steps in a text whose offsets satisfy wanted?."
  [recording source wanted?]
  (for [score (query/scores recording)
        :let [{:keys [function steps places]} (describe score)]
        expression (cond->> steps function (cons 0))
        :let [place (places expression)]
        :when (and (:start (meta place)) (wanted? (meta place)))
        :let [span (span-of place)]
        :when (= source (:source span))]
    (assoc span :place place :score score :expression expression)))

(defn- function? [spot]
  (zero? (:expression spot)))

(defn- by-score [spots]
  (update-vals (group-by :score spots) #(mapv :expression %)))

(defn- smallest [spots]
  (first (sort-by (juxt #(- (:end %) (:start %)) function?) spots)))

(defn spot-around
  "The innermost spot that holds a span, or nil."
  [recording span]
  (smallest (spots recording (:source span) #(holds? % span))))

;;; Parameters

(defn- arities [form]
  (let [parts (drop-while symbol? form)]
    (if (vector? (first parts)) [parts] (filter #(and (seq? %) (vector? (first %))) parts))))

(defn- as-written
  "A method's patterns have been moved into a `let`, and the reader has named the parameters of #()."
  [parameter [body]]
  (let [name (str parameter)
        pairs (when (= "let" (head-name body)) (partition 2 (second body)))]
    (cond
      (re-matches #"p\d+" name) (or (some (fn [[pattern init]] (when (= init parameter) pattern)) pairs) parameter)
      (re-matches #"p\d+__\d+#" name) (symbol (str "%" (re-find #"\d+" name)))
      (re-matches #"rest__\d+#" name) '%&
      :else parameter)))

(defn parameters
  "The parameters of the arity that a call ran, as they are written: {:fixed [pattern ...]}, and :rest
  if it has that. nil if its form is not known."
  [{:keys [score args]}]
  (let [{:keys [places variadic?]} (describe score)
        form (:form (first places))]
    (first (for [[written & body] (when (seq? form) (arities form))
                 :let [[fixed [ampersand more]] (->> (remove '#{&form &env} written)
                                                     (map #(as-written % body))
                                                     (split-with #(not= '& %)))]
                 :when (if variadic? ampersand (and (not ampersand) (= (count fixed) (count args))))]
             (cond-> {:fixed (vec fixed)} ampersand (assoc :rest more))))))

;;; Names

(defn- parts
  "The outlines of the forms in a list, vector or map of a text, each {:form :start :end}."
  [text {:keys [start end]}]
  (when-let [opener (re-find #"^#?[(\[{]" (subs text start (min end (+ start 2))))]
    (let [inside (+ start (count opener))]
      (mapv #(-> % (update :start + inside) (update :end + inside))
            (try (framelet.rt/skim "" (subs text inside (dec end))) (catch Exception _ nil))))))

(defn- path-to
  "For each form from outer in to a span, {:parts :index}: its parts, and which of them has the span."
  [text outer span]
  (let [parts (parts text outer)]
    (when-let [index (first (filter #(holds? (parts %) span) (range (count parts))))]
      (cons {:parts parts :index index} (path-to text (parts index) span)))))

(defn- part-at [{:keys [parts index]} offset]
  (get parts (+ index offset)))

(defn- scope-start
  "The offset from which a name that is bound at the end of a path is in scope, with each of its values."
  [around path]
  (let [[list bindings inner] path
        head (:form (first (:parts list)))]
    (cond
      (nil? bindings) (when (and ('#{catch as->} head) (= 2 (:index list))) (:end (part-at list 0)))
      (not (vector? (:form (part-at list 0)))) nil
      (or (function? around) (= 'loop head)) (:end (part-at list 0))
      (= :let (:form (part-at bindings -1))) (:end (some-> inner (part-at 1)))
      (even? (:index bindings)) (:end (part-at bindings 1)))))

(defn- first-to-end
  "Of the spots that follow a binding, those that are evaluated first, and once each time."
  [following]
  (let [outermost (first (sort-by (juxt :start (comp - :end)) following))
        {:keys [score expression]} outermost
        repeated? (fn [spot]
                    (some (fn [[first last]] (and (< expression first) (<= first (:expression spot) last)))
                          (:loops (describe score))))
        earliest (->> (filter #(and (= score (:score %)) (holds? outermost %)) following)
                      (remove repeated?)
                      (sort-by (juxt :end (comp - :start)))
                      first)]
    (filter #(same-span? earliest %) following)))

(defn binding-at
  "If a span is a name where it is bound, {:name :expressions}: that, and the steps that first see
  each of its values. Else nil."
  [recording span]
  (when-let [{:keys [place] :as around} (spot-around recording span)]
    (let [functions (filter function? (spots recording (:source span) #(same-span? % around)))
          around (or (when (re-matches #"fn\*?|def.*" (str (head-name (:form place)))) (first functions)) around)
          path (path-to (:text (meta place)) around span)
          path (cond-> path (= "catch" (str (:form (first (:parts (second path)))))) rest)
          {name :form} (some-> (last path) (part-at 0))
          from (when (and (simple-symbol? name) (not= '& name)) (scope-start around path))
          following (when from
                      (remove function? (spots recording (:source span) #(holds? (assoc around :start from) %))))]
      (when-let [witnesses (cond
                             (seq following) (first-to-end following)
                             (and from (function? around)) functions)]
        {:name name :expressions (by-score witnesses)}))))

(defn values-of-name
  "A lazy seq of steps, one for each time that a name of `binding-at` was bound, with that as :value."
  [recording {:keys [name expressions]}]
  (for [step (query/scoped-steps recording {:thread (:thread (query/first-step recording)) :index -1}
                                 :forward expressions)
        :let [local (some #(find % name) (rseq (:lexical-frames step)))]
        :when local]
    (assoc step :value (val local))))

;;; What ran

(defn- arrivals-in-call [recording {:keys [thread] :as step}]
  (framelet.rt.record/recorded-arrivals recording thread (merge (query/within-call recording step)
                                                                (select-keys step [:score :depth :call]))))

(defn coverage
  "The expressions and constants of a step's function as spans, with whether its call began each as :ran?.
  A form has begun if a part of it has."
  [recording {:keys [score] :as step}]
  (let [arrivals (arrivals-in-call recording step)
        places (:places (describe score))
        begun (into (set (keep #(some-> (places %) span-of) (keys arrivals)))
                    (comp (filter :ran?) (map (comp span-of :place)))
                    (query/expressions recording step))]
    (into []
          (comp (filter some?) (map span-of) (distinct)
                (map (fn [span] (assoc span :ran? (boolean (or (begun span) (some #(holds? span %) begun)))))))
          (rest places))))

(defn- step-for
  "The step that best shows a spot, as {:step :how}. (search query) looks for a step, and (arrivals
  score) gives [thread arrivals] pairs."
  [recording spot search arrivals]
  (let [[own inner] (->> (spots recording (:source spot) #(holds? spot %))
                         (remove function?)
                         ((juxt filter remove) #(same-span? spot %)))
        inner (filter (comp (set (map :score own)) :score) inner)
        found (fn [how step] (when step {:step step :how how}))
        step-before (fn [{:keys [score expression]}]
                      (first (for [[thread arrived] (arrivals score) :when (arrived expression)]
                               (query/search-from recording {:thread thread :index (inc (arrived expression))} :backward
                                                  {:expressions {score (cons 0 (:steps (describe score)))}}))))]
    (or (found :own (search {:expressions (by-score own)}))
        (found :threw (search {:expressions (by-score inner) :throws? true}))
        (found :before (some #(search {:expressions (by-score [%])}) (sort-by (juxt (comp - :end) :start) inner)))
        (found :before (some step-before own)))))

(defn- functions-made-by
  "The arities that a spot is the text of; nil if it is no function. Empty if none of them was called."
  [recording {:keys [place] :as spot}]
  (when (or (function? spot) (re-matches #"fn\*?|def(n-?|macro|method)" (str (head-name (:form place)))))
    (let [inside (filter function? (spots recording (:source spot) #(holds? spot %)))]
      (remove (fn [inner] (some #(and (holds? % inner) (not (same-span? % inner))) inside)) inside))))

(defn visit
  "Where to go for a spot, from `at`, whose selected frame is at the step `here` or at nil. Gives nil
  if it never ran, or else a :step and :how that shows it: as its :own, as where it :threw, as the
  last :before it, or as where a function that was never called was :made. :elsewhere? says that the
  spot is in here's function, but that call did not run it."
  [recording at here spot]
  (let [anywhere #(or (query/find-anywhere recording at :forward %)
                      (query/find-anywhere recording (update at :index inc) :backward %))
        functions (functions-made-by recording spot)
        in-here? (fn [candidates] (some #(= (:score here) (:score %)) candidates))]
    (if (seq functions)
      (when-let [step (or (when (in-here? functions) (query/call-of recording here))
                          (anywhere {:expressions (by-score functions)})
                          (anywhere {:expressions (into {} (for [{:keys [score]} functions]
                                                             [score (:steps (describe score))]))}))]
        {:step step :how :own})
      (let [own? (in-here? (spots recording (:source spot) #(same-span? spot %)))
            call (when own? (query/within-call recording here))
            in-call #(or (query/search-from recording here :forward (merge call %))
                         (query/search-one recording here (merge call %)))
            in-threads #(for [{:keys [id]} (apply list (query/threads recording))]
                          [id (framelet.rt.record/recorded-arrivals recording id {:score %})])]
        (some-> (or (when own?
                      (step-for recording spot in-call
                                #(when (= % (:score here)) [[(:thread here) (arrivals-in-call recording here)]])))
                    (some-> (step-for recording spot anywhere in-threads) (assoc :elsewhere? (boolean own?))))
                (cond-> functions (assoc :how :made)))))))
