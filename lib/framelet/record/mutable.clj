;; Mutable objects other than atoms, refs, volatiles and vars. A recording has only their final state,
;; which it shares with the program. So they are labelled, and what a form does to them is undone.

(ns ^:no-doc framelet.record.mutable
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.session :as session]))

(def ^:private most-parts-searched 1000)

(defn- scalar? [value]
  (or (nil? value) (int? value) (float? value) (string? value) (ident? value) (boolean? value)))

(defn- mutable? [value]
  (let [type (class value)]
    (cond
      (coll? value) false
      (.isArray type) true
      (instance? clojure.lang.MultiFn value) (framelet.rt/ahead-of-past? value)
      (fn? value) (string/starts-with? (.getName type) "clojure.core$memoize$")
      :else (or (framelet.rt/has-mutable-fields? value)
                (some #(instance? % value)
                      [clojure.lang.ITransientCollection clojure.lang.Agent clojure.lang.IPending
                       java.util.Collection java.util.Map java.util.Iterator java.util.Random
                       java.util.regex.Matcher java.lang.Appendable java.io.Closeable])
                (string/starts-with? (.getName type) "java.util.concurrent.")))))

(defn objects-in
  "The mutable objects that a value is or holds. Of a large value, only the first parts are looked at."
  [value]
  (let [parts #(when-not (fn? %) (remove scalar? (map second (framelet.rt.debug/inert-parts %))))]
    (when-not (scalar? value)
      (filter mutable? (take most-parts-searched (tree-seq any? parts value))))))

(defn- program-var
  "The var that a symbol names, unless it is of clojure.core, as *out* is. Loads no class."
  [ns sym]
  (let [found (if-let [qualifier (some-> (namespace sym) symbol)]
                (some-> (or (get (ns-aliases ns) qualifier) (find-ns qualifier))
                        (.findInternedVar (symbol (name sym))))
                (.getMapping ns sym))]
    (when (and (var? found) (not= "clojure.core" (namespace (symbol found))))
      found)))

(defn- names-in [form]
  (distinct (filter symbol? (tree-seq coll? seq form))))

(defn- named-vars
  "The [name var] of each var that a form mentions."
  [context form]
  (let [locals (into {} (context/local-entries context))]
    (for [sym (names-in form)
          :let [found (when-not (contains? locals sym)
                        (program-var (context/namespace-of context) sym))]
          :when found]
      [sym found])))

(defn named-values
  "The [name value] of each local and var that a form mentions."
  [context form]
  (concat (keep (partial find (into {} (context/local-entries context))) (names-in form))
          (for [[sym found] (named-vars context form)] [sym @found])))

(defn remarks-on-vars
  "What to say of the vars in a form. Call it in the past in which that was evaluated."
  [context form]
  (when-not (session/definition? form)
    (vec (for [[sym found] (named-vars context form)
               :when (framelet.rt/ahead-of-past? found)]
           (str sym " had no value yet at this step, and shows the first that it got.")))))

;;; Undoing

(defn- refiller
  "A function that calls refill with the items that (read) gives now, if they have changed by then."
  [read refill]
  (let [before (read)]
    (fn []
      (let [after (read)]
        (when-not (and (= (count before) (count after)) (every? true? (map identical? before after)))
          (try
            (refill before)
            ;; A read-only view follows its collection.
            (catch UnsupportedOperationException _ nil)))))))

(defn- undoer
  "A function that gives an object its present contents again. nil for a kind that cannot be refilled."
  [object]
  (cond
    (.isArray (class object))
    (let [items (aclone object)]
      #(System/arraycopy items 0 object 0 (alength items)))

    (not (string/starts-with? (.getName (class object)) "java."))
    nil

    (or (instance? StringBuilder object) (instance? StringBuffer object))
    (let [text (str object)]
      #(doto object (.setLength 0) (.append text)))

    (instance? java.util.Map object)
    (refiller #(into [] (mapcat (juxt key val)) object)
              (fn [items]
                (.clear object)
                (doseq [[k v] (partition 2 items)] (.put object k v))))

    (instance? java.util.Collection object)
    (refiller #(into [] object) #(doto object (.clear) (.addAll %)))))

(defn- safe-to-undo?
  "Undoing would also take back what another thread of the program does meanwhile."
  [recording]
  (or (framelet.rt/recording-from-file? recording)
      (= 1 (count (framelet.rt.debug/live-threads)))))

(defn call-and-undo
  "Calls f, which evaluates form in a context of a recording. Then refills the arrays, string builders
  and Java collections among the values that form mentions."
  [recording context form f]
  (let [undoers (when (safe-to-undo? recording)
                  (into [] (comp (map second) (mapcat objects-in) (keep undoer)) (named-values context form)))]
    (try
      (f)
      (finally
        (doseq [undo undoers] (undo))))))
