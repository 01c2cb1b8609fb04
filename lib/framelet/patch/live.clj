;; Bringing loaded code from one text of its source to another, by evaluating the forms that differ.

(ns framelet.patch.live
  (:require [framelet.patch.forms :as forms]
            [framelet.patch.rollback :as rollback]))

(defn- pair-off
  "Gives each of the forms :twin, the first of the others with its namespace and tokens that no
  earlier form has taken; nil if there is none."
  [forms others]
  (let [identify (juxt :ns :tokens)]
    (first (reduce (fn [[paired free] form]
                     [(conj paired (assoc form :twin (first (free (identify form)))))
                      (update free (identify form) next)])
                   [[] (group-by identify others)]
                   forms))))

(defn- to-evaluate
  "The forms that changed. The library was compiled ahead, so there a changed macro takes effect
  only if the forms that use it are evaluated too."
  [paired library?]
  (first (reduce (fn [[chosen macros] form]
                   (if (or (nil? (:twin form)) (some #(forms/mentions? form %) macros))
                     [(conj chosen form)
                      (cond-> macros
                        (and library? (= "defmacro" (forms/kind form)))
                        (conj (:name (:defines form))))]
                     [chosen macros]))
                 [[] []]
                 paired)))

(defn- plan [{:keys [source before after]}]
  (let [old (forms/top-level (or before "") (:ns source) (:name source))
        new (forms/top-level after (:ns source) (:name source))
        paired (pair-off new old)
        defined (set (map (juxt :ns :defines) new))]
    {:source source
     :home (:ns (peek new))
     :names (into #{} (comp (mapcat :tokens) (map forms/namespace-in)) new)
     :before before
     :after after
     :evaluate (to-evaluate paired (:library? source))
     :kept (filter :twin paired)
     :removed (filter #(and (:defines %) (not (defined [(:ns %) (:defines %)]))) old)}))

(defn- in-source
  "Calls f on the form, read from typed, as if that source were loading."
  [source typed form f]
  (binding [*ns* (create-ns (:ns form))
            *file* (:resource source)
            *warn-on-reflection* *warn-on-reflection*
            *unchecked-math* *unchecked-math*
            *data-readers* *data-readers*]
    (f (framelet.rt.debug/read-typed typed (:start form)))))

(defn- evaluate! [{:keys [source after evaluate]}]
  (let [typed (framelet.rt.debug/typed-text (:name source) after 1)]
    (mapv (fn [form] (in-source source typed form #(framelet.rt.debug/eval-typed (:form %) (:spans %))))
          evaluate)))

(defn- remove-methods! [{:keys [source before removed]}]
  (doseq [form removed :when (contains? (:defines form) :dispatch)]
    (in-source source (framelet.rt.debug/typed-text (:name source) before 1) form
               (fn [{[_ multi dispatch] :form}] (remove-method (eval multi) (eval dispatch))))))

(defn- defined-var [{:keys [ns defines]}]
  (when (and defines (not (contains? defines :dispatch)))
    (some-> (find-ns ns) (.findInternedVar (:name defines)))))

(defn- line-counter
  "A function from an offset in text to its line."
  [text]
  (let [breaks (into (sorted-map -1 1)
                     (map-indexed (fn [index offset] [offset (+ index 2)]))
                     (keep-indexed #(when (= \newline %2) %1) text))]
    (fn [offset] (val (first (rsubseq breaks < offset))))))

(defn- renumber!
  "Moves the :line of each var whose form only shifted, so that `source` and editors find it."
  [{:keys [source after kept]}]
  (let [line-at (line-counter after)]
    (doseq [form kept
            :let [v (defined-var form)]
            :when (and v (= (:resource source) (:file (meta v))))]
      (alter-meta! v assoc :line (line-at (:start form))))))

(defn- dependencies-first
  "Orders plans so that a source comes after those whose namespaces it names."
  [plans]
  (let [needs? (fn [plan other]
                 (and (not= (:home plan) (:home other))
                      (contains? (:names plan) (str (:home other)))))]
    (loop [ordered [], left plans]
      (if (empty? left)
        ordered
        (let [ready (or (first (remove (fn [plan] (some #(needs? plan %) left)) left))
                        (first left))]
          (recur (conj ordered ready) (remove #(identical? ready %) left)))))))

(defn update!
  "Takes each {:source :before :after} from the first text to the second: all of them, or on any
  failure none. Returns the vars that were defined."
  [steps]
  (let [plans (dependencies-first (mapv plan steps))
        targets (set (map :ns (mapcat :evaluate plans)))
        ;; A definition that moved to another file gives its var new metadata, and so stays.
        doomed (into {} (for [v (keep defined-var (mapcat :removed plans))] [v (meta v)]))
        values (rollback/all-or-nothing targets
                                        (fn []
                                          (run! remove-methods! plans)
                                          (into [] (mapcat evaluate!) plans)))]
    (doseq [[v metadata] doomed :when (identical? metadata (meta v))]
      (ns-unmap (.ns v) (.sym v)))
    (run! renumber! plans)
    (filterv var? values)))
