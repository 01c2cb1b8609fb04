(ns a.namespace.of.thirty-nine.characters.x (:require [clojure.string :as text]))
(defn conn
  ([address] (conn {:host address} 30))
  ([{:keys [host port]} timeout] (str host ":" port "/" timeout))
  ([a b c & more] (count more)))
(defn wide [a b c d e f g h i j k l m n] (+ m n))
(defn spin [limit]
  (loop [i 0 late :no padded (conj (vec (range 30)) 0)]
    (if (< i limit)
      (recur (inc i) (if (> i 70) :yes late) (conj (pop padded) i))
      :done)))
(defn grid []
  (doseq [row [:a :b :c]]
    (dotimes [column 2]
      (str row column))))
(defn fail [reason]
  (throw (ex-info "no" {:reason reason})))
(defn ratio [n]
  (let [half (quot n 2)]
    (if (pos? n)
      (quot 10 half)
      0)))
(defn sign [n]
  (when (neg? n) "never")
  [(if (pos? n) 1 -1) (or n 5) (case n 0 0 1 1 2) (when (neg? n) "minus")])
(defn unused [] (inc 1))
(defn hold [endless partial zeros] (first zeros))
(def stock (atom 10))
(def config {:port 80})
(defn take-out [n] (swap! stock - n))
(defn weight [row] (:weight row))
(defn load-of [rows] (let [found (weight (first rows))] (str found)))
(defn far [n] (str "a line that is a good deal wider than the pane that shows it, by a long way, and goes on" (inc n) "and on and on and on and on and on and on and on and on and on and on"))
(defn tick [n] (* n 10))
(defn leave [code]
  (System/exit code)
  (println "after"))
(defn halve [n] (if (even? n) (quot n 2) n))
(halve 4) (halve 3) (conn "h") (conn 1 2 3 4 5)
(apply wide (range 14))
(spin 120) (grid)
(doto (Thread. #(try (fail :late) (catch Exception e e)) "helper") .start .join)
(ratio 4) (try (ratio 1) (catch Exception _ nil))
(sign 1)
(hold (range) (doto (map inc (range 199)) (nth 100)) (repeat 0))
(run! take-out [3 8])
(load-of [{:wieght 3}])
(far 1)
(dotimes [n 200] (tick n))
(leave 0)
