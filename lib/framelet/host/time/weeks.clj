(ns ^:no-doc framelet.host.time.weeks
  "WeekFields and IsoFields. The state of a WeekFields is the number of the day on which a week
  starts, and the least number of days that the first week of a year or month has."
  (:require [framelet.host.define :refer [beyond constant defhost state]]
            [framelet.host.time.calendar :as calendar]
            [framelet.host.time.enums :as enums]
            [framelet.host.time.moment :as moment])
  (:import [java.time.temporal TemporalField]))

(defn- field
  "A field that is a function of the day. With a unit, it can be set by adding those."
  [field-name value-on unit]
  (let [value-of #(value-on (moment/field-value (moment/of %) 'EPOCH_DAY))]
    (reify TemporalField
      (getFrom [_ temporal] (value-of temporal))
      (adjustInto [_ temporal value]
        (when-not unit
          (moment/unsupported "field to set" field-name))
        (moment/object (moment/plus (moment/of temporal) (- value (value-of temporal)) unit)))
      (toString [_] (moment/camel-case field-name)))))

(defn- day-in-week [[first-day] day]
  (inc (mod (- (calendar/weekday day) first-day) 7)))

(defn- deciding-day
  "The day of this day's week whose year and month the week belongs to."
  [[_ least-days :as rule] day]
  (+ day (- 8 least-days (day-in-week rule day))))

(defn- week-number
  "index is that of the day of the month, or of the year, in a date. An early day may be in week 0."
  [rule index day]
  (let [place (+ (nth (calendar/date-of day) index) (- (deciding-day rule day) day))]
    (inc (calendar/floor-div (dec place) 7))))

(defn- week-fields [first-day least-days]
  (constant "java.time.temporal.WeekFields" [first-day least-days]))

(def ^:private sunday-countries
  #{"" "BR" "CA" "CO" "HK" "IL" "IN" "JP" "KR" "MX" "PH" "TW" "US" "ZA"})

(def ^:private iso-countries
  #{"AT" "BE" "CH" "CZ" "DE" "DK" "ES" "FI" "FR" "GB" "IE" "IT" "NL" "NO" "PL" "SE"})

(defn- of-locale [locale]
  (condp contains? (.getCountry locale)
    sunday-countries (week-fields 7 1)
    iso-countries (week-fields 1 4)
    (beyond "The weeks of " locale)))

(defhost "java.time.temporal.WeekFields" []
  (^:field ISO (week-fields 1 4))
  (^:field SUNDAY_START (week-fields 7 1))
  (^:static of
   ([locale] (of-locale locale))
   ([first-day least-days] (week-fields (.getValue first-day) (long least-days))))
  (getFirstDayOfWeek [this] (enums/weekday (first (state this))))
  (getMinimalDaysInFirstWeek [this] (second (state this)))
  (dayOfWeek [this] (field 'DAY_OF_WEEK #(day-in-week (state this) %) 'DAYS))
  (weekOfMonth [this] (field 'WEEK_OF_MONTH #(week-number (state this) 2 %) 'WEEKS))
  (weekOfYear [this] (field 'WEEK_OF_YEAR #(week-number (state this) 3 %) 'WEEKS))
  (weekOfWeekBasedYear [this]
    (field 'WEEK_OF_WEEK_BASED_YEAR #(week-number (state this) 3 (deciding-day (state this) %)) 'WEEKS))
  (weekBasedYear [this]
    (field 'WEEK_BASED_YEAR #(first (calendar/date-of (deciding-day (state this) %))) nil)))

(defhost "java.time.temporal.IsoFields" []
  (^:field WEEK_OF_WEEK_BASED_YEAR (.weekOfWeekBasedYear (week-fields 1 4)))
  (^:field WEEK_BASED_YEAR (.weekBasedYear (week-fields 1 4)))
  (^:field QUARTER_OF_YEAR (field 'QUARTER_OF_YEAR #(quot (+ (second (calendar/date-of %)) 2) 3) nil)))
