;; The work is done by host/json/parser.c and generator.c.
(ns cheshire.core
  "Reads and writes JSON, with the interface of the cheshire library."
  (:require [cheshire.generate :as generate]
            [cheshire.parse :as parse])
  (:import [com.fasterxml.jackson.core JsonGenerationException]))

;;; Writing

(def default-pretty-print-options
  "The layout that {:pretty true} gives. A map for :pretty overrides some of these."
  {:indentation "  "
   :line-break "\n"
   :indent-arrays? false
   :indent-objects? true
   :before-array-values nil
   :after-array-values nil
   :object-field-value-separator nil})

(defn create-pretty-printer
  "Gives a value for the option :pretty, from a map like default-pretty-print-options."
  [options]
  (update (merge default-pretty-print-options options)
          :indentation
          #(if (number? %) (.repeat " " %) %)))

(defn- date-text [date pattern]
  (.format (doto (java.text.SimpleDateFormat. (or pattern "yyyy-MM-dd'T'HH:mm:ss'Z'"))
             (.setTimeZone (java.util.TimeZone/getTimeZone "UTC")))
           date))

(defn- encode-other [x generator {:keys [date-format ex]}]
  (cond
    (uuid? x) (.writeString generator (str x))
    (instance? java.util.Date x) (.writeString generator (date-text x date-format))
    (instance? java.time.Instant x) (.writeString generator (date-text (java.util.Date/from x) date-format))
    (bytes? x) (.writeString generator (.encodeToString (java.util.Base64/getEncoder) x))
    (satisfies? generate/JSONable x) (generate/to-json x generator)
    :else (throw (or ex (JsonGenerationException.
                         (str "Cannot JSON encode object of class: " (class x) ": " x))))))

(defn- write-json [x writer {:keys [pretty] :as options}]
  (framelet.rt.host/write-json x
                          writer
                          (cond-> options
                            pretty (assoc :pretty (create-pretty-printer (when (map? pretty) pretty))))
                          (some-> (not-empty (:impls generate/JSONable)) (update-vals :to-json))
                          encode-other))

(defn generate-string
  "Gives obj as JSON text. The options are

  :pretty            true, or a map like default-pretty-print-options, to indent the text
  :key-fn            gives the string for a key that is a keyword
  :date-format       a SimpleDateFormat pattern for Dates, which are shown in UTC
  :escape-non-ascii  true to write only ASCII
  :ex                what to throw for a value that has no JSON form"
  ([obj] (generate-string obj nil))
  ([obj opt-map] (write-json obj nil opt-map)))

(defn generate-stream
  "Like generate-string, but writes to writer, flushes it and gives it."
  ([obj writer] (generate-stream obj writer nil))
  ([obj writer opt-map]
   (write-json obj (cast java.io.Writer writer) opt-map)
   (doto writer .flush)))

;;; Reading

(defn- parser [source key-fn array-coerce-fn]
  (framelet.rt.host/json-parser source
                           (or (identical? key-fn keyword) key-fn)
                           array-coerce-fn
                           parse/*use-bigdecimals?*))

(defmacro ^:private defparser [fn-name doc source array-as-seq?]
  `(defn ~fn-name
     ~doc
     ([~source] (~fn-name ~source nil nil))
     ([~source ~'key-fn] (~fn-name ~source ~'key-fn nil))
     ([~source ~'key-fn ~'array-coerce-fn]
      (when ~source
        (framelet.rt.host/read-json (parser ~source ~'key-fn ~'array-coerce-fn) nil ~array-as-seq?)))))

(defparser parse-string
  "Gives the first JSON value in string, or nil if there is none. An outermost array becomes a seq,
  and any other a vector. Keys stay strings, unless key-fn is true, for keywords, or a function of
  the string. array-coerce-fn gets the name of the field that holds an array, and gives the empty
  collection to put its items in."
  string true)

(defparser parse-string-strict "Like parse-string, but an outermost array is a vector too."
  string false)

(defparser parse-stream "Like parse-string, for a java.io.Reader." rdr true)

(defparser parse-stream-strict "Like parse-string-strict, for a java.io.Reader." rdr false)

(defn parsed-seq
  "Gives a lazy seq of the JSON values that follow each other in a java.io.Reader. See parse-string
  for the functions."
  ([reader] (parsed-seq reader nil nil))
  ([reader key-fn] (parsed-seq reader key-fn nil))
  ([reader key-fn array-coerce-fn]
   (when reader
     (let [source (parser reader key-fn array-coerce-fn)]
       (take-while #(not (identical? % source))
                   (repeatedly #(framelet.rt.host/read-json source source false)))))))

(def ^{:arglists '([obj] [obj opt-map])} encode "The same as generate-string." generate-string)

(def ^{:arglists '([obj writer] [obj writer opt-map])} encode-stream
  "The same as generate-stream."
  generate-stream)

(defparser decode "The same as parse-string." string true)
(defparser decode-strict "The same as parse-string-strict." string false)
(defparser decode-stream "The same as parse-stream." rdr true)
