;; The inspector: a walk into a value, a page at a time.
;;
;; A session's :inspection is a list of the values walked into, innermost first. Each is
;; {:label :value :start :page :later}: the page's entries as [key part], and the entries after them.

(ns framelet.debug.commands.inspect
  (:require [clojure.string :as string]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]
            [framelet.base.values :refer [array?]]))

(def ^:private page-size 20)
(def ^:private characters-in-piece 72)

(defn- unkeyed [items]
  (map (fn [item] [::none item]) items))

(defn- pieces [text]
  (for [start (range 0 (count text) characters-in-piece)]
    (subs text start (min (count text) (+ start characters-in-piece)))))

(defn- error-entries [error]
  [[:message (ex-message error)] [:data (ex-data error)] [:cause (ex-cause error)]])

(defn- entries
  "The parts of a value, lazily, as [key part]."
  [value]
  (cond
    (string? value) (when (> (count value) characters-in-piece) (unkeyed (pieces value)))
    (instance? java.util.Map value) (map (juxt key val) value)
    (instance? Throwable value) (error-entries value)
    (seqable? value) (unkeyed value)
    :else (filter first (framelet.rt.debug/inert-parts value))))

(defn- turn-page [view start entries]
  (assoc view :start start :page (vec (take page-size entries)) :later (drop page-size entries)))

(defn- size [value]
  (when (or (counted? value) (string? value) (array? value))
    (count value)))

(defn- show! [session inspection]
  (let [{:keys [value start page later]} (first inspection)]
    (swap! session assoc :inspection inspection)
    (set! *1 value)
    {:type :inspection
     :path (mapv :label (reverse inspection))
     :value value
     :size (size value)
     :start start
     :page page
     :more? (some? (seq later))}))

(defn- walk-into! [session outer label value]
  (show! session (conj outer (turn-page {:label label :value value} 0 (entries value)))))

(defcommand :inspect
  {:in command/everywhere :usage "FORM" :doc "Shows a value's parts, a page at a time."}
  [session {:keys [form]}]
  (walk-into! session () (display/summary (:form form)) (session/evaluate session form)))

(defn- inspecting? [session]
  (contains? @session :inspection))

(defcommand :more
  {:in command/everywhere
   :available? inspecting? :doc "Shows the next page of the inspected value."}
  [session _]
  (let [inspection (:inspection @session)
        {:keys [start later] :as view} (peek inspection)]
    (if (seq later)
      (show! session (conj (pop inspection) (turn-page view (+ start page-size) later)))
      (command/refusal "That was the last page."))))

(defcommand :into
  {:in command/everywhere
   :available? inspecting? :usage "N" :doc "Inspects a part of the inspected value."}
  [session {:keys [n]}]
  (let [inspection (:inspection @session)]
    (if-let [[key part] (nth (entries (:value (peek inspection))) n nil)]
      (walk-into! session inspection (if (= key ::none) (str n) (display/summary key)) part)
      (command/refusal "There is no part " n "."))))

(defcommand :parent
  {:in command/everywhere
   :available? inspecting? :doc "Goes back to the value that holds the inspected one."}
  [session _]
  (if-let [outer (not-empty (pop (:inspection @session)))]
    (show! session outer)
    (command/refusal "This is the value that :inspect was given.")))

(defn- entry-line [index [key part]]
  (format "%5d  %s%s"
          index
          (if (= key ::none) "" (str (display/summary key) " "))
          (display/summary part)))

(defmethod display/text :inspection [{:keys [path value size start page more?]} _]
  (display/lines
   (concat [(str (string/join " > " path) ": "
                 (if (nil? value) "nil" (.getSimpleName (class value)))
                 (some->> size (str " of ")))]
           (if (seq page)
             (map entry-line (iterate inc start) page)
             [(str "  " (display/summary value))])
           (when (seq page)
             [(str (when more? ":more shows the next page. ")
                   ":into N goes into a part"
                   (when (next path) ", :parent back out")
                   ". *1 is this value.")]))))
