;; The vars that have been defined at a prompt. They stay so in the past of a recording, where every
;; other var has the root that it had then.

(ns framelet.debug.definitions)

(def ^:private defined
  "From a var to {:root :time :in-recording?}: what it was given, and when, by the recorder's clock."
  (atom {}))

(defn- roots-in [ns]
  (into {} (for [v (vals (framelet.rt.debug/own-mappings ns))
                 :when (and (var? v) (identical? ns (.ns v)))]
             [v (framelet.rt.debug/loaded-root v)])))

(defn noting
  "Calls f, which evaluates a definition in *ns* and in the present, and notes the vars that it changes."
  [in-recording? f]
  (let [ns *ns*
        before (roots-in ns)
        value (f)
        time (framelet.rt.debug/change-clock)]
    (swap! defined into (for [[v root] (roots-in ns)
                              :when (not (identical? root (before v root)))]
                          [v {:root root :time time :in-recording? in-recording?}]))
    value))

(defn roots
  "A map from var to root, for the definitions that counts? holds for."
  [counts?]
  (into {} (for [[v definition] @defined :when (counts? definition)]
             [v (:root definition)])))
