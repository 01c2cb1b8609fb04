(ns ^:no-doc framelet.host.time.zones
  "ZoneOffset, whose state is its seconds, and ZoneRegion, whose state is its name. The rules of a
  region are those of the java.util.TimeZone of that name."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [constant is-a? state]]
            [framelet.host.time.calendar :as calendar :refer [fail]]
            [framelet.host.time.members :as members])
  (:import [java.time.zone ZoneRulesException]
           [java.util TimeZone]))

(def ^:private largest-offset (* 18 3600))

(defn offset [seconds]
  (when (> (abs seconds) largest-offset)
    (fail "Zone offset not in valid range: -18:00 to +18:00"))
  (constant "java.time.ZoneOffset" (long seconds)))

(defn offset? [zone]
  (is-a? "java.time.ZoneOffset" zone))

(defn offset-seconds
  "Of a text such as Z, +2, +0530 or -05:30."
  [text]
  (let [[whole sign & parts] (re-matches #"Z|([+-])(\d\d|\d$)(?::?([0-5]\d)(?::?([0-5]\d))?)?" text)]
    (when-not whole
      (fail "Invalid ID for ZoneOffset, invalid format: " text))
    (* (if (= sign "-") -1 1)
       (reduce + (map #(* %1 (parse-long (or %2 "0"))) [3600 60 1] parts)))))

(defn- prefixed-offset
  "Gives [prefix seconds] for a name such as UTC or GMT+2."
  [id]
  (when-let [[_ prefix text] (re-matches #"(UTC|GMT|UT)([+-].*)?" id)]
    [prefix (offset-seconds (or text "Z"))]))

(def ^:private rules
  "A region's TimeZone, or its seconds if they never change."
  (memoize #(or (second (prefixed-offset %)) (TimeZone/getTimeZone %))))

(defn zone [id]
  (let [[prefix seconds] (prefixed-offset id)]
    (cond
      (re-find #"^(?:Z$|[+-])" id) (offset (offset-seconds id))
      prefix (constant "java.time.ZoneRegion" (str prefix (when-not (zero? seconds) (offset seconds))))
      (not (re-matches #"[A-Za-z][\w~/.+-]+" id))
      (fail "Invalid ID for region-based ZoneId, invalid format: " id)
      (= id (.getID (TimeZone/getTimeZone id))) (constant "java.time.ZoneRegion" id)
      :else (throw (ZoneRulesException. (str "Unknown time-zone ID: " id))))))

(defn default-zone []
  (zone (.getID (TimeZone/getDefault))))

(defn- rules-of [zone]
  (let [id (members/state-of "java.time.ZoneId" zone)]
    (if (offset? zone) id (rules id))))

(defn checked [zone]
  (members/state-of "java.time.ZoneId" zone)
  zone)

(defn offset-at
  "The seconds by which the zone is ahead of UTC at that second of the epoch."
  [zone epoch-second]
  (let [rules (rules-of zone)]
    (if (number? rules) rules (quot (.getOffset rules (* 1000 epoch-second)) 1000))))

(defn short-name [zone epoch-second]
  (let [rules (rules-of zone)]
    (if (number? rules) (str zone) (framelet.rt.host/time-zone-name rules (* 1000 epoch-second)))))

(defn- available-names []
  (for [line (str/split-lines (slurp "/usr/share/zoneinfo/tzdata.zi"))
        :let [[kind first-name second-name] (str/split line #" ")]
        :when (#{"Z" "L"} kind)]
    (if (= kind "Z") first-name second-name)))

(members/define "java.time.zone.ZoneRules" []
  {:methods {'getOffset (fn [this moment]
                          (if (is-a? "java.time.Instant" moment)
                            (offset (offset-at (state this) (.getEpochSecond moment)))
                            (.getOffset (.atZone moment (state this)))))
             'isFixedOffset #(number? (rules-of (state %)))
             'isDaylightSavings (fn [this instant]
                                  (let [rules (rules-of (state this))]
                                    (and (not (number? rules))
                                         (.inDaylightTime rules (java.util.Date/from instant)))))}})

(defn- zone-methods [id-of]
  {'getId id-of
   'toString id-of
   'getRules #(constant "java.time.zone.ZoneRules" %)
   'normalized #(if (number? (rules-of %)) (offset (rules-of %)) %)})

(members/define "java.time.ZoneId" [java.io.Serializable]
  {:statics {'of zone
             'from #(if (is-a? "java.time.ZonedDateTime" %) (.getZone %) (.getOffset %))
             'systemDefault default-zone
             'getAvailableZoneIds #(java.util.HashSet. (available-names))}})

(members/define "java.time.ZoneRegion" ["java.time.ZoneId"]
  {:methods (zone-methods state)})

(members/define "java.time.ZoneOffset" ["java.time.ZoneId" Comparable]
  {:methods (assoc (zone-methods #(calendar/offset-text (state %)))
                   'getTotalSeconds state
                   'compareTo #(- (members/state-of "java.time.ZoneOffset" %2) (state %1)))
   :statics {'of #(offset (offset-seconds %))
             'from #(.getOffset %)
             'systemDefault default-zone
             'ofHours #(offset (* 3600 %))
             'ofHoursMinutes #(offset (+ (* 3600 %1) (* 60 %2)))
             'ofTotalSeconds offset}
   :fields {'UTC #(offset 0)
            'MIN #(offset (- largest-offset))
            'MAX #(offset largest-offset)}})
