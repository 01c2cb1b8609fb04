;; What stands in for the library functions that saved files may name, and that the library no longer
;; has in that shape. docs/context-format.md says which names are promised.

(ns ^:no-doc framelet.debug.migrations)

(def functions
  "From a promised name to an fn form that does the same. The names of the old function's captures,
  which its name lists, are locals there."
  '{"clojure.test/assert-expr/fn 2 []"
    (fn [message form] ((.dispatchFn clojure.test/assert-expr) message form))

    "clojure.core/default-data-readers/fn 1 []"
    (fn [text] (read-inst text))

    "clojure.core/default-data-readers/fn 1 [] 2"
    (fn [text] (read-uuid text))

    "clojure.repl/find-doc/fn 1 []"
    (fn [ns] (map (comp meta val) (sort-by key (ns-interns ns))))

    "babashka.process/parse-with-defaults/fn 1 [defaults prev]"
    (fn [options] (merge (cond-> defaults prev (dissoc :in)) options))

    "babashka.process/pipeline/fn 2 []"
    (fn [prev builder] (#'babashka.process/start-after prev builder))

    "babashka.process/shutdown-calls/fn 0 []"
    (fn [] @@#'babashka.process/shutdown-calls)

    "babashka.process/shutdown-calls/fn/fn 0 [calls]"
    (fn [] (run! (fn [call] (call)) (vals @calls)))})

(defn stand-in
  "A closure of the function that replaces the one named, with nil for each capture; or nil."
  [stable-name capture-names]
  (when-let [form (functions stable-name)]
    (require (symbol (namespace (symbol stable-name))))
    (binding [*ns* (the-ns 'clojure.core)]
      (eval (list 'let (into [] (mapcat #(vector (symbol %) '(identity nil))) capture-names) form)))))
