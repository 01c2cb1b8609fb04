(ns ^:no-doc framelet.host.util.properties
  "Reads and writes the files of java.util.Properties. As bytes they are in ISO-8859-1."
  (:require [clojure.string :as str])
  (:import [java.io InputStream InputStreamReader OutputStream]))

(def ^:private escapes {"\t" "t" "\n" "n" "\r" "r" "\f" "f"})

(defn- unescape [text]
  (let [meanings (zipmap (vals escapes) (keys escapes))]
    (str/replace text
                 #"\\u([0-9a-fA-F]{4})|\\(.?)"
                 (fn [[_ code letter]]
                   (cond
                     code (str (char (Long/parseLong code 16)))
                     (= letter "u") (throw (IllegalArgumentException. "Malformed \\uxxxx encoding."))
                     :else (meanings letter letter))))))

(defn- continues? [line]
  (odd? (count (re-find #"\\*$" line))))

(defn- logical-lines
  "The lines that are not blank or comments, each joined with those that a backslash adds to it."
  [text]
  (loop [[line & more] (map #(str/replace % #"^[ \t\f]+" "") (str/split text #"\r\n|\r|\n"))
         begun nil
         lines []]
    (cond
      (nil? line) (cond-> lines begun (conj begun))
      (and (nil? begun) (re-find #"^(?:[#!]|$)" line)) (recur more nil lines)
      (continues? line) (recur more (str begun (subs line 0 (dec (count line)))) lines)
      :else (recur more nil (conj lines (str begun line))))))

(defn load-from [properties source]
  (let [reader (if (instance? InputStream source) (InputStreamReader. source "ISO-8859-1") source)]
    (doseq [line (logical-lines (.readAllAsString reader))
            :let [[_ k v] (re-matches #"(?s)((?:\\.|[^\\=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)" line)]]
      (.put properties (unescape k) (unescape v)))))

(defn- escape [text special]
  (str/replace text special #(str "\\" (escapes % %))))

(defn- entry-line [[k v]]
  (str (escape k #"[\\=:#!\t\n\r\f ]") "=" (escape v #"^ |[\\=:#!\t\n\r\f]") "\n"))

(defn store-to [properties target comments]
  (let [heading (concat (some-> comments str/split-lines) [(java.util.Date.)])
        text (apply str (concat (map #(str "#" % "\n") heading)
                                (map entry-line (sort-by key properties))))]
    (.write target
            (if (instance? OutputStream target)
              (.getBytes (apply str (map #(if (< (int %) 127) % (format "\\u%04X" (int %))) text)))
              text))
    (.flush target)))

(defn string-names [properties]
  (java.util.HashSet. (vec (for [[k v] properties :when (and (string? k) (string? v))] k))))

(defn name-enumeration [properties]
  (java.util.Collections/enumeration (.keySet properties)))
