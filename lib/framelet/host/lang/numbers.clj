(ns ^:no-doc framelet.host.lang.numbers
  "The rarer members of the boxes, which read system properties, and of BigInteger."
  (:require [framelet.host.define :refer [extend-host]]))

(defn- number-property [property-name decode default]
  (or (try (some-> (System/getProperty property-name) decode)
           (catch NumberFormatException _ nil))
      default))

(extend-host Boolean
  (^:static getBoolean [property-name] (Boolean/parseBoolean (System/getProperty property-name))))

(extend-host Integer
  (^:static getInteger [property-name & [default]]
   (number-property property-name #(Integer/decode %) default)))

(extend-host Long
  (^:static getLong [property-name & [default]]
   (number-property property-name #(Long/decode %) default)))

(extend-host BigInteger
  (sqrtAndRemainder [this]
    (let [root (.sqrt this)]
      (into-array [root (.subtract this (.multiply root root))]))))
