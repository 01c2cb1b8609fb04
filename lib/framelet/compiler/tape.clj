;; The pass tape: each pass in running order, with its time and the program's size after it, summed
;; over the forms of a file.

(ns framelet.compiler.tape
  (:require [framelet.compiler.file :as file]
            [framelet.base.text :refer [repeated]]))

(defn- place-after
  "order with path in it. A pass that only some forms meet goes after the pass that ran before it."
  [order previous path]
  (if (some #{path} order)
    order
    (let [[earlier later] (split-with #(not= % previous) order)]
      (vec (concat earlier (take 1 later) [path] (rest later))))))

(defn- start! [tape path]
  (swap! tape #(assoc % :order (place-after (:order %) (:previous %) path) :previous path)))

(defn- add! [tape path nanos size unit]
  (swap! tape update-in [:rows path]
         #(assoc (merge-with + % {:nanos nanos :size size}) :unit unit)))

(defn- watch-pass [tape path before]
  (start! tape path)
  (let [unit (:unit before)
        head-nanos (framelet.rt.compiler/unit-macro-nanos unit)]
    (fn [after]
      (let [size (framelet.rt.compiler/unit-size unit)]
        (add! tape path (- (:nanos after) (:nanos before)) size
              (if (:emitted? after) "instructions" "nodes"))
        (when (= path [:analyze])
          (start! tape [:analyze :expand-macros])
          (add! tape [:analyze :expand-macros] (- (framelet.rt.compiler/unit-macro-nanos unit) head-nanos)
                size "nodes"))))))

(defn- record [path passes]
  (let [tape (atom {:order [] :rows {}})
        forms #(count (tree-seq coll? seq %))]
    (file/compile-each
     path
     {:passes passes
      :watch (partial watch-pass tape)
      :on-read (fn [form nanos]
                 (start! tape [:read])
                 (add! tape [:read] nanos (forms form) "forms"))
      :on-unit (fn [unit compiled?]
                 (start! tape [:expand-top-level])
                 (add! tape [:expand-top-level] (framelet.rt.compiler/unit-macro-nanos unit)
                       (if compiled? (forms (framelet.rt.compiler/unit-form unit)) 0) "forms"))})
    @tape))

(defn print-tape [path passes]
  (let [{:keys [order rows]} (record path passes)
        label #(str (repeated (dec (count %)) "  ") (subs (str (peek %)) 1))
        column (str "%-" (reduce max 20 (map (comp count label) order)) "s")
        total (reduce + (for [path order :when (= 1 (count path))] (:nanos (rows path))))]
    (println (format (str column " %10s %8s") "pass" "ms" "size"))
    (doseq [path order
            :let [{:keys [nanos size unit]} (rows path)]]
      (println (format (str column " %10.3f %8d %s") (label path) (/ nanos 1e6) size unit)))
    (println (format (str column " %10.3f") "total" (/ total 1e6)))))
