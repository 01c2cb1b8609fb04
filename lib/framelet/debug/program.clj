;; What a saved file keeps of the program besides its values: the names that some namespaces give to
;; code, and the ways in which the program has extended the library.
;;
;; It is the map {:namespaces :methods :implementations :derivations}. Saving a var saves its value,
;; and so whatever that reaches.

(ns framelet.debug.program
  (:require [framelet.base.values :refer [protocol?]]))

(defn travels?
  "Whether a var means anything in another process: those of framelet's own tools do not."
  [v]
  (not (framelet.rt.debug/tool-namespace? (.ns v))))

(defn- multimethod? [x]
  (instance? clojure.lang.MultiFn x))

;;; Saving

(defn- code?
  "Whether a mapping's target is always saved. A var of data is saved only if something reaches it."
  [target]
  (or (class? target)
      (and (var? target)
           (or (framelet.rt.debug/library-namespace? (.ns target))
               ((some-fn fn? multimethod? protocol?) (framelet.rt.debug/loaded-root target))))))

(defn- describe-namespace [ns]
  {:ns ns
   :aliases (into {} (ns-aliases ns))
   :mappings (into {} (filter (comp code? val)) (framelet.rt.debug/own-mappings ns))})

(defn- library-roots
  "The [var root] of each var of the library that is in use."
  []
  (for [ns (all-ns)
        :when (framelet.rt.debug/library-namespace? ns)
        v (vals (framelet.rt.debug/own-mappings ns))
        :when (and (var? v) (identical? ns (.ns v)) (travels? v))]
    [v (framelet.rt.debug/loaded-root v)]))

(defn- own-key?
  "Whether extending the library for this key leaves what it does for its own types alone."
  [key]
  (or (keyword? key) (framelet.rt.debug/made-by-program? key)))

(defn describe
  "What to save for the namespaces of these names."
  [ns-names]
  (let [roots (library-roots)]
    {:namespaces (into []
                       (comp (distinct)
                             (keep find-ns)
                             (remove framelet.rt.debug/library-namespace?)
                             (map describe-namespace))
                       ns-names)
     :methods (vec (for [[v root] roots
                         :when (multimethod? root)
                         [key method] (methods root)
                         :when (and (own-key? key) (some framelet.rt.debug/made-by-program? [key method]))]
                     [v key method]))
     :implementations (vec (for [[v root] roots
                                 :when (protocol? root)
                                 [type functions] (:impls root)
                                 :when (own-key? type)]
                             [v type functions]))
     :derivations (vec (for [[child parents] (:parents @#'clojure.core/global-hierarchy)
                             parent parents]
                         [child parent]))}))

;;; Opening

(defn plain-vector-of?
  "Whether x is a vector, and not of a type of the program's, whose items are all valid?."
  [valid? x]
  (and (instance? clojure.lang.PersistentVector x) (every? valid? x)))

(defn- names? [x]
  (and (framelet.rt/plain-map? x) (every? simple-symbol? (keys x))))

(defn- namespace? [x]
  (instance? clojure.lang.Namespace x))

(defn valid?
  "Whether what a file gives can be handed to install!. Runs none of its code."
  [program]
  (let [rows? (partial plain-vector-of? (partial plain-vector-of? any?))]
    (and (framelet.rt/plain-map? program)
         (plain-vector-of? #(and (framelet.rt/plain-map? %)
                                 (namespace? (:ns %))
                                 (names? (:aliases %))
                                 (names? (:mappings %)))
                           (:namespaces program))
         (every? #(rows? (% program)) [:methods :implementations :derivations]))))

(defn- install-namespace! [{:keys [ns aliases mappings]}]
  (doseq [[name target] aliases
          :when (and (namespace? target) (not (contains? (ns-aliases ns) name)))]
    (binding [*ns* ns] (alias name target)))
  (doseq [[name target] mappings
          :let [known (get (framelet.rt.debug/own-mappings ns) name)]
          :when (and (or (var? target) (class? target))
                     (or (nil? known) (framelet.rt.debug/made-by-file? known)))]
    (framelet.rt.debug/map-name! ns name target)))

(defn- library-root [v]
  (when (and (var? v) (.ns v) (travels? v))
    @v))

(defn install!
  "Adds to this process what it lacks of a saved program, and replaces nothing of its own."
  [program]
  (run! install-namespace! (remove (comp framelet.rt.debug/library-namespace? :ns) (:namespaces program)))
  (doseq [[v key method] (:methods program)
          :let [multi (library-root v)]
          :when (and (multimethod? multi) (own-key? key) (ifn? method)
                     (not (contains? (methods multi) key)))]
    (.addMethod multi key method))
  (doseq [[v type functions] (:implementations program)
          :when (and (protocol? (library-root v)) (class? type) (own-key? type)
                     (not (contains? (:impls @v) type)))]
    (alter-var-root v assoc-in [:impls type] functions))
  (doseq [[child parent] (:derivations program)
          :when (and ((some-fn class? qualified-ident?) child) (qualified-ident? parent)
                     (not (isa? child parent))
                     (not (isa? parent child)))]
    (derive child parent)))
