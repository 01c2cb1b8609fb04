(ns ^:no-doc framelet.host.time.formatter
  "DateTimeFormatter. Its state has :elements (see pattern.clj), perhaps a :zone and :defaults for
  fields, :strict? if a day past the end of its month is an error rather than the last day,
  :by-locale? if its text depends on the locale, and :in-java, a function that makes the JDK's own."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond check-us-english defenum in-java made-in-java make state]]
            [framelet.host.time.calendar :as calendar :refer [fail]]
            [framelet.host.time.members :as members]
            [framelet.host.time.moment :as moment]
            [framelet.host.time.pattern :as pattern :refer [elements]]
            [framelet.host.time.zones :as zones])
  (:import [java.time DateTimeException]
           [java.time.format DateTimeParseException]))

;;; Formatting

(defn- show [parts moment]
  (str (reduce (fn [^StringBuilder text part]
                 (if-some [shown (if (vector? part)
                                   ;; An optional section is left out when the moment lacks one of its fields.
                                   (try (show part moment) (catch DateTimeException _ nil))
                                   ((:show part) moment))]
                   (.append text ^String shown)
                   text))
               (StringBuilder. 32)
               parts)))

(defn- format-temporal [this temporal]
  (let [{:keys [elements zone]} (state this)
        given (moment/of temporal)
        moment (cond
                 (not zone) given
                 (:offset given) (moment/zoned (moment/epoch-nanos given) zone)
                 :else given)]
    (show elements moment)))

;;; Parsing

(defn- scan
  "Reads the parts from (:index found) on, adding their fields. Sets :failed? where one is absent."
  [found parts text]
  (reduce (fn [{:keys [index] :as found} part]
            (if (vector? part)
              (let [further (scan found part text)]
                (if (:failed? further) found further))
              (let [matcher (re-matcher (:regex part) (subs text index))]
                (if (.lookingAt matcher)
                  (assoc (conj found ((:read part) (.group matcher))) :index (+ index (.end matcher)))
                  (reduced (assoc found :failed? true))))))
          found
          parts))

