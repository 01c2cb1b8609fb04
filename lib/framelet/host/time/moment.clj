(ns ^:no-doc framelet.host.time.moment
  "What all the temporal classes do, written once.

  The state of each is a moment: a map of its :kind, and of those of :day, :nano, :offset (seconds)
  and :zone that the kind has. The day and nano are local; an instant's are those of UTC. Units and
  fields are the symbols that name the constants of ChronoUnit and ChronoField."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [make state]]
            [framelet.host.time.calendar :as calendar
             :refer [fail floor-div nanos-per-day nanos-per-second]]
            [framelet.host.time.zones :as zones])
  (:import [java.time.temporal Temporal UnsupportedTemporalTypeException]))

(def class-names
  {:instant "java.time.Instant"
   :date "java.time.LocalDate"
   :time "java.time.LocalTime"
   :date-time "java.time.LocalDateTime"
   :offset "java.time.OffsetDateTime"
   :zoned "java.time.ZonedDateTime"
   :year-month "java.time.YearMonth"
   :year "java.time.Year"})

(defn object
  "Instants reach one year further each way than dates do."
  [{:keys [kind day] :as moment}]
  (let [reach (if (= kind :instant) 366 0)]
    (when (and day (or (< day (- calendar/first-day reach)) (> day (+ calendar/last-day reach))))
      (fail "The year is beyond the range of " (class-names kind))))
  (make (class-names kind) moment))

(defn of [temporal]
  (when (nil? temporal)
    (throw (NullPointerException. "temporal")))
  (state (cast Temporal temporal)))

