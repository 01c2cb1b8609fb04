(ns ^:no-doc framelet.host.text.number-format
  "java.text's formats of numbers, and MessageFormat, which stands on them."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [change! defhost make state]])
  (:import [java.math RoundingMode]
           [java.text Format ParseException]))

;; Numbers

(def ^:private number-pattern
  (let [affix "((?:'[^']*'|[^#0,.;E])*)"]
    (re-pattern (str "((?:'[^']*'|[^#0,.;])*)([#0,]*)(?:\\.([#0]*))?(?:E(0+))?" affix
                     "(?:;" affix "[#0,.]+" affix ")?"))))

(defn- parse-number-pattern [pattern]
  (let [[_ prefix whole fraction exponent suffix & negative] (re-matches number-pattern pattern)
        zeros #(count (filter #{\0} %))]
    (when (or (nil? whole) (and exponent (not= whole "0")))
      (throw (IllegalArgumentException. (str "Unsupported number pattern \"" pattern "\""))))
    {:pattern pattern
     :prefix (str/replace prefix "'" "")
     :suffix (str/replace suffix "'" "")
     :negative (when (first negative) (mapv #(str/replace % "'" "") negative))
     :exponent-width (some-> exponent count)
     :scale (if (str/includes? (str/replace (str prefix suffix) #"'[^']*'" "") "%") 100 1)
     :grouped? (str/includes? whole ",")
     :group-size (count (or (second (re-find #",([#0]+)$" whole)) "###"))
     :min-whole (if (and (seq whole) (zero? (zeros fraction))) (max 1 (zeros whole)) (zeros whole))
     :min-fraction (zeros fraction)
     :max-fraction (count fraction)
     :rounding RoundingMode/HALF_EVEN}))

(defn- group-digits [digits size]
  (str/replace digits (re-pattern (str "(?<=\\d)(?=(?:\\d{" size "})+$)")) ","))

(defn- digits-of [{:keys [scale grouped? group-size min-whole min-fraction max-fraction rounding]}
                  n]
  (let [exact (if (or (float? n) (ratio? n))
                (BigDecimal. (* scale (double n)))
                (* scale (bigdec n)))
        [whole fraction] (str/split (.toPlainString (.setScale (.abs exact) max-fraction rounding))
                                    #"\.")
        fraction (str/replace (str fraction) (re-pattern (str "(?<=\\d{" min-fraction "})0+$")) "")
        whole (if (and (= whole "0") (seq fraction)) "" whole)
        whole (str (.repeat "0" (max 0 (- min-whole (count whole)))) whole)]
    (str (if grouped? (group-digits whole group-size) whole) (when (seq fraction) ".") fraction)))

(defn- scientific-digits-of [{:keys [exponent-width max-fraction rounding] :as settings} n]
  (let [rounded (.round (if (float? n) (BigDecimal. (double n)) (bigdec n))
                        (java.math.MathContext. (inc max-fraction) rounding))
        exponent (if (zero? n) 0 (- (.precision rounded) (.scale rounded) 1))]
    (str (digits-of settings (.movePointLeft rounded exponent))
         (if (neg? exponent) "E-" "E")
         (format (str "%0" exponent-width "d") (abs exponent)))))

(defn- marks-of
  "A map from the US marks for groups and fractions to those of a locale."
  [locale]
  (let [sample (String/format locale "%,.1f" (object-array [1000000.0]))]
    {\, (nth sample 1) \. (nth sample 9)}))

(defn- format-number [{:keys [prefix suffix negative marks] :as settings} n]
  (cond
    (not (number? n)) (throw (IllegalArgumentException. "Cannot format given Object as a Number"))
    (NaN? n) "NaN"
    :else (let [[before after] (if (neg? n) (or negative [(str "-" prefix) suffix]) [prefix suffix])
                digits (cond
                         (infinite? n) "∞"
                         (:exponent-width settings) (scientific-digits-of settings n)
                         :else (digits-of settings n))]
            (str before (str/escape digits (or marks {})) after))))

(defn- parse-number [{:keys [prefix scale marks]} text]
  (let [[_ sign digits] (re-find (re-pattern (str "^(-?)" (java.util.regex.Pattern/quote prefix)
                                                  "(\\d[\\d,]*(?:\\.\\d+)?|\\.\\d+)"))
                                 (str/escape text (zipmap (vals marks) (keys marks))))]
    (when-not digits
      (throw (ParseException. (str "Unparseable number: \"" text "\"") 0)))
    (let [n (/ (rationalize (bigdec (str sign (str/replace digits "," "")))) scale)]
      (if (and (integer? n) (<= Long/MIN_VALUE n Long/MAX_VALUE)) (long n) (double n)))))

(defn- decimal-format [pattern locale]
  (make "java.text.DecimalFormat"
        (atom (assoc (parse-number-pattern pattern) :marks (some-> locale marks-of)))))

(defn- us-format
  "For money and percentages, whose signs and spacing are known only for the US."
  [pattern locale]
  (when-not (#{"" "en" "en_US"} (str locale))
    (throw (UnsupportedOperationException. (str "This format is known only for en_US, not " locale))))
  (decimal-format pattern nil))

(defhost "java.text.DecimalFormatSymbols" []
  (^:static new [& [locale]] (make "java.text.DecimalFormatSymbols" locale))
  (^:static getInstance [& [locale]] (make "java.text.DecimalFormatSymbols" locale)))

(defhost "java.text.NumberFormat" [Format]
  (^:static getInstance [& [locale]] (decimal-format "#,##0.###" locale))
  (^:static getNumberInstance [& [locale]] (decimal-format "#,##0.###" locale))
  (^:static getIntegerInstance [& [locale]] (decimal-format "#,##0" locale))
  (^:static getPercentInstance [& [locale]] (us-format "#,##0%" locale))
  (^:static getCurrencyInstance [& [locale]] (us-format "$#,##0.00" locale))
  (format [this n] (format-number @(state this) n))
  (parse [this text] (parse-number @(state this) text))
  (setGroupingUsed [this grouped?] (change! this assoc :grouped? grouped?))
  (setRoundingMode [this mode] (change! this assoc :rounding mode))
  (setMinimumIntegerDigits [this n] (change! this assoc :min-whole n))
  (setMinimumFractionDigits [this n]
    (change! this #(-> % (assoc :min-fraction n) (update :max-fraction max n))))
  (setMaximumFractionDigits [this n]
    (change! this #(-> % (assoc :max-fraction n) (update :min-fraction min n)))))

(defhost "java.text.DecimalFormat" ["java.text.NumberFormat"]
  (^:static new [& [pattern symbols]] (decimal-format (or pattern "#,##0.###") (some-> symbols state)))
  (applyPattern [this pattern] (change! this merge (parse-number-pattern pattern)))
  (toPattern [this] (:pattern @(state this))))

;; Messages

(defn- format-argument [x kind style]
  (cond
    (not (contains? #{nil "number"} kind))
    (throw (IllegalArgumentException. (str "Unsupported format type: " kind)))

    (or kind (number? x))
    (format-number (parse-number-pattern
                    (get {nil "#,##0.###" "integer" "#,##0" "percent" "#,##0%"} style style))
                   x)

    :else (String/valueOf x)))

(defn- format-message [pattern args]
  (str/replace pattern
               #"''|'((?:[^']|'')*)'?|\{(\d+)(?:,\s*(\w+)\s*(?:,\s*([^}]*))?)?\}"
               (fn [[whole quoted index kind style]]
                 (cond
                   quoted (str/replace quoted "''" "'")
                   (nil? index) "'"
                   (< (parse-long index) (count args))
                   (format-argument (nth args (parse-long index)) kind style)

                   :else whole))))

(defhost "java.text.MessageFormat" [Format]
  (^:static new [pattern & _locale] (make "java.text.MessageFormat" pattern))
  (^:static format [pattern args] (format-message pattern args))
  (format [this args] (format-message (state this) args))
  (toPattern [this] (state this)))
