(ns ^:no-doc clojure.pprint.format-numbers
  "The texts of cl-format's directives for numbers. Each function takes the number and a map of the
  directive's parameters and flags."
  (:require [clojure.string :as str])
  (:import [java.math RoundingMode]))

(defn repeated [c n]
  (.repeat (str c) (max 0 n)))

(defn pad-left [text width c]
  (str (repeated c (- (or width 0) (count text))) text))

(defn- sign-of [x plus?]
  (cond (neg? x) "-", plus? "+", :else ""))

;;; Integers

(defn- whole? [x]
  (or (integer? x)
      (and (or (decimal? x) (and (float? x) (Double/isFinite x))) (== x (bigint x)))))

(defn- groups-from-right [size items]
  (reverse (map reverse (partition-all size (reverse items)))))

(defn in-base [x base {:keys [mincol padchar commachar commainterval colon at]}]
  (pad-left (if (whole? x)
              (let [digits (.toString (.abs (biginteger x)) base)]
                (str (sign-of x at)
                     (if colon
                       (str/join commachar (map str/join (groups-from-right commainterval digits)))
                       digits)))
              (print-str x))
            mincol
            padchar))

(defn- with-commas [x]
  (in-base x 10 {:colon true :commachar \, :commainterval 3}))

(def ^:private units
  '[zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen])

(def ^:private tens '[_ _ twenty thirty forty fifty sixty seventy eighty ninety])

(def ^:private scales
  '[nil thousand million billion trillion quadrillion quintillion sextillion septillion octillion
    nonillion decillion undecillion duodecillion tredecillion quattuordecillion quindecillion
    sexdecillion septendecillion octodecillion novemdecillion vigintillion])

(defn- words-below-thousand [n]
  (let [[unit-size word joint] (cond
                                 (>= n 100) [100 (str (units (quot n 100)) " hundred") " "]
                                 (>= n 20) [10 (tens (quot n 10)) "-"]
                                 :else [1 (units n)])
        remainder (rem n unit-size)]
    (str word (when (pos? remainder) (str joint (words-below-thousand remainder))))))

(defn cardinal [x]
  (let [n (bigint (cast Number x))
        groups (map #(int (rem % 1000)) (take-while pos? (iterate #(quot % 1000) (abs n))))
        named (for [[group scale] (map vector groups scales)
                    :when (pos? group)]
                (str (words-below-thousand group) (when scale (str " " scale))))]
    (cond
      (zero? n) "zero"
      (> (count groups) (count scales)) (with-commas n)
      :else (str (when (neg? n) "minus ") (str/join ", " (reverse named))))))

(def ^:private irregular-ordinals
  {"one" "first", "two" "second", "three" "third", "five" "fifth", "eight" "eighth",
   "nine" "ninth", "twelve" "twelfth"})

(defn ordinal [x]
  (str/replace (cardinal x)
               #"\w+$"
               (fn [word]
                 (or (irregular-ordinals word)
                     (str (str/replace word #"y$" "ie")
                          (condp re-find word #"[^1]1$" "st", #"[^1]2$" "nd", #"[^1]3$" "rd", "th"))))))

(def ^:private numerals
  [[1000 "M"] [900 "CM"] [500 "D"] [400 "CD"] [100 "C"] [90 "XC"] [50 "L"] [40 "XL"] [10 "X"]
   [9 "IX"] [5 "V"] [4 "IV"] [1 "I"]])

(defn roman
  "In the old style nothing is subtracted, so 4 is IIII."
  [x old-style?]
  (if (and (number? x) (<= 1 x 3999))
    (first (reduce (fn [[text left] [value numeral]]
                     [(str text (repeated numeral (quot left value))) (rem left value)])
                   ["" (long x)]
                   (remove #(and old-style? (next (second %))) numerals)))
    (with-commas x)))

;;; Fractions. They are rounded from their shortest decimal digits, with halves going up.

(defn- magnitude [x]
  (let [near (if (ratio? x) (double x) (cast Number x))
        beyond-doubles? (and (ratio? x) (or (zero? near) (infinite? near)))]
    (.stripTrailingZeros (.abs (bigdec (if (or (integer? x) (decimal? x) beyond-doubles?) x (str near)))))))

(defn- whole-digit-count
  "The n for which 10^(n-1) <= size < 10^n, or 0 for zero."
  [size]
  (if (zero? size) 0 (- (.precision size) (.scale size))))

(defn- rounded [size places]
  (.setScale size (int places) RoundingMode/HALF_UP))

(defn- point-digits
  "Always has a point, and has no zero before it unless it would have no digit at all."
  [size places]
  (let [text (.toPlainString (rounded size places))]
    (if (pos? places) (str/replace-first text #"^0\." ".") (str text "."))))

(defn- in-field
  "Puts the zero before a leading point where there is room, and pads or overflows."
  [sign digits {:keys [w overflowchar padchar]}]
  (let [zero? (and (str/starts-with? digits ".")
                   (or (nil? w) (< (+ (count sign) (count digits)) w)))
        text (str sign (when zero? "0") digits)]
    (if (and w overflowchar (> (count text) w))
      (repeated overflowchar w)
      (pad-left text w padchar))))

(defn- float-sign [x plus?]
  (sign-of (if (and (float? x) (zero? x)) (Math/copySign 1.0 (double x)) x) plus?))

(defn fixed [x {:keys [w d k at] :as options}]
  (let [size (.movePointRight (magnitude x) (int k))
        sign (float-sign x at)
        needed (max 1 (.scale size))
        room #(- w (count sign) 1 (max (if (zero? size) 1 0) (whole-digit-count %)))
        ;; Rounding up can add a digit before the point, which takes the room of one after it.
        fitting #(min needed (room (rounded size (max (if (< size 1) 1 0) (room size)))))
        places (cond d d, w (max (if (< 0 size 0.95M) 1 0) (fitting)), :else needed)
        vanishes? (and (nil? d) (< (whole-digit-count size) (- places)))]
    (in-field sign (point-digits size (if vanishes? 0 places)) options)))

(defn- exponent-text [exponent {:keys [e exponentchar]}]
  (str exponentchar (sign-of exponent true) (pad-left (str (abs exponent)) e \0)))

(defn exponential [x {:keys [w d e k at overflowchar] :as options}]
  (let [size (magnitude x)
        sign (float-sign x at)
        exponent (- (if (zero? size) 1 (whole-digit-count size)) k)
        mantissa (.movePointLeft size (int exponent))
        needed (max 1 (.scale (.stripTrailingZeros mantissa)))
        room #(- w (count sign) (max k 0) 1 (count (exponent-text exponent options)))
        places (max 0 (cond d (if (pos? k) (- d k -1) d), w (min needed (room)), :else needed))
        carry (if (and (pos? size) (> (whole-digit-count (rounded mantissa places)) k)) 1 0)
        exponent (+ exponent carry)]
    (if (and w e overflowchar (> (count (str (abs exponent))) e))
      (repeated overflowchar w)
      (in-field sign
                (str (point-digits (.movePointLeft mantissa (int carry)) places)
                     (exponent-text exponent options))
                options))))

(defn general [x {:keys [w d e] :as options}]
  (let [size (magnitude x)
        whole-digits (whole-digit-count size)
        significant (or d (max (.precision size) (min whole-digits 7)))
        places (- significant whole-digits)
        exponent-width (if e (+ e 2) 4)]
    (if (<= 0 places significant)
      (str (fixed x (assoc options :w (some-> w (- exponent-width)) :d places :k 0))
           (repeated \space exponent-width))
      (exponential x options))))

(defn monetary [x {:keys [d n w padchar colon at]}]
  (let [sign (sign-of x at)
        digits (pad-left (point-digits (magnitude x) d) (+ n 1 d) \0)]
    (if colon
      (str sign (pad-left digits (- w (count sign)) padchar))
      (pad-left (str sign digits) w padchar))))
