;; A program in the subset that javascript.clj emits.

(ns primes)

(defmacro unless [test then else]
  (list 'if test else then))

(defn prime? [n]
  (loop [divisor 2]
    (cond
      (> (* divisor divisor) n) (> n 1)
      (zero? (rem n divisor)) false
      :else (recur (inc divisor)))))

(defn numbers [from to]
  (loop [n from, found []]
    (unless (< n to) found (recur (inc n) (conj found n)))))

(defn gcd [a b]
  (if (zero? b) a (recur b (mod a b))))

(def adders
  (loop [n 0, made []]
    (if (< n 3)
      (recur (inc n) (conj made #(+ % n)))
      made)))

(let [primes (filterv prime? (numbers 0 40))
      [smallest next-smallest] primes]
  (println "primes:" primes)
  (println (str "the first two are " smallest " and " next-smallest))
  (println "their sum is" (reduce + 0 primes)))

(println (gcd 1071 -462) (mapv #(% 10) adders) (or nil (and 0 "zero is true")) (= [1 [2]] [1 [2]]))
(println ((fn factorial [n] (if (pos? n) (* n (factorial (dec n))) 1)) 15))
