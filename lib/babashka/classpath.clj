(ns babashka.classpath
  "The classpath of a running script."
  (:refer-clojure :exclude [add-classpath]))

(defn split-classpath
  "Gives a vector of the entries of a classpath."
  [classpath]
  (vec (re-seq #"[^:]+" classpath)))

(defn get-classpath
  "Gives the classpath, with colons between its entries."
  []
  (System/getProperty "java.class.path"))

(defn add-classpath
  "Adds folders and jars, with colons between, to the end of the classpath."
  [extra-classpath]
  (framelet.rt.host/add-to-classpath! (split-classpath (str extra-classpath))))
