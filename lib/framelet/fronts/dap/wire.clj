;; The Debug Adapter Protocol's messages, as bytes and as maps.

(ns ^:no-doc framelet.fronts.dap.wire
  (:require [framelet.host.json :as json]
            [clojure.string :as string])
  (:import [java.io IOException]))

(def ^:private longest-header 1024)

(defn- malformed [& words]
  (throw (IOException. (apply str words))))

(defn- read-header
  "The text as far as the blank line; nil if the input ends first."
  [in]
  (loop [header ""]
    (cond
      (string/ends-with? header "\r\n\r\n") header
      (> (count header) longest-header) (malformed "its header is longer than " longest-header " bytes")
      :else (let [unit (.read in)]
              (when-not (neg? unit)
                (recur (str header (char unit))))))))

(defn- content-length [header most-bytes]
  (let [[_ digits] (re-find #"(?im)^Content-Length: *(\d+) *\r\n" header)]
    (cond
      (nil? digits) (malformed "its header has no Content-Length")
      (> (bigint digits) most-bytes) (malformed "it has " digits " bytes, and the limit is " most-bytes)
      :else (parse-long digits))))

(defn- parse [bytes]
  (let [message (try
                  (json/parse (String. bytes "UTF-8"))
                  (catch Throwable e (malformed "it is not JSON: " (ex-message e))))]
    (if (and (map? message) (string? (:type message)))
      message
      (malformed "it is not an object with a type"))))

(defn read-message
  "The next message of a byte stream, or nil at its end. An IOException says what is wrong with one."
  [in most-bytes]
  (when-let [header (read-header in)]
    (let [length (content-length header most-bytes)
          bytes (.readNBytes in length)]
      (when (= length (alength bytes))
        (parse bytes)))))

(defn write-message [out message]
  (let [content (.getBytes (json/text message) "UTF-8")]
    (.write out (.getBytes (str "Content-Length: " (alength content) "\r\n\r\n") "UTF-8"))
    (.write out content)
    (.flush out)))

(defn event [name body]
  {:type "event" :event name :body body})

(defn output
  "The event that shows text in the debug console."
  [category text]
  (event "output" {:category category :output text}))

(defn response [request body]
  {:type "response" :request_seq (:seq request) :command (:command request) :success true
   :body (or body {})})

(defn failure [request message]
  (assoc (response request nil) :success false :message message))

(defn refuse
  "Fails the request that is being served, with these words for the user."
  [& words]
  (throw (ex-info (apply str words) {::refusal true})))

(defn failure-from
  "The response to a request whose handler threw."
  [request error]
  (failure request (if (::refusal (ex-data error))
                     (ex-message error)
                     (str "Cannot serve " (:command request) ": " (or (ex-message error) (class error))))))

(def ^:private kinds
  {:string [string? "a string"]
   :count [nat-int? "a whole number"]
   :boolean [boolean? "true or false"]
   :object [map? "an object"]
   :strings [#(and (sequential? %) (every? string? %)) "a list of strings"]
   :objects [#(and (sequential? %) (every? map? %)) "a list of objects"]})

(defn optional
  "An argument of a request, or nil. Refuses one that is not of this kind."
  [arguments key kind]
  (let [value (get arguments key)
        [fits? description] (kinds kind)]
    (when-not (or (nil? value) (fits? value))
      (refuse "\"" (name key) "\" must be " description "."))
    value))

(defn required [arguments key kind]
  (or (optional arguments key kind) (refuse "\"" (name key) "\" is missing.")))
