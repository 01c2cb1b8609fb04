;; `make demo` runs this. It stops inside `total`, with that function's locals in scope.

(ns demo
  (:require [clojure.debug :refer [debug-repl defn-debug]]))

(defn total [items discount]
  (let [subtotal (reduce + (map :price items))
        saving (* subtotal discount)]
    (debug-repl)
    (- subtotal saving)))

(defn-debug checkout [customer items]
  (println customer "pays" (total items 1/10)))

(println "Try :locals, (map :name items), :up, customer and :help. :continue goes on.\n")
(checkout "Table 4" [{:name "tea" :price 30} {:name "cake" :price 70}])