(defn- resolved-date [{:syms [YEAR MONTH_OF_YEAR DAY_OF_MONTH DAY_OF_YEAR DAY_OF_WEEK]} strict?]
  (let [date (cond
               (not YEAR) nil
               DAY_OF_YEAR (moment/date-in-year YEAR DAY_OF_YEAR)
               (not MONTH_OF_YEAR) (moment/as :year (moment/date YEAR 1 1))
               (not DAY_OF_MONTH) (moment/as :year-month (moment/date YEAR MONTH_OF_YEAR 1))
               :else (moment/date YEAR
                                  MONTH_OF_YEAR
                                  (cond-> (moment/checked 'DAY_OF_MONTH DAY_OF_MONTH)
                                    (not strict?) (min (calendar/month-length YEAR MONTH_OF_YEAR)))))]
    (when (and DAY_OF_WEEK (= :date (:kind date)) (not= DAY_OF_WEEK (calendar/weekday (:day date))))
      (fail "Conflict found: Field DayOfWeek " (calendar/weekday (:day date))
            " differs from DayOfWeek " DAY_OF_WEEK " derived from " (moment/text date)))
    date))

(defn- resolved-time [{:syms [HOUR_OF_DAY HOUR_OF_AMPM AMPM_OF_DAY MILLI_OF_DAY NANO_OF_DAY] :as found}]
  (if-let [hour (or HOUR_OF_DAY
                    (when (and HOUR_OF_AMPM AMPM_OF_DAY)
                      (+ (moment/checked 'HOUR_OF_AMPM HOUR_OF_AMPM) (* 12 AMPM_OF_DAY))))]
    (apply moment/time-of-day hour (map #(found % 0) '[MINUTE_OF_HOUR SECOND_OF_MINUTE NANO_OF_SECOND]))
    (when-let [nano (or NANO_OF_DAY (some-> MILLI_OF_DAY (* 1000000)))]
      {:kind :time :nano (moment/checked 'NANO_OF_DAY nano)})))

(defn- resolved
  "The fullest moment that the fields amount to."
  [{:syms [OFFSET_SECONDS] :as found} {:keys [strict? zone]}]
  (let [date (resolved-date found strict?)
        time (resolved-time found)
        offset (some-> OFFSET_SECONDS zones/offset)
        zone (or (:zone found) zone offset)]
    (if (and time (= :date (:kind date)))
      (let [local (moment/date-time date time)]
        (cond
          offset (moment/zoned (moment/epoch-nanos (assoc local :offset OFFSET_SECONDS)) zone)
          zone (moment/in-zone local zone)
          :else local))
      (or time date (beyond "Parsing what is neither a whole date nor a time")))))

(defn parse
  "Gives the moment that `convert` makes of the one in the text."
  [formatter text convert]
  (let [settings (members/state-of "java.time.format.DateTimeFormatter" formatter)
        text (.toString text)
        [moment problem index cause]
        (try
          (let [{:keys [index failed?] :as found} (scan {:index 0} (:elements settings) text)]
            (cond
              failed? [nil (str " at index " index) index]
              (< index (count text)) [nil (str ", unparsed text found at index " index) index]
              :else [(convert (resolved (merge (:defaults settings) found) settings))]))
          (catch DateTimeException e
            [nil (str ": " (ex-message e)) 0 e]))]
    (when (and (nil? moment) (re-find #"^[+-]1000000000-" text))
      (beyond "The first or last year of an Instant"))
    (or moment
        (throw (DateTimeParseException. (str "Text '" text "' could not be parsed" problem)
                                        text index cause)))))

;;; The class

(defn- formatter [settings]
  (make "java.time.format.DateTimeFormatter" settings))

(defn- standard-elements [standard-name]
  (let [date (elements "uuuu-MM-dd")
        seconds (conj (elements ":ss") [pattern/shortest-fraction])
        time (conj (elements "HH:mm") seconds)
        separator (assoc (pattern/literal "T") :regex #"[Tt]")
        date-time (concat date [separator] time)
        offset (assoc (pattern/offset 5 "Z") :regex #"[Zz]|[+-]\d\d(?::[0-5]\d){0,2}")
        instant (concat date [separator] (elements "HH:mm") seconds [offset])]
    (case standard-name
      ISO_LOCAL_DATE date
      ISO_OFFSET_DATE (concat date [offset])
      ISO_DATE (concat date [[offset]])
      ISO_ORDINAL_DATE (concat (elements "uuuu-DDD") [[offset]])
      BASIC_ISO_DATE (elements "uuuuMMdd[XXXX]")
      ISO_LOCAL_TIME time
      ISO_OFFSET_TIME (concat time [offset])
      ISO_TIME (concat time [[offset]])
      ISO_LOCAL_DATE_TIME date-time
      ISO_OFFSET_DATE_TIME (concat date-time [offset])
      ISO_ZONED_DATE_TIME (concat date-time [offset [pattern/region]])
      ISO_DATE_TIME (concat date-time [[offset [pattern/region]]])
      RFC_1123_DATE_TIME (conj (elements "[EEE, ]d MMM uuuu HH:mm[:ss] ") (pattern/offset 2 "GMT"))
      ;; An instant reads like other moments, but always shows in UTC.
      ISO_INSTANT (cons (assoc (pattern/literal "")
                               :show #(do (moment/field-value % 'INSTANT_SECONDS)
                                          (moment/text (moment/as :instant %))))
                        (map (fn hide [part]
                               (if (vector? part) (mapv hide part) (assoc part :show (constantly ""))))
                             instant)))))

(def ^:private class-name "java.time.format.DateTimeFormatter")

(def standard
  (memoize (fn [standard-name]
             (formatter {:elements (standard-elements standard-name)
                         :strict? (not= standard-name 'RFC_1123_DATE_TIME)
                         :in-java #(made-in-java class-name (str standard-name))}))))

(defn- derived
  "The formatter that a method gives for one argument, which makes these changes to the state."
  [this method argument changes]
  (formatter (assoc (merge (state this) changes) :in-java #(in-java this method argument))))

(defn with-locale [this locale]
  (when (:by-locale? (state this))
    (check-us-english locale))
  (derived this "withLocale" (or locale (java.util.Locale/getDefault)) nil))

(defn by-locale?
  "Whether a pattern has names or weeks."
  [text]
  (some? (re-find #"[GEeaYwzO]|MMM|LLL|QQQ|qqq|ZZZZ" (str/replace text #"'[^']*'" ""))))

(defn of-pattern
  ([text] (of-pattern text nil))
  ([text locale]
   (with-locale (formatter {:elements (elements text)
                            :by-locale? (by-locale? text)
                            :in-java #(made-in-java class-name "ofPattern" text)})
                locale)))

(defenum "java.time.format.ResolverStyle" [] STRICT SMART LENIENT)

(defn- with-resolver-style [this style]
  (when (= "LENIENT" (str style))
    (beyond "Lenient resolving"))
  (derived this "withResolverStyle" style {:strict? (= "STRICT" (str style))}))

(defenum "java.time.format.FormatStyle" [] FULL LONG MEDIUM SHORT)

(defn- date-pattern [style]
  (nth ["EEEE, MMMM d, y" "MMMM d, y" "MMM d, y" "M/d/yy"] (.ordinal style)))

(defn- time-pattern [style]
  (nth ["h:mm:ss\u202fa zzzz" "h:mm:ss\u202fa z" "h:mm:ss\u202fa" "h:mm\u202fa"] (.ordinal style)))

(defn- localized [text method & styles]
  (with-locale (formatter {:elements (elements text)
                           :by-locale? true
                           :in-java #(apply made-in-java class-name method styles)})
               nil))

(defn- localized-date-time
  ([style] (localized-date-time style style))
  ([date-style time-style]
   (localized (str (date-pattern date-style) ", " (time-pattern time-style))
              "ofLocalizedDateTime" date-style time-style)))

(members/define class-name []
  {:methods {'format format-temporal
             'parse #(moment/object (parse %1 %2 identity))
             'withZone #(derived %1 "withZone" %2 {:zone (zones/checked %2)})
             'getZone #(:zone (state %))
             'withResolverStyle with-resolver-style
             'withLocale with-locale}
   :statics {'ofPattern of-pattern
             'ofLocalizedDate #(localized (date-pattern %) "ofLocalizedDate" %)
             'ofLocalizedTime #(localized (time-pattern %) "ofLocalizedTime" %)
             'ofLocalizedDateTime localized-date-time}
   :fields (into {}
                 (for [standard-name '[ISO_LOCAL_DATE ISO_OFFSET_DATE ISO_DATE ISO_ORDINAL_DATE
                                       BASIC_ISO_DATE ISO_LOCAL_TIME ISO_OFFSET_TIME ISO_TIME
                                       ISO_LOCAL_DATE_TIME ISO_OFFSET_DATE_TIME ISO_ZONED_DATE_TIME
                                       ISO_DATE_TIME ISO_INSTANT RFC_1123_DATE_TIME]]
                   [standard-name #(standard standard-name)]))})
