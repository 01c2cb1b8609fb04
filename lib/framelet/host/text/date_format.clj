(ns ^:no-doc framelet.host.text.date-format
  "java.text.SimpleDateFormat, in US English. A JDK does the rest.

  A pattern is split into pieces: strings that stand for themselves, and [letter width] pairs."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond change! check-us-english defhost made-in-java make state]])
  (:import [java.text ParseException]
           [java.util Calendar Date GregorianCalendar TimeZone]))

(def ^:private names
  {\G ["BC" "AD"]
   \M ["January" "February" "March" "April" "May" "June" "July" "August" "September" "October"
       "November" "December"]
   \E ["Sunday" "Monday" "Tuesday" "Wednesday" "Thursday" "Friday" "Saturday"]
   \a ["AM" "PM"]})

(def ^:private fields
  {\G Calendar/ERA, \y Calendar/YEAR, \Y Calendar/YEAR, \M Calendar/MONTH
   \w Calendar/WEEK_OF_YEAR, \W Calendar/WEEK_OF_MONTH, \D Calendar/DAY_OF_YEAR
   \d Calendar/DAY_OF_MONTH, \F Calendar/DAY_OF_WEEK_IN_MONTH, \E Calendar/DAY_OF_WEEK
   \u Calendar/DAY_OF_WEEK, \a Calendar/AM_PM, \H Calendar/HOUR_OF_DAY, \k Calendar/HOUR_OF_DAY
   \K Calendar/HOUR, \h Calendar/HOUR, \m Calendar/MINUTE, \s Calendar/SECOND
   \S Calendar/MILLISECOND, \z Calendar/ZONE_OFFSET, \Z Calendar/ZONE_OFFSET
   \X Calendar/ZONE_OFFSET})

(defn- piece-of [[text letter quoted]]
  (let [letter (first (if (= letter "L") "M" letter))]
    (cond
      (= text "'") (throw (IllegalArgumentException. "Unterminated quote"))
      (= text "''") "'"
      quoted (str/replace quoted "''" "'")
      (nil? letter) text
      (fields letter) [letter (count text)]
      :else (throw (IllegalArgumentException. (str "Illegal pattern character '" letter "'"))))))

