;; Bencode, nREPL's format on the wire. Strings are UTF-8, and a dictionary's keys read as strings.

(ns ^:no-doc framelet.fronts.nrepl.bencode
  (:import [java.io ByteArrayOutputStream IOException]))

(def ^:private most-bytes (* 32 1024 1024))
(def ^:private most-values 100000)
(def ^:private most-depth 32)
(def ^:private most-digits 19)

(defn- malformed [reason]
  (throw (IOException. (str "Bad bencode: " reason))))

(defn- spend! [budget kind amount]
  (when (neg? (kind (vswap! budget update kind - amount)))
    (malformed "the message is too large")))

(defn- read-char [in]
  (let [byte (.read in)]
    (if (neg? byte) (malformed "the message is cut off") (char byte))))

(defn- read-number [in digits ending]
  (let [next-char (read-char in)]
    (cond
      (= ending next-char) (or (parse-long digits) (malformed "not a number"))
      (and (re-matches #"[-\d]" (str next-char)) (<= (count digits) most-digits))
      (recur in (str digits next-char) ending)
      :else (malformed "not a number"))))

(defn- read-text [in first-digit budget]
  (let [length (read-number in (str first-digit) \:)
        bytes (do (spend! budget :bytes length) (.readNBytes in (int length)))]
    (if (= length (alength bytes))
      (String. bytes "UTF-8")
      (malformed "the message is cut off"))))

(declare read-value)

(defn- read-items [in budget depth]
  (when (> depth most-depth)
    (malformed "the message is nested too deeply"))
  (loop [items []]
    (let [start (read-char in)]
      (if (= \e start)
        items
        (recur (conj items (read-value in start budget (inc depth))))))))

(defn- read-value [in start budget depth]
  (spend! budget :values 1)
  (case start
    \i (read-number in "" \e)
    \l (read-items in budget depth)
    \d (let [items (read-items in budget depth)]
         (if (and (even? (count items)) (every? string? (take-nth 2 items)))
           (apply hash-map items)
           (malformed "a dictionary needs a string and a value for each entry")))
    (\0 \1 \2 \3 \4 \5 \6 \7 \8 \9) (read-text in start budget)
    (malformed "no value starts so")))

(defn read-message
  "The next dictionary of a byte stream, or nil at its end. Anything else, such as a web page's
  request, is an IOException."
  [in]
  (let [start (.read in)]
    (cond
      (neg? start) nil
      (= \d (char start)) (read-value in \d (volatile! {:bytes most-bytes :values most-values}) 0)
      :else (malformed "a message must be a dictionary"))))

(defn- text-of [x]
  (str (if (keyword? x) (symbol x) x)))

(defn- write-value [out value]
  (let [mark (fn [text] (.write out (.getBytes text "UTF-8")))
        enclose (fn [start items] (mark start) (run! #(write-value out %) items) (mark "e"))]
    (cond
      (int? value) (mark (str "i" value "e"))
      (map? value) (enclose "d" (->> (update-keys value text-of)
                                     (filter (comp some? val))
                                     (sort-by key)
                                     (apply concat)))
      (or (coll? value) (nil? value)) (enclose "l" value)
      :else (let [bytes (.getBytes (text-of value) "UTF-8")]
              (mark (str (alength bytes) ":"))
              (.write out bytes)))))

(defn encode
  "The bytes of a message. An entry whose value is nil is left out."
  [message]
  (let [out (ByteArrayOutputStream.)]
    (write-value out message)
    (.toByteArray out)))
