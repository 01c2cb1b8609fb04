;; For the checked build: the heap runs out at each allocation of some work in turn, until the work
;; gets through. Each try must end in an error that can be caught, and must spoil nothing for the next.

(def plenty Long/MAX_VALUE)

(defn attempt [work granted]
  (try (framelet.rt/planted-exhaustion granted)
       (let [result (work)]
         (framelet.rt/planted-exhaustion plenty)
         result)
       (catch Throwable e
         (framelet.rt/planted-exhaustion plenty)
         (if (some #(instance? OutOfMemoryError %) (take-while some? (iterate ex-cause e)))
           ::full
           e))))

(defn check [form expected work]
  (loop [granted 0]
    (let [result (attempt work granted)]
      (cond (= ::full result) (recur (+ granted 1 (quot granted 8)))
            (zero? granted) (throw (ex-info "The heap did not run out" {:form form}))
            (not= expected result (work)) (throw (ex-info "Wrong result" {:form form :result result :granted granted}))))))

(defmacro checks [& pairs]
  `(do ~@(for [[form expected] (partition 2 pairs)]
           `(check '~form ~expected (fn [] ~form)))))

(checks
 (count (into {} (map (juxt str identity)) (range 40))) 40
 (apply str (sort-by - (distinct (mapcat range (range 5))))) "3210"
 (read-string "{:a #{b 1.5M} \"c\" [1/2 99999999999999999999]}") '{:a #{b 1.5M} "c" [1/2 99999999999999999999]}
 (clojure.string/replace (format "%5.1f-%s" 1.25 :a) #"(\d)\.(\d)" "$2$1") "  31-:a"
 (eval '(let [{:keys [a]} {:a 2}] (for [x (range a)] (case x 0 :zero x)))) [:zero 1]
 (eval '(do (defprotocol P (m [_])) (defrecord R [a] P (m [_] a)) (m (->R 1)))) 1
 (eval '(do (defmulti kind class) (defmethod kind Number [_] :number) (kind 1))) :number
 (let [cell (ref 1)] (dosync (alter cell inc) (commute cell inc))) 3
 (binding [*print-length* 1] (locking check (with-out-str (pr [1 2])))) "[1 ...]"
 (str (doto (java.util.TreeMap.) (.put 2 1) (.put 1 2))) "{1=2, 2=1}"
 @(future (str 1 2)) "12")

(println "survived")
(shutdown-agents)
