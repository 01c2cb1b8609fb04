;; Further real libraries at work.
;; jars: data.csv.jar tools.reader.jar medley.jar test.check.jar specter.jar riddley.jar spec.alpha.jar schema.jar core.async.jar tools.analyzer.jar tools.analyzer.jvm.jar core.memoize.jar core.cache.jar data.priority-map.jar math.combinatorics.jar tools.cli.jar asm.jar
(require '[clojure.core.async :as async] '[clojure.core.cache :as cache] '[clojure.data.csv :as csv]
         '[clojure.data.priority-map :refer [priority-map]] '[clojure.math.combinatorics :as combo]
         '[clojure.spec.alpha :as spec] '[clojure.test.check.generators :as gen] '[clojure.tools.cli :as cli]
         '[clojure.tools.reader :as reader] '[com.rpl.specter :as specter] '[medley.core :as medley]
         '[schema.core :as schema])

(def rows (mapv (fn [i] {:id i :name (str "item, \"" i "\"") :price (* 0.25 i) :tags ["a" "b"]}) (range 1000)))
(def rows-text (pr-str rows))
(def cells (mapv (juxt :id :name :price) rows))
(def csv-text (with-out-str (csv/write-csv *out* cells)))

(spec/def ::id nat-int?)
(spec/def ::name string?)
(spec/def ::tags (spec/coll-of string?))
(spec/def ::row (spec/keys :req-un [::id ::name ::tags]))
(spec/def ::call (spec/cat :head symbol? :options (spec/* (spec/cat :key keyword? :value int?))))
(def check-row (schema/checker {:id schema/Int :name schema/Str :price schema/Num :tags [schema/Str]}))
(def options [["-p" "--port PORT" :parse-fn parse-long] ["-v" nil :id :verbose :update-fn (fnil inc 0)]])

[["csv-read" #(count (csv/read-csv csv-text))]
 ["csv-write" #(count (with-out-str (csv/write-csv *out* cells)))]
 ["tools-reader" #(count (reader/read-string rows-text))]
 ["medley" #(count (mapv (partial medley/map-keys name) (medley/distinct-by :id rows)))]
 ["test-check" #(count (mapv (fn [seed] (gen/generate (gen/map gen/keyword (gen/vector gen/small-integer)) 10 seed))
                             (range 50)))]
 ["specter" #(count (specter/transform [specter/ALL :tags specter/ALL] keyword rows))]
 ["spec-keys" #(count (filterv (partial spec/valid? ::row) rows))]
 ["spec-regex" #(count (mapv (fn [i] (spec/conform ::call ['f :a i :b 2])) (range 200)))]
 ["schema" #(count (keep check-row rows))]
 ["lru-cache" #(count (reduce (fn [c i] (cache/through-cache c (mod (* i i) 301) inc))
                              (cache/lru-cache-factory {} :threshold 100)
                              (range 2000)))]
 ["priority-map" #(peek (reduce (fn [m i] (pop (assoc m i (mod (* i 7919) 1009) (- i) i))) (priority-map) (range 2000)))]
 ["combinatorics" #(+ (count (combo/permutations (range 7))) (count (combo/combinations (range 16) 4)))]
 ["tools-cli" #(count (mapv (fn [i] (cli/parse-opts ["-vv" "--port" (str i) "x"] options)) (range 100)))]
 ["channels" #(let [c (async/chan 16 (map inc))]
                (async/go (dotimes [i 2000] (async/>! c i)) (async/close! c))
                (async/<!! (async/reduce + 0 c)))]]
