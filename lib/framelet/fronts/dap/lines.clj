;; Where in a file a breakpoint can go, judged from its text alone. An editor asks before any of the
;; program has loaded; the program corrects the answer once it has compiled that code.

(ns ^:no-doc framelet.fronts.dap.lines
  (:require [clojure.string :as string]
            [framelet.patch.forms :as forms]))

(defn- line-starts [text]
  (let [matcher (re-matcher #"\r\n?|\n" text)]
    (loop [starts (sorted-map 0 1)]
      (if (.find matcher)
        (recur (assoc starts (.end matcher) (inc (count starts))))
        starts))))

(defn- token-spans [text]
  (let [matcher (re-matcher forms/token-pattern text)]
    (loop [spans []]
      (if (.find matcher)
        (recur (conj spans {:token (.group matcher) :offset (.start matcher)}))
        spans))))

(defn- without-shebang [text]
  (string/replace-first text #"^\uFEFF?#!|^\uFEFF" #(if (string/ends-with? % "!") ";;" "")))

(defn form-starts
  "The {:line :column :list?} of each token that can begin a form, in order."
  [text]
  (let [text (without-shebang text)
        starts (line-starts text)
        spans (token-spans text)]
    (for [[before {:keys [token offset]} after] (partition 3 1 (concat [nil] spans [nil]))
          :when (not (or (#{")" "]" "}"} token) (string/starts-with? token ";") (= "#" (:token before))))
          :let [[line-start line] (first (rsubseq starts <= offset))]]
      {:line line
       :column (inc (- offset line-start))
       :list? (= "(" (if (= "#" token) (:token after) token))})))

(defn settle
  "Where a breakpoint that was asked for at line, and maybe column, goes: {:line :column :sure?},
  or nil if no form follows. Only a list is sure to have code."
  [starts line column]
  (let [later (drop-while #(neg? (compare [(:line %) (:column %)] [line (or column 1)])) starts)]
    (when-let [{:keys [line] :as start} (first later)]
      {:line line
       :column (:column start)
       :sure? (boolean (some :list? (take-while #(= line (:line %)) later)))})))
