;; Responses as text, for the fronts that show text.

(ns framelet.debug.display
  (:require [clojure.string :as string]
            [framelet.base.text :refer [cut]]))

(defmulti text
  "A response as whole lines, each with its ending."
  (fn [response _colour?] (:type response)))

(def ^:private longest-summary 300)

(defn summary
  "A value on one short line. This runs none of the program's code and realises nothing."
  [value]
  (cut (framelet.rt/inert-str value 20 5) longest-summary))

(defn lines [strings]
  (string/join (map #(str % "\n") strings)))

(defn render
  "All that a front shows for a response."
  [{:keys [past-bindings remarks] :as response} colour?]
  (str (with-bindings* (if past-bindings (past-bindings) {}) text response colour?)
       (lines remarks)))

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
  (str "=> " (framelet.rt/inert-str value 100 10) "\n"))

(defn headline
  "An error's class and message, as a line."
  [error]
  (if (and (instance? clojure.lang.Compiler$CompilerException error) (ex-cause error))
    (str (ex-message error) " " (ex-message (ex-cause error)) "\n")
    (str (.getSimpleName (class error)) (some->> (ex-message error) (str ": ")) "\n")))

(defn- heading [{:keys [reason breakpoint phase]}]
  (case reason
    :error "Thrown"
    :context "Context saved"
    :interrupt "Interrupted"
    :thread "Running"
    :step (case phase :during "Back" :after "Returning" "Stepped")
    (if breakpoint (str "Breakpoint " breakpoint) "Stopped")))

(defn- rethrown? [error context]
  (when-let [first-thrown (some-> error framelet.rt.debug/error-context :place)]
    (not= (dissoc first-thrown :form) (dissoc (:place context) :form))))

(defmethod text :stop [{:keys [context error condition-error live? reason] :as stop} colour?]
  (str (some-> error headline)
       (when (instance? clojure.lang.ExceptionInfo error)
         (some->> (ex-data error) summary (format "  data: %s\n")))
       (some->> condition-error headline (str "The condition failed. "))
       (whereabouts (heading stop) context colour?)
       (some-> error framelet.rt.debug/error-advice lines)
       (when (and (= :interrupt reason) (nil? (:place context)))
         "This thread is running none of the program's code. :threads lists the others.\n")
       (when (and live? (rethrown? error context))
         "(clojure.debug/debug-repl *e) opens where it was first thrown.\n")
       (when (some-> error ex-cause framelet.rt.debug/error-context)
         "(clojure.debug/debug-repl (ex-cause *e)) opens where its cause was thrown.\n")
       (when (and live? (= :error reason))
         (if (:ended? context)
           "That thread has moved on. :bt ends with the calls that asked for its result.\n"
           "Nothing has unwound. Try :return FORM or :retry; :continue lets the error go on.\n"))))
