(ns ^:no-doc framelet.host.time.formatter-builder
  "DateTimeFormatterBuilder. Its state is an atom of :sections, the elements so far and then those of
  each optional section that is open, with :any-case? and :defaults."
  (:require [framelet.host.define :refer [defhost make state]]
            [framelet.host.time.enums :as enums]
            [framelet.host.time.pattern :as pattern]))

(defn- change! [builder f & args]
  (apply swap! (state builder) f args)
  builder)

(defn- in-any-case [part]
  (if (vector? part)
    (mapv in-any-case part)
    (update part :regex #(re-pattern (str "(?i)" %)))))

(defn- add [{:keys [sections any-case?] :as settings} parts]
  (update-in settings [:sections (dec (count sections))] into (cond->> parts any-case? (map in-any-case))))

(defn- end-section [{:keys [sections] :as settings}]
  (when-not (next sections)
    (throw (IllegalStateException.
            "Cannot call optionalEnd() as there was no previous call to optionalStart()")))
  (update-in (update settings :sections pop) [:sections (- (count sections) 2)] conj (peek sections)))

(defn- finished [settings]
  (if (next (:sections settings))
    (recur (end-section settings))
    (make "java.time.format.DateTimeFormatter"
          {:elements (first (:sections settings)) :defaults (:defaults settings)})))

(defn- fraction [field least most point?]
  (when-not ('#{NANO_OF_SECOND MICRO_OF_SECOND MILLI_OF_SECOND} (enums/field field))
    (throw (UnsupportedOperationException. (str "Only a second has a fraction here, not " field))))
  (pattern/fraction-between least most point?))

(defhost "java.time.format.DateTimeFormatterBuilder" []
  (^:static new [] (make "java.time.format.DateTimeFormatterBuilder" (atom {:sections [[]]})))
  (parseCaseInsensitive [this] (change! this assoc :any-case? true))
  (parseCaseSensitive [this] (change! this assoc :any-case? false))
  (parseDefaulting [this field value] (change! this assoc-in [:defaults (enums/field field)] value))
  (appendPattern [this text] (change! this add (pattern/elements text)))
  (appendValue
   ([this field] (.appendValue this field 1))
   ([this field width] (change! this add [(pattern/number (enums/field field) width)])))
  (appendFraction [this field least most point?] (change! this add [(fraction field least most point?)]))
  (appendOffsetId [this] (change! this add (pattern/elements "XXXXX")))
  (appendZoneId [this] (change! this add (pattern/elements "VV")))
  (appendLiteral [this text] (change! this add [(pattern/literal (str text))]))
  (append [this formatter] (change! this add (:elements (state formatter))))
  (appendOptional [this formatter] (change! this add [(vec (:elements (state formatter)))]))
  (optionalStart [this] (change! this update :sections conj []))
  (optionalEnd [this] (change! this end-section))
  (toFormatter [this & [locale]] (cond-> (finished @(state this)) locale (.withLocale locale))))
