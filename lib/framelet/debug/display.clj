;; Responses as text, for the fronts that show text.

(ns framelet.debug.display
  (:require [clojure.string :as string]
            [framelet.base.text :refer [cut]]))

(defmulti text
  "A response as whole lines, each with its ending."
  (fn [response _colour?] (:type response)))

(def ^:private longest-summary 300)

(def printers?
  "An atom of whether displays use the print methods that the program has defined."
  (atom false))

(defn- own-printer? [value]
  (let [type (type value)]
    (and (or (keyword? type) (framelet.rt.debug/made-by-program? type))
         (some-> (get-method print-method type) framelet.rt.host/function-place))))

(defn- by-own-printer
  "A symbol that prints as the program would print the value; the value itself if that fails."
  [value length level]
  (try
    (binding [*print-length* length *print-level* level]
      (symbol nil (framelet.rt.debug/call-without-stops #(pr-str value))))
    (catch Exception _ value)))

(defn within-limits
  "A value as text, with so many items in each collection and so many levels. Unless printers? is
  set, this runs none of the program's code and realises nothing."
  [value length level]
  (if @printers?
    (framelet.rt.debug/inert-str-with value length level
                                      (fn [_ part]
                                        (cond-> part (own-printer? part) (by-own-printer length level))))
    (framelet.rt/inert-str value length level)))

(defn summary
  "A value on one short line."
  [value]
  (cut (within-limits value 20 5) longest-summary))

(defn in-full
  "A value that has a line to itself."
  [value]
  (within-limits value 100 10))

(defn brief
  "A value in about so many characters. It loses depth, and then items, so that its shape still shows."
  [value width]
  (let [texts (map (fn [[length level]] (within-limits value length level))
                   (list [20 5] [10 3] [6 2] [6 1] [3 1] [2 1] [1 1]))]
    (or (first (filter #(<= (count %) width) texts))
        (cut (last texts) width))))

(defn lines [strings]
  (string/join (map #(str % "\n") strings)))

(defn render
  "All that a front shows for a response."
  [{:keys [past-bindings remarks] :as response} colour?]
  (-> (str (with-bindings* (if past-bindings (past-bindings) {}) text response colour?) (lines remarks))
      (framelet.rt/harmless-text colour?)))

(defn columns
  "Lines of two columns, from pairs of strings."
  [pairs]
  (let [width (reduce max 1 (map (comp count first) pairs))]
    (lines (for [[left right] pairs]
             (format (str "%-" width "s  %s") left right)))))

(defn function-name [context]
  (or (:function context) "top level"))

(defn whereabouts
  "A heading that ends with the context's function and place, and then its marked source."
  [heading {:keys [function place]} colour?]
  (str heading
       (when function (str " in " function))
       (when place (str " at " (framelet.rt.debug/place-name place)))
       "\n"
       (framelet.rt.debug/place-excerpt place colour?)))

(defmethod text :value [{:keys [printed]} _]
  (str printed "\n"))

(defmethod text :error [{:keys [error]} colour?]
  (framelet.rt.debug/error-report error colour?))

(defmethod text :aborted [{:keys [reason]} _]
  (if (= reason :interrupt) "Interrupted.\n" "Abandoned.\n"))

(defmethod text :refusal [{:keys [message]} _]
  (str message "\n"))

(defmethod text :resume [_ _]
  "")

(defmethod text :stepped [{:keys [value]} _]
  (str "=> " (in-full value) "\n"))

(defn error-line
  "An error's class and message."
  [error]
  (if (and (instance? clojure.lang.Compiler$CompilerException error) (ex-cause error))
    (str (ex-message error) " " (ex-message (ex-cause error)))
    (str (.getSimpleName (class error)) (some->> (ex-message error) (str ": ")))))

(defn headline [error]
  (str (error-line error) "\n"))

(defn change-line
  "What a watch has seen."
  [target {:keys [before after]}]
  (str target " changed from " (brief before 100) " to " (brief after 100) "\n"))

(defn- heading [{:keys [reason breakpoint phase]}]
  (case reason
    :error "Thrown"
    :context "Context saved"
    :interrupt "Interrupted"
    :thread "Running"
    :step (case phase :during "Back" :after "Returning" "Stepped")
    (if breakpoint (str "Breakpoint " breakpoint) "Stopped")))

(defn rethrown?
  "Whether the error was first thrown somewhere else."
  [error context]
  (when-let [first-thrown (some-> error framelet.rt.debug/error-context :place)]
    (not= (dissoc first-thrown :form) (dissoc (:place context) :form))))

(defmethod text :stop [{:keys [context error condition-error live? reason change watched offers] :as stop} colour?]
  (str (some-> error headline)
       (when (instance? clojure.lang.ExceptionInfo error)
         (some->> (ex-data error) summary (format "  data: %s\n")))
       (some->> condition-error headline (str "The condition failed. "))
       (whereabouts (heading stop) context colour?)
       (some->> change (change-line watched))
       (some-> error framelet.rt.debug/error-advice lines)
       (when (and (= :interrupt reason) (nil? (:place context)))
         "This thread is running none of the program's code. :threads lists the others.\n")
       (cond
         (and live? (rethrown? error context)) ":cause selects where it was first thrown.\n"
         (some-> error ex-cause framelet.rt.debug/error-context) ":cause selects where its cause was thrown.\n")
       (lines offers)
       (when (and live? (= :error reason))
         (if (:ended? context)
           "That thread has moved on. :bt ends with the calls that asked for its result.\n"
           "Nothing has unwound. Try :return FORM or :retry; :continue lets the error go on.\n"))))
