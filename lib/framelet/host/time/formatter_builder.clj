(ns ^:no-doc framelet.host.time.formatter-builder
  "DateTimeFormatterBuilder. Its state is an atom of :sections, the elements so far and then those of
  each optional section that is open, with :any-case?, :defaults and :by-locale?. :steps has each
  call so far, so that the JDK's own can be brought to the same point."
  (:require [framelet.host.define :refer [beyond in-java made-in-java make state]]
            [framelet.host.time.enums :as enums]
            [framelet.host.time.formatter :as formatter]
            [framelet.host.time.members :as members]
            [framelet.host.time.pattern :as pattern]))

(def ^:private class-name "java.time.format.DateTimeFormatterBuilder")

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

(defn- replay [steps]
  (reduce (fn [builder [method args]] (apply in-java builder method args))
          (made-in-java class-name "new")
          steps))

(defn- finished [{:keys [sections steps] :as settings}]
  (if (next sections)
    (recur (end-section settings))
    (make "java.time.format.DateTimeFormatter"
          (assoc (select-keys settings [:defaults :by-locale?])
                 :elements (first sections)
                 :in-java #(in-java (replay steps) "toFormatter")))))

(defn- add-fraction [settings field least most point?]
  (when-not ('#{NANO_OF_SECOND MICRO_OF_SECOND MILLI_OF_SECOND} (enums/field field))
    (beyond "A fraction of " field))
  (add settings [(pattern/fraction-between least most point?)]))

(defn- add-value [settings field & [width & more]]
  (when more
    (beyond "A value with a range of widths"))
  (add settings [(pattern/number (enums/field field) (or width 1))]))

(defn- add-offset [settings layout zero-text]
  (let [letters ({"+HHmm" "X", "+HHMM" "XX", "+HH:MM" "XXX", "+HHMMss" "XXXX", "+HH:MM:ss" "XXXXX"} layout)]
    (when-not (and letters (= "Z" zero-text))
      (beyond "An offset of the form " layout))
    (add settings (pattern/elements letters))))

(defn- add-formatter [settings other as-parts]
  (let [{:keys [elements by-locale?]} (members/state-of "java.time.format.DateTimeFormatter" other)]
    (-> (add settings (as-parts elements))
        (update :by-locale? #(or % by-locale?)))))

(def ^:private steps
  "Each method that changes a builder, as a function of its settings and the arguments."
  {'parseCaseInsensitive #(assoc % :any-case? true)
   'parseCaseSensitive #(assoc % :any-case? false)
   'parseDefaulting #(assoc-in %1 [:defaults (enums/field %2)] %3)
   'appendPattern (fn [settings text]
                    (-> (add settings (pattern/elements text))
                        (update :by-locale? #(or % (formatter/by-locale? text)))))
   'appendValue add-value
   'appendFraction add-fraction
   'appendOffset add-offset
   'appendOffsetId #(add % (pattern/elements "XXXXX"))
   'appendZoneId #(add % (pattern/elements "VV"))
   'appendLiteral #(add %1 [(pattern/literal (str %2))])
   'append #(add-formatter %1 %2 identity)
   'appendOptional #(add-formatter %1 %2 (comp vector vec))
   'optionalStart #(update % :sections conj [])
   'optionalEnd end-section})

(defn- step-method [[method step]]
  [method (fn [builder & args]
            (swap! (state builder) #(update (apply step % args) :steps conj [(str method) args]))
            builder)])

(members/define class-name []
  {:methods (into {'toFormatter (fn [this & [locale]] (formatter/with-locale (finished @(state this)) locale))}
                  (map step-method steps))
   :statics {'new #(make class-name (atom {:sections [[]] :steps []}))}})

(defn builder-in-java [builder]
  (replay (:steps @(state builder))))
