(ns ^:no-doc clojure.pprint.format-syntax
  "Parses the control strings of cl-format.

  The result is a vector of strings and directives. A directive is a map of :char (in upper case),
  :offset, :colon, :at, and :defaults and :parameters: pairs of a name and a number, a character, :next
  for V or :remaining for #. One that opens a bracket also has :clauses, :separators and :closer."
  (:require [clojure.string :as str]))

(def ^:private padding [:mincol 0 :colinc 1 :minpad 0 :padchar \space])
(def ^:private grouping [:mincol 0 :padchar \space :commachar \, :commainterval 3])
(def ^:private scientific
  [:w nil :d nil :e nil :k 1 :overflowchar nil :padchar \space :exponentchar \E])

(def ^:private directives
  "For each directive: its parameters with their defaults, and the flags it takes (+ for both at
  once)."
  {\A [padding ":@+"]
   \S [padding ":@+"]
   \W [[] ":@+"]
   \C [[:formatchar nil] ":@+"]
   \D [grouping ":@+"]
   \B [grouping ":@+"]
   \O [grouping ":@+"]
   \X [grouping ":@+"]
   \R [(into [:base nil] grouping) ":@+"]
   \P [[] ":@+"]
   \F [[:w nil :d nil :k 0 :overflowchar nil :padchar \space] "@"]
   \E [scientific "@"]
   \G [scientific "@"]
   \$ [[:d 2 :n 1 :w 0 :padchar \space] ":@+"]
   \% [[:count 1] ""]
   \& [[:count 1] ""]
   \| [[:count 1] ""]
   \~ [[:count 1] ""]
   \newline [[] ":@"]
   \T [[:colnum 1 :colinc 1] "@"]
   \* [[:n nil] ":@"]
   \? [[] "@"]
   \^ [[:a nil :b nil :c nil] ":"]
   \_ [[] ":@+"]
   \I [[:n 0] ":"]
   \( [[] ":@+"]
   \) [[] ""]
   \[ [[:selector nil] ":@"]
   \] [[] ""]
   \{ [[:limit nil] ":@+"]
   \} [[] ":"]
   \< [padding ":@+"]
   \> [[] ":"]
   \; [[:spare 0 :width nil] ":"]})

(def ^:private closers {\( \), \[ \], \{ \}, \< \>})

(defn- fail [control offset & message]
  (throw (RuntimeException.
          (str (apply str message) "\n" control "\n" (.repeat " " offset) "^\n"))))

;;; Single directives

(def ^:private piece-pattern
  "Plain text, or a directive with the groups parameters, flags and character."
  #"(?s)[^~]+|~((?:[-+]?\d+|'.|[vV#,])*)([:@]*)(.)?")

(defn- parameter-value [text]
  (case (first text)
    \' (second text)
    (\v \V) :next
    \# :remaining
    (parse-long text)))

(defn- parameter-values [text]
  (reduce (fn [values piece]
            (if (= piece ",")
              (conj values nil)
              (conj (pop values) (parameter-value piece))))
          (if (= text "") [] [nil])
          (re-seq #"(?s)[-+]?\d+|'.|[vV#,]" text)))

(defn- named-parameters [complain c values]
  (let [names (take-nth 2 (first (directives c)))]
    (when (> (count values) (count names))
      (complain "Too many parameters for directive \"" c "\": " (count values)
                " were specified but only " (count names) " are allowed"))
    (into []
          (for [[parameter value] (map vector names values)
                :when value]
            (if (or (keyword? value) (= (char? value) (str/ends-with? (name parameter) "char")))
              [parameter value]
              (complain "Parameter " (name parameter) " has bad type in directive \"" c "\": "
                        (class value)))))))

(defn- check-flags [complain c flags]
  (let [allowed (set (second (directives c)))]
    (doseq [[flag uses] (frequencies flags)]
      (when (> uses 1)
        (complain "Flag \"" flag "\" appears more than once in a directive"))
      (when-not (allowed flag)
        (complain "\"" flag "\" is an illegal flag for format directive \"" c "\"")))
    (when (and (= 2 (count flags)) (not (allowed \+)))
      (complain "Cannot combine \"@\" and \":\" flags for format directive \"" c "\""))))

(defn- directive [control offset [_ parameters flags letter]]
  (let [complain (partial fail control offset)
        c (first (str/upper-case (or letter (complain "The format ends within a directive"))))]
    (when-not (directives c)
      (complain "Directive \"" letter "\" is undefined"))
    (check-flags complain c flags)
    {:char c
     :offset offset
     :colon (str/includes? flags ":")
     :at (str/includes? flags "@")
     :defaults (apply hash-map (first (directives c)))
     :parameters (named-parameters complain c (parameter-values parameters))}))

(defn- pieces
  "The strings and directives of a control string, without the indentation after a ~newline."
  [control]
  (loop [matches (re-seq piece-pattern control), offset 0, found []]
    (if-let [[text parameters :as match] (first matches)]
      (let [previous (peek found)
            piece (cond
                    parameters (directive control (inc offset) match)
                    (and (= \newline (:char previous)) (not (:colon previous)))
                    (str/replace-first text #"^[ \t]+" "")
                    :else text)]
        (recur (rest matches) (+ offset (count text)) (conj found piece)))
      found)))

;;; Brackets

(declare clause)

(defn- check-separator [control {:keys [char offset separators]}]
  (cond
    (not (#{\[ \<} char))
    (fail control offset "A separator (\"~;\") is in a bracket type that doesn't support it.")

    (and (= char \[) (some :colon separators))
    (fail control offset "A plain clause (with \"~;\") follows an else clause (\"~:;\") inside "
          "bracket construction.")))

(defn- bracket
  "Gives [the opener with its clauses, the pieces after its closer]."
  [control opener pieces]
  (loop [opener (assoc opener :clauses [] :separators []), pieces pieces]
    (let [[body [end & more]] (clause control pieces)
          opener (update opener :clauses conj body)]
      (condp = (:char end)
        (closers (:char opener)) [(assoc opener :closer end) more]
        \; (do (check-separator control opener)
               (recur (update opener :separators conj end) more))
        (fail control (:offset opener) "No closing bracket found.")))))

(defn- clause
  "Gives [the parts up to a separator or closer, the pieces from that one on]."
  [control pieces]
  (loop [parts [], [piece & more :as pieces] pieces]
    (cond
      (or (nil? piece) (#{\) \] \} \> \;} (:char piece))) [parts pieces]
      (closers (:char piece)) (let [[whole more] (bracket control piece more)]
                                (recur (conj parts whole) more))
      :else (recur (conj parts piece) more))))

(defn parse [control]
  (let [[parts [stray]] (clause control (pieces control))]
    (when stray
      (fail control (:offset stray) "Directive \"" (:char stray) "\" is outside any bracket"))
    parts))
