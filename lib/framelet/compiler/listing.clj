;; The compiler's stages as text: EDN laid out a node or an instruction to a line, and disassembly.

(ns framelet.compiler.listing
  (:require [clojure.string :as string]
            [framelet.base.text :refer [repeated]]))

(def ^:private line-width 100)
(def ^:private longest-fragment 50)
(def ^:private longest-constant 32)

(defn- plain
  "data with each value that EDN cannot write, such as a var, as an operand of assembly."
  [data]
  (cond
    (record? data) [:object (pr-str data)]
    (map? data) (into (empty data) (map #(mapv plain %)) data)
    (seq? data) (apply list (map plain data))
    (vector? data) (mapv plain data)
    (set? data) (into #{} (map plain) data)
    ((some-fn nil? boolean? number? string? char? ident? inst? uuid?) data) data
    :else (let [operand (framelet.rt.compiler/operand data)]
            (if (= :const (first operand)) [:object (str data)] operand))))

(defn- entries
  "A map's entries. Those of a node go :op first and children last."
  [m]
  (if (and (:op m) (vector? (:children m)))
    (for [k (concat [:op] (sort-by str (keys (apply dissoc m :op (:children m)))) (:children m))]
      [k (m k)])
    m))

(defn- holds-lines? [data]
  (and (map? data) (or (seq (:children data)) (:arities data) (:code data))))

(defn- flat [data]
  (if (map? data)
    (str "{" (string/join ", " (for [[k v] (entries data)] (str (flat k) " " (flat v)))) "}")
    (pr-str data)))

(defn- hanging [opening blocks closing]
  (let [lines (vec (apply concat blocks))
        indent (repeated (count opening) " ")]
    (-> (into [(str opening (first lines))] (map #(str indent %)) (rest lines))
        (update (dec (count lines)) str closing))))

(declare lines)

(defn- entry-lines [[k v] room]
  (let [label (str (flat k) " ")]
    (if (= k :code)
      (cons ":code" (hanging "[" (map #(lines % (dec room)) v) "]"))
      (let [block (lines v room)]
        (if (next block) (cons (flat k) block) [(str label (first block))])))))

(defn- lines [data room]
  (let [tall? (or (holds-lines? data) (and (vector? data) (some holds-lines? data)))
        text (when-not tall? (flat data))
        ;; The atoms at the start, such as `defn f` or an instruction's name, share a line.
        items #(let [[atoms more] (split-with (fn [x] (not (or (seq? x) (map? x)))) data)]
                 (cond->> (map (fn [item] (lines item (dec room))) more)
                   (seq atoms) (cons [(string/join " " (map flat atoms))])))]
    (cond
      (and text (or (<= (count text) (max room 40)) (not (coll? data)) (set? data))) [text]
      (map? data) (hanging "{" (map #(entry-lines % (dec room)) (entries data)) "}")
      (vector? data) (hanging "[" (items) "]")
      :else (hanging "(" (items) ")"))))

(defn edn-lines
  "data as lines of EDN."
  [data]
  (binding [*print-length* nil *print-level* nil *print-meta* false *print-namespace-maps* false]
    (vec (lines (plain data) line-width))))

(defn- shortened [text longest]
  (if (> (count text) longest) (str (subs text 0 (- longest 3)) "...") text))

(defn- operand-text [operand]
  (case (when (vector? operand) (first operand))
    :r (str "r" (second operand))
    :offset (str "-> " (second operand))
    :frame (str "frame " (second operand))
    (:var :class :type :special :namespace) (str (second operand))
    :const (shortened (framelet.rt/inert-str (second operand) 8 4) longest-constant)
    :builtin (str (second operand) "/" (peek operand))
    :regex (str "#\"" (second operand) "\"")
    :member (str (some-> (nth operand 2) second (str "/")) (peek operand))
    (:map :vector :list :set :with-meta) (str "#<" (name (first operand)) ">")
    (if (map? operand) (:name operand) (pr-str operand))))



(defn- print-arity [function arity fragments]
  (println (str (:name function) " (" (:params arity) (when (:variadic? arity) "+") " params, "
                (:registers arity) " registers)"))
  (doseq [[offset [op & operands] {:keys [line column text]}] (map vector (range) (:code arity) fragments)]
    (println (format "%4d  %-44s ; %s%s" offset
                     (string/join " " (cons (name op) (map operand-text operands)))
                     (if line (str line ":" column " ") "")
                     (shortened text longest-fragment))))
  (doseq [{:keys [start end target catches]} (:handlers arity)]
    (println (str "      " (if catches (str "catch " (second catches)) "finally")
                  " from " start " until " end " -> " target))))

(defn- disassemble-function [function fragments]
  (doseq [[arity fragments] (map vector (:arities function) fragments)]
    (print-arity function arity fragments)
    (doseq [[instruction {:keys [inner]}] (map vector (:code arity) fragments)
            :when inner]
      (disassemble-function (peek instruction) inner))))

(defn disassemble
  "Prints the instructions of a function or a unit, and of the functions inside it."
  [code]
  (disassemble-function (framelet.rt.compiler/assembly code) (framelet.rt.compiler/fragments code)))
