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
    (doseq [line ["class java.io.File" "(File. _)" "(File. _ _)" "File/separator"
                  "(File/createTempFile _ _)" "(.getName this)"]]
      (is (contains? lines line)))))

(deftest says-where-an-inherited-member-comes-from
  (is (re-matches #"\(\.getClass this\) +; java\.lang\.Object" (second (shown "text" #"getClass\b")))))

(deftest filters-by-a-string-in-any-case
  (is (= ["class java.io.File" "(.isDirectory this)"] (shown java.io.File "ISDIR"))))

(deftest shows-only-what-java-has-of-a-class-written-in-clojure
  (is (= ["class java.time.LocalDate"] (shown java.time.LocalDate #"state|getBasis|LocalDate\.")))
  (is (= ["class java.util.BitSet" "(.flip this ...)"] (shown java.util.BitSet "flip")))
  (is (= ["interface java.nio.file.Path" "(.toFile this)"] (shown java.nio.file.Path "toFile"))))

(deftest shows-a-type-that-the-program-defined
  (let [lines (set (shown (Box. 1)))]
    (doseq [line ["(Box. _)" "(.-width this)" "(.size_of this _)"]]
      (is (contains? lines line)))))

(deftest refuses-nil
  (is (thrown-with-msg? IllegalArgumentException #"nil has no class" (show nil))))
