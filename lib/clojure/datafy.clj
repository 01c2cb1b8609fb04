;; The front of the Datafiable and Navigable protocols, and what they do for the runtime's own types.
(ns clojure.datafy
  "Turns objects into plain data, and navigates from that data to more objects."
  (:require [clojure.core.protocols :as protocols]))

(defn datafy
  "Gives x as data, through the protocol Datafiable. Where the result is another object that takes
  metadata, that holds x under :clojure.datafy/obj and its class's name under :clojure.datafy/class."
  [x]
  (let [data (protocols/datafy x)]
    (if (and (not (identical? data x)) (instance? clojure.lang.IObj data))
      (vary-meta data assoc ::obj x ::class (symbol (.getName (class x))))
      data)))

(defn nav
  "Gives what the value v, found under k in coll, leads to, through the protocol Navigable. By
  default that is v. k is nil where coll has no keys."
  [coll k v]
  (protocols/nav coll k v))

(defn- by-name [mappings]
  (into (sorted-map) mappings))

(extend-protocol protocols/Datafiable
  Throwable
  (datafy [exception] (Throwable->map exception))

  clojure.lang.IRef
  (datafy [reference] (with-meta [@reference] (meta reference)))

  clojure.lang.Namespace
  (datafy [ns]
    (with-meta {:name (ns-name ns)
                :publics (by-name (ns-publics ns))
                :imports (by-name (ns-imports ns))
                :interns (by-name (ns-interns ns))}
               (meta ns)))

  Class
  (datafy [c]
    {:bases (not-empty (set (map (fn [base] (symbol (.getName base))) (bases c))))
     :flags (if (.isInterface c) #{:public :abstract :interface} #{:public})
     :name (symbol (.getName c))}))
