;; Prints every name by which a saved file can refer to the library's hidden parts: its natives, the
;; functions inside what runs for a program, and the hidden vars that macros expand to.
;; stable-names.txt holds those that are promised: docs/context-format.md says when to renew it.

(require '[clojure.string :as string]
         '[framelet.debug.migrations :as migrations])

(defn namespace-of [resource]
  (-> resource (string/replace #"\.clj$" "") (string/replace "/" ".") (string/replace "_" "-") symbol))

(defn own? [v]
  (string/starts-with? (str (.ns v)) "framelet."))

(defn reached-from [vars]
  (loop [found #{}, [v & more] vars]
    (cond
      (nil? v) found
      (or (found v) (own? v)) (recur found more)
      :else (recur (conj found v) (into more (filter var?) (:mentions (framelet.rt.debug/library-definition v)))))))

(defn hidden-vars-named-by [v]
  (for [sym (:mentions (framelet.rt.debug/library-definition v))
        :when (qualified-symbol? sym)
        :let [named (some-> (namespace sym) symbol create-ns (.findInternedVar (symbol (name sym))))]
        :when (and named (or (own? named) (not (.isPublic named))))]
    named))

(let [{macros true functions false} (group-by #(.isMacro %)
                                              (for [resource (framelet.rt.compiler/library-resources)
                                                    v (vals (ns-publics (create-ns (namespace-of resource))))
                                                    :when (not (own? v))]
                                                v))
      expanded-to (mapcat hidden-vars-named-by (reached-from macros))
      running (reached-from (concat functions expanded-to))]
  (run! println (into (sorted-set)
                      (concat (framelet.rt.debug/stable-natives)
                              (keys migrations/functions)
                              (map (comp str symbol) expanded-to)
                              (mapcat (comp :names framelet.rt.debug/library-definition) running)))))
