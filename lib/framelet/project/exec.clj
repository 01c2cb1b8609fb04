;; -X and -T: calling a function with a map that the aliases and the command line give.

(ns ^:no-doc framelet.project.exec
  (:require [clojure.edn :as edn]
            [framelet.project.config :refer [refuse]]))

(defn- read-argument [word]
  (try
    (edn/read-string {:default tagged-literal} word)
    (catch RuntimeException e
      (refuse "The argument " (pr-str word) " of -X is not EDN: " (ex-message e)))))

(defn- settings?
  "Whether values are keys and values in turn, and then perhaps a map."
  [values]
  (or (even? (count values)) (map? (last values))))

(defn- with-settings [arguments values]
  (when-not (settings? values)
    (refuse "The key " (pr-str (last values)) " of -X has no value"))
  (reduce (fn [arguments [key value :as pair]]
            (cond
              (= 1 (count pair)) (merge arguments key)
              (vector? key) (assoc-in arguments key value)
              :else (assoc arguments key value)))
          arguments
          (partition-all 2 values)))

(defn- function-named [function {:keys [ns-default ns-aliases]}]
  (when-not (symbol? function)
    (refuse "-X needs a function: name one after it, or give the alias an :exec-fn"))
  (let [written (some-> (namespace function) symbol)
        ns (or (get ns-aliases written written)
               ns-default
               (refuse "The function " function " of -X needs a namespace, or the alias an :ns-default"))]
    (or (requiring-resolve (symbol (str ns) (name function)))
        (refuse "The namespace " ns " has no function " (name function)))))

(defn run
  "words are [FN] [KEY VALUE...] [MAP]."
  [words]
  (let [{:keys [exec-fn exec-args] :as aliases} (:config (framelet.rt.compiler/project-plan))
        values (mapv read-argument words)
        named? (and (symbol? (first values)) (settings? (rest values)))
        arguments (with-settings exec-args (if named? (rest values) values))]
    ((function-named (if named? (first values) exec-fn) aliases) arguments)))
