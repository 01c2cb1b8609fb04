(ns ^:no-doc framelet.host.time.temporals
  "Instant, the local and zoned dates and times, YearMonth, Year and Clock: their Java names for the
  operations of moment.clj."
  (:require [framelet.host.define :refer [is-a? make state]]
            [framelet.host.time.amounts :as amounts]
            [framelet.host.time.calendar :as calendar :refer [first-day last-day nanos-per-second]]
            [framelet.host.time.enums :as enums]
            [framelet.host.time.formatter :as formatter]
            [framelet.host.time.members :as members]
            [framelet.host.time.moment :as moment :refer [as epoch-nanos object]]
            [framelet.host.time.zones :as zones])
  (:import [java.time.temporal Temporal TemporalAdjuster TemporalUnit]))

;;; Clocks. The state of one is its :zone, and its :instant if it is fixed.

(defn- clock [zone instant]
  (make "java.time.Clock" {:zone (zones/checked zone) :instant instant}))

(defn- read-clock [{:keys [instant]}]
  (if instant (epoch-nanos (moment/of instant)) (* 1000 (framelet.rt.host/epoch-micros))))

(members/define "java.time.Clock" [java.time.InstantSource]
  {:methods {'instant #(object (moment/instant (read-clock (state %))))
             'millis #(calendar/floor-div (read-clock (state %)) 1000000)
             'getZone #(:zone (state %))
             'withZone #(clock %2 (:instant (state %1)))}
   :statics {'systemUTC #(clock (zones/offset 0) nil)
             'systemDefaultZone #(clock (zones/default-zone) nil)
             'system #(clock % nil)
             'fixed #(clock %2 %1)}})

(defn- now [kind clock-or-zone]
  (let [source (if (is-a? "java.time.Clock" clock-or-zone) (state clock-or-zone) {:zone clock-or-zone})]
    (object (as kind (moment/zoned (read-clock source) (:zone source))))))

;;; Members that several classes have

(defn- order [this other]
  (compare (epoch-nanos (state this)) (epoch-nanos (moment/of (cast (class this) other)))))

(defn- compare-to
  "As in Java, local dates give the difference of the first of their fields that differ. Two views of
  one instant are told apart by their local times, and then by their zones."
  [this other]
  (let [by-time (order this other)
        [a b] (map state [this other])
        local #(vector (moment/local-nanos %) (str (:zone %)))]
    (cond
      (zero? by-time) (compare (local a) (local b))
      (or (:offset a) (= (:day a) (:day b))) by-time
      :else (first (remove zero? (map - (calendar/date-of (:day a)) (calendar/date-of (:day b))))))))

(defn- adjust-into [this temporal]
  (let [{:keys [kind] :as part} (state this)
        target (moment/of temporal)
        copy-field #(moment/with-field %1 %2 (moment/field-value part %2))]
    (object (case kind
              :year (copy-field target 'YEAR)
              :year-month (reduce copy-field target '[YEAR MONTH_OF_YEAR])
              (:date :time :date-time) (moment/with-part target part)
              (as (:kind target) (moment/zoned (epoch-nanos part) (moment/zone-of target)))))))

(defn- standard-field? [field]
  (is-a? "java.time.temporal.ChronoField" field))

(defn- field-of [this field]
  (if (standard-field? field)
    (moment/field-value (state this) (enums/field field))
    (.getFrom field this)))

(members/define "java.time.temporal.ValueRange" [java.io.Serializable]
  {:methods (merge members/value-methods
                   {'getMinimum #(first (state %))
                    'getMaximum #(second (state %))
                    'isValidValue #(<= (.getMinimum %1) %2 (.getMaximum %1))
                    'toString #(str (.getMinimum %) " - " (.getMaximum %))})})

(def ^:private common-methods
  (merge
   members/value-methods
   {'toString #(moment/text (state %))
    'compareTo compare-to
    'isBefore #(neg? (order %1 %2))
    'isAfter #(pos? (order %1 %2))
    'isEqual #(zero? (order %1 %2))
    'format #(.format %2 %1)
    'get field-of
    'getLong field-of
    'isSupported #(if (instance? TemporalUnit %2)
                    (moment/supports-unit? (state %1) (enums/unit %2))
                    (moment/supports-field? (state %1) (enums/field %2)))
    'range #(make "java.time.temporal.ValueRange" (moment/field-range (state %1) (enums/field %2)))
    'adjustInto adjust-into
    'with (fn
            ([this adjuster] (.adjustInto adjuster this))
            ([this field value]
             (if (standard-field? field)
               (object (moment/with-field (state this) (enums/field field) value))
               (.adjustInto field this value))))
    'plus (fn
            ([this amount] (.addTo amount this))
            ([this n unit] (object (moment/plus (state this) (long n) (enums/unit unit)))))
    'minus (fn
             ([this amount] (.subtractFrom amount this))
             ([this n unit] (.plus this (- n) unit)))
    'until (fn
             ([this end] (if (= :date (:kind (state this)))
                           (amounts/period-between this end)
                           (amounts/duration (moment/nanos-between (state this) (moment/of end)))))
             ([this end unit] (moment/until (state this) (moment/of end) (enums/unit unit))))}))

(defn- unit-methods
  "plusDays, minusDays and so on."
  [& units]
  (into {} (for [unit units
                 [prefix direction] {"plus" +, "minus" -}]
             [(str prefix (moment/camel-case unit))
              #(object (moment/plus (state %1) (direction (long %2)) unit))])))

(defn- field-methods
  "getHour, withHour and so on, from a map like {\"Hour\" 'HOUR_OF_DAY}."
  [names]
  (into {} (for [[suffix field] names
                 member {(str "get" suffix) #(moment/field-value (state %) field)
                         (str "with" suffix) #(object (moment/with-field (state %1) field %2))}]
             member)))

(defn- converter [kind]
  #(object (as kind (state %))))

(defn- year-of [this]
  (moment/field-value (state this) 'YEAR))

(defn- month-of [this]
  (moment/field-value (state this) 'MONTH_OF_YEAR))

(def ^:private month-methods
  (merge (unit-methods 'YEARS 'MONTHS)
         (field-methods {"Year" 'YEAR, "Month" 'MONTH_OF_YEAR})
         {"getMonth" #(enums/month (month-of %))
          'getMonthValue month-of}))

(def ^:private length-methods
  {'isLeapYear #(calendar/leap-year? (year-of %))
   'lengthOfYear #(if (calendar/leap-year? (year-of %)) 366 365)
   'lengthOfMonth #(calendar/month-length (year-of %) (month-of %))})

(def ^:private date-methods
  (merge month-methods
         (unit-methods 'WEEKS 'DAYS)
         (field-methods {"DayOfMonth" 'DAY_OF_MONTH, "DayOfYear" 'DAY_OF_YEAR})
         {'getDayOfWeek #(enums/weekday (calendar/weekday (:day (state %))))}))

(defn- truncated-to [this unit]
  (object (moment/truncate (state this) (enums/unit unit))))

(def ^:private time-methods
  (merge (unit-methods 'HOURS 'MINUTES 'SECONDS 'NANOS)
         (field-methods {"Hour" 'HOUR_OF_DAY, "Minute" 'MINUTE_OF_HOUR, "Second" 'SECOND_OF_MINUTE,
                         "Nano" 'NANO_OF_SECOND})
         {'truncatedTo truncated-to}))

(def ^:private date-time-methods
  (merge date-methods time-methods {'toLocalDate (converter :date), 'toLocalTime (converter :time)}))

(def ^:private offset-methods
  (merge date-time-methods
         {'toLocalDateTime (converter :date-time)
          'toInstant (converter :instant)
          'toEpochSecond #(moment/epoch-second (state %))
          'getOffset #(zones/offset (:offset (state %)))}))

(defn- same-instant
  "A function of a temporal and a zone, which gives that instant there."
  [kind]
  #(object (as kind (moment/zoned (epoch-nanos (as :instant (moment/of %1))) %2))))

(defn- same-local
  "A function of a temporal and a zone, which gives that date and time there."
  [kind]
  #(object (as kind (moment/in-zone (moment/of %1) %2))))

(defn- month-number [month]
  (if (number? month) month (.getValue month)))

(defn- date-of [year month day]
  (moment/date year (month-number month) day))

(defn- date-time-of
  "Takes a LocalDateTime, a LocalDate and a LocalTime, or the numbers from the year on."
  [[start & more :as parts]]
  (cond
    (number? start) (moment/date-time (apply date-of (take 3 parts))
                                      (apply moment/time-of-day (drop 3 parts)))
    more (moment/date-time (moment/of start) (moment/of (first more)))
    :else (as :date-time (moment/of start))))

(defn- zoned-of [kind]
  (fn [& parts] ((same-local kind) (object (date-time-of (butlast parts))) (last parts))))

(def ^:private chronology-interfaces
  {:date java.time.chrono.ChronoLocalDate
   :date-time java.time.chrono.ChronoLocalDateTime
   :zoned java.time.chrono.ChronoZonedDateTime})

(defn- define-temporal
  "(standard-formatter) gives what the class's `parse` reads by default."
  [kind standard-formatter {:keys [methods statics fields]}]
  (members/define (moment/class-names kind)
    (cond->> [Temporal TemporalAdjuster Comparable java.io.Serializable]
      (chronology-interfaces kind) (cons (chronology-interfaces kind)))
    {:methods (merge common-methods methods)
     :statics (merge {'now (fn ([] (now kind (zones/default-zone))) ([source] (now kind source)))
                      'from #(object (as kind (moment/of %)))
                      'parse (fn parse
                               ([text] (parse text (standard-formatter)))
                               ([text format] (object (formatter/parse format text #(as kind %)))))}
                     statics)
     :fields (update-vals fields #(fn [] (object (assoc % :kind kind))))}))

;;; The classes

(def ^:private last-nano (dec calendar/nanos-per-day))

(defn- instant-of [n unit-nanos extra-nanos]
  (object (moment/instant (+' (*' (long n) unit-nanos) extra-nanos))))

(define-temporal :instant #(formatter/standard 'ISO_INSTANT)
  {:methods (merge (unit-methods 'SECONDS 'MILLIS 'NANOS)
                   {'getEpochSecond #(moment/epoch-second (state %))
                    'getNano #(moment/field-value (state %) 'NANO_OF_SECOND)
                    'toEpochMilli #(calendar/floor-div (epoch-nanos (state %)) 1000000)
                    'truncatedTo truncated-to
                    'atZone (same-instant :zoned)
                    'atOffset (same-instant :offset)})
   :statics {'now (fn ([] (instant-of (read-clock nil) 1 0)) ([clock] (.instant clock)))
             'ofEpochMilli #(instant-of % 1000000 0)
             'ofEpochSecond (fn
                              ([seconds] (instant-of seconds nanos-per-second 0))
                              ([seconds nanos] (instant-of seconds nanos-per-second nanos)))}
   :fields {'EPOCH (moment/instant 0)
            'MIN {:day (- first-day 366) :nano 0 :offset 0}
            'MAX {:day (+ last-day 366) :nano last-nano :offset 0}}})

(extend (Class/forName "java.time.Instant") Inst {:inst-ms* #(.toEpochMilli %)})

(defn- dates-until
  ([start end]
   (when (.isBefore end start)
     (throw (IllegalArgumentException. (str end " < " start))))
   (.stream (map #(object {:kind :date :day %}) (range (.toEpochDay start) (.toEpochDay end)))))
  ([start end step]
   (when (.isZero step)
     (throw (IllegalArgumentException. "step is zero")))
   (.stream (take-while #(if (.isNegative step) (.isAfter % end) (.isBefore % end))
                        (map #(.plus start (.multipliedBy step %)) (range))))))

(define-temporal :date #(formatter/standard 'ISO_LOCAL_DATE)
  {:methods (merge date-methods
                   length-methods
                   {'toEpochDay #(:day (state %))
                    'datesUntil dates-until
                    'atTime (fn [this & [time :as parts]]
                              (object (moment/date-time (state this)
                                                        (if (number? time)
                                                          (apply moment/time-of-day parts)
                                                          (moment/of time)))))
                    'atStartOfDay (fn
                                    ([this] (.atTime this 0 0))
                                    ([this zone] (.atZone (.atTime this 0 0) zone)))})
   :statics {'of (comp object date-of)
             'ofYearDay (comp object moment/date-in-year)
             'ofEpochDay #(object {:kind :date :day (moment/checked 'EPOCH_DAY %)})
             'ofInstant (same-instant :date)}
   :fields {'EPOCH {:day 0}, 'MIN {:day first-day}, 'MAX {:day last-day}}})

(define-temporal :time #(formatter/standard 'ISO_LOCAL_TIME)
  {:methods (merge time-methods
                   {'toSecondOfDay #(moment/field-value (state %) 'SECOND_OF_DAY)
                    'toNanoOfDay #(:nano (state %))
                    'atDate #(.atTime %2 %1)})
   :statics {'of (comp object moment/time-of-day)
             'ofSecondOfDay #(object (moment/with-field {:kind :time :nano 0} 'SECOND_OF_DAY %))
             'ofNanoOfDay #(object {:kind :time :nano (moment/checked 'NANO_OF_DAY %)})
             'ofInstant (same-instant :time)}
   :fields {'MIDNIGHT {:nano 0}
            'NOON (moment/time-of-day 12 0)
            'MIN {:nano 0}
            'MAX {:nano last-nano}}})

(define-temporal :date-time #(formatter/standard 'ISO_LOCAL_DATE_TIME)
  {:methods (merge date-time-methods
                   {'atZone (same-local :zoned)
                    'atOffset (same-local :offset)
                    'toInstant (same-local :instant)
                    'toEpochSecond #(.getEpochSecond (.toInstant %1 %2))})
   :statics {'of #(object (date-time-of %&))
             'ofInstant (same-instant :date-time)
             'ofEpochSecond #((same-instant :date-time) (instant-of %1 nanos-per-second %2) %3)}
   :fields {'MIN {:day first-day :nano 0}, 'MAX {:day last-day :nano last-nano}}})

(define-temporal :zoned #(formatter/standard 'ISO_ZONED_DATE_TIME)
  {:methods (merge offset-methods
                   {'getZone #(:zone (state %))
                    'toOffsetDateTime (converter :offset)
                    'withZoneSameInstant (same-instant :zoned)
                    'withZoneSameLocal (same-local :zoned)
                    'withFixedOffsetZone #(object (as :zoned (as :offset (state %))))})
   :statics {'of (zoned-of :zoned)
             'ofInstant (same-instant :zoned)}})

(define-temporal :offset #(formatter/standard 'ISO_OFFSET_DATE_TIME)
  {:methods (merge offset-methods
                   {'toZonedDateTime (converter :zoned)
                    'atZoneSameInstant (same-instant :zoned)
                    'atZoneSimilarLocal (same-local :zoned)
                    'withOffsetSameInstant (same-instant :offset)
                    'withOffsetSameLocal (same-local :offset)})
   :statics {'of (zoned-of :offset)
             'ofInstant (same-instant :offset)}})

(define-temporal :year-month #(formatter/of-pattern "uuuu-MM")
  {:methods (merge month-methods
                   length-methods
                   {'atDay #(object (moment/date (year-of %1) (month-of %1) %2))
                    'isValidDay #(<= 1 %2 (.lengthOfMonth %1))
                    'atEndOfMonth #(.atDay % (.lengthOfMonth %))})
   :statics {'of #(object (as :year-month (date-of %1 %2 1)))}})

(define-temporal :year #(formatter/of-pattern "u")
  {:methods (merge (unit-methods 'YEARS)
                   {'getValue year-of
                    'isLeap (length-methods 'isLeapYear)
                    'length (length-methods 'lengthOfYear)
                    'atDay #(object (moment/date-in-year (year-of %1) %2))
                    'atMonth #(object (as :year-month (date-of (year-of %1) %2 1)))})
   :statics {'of #(object (as :year (moment/date % 1 1)))
             'isLeap calendar/leap-year?}})
