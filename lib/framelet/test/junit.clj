;; The results of a run as JUnit XML.

(ns ^:no-doc framelet.test.junit
  (:require [clojure.string :as string]))

(def ^:private entities {\< "&lt;" \> "&gt;" \& "&amp;" \" "&quot;" \' "&apos;" \return "&#13;"})

;; XML 1.0 has no way to write these characters, not even as entities.
(defn- legal [text]
  (string/replace text
                  #"[^\t\n\r\x20-\x{D7FF}\x{E000}-\x{FFFD}\x{10000}-\x{10FFFF}]"
                  #(format "\\u%04x" (int (first %)))))

(defn escape [text]
  (string/escape (legal (str text)) entities))

(defn attributes
  "The text of these [key value] pairs, without those whose value is nil."
  [pairs]
  (string/join (for [[key value] pairs :when value]
                 (str " " (name key) "=\"" (string/replace (escape value) "\n" "&#10;") "\""))))

(defn element
  "A line or more of XML. content is XML already."
  [tag pairs content]
  (str "<" tag (attributes pairs) (if (seq content) (str ">" content "</" tag ">") "/>") "\n"))

(defn- parent [tag pairs children]
  (element tag pairs (when (seq children) (str "\n" (string/join children)))))

(defn- seconds [cases]
  (str (.setScale (bigdec (/ (reduce + (map :nanos cases)) 1e9)) 3 java.math.RoundingMode/HALF_UP)))

(defn- totals
  "A case counts once, and as an error if it has both kinds of problem."
  [cases]
  (let [kinds (map #(set (map :type (:problems %))) cases)]
    [[:tests (count cases)]
     [:failures (count (filter #{#{:fail}} kinds))]
     [:errors (count (filter :error kinds))]
     [:time (seconds cases)]]))

(defn- test-case [{:keys [suite name file line problems] :as test-case}]
  (parent "testcase"
          [[:name name] [:classname suite] [:file file] [:line line] [:time (seconds [test-case])]]
          (for [{:keys [type class message text]} problems]
            (element (if (= :fail type) "failure" "error")
                     [[:message message] [:type class]]
                     (escape text)))))

(def file-kind
  {:name "a JUnit report" :start #"\uFEFF?(?:<\?xml[^>]*>)?\s*<testsuites?\b"})

(defn xml
  "The document for these cases, each a map of :suite :name :file :line :nanos and :problems."
  [cases]
  (str "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
       (parent "testsuites"
               (totals cases)
               (for [suite (distinct (map :suite cases))
                     :let [members (filter #(= suite (:suite %)) cases)]]
                 (parent "testsuite" (cons [:name suite] (totals members)) (map test-case members))))))
