(ns ^:no-doc framelet.host.util.functional
  "The ways in which a Function or a Predicate of java.util.function combines with others."
  (:require [framelet.host.define :refer [as-fn extend-host]])
  (:import [java.util.function Function Predicate]))

(defn- method-of
  "The name of the one method of an interface of java.util.function follows from the interface's."
  [interface]
  (let [simple-name (.getSimpleName interface)
        [_ & results] (re-find #"To(Int|Long|Double)|^(Int|Long|Double|Boolean)(?:\w+Operator|Supplier)" simple-name)]
    (str (condp re-find simple-name #"Predicate" "test", #"Consumer" "accept", #"Supplier" "get", "apply")
         (some->> (some identity results) (str "As")))))

(defn adapt
  "x, or if that is a function, an instance of the interface that calls it."
  [interface x]
  (if (or (instance? interface x) (not (ifn? x)))
    x
    (let [method (method-of interface)
          result (case method ("test" "getAsBoolean") boolean, "accept" (constantly nil), identity)]
      (init-proxy (construct-proxy (get-proxy-class interface))
                  {method (fn [_ & args] (result (apply x args)))}))))

(defn- in-turn [first-step second-step]
  (let [steps (comp (as-fn second-step "apply") (as-fn first-step "apply"))]
    (reify Function
      (apply [_ x] (steps x)))))

(defn- predicate [holds?]
  (reify Predicate
    (test [_ x] (boolean (holds? x)))))

(extend-host Function
  (^:static identity [] (in-turn identity identity))
  (andThen [this after] (in-turn this after))
  (compose [this before] (in-turn before this)))

(extend-host Predicate
  (^:static not [test] (predicate (complement (as-fn test "test"))))
  (^:static isEqual [x] (predicate #(java.util.Objects/equals x %)))
  (negate [this] (predicate #(not (.test this %))))
  (and [this other] (predicate (every-pred #(.test this %) (as-fn other "test"))))
  (or [this other] (predicate (some-fn #(.test this %) (as-fn other "test")))))
