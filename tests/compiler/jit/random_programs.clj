;; usage: random_programs.clj SEED COUNT
;; Prints what random functions do with random arguments: their values, effects, errors and the
;; places of those. tiers_test.py compares that between the tiers.

(ns random-programs
  (:require [clojure.debug :as debug]
            [clojure.math]))

(def random (java.util.Random. (parse-long (first *command-line-args*))))

(defn pick [items]
  (nth items (.nextInt random (count items))))

(defprotocol Sized
  (size [x]))
(defrecord Point [x y]
  Sized
  (size [_] x))
(defrecord Typed [^long x ^double y]
  Sized
  (size [_] (* x y)))
(deftype Cell [^:unsynchronized-mutable held]
  Sized
  (size [_] (let [before held] (set! held 1) before))
  Object
  (toString [_] "cell"))
(extend-protocol Sized
  nil (size [_] 0)
  Long (size [n] (inc n))
  Double (size [d] (* d 0.5))
  String (size [s] (count s)))

(defmulti kind-of number?)
(defmethod kind-of true [n] (- n))
(defmethod kind-of :default [x] x)

(def effects (atom []))
(def ^:dynamic *bound* 3)

(defn note [x] (swap! effects conj x) x)
(defn twice [f x] (f (f x)))
(defn halve [x] (* x 0.5))
(defn mix [x y] (bit-xor (unchecked-multiply x 6364136223846793005) y))
(defn count-down [n x] (if (pos? n) (count-down (dec n) (+ x x)) x))
(defn gather [x & more] (cons x more))

(def integers
  [0 1 2 3 7 -1 -7 8 31 63 64 1000 1000003 2147483647 -2147483648 4294967296 4611686018427387903
   4611686018427387904 -4611686018427387904 -4611686018427387905 Long/MAX_VALUE Long/MIN_VALUE])
(def doubles* [0.0 -0.0 1.0 -2.5 0.1 1e-60 1e60 1e308 9.3e18 ##Inf ##-Inf ##NaN])
(def other-numbers [(int 5) (int -3) (byte 2) (short 300) (float 1.5) 1/2 10N 1.5M])
(def others
  [nil true false :x :y \a "abc" "" [] [1 2.5 nil] (vec (range 100)) (vec (range 1100)) '(1 2) ()
   {:x 1 :y 2} {:y 3 :x 4.5} {} (zipmap (range 20) (range 20)) (first {:x 1}) #{1} (range 3)
   (cons 1 [2]) (->Point 1 2) (->Typed 2 0.25)])

(def ^:dynamic *values*)
(def ^:dynamic *operations*)

(def arithmetic
  '{1 [inc dec - abs long double halve identity unchecked-inc int clojure.math/sqrt]
    2 [+ - * / + - * min max unchecked-add unchecked-multiply]})
(def bits
  '{1 [inc dec - abs bit-not long int unchecked-int unchecked-byte unchecked-short unchecked-inc-int]
    2 [+ - * quot rem mod bit-and bit-or bit-xor bit-shift-left bit-shift-right mix min max
       unsigned-bit-shift-right unchecked-add unchecked-subtract unchecked-multiply
       unchecked-add-int unchecked-multiply-int]})
(def anything
  (merge-with into arithmetic bits
              '{1 [not some? nil? count first second next seq :x :y size kind-of boolean true? false? key
                   val char byte short number? int? vector? map? seq? string? keyword? coll? reduced?
                   rest peek empty? even? odd? zero? pos? neg? str vector]
                2 [= not= == < <= > >= get nth cons vector ->Point ->Typed gather]}))

