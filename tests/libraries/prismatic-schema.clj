;; packages: libprismatic-schema-clojure libprismatic-plumbing-clojure liblazymap-clojure
;; jars: schema.jar prismatic-plumbing.jar lazymap.jar
(require '[plumbing.core :refer [fnk]] '[plumbing.graph :as graph]
         '[schema.coerce :as coerce] '[schema.core :as s])

(prn (s/check {:count (s/pred odd?) :weight double :tags [s/Keyword]} {:count 2 :weight 1 :tags ["a"]}))
(prn ((coerce/coercer {:id long :kind s/Keyword} coerce/string-coercion-matcher) {:id "7" :kind "tea"}))

(s/defn halve :- s/Num [n :- s/Int] (/ n 2))
(prn (s/fn-schema halve))
(try (s/with-fn-validation (halve "two"))
     (catch clojure.lang.ExceptionInfo e (prn (:error (ex-data e)))))

(def statistics
  (graph/compile {:n (fnk [xs] (count xs))
                  :mean (fnk [xs n] (/ (reduce + xs) n))}))
(prn (into (sorted-map) (statistics {:xs [1 2 6]})))
