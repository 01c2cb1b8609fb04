;; Vars that are private in JVM Clojure, or public there by accident, and that libraries use all the
;; same: core.rrb-vector those of vector-of, and sci the rest.
(in-ns 'clojure.core)

(defn- array-manager [new-array convert]
  (reify clojure.core.ArrayManager
    (array [_ size] (new-array size))
    (alength [_ array] (alength array))
    (aclone [_ array] (aclone array))
    (aget [_ array index] (aget array index))
    (aset [_ array index item] (aset array index (convert item)))))

(defmacro ^:private mk-am
  "An ArrayManager from the functions that are called t and t-array where it is used."
  [t]
  `(#'array-manager ~(symbol (str t "-array")) ~t))

(def ^:private ams
  (into {} (map (fn [[type cast-name]]
                  [type (array-manager @(ns-resolve 'clojure.core (symbol (str cast-name "-array")))
                                       @(ns-resolve 'clojure.core cast-name))]))
        primitive-casts))

(defn ->VecNode
  "Makes a node of the tree that a vector-of shows as its field `root`."
  [edit arr]
  (clojure.core.VecNode. edit arr))

(def EMPTY-NODE
  "The field `root` of a vector-of that has at most 32 items."
  (->VecNode nil (object-array 32)))

(defn ->ArrayChunk
  "Makes a chunk of the items from off to end of an array, which the ArrayManager am reads."
  [am arr off end]
  (clojure.lang.Reflector/invokeConstructor (Class/forName "clojure.core.ArrayChunk")
                                            (object-array [am arr off end])))

(defn ->Vec
  "Throws: this constructor needs a JVM. Use vector-of."
  [am cnt shift root tail _meta]
  (needs-jvm "->Vec"))

(defn ->VecSeq
  "Throws: this constructor needs a JVM. Use seq on a vector-of."
  [am vec anode i offset _meta]
  (needs-jvm "->VecSeq"))

(def ^:private system-newline "\n")

(defn- imap-cons
  "What conj does for a map, by way of assoc alone. A type that is a map calls it from its own cons."
  [target addition]
  (reduce-kv assoc target (conj {} addition)))
