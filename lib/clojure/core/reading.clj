;; The part of clojure.core that steers the reader, and the instants that #inst stands for.
(in-ns 'clojure.core)

(def ^:dynamic *read-eval*
  "Whether the reader may run #= forms and make records and other objects from their literals.
  While it is :unknown, all reading fails. Even when false it does not make reading safe for text
  that you do not trust: use clojure.edn for that."
  true)

(def ^:dynamic *suppress-read*
  "While true, the reader leaves tagged literals as data and calls no data reader."
  nil)

(def ^:dynamic *reader-resolver*
  "nil, or a clojure.lang.LispReader$Resolver that the reader asks about names in place of *ns*."
  nil)

(defn- read-inst [text]
  ((requiring-resolve 'clojure.instant/read-instant-date) text))

(defn- read-uuid [text]
  (if (string? text)
    (java.util.UUID/fromString text)
    (throw (IllegalArgumentException. "#uuid data reader expected string"))))

(def default-data-readers
  "The data readers that are always there, for #inst and #uuid. *data-readers* comes before it."
  {'inst #'read-inst
   'uuid #'read-uuid})

(def ^:dynamic *data-readers*
  "A map from tag to the function that makes a value of the form after that tag. At first it is
  the files data_readers.clj and data_readers.cljc at the top of each part of the classpath, merged:
  each has a map from tag to the full name of a var, whose namespace you must load yourself."
  (framelet.rt/classpath-data-readers))

(def ^:dynamic *default-data-reader-fn*
  "A function of a tag and a form, called when the tag has no data reader. If nil, that is an error."
  nil)

(declare inst-ms*)

;; This is defprotocol and extend by hand: those would run at every start.
(def Inst
  "The protocol of values that stand for an instant in time."
  (assoc (make-protocol (var Inst)
                        (deftype* nil clojure.core.Inst [inst-ms*] :interface [])
                        nil
                        '{:inst-ms* {:tag nil :name inst-ms* :arglists ([inst]) :doc nil}})
         :impls {java.util.Date {:inst-ms* #(.getTime %)}}))

(def ^{:arglists '([inst]) :protocol (var Inst)} inst-ms*
  "The function of the protocol Inst. Call inst-ms."
  (framelet.rt/protocol-fn (var Inst) 'clojure.core/inst-ms*))

(defn inst-ms
  "Gives an instant as the milliseconds since 1970 began in UTC."
  [inst]
  (inst-ms* inst))

(defn inst?
  "Whether x is an instant, such as a Date or an Instant: whether it satisfies Inst."
  [x]
  (satisfies? Inst x))

;;; The compiler calls these two once clojure.spec has begun to load.

(defn- check-macro-call [macro arguments]
  (let [check (ns-resolve 'clojure.spec.alpha 'macroexpand-check)]
    (when (and check (bound? check) (not= "true" (System/getProperty "clojure.spec.skip-macros")))
      (check macro arguments))))

(defn- load-core-specs []
  (require 'clojure.core.specs.alpha))
