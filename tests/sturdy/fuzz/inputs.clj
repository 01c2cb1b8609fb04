(ns fuzz.inputs
  "Feeds each parser damaged copies of good input. It must give a value or its own kind of error."
  (:require [cheshire.core :as json]
            [clojure.edn :as edn]
            [clojure.java.io :as io]
            [clojure.pprint :as pprint]
            [framelet.fronts.dap.wire :as dap]
            [framelet.fronts.nrepl.bencode :as bencode]
            [framelet.patch.hunks :as hunks]
            [framelet.patch.parse :as patch]
            [fuzz.chance :refer [below pick]]
            [fuzz.corpus :as corpus]
            [fuzz.trial :as trial])
  (:import [java.io ByteArrayInputStream IOException StringReader]
           java.util.regex.PatternSyntaxException))

(def ^:private fragments
  (into ["\r\n" "\ufeff" "\ud800" "\u0000" "é" "-1" "0" "2147483647" "2147483648" "99999999999999999999" "#?@(" "#:"
         "#_" "##" "~@" "\\u" "%&" "::" "(?" "&&" "\\p{" "@@ -" "--- " "+++ "]
        (map str "()[]{}\"\\#^'`~@%;:/.,+-*?|$<> \t\nedil")))

(defn- damage [text texts]
  (let [start (below (inc (count text)))
        end (min (count text) (+ start (pick [0 0 1 1 2 8 1000])))
        other (pick texts)
        from (below (count other))]
    (str (subs text 0 start)
         (case (below 12)
           (0 1) ""
           (2 3) (subs other from (min (count other) (+ from (below 30))))
           4 (.repeat (pick fragments) (pick [3 40 300 20000]))
           (pick fragments))
         (subs text end))))

(defn- fuzz-parser [texts parse refusal? calls]
  (dotimes [_ (* 20 calls)]
    (let [text (nth (iterate #(damage % texts) (pick texts)) (inc (below 3)))
          _ (trial/announce (subs text 0 (min 300 (count text))))
          {:keys [error] :as outcome} (trial/attempt #(parse text) Long/MAX_VALUE)]
      (when (and error (not (refusal? error)))
        (throw (ex-info "The parser failed with an error that is not its own" {} error)))
      (trial/use-result outcome))))

(defn- error-of [& classes]
  (fn [error] (some #(instance? % error) classes)))

(defn- input-stream [text]
  (ByteArrayInputStream. (.getBytes text "ISO-8859-1")))

(defn- read-code [text]
  (binding [*read-eval* false]
    (read {:read-cond (pick [:allow :preserve]) :eof nil}
          (clojure.lang.LineNumberingPushbackReader. (StringReader. text)))))

(defn- read-as-source [text]
  (binding [*read-eval* false]
    (framelet.rt.debug/incomplete-text? text)))

(defn- match-regex [text]
  (re-find (re-pattern text) "abc ABC 123 é\n"))

(defn- apply-patch [source text]
  (spit "a.patch" text)
  (doseq [change (:changes (patch/read-patch "a.patch"))]
    (hunks/apply-hunks source (:hunks change) "a.patch" "a.clj")))

(defn- found-in [texts pattern]
  (vec (for [text texts, [_ found] (re-seq pattern text) :when (seq found)] found)))

(defn subjects []
  (let [code (vec (mapcat val (sort (corpus/cases))))
        strings (found-in code #"\"((?:[^\"\\]|\\.)*)\"")
        patches (for [file (sort (.listFiles (io/file corpus/project "patches")))
                      :when (.endsWith (str file) ".patch")]
                  (slurp file))
        patched (slurp (io/file corpus/project "patches/till.clj"))
        exception? (error-of Exception StackOverflowError OutOfMemoryError)]
    (update-vals
     {"reader" [code read-code exception?]
      "reader of literals" [strings read-code exception?]
      "reader of source" [code read-as-source exception?]
      "edn" [(into code strings) edn/read-string exception?]
      "regex" [(found-in code #"#\"((?:[^\"\\]|\\.)*)\"") match-regex
               (error-of PatternSyntaxException StackOverflowError)]
      "format" [(filterv #(.contains % "%") strings)
                #(format % (pick [1 1.5 "a" 1M 1N nil (java.util.Date. 0)]) 2) exception?]
      "cl-format" [(filterv #(.contains % "~") strings)
                   #(trial/attempt (fn [] (pprint/cl-format nil % 1.5 [1 2] 3)) trial/many-steps) exception?]
      "json" [["{\"a\": [1, -2.5e3, true, null, \"\\u00e9\\n\"], \"b\": {}}"]
              json/parse-string-strict (error-of IOException StackOverflowError)]
      "patch" [(vec patches) (partial apply-patch patched) #(:patch (ex-data %))]
      "dap" [["Content-Length: 47\r\n\r\n{\"seq\":1,\"type\":\"request\",\"command\":\"threads\"} "]
             #(dap/read-message (input-stream %) 100000) (error-of IOException)]
      "dap content" [["{\"seq\":1,\"type\":\"request\",\"arguments\":{\"lines\":[1,2.5,null]}}"]
                     #(dap/read-message (input-stream (str "Content-Length: " (count %) "\r\n\r\n" %)) 100000)
                     (error-of IOException)]
      "bencode" [["d2:op4:eval4:code7:(+ 1 2)2:idi-7e4:argsl1:ai1ed1:k0:eee"]
                 #(bencode/read-message (input-stream %)) (error-of IOException)]}
     #(apply partial fuzz-parser %))))
