;; The program of the sample recordings: framelet record -o version-N.rec sample.clj
(ns sample)

(def ^:dynamic *rate* 1)
(def ledger (atom []))

(defrecord Item [name price])

(defn total [items]
  (loop [[{:keys [price]} & more] items
         sum 0]
    (let [sum (+ sum (* *rate* price))]
      (swap! ledger conj sum)
      (if more (recur more sum) sum))))

(defn sharer [people]
  (fn share [amount] (quot amount people)))

(let [amount (binding [*rate* 2] (total [(->Item "tea" 3) (->Item "cake" 4)]))]
  (println @(future ((sharer 2) amount))
           (try ((sharer 0) amount) (catch ArithmeticException e (ex-message e)))))
