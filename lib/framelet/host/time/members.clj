(ns ^:no-doc framelet.host.time.members
  "The classes of java.time share most of their members, so each is defined from maps of them."
  (:require [framelet.host.define :refer [state]]))

(defn define
  "methods, statics and fields are maps from symbols to functions. Those of fields take nothing."
  [class-name interfaces {:keys [methods statics fields]}]
  (framelet.rt/define-host-class class-name
                                 interfaces
                                 (update-keys methods str)
                                 (update-keys statics str)
                                 (update-keys fields str)))

(defn state-of
  "The state of x, which must be an instance of the class."
  [class-name x]
  (when (nil? x)
    (throw (NullPointerException. (str "Expected a " class-name ", but got nil"))))
  (state (cast (framelet.rt/host-class class-name) x)))

(def value-methods
  "For a class whose instances are equal when their states are."
  {'equals (fn [this other] (and (= (class this) (class other)) (= (state this) (state other))))
   'hashCode (fn [this] (hash (state this)))})
