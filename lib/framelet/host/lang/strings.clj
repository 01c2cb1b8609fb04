(ns ^:no-doc framelet.host.lang.strings
  "The members of String that work on its lines and escapes."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [extend-host]]))

(defn- indent-line [n line]
  (if (neg? n)
    (subs line (min (- n) (- (count line) (count (str/triml line)))))
    (str (.repeat " " n) line)))

(defn- strip-indent
  "The last line counts even if it is blank."
  [text]
  (let [lines (str/split text #"\r\n|\r|\n" -1)
        depth #(- (count %) (count (str/triml %)))
        common (apply min (map depth (cons (peek lines) (remove str/blank? lines))))]
    (str/join "\n" (map #(if (str/blank? %) "" (str/trimr (subs % common))) lines))))

(def ^:private escapes
  {"b" "\b" "f" "\f" "n" "\n" "r" "\r" "s" " " "t" "\t" "'" "'" "\"" "\"" "\\" "\\" "\n" ""})

(defn- translate-escape [[whole octal letter]]
  (cond
    octal (str (char (Long/parseLong octal 8)))
    (escapes letter) (escapes letter)
    :else (throw (IllegalArgumentException. (str "Invalid escape sequence: " whole)))))

(extend-host String
  (stripIndent [this] (strip-indent this))
  (translateEscapes [this] (str/replace this #"(?s)\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.?))" translate-escape))
  (transform [this f] (.apply f this))
  (indent [this n] (str/join (for [line (.toList (.lines this))] (str (indent-line n line) "\n")))))
