(ns cheshire.exact
  "Like cheshire.core's functions for strings, but nothing may follow the one JSON value."
  (:require [cheshire.core :as core]))

(defn- only-value [string key-fn array-coerce-fn array-as-seq?]
  (when string
    (let [source (#'core/parser string key-fn array-coerce-fn)
          value (framelet.rt.host/read-json source nil array-as-seq?)
          ended? (try (identical? source (framelet.rt.host/read-json source source false))
                      (catch java.io.IOException _ false))]
      (when-not ended?
        (throw (IllegalArgumentException.
                "Invalid JSON, expected exactly one parseable object but multiple objects were found")))
      value)))

(defn parse-string
  "Like cheshire.core/parse-string."
  [string & [key-fn array-coerce-fn]]
  (only-value string key-fn array-coerce-fn true))

(defn parse-string-strict
  "Like cheshire.core/parse-string-strict."
  [string & [key-fn array-coerce-fn]]
  (only-value string key-fn array-coerce-fn false))

(def decode "The same as parse-string." parse-string)
(def decode-strict "The same as parse-string-strict." parse-string-strict)