(defn constant []
  (let [x (pick *values*)]
    (if (or (coll? x) (number? x)) (list 'quote x) x)))

(declare expression)

(defn condition [depth]
  (let [part #(expression depth)]
    (case (.nextInt random 4)
      0 (part)
      1 (list (pick '[zero? pos? neg? not nil?]) (part))
      (list (pick '[< <= > >= == = not=]) (part) (part)))))

(defn expression
  "A form over the locals a, b and c."
  [depth]
  (let [part #(expression (dec depth))
        local #(pick '[a b c])
        operation #(pick (*operations* %))]
    (case (if (pos? depth) (.nextInt random 33) (.nextInt random 3))
      (0 1) (local)
      2 (constant)
      (3 4 5 6) (list (operation 2) (part) (part))
      7 (list (operation 2) (part) (constant))
      (8 9) (list (operation 1) (part))
      (10 11) `(if ~(condition (dec depth)) ~(part) ~(part))
      12 `(let [~(local) ~(part) ~(local) ~(part)] ~(part))
      13 `(let [[~(local) ~(local)] [~(part) ~(part)]] ~(part))
      14 `(note ~(part))
      15 `(try ~(part) (catch RuntimeException _# ~(part)) (finally (note ~(local))))
      16 `(twice (fn [~(local)] ~(part)) ~(part))
      17 `(case ~(part) 0 ~(part) (1 2 3 7 -1 nil) ~(local) (:x \a) ~(local) ~(part))
      (18 19) `(loop [~'a ~(part) ~'b ~(local) turn# 0]
                 (if (< turn# 4) (recur ~(part) ~(part) (inc turn#)) ~(part)))
      20 `(let [f# ~(operation 2)] (f# ~(part) (apply f# ~(local) [~(part)])))
      21 `(let [array# (~(pick '[long-array double-array int-array byte-array object-array]) 3)]
            (aset array# 1 ~(part))
            (aget array# ~(pick [1 1 1 (local)])))
      22 `(let [box# (volatile! ~(part))] (vswap! box# ~(pick '[+ max]) ~(part)) @box#)
      23 `(~(pick [:x :y]) ~(pick [{:x (part) :y (part)} `(->Point ~(part) ~(part))]) ~(local))
      24 `(count-down 3 ~(part))
      25 `(binding [*bound* ~(part)] (size (Cell. *bound*)))
      26 `(reduce (fn [~'a ~'b] ~(part)) ~(local) [~(local) ~(part)])
      27 `(transduce (comp (map (fn [~'a] ~(part))) (filter ~(operation 1)) (take 2) (mapcat vector))
                     ~(operation 2) ~(local) [~(local) ~(local) ~(part)])
      28 `((~(pick '[comp juxt]) ~(operation 1) (partial ~(operation 2) ~(part))) ~(part))
      31 `(try (if ~(condition (dec depth)) (throw (ex-info "thrown" {:x ~(part)})) ~(part))
               (catch ArithmeticException _# ~(local))
               (catch RuntimeException e# [(ex-data e#) ~(part)]))
      32 `(gather ~@(vec (repeatedly (pick [1 2 3]) part)))
      29 `(vec (for [~(local) (range 2)] ~(part)))
      30 `(let [{~(local) :x} ~(part)] ~(part)))))

(defn failure [^Throwable e]
  [(class e) (ex-message e) (:form (debug/error-location e))
   (mapv #(.getLineNumber ^StackTraceElement %) (take 4 (.getStackTrace e)))])

(defn outcome [f arguments]
  (reset! effects [])
  [(try (let [v (apply f arguments)] [v (class v)]) (catch RuntimeException e (failure e))) @effects])

(defn try-program [number]
  (let [[values operations] (pick [[integers bits]
                                   [doubles* arithmetic]
                                   [(into integers doubles*) arithmetic]
                                   [(into integers other-numbers) bits]
                                   [(vec (concat integers doubles* other-numbers others others)) anything]])
        form (binding [*values* values *operations* operations] (list `fn '[a b c] (expression 4)))
        f (eval (read-string (pr-str form)))]
    (prn number form)
    (dotimes [_ 24]
      (let [arguments [(pick values) (pick values) (pick values)]]
        (prn number arguments (outcome f arguments))))))

(binding [*print-length* nil]
  (dotimes [number (parse-long (second *command-line-args*))]
    (try-program number)))
