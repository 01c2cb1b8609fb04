;; Completion: the words that can follow a prefix at a session's prompt.

(ns framelet.debug.completion
  (:require [clojure.string :as string]
            [framelet.debug.command :as command]
            [framelet.debug.context :as context]
            [framelet.debug.session :as session]
            [framelet.base.values :refer [special-forms]]))

(defn- candidates-of [type words]
  (for [word words]
    {:candidate (str word) :type type}))

(defn- qualified-candidates [ns qualifier]
  (when-let [target (or ((ns-aliases ns) (symbol qualifier)) (find-ns (symbol qualifier)))]
    (candidates-of :var (map #(str qualifier "/" %) (keys (ns-publics target))))))

(defn- plain-candidates [session ns]
  (concat (candidates-of :local (keys (context/local-entries (session/selected-context session))))
          (candidates-of :command (map :name (command/available session)))
          (candidates-of :special-form special-forms)
          (for [[name target] (ns-map ns)]
            {:candidate (str name) :type (if (var? target) :var :class)})
          (candidates-of :var (keys (session/spare-names session)))
          (candidates-of :namespace (map #(str % "/") (concat (keys (ns-aliases ns)) (all-ns))))))

(defn candidates
  "The {:candidate :type} maps whose :candidate starts with prefix, in order."
  [session prefix]
  (let [ns ((:bindings @session) #'*ns*)
        [_ qualifier] (re-find #"^([^/]+)/" prefix)]
    (->> (if qualifier (qualified-candidates ns qualifier) (plain-candidates session ns))
         (filter #(string/starts-with? (:candidate %) prefix))
         (group-by :candidate)
         (sort-by key)
         (mapv (comp first val)))))
