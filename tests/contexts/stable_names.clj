;; Prints every name by which a saved file can refer to the library's own code.
;; stable-names.txt holds those that are promised: docs/context-format.md says how to add to it.

(require '[clojure.string :as string])

(defn namespace-of [resource]
  (-> resource (string/replace #"\.clj$" "") (string/replace "/" ".") (string/replace "_" "-") symbol))

(let [vars (for [resource (framelet.rt/library-resources)
                 :when (not (string/starts-with? resource "framelet/"))
                 v (vals (ns-interns (create-ns (namespace-of resource))))]
             v)]
  (run! println (into (sorted-set) cat (cons (framelet.rt/stable-names) (map framelet.rt/stable-names vars)))))
