;; Values for the page: a line of text with a handle, and the parts that the inspector lists.
;;
;; A handle holds {:value :at}, so that the value is always looked at as it was at its own step. With
;; :frame and :form, it says how :origin is to be asked about the value there.
;; Nothing here runs the program's code or realises a lazy seq.

(ns ^:no-doc framelet.fronts.web.values
  (:require [clojure.string :as string]
            [framelet.debug.breakpoints :as breakpoints]
            [framelet.debug.display :as display]
            [framelet.debug.inspector :as inspector]
            [framelet.debug.traces :as traces]
            [framelet.record.query :as query]
            [framelet.fronts.web.shown :as shown]
            [framelet.base.text :as text]
            [framelet.base.values :refer [array?]]))

(def ^:private longest-text 20000)
(def ^:private longest-line 300)
(def ^:private most-frames 100)

(defn cut [printed]
  (text/cut printed longest-text))

(defn position [at]
  (when at
    {:thread (:thread at) :index (:index at)}))

(defn as-of
  "Like query/as-of, but recording or at may be nil, for the present."
  [recording at f]
  (if (and recording at) (query/as-of recording at f) (f)))

(defn- named-parts [value]
  (into {} (map vec) (:entries (inspector/parts value))))

(defn- in-short
  "What a row shows for an object whose usual text starts with its class and address. It is a list if
  it has parts, so that the limit on depth ends a cycle."
  [value]
  (let [kind #(symbol (string/lower-case (inspector/type-name value)))]
    (cond
      (or (var? value) (framelet.rt.debug/made-by-program? (class value))) value
      (instance? clojure.lang.IDeref value) (let [{:keys [status val]} (named-parts value)]
                                              (list (kind) (if (= :pending status) '<pending> val)))
      (instance? Throwable value) (list (symbol (inspector/type-name value)) (:message (named-parts value)))
      (fn? value) (symbol nil (str "#fn " (clojure.lang.Compiler/demunge (.getName (class value)))))
      :else value)))

(defn- line
  "An exception's line starts with what matters, as most rows are too short for its usual one."
  [value]
  (cond
    (instance? Throwable value) (str (inspector/type-name value)
                                     (some->> (:message (named-parts value)) display/summary (str " ")))
    @display/printers? (display/summary value)
    :else (text/cut (framelet.rt.debug/inert-str-with value 20 5 #(in-short %2)) longest-line)))

(defn summary [recording at value]
  (as-of recording at #(line value)))

(defn describe
  "{:text :handle :final}. :final says that the value shows its final state, and not its past. naming
  is the handle's :frame and :form; by default the value is the step's own."
  ([recording step value] (describe recording step value {:frame 0 :form '*value*}))
  ([recording at value naming]
   (as-of recording at
          (fn []
            {:text (line value)
             :handle (shown/hold! (assoc naming :value value :at (some-> at (select-keys [:thread :index :time]))))
             :final (boolean (and recording (query/final-state? value)))}))))

(defn- form-of-part
  "The look-up that gives a part of the value of form, or nil."
  [form value key]
  (when form
    (cond
      (map? value) (list 'get form (list 'quote key))
      (sequential? value) (list 'nth form key)
      (and (instance? clojure.lang.IDeref value) (= :val key)) (list 'deref form))))

(defn- stack-of [error]
  (for [{:keys [function file line]} (take most-frames (traces/frames error))]
    {:name function :place (when file (str file ":" line))}))

(defn inspect
  "The value of a handle: its :type, :size and whole :text, and the first page of its :parts."
  [recording handle]
  (let [{:keys [value at frame form]} (shown/held handle)
        row (fn [[key part]]
              {:label (summary recording at key)
               :value (describe recording at part {:frame frame :form (form-of-part form value key)})})]
    (as-of recording at
           (fn []
             (let [{:keys [entries size]} (inspector/parts value)]
               {:type (inspector/type-name value)
                :size (cond (string? value) (count value) (or (coll? value) (array? value)) size)
                :realized (inspector/realized-count value)
                :text (cut (if (string? value) value (display/in-full value)))
                :final (boolean (and recording (query/final-state? value)))
                :hasChanges (and (breakpoints/watchable? value) (not (instance? clojure.lang.Agent value)))
                :stack (when (instance? Throwable value) (stack-of value))
                :parts (shown/page row entries)})))))
