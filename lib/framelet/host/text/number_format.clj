(ns ^:no-doc framelet.host.text.number-format
  "java.text's formats of numbers, and MessageFormat, which stands on them: their plainer patterns, in
  US English. A JDK does the rest."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond change! check-us-english defhost in-java made-in-java make state]])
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
    (when (or (nil? whole) (and exponent (not= whole "0")) (re-find #"[¤‰]|''|0#+(?:\.|$)|\..*#0" pattern))
      (beyond "The number pattern \"" pattern "\""))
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

(defn- format-number [{:keys [prefix suffix negative] :as settings} n]
  (cond
    (not (number? n)) (throw (IllegalArgumentException. "Cannot format given Object as a Number"))
    (NaN? n) "NaN"
    :else (let [[before after] (if (neg? n) (or negative [(str "-" prefix) suffix]) [prefix suffix])
                digits (cond
                         (infinite? n) "∞"
                         (:exponent-width settings) (scientific-digits-of settings n)
                         :else (digits-of settings n))]
            (str before digits after))))

(defn- parse-number [{:keys [prefix suffix negative grouped? whole-only?]} text]
  (let [[_ sign digits after] (re-matches #"(?s)(-?)(\d[\d,]*(?:\.\d+)?|\.\d+)?(.*)" text)]
    (when (or (seq prefix) (seq suffix) negative whole-only? (re-find #"^[E∞N]" after)
              (and (not grouped?) (some #{\,} digits)))
      (beyond "Parsing by this format"))
    (when-not digits
      (throw (ParseException. (str "Unparseable number: \"" text "\"") 0)))
    (let [n (rationalize (bigdec (str sign (str/replace digits "," ""))))]
      (cond
        (and (zero? n) (seq sign)) -0.0
        (and (integer? n) (<= Long/MIN_VALUE n Long/MAX_VALUE)) (long n)
        :else (double n)))))

(defn- decimal-format
  "`in-java` makes the JDK's own. :steps has each call that has changed it since."
  [pattern locale in-java & {:as more}]
  (check-us-english locale)
  (make "java.text.DecimalFormat"
        (atom (merge (parse-number-pattern pattern) {:in-java in-java :steps []} more))))

(defn- standard-format [method pattern locale & more]
  (apply decimal-format pattern locale
         #(made-in-java "java.text.NumberFormat" method (or locale java.util.Locale/US))
         more))

(defn- step! [this method argument f]
  (change! this #(update (f %) :steps conj [method argument])))

(defn format-in-java [own]
  (let [settings @(state own)
        twin ((:in-java settings))]
    (doseq [[method argument] (:steps settings)]
      (in-java twin method argument))
    twin))

(defhost "java.text.NumberFormat" [Format]
  (^:static getInstance [& [locale]] (standard-format "getInstance" "#,##0.###" locale))
  (^:static getNumberInstance [& [locale]] (standard-format "getInstance" "#,##0.###" locale))
  (^:static getIntegerInstance [& [locale]]
   (standard-format "getIntegerInstance" "#,##0" locale :whole-only? true))
  (^:static getPercentInstance [& [locale]] (standard-format "getPercentInstance" "#,##0%" locale))
  (^:static getCurrencyInstance [& [locale]]
   (when (= "en" (str locale))
     (beyond "The currency of no country"))
   (standard-format "getCurrencyInstance" "$#,##0.00" locale))
  (format [this n] (format-number @(state this) n))
  (parse [this text] (parse-number @(state this) text))
  (setGroupingUsed [this grouped?] (step! this "setGroupingUsed" grouped? #(assoc % :grouped? grouped?)))
  (setRoundingMode [this mode] (step! this "setRoundingMode" mode #(assoc % :rounding mode)))
  (setMinimumIntegerDigits [this n] (step! this "setMinimumIntegerDigits" n #(assoc % :min-whole n)))
  (setMinimumFractionDigits [this n]
    (step! this "setMinimumFractionDigits" n #(-> % (assoc :min-fraction n) (update :max-fraction max n))))
  (setMaximumFractionDigits [this n]
    (step! this "setMaximumFractionDigits" n #(-> % (assoc :max-fraction n) (update :min-fraction min n)))))

(defhost "java.text.DecimalFormat" ["java.text.NumberFormat"]
  (^:static new
   ([] (standard-format "getInstance" "#,##0.###" nil))
   ([pattern] (decimal-format pattern nil #(made-in-java "java.text.DecimalFormat" "new" pattern))))
  (applyPattern [this pattern] (step! this "applyPattern" pattern #(merge % (parse-number-pattern pattern))))
  (toPattern [this] (:pattern @(state this))))

;; Messages

(defn- format-argument [x kind style]
  (cond
    (or (not (contains? #{nil "number"} kind)) (= style "currency") (instance? java.util.Date x))
    (beyond "A message with " (or style kind "a date"))

    (or kind (number? x))
    (format-number (parse-number-pattern
                    (get {nil "#,##0.###" "integer" "#,##0" "percent" "#,##0%"} style style))
                   x)

    :else (String/valueOf x)))

(defn- format-message [pattern args]
  (check-us-english nil)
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
  (^:static new [pattern & [locale]]
   (check-us-english locale)
   (make "java.text.MessageFormat" pattern))
  (^:static format [pattern args] (format-message pattern args))
  (format [this args] (format-message (state this) args))
  (toPattern [this] (state this)))
