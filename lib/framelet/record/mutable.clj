;; Mutable objects other than atoms, refs, volatiles and vars. A recording has only their final state,
;; which it shares with the program. So they are labelled, and code that is evaluated in the past gets
;; copies of them: see debug/record/copies.h.

(ns ^:no-doc framelet.record.mutable
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]))

(def ^:private most-parts-searched 1000)

;;; What can change

(defn- natures
  "Each nature with the classes that have it. The first row that fits a class counts."
  []
  [[:fixed [Throwable Class String Number clojure.lang.Named clojure.lang.Var clojure.lang.Namespace
            clojure.lang.MultiFn]]
   [:mutable [java.io.StringWriter java.io.StringReader java.io.CharArrayWriter java.io.CharArrayReader
              java.io.ByteArrayInputStream java.io.ByteArrayOutputStream clojure.lang.Delay]]
   [:copied [java.util.Date]]
   [:holder [clojure.lang.IPersistentCollection clojure.lang.Reduced clojure.lang.ArrayChunk
             clojure.core.Eduction java.util.Optional]]
   [:awaited [java.util.concurrent.Future clojure.lang.IPending]]
   [:outside [java.lang.AutoCloseable Thread ThreadLocal java.security.MessageDigest java.util.concurrent.Executor
              java.util.concurrent.BlockingQueue java.util.concurrent.CountDownLatch java.util.concurrent.CyclicBarrier
              java.util.concurrent.Semaphore java.util.concurrent.locks.Lock java.util.concurrent.locks.ReadWriteLock
              java.util.concurrent.locks.Condition]]
   [:mutable [clojure.lang.ITransientCollection clojure.lang.Agent clojure.lang.ChunkBuffer java.lang.Appendable
              java.nio.Buffer java.util.Collection java.util.Map java.util.Map$Entry java.util.Iterator
              java.util.Random java.util.Calendar java.util.regex.Matcher]]])

(defn- atomics []
  [java.util.concurrent.atomic.AtomicReference java.util.concurrent.atomic.AtomicBoolean
   java.util.concurrent.atomic.AtomicInteger java.util.concurrent.atomic.AtomicLong
   java.util.concurrent.atomic.AtomicReferenceArray])

(defn- foreign-nature
  "An object that lives in a JVM cannot be copied, and nothing tells for sure whether it can change."
  [type]
  (let [fits? (fn [classes] (some #(.isAssignableFrom % type) classes))]
    (cond
      (fits? [Throwable Number Enum java.time.temporal.TemporalAccessor java.time.temporal.TemporalAmount]) :fixed
      (some (fn [[nature classes]] (and (#{:mutable :outside :awaited} nature) (fits? classes))) (natures)) :outside
      :else :shared)))

(defn nature
  "What a class's instances are:

    :fixed    they never change
    :holder   the same, but they may hold what does, as a defined type's fields may
    :mutable  they change, and can be copied
    :copied   the same, but programs use them as values
    :awaited  they change once
    :outside  their state is not in the heap
    :shared   nothing is known of them"
  [type]
  (let [fits? (fn [classes] (some #(.isAssignableFrom % type) classes))]
    (cond
      (framelet.rt.record/foreign-class? type) (foreign-nature type)
      (or (.isArray type) (fits? (atomics))) :mutable
      (framelet.rt.record/defined-class? type) (if (framelet.rt/has-mutable-fields? type) :mutable :holder)
      :else (or (some (fn [[nature classes]] (when (fits? classes) nature)) (natures)) :fixed))))

(def ^:private known-nature (memoize nature))

(defn- scalar? [value]
  (or (nil? value) (int? value) (float? value) (string? value) (ident? value) (boolean? value)))

(defn- mutable? [value]
  (if (instance? clojure.lang.MultiFn value)
    (framelet.rt.record/ahead-of-past? value)
    (not (#{:fixed :holder :copied} (known-nature (class value))))))

(defn shows-final-state?
  "Whether a display of the value has a mutable object. It looks at about as many parts as one shows."
  [value]
  (let [parts #(when-not (fn? %) (remove scalar? (map second (framelet.rt.debug/inert-parts %))))]
    (and (not (scalar? value))
         (boolean (some mutable? (take most-parts-searched (tree-seq any? parts value)))))))

;;; Evaluating

(defn names-in [form]
  (into #{} (filter symbol?) (tree-seq coll? seq form)))

(defn isolated
  "Calls f with a context in whose locals and bindings nothing of the program's can be changed. Only the
  locals that satisfy used? are made so. Call it in a past."
  [context used? f]
  (let [admit (fn [wanted? entries]
                (reduce-kv #(cond-> %1 (wanted? %2) (assoc %2 (framelet.rt.record/admit %2 %3))) entries entries))
        programs? #(not (some-> (.ns %) framelet.rt.debug/library-namespace?))
        bound (into {} (filter (comp programs? key)) (:bindings context))]
    (framelet.rt.record/admit nil nil)
    (with-bindings* (admit any? bound)
      f
      (update context :lexical-frames (partial mapv #(admit (some-fn used? #{'%}) %))))))

;;; Labels

(defn- program-var
  "The var that a symbol names, unless it is of clojure.core, as *out* is. Loads no class."
  [ns sym]
  (let [found (if-let [qualifier (some-> (namespace sym) symbol)]
                (some-> (or (get (ns-aliases ns) qualifier) (find-ns qualifier))
                        (.findInternedVar (symbol (name sym))))
                (.getMapping ns sym))]
    (when (and (var? found) (not= "clojure.core" (namespace (symbol found))))
      found)))

(defn- named-vars [context form]
  (keep (partial program-var (context/namespace-of context))
        (apply disj (names-in form) (map key (context/local-entries context)))))

(defn- kind-of [reference]
  (str (if (instance? clojure.lang.Atom reference) "an " "a ")
       (string/lower-case (.getSimpleName (class reference)))))

(defn- source-name [context source]
  (cond
    (or (symbol? source) (string? source)) source
    (var? source) (if (identical? (.ns source) (context/namespace-of context)) (.sym source) (symbol source))
    :else (str "What " (kind-of source) " holds")))

(defn final-state-remark [name]
  (str name " shows the final state of a mutable object, not what that held at this step."))

(defn remarks
  "What to say of all that has been evaluated in this past, in a context. form is the one that was
  typed, or nil."
  [context form]
  (let [{:keys [final final-parts withheld ahead read-ref? realized?]} (framelet.rt.record/past-notes)
        names #(distinct (map (partial source-name context) %))]
    (vec (concat
          (map final-state-remark (names final))
          (for [name (distinct (map #(if (var? %) (source-name context %) (kind-of %)) final-parts))]
            (str "This used the final metadata, watches or validator of " name ", not those of this step."))
          (for [name (names withheld)]
            (str name " holds a stream, a thread or the like, which the past may not use: "
                 "a placeholder stands for it."))
          (for [name (names (concat ahead (filter framelet.rt.record/ahead-of-past? (named-vars context form))))]
            (str name " had no value yet at this step, and shows the first that it got."))
          (when realized?
            ["This went further into a lazy seq than the program did. Those items were made with this step's state."])
          (when (and read-ref? (:in-transaction? context))
            ["This step is inside a transaction. Refs show what was committed, without that one's own changes."])))))
