(ns cheshire.generate
  "Teaches cheshire.core to write further classes as JSON.

  An encoder is a function of a value and a generator. It calls one of the encode- functions here, or
  the generator's methods: writeString, writeNumber, writeBoolean, writeNull, writeRawValue,
  writeStartObject, writeFieldName, writeEndObject, writeStartArray, writeEndArray and the like.")

(defprotocol JSONable
  (to-json [t jg] "Writes t to the generator jg."))

(defn add-encoder
  "Has instances of the class cls written by (encoder value generator)."
  [cls encoder]
  (extend cls JSONable {:to-json encoder}))

(defn remove-encoder
  "Undoes add-encoder."
  [cls]
  (alter-var-root #'JSONable update :impls dissoc cls)
  nil)

(defn encode-str
  "An encoder that writes (str x) as a string."
  [x jg]
  (.writeString jg (str x)))

(defn encode-nil
  "An encoder that writes null."
  [_ jg]
  (.writeNull jg))

(defn encode-seq
  "An encoder that writes the items of anything seqable as an array."
  [items jg]
  (framelet.rt.host/write-json-by-kind jg (lazy-seq items)))

(defmacro ^:private defencoders [& names]
  `(do ~@(for [encoder names]
           `(defn ~encoder
              "An encoder that writes x in the usual way, even if its class has an encoder."
              [~'x ~'jg]
              (framelet.rt.host/write-json-by-kind ~'jg ~'x)))))

(defencoders encode-map encode-number encode-int encode-long encode-ratio encode-bool encode-named
  encode-symbol encode-date)
