(ns ^:no-doc framelet.host.util.scanner
  "java.util.Scanner. Its state is a reader, and atoms of the delimiter and of the text that has been
  read but not yet taken. It reads no more than it needs, so it can serve a terminal."
  (:require [clojure.java.io :as io]
            [clojure.string :as str]
            [framelet.host.define :refer [defhost make state]])
  (:import [java.io Closeable StringReader]
           [java.nio.file Path]
           [java.util InputMismatchException Iterator NoSuchElementException]))

(def ^:private chunk-size 1024)

(defn- pending [scanner]
  (or @(:pending (state scanner)) (throw (IllegalStateException. "Scanner closed"))))

(defn- read-more!
  "Gives nil at the end of the input. It asks for more each time, so a long token is not quadratic."
  [scanner]
  (let [units (char-array (max chunk-size (count (pending scanner))))
        size (.read (:reader (state scanner)) units)]
    (when (pos? size)
      (swap! (:pending (state scanner)) str (String. units 0 size)))))

(defn- take!
  "Takes [text end] as token and line give it, and gives the text."
  [scanner [text end]]
  (swap! (:pending (state scanner)) subs end)
  text)

(defn- token
  "The next token and where it ends, or nil."
  [scanner]
  (let [text (pending scanner)
        gaps (re-matcher @(:delimiter (state scanner)) text)
        start (if (.lookingAt gaps) (.end gaps) 0)
        end (when (and (< start (count text))
                       (.find gaps start)
                       (or (> (.end gaps) start) (.find gaps (inc start))))
              (.start gaps))]
    (cond
      end [(subs text start end) end]
      (read-more! scanner) (recur scanner)
      (< start (count text)) [(subs text start) (count text)])))

(defn- line
  "The rest of the line and where its ending ends, or nil."
  [scanner]
  (let [text (pending scanner)
        ending (re-matcher #"\r\n|[\n\u2028\u2029\u0085]|\r(?!\z)" text)]
    (cond
      (.find ending) [(subs text 0 (.start ending)) (.end ending)]
      (read-more! scanner) (recur scanner)
      (seq text) [(str/replace text "\r" "") (count text)])))

(defn- parsed
  "What parse makes of the next token, or nil."
  [scanner parse]
  (try
    (some-> (token scanner) first parse)
    (catch NumberFormatException _ nil)))

(defn- has? [scanner parse]
  (some? (parsed scanner parse)))

(defn- take-parsed! [scanner parse]
  (let [found (or (token scanner) (throw (NoSuchElementException.)))
        value (parsed scanner parse)]
    (when (nil? value)
      (throw (InputMismatchException.)))
    (take! scanner found)
    value))

(defn- ungrouped [text]
  (cond-> text (re-matches #"[+-]?\d{1,3}(?:,\d{3})+(?:\.\d*)?" text) (str/replace "," "")))

(defn- int-parser [radix] #(Integer/parseInt (ungrouped %) (or radix 10)))
(defn- long-parser [radix] #(Long/parseLong (ungrouped %) (or radix 10)))
(defn- big-integer-parser [radix] #(BigInteger. (ungrouped %) (or radix 10)))

(defn- decimal [text]
  (when-not (re-find #"[dDfF]$" text)
    (parse-double (ungrouped text))))

(defn- matching [pattern]
  (if pattern #(when (re-matches (re-pattern pattern) %) %) identity))

(defn- open [source charset]
  (if (string? source)
    (StringReader. source)
    (io/reader (cond-> source (instance? Path source) .toFile) :encoding (str (or charset "UTF-8")))))

(defhost "java.util.Scanner" [Iterator Closeable]
  (^:static new [source & [charset]]
   (make "java.util.Scanner"
         {:reader (open source charset) :pending (atom "") :delimiter (atom #"\p{javaWhitespace}+")}))
  (useDelimiter [this pattern] (reset! (:delimiter (state this)) (re-pattern pattern)) this)
  (delimiter [this] @(:delimiter (state this)))
  (hasNext [this & [pattern]] (has? this (matching pattern)))
  (next [this & [pattern]] (take-parsed! this (matching pattern)))
  (hasNextLine [this] (some? (line this)))
  (nextLine [this] (take! this (or (line this) (throw (NoSuchElementException. "No line found")))))
  (hasNextInt [this & [radix]] (has? this (int-parser radix)))
  (nextInt [this & [radix]] (take-parsed! this (int-parser radix)))
  (hasNextLong [this & [radix]] (has? this (long-parser radix)))
  (nextLong [this & [radix]] (take-parsed! this (long-parser radix)))
  (hasNextBigInteger [this & [radix]] (has? this (big-integer-parser radix)))
  (nextBigInteger [this & [radix]] (take-parsed! this (big-integer-parser radix)))
  (hasNextDouble [this] (has? this decimal))
  (nextDouble [this] (take-parsed! this decimal))
  (hasNextBigDecimal [this] (has? this (comp bigdec ungrouped)))
  (nextBigDecimal [this] (take-parsed! this (comp bigdec ungrouped)))
  (hasNextBoolean [this] (has? this (comp parse-boolean str/lower-case)))
  (nextBoolean [this] (take-parsed! this (comp parse-boolean str/lower-case)))
  (tokens [this] (.stream (lazy-seq (iterator-seq this))))
  (close [this]
    (reset! (:pending (state this)) nil)
    (.close (:reader (state this)))))
