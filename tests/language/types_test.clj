;; What types and protocols do here beyond what JVM Clojure allows.
(ns types-test
  (:require [clojure.test :refer [deftest is]]))

(deftest a-protocol-and-its-types-can-be-defined-in-one-form
  (let [factor 3]
    (defprotocol Scaled (scale [x]))
    (defrecord Length [n] Scaled (scale [_] (* 2 n)))
    (extend-type String Scaled (scale [s] (repeat factor s)))
    (is (= 4 (scale (->Length 2))))
    (is (= ["a" "a" "a"] (scale "a")))
    (is (= 3 (scale (reify Scaled (scale [_] factor)))))))

(defprotocol Labelled
  (label [x]))

(deftest a-protocol-function-held-as-a-value-sees-later-extensions
  (extend-type Object Labelled (label [_] :object))
  (let [held label]
    (is (= :object (held 1)))
    (extend-type Long Labelled (label [_] :long))
    (is (= :long (held 1)))))

(deftest a-class-whose-instances-are-built-in-cannot-be-proxied
  (doseq [c [String Long clojure.lang.Keyword clojure.lang.PersistentVector clojure.lang.ARef]]
    (is (thrown-with-msg? UnsupportedOperationException #"Cannot proxy" (get-proxy-class c)))))
