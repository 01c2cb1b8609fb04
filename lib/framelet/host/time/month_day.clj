(ns ^:no-doc framelet.host.time.month-day
  "MonthDay. Its state is the LocalDate of that day in a leap year."
  (:require [framelet.host.define :refer [make state]]
            [framelet.host.time.calendar :refer [fail]]
            [framelet.host.time.members :as members]
            [framelet.host.time.temporals])
  (:import [java.time DateTimeException]
           [java.time.format DateTimeParseException]))

(def ^:private leap-year 2000)

(defn- of [month day]
  (let [start (java.time.LocalDate/of leap-year month 1)]
    (when (< (.lengthOfMonth start) day 32)
      (fail "Illegal value for DayOfMonth field, value " day " is not valid for month " (.getMonth start)))
    (make "java.time.MonthDay" (.withDayOfMonth start day))))

(defn- from [temporal]
  (of (.getMonthValue temporal) (.getDayOfMonth temporal)))

(defn- parse [text]
  (let [[_ month day] (re-matches #"--(\d\d)-(\d\d)" text)
        refuse #(throw (DateTimeParseException. (str "Text '" text "' could not be parsed" %) text 0))]
    (try
      (when-not month
        (fail "It is not written like --12-31"))
      (of (parse-long month) (parse-long day))
      (catch DateTimeException e (refuse (str ": " (ex-message e)))))))

(defn- order [this other]
  (compare (state this) (members/state-of "java.time.MonthDay" other)))

(members/define "java.time.MonthDay"
  [java.time.temporal.TemporalAccessor java.time.temporal.TemporalAdjuster Comparable java.io.Serializable]
  {:methods (merge members/value-methods
                   {'toString #(str "-" (subs (str (state %)) 4))
                    'compareTo order
                    'isBefore #(neg? (order %1 %2))
                    'isAfter #(pos? (order %1 %2))
                    'getMonth #(.getMonth (state %))
                    'getMonthValue #(.getMonthValue (state %))
                    'getDayOfMonth #(.getDayOfMonth (state %))
                    'atYear #(.withYear (state %1) %2)
                    'isValidYear #(= %1 (from (.atYear %1 %2)))})
   :statics {'of of
             'from from
             'parse parse
             'now (fn
                    ([] (from (java.time.LocalDate/now)))
                    ([source] (from (java.time.LocalDate/now source))))}})
