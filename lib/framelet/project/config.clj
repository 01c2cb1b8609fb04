;; Reading the files that describe a project.

(ns ^:no-doc framelet.project.config
  (:require [clojure.edn :as edn]
            [clojure.string :as string])
  (:import [java.io File]))

(defn refuse [& words]
  (throw (RuntimeException. (apply str words))))

(defn file? [path]
  (.isFile (File. (str path))))

(defn text-of
  "Like slurp, which would take longer to load than all the rest of a start."
  [file]
  (with-open [in (java.io.FileReader. (str file))]
    (.readAllAsString in)))

(defn path-in
  "path as seen from the current folder, when it is written in a file of folder. nil is the current one."
  [folder path]
  (if (or (nil? folder) (.isAbsolute (File. (str path))))
    (str path)
    (str (File. (str folder) (str path)))))

(defn variable
  "The value of an environment variable, unless that is empty."
  [name]
  (not-empty (System/getenv name)))

(defn in-home [path]
  (path-in (or (variable "HOME") (System/getProperty "user.home")) path))

(defn read-edn
  "The first value in text, or {} if there is none. An error names origin and the line."
  [origin text]
  (let [in (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. text))]
    (try
      (edn/read {:eof {} :default tagged-literal} in)
      (catch Exception e
        (refuse "Cannot read " origin ", at line " (.getLineNumber in) ": "
                (ex-message (or (ex-cause e) e)))))))

(defn read-code
  "The top-level forms of a file of Clojure, as {:form :text}. Reading runs nothing."
  [path]
  (let [read-next (framelet.rt.compiler/form-reader path (text-of path))]
    (binding [*read-eval* false
              *data-readers* {}
              *default-data-reader-fn* tagged-literal]
      (into [] (take-while some?) (repeatedly read-next)))))

(defn alias-names
  "The keywords in texts such as \":dev:test\"."
  [texts]
  (into [] (comp (mapcat #(string/split % #":")) (remove empty?) (map keyword) (distinct)) texts))

(defn with-test-folder
  "Sets the :test-folders of a plan. The folder `test` is one wherever it exists."
  [plan folders]
  (let [canonical #(.getCanonicalPath (File. %))
        usual? #(and (not (.endsWith % ".jar")) (= (canonical "test") (canonical %)))
        with-usual #(cond-> (vec %) (and (.isDirectory (File. "test")) (not-any? usual? %)) (conj "test"))]
    (assoc plan :paths (with-usual (:paths plan)) :test-folders (with-usual folders))))
