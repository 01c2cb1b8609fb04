(ns shop)

(def catalogue
  {:tea  {:name "Earl Grey" :price 320 :tags #{:hot}}
   :cake {:name "<img src=x onerror=alert(1)>" :price 450 :tags #{}}})

(def sold (atom 0))

(defn discount [quantity]
  (if (>= quantity 10)
    (quot quantity 5)
    (* 0 quantity))) ; </div><script>alert(2)</script>

(defn line-total [product quantity]
  (let [item (catalogue product)]
    (swap! sold + quantity)
    (* (:price item) (- quantity (discount quantity)))))

(defn total [orders]
  (loop [remaining orders sum 0]
    (if-let [[product quantity] (first remaining)]
      (recur (rest remaining) (+ sum (line-total product quantity)))
      sum)))

(defn keep-all [numbers buffer unread]
  (.append buffer "late")
  (count numbers))

(defn tick [n] (* n 3))

(total [[:tea 2] [:cake 12] [:tea 1]])
(keep-all (vec (range 500)) (StringBuilder.) (map #(println "REALISED" %) [1]))
(dotimes [n 300] (tick n))
(try (line-total :soup 1) (catch Exception _ nil))
(defn grade [score]
  (cond (> score 90) :top
        (> score 50) (case score 60 :bare (str "fair " score))
        (> score 10) :low
        :else :none))
(grade 70)
(doto (Thread. #(discount 99) "helper") .start .join)
