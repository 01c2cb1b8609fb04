(ns loading-test
  (:require [clojure.stacktrace :refer [root-cause]]
            [clojure.test :refer [deftest is]]))

(defn- load-failure [lib]
  (try
    (require lib)
    (catch Exception e (ex-message (root-cause e)))))

(deftest loads-once-unless-asked-again
  (require 'loading.uses-counted)
  (let [loads @(resolve 'loading.counted/loads)
        added-by (fn [& args] (let [before @loads] (apply require args) (- @loads before)))]
    (is (= 0 (added-by 'loading.counted)))
    (is (= 1 (added-by 'loading.counted :reload)))
    (is (= 0 (added-by 'loading.uses-counted :reload)))
    (is (= 1 (added-by 'loading.uses-counted :reload-all)))
    (dosync (alter @#'clojure.core/*loaded-libs* disj 'loading.counted))
    (is (= 1 (added-by 'loading.counted)))))

(deftest load-is-relative-to-the-namespace
  (is (= :here @(requiring-resolve 'loading.uses-counted/from-part))))

(deftest a-cycle-is-reported
  (is (= "Cyclic load dependency: [ /loading/cycle_a ]->/loading/cycle_b->[ /loading/cycle_a ]"
         (load-failure 'loading.cycle-a))))

(deftest a-failed-load-can-be-tried-again
  (dotimes [_ 2]
    (is (= "broken on purpose" (load-failure 'loading.broken))))
  (is (nil? (find-ns 'loading.broken)))
  (is (not (contains? (loaded-libs) 'loading.broken))))

(deftest threads-wait-for-one-load
  (let [results (mapv (fn [delay-ms]
                        (future (Thread/sleep (long delay-ms))
                                (require 'loading.slow)
                                @(resolve 'loading.slow/finished)))
                      [0 0 20 50])]
    (is (= [true true true true] (mapv deref results)))
    (is (= 1 @@(resolve 'loading.slow/loads)))))

(deftest loading-code-may-wait-for-a-future-that-loads
  (is (= [1 :here] @(requiring-resolve 'loading.waits-for-future/from-future))))

(deftest an-error-is-wrapped-with-its-place
  (let [error (try (require 'loading.broken) (catch Exception e e))]
    (is (instance? clojure.lang.Compiler$CompilerException error))
    (is (= [:execution 3] ((juxt :clojure.error/phase :clojure.error/line) (ex-data error))))
    (is (= "broken on purpose" (ex-message (ex-cause error))))))
