(ns ^:no-doc framelet.host.text.strings
  "Splitting, joining and normalizing text, and HexFormat."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [change! defenum defhost make state]])
  (:import [java.util Enumeration NoSuchElementException]))

(defn- tokens [text delimiters returns-delimiters?]
  (let [delimiter? (set delimiters)]
    (mapcat #(cond
               (not (delimiter? (first %))) [(apply str %)]
               returns-delimiters? (map str %))
            (partition-by #(contains? delimiter? %) text))))

(defhost "java.util.StringTokenizer" [Enumeration]
  (^:static new [text & [delimiters returns-delimiters?]]
   (make "java.util.StringTokenizer"
         (atom (tokens (.toString text) (or delimiters " \t\n\r\f") returns-delimiters?))))
  (countTokens [this] (count @(state this)))
  (hasMoreTokens [this] (some? (seq @(state this))))
  (nextToken [this] (or (ffirst (swap-vals! (state this) rest)) (throw (NoSuchElementException.))))
  (hasMoreElements [this] (.hasMoreTokens this))
  (nextElement [this] (.nextToken this)))

(defhost "java.util.StringJoiner" []
  (^:static new [separator & [prefix suffix]]
   (make "java.util.StringJoiner"
         (atom {:separator (str separator) :prefix prefix :suffix suffix :parts []})))
  (add [this part] (doto this (change! update :parts conj (String/valueOf part))))
  (merge [this other]
    (let [{:keys [separator parts]} @(state other)]
      (cond-> this (seq parts) (.add (str/join separator parts)))))
  (setEmptyValue [this text] (doto this (change! assoc :when-empty (str text))))
  (length [this] (count (str this)))
  (toString [this]
    (let [{:keys [separator prefix suffix parts when-empty]} @(state this)]
      (or (when (empty? parts) when-empty)
          (str prefix (str/join separator parts) suffix)))))

(defenum "java.text.Normalizer$Form" [] NFD NFC NFKD NFKC)

(defn- normalize [text form]
  (framelet.rt.host/normalize (str text) (str/ends-with? (str form) "C") (str/includes? (str form) "K")))

(defhost "java.text.Normalizer" []
  (^:static normalize [text form] (normalize text form))
  (^:static isNormalized [text form] (= (str text) (normalize text form))))

;; Hexadecimal

(defn- hex-format [settings]
  (make "java.util.HexFormat" settings))

(defhost "java.util.HexFormat" []
  (^:static of [] (hex-format {:delimiter "" :pattern "%02x"}))
  (^:static ofDelimiter [delimiter] (hex-format {:delimiter delimiter :pattern "%02x"}))
  (withUpperCase [this] (hex-format (assoc (state this) :pattern "%02X")))
  (formatHex [this content]
    (str/join (:delimiter (state this)) (map #(format (:pattern (state this)) %) content)))
  (parseHex [this text]
    (let [digits (str/replace text (:delimiter (state this)) "")]
      (when-not (re-matches #"(?:\p{XDigit}{2})*+" digits)
        (throw (IllegalArgumentException. (str "Not pairs of hexadecimal digits: " text))))
      (byte-array (map #(unchecked-byte (Long/parseLong % 16)) (re-seq #".." digits))))))
