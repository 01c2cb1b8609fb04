;; The inspector at a prompt: a walk into a value, a page at a time.
;;
;; A session's :inspection is a list of the values walked into, innermost first. Each is
;; {:label :value :named? :size :start :page :later}: what framelet.debug.inspector says of the value,
;; the page's entries, and the entries after them.

(ns framelet.debug.commands.inspect
  (:require [clojure.string :as string]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]
            [framelet.debug.inspector :as inspector]
            [framelet.debug.session :as session]))

(def ^:private page-size 20)

(defn- turn-page [view start entries]
  (assoc view :start start :page (vec (take page-size entries)) :later (drop page-size entries)))

(defn- show! [session inspection]
  (let [{:keys [value named? size start page later]} (first inspection)]
    (swap! session assoc :inspection inspection)
    (set! *1 value)
    {:type :inspection
     :path (mapv :label (reverse inspection))
     :value value
     :named? named?
     :size size
     :start start
     :page page
     :more? (some? (seq later))}))

(defn- walk-into! [session outer label value]
  (let [{:keys [entries named? size]} (inspector/parts-on-request value)]
    (show! session (conj outer (turn-page {:label label :value value :named? named? :size size} 0 entries)))))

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
    (if-let [[key part] (nth (:entries (inspector/parts-on-request (:value (peek inspection)))) n nil)]
      (walk-into! session inspection (display/summary key) part)
      (command/refusal "There is no part " n "."))))

(defcommand :parent
  {:in command/everywhere
   :available? inspecting? :doc "Goes back to the value that holds the inspected one."}
  [session _]
  (if-let [outer (not-empty (pop (:inspection @session)))]
    (show! session outer)
    (command/refusal "This is the value that :inspect was given.")))

(defn- entry-line [named? index [key part]]
  (format "%5d  %s%s"
          index
          (if named? (str (display/summary key) " ") "")
          (display/summary part)))

(defmethod display/text :inspection [{:keys [path value named? size start page more?]} _]
  (display/lines
   (concat [(str (string/join " > " path) ": "
                 (inspector/type-name value)
                 (some->> size (str " of ")))]
           (if (seq page)
             (map (partial entry-line named?) (iterate inc start) page)
             [(str "  " (display/summary value))])
           (when (seq page)
             [(str (when more? ":more shows the next page. ")
                   ":into N goes into a part"
                   (when (next path) ", :parent back out")
                   ". *1 is this value.")]))))
