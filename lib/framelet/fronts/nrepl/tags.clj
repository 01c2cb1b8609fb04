;; The debugger's tags as CIDER has them: which parts of a top-level form stop, and their coordinates.
;;
;; A coordinate is the path of child indexes to a part, through the form as it was read. The tags
;; themselves do not count. A stop is {:form :coor :break? :condition}. One of #dbg! or #break! has
;; :on-error?, and comes only if its form throws.

(ns ^:no-doc framelet.fronts.nrepl.tags)

(def ^:private most-entries-in-order 8)

(def ^:private tags
  '{framelet.rt/dbg* :dbg
    framelet.rt/break* :break
    framelet.debug.error-tags/dbg! :dbg!
    framelet.debug.error-tags/break! :break!})

(defn- head [form]
  (when (seq? form) (first form)))

(defn- tag-of [form]
  (tags (when (symbol? (head form)) (head form))))

(defn- code? [form]
  (and (coll? form) (not (record? form)) (not= 'quote (head form))))

(defn tagged?
  "Whether there is a tag anywhere in form."
  [form]
  (some tag-of (tree-seq code? seq form)))

(defn untagged
  "form without its tags. What had none inside it stays the same object, and so keeps its place."
  [form]
  (cond
    (tag-of form) (untagged (second form))
    (not (tagged? form)) form
    (seq? form) (with-meta (apply list (map untagged form)) (meta form))
    (map? form) (into (empty form) (map #(mapv untagged %)) form)
    :else (into (empty form) (map untagged) form)))

(defn- children
  "In the order that coordinates count them. A set's have none, nor a large map's that do not sort."
  [form]
  (cond
    (or (set? form) (not (code? form))) nil
    (not (map? form)) form
    (<= (count form) most-entries-in-order) (apply concat form)
    :else (try (doall (apply concat (sort-by key form))) (catch ClassCastException _ nil))))

(defn- first-body-form
  "What follows a form's vector of parameters and its conditions, or nil."
  [form]
  (let [body (rest (drop-while (complement vector?) form))]
    (if (and (map? (first body)) (next body)) (second body) (first body))))

(defn- entries
  "The forms whose start is a new run through a #dbg form: for a definition, each of its bodies."
  [form]
  (let [name (if (symbol? (head form)) (name (head form)) "")
        arities (cond
                  (not (re-find #"^(def|fn\*?$)" name)) nil
                  (= "defmethod" name) (let [tail (drop 3 form)]
                                         (if (vector? (first tail)) [tail] (filter seq? tail)))
                  (and (some vector? form) (not (#{"defrecord" "deftype"} name))) [form]
                  :else (filter #(and (seq? %) (some vector? (take 2 %))) form))]
    (cons form (keep first-body-form arities))))

(defn- parts
  "Walks the form as read together with its untagged twin, and gives the stops and {:entry}s."
  [written plain coor {:keys [stepping? guarding? condition] :as around}]
  (let [tag (tag-of written)
        condition (or (:break/when (meta plain)) condition)
        error-stop {:form plain :coor coor :break? true :on-error? true :condition condition}]
    (case tag
      :break (cons {:form plain :coor coor :break? true :condition condition}
                   (parts (second written) plain coor around))
      :break! (cons error-stop (parts (second written) plain coor around))
      :dbg! (parts (second written) plain coor (assoc around :guarding? true))
      :dbg (concat (for [form (entries plain)] {:entry form})
                   (parts (second written) plain coor (assoc around :stepping? true)))
      (concat (when (and stepping? (or (symbol? plain) (seq? plain)))
                [{:form plain :coor coor :condition condition}])
              (when (and guarding? (seq? plain)) [error-stop])
              (mapcat #(parts %1 %2 (conj coor %3) (assoc around :condition condition))
                      (children written) (children plain) (range))))))

(defn analyze
  "Gives {:form :stops :entries} for a top-level form with tags."
  [written]
  (let [plain (untagged written)
        found (parts written plain [] {})]
    {:form plain :stops (filterv :coor found) :entries (into [] (keep :entry) found)}))

(defn- bound-names
  "The symbols that may be locals in a form: those in its vectors."
  [form]
  (filter symbol? (mapcat #(tree-seq (some-fn vector? map?) seq %) (filter vector? (tree-seq code? seq form)))))

(defn all-stops
  "The stops that a form without tags, of a namespace, would have under #dbg."
  [form ns]
  (let [found (filter :coor (parts form form [] {:stepping? true}))
        lists (into #{} (comp (filter (comp seq? :form)) (map :coor)) found)
        head? #(and (= 0 (peek (:coor %))) (lists (pop (:coor %))))
        of-core? #(and (symbol? (:form %))
                       (= "clojure.core" (some-> (.getMapping ns (:form %)) meta :ns str))
                       (not-any? #{(:form %)} (bound-names form)))]
    (remove (some-fn head? of-core? #(#{'fn 'fn*} (head (:form %)))) found)))

(defn before?
  "Whether the part at one coordinate has its value before that at the other does."
  [coor other]
  (if-let [order (first (remove zero? (map compare coor other)))]
    (neg? order)
    (> (count coor) (count other))))
