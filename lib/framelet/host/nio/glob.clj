(ns ^:no-doc framelet.host.nio.glob
  "The patterns of FileSystem.getPathMatcher, as regexes."
  (:require [clojure.string :as str])
  (:import [java.util.regex Pattern]))

(defn- character-class [[_ negated? members]]
  (str "(?!/)[" (when negated? "^") (str/replace members #"[\\^&\[]" "\\\\$0") "]"))

(defn- translate [glob piece]
  (case piece
    "**" ".*"
    "*" "[^/]*"
    "?" "[^/]"
    ("[" "{" "\\") (throw (IllegalArgumentException. (str "Unfinished " piece " in the glob " glob)))
    (case (first piece)
      \\ (Pattern/quote (subs piece 1))
      \[ (character-class (re-matches #"(?s)\[(!)?(.+)\]" piece))
      nil)))

(defn- pieces-regex
  "Between braces, a comma separates alternatives."
  [glob text in-braces?]
  (str/join
   (for [piece (re-seq #"(?s)\*\*|\\.|\[[^\]]+\]|\{(?:\\.|[^{}])*\}|." text)]
     (cond
       (and in-braces? (= piece ",")) "|"
       (re-matches #"(?s)\{.*\}" piece)
       (str "(?:" (pieces-regex glob (subs piece 1 (dec (count piece))) true) ")")
       :else (or (translate glob piece) (Pattern/quote piece))))))

(defn regex [glob]
  (re-pattern (str "(?s)" (pieces-regex glob glob false))))

(defn regex-by-syntax
  "The pattern starts with glob: or regex:."
  [pattern]
  (let [[_ syntax text] (re-matches #"(?si)(glob|regex):(.*)" pattern)]
    (case (some-> syntax str/lower-case)
      "glob" (regex text)
      "regex" (re-pattern text)
      (throw (IllegalArgumentException.
              (str "A pattern starts with glob: or regex:, unlike " pattern))))))
