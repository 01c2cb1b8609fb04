(ns process-test
  (:require [babashka.fs :as fs]
            [babashka.process :as p :refer [$ check process sh shell]]
            [clojure.java.io :as io]
            [clojure.pprint :refer [pprint]]
            [clojure.test :refer [are deftest is]])
  (:import [clojure.lang ExceptionInfo]))

(deftest tokenizing
  (are [expected line] (= expected (p/tokenize line))
    [] "  "
    ["a" "b"] " a \n b "
    ["a b" "c'd" ""] "'a b' \"c'd\" ''"
    ["x=a b"] "x='a b'"
    ["say \"hi\"" "it's" "a\\b"] "\"say \\\"hi\\\"\" it\\'s a\\b")
  (is (thrown-with-msg? IllegalArgumentException #"not closed" (p/tokenize "echo it's"))))

(deftest arguments-stay-text
  (let [odd "$HOME; `a` * | 'b' \"c\" > d"]
    (is (= (str "[" odd "][]") (:out (sh "printf [%s]" odd ""))))
    (is (= odd (:out (sh ["printf" "%s" odd]))))
    (is (= (str odd "|1|2|") (:out @($ {:out :string} printf "%s|" ~odd ~@[1 2])))))
  (is (= "$HOME * ;\n" (:out (sh "echo $HOME * ;")))))

(deftest input-and-output
  (is (= "" (:out (sh "cat"))))
  (is (= "é" (:out (sh {:in "é"} "cat"))))
  (is (= [-23] (vec (:out (sh {:in "é" :in-enc "ISO-8859-1" :out :bytes} "cat")))))
  (is (= "a\nb\n" (:out (sh {:err :out} "sh -c" "echo a; echo b >&2"))))
  (is (= "a\n" (with-out-str (shell {:out *out*} "echo a"))))
  (is (= "a\n" (slurp (:out (process ["echo" "a"] {:err :discard})))))
  (let [large (.repeat "line\n" 100000)]
    (is (= [large large] ((juxt :out :err) (sh {:in large} "tee /dev/stderr"))))
    (is (= 0 (:exit (sh {:in large} "true")))))
  (let [broken (proxy [java.io.Reader] []
                 (read [& _] (throw (java.io.IOException. "unplugged")))
                 (close []))]
    (is (thrown-with-msg? java.io.IOException #"unplugged" (sh {:in broken} "cat")))))

(deftest files-and-surroundings
  (fs/with-temp-dir [root]
    (let [log (fs/path root "a log")]
      (shell {:out (str log) :dir root} "pwd")
      (shell {:out :append :out-file log :env {:A 1} :extra-env {"B" "2"}} "/bin/sh -c" "echo $A$B$HOME")
      (is (= (str (fs/real-path root) "\n12\n") (:out (sh {:in log} "cat")))))))

(deftest failures
  (is (= 3 (:exit (sh "sh -c" "exit 3")) (:exit (shell {:continue true} "sh -c" "exit 3"))))
  (is (= 3 (try (shell "sh -c" "exit 3") (catch ExceptionInfo e (:exit (ex-data e))))))
  (is (thrown-with-msg? ExceptionInfo #"\[\"false\"\] exited with status 1" (shell "false")))
  (is (thrown-with-msg? ExceptionInfo #"^oh\n$" (check (process "sh -c" "echo oh >&2; exit 1"))))
  (is (thrown-with-msg? java.io.IOException #"no-such-program" (sh "no-such-program")))
  (is (thrown-with-msg? IllegalArgumentException #":strng" (sh {:out :strng} "true"))))

(deftest pipelines
  (is (= "y\ny\n" (-> (process "yes") (sh "head -2") :out)))
  (is (= "A\n" (-> (sh "echo a") (shell {:out :string} "tr a A") :out)))
  (is (= "A\n" (-> ($ echo a) ($ {:out :string} tr a A) check :out)))
  (let [processes (p/pipeline (p/pb "echo a") (p/pb "tr a b") (p/pb "tr b c"))]
    (is (= "c\n" (slurp (:out (peek processes)))))
    (is (= (map :cmd processes) (map :cmd (p/pipeline (peek processes)))))))

(deftest ending
  (let [ended (promise)
        parent (process {:exit-fn ended} "sh -c" "sleep 600 & echo started; wait")
        out (io/reader (:out parent))]
    (is (= "started" (.readLine out)))
    (is (= :running (deref parent 1 :running)))
    (is (re-find #":exit nil" (pr-str parent)))
    (is (re-find #":exit nil" (with-out-str (pprint parent))))
    (p/destroy-tree parent)
    ;; The output ends only when the sleep, which shares it, has gone too.
    (is (nil? (.readLine out)))
    (is (= 143 (:exit @ended)))
    (is (not (p/alive? parent)))))
