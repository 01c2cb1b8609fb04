(ns ^:no-doc framelet.host.time.pattern
  "Turns a DateTimeFormatter's pattern into elements.

  An element is a map: (:show moment) gives its text, :regex matches such a text, and (:read text)
  gives a map of the fields in it. An optional section is a vector of elements."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond]]
            [framelet.host.time.calendar :as calendar :refer [padded]]
            [framelet.host.time.enums :as enums]
            [framelet.host.time.moment :as moment :refer [field-value]]
            [framelet.host.time.zones :as zones])
  (:import [java.util.regex Pattern]))

(defn- element [show regex read]
  {:show show :regex (re-pattern regex) :read read})

(defn literal [text]
  (element (constantly text) (Pattern/quote text) (constantly nil)))

(defn number
  "A number that is worked out from a field by `shown`, and back by `meant`."
  ([field width] (number field width identity identity))
  ([field width shown meant]
   (let [most-digits (max width (count (str (second (:range (moment/fields field))))))
         value-of (moment/field-reader field)]
     (element #(padded (shown (value-of %)) width)
              (str "\\d{" width "," most-digits "}")
              (fn [text] {field (meant (parse-long text))})))))

(defn- clock-hour [field width size]
  (number field width #(if (zero? %) size %) #(if (= % size) 0 %)))

(defn- year [width value-of]
  (if (= width 2)
    (element #(padded (mod (value-of %) 100) 2)
             "\\d\\d"
             (fn [text] {'YEAR (+ 2000 (parse-long text))}))
    (element #(calendar/year-text (value-of %) width)
             (if (< width 4) "-?\\d{1,9}" (str "[+-]\\d{" width ",9}|\\d{" width "}"))
             (fn [text] {'YEAR (parse-long text)}))))

(def ^:private year-of (moment/field-reader 'YEAR))

(defn- year-of-era [moment]
  (when-not (moment/holds? moment :year)
    (moment/unsupported "field" 'YEAR_OF_ERA))
  (let [year (year-of moment)]
    (if (pos? year) year (- 1 year))))

(defn- named [field first-value texts]
  (assoc (element #(nth texts (- (field-value % field) first-value))
                  (str/join "|" texts)
                  (fn [text]
                    {field (+ first-value (.indexOf (mapv str/lower-case texts) (str/lower-case text)))}))
         :in-words? true))

(defn- calendar-name [field names width]
  (named field 1 (mapv #(enums/display-name % width) names)))

(defn- shown-only
  "An element that parsing passes over."
  [show regex]
  (element show regex (constantly nil)))

(defn- week-end
  "The date of the Saturday that ends the moment's week. Week 1 is the one with January 1."
  [moment]
  (calendar/date-of (+ (field-value moment 'EPOCH_DAY) (mod (- 6 (field-value moment 'DAY_OF_WEEK)) 7))))

(defn- quarter [width]
  (shown-only #(let [n (inc (quot (dec (field-value % 'MONTH_OF_YEAR)) 3))]
                 (case width
                   3 (str "Q" n)
                   4 (str (nth ["1st" "2nd" "3rd" "4th"] (dec n)) " quarter")
                   (padded n (if (= width 2) 2 1))))
              "Q?0?[1-4](?:\\w\\w quarter)?"))

(defn- fraction [width]
  (element #(subs (padded (field-value % 'NANO_OF_SECOND) 9) 0 width)
           (str "\\d{" width "}")
           (fn [text] {'NANO_OF_SECOND (calendar/fraction-nanos text)})))

(defn fraction-between
  "A part of a second in at least `least` and at most `most` digits, perhaps after a point."
  [least most point?]
  (element (fn [moment]
             (let [nanos (padded (field-value moment 'NANO_OF_SECOND) 9)
                   digits (subs nanos 0 (min most (max least (count (str/replace nanos #"0+$" "")))))]
               (str (when (and point? (seq digits)) ".") digits)))
           (str "(?:" (when point? "\\.") "\\d{" (max least 1) "," most "})" (when (zero? least) "?"))
           (fn [text] {'NANO_OF_SECOND (calendar/fraction-nanos (str/replace text "." ""))})))

(def shortest-fraction
  (element #(calendar/fraction-text (field-value % 'NANO_OF_SECOND) #"0+$")
           "\\.\\d{0,9}"
           (fn [text] {'NANO_OF_SECOND (calendar/fraction-nanos (subs text 1))})))

(defn offset
  "Width 1 is +01 or +0130, 2 is +0100, 3 is +01:00, and 4 and 5 add any seconds to those. `zero` is
  the text for no offset, if it has its own."
  [width zero]
  (let [colon (when (#{3 5} width) ":")]
    (element (fn [moment]
               (let [seconds (field-value moment 'OFFSET_SECONDS)
                     size (abs seconds)
                     parts (cond-> [(quot size 3600)]
                             (or (> width 1) (pos? (rem size 3600))) (conj (rem (quot size 60) 60))
                             (and (> width 3) (pos? (rem size 60))) (conj (rem size 60)))]
                 (or (when (zero? seconds) zero)
                     (str (if (neg? seconds) "-" "+") (str/join colon (map #(padded % 2) parts))))))
             (str (some-> zero (str "|")) "[+-]\\d\\d(?:" colon "[0-5]\\d){" (min 1 (dec width)) ",2}")
             (fn [text]
               {'OFFSET_SECONDS (if (#{\+ \-} (first text)) (zones/offset-seconds text) 0)}))))

(defn- gmt-offset [width]
  (element #(let [text (str/replace (calendar/offset-text (field-value % 'OFFSET_SECONDS)) "Z" "")]
              (str "GMT" (if (= width 4) text (str/replace text #"(?<=[+-])0|:00$" ""))))
           "GMT(?:[+-]\\d\\d?(?::\\d\\d)?)?"
           (fn [text]
             (let [digits (str/replace (subs text 3) #"(?<=[+-])(?=\d:)" "0")]
               {'OFFSET_SECONDS (zones/offset-seconds (or (not-empty digits) "Z"))}))))

(def ^:private abbreviated-zones
  (into {} (for [[region abbreviations] {"America/New_York" ["EST" "EDT"]
                                         "America/Chicago" ["CST" "CDT"]
                                         "America/Denver" ["MST" "MDT"]
                                         "America/Los_Angeles" ["PST" "PDT"]
                                         "Europe/Paris" ["CET" "CEST"]
                                         "Asia/Tokyo" ["JST"]}
                 abbreviation abbreviations]
             [abbreviation region])))

(defn- zone-element [zone-text aliases]
  (element #(if (:zone %)
              (zone-text (:zone %) (moment/epoch-second %))
              (calendar/fail "Unable to extract ZoneId from temporal " (moment/object %)))
           "[+-]\\d\\d:\\d\\d|(?:UTC|GMT|UT)[+-]\\d\\d:\\d\\d|[A-Za-z][\\w/+-]*"
           (fn [text] {:zone (zones/zone (aliases text text))})))

(def ^:private most-letters
  {\G 3, \u 9, \y 9, \Y 9, \Q 5, \q 5, \M 5, \L 5, \w 2, \D 3, \d 2, \E 5, \e 5, \a 1, \H 2, \k 2, \K 2,
   \h 2, \m 2, \s 2, \S 9, \n 9, \A 9, \N 14, \V 2, \z 3, \O 4, \X 5, \x 5, \Z 5})

(defn- letter-element [letter width]
  (when (> width (most-letters letter 0))
    (when (str/includes? "BEFGWcgpuvyYz" (str letter))
      (beyond "The pattern " (apply str (repeat width letter))))
    (throw (IllegalArgumentException.
            (str (if (most-letters letter) "Too many pattern letters: " "Unknown pattern letter: ")
                 letter))))
  (case letter
    \G (shown-only #(if (pos? (field-value % 'YEAR)) "AD" "BC") "AD")
    \u (year width year-of)
    \y (year width year-of-era)
    \Y (assoc (year width #(first (week-end %))) :read (constantly nil))
    \w (shown-only #(padded (inc (quot (dec (peek (week-end %))) 7)) width) "\\d\\d?")
    (\Q \q) (quarter width)
    (\M \L) (if (< width 3)
              (number 'MONTH_OF_YEAR width)
              (calendar-name 'MONTH_OF_YEAR calendar/month-names width))
    \D (number 'DAY_OF_YEAR width)
    \d (number 'DAY_OF_MONTH width)
    \E (calendar-name 'DAY_OF_WEEK calendar/weekday-names width)
    \e (if (< width 3)
         (number 'DAY_OF_WEEK width #(inc (mod % 7)) #(inc (mod (- % 2) 7)))
         (calendar-name 'DAY_OF_WEEK calendar/weekday-names width))
    \a (named 'AMPM_OF_DAY 0 ["AM" "PM"])
    \H (number 'HOUR_OF_DAY width)
    \k (clock-hour 'HOUR_OF_DAY width 24)
    \K (number 'HOUR_OF_AMPM width)
    \h (clock-hour 'HOUR_OF_AMPM width 12)
    \m (number 'MINUTE_OF_HOUR width)
    \s (number 'SECOND_OF_MINUTE width)
    \S (fraction width)
    \n (number 'NANO_OF_SECOND width)
    \A (number 'MILLI_OF_DAY width)
    \N (number 'NANO_OF_DAY width)
    \V (zone-element (fn [zone _] (str zone)) {})
    \z (zone-element zones/short-name abbreviated-zones)
    \O (gmt-offset width)
    \X (offset width "Z")
    \x (offset width nil)
    \Z (case width 4 (gmt-offset 4), 5 (offset 5 "Z"), (offset 2 nil))))

(def region
  "The [Europe/Paris] of ISO_ZONED_DATE_TIME, which an offset does not get."
  (element #(when (and (:zone %) (not (zones/offset? (:zone %)))) (str "[" (:zone %) "]"))
           "\\[[^\\]]+\\]"
           (fn [text] {:zone (zones/zone (subs text 1 (dec (count text))))})))

(defn elements [pattern]
  (let [complain #(throw (IllegalArgumentException. (apply str %&)))
        add (fn [sections part] (conj (pop sections) (conj (peek sections) part)))
        close (fn [sections] (add (pop sections) (peek sections)))
        step (fn [sections [text letter quoted]]
               (case text
                 "[" (conj sections [])
                 "]" (if (next sections)
                       (close sections)
                       (complain "Pattern invalid as it contains ] without previous ["))
                 "'" (complain "Pattern ends with an incomplete string literal: " pattern)
                 ("#" "{" "}") (complain "Pattern includes reserved character: '" text "'")
                 "''" (add sections (literal "'"))
                 (add sections (if letter
                                 (letter-element (first letter) (count text))
                                 (literal (if quoted (str/replace quoted "''" "'") text))))))
        sections (reduce step [[]] (re-seq #"(?s)([a-zA-Z])\1*|'((?:[^']|'')*)'|." pattern))]
    (first (first (drop-while next (iterate close sections))))))
