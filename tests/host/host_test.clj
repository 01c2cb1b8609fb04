(ns host-test
  (:require [clojure.string :as str]
            [clojure.test :refer [deftest is]]
            [framelet.host :refer [show]]))

(defprotocol Sized
  (size-of [x unit]))

(deftype Box [width]
  Sized
  (size-of [_ unit] (* width unit)))

(defn shown [& args]
  (mapv str/trim (str/split-lines (with-out-str (apply show args)))))

(deftest shows-each-kind-of-member
  (let [lines (set (shown java.io.File))]
    (doseq [line ["class java.io.File" "(File. String)" "(File. File String)" "^String File/separator"
                  "^File (File/createTempFile String String)" "^String (.getName this)"
                  "(.deleteOnExit this)"]]
      (is (contains? lines line)))))

(deftest says-where-an-inherited-member-comes-from
  (is (re-matches #"\^Class \(\.getClass this\) +; java\.lang\.Object" (second (shown "text" #"getClass\b")))))

(deftest filters-by-a-string-in-any-case
  (is (= ["class java.io.File" "^boolean (.isDirectory this)"] (shown java.io.File "ISDIR"))))

(deftest shows-a-type-that-the-program-defined
  (let [lines (set (shown (Box. 1)))]
    (doseq [line ["(Box. _)" "(.-width this)" "(.size_of this _)"]]
      (is (contains? lines line)))))

(deftest refuses-nil
  (is (thrown-with-msg? IllegalArgumentException #"nil has no class" (show nil))))
