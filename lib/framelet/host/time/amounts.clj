(ns ^:no-doc framelet.host.time.amounts
  "Duration, whose state is its nanoseconds, and Period, whose state is [years months days]."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [make state]]
            [framelet.host.time.calendar :as calendar :refer [floor-div nanos-per-second]]
            [framelet.host.time.enums :as enums]
            [framelet.host.time.members :as members]
            [framelet.host.time.moment :as moment :refer [unit-nanos]])
  (:import [java.time.format DateTimeParseException]
           [java.time.temporal TemporalAmount UnsupportedTemporalTypeException]))

(defn- parsed-parts
  "Gives the sign and then the other groups of an ISO 8601 amount, such as -PT1H."
  [regex text class-name]
  (let [[_ sign & parts] (re-matches regex text)]
    (when (or (not-any? some? parts) (str/ends-with? (str/upper-case text) "T"))
      (throw (DateTimeParseException. (str "Text cannot be parsed to a " class-name))))
    (cons (if (= sign "-") -1 1) parts)))

(defn- number-or-zero [text]
  (if text (parse-long text) 0))

(defn- parts-text [numbers letters]
  (str/join (map #(when-not (zero? %1) (str %1 %2)) numbers letters)))

;;; Duration

(defn duration [nanos]
  (make "java.time.Duration" nanos))

(defn- nanos-of [x]
  (members/state-of "java.time.Duration" x))

(defn- in-nanos [n unit]
  (when-not (or (moment/time-unit? unit) (= unit 'DAYS))
    (throw (UnsupportedTemporalTypeException. "Unit must not have an estimated duration")))
  (*' (long n) (unit-nanos unit)))

(defn- seconds-of [this]
  (floor-div (state this) nanos-per-second))

(defn- nano-of [this]
  (long (mod (state this) nanos-per-second)))

(defn- whole
  "How many of the unit a duration holds. From seconds up, this goes by its seconds alone."
  [this unit]
  (let [size (unit-nanos unit)]
    (if (< size nanos-per-second)
      (calendar/exact-long (quot (state this) size))
      (quot (seconds-of this) (quot size nanos-per-second)))))

(defn- duration-text [this]
  (let [nanos (state this)
        seconds (long (quot nanos nanos-per-second))
        rest-nanos (long (rem nanos (unit-nanos 'MINUTES)))]
    (str "PT"
         (parts-text [(quot seconds 3600) (rem (quot seconds 60) 60)] "HM")
         (when (or (zero? nanos) (not (zero? rest-nanos)))
           (str (when (neg? rest-nanos) "-")
                (quot (abs rest-nanos) nanos-per-second)
                (calendar/fraction-text (rem (abs rest-nanos) nanos-per-second) #"0+$")
                "S")))))

(defn- parse-duration [text]
  (let [[sign days hours minutes seconds fraction]
        (parsed-parts #"(?ix) ([-+]?) P (?:([-+]?\d+)D)?
                        (?:T (?:([-+]?\d+)H)? (?:([-+]?\d+)M)? (?:([-+]?\d+)(?:[.,](\d{0,9}))?S)?)?"
                      text
                      "Duration")]
    (duration (*' sign
                  (reduce +'
                          (* (calendar/fraction-nanos fraction) (if (= \- (first seconds)) -1 1))
                          (map #(in-nanos (number-or-zero %1) %2)
                               [days hours minutes seconds]
                               '[DAYS HOURS MINUTES SECONDS]))))))

(defn- shifting [direction]
  (fn
    ([this other] (duration (direction (state this) (nanos-of other))))
    ([this n unit] (duration (direction (state this) (in-nanos n (enums/unit unit)))))))

(defn- for-each-unit
  "Members such as plusDays: a prefix and a unit, for the function that (member unit) gives."
  [prefix member]
  (into {} (for [unit '[DAYS HOURS MINUTES SECONDS MILLIS NANOS]]
             [(str prefix (moment/camel-case unit)) (member unit)])))

(defn- add-duration [this temporal direction]
  (let [unit (if (zero? (nano-of this)) 'SECONDS 'NANOS)]
    (if (zero? (state this))
      temporal
      (moment/object (moment/plus (moment/of temporal)
                                  (direction (quot (state this) (unit-nanos unit)))
                                  unit)))))

(members/define "java.time.Duration" [TemporalAmount Comparable java.io.Serializable]
  {:methods
   (merge members/value-methods
          (for-each-unit "to" (fn [unit] #(whole % unit)))
          (for-each-unit "plus" (fn [unit] #(duration (+' (state %1) (in-nanos %2 unit)))))
          (for-each-unit "minus" (fn [unit] #(duration (-' (state %1) (in-nanos %2 unit)))))
          {'toString duration-text
           'compareTo #(compare (state %1) (nanos-of %2))
           'getSeconds seconds-of
           'getNano nano-of
           'get #(case (enums/unit %2)
                   SECONDS (seconds-of %1)
                   NANOS (nano-of %1)
                   (moment/unsupported "unit" (enums/unit %2)))
           'withSeconds #(duration (+' (in-nanos %2 'SECONDS) (nano-of %1)))
           'withNanos #(duration (+' (in-nanos (seconds-of %1) 'SECONDS) (moment/checked 'NANO_OF_SECOND %2)))
           'toDaysPart #(whole % 'DAYS)
           'toHoursPart #(rem (whole % 'HOURS) 24)
           'toMinutesPart #(rem (whole % 'MINUTES) 60)
           'toSecondsPart #(rem (whole % 'SECONDS) 60)
           'toMillisPart #(quot (nano-of %) 1000000)
           'toNanosPart nano-of
           'isZero #(zero? (state %))
           'isNegative #(neg? (state %))
           'isPositive #(pos? (state %))
           'plus (shifting +')
           'minus (shifting -')
           'negated #(duration (-' (state %)))
           'abs #(duration (abs (bigint (state %))))
           'multipliedBy #(duration (*' (state %1) (long %2)))
           'dividedBy #(if (number? %2)
                         (duration (quot (state %1) (long %2)))
                         (long (quot (state %1) (nanos-of %2))))
           'truncatedTo #(duration (-' (state %1) (rem (state %1) (in-nanos 1 (enums/unit %2)))))
           'addTo #(add-duration %1 %2 +')
           'subtractFrom #(add-duration %1 %2 -')})
   :statics (merge (for-each-unit "of" (fn [unit] #(duration (in-nanos % unit))))
                   {"ofSeconds" (fn
                                  ([seconds] (duration (in-nanos seconds 'SECONDS)))
                                  ([seconds nanos] (duration (+' (in-nanos seconds 'SECONDS) nanos))))
                    'of #(duration (in-nanos %1 (enums/unit %2)))
                    'parse parse-duration
                    'between #(let [start (moment/of %1)]
                                (when-not (:nano start)
                                  (moment/unsupported "unit" 'SECONDS))
                                (duration (moment/nanos-between start (moment/of %2))))})
   :fields {'ZERO #(duration 0)}})

;;; Period

(defn- period [years months days]
  (make "java.time.Period" (mapv long [years months days])))

(defn- total-months [this]
  (let [[years months] (state this)]
    (+ (* 12 years) months)))

(defn- of-months-and-days [months days]
  (period (quot months 12) (rem months 12) days))

(defn period-between [start end]
  (let [[start end] (map #(:day (moment/as :date (moment/of %))) [start end])
        months (calendar/whole-months-between start end)
        day-of-month #(nth (calendar/date-of %) 2)
        days (- (day-of-month end) (day-of-month start))]
    (of-months-and-days months
                        (cond
                          (and (< start end) (neg? days)) (- end (calendar/plus-months start months))
                          (and (> start end) (pos? days))
                          (- days (apply calendar/month-length (take 2 (calendar/date-of end))))
                          :else days))))

(defn- parse-period [text]
  (let [[sign & parts]
        (parsed-parts #"(?i)([-+]?)P(?:([-+]?\d+)Y)?(?:([-+]?\d+)M)?(?:([-+]?\d+)W)?(?:([-+]?\d+)D)?"
                      text
                      "Period")
        [years months weeks days] (map #(* sign (number-or-zero %)) parts)]
    (period years months (+ (* 7 weeks) days))))

(defn- add-period [this temporal direction]
  (let [[years months days] (state this)
        steps [(if (zero? months) [years 'YEARS] [(total-months this) 'MONTHS]) [days 'DAYS]]]
    (moment/object (reduce (fn [moment [n unit]]
                             (if (zero? n) moment (moment/plus moment (direction n) unit)))
                           (moment/of temporal)
                           steps))))

(defn- combining [operation]
  #(apply period (map operation (state %1) (members/state-of "java.time.Period" %2))))

(defn- part-methods [index part]
  (let [changing (fn [change] #(apply period (update (state %1) index change %2)))]
    {(str "get" part) #(nth (state %) index)
     (str "plus" part) (changing +)
     (str "minus" part) (changing -)
     (str "with" part) (changing (fn [_ n] n))}))

(members/define "java.time.Period" [java.time.chrono.ChronoPeriod java.io.Serializable]
  {:methods (merge members/value-methods
                   (into {} (map-indexed part-methods ["Years" "Months" "Days"]))
                   {'toString #(str "P" (or (not-empty (parts-text (state %) "YMD")) "0D"))
                    'toTotalMonths total-months
                    'isZero #(every? zero? (state %))
                    'isNegative #(boolean (some neg? (state %)))
                    'plus (combining +)
                    'minus (combining -)
                    'negated #(apply period (map - (state %)))
                    'multipliedBy #(apply period (map (partial * %2) (state %1)))
                    'normalized #(of-months-and-days (total-months %) (peek (state %)))
                    'addTo #(add-period %1 %2 +)
                    'subtractFrom #(add-period %1 %2 -)})
   :statics {'of period
             'ofYears #(period % 0 0)
             'ofMonths #(period 0 % 0)
             'ofWeeks #(period 0 0 (* 7 %))
             'ofDays #(period 0 0 %)
             'between period-between
             'parse parse-period}
   :fields {'ZERO #(period 0 0 0)}})
