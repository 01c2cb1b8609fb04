(ns clojure.instant
  "Reads the RFC 3339 timestamps that follow #inst."
  (:import [java.sql Timestamp]
           [java.util Calendar GregorianCalendar TimeZone]))

(def ^:private timestamp-syntax
  #"(?x)
    (\d{4}) (?: -(\d\d) (?: -(\d\d)
      (?: T(\d\d) (?: :(\d\d) (?: :(\d\d) (?: \.(\d+) )? )? )? )?
    )? )?
    (?: Z | ([+-]) (\d\d) : (\d\d) )?")

(defn parse-timestamp
  "Calls new-instant with the ten integers of the timestamp in the string cs: years, months, days,
  hours, minutes, seconds, nanoseconds, and the offset's sign (-1, 0 or 1), hours and minutes. Only
  the year is required: a part left out has its lowest value. Ranges are not checked."
  [new-instant cs]
  (let [[matched year month day hour minute second fraction sign offset-hour offset-minute]
        (re-matches timestamp-syntax cs)
        number (fn [digits absent] (if digits (parse-long digits) absent))]
    (when-not matched
      (throw (RuntimeException. (str "Unrecognized date/time syntax: " cs))))
    (new-instant (number year 0) (number month 1) (number day 1)
                 (number hour 0) (number minute 0) (number second 0)
                 (parse-long (subs (str fraction "000000000") 0 9))
                 ({"-" -1 "+" 1} sign 0) (number offset-hour 0) (number offset-minute 0))))

(defn- last-day [year month]
  (- (framelet.rt/day-of year (inc month) 1) (framelet.rt/day-of year month 1)))

(defn- check-range [what lowest value highest]
  (when-not (<= lowest value highest)
    (throw (RuntimeException.
            (str "Invalid timestamp: " what " must be from " lowest " to " highest ", not " value)))))

(defn validated
  "Wraps a function of the ten arguments that parse-timestamp gives, so that it first throws if one
  of them is out of range."
  [new-instance]
  (fn [year month day hour minute second nanos sign offset-hour offset-minute]
    (check-range "the month" 1 month 12)
    (check-range "the day" 1 day (last-day year month))
    (check-range "the hour" 0 hour 23)
    (check-range "the minute" 0 minute 59)
    (check-range "the second" 0 second (if (= minute 59) 60 59))
    (check-range "the nanoseconds" 0 nanos 999999999)
    (check-range "the offset's sign" -1 sign 1)
    (check-range "the offset's hours" 0 offset-hour 23)
    (check-range "the offset's minutes" 0 offset-minute 59)
    (new-instance year month day hour minute second nanos sign offset-hour offset-minute)))

(defn- read-parts
  "Gives the timestamp as a Calendar, and its nanoseconds."
  [cs]
  (parse-timestamp
   (validated
    (fn [year month day hour minute second nanos sign offset-hour offset-minute]
      (let [zone (TimeZone/getTimeZone (str "GMT" (if (neg? sign) "-" "+") offset-hour ":"
                                            offset-minute))
            calendar (GregorianCalendar. zone)]
        (.set calendar year (dec month) day hour minute second)
        (.set calendar Calendar/MILLISECOND (quot nanos 1000000))
        [calendar nanos])))
   cs))

(defn read-instant-calendar
  "A data reader for #inst that gives a java.util.Calendar, which keeps the offset."
  [cs]
  (first (read-parts cs)))

(defn read-instant-date
  "The default data reader for #inst, which gives a java.util.Date."
  [cs]
  (.getTime (read-instant-calendar cs)))

(defn read-instant-timestamp
  "A data reader for #inst that gives a java.sql.Timestamp, which keeps nanoseconds."
  [cs]
  (let [[calendar nanos] (read-parts cs)]
    (doto (Timestamp. (.getTimeInMillis calendar))
      (.setNanos nanos))))
