;; Breakpoints of every kind, for every front. debug/control/breakpoints.c keeps the table.
;;
;; A breakpoint is a map. These say what it waits for:
;;
;;   :kind       :place, :watch or :catch
;;   :target     as text: ns/fn, FILE:LINE or FILE:LINE:COLUMN; the reference; the exception's class
;;   :reference  of a watch: the atom, ref, agent, volatile or var
;;   :loading?   the line of a definition stands for the definition itself, and not for its calls
;;
;; These, all optional, say what it does at each arrival, in this order:
;;
;;   :holds?     a predicate of the context there; with :condition, its text
;;   :hits       {:operator :count}, which the number of arrivals that held must satisfy
;;   :message    a function of the context that gives a line to print in place of stopping; with
;;               :log, its text, and :print, which takes the line
;;   :around     a function that is given all that work as a function, and says whether to stop
;;
;; At a watch or a catch, the context has the new value or the exception as the local *value*.
;; The table adds :id and :stops, and to one that has found code a :place, and maybe a :function.

(ns framelet.debug.breakpoints
  (:require [framelet.debug.context :as context]))

(defn parse-hits
  "The :hits that a text such as \">= 3\" or \"%2\" stands for, or nil. A bare number has this operator."
  [text default-operator]
  (when-let [[_ operator digits] (some->> text (re-matches #"(==?|[<>]=?|%)?\s*0*([1-9]\d{0,17})"))]
    {:operator (or operator default-operator) :count (parse-long digits)}))

(defn hit?
  "Whether an arrival of this number, counted from 1, satisfies a breakpoint's :hits."
  [{:keys [operator count]} arrival]
  (case operator
    ("=" "==") (= arrival count)
    ">" (> arrival count)
    ">=" (>= arrival count)
    "<" (< arrival count)
    "<=" (<= arrival count)
    "%" (zero? (rem arrival count))))

(defn- arrival-test
  "What the runtime calls at each arrival, and which says whether to stop."
  [{:keys [holds? hits message print around] :or {around #(%)}}]
  (let [arrivals (atom 0)
        arrive (fn [context]
                 (when (and (or (nil? holds?) (holds? context))
                            (or (nil? hits) (hit? hits (swap! arrivals inc))))
                   (or (nil? message) (do (print (message context)) false))))]
    (fn
      ([context] (around #(arrive context)))
      ([context value] (around #(arrive (context/with-value (or context (context/without-locals nil)) value)))))))

(defn add!
  "Sets a breakpoint, and gives it as `all` does."
  [breakpoint]
  (framelet.rt.debug/add-breakpoint!
   (cond-> breakpoint
     (some breakpoint [:holds? :hits :message :around]) (assoc :test (arrival-test breakpoint)))))

(defn all
  "A vector of the breakpoints, in the order of their numbers."
  []
  (framelet.rt.debug/breakpoints))

(defn delete!
  "Tells whether there was one of this number."
  [id]
  (framelet.rt.debug/delete-breakpoint! id))

(defn numbered [id]
  (first (filter #(= id (:id %)) (all))))

(defn stopping
  "The breakpoints that can stop a thread, which logpoints do not."
  []
  (remove :message (all)))

(defn watchable? [x]
  (or (instance? clojure.lang.IRef x) (volatile? x)))
