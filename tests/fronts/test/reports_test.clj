(ns reports-test
  (:require [clojure.test :as test :refer [are deftest is]]))

(defn- places
  "The file and line of each failure and error that f reports."
  [f]
  (let [events (atom [])]
    (binding [test/report #(swap! events conj %)]
      (f))
    (mapv (juxt :file :line) @events)))

(defmacro this-place []
  ["reports_test.clj" (:line (meta &form))])

(defmethod test/assert-expr 'never [message _]
  `(test/do-report {:type :fail :message ~message}))

(deftest failures-name-the-is-form
  (is (= [(this-place)] (places #(is (= 1 2)))))
  (is (= [(this-place)] (places #(is (thrown? Exception 1)))))
  (is (= [(this-place)] (places #(is (never)))))
  (is (= [(this-place)] (places #(are [x] (pos? x) 0)))))

(deftest errors-name-the-program-and-not-the-runtime
  (is (= [(this-place)] (places #(is (/ 1 0)))))
  (is (= [(this-place)] (places #(is (requiring-resolve 'unqualified))))))
