(ns ^:no-doc framelet.host.time.calendar
  "The ISO calendar and clock as plain arithmetic, and their standard texts.

  A `day` is counted from 1970-01-01, and a `nano` from midnight."
  (:require [clojure.string :as str])
  (:import [java.time DateTimeException]))

(def nanos-per-second 1000000000)
(def nanos-per-day (* 86400 nanos-per-second))

(def month-names
  '[JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER])

(def weekday-names '[MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY])

(defn fail [& message]
  (throw (DateTimeException. (apply str message))))

(defn exact-long [n]
  (if (or (int? n) (<= Long/MIN_VALUE n Long/MAX_VALUE))
    (long n)
    (throw (ArithmeticException. "long overflow"))))

(defn floor-div
  "Takes integers of any size, and gives a long."
  [a b]
  (if (and (int? a) (int? b) (pos? b))
    (if (neg? (rem a b)) (dec (quot a b)) (quot a b))
    (exact-long (quot (-' a (mod a b)) b))))

;;; Dates

(defn day-of [year month day-of-month]
  (framelet.rt/day-of year month day-of-month))

(defn month-length [year month]
  (- (day-of year (inc month) 1) (day-of year month 1)))

(defn leap-year? [year]
  (= 29 (month-length (mod year 400) 2)))

(def first-day (day-of -999999999 1 1))
(def last-day (day-of 999999999 12 31))

(defn date-of
  "Gives [year month day-of-month day-of-year]."
  [day]
  (framelet.rt.host/date-of day))

(defn weekday
  "1 for Monday."
  [day]
  (inc (mod (+ day 3) 7)))

(defn month-count
  "The months from the start of year 0 to the one that day is in."
  [day]
  (let [[year month] (date-of day)]
    (+ (* 12 year) (dec month))))

(defn plus-months
  "A day of the month that the new month lacks becomes its last."
  [day n]
  (let [months (+ (month-count day) n)
        year (floor-div months 12)
        month (inc (mod months 12))]
    (day-of year month (min (nth (date-of day) 2) (month-length year month)))))

(defn whole-months-between [start end]
  (let [place #(+ (* 32 (month-count %)) (nth (date-of %) 2))]
    (quot (- (place end) (place start)) 32)))

;;; Texts

(defn padded [n width]
  (framelet.rt.host/padded n width))

(defn year-text [year width]
  (let [digits (padded (abs year) width)]
    (cond
      (neg? year) (str "-" digits)
      (< 3 width (count digits)) (str "+" digits)
      :else digits)))

(defn date-text [day]
  (let [[year month day-of-month] (date-of day)]
    (str (year-text year 4) "-" (padded month 2) "-" (padded day-of-month 2))))

(defn fraction-text
  "A point and the digits of a part of a second, without the zeros that match `surplus`."
  [nanos surplus]
  (when (pos? nanos)
    (str "." (str/replace (padded nanos 9) surplus ""))))

(defn fraction-nanos
  "The nanoseconds that the digits after a point stand for."
  [digits]
  (parse-long (subs (str digits "000000000") 0 9)))

(defn time-text [nano always-seconds?]
  (let [seconds (quot nano nanos-per-second)]
    (str (padded (quot seconds 3600) 2) ":" (padded (rem (quot seconds 60) 60) 2)
         (when (or always-seconds? (pos? (rem nano (* 60 nanos-per-second))))
           (str ":" (padded (rem seconds 60) 2)))
         (fraction-text (rem nano nanos-per-second) #"(?:000)+$"))))

(defn offset-text [seconds]
  (if (zero? seconds)
    "Z"
    (str (if (neg? seconds) "-" "+") (time-text (* (abs seconds) nanos-per-second) false))))
