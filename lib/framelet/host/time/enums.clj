(ns ^:no-doc framelet.host.time.enums
  "The enums of java.time, whose state is their symbol, and TemporalAdjusters."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [check-us-english constant make state]]
            [framelet.host.time.calendar :as calendar :refer [fail]]
            [framelet.host.time.members :as members]
            [framelet.host.time.moment :as moment])
  (:import [java.time.temporal TemporalAdjuster TemporalField TemporalUnit]))

(defn- define-enum [class-name interfaces names methods statics]
  (let [ordinal #(.indexOf names (members/state-of class-name %))
        named (partial constant class-name)]
    (members/define class-name (conj interfaces Enum)
      {:methods (merge {'name #(str (state %))
                        'toString #(str (state %))
                        'ordinal ordinal
                        'compareTo #(- (ordinal %1) (ordinal %2))}
                       methods)
       :statics (merge {'values #(into-array (map named names))
                        'valueOf #(named (or (some #{(symbol %)} names)
                                             (throw (IllegalArgumentException.
                                                     (str "No enum constant " class-name "." %)))))}
                       statics)
       :fields (zipmap names (map #(partial named %) names))})))

(defn unit [x]
  (members/state-of "java.time.temporal.ChronoUnit" x))

(defn field [x]
  (members/state-of "java.time.temporal.ChronoField" x))

(def ^:private average-nanos-per-month (* 2629746 calendar/nanos-per-second))

(define-enum "java.time.temporal.ChronoUnit" [TemporalUnit] moment/unit-names
  {'toString #(moment/camel-case (state %))
   'between (fn [this start end] (.until start end this))
   'addTo (fn [this temporal n] (.plus temporal n this))
   'isTimeBased #(moment/time-unit? (state %))
   'isDateBased #(not (moment/time-unit? (state %)))
   'getDuration #(make "java.time.Duration"
                       (or (moment/unit-nanos (state %))
                           (*' (moment/unit-months (state %)) average-nanos-per-month)))}
  nil)

(define-enum "java.time.temporal.ChronoField" [TemporalField] (vec (sort (keys moment/fields)))
  {'toString #(moment/camel-case (state %))
   'getFrom (fn [this temporal] (.getLong temporal this))}
  nil)

(define-enum "java.time.format.TextStyle" []
  '[FULL FULL_STANDALONE SHORT SHORT_STANDALONE NARROW NARROW_STANDALONE] nil nil)

;;; Months and days of the week

(defn display-name
  "In the width of a pattern: 4 letters for the full name, 5 for its initial, fewer for three letters."
  [constant-name width]
  (let [full (str/capitalize constant-name)]
    (case width 4 full, 5 (subs full 0 1), (subs full 0 3))))

(defn- numbered [class-name names n]
  (constant class-name (nth names (mod (dec n) (count names)))))

(def month (partial numbered "java.time.Month" calendar/month-names))
(def weekday (partial numbered "java.time.DayOfWeek" calendar/weekday-names))

(defn- define-cycle [class-name names field methods]
  (let [value #(inc (.ordinal %))
        nth-one (partial numbered class-name names)
        field-value (fn [this wanted]
                      (if (= field (state wanted)) (value this) (moment/unsupported "field" (state wanted))))]
    (define-enum class-name [java.time.temporal.TemporalAccessor TemporalAdjuster] names
      (assoc methods
             'getValue value
             'get field-value
             'getLong field-value
             'plus #(nth-one (+ (value %1) %2))
             'minus #(nth-one (- (value %1) %2))
             'adjustInto #(moment/object (moment/with-field (moment/of %2) field (value %1)))
             'getDisplayName (fn [this style locale]
                               (check-us-english locale)
                               (display-name (state this) ([4 3 5] (quot (.ordinal style) 2)))))
      {'of #(if (<= 1 % (count names))
              (nth-one %)
              (fail "Invalid value for " (moment/camel-case field) ": " %))
       'from #(nth-one (moment/field-value (moment/of %) field))})))

(define-cycle "java.time.DayOfWeek" calendar/weekday-names 'DAY_OF_WEEK nil)

(define-cycle "java.time.Month" calendar/month-names 'MONTH_OF_YEAR
  {'length (fn [this leap-year?] (calendar/month-length (if leap-year? 0 1) (.getValue this)))
   'minLength #(.length % false)
   'maxLength #(.length % true)
   'firstMonthOfQuarter #(month (inc (* 3 (quot (.ordinal %) 3))))})

;;; Adjusters

(defn- adjuster [adjust]
  (reify TemporalAdjuster
    (adjustInto [_ temporal] (adjust temporal))))

(defn- month-start [temporal]
  (.withDayOfMonth temporal 1))

(defn- month-end [temporal]
  (.withDayOfMonth temporal (.lengthOfMonth (moment/object (moment/as :date (moment/of temporal))))))

(defn- seek
  "The nearest date with this day of the week, going in `direction` at least `least` days."
  [temporal day-of-week direction least]
  (let [ahead (* direction (- (.getValue day-of-week) (.getValue (.getDayOfWeek temporal))))]
    (.plusDays temporal (* direction (+ least (mod (- ahead least) 7))))))

(defn- seeking [direction least]
  (fn [day-of-week] (adjuster #(seek % day-of-week direction least))))

(defn- nth-in-month [n day-of-week]
  (adjuster #(if (neg? n)
               (.plusWeeks (seek (month-end %) day-of-week -1 0) (inc n))
               (.plusWeeks (seek (month-start %) day-of-week 1 0) (dec n)))))

(members/define "java.time.temporal.TemporalAdjusters" []
  {:statics {'firstDayOfMonth #(adjuster month-start)
             'lastDayOfMonth #(adjuster month-end)
             'firstDayOfNextMonth (fn [] (adjuster #(.plusMonths (month-start %) 1)))
             'firstDayOfYear (fn [] (adjuster #(.withDayOfYear % 1)))
             'lastDayOfYear (fn [] (adjuster #(month-end (.withMonth % 12))))
             'firstDayOfNextYear (fn [] (adjuster #(.plusYears (.withDayOfYear % 1) 1)))
             'next (seeking 1 1)
             'nextOrSame (seeking 1 0)
             'previous (seeking -1 1)
             'previousOrSame (seeking -1 0)
             'firstInMonth (partial nth-in-month 1)
             'lastInMonth (partial nth-in-month -1)
             'dayOfWeekInMonth nth-in-month}})
