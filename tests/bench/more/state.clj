;; Nested data: update a world in an atom, with destructuring, rest arguments and dynamic vars.
(def ^:dynamic *fee* 0)

(defn transfer [world & {:keys [from to amount] :or {amount 1}}]
  (-> world
      (update-in [:accounts from :balance] - amount *fee*)
      (update-in [:accounts to :balance] (fnil + 0) amount)
      (assoc-in [:last] (select-keys (get-in world [:accounts from]) [:id :balance]))
      (update :tally #(merge-with + % {(keyword (str "k" (mod amount 5))) 1}))))

(def size 400000)

(let [world (atom {:accounts (into {} (for [id (range 200)] [id {:id id :balance 1000}]))})]
  (doseq [i (range size)]
    (binding [*fee* (mod i 2)]
      (swap! world transfer :from (mod i 200) :to (mod (* i 7) 200) :amount (mod i 13))))
  (println (apply + (map :balance (vals (:accounts @world)))) (into (sorted-map) (:tally @world))))
