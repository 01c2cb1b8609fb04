;; :rerun, which tries a function as it is now defined on its recorded calls.
;;
;; Each call is made in a past of its own, so none sees what another has changed.

(ns framelet.record.commands.rerun
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.commands.restarts :refer [present-definition]]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]
            [framelet.record.conditions :as conditions]
            [framelet.record.display :as shown]
            [framelet.record.query :as query]
            [framelet.record.session :refer [has-past? position recording-of]]))

(def ^:private most-listed 50)
(def ^:private items-shown 20)
(def ^:private most-items-compared 100000)

;;; Comparing

(declare same?)

(defn- same-items?
  "A recorded seq is compared as far as the program realised it."
  [old new]
  (loop [old (framelet.rt.debug/realized-seq old), new new, left most-items-compared]
    (cond
      (or (= :unrealized old) (zero? left)) true
      (nil? old) (empty? new)
      :else (and (seq new)
                 (same? (first old) (first new))
                 (recur (framelet.rt.debug/realized-seq (rest old)) (rest new) (dec left))))))

(defn- same?
  "Like =, except that two objects which have only their identity to go by need only be of a kind."
  [old new]
  (cond
    (identical? old (framelet.rt.record/original new)) true
    (or (nil? old) (nil? new)) false
    (and (or (map? old) (vector? old)) (framelet.rt.record/same-value? new old)) true
    (and (float? old) (float? new)) (zero? (Double/compare old new))
    (seq? old) (and (sequential? new) (same-items? old new))
    (sequential? old) (and (sequential? new) (= (count old) (bounded-count (inc (count old)) new))
                           (every? true? (map (comp boolean same?) old new)))
    (map? old) (and (map? new) (= (record? old) (record? new)) (= (count old) (count new))
                    (every? (fn [[key value]] (and (contains? new key) (same? value (get new key)))) old))
    (fn? old) (fn? new)
    (instance? Throwable old) (and (= (class old) (class new)) (= (ex-message old) (ex-message new)))
    (some-> old class .isArray) (and (= (class old) (class new)) (same? (vec old) (vec new)))
    (or (instance? clojure.lang.IRef old) (volatile? old)) (= (class old) (class new))
    :else (= old new)))

;;; Calling

(defn- function-of
  "What the var holds that a call's function is defined in, if it takes the same arguments."
  [{:keys [function score]}]
  (when-not (:macro? (framelet.rt.record/score-description score))
    (present-definition function)))

(defn- realize-start
  "A lazy result would show nothing, and its errors would go unseen."
  [value]
  (when (seq? value)
    (dorun items-shown value))
  value)

(defn- try-call
  "What the call gives now, as {:differs? :text}. It has a text only if that is (wanted? differs?)."
  [past wanted? {:keys [args exit] :as call}]
  (let [outcome (fn [kind value]
                  (let [differs? (not (and (= kind (:kind exit)) (same? (:value exit) value)))]
                    {:differs? differs?
                     :text (when (wanted? differs?) (shown/outcome-text display/summary kind value))}))
        run #(try
               (outcome :value (realize-start (apply (function-of call) %)))
               (catch Throwable e (outcome :throw e)))]
    (framelet.rt.debug/call-without-stops #(conditions/try-at past call run ["An argument"] [args]))))

(defn- rerun-one [recording call]
  (if (function-of call)
    {:type :rerun :recording recording :call call :now (try-call (conditions/moving-past recording any?) any? call)}
    (command/refusal (display/function-name call) " is not the function of a var, so it has no present "
                     "definition. Select the call that made it.")))

(defn- rerun-all
  "What the calls print is dropped."
  [recording name calls]
  (let [past (conditions/moving-past recording any?)
        add (fn [{:keys [total differing] :as response} call]
              (let [{:keys [differs? text] :as now} (try-call past #(and % (< differing most-listed)) call)]
                (cond-> (assoc response :total (inc total))
                  differs? (update :differing inc)
                  text (update :listed conj (assoc call :number (inc total) :now now)))))]
    (binding [*out* (java.io.Writer/nullWriter)]
      (reduce add {:type :reruns :recording recording :name name :total 0 :differing 0 :listed []} calls))))

(defn- selected-call [session recording]
  (let [{:keys [thread index] :as at} (position session recording)
        at (if (session/in-recording? session) at {:thread thread :index (dec index)})
        function (:function (session/selected-context session))
        entries (when (query/step recording at) (query/context recording at))]
    (when-let [entry (->> (cons entries (:callers entries))
                          (drop (if (session/in-recording? session) (:selected @session) 0))
                          (filter #(= function (:function %)))
                          first
                          :call)]
      (query/call-at recording {:thread thread :index entry}))))

(defcommand :rerun
  {:available? has-past?
   :usage "[NS/FN]"
   :doc "Makes this call again as now defined; or each call of a function, listing those that differ."}
  [session {name :ns/fn}]
  (let [recording (recording-of session)]
    (if name
      (let [calls (query/calls recording name {:scopes? true})]
        (cond
          (empty? calls) (command/refusal "The recording has no call of " name ". :fns counts the calls.")
          (function-of (first calls)) (rerun-all recording name calls)
          :else (rerun-one recording (first calls))))
      (if-let [call (selected-call session recording)]
        (rerun-one recording call)
        (command/refusal "The start of this call is not in the recording.")))))

(defmethod display/text :rerun [{:keys [recording call now]} _]
  (display/lines [(shown/call-line recording call)
                  (str "Now " (:text now) (when-not (:differs? now) ", which is the same."))]))

(defmethod display/text :reruns [{:keys [recording total differing listed]} _]
  (display/lines
   (concat (for [{:keys [number now] :as call} listed]
             (shown/numbered number (str (shown/call-line recording call) ", now " (:text now))))
           [(str differing " of " total " calls differ"
                 (when (> differing (count listed)) (str "; the first " (count listed) " are listed"))
                 ".")])))