(defn camel-case [constant-name]
  (str/join (map str/capitalize (str/split (str constant-name) #"_"))))

(defn unsupported [what constant-name]
  (throw (UnsupportedTemporalTypeException.
          (str "Unsupported " what ": " (camel-case constant-name)))))

;;; The time line

(defn local-nanos [{:keys [day nano]}]
  (+' (*' (or day 0) nanos-per-day) (or nano 0)))

(defn epoch-nanos [moment]
  (-' (local-nanos moment) (* (:offset moment 0) nanos-per-second)))

(defn epoch-second [{:keys [day nano offset]}]
  (- (+ (* day 86400) (quot nano nanos-per-second)) (or offset 0)))

(defn- with-local-nanos [moment nanos]
  (cond-> moment
    (:day moment) (assoc :day (floor-div nanos nanos-per-day))
    (:nano moment) (assoc :nano (long (mod nanos nanos-per-day)))))

(defn instant [nanos]
  {:kind :instant :day (floor-div nanos nanos-per-day) :nano (long (mod nanos nanos-per-day)) :offset 0})

(defn zoned [nanos zone]
  (let [offset (zones/offset-at zone (floor-div nanos nanos-per-second))]
    (with-local-nanos {:kind :zoned :day 0 :nano 0 :offset offset :zone zone}
                      (+' nanos (* offset nanos-per-second)))))

(defn in-zone
  "The zoned moment with the day and nano of `local`. A time that the clocks show twice keeps its
  offset if it can, and else is the earlier one. One that they skip moves on by the gap."
  [local zone]
  (let [local-second (epoch-second (dissoc local :offset))
        before (zones/offset-at zone (- local-second 86400))
        after (zones/offset-at zone (+ local-second 86400))
        valid? #(and % (= % (zones/offset-at zone (- local-second %))))
        offset (or (first (filter valid? [(:offset local) before after])) before)]
    (zoned (epoch-nanos (assoc local :offset offset)) zone)))

(defn zone-of [{:keys [zone offset]}]
  (or zone (zones/offset offset)))

(defn- settled
  "Finds the offset again, after a change to the local time."
  [moment]
  (if (:zone moment) (in-zone moment (:zone moment)) moment))

;;; Kinds

(def ^:private kinds-within
  "For each kind, those that can be had from it."
  (let [local #{:date-time :date :time :year-month :year}]
    {:zoned (conj local :zoned :offset :instant)
     :offset (conj local :zoned :offset :instant)
     :date-time local
     :date #{:date :year-month :year}
     :year-month #{:year-month :year}
     :year #{:year}
     :time #{:time}
     :instant #{:instant}}))

(defn holds? [moment kind]
  (contains? (kinds-within (:kind moment)) kind))

(defn as
  "The part of the moment that the kind has."
  [kind {:keys [day nano offset] :as moment}]
  (when-not (holds? moment kind)
    (fail "Unable to obtain " (subs (class-names kind) (count "java.time.")) " from TemporalAccessor: "
          (object moment) " of type " (class-names (:kind moment))))
  (case kind
    :instant (instant (epoch-nanos moment))
    :zoned (assoc moment :kind kind :zone (zone-of moment))
    :offset {:kind kind :day day :nano nano :offset offset}
    :date-time {:kind kind :day day :nano nano}
    :date {:kind kind :day day}
    :time {:kind kind :nano nano}
    :year-month {:kind kind :day (- day (dec (nth (calendar/date-of day) 2)))}
    :year {:kind kind :day (- day (dec (nth (calendar/date-of day) 3)))}))

(defn text [{:keys [kind day nano offset zone]}]
  (case kind
    :instant (str (calendar/date-text day) "T" (calendar/time-text nano true) "Z")
    :year-month (str/replace (calendar/date-text day) #"^\+|-01$" "")
    :year (str (first (calendar/date-of day)))
    (str (some-> day calendar/date-text)
         (when (and day nano) "T")
         (some-> nano (calendar/time-text false))
         (some-> offset calendar/offset-text)
         (when (and zone (not (zones/offset? zone))) (str "[" zone "]")))))

;;; Units

(def unit-names
  '[NANOS MICROS MILLIS SECONDS MINUTES HOURS HALF_DAYS DAYS WEEKS MONTHS YEARS DECADES CENTURIES
    MILLENNIA])

(def unit-nanos
  "Of the units that have a fixed length on a local clock."
  (zipmap unit-names (reductions * [1 1000 1000 1000 60 60 12 2 7])))

(def unit-months '{MONTHS 1, YEARS 12, DECADES 120, CENTURIES 1200, MILLENNIA 12000})

(defn time-unit? [unit]
  (< (unit-nanos unit nanos-per-day) nanos-per-day))

(defn supports-unit? [moment unit]
  (cond
    (= :instant (:kind moment)) (or (time-unit? unit) (= unit 'DAYS))
    (time-unit? unit) (holds? moment :time)
    (unit-nanos unit) (holds? moment :date)
    :else (holds? moment (if (= unit 'MONTHS) :year-month :year))))

(defn- plus-locally [moment n unit]
  (if-let [months (unit-months unit)]
    (update moment :day calendar/plus-months (* n months))
    (with-local-nanos moment (+' (local-nanos moment) (*' n (unit-nanos unit))))))

(defn plus
  "Hours and less pass on the time line, and days and more on the local calendar."
  [moment n unit]
  (cond
    (not (supports-unit? moment unit)) (unsupported "unit" unit)
    (and (:zone moment) (time-unit? unit))
    (zoned (+' (epoch-nanos moment) (*' n (unit-nanos unit))) (:zone moment))
    :else (settled (plus-locally moment n unit))))

(defn nanos-between [start end]
  (-' (epoch-nanos (as (:kind start) end)) (epoch-nanos start)))

(defn until
  "How many whole units pass from start to end."
  [start end unit]
  (let [end (as (:kind start) end)
        end (if (:offset start) (zoned (epoch-nanos end) (zone-of start)) end)
        days (long (quot (-' (local-nanos end) (local-nanos start)) nanos-per-day))]
    (cond
      (not (supports-unit? start unit)) (unsupported "unit" unit)
      (time-unit? unit) (calendar/exact-long (quot (nanos-between start end) (unit-nanos unit)))
      (unit-nanos unit) (quot days (quot (unit-nanos unit) nanos-per-day))
      :else (quot (calendar/whole-months-between (:day start) (+ (:day start) days))
                  (unit-months unit)))))

(defn truncate [moment unit]
  (when-not (or (time-unit? unit) (= unit 'DAYS))
    (throw (UnsupportedTemporalTypeException. "Unit is too large to be used for truncation")))
  (settled (update moment :nano #(- % (rem % (unit-nanos unit))))))

;;; Fields

(defn- clock-field [unit size]
  (let [nanos (unit-nanos unit)]
    {:needs :time :unit unit :range [0 (dec size)] :get #(rem (quot (:nano %) nanos) size)}))

(defn- date-field [needs unit value-range index]
  {:needs needs :unit unit :range value-range :get #(nth (calendar/date-of (:day %)) index)})

(def fields
  "For each: the kind that a moment :needs to hold, the :unit it counts, its :range, and how to :get
  it."
  {'NANO_OF_SECOND (clock-field 'NANOS nanos-per-second)
   'NANO_OF_DAY (clock-field 'NANOS nanos-per-day)
   'MICRO_OF_SECOND (clock-field 'MICROS 1000000)
   'MILLI_OF_SECOND (clock-field 'MILLIS 1000)
   'MILLI_OF_DAY (clock-field 'MILLIS 86400000)
   'SECOND_OF_MINUTE (clock-field 'SECONDS 60)
   'SECOND_OF_DAY (clock-field 'SECONDS 86400)
   'MINUTE_OF_HOUR (clock-field 'MINUTES 60)
   'MINUTE_OF_DAY (clock-field 'MINUTES 1440)
   'HOUR_OF_AMPM (clock-field 'HOURS 12)
   'HOUR_OF_DAY (clock-field 'HOURS 24)
   'AMPM_OF_DAY (clock-field 'HALF_DAYS 2)
   'DAY_OF_WEEK {:needs :date :unit 'DAYS :range [1 7] :get #(calendar/weekday (:day %))}
   'DAY_OF_MONTH (date-field :date 'DAYS [1 31 "28/31"] 2)
   'DAY_OF_YEAR (date-field :date 'DAYS [1 366 "365/366"] 3)
   'EPOCH_DAY {:needs :date :unit 'DAYS :range [calendar/first-day calendar/last-day] :get :day}
   'MONTH_OF_YEAR (date-field :year-month 'MONTHS [1 12] 1)
   'YEAR (date-field :year 'YEARS [-999999999 999999999] 0)
   'INSTANT_SECONDS {:needs :instant :unit 'SECONDS :get epoch-second}
   'OFFSET_SECONDS {:needs :offset :get :offset}})

(def ^:private second-fractions '#{NANO_OF_SECOND MICRO_OF_SECOND MILLI_OF_SECOND})

(defn supports-field? [moment field]
  (or (holds? moment (:needs (fields field)))
      (and (= :instant (:kind moment)) (contains? second-fractions field))))

(defn field-value [moment field]
  (if (supports-field? moment field)
    ((:get (fields field)) moment)
    (unsupported "field" field)))

(defn field-reader
  "Gives #(field-value % field), with all that depends on the field alone worked out."
  [field]
  (let [{read :get} (fields field)
        kinds (filter #(supports-field? {:kind %} field) (keys class-names))
        supported? (zipmap kinds (repeat true))]
    #(if (supported? (:kind %)) (read %) (unsupported "field" field))))

(defn field-range
  "The least and the most that the field can be in the moment's month and year."
  [moment field]
  (when-not (supports-field? moment field)
    (unsupported "field" field))
  (let [[year month] (calendar/date-of (:day moment 0))]
    (case field
      DAY_OF_MONTH [1 (calendar/month-length year month)]
      DAY_OF_YEAR [1 (if (calendar/leap-year? year) 366 365)]
      OFFSET_SECONDS [-64800 64800]
      INSTANT_SECONDS [Long/MIN_VALUE Long/MAX_VALUE]
      (:range (fields field)))))

(defn checked
  "Gives the value as a long, if the field can have it."
  [field value]
  (let [[least most most-text] (:range (fields field))]
    (when (and least (not (<= least value most)))
      (fail "Invalid value for " (camel-case field) " (valid values " least " - " (or most-text most)
            "): " value))
    (long value)))

(defn date [year month day-of-month]
  (let [year (checked 'YEAR year)
        month (checked 'MONTH_OF_YEAR month)
        day (checked 'DAY_OF_MONTH day-of-month)]
    (when (> day (calendar/month-length year month))
      (if (= day 29)
        (fail "Invalid date 'February 29' as '" year "' is not a leap year")
        (fail "Invalid date '" (calendar/month-names (dec month)) " " day "'")))
    {:kind :date :day (calendar/day-of year month day)}))

(defn date-in-year [year day-of-year]
  (when (and (= 366 (checked 'DAY_OF_YEAR day-of-year)) (not (calendar/leap-year? year)))
    (fail "Invalid date 'DayOfYear 366' as '" year "' is not a leap year"))
  (update (date year 1 1) :day + (dec day-of-year)))

(defn time-of-day
  "Takes the hour and minute, and perhaps the second and nanosecond."
  [& parts]
  {:kind :time
   :nano (reduce + (map #(* (checked %1 %2) (unit-nanos (:unit (fields %1))))
                        '[HOUR_OF_DAY MINUTE_OF_HOUR SECOND_OF_MINUTE NANO_OF_SECOND]
                        parts))})

(defn date-time [date time]
  {:kind :date-time :day (:day (as :date date)) :nano (:nano (as :time time))})

(defn with-part
  "Replaces the :day or :nano of a moment, or both, by those of another."
  [moment part]
  (when-not (holds? moment (:kind part))
    (unsupported "field" (if (:day part) 'EPOCH_DAY 'NANO_OF_DAY)))
  (settled (merge moment (select-keys part [:day :nano]))))

(defn with-field [moment field value]
  (let [change (- (checked field value) (field-value moment field))
        [year month] (calendar/date-of (:day moment 0))]
    (case field
      DAY_OF_MONTH (with-part moment (date year month value))
      DAY_OF_YEAR (with-part moment (date-in-year year value))
      INSTANT_SECONDS (plus moment change 'SECONDS)
      OFFSET_SECONDS (settled (assoc moment :offset value))
      (MICRO_OF_SECOND MILLI_OF_SECOND)
      (with-field moment 'NANO_OF_SECOND (* value (unit-nanos (:unit (fields field)))))
      (settled (plus-locally moment change (:unit (fields field)))))))
