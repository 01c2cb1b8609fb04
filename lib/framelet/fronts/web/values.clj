;; Values for the page: a line of text with a handle, and the parts that the inspector lists.
;;
;; A handle holds {:value :at}, so that the value is always looked at as it was at its own step.
;; Nothing here runs the program's code or realises a lazy seq.

(ns ^:no-doc framelet.fronts.web.values
  (:require [framelet.debug.display :as display]
            [framelet.debug.inspector :as inspector]
            [framelet.record.query :as query]
            [framelet.fronts.web.shown :as shown]
            [framelet.base.text :as text]
            [framelet.base.values :refer [array?]]))

(def ^:private longest-text 20000)

(defn cut [printed]
  (text/cut printed longest-text))

(defn position [at]
  (when at
    {:thread (:thread at) :index (:index at)}))

(defn as-of
  "Like query/as-of, but at may be nil, for the present."
  [recording at f]
  (if at (query/as-of recording at f) (f)))

(defn- line
  "An exception's line starts with what matters, as most rows are too short for its usual one."
  [value]
  (let [{:keys [type message]} (when (instance? Throwable value) (into {} (:entries (inspector/parts value))))]
    (if (class? type)
      (str (.getSimpleName type) (some->> message display/summary (str " ")))
      (display/summary value))))

(defn summary [recording at value]
  (as-of recording at #(line value)))

(defn describe
  "{:text :handle :final}. :final says that the value shows its final state, and not its past."
  [recording at value]
  (as-of recording at
         (fn []
           {:text (line value)
            :handle (shown/hold! {:value value :at (position at)})
            :final (boolean (query/final-state? value))})))

(defn inspect
  "The value of a handle: its :type, :size and whole :text, and the first page of its :parts."
  [recording handle]
  (let [{:keys [value at]} (shown/held handle)
        row (fn [[label part]]
              {:label (summary recording at label) :value (describe recording at part)})]
    (as-of recording at
           (fn []
             (let [{:keys [entries size]} (inspector/parts value)]
               {:type (inspector/type-name value)
                :size (cond (string? value) (count value) (or (coll? value) (array? value)) size)
                :text (cut (if (string? value) value (display/in-full value)))
                :final (boolean (query/final-state? value))
                :parts (shown/page row entries)})))))

(defn define!
  "Interns the value of a handle, in `user` unless the name says otherwise. Gives the var's name."
  [handle name]
  (let [{:keys [value]} (shown/held handle)
        {:keys [form end]} (framelet.rt.debug/read-typed (framelet.rt.debug/typed-text "name" name 1) 0)]
    (when-not (and (symbol? form) (= end (count name)))
      (throw (ex-info (str "A var needs a symbol for its name, and " (pr-str name) " is none.") {})))
    (let [ns (create-ns (symbol (or (namespace form) "user")))]
      (str (symbol (intern ns (symbol (clojure.core/name form)) value))))))
