;; packages: libspec-alpha-clojure libtest-check-clojure
;; jars: spec.alpha.jar test.check.jar
(require '[clojure.spec.alpha :as s] '[clojure.spec.test.alpha :as stest]
         '[clojure.test.check.generators :as gen])

(s/def ::price pos-int?)
(s/def ::item (s/keys :req-un [::price]))
(prn (s/conform (s/cat :name string? :items (s/* ::item)) ["tea" {:price 1} {:price 2}]))
(s/explain ::item {:price -1})
(s/explain even? 1)
(prn (s/describe (s/or :number number? :text string?)))
(prn (gen/generate (s/gen (s/tuple ::item string? uuid?)) 5 42))

(defn double-price [price] (* 2 price))
(s/fdef double-price :args (s/cat :price ::price))
(prn (stest/instrument `double-price))
(try (double-price 0)
     (catch clojure.lang.ExceptionInfo e (println (ex-message e))))
(prn (s/check-asserts true) (s/check-asserts?))
