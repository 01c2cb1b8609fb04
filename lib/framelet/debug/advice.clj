;; What an error report says beyond the message. debug/report/advice.c gathers the facts.
;;
;; Nothing here runs the program's code, or shows a string or a collection that it was working on.

(ns framelet.debug.advice
  (:require [clojure.string :as string]
            [framelet.debug.advice.files :as files]
            [framelet.debug.advice.names :as names]
            [framelet.debug.advice.operands :as operands]
            [framelet.debug.advice.words :as words]
            [framelet.base.values :refer [head-name]]))

;;; Arities

(defn- declared-parameters [{:keys [name] f :fn}]
  (let [[_ ns-part name-part] (re-matches #"([^/]+)/(.+)" name)
        v (some-> ns-part symbol find-ns (.findInternedVar (symbol name-part)))]
    (when (and v (identical? f (var-get v)))
      (seq (:arglists (meta v))))))

(defn- written-parameters
  "The parameter vectors of (fn name? [params] body...) or (fn name? ([params] body...) ...)."
  [form]
  (when (#{"fn" "fn*"} (head-name form))
    (let [parts (drop-while symbol? (rest form))]
      (if (vector? (first parts)) [(first parts)] (seq (map first parts))))))

(defn- blank-parameters [[fixed variadic?]]
  (cond-> (vec (repeat fixed '_)) variadic? (conj '& '_)))

(defn- arities [{:keys [name form place] :as function}]
  (when-let [lists (or (written-parameters form)
                       (declared-parameters function)
                       (seq (map blank-parameters (:arities function))))]
    [(str (words/code (symbol name)) " takes "
          (words/listing "or" (map framelet.rt.compiler/code-str lists))
          (when place (str ", at " (framelet.rt.debug/place-name place))))]))

;;; Multimethods

(def ^:private most-methods 12)

(defn- dispatch-values [e {:keys [callee]}]
  (let [multi (when (var? callee) (var-get callee))]
    (when (and (instance? clojure.lang.MultiFn multi)
               (string/starts-with? (str (ex-message e))
                                    (str "No method in multimethod '" (:name (meta callee)) "'")))
      (let [shown (sort (map words/code (keys (methods multi))))]
        [(if (empty? shown)
           "It has no methods yet. Is the namespace that defines them loaded?"
           (str "It has methods for "
                (words/listing "and" (cond-> (vec (take most-methods shown))
                                       (> (count shown) most-methods) (conj "more")))))]))))

(defn sentences
  "The advice for the exception e, most useful first."
  [e facts]
  (vec (cond
         (:note facts) [(:note facts)]
         (:unknown facts) (names/for-symbol facts)
         (:missing facts) (names/for-source (:missing facts))
         (:miscalled facts) (arities (:miscalled facts))
         (instance? ClassNotFoundException e) (names/for-class *ns* (ex-message e))
         (instance? java.io.FileNotFoundException e) (files/for-missing e)
         (instance? IllegalAccessError e) (names/for-referral e)
         :else (or (dispatch-values e facts)
                   (names/for-member e facts)
                   (concat (operands/at-fault e facts) (operands/in-lazy-seq facts))))))