(defn- pieces-of [pattern]
  (mapv piece-of (re-seq #"([a-zA-Z])\1*|''|'((?:[^']|'')*)'|[^a-zA-Z']+|'" pattern)))

(defn- named? [[letter width]]
  (and (names letter) (or (not= letter \M) (>= width 3))))

(defn- abbreviate [text]
  (subs text 0 (min 3 (count text))))

;; Formatting

(defn- pad [number width]
  (let [digits (str number)]
    (str (apply str (repeat (- width (count digits)) \0)) digits)))

(defn- offset-text [calendar [letter width]]
  (let [minutes (quot (.getOffset (.getTimeZone calendar) (.getTimeInMillis calendar)) 60000)
        hours (str (if (neg? minutes) "-" "+") (pad (quot (abs minutes) 60) 2))
        extra (pad (rem (abs minutes) 60) 2)]
    (cond
      (= letter \Z) (str hours extra)
      (zero? minutes) "Z"
      (= width 1) hours
      :else (str hours (when (> width 2) ":") extra))))

(defn- shown-number [calendar [letter width]]
  (let [value (.get calendar (fields letter))
        next-years-week? (and (= letter \Y)
                              (= 1 (.get calendar Calendar/WEEK_OF_YEAR))
                              (= Calendar/DECEMBER (.get calendar Calendar/MONTH)))]
    (case letter
      (\y \Y) (cond-> value next-years-week? inc (= width 2) (mod 100))
      \M (inc value)
      \u (inc (mod (- value 2) 7))
      \h (if (zero? value) 12 value)
      \k (if (zero? value) 24 value)
      value)))

(defn- format-field [calendar [letter width :as piece]]
  (cond
    (and (= letter \z) (> width 3)) (beyond "The full name of a time zone")
    (= letter \z) (framelet.rt.host/time-zone-name (.getTimeZone calendar) (.getTimeInMillis calendar))
    (#{\Z \X} letter) (offset-text calendar piece)
    (named? piece) (let [index (cond-> (.get calendar (fields letter)) (= letter \E) dec)]
                     (cond-> (nth (names letter) index) (< width 4) abbreviate))
    :else (pad (shown-number calendar piece) width)))

(defn- format-date [{:keys [pieces zone]} date]
  (let [calendar (GregorianCalendar. zone)]
    (cond
      (instance? Date date) (.setTime calendar date)
      (number? date) (.setTimeInMillis calendar (long date))
      :else (throw (IllegalArgumentException. "Cannot format given Object as a Date")))
    (apply str (map #(if (string? %) % (format-field calendar %)) pieces))))

;; Parsing

(def ^:private zone-offsets
  {"UTC" "" "GMT" "" "Z" "" "EST" "-5" "EDT" "-4" "CST" "-6" "CDT" "-5" "MST" "-7" "MDT" "-6"
   "PST" "-8" "PDT" "-7" "CET" "+1" "CEST" "+2" "JST" "+9"})

(defn- piece-regex
  "A number that another field follows directly takes only as many digits as its width."
  [piece following]
  (cond
    (string? piece) (java.util.regex.Pattern/quote piece)
    (named? piece) (let [whole (names (first piece))]
                     (str "((?i:" (str/join "|" (concat whole (map abbreviate whole))) "))"))
    (#{\z \Z \X} (first piece))
    (str "((?:GMT)?[+-]\\d\\d?(?::?\\d\\d)?|" (str/join "|" (keys zone-offsets)) ")")
    (and (vector? following) (not (named? following)) (not (#{\z \Z \X} (first following))))
    (str "(\\d{" (second piece) "})")
    :else "[ \\t]*(-?\\d{1,9})"))

(defn- nearby-year
  "The year with these last two digits, from 80 years ago to 20 years ahead."
  [digits]
  (let [earliest (- (.get (GregorianCalendar.) Calendar/YEAR) 80)]
    (+ earliest (mod (- digits earliest) 100))))

(defn- parsed-value [[letter width :as piece] text]
  (cond
    (named? piece) (.indexOf (mapv #(str/lower-case (abbreviate %)) (names letter))
                             (str/lower-case (abbreviate text)))
    (#{\z \Z \X} letter) (TimeZone/getTimeZone (str "GMT" (or (zone-offsets text) (re-find #"[+-].*" text))))
    (and (#{\y \Y} letter) (<= width 2) (= 2 (count text))) (nearby-year (parse-long text))
    :else (let [number (parse-long text)]
            (case letter
              \M (dec number)
              \h (if (= number 12) 0 number)
              \k (if (= number 24) 0 number)
              number))))

(def ^:private settable-fields
  [Calendar/YEAR Calendar/MONTH Calendar/DAY_OF_MONTH Calendar/DAY_OF_YEAR Calendar/HOUR_OF_DAY
   Calendar/HOUR Calendar/AM_PM Calendar/MINUTE Calendar/SECOND Calendar/MILLISECOND])

(defn- parse-date [{:keys [pieces zone lenient?]} text]
  (when (some #(and (vector? %) (#{\G \Y \w \W \F \u} (first %))) pieces)
    (beyond "Parsing an era or a week"))
  (let [regex (apply str "^" (map piece-regex pieces (concat (rest pieces) [nil])))
        match (re-find (re-pattern regex) text)
        values (into {}
                     (map (fn [piece part] [(fields (first piece)) (parsed-value piece part)])
                          (remove string? pieces)
                          (rest match)))
        given (filter values settable-fields)
        calendar (doto (GregorianCalendar. (values Calendar/ZONE_OFFSET zone)) .clear)]
    (doseq [field given]
      (.set calendar field (values field)))
    (when (and (not match) (some #(and (vector? %) (= \z (first %))) pieces))
      (beyond "Parsing the name of this time zone"))
    (when-not (and match (or lenient? (every? #(= (values %) (.get calendar %)) given)))
      (throw (ParseException. (str "Unparseable date: \"" text "\"") 0)))
    (.getTime calendar)))

(defn- with-pattern [settings pattern]
  (assoc settings :pattern pattern :pieces (pieces-of pattern)))

(defn- date-format [pattern locale]
  (check-us-english locale)
  (make "java.text.SimpleDateFormat"
        (atom (with-pattern {:zone (TimeZone/getDefault) :lenient? true} pattern))))

(defn format-in-java [own]
  (doto (made-in-java "java.text.SimpleDateFormat" "new" (.toPattern own) java.util.Locale/US)
    (.setTimeZone (.getTimeZone own))
    (.setLenient (.isLenient own))))

(defhost "java.text.SimpleDateFormat" [java.text.DateFormat]
  (^:static new
   ([] (date-format "M/d/yy, h:mm a" nil))
   ([pattern] (date-format pattern nil))
   ([pattern locale] (date-format pattern locale)))
  (format [this date] (format-date @(state this) date))
  (parse [this text] (parse-date @(state this) text))
  (toPattern [this] (:pattern @(state this)))
  (applyPattern [this pattern] (change! this with-pattern pattern))
  (getTimeZone [this] (:zone @(state this)))
  (setTimeZone [this zone] (change! this assoc :zone (cast TimeZone zone)))
  (isLenient [this] (:lenient? @(state this)))
  (setLenient [this lenient?] (change! this assoc :lenient? lenient?))
  (clone [this] (make "java.text.SimpleDateFormat" (atom @(state this)))))
