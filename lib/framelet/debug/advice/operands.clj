;; Saying which operand was wrong. The facts are those of debug/context/operands.h.
;;
;; Each sentence states what an operand was, and so is true even where the fault lay elsewhere.

(ns framelet.debug.advice.operands
  (:require [framelet.debug.advice.words :as words]))

(defn- macro-call?
  "Whether the form's arguments may be other than the instruction's operands."
  [{:keys [form ns]}]
  (let [head (when (seq? form) (first form))]
    (and (symbol? head) (find-ns ns) (:macro (meta (ns-resolve ns head))))))

(defn- speaks-for-itself? [form]
  (or (nil? form) (number? form) (string? form) (keyword? form) (boolean? form) (char? form)))

(defn- name-of
  "What to call an operand; nil if the user wrote no such expression, or one that needs no
  explaining."
  [{:keys [form culprit?]}]
  (cond
    (and (symbol? form) (re-find #"#$" (framelet.rt.compiler/code-str form))) nil
    (and (speaks-for-itself? form) (not (and culprit? (some? form)))) nil
    :else (words/code form)))

(defn- stating [operand & what]
  (when-let [subject (name-of operand)]
    (apply str subject " is " what)))

(defn- nature [{:keys [class value]}]
  (cond
    (nil? class) "nil"
    (or (keyword? value) (boolean? value)) (str value)
    :else (words/kind class)))

(defn- wrong-kind [operand]
  (stating operand (nature operand) (when (:head? operand) ", which cannot be called")))

(defn- collection-parameter?
  "Whether a builtin takes a seq at this index. It clears that register as it goes, and nil is a
  good seq anyway."
  [callee index argument-count]
  (when (var? callee)
    (some (fn [parameters]
            (let [fixed (take-while #(not= '& %) parameters)]
              (when (or (= (count parameters) argument-count) (not= fixed parameters))
                (re-find #"coll|seq|args|from|^xs$|^c\d$"
                         (str (nth fixed index (last parameters)))))))
          (:arglists (meta callee)))))

(defn- culprits [{:keys [operands callee]}]
  (let [[head & arguments] (if (:head? (first operands)) operands (cons nil operands))]
    (if (:culprit? head)
      [head]
      (keep-indexed (fn [index operand]
                      (when (and (:culprit? operand)
                                 (or (:class operand)
                                     (not (collection-parameter? callee index (count arguments)))))
                        operand))
                    arguments))))

(defn- zero-divisors [arguments]
  (filter #(and (number? (:value %)) (zero? (:value %))) (rest arguments)))

(defn- out-of-range [[subject & indices]]
  (concat (for [{:keys [value] :as operand} indices :when (integer? value)]
            (stating operand value))
          (when-let [n (:count subject)]
            (when-let [subject-name (name-of subject)]
              [(str subject-name " has " n (if (= String (:class subject)) " character" " item")
                    (when (not= n 1) "s"))]))))

(defn- named-in
  "The operands whose class the message mentions, as in \"nth not supported on this type: Long\"."
  [message arguments]
  (let [mentioned (set (re-seq #"[\w.$]+" message))]
    (filter (fn [{:keys [class] :as operand}]
              (cond
                class (or (mentioned (.getName class)) (mentioned (.getSimpleName class)))
                (contains? operand :class) (or (mentioned "nil") (mentioned "null"))))
            arguments)))

(defn- passed-on
  "For a value that the callee found and gave to another function, as update does."
  [{:keys [callee refusal]}]
  (when (and refusal (not= (:by refusal) (when (var? callee) (symbol callee))))
    [(str (words/code (:by refusal)) " was called on " (nature refusal))]))

(defn in-lazy-seq
  "Says so if the marked call only realised a seq that was made elsewhere."
  [{:keys [lazy-step]}]
  (when-let [[_ maker] (some->> lazy-step (re-find #"^([^:]+):"))]
    (when (not= maker "clojure.core/lazy-seq")
      [(str "This came up while realising a lazy seq that " (words/code (symbol maker)) " made")])))

(defn at-fault
  "A sentence for each operand that has to do with e."
  [e {:keys [operands direct?] :as facts}]
  (when-not (macro-call? facts)
    (let [arguments (remove :head? operands)
          message (str (ex-message e))]
      (distinct
       (remove nil?
               (cond
                 (some :culprit? operands) (map wrong-kind (culprits facts))
                 (instance? clojure.lang.ExceptionInfo e) nil
                 (and direct? (instance? IndexOutOfBoundsException e))
                 (out-of-range (if (:count (first operands)) operands arguments))
                 (and direct? (instance? ArithmeticException e) (re-find #"zero" message))
                 (map #(stating % (:value %)) (zero-divisors arguments))
                 (or (instance? ClassCastException e) (instance? NullPointerException e))
                 (passed-on facts)
                 :else (map wrong-kind (named-in message arguments))))))))

(defn suspect
  "The form of the operand that is most likely to be why e was thrown, or nil. It is no constant."
  [e {:keys [operands direct?] :as facts}]
  (when (and operands (not (macro-call? facts)))
    (let [arguments (remove :head? operands)]
      (->> (cond
             (some :culprit? operands) (culprits facts)
             (instance? clojure.lang.ExceptionInfo e) nil
             (and direct? (instance? ArithmeticException e)) (zero-divisors arguments)
             (and direct? (instance? IndexOutOfBoundsException e)) (filter (comp integer? :value) arguments)
             (and direct? (= 1 (count arguments))) arguments
             :else (named-in (str (ex-message e)) arguments))
           (filter name-of)
           (map :form)
           (remove speaks-for-itself?)
           first))))
