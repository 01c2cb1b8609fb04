;; The text that reports a failure or an error, with its secrets masked.

(ns ^:no-doc framelet.test.report
  (:require [clojure.string :as string]
            [clojure.test :as test]
            [framelet.debug.context :as context]
            [framelet.debug.noted-calls :as calls]
            [framelet.debug.secrets :as secrets]
            [framelet.test.diff :as diff]
            [framelet.base.text :refer [cut repeated]]
            [framelet.base.values :refer [causes head-name]]))

(def ^:private most-differences 20)
(def ^:private most-causes 8)
(def ^:private longest-summary 300)
(def ^:private longest-value 5000)
(def ^:private excerpt-margin 30)

;;; Text

(defn masked
  "What a test printed, without the secrets that the program's vars and its environment hold."
  [text]
  (secrets/mask-text (secrets/gather [(secrets/in-vars)] false) text))

(defn masked-source [text]
  (secrets/mask-text (secrets/gather [] false) text))

;;; Values

(defn- summary
  "A value on one short line, inertly. key is the name that it stands under, or nil."
  [secrets key value]
  (cut (secrets/show secrets (secrets/conceal secrets key value) 20 5) longest-summary))

(defn- without-own-colours
  "A library's mismatch, such as matcher-combinators', prints itself in colour by its :type."
  [value text]
  (if (and (framelet.rt/plain-map? (meta value)) (:type (meta value)))
    (string/trimr (string/replace text #"\e\[[\d;]*m" ""))
    text))

(defn- printed
  "A value that the assertion compared. Like clojure.test, this uses print methods and realises it."
  [secrets value]
  (let [{text :value} (when-not (instance? Throwable value)
                        (try
                          (binding [*print-length* 100 *print-level* 12 *print-readably* true]
                            {:value (framelet.rt.debug/pr-str-with value (partial secrets/conceal secrets))})
                          (catch Throwable _ nil)))]
    (cut (if text (secrets/mask-text secrets (without-own-colours value text)) (secrets/show secrets value 100 12))
         longest-value)))

(defn- section [heading lines]
  (when (seq lines)
    (cons (str heading ":") (map #(str "  " %) lines))))

;;; The diff

(defn- compared
  "The expected and the actual value of a failed =, or of a custom check of two collections."
  [{:keys [expected actual]}]
  (cond
    (and (= "not" (head-name actual)) (= "=" (head-name (second actual))))
    (let [[wanted & others] (rest (second actual))]
      (first (for [other others :when (not= wanted other)] [wanted other])))

    (and (coll? expected) (coll? actual) (not (seq? expected))) [expected actual]))

(defn- marked-strings
  "For two long strings, lines that show the part where they first differ. Else nil."
  [secrets {:keys [path expected actual]}]
  (let [[wanted found :as both] (map #(secrets/conceal secrets (peek path) %) [expected actual])]
    (when (and (every? string? both) (not= wanted found) (some #(> (count %) (* 2 excerpt-margin)) both))
      (let [index (count (take-while true? (map = wanted found)))
            start (max 0 (- index excerpt-margin))
            excerpt (fn [text end]
                      (str (when (pos? start) "...")
                           (framelet.rt/inert-str (subs text start (min end (count text))) 1 1)))
            shown #(str (excerpt % (+ index excerpt-margin)) (when (> (count %) (+ index excerpt-margin)) "..."))]
        [(str (when (seq path) (str (summary secrets nil path) " ")) "the strings differ at index " index)
         (str "  expected " (shown wanted))
         (str "       got " (shown found))
         (str "           " (repeated (dec (count (excerpt wanted index))) " ") "^")]))))

(defn- difference-line [secrets {:keys [path expected actual] :as difference}]
  (let [[wanted found] (map #(summary secrets (peek path) %) [expected actual])
        class-note (fn [value]
                     (when (and (= wanted found) (not= (class expected) (class actual)))
                       (str " (" (pr-str (class value)) ")")))]
    (str (when (seq path) (str (summary secrets nil path) " "))
         (cond
           (not (contains? difference :actual)) (str "missing " wanted)
           (not (contains? difference :expected)) (str "unexpected " found)
           :else (str "expected " wanted (class-note expected) ", got " found (class-note actual))))))

(defn- differences [secrets event]
  (let [opaque? (fn [key value] (not (identical? value (secrets/conceal secrets key value))))]
    ;; A seq may throw where the assertion did not reach. The rest of the report still stands.
    (try
      (when-let [[expected actual] (compared event)]
        (vec (diff/differences opaque? [] expected actual)))
      (catch Throwable _ nil))))

(defn- diff-lines [secrets event]
  (let [[shown more] (split-at most-differences (differences secrets event))]
    (section "diff" (concat (mapcat #(or (marked-strings secrets %) [(difference-line secrets %)]) shown)
                            (when (seq more) [(str "and " (count more) " more")])))))

;;; Calls and locals

(defn- call-lines [secrets noted]
  (section "calls"
           (distinct (for [{:keys [form value times]} noted]
                       (str (cut (secrets/mask-text secrets (framelet.rt.compiler/code-str form)) longest-summary)
                            (if (symbol? form) " = " " => ")
                            (summary secrets (when (symbol? form) form) value)
                            (when (> times 1) (str "  (the last of " times ")")))))))

(defn- local-lines [secrets heading context]
  (section heading (for [[local value] (context/local-entries context)]
                     (str (name local) " = " (summary secrets local value)))))

(defn- thrown-local-lines [secrets thrown-in]
  (mapcat (fn [{:keys [function place] :as context}]
            (local-lines secrets
                         (str "locals" (some->> function (str " in ")) " at " (framelet.rt.debug/place-name place))
                         context))
          thrown-in))

;;; The whole report

(defn- runners-own?
  "The functions and writers that the runner binds reach all results so far, which need no search."
  [[v _]]
  (or (#{#'*out* #'*err*} v) (identical? (.ns v) (.ns #'test/report))))

(defn- find-secrets [{:keys [expected actual message]} contexts noted]
  ;; Realised first, so that the search sees all that will be printed.
  (run! #(printed nil %) [expected actual])
  (secrets/gather (concat [expected actual message (secrets/in-vars)]
                          (for [{:keys [form value]} noted]
                            {(or (framelet.rt.compiler/looked-up-key form) form) value})
                          (for [call (mapcat context/calls contexts)]
                            [(:lexical-frames call) (into {} (remove runners-own?) (:bindings call))]))
                  false))

(defn- outcome-lines [secrets {:keys [expected actual]} error]
  (if error
    (concat (when (some? expected) [(str "expected: " (printed secrets expected))])
            [(string/trimr (secrets/mask-text secrets (framelet.rt.debug/error-report error false)))])
    [(str "expected: " (printed secrets expected))
     (str "  actual: " (printed secrets actual))]))

(defn- message-text [secrets message]
  (if (string? message)
    (secrets/mask-text secrets message)
    (some->> message (printed secrets))))

(defn- test-body
  "Among the calls that threw an error outside any assertion, the innermost of the test's own."
  [thrown-in]
  (when-let [v (first test/*testing-vars*)]
    (first (filter #(string/starts-with? (str (:function %)) (str (symbol v) "/"))
                   (mapcat context/calls thrown-in)))))

(defn problem
  "Describes an event of type :fail or :error as {:type :class :message :text :details :same}. :details is
  the part of the text that clojure.test would not print, and errors with an equal :same are one error.
  here is the context of the assertion, or nil. subject is what the heading says that it happened in."
  [{:keys [type actual] :as event} here subject]
  (let [error (when (and (= :error type) (instance? Throwable actual)) actual)
        thrown-in (keep framelet.rt.debug/error-context (causes error most-causes))
        noted (when here (calls/noted))
        secrets (find-secrets event (remove nil? (cons here thrown-in)) noted)
        labels (when (seq test/*testing-contexts*) (test/testing-contexts-str))
        message (message-text secrets (:message event))
        own (if (and error (nil? (:expected event)) (not (:smallest-input event))) (test-body thrown-in) here)
        same-call? #(= (:depth %) (:depth own))
        details (concat (when-not error (diff-lines secrets event))
                        (section "smallest input" (map #(printed secrets %) (:smallest-input event)))
                        (call-lines secrets noted)
                        (thrown-local-lines secrets thrown-in)
                        (when-not (some same-call? thrown-in) (local-lines secrets "locals" own)))
        lines (concat [(str (if (= :fail type) "FAIL" "ERROR") " in " subject)]
                      (remove nil? [(message-text secrets labels) message])
                      (outcome-lines secrets event error)
                      details)]
    {:type type
     :class (some-> error class .getName)
     :message (or (some->> error ex-message (message-text secrets))
                  message
                  (printed secrets (:expected event)))
     :details (string/join "\n" details)
     :same (when-let [place (some-> error framelet.rt.debug/error-place)]
             (str (hash [(.getName (class error)) (mapv ex-message (causes error most-causes))])
                  (framelet.rt.debug/place-name place)))
     :text (framelet.rt/harmless-text (string/join "\n" lines) false)}))
