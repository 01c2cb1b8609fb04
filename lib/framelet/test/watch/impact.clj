;; Which forms an edit can affect. A test must run again if it has run one of them.
;;
;; To run the edited code is not the only way to depend on it. Its results may have gone into a
;; constant, into a macro's expansion or into a cache. So the edit is followed through all the forms
;; that mention it, and those that could hold such a result count as edited too.

(ns ^:no-doc framelet.test.watch.impact
  (:require [framelet.test.watch.outline :as outline]))

(defn- only-in [forms others]
  (remove (comp (into #{} (map :id) others) :id) forms))

(defn edited-forms
  "The forms that are in only one of a file's two outlines. A function that has come, gone or changed
  its signature matters as a value does. If forms have moved or are repeated, all count as effects."
  [old new]
  (let [[gone come] [(only-in (:forms old) (:forms new)) (only-in (:forms new) (:forms old))]
        kept-order (fn [outline edited] (map :id (only-in (:forms outline) edited)))
        widened (fn [forms others]
                  (let [signatures (into #{} (map :signature) others)]
                    (for [{:keys [kind signature method?] :as form} forms]
                      (cond
                        (or (not= :function kind) (signatures signature)) form
                        method? (assoc form :kind :effect)
                        :else (assoc form :kind :value)))))]
    (if (= (kept-order old gone) (kept-order new come))
      (concat (widened gone come) (widened come gone))
      [{:kind :effect}])))

(defn- mentioners [outlines {:keys [path defines]}]
  (for [defined defines
        outline (vals outlines)
        :let [forms (get (:mentioning outline) defined)]
        :when (and forms (outline/sees? outline (outlines path)))
        form forms]
    form))

(defn- upstream
  "The forms that mention any of these, however indirectly."
  [outlines forms]
  (loop [found {}, waiting (vec forms)]
    (if-let [form (peek waiting)]
      (let [fresh (into {} (comp (remove (comp found :id)) (map (juxt :id identity))) (mentioners outlines form))]
        (recur (merge found fresh) (into (pop waiting) (vals fresh))))
      (vals found))))

(defn state-test
  "A predicate of forms: whether one is state that lasts between tests, or mentions such."
  [outlines]
  (let [ids (delay (into #{}
                         (comp (mapcat :forms) (filter :state?) (mapcat #(cons % (mentioners outlines %))) (map :id))
                         (vals outlines)))]
    #(contains? @ids (:id %))))

(defn affected-forms
  "The edited forms and those that they affect, or nil if that may be any. A function that keeps state
  passes the edit on to the state's other users."
  [outlines edited]
  (let [callers (upstream outlines edited)
        keeps-state? (state-test outlines)
        keepers (filter keeps-state? (concat edited callers))
        states (for [outline (when (seq keepers) (vals outlines))
                     form (:forms outline)
                     :when (and (:state? form) (some (fn [keeper] (some (:mentions keeper) (:defines form))) keepers))]
                 form)
        holders (concat states (remove #(= :function (:kind %)) (concat edited callers)))]
    (when-not (some #(= :effect (:kind %)) holders)
      (concat edited
              holders
              (mapcat #(if (= :fixtures (:kind %)) (:forms (outlines (:path %))) (mentioners outlines %))
                      holders)))))
