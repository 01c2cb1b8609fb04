;; From the operands of `framelet test` to what must be loaded and run.
;;
;; A target is {:path :ns :only}: a file to load, or with no :path a namespace to require. :only
;; names the one test wanted.

(ns ^:no-doc framelet.test.discovery
  (:require [clojure.string :as string])
  (:import [java.io File]
           [java.nio.file Files]))

(def ^:private test-definition #"[(/](?:deftest|defspec|with-test|set-test)[-\w]*(?<!-out)\s")
(def ^:private foreign-folders #{"node_modules" "target"})

(defn- classpath-folders []
  (->> (string/split (System/getProperty "java.class.path") #":")
       (map #(File. %))
       (filter #(.isDirectory %))))

(defn- searched? [folder]
  (and (.isDirectory folder)
       (not (foreign-folders (.getName folder)))
       (not (Files/isSymbolicLink (.toPath folder)))))

(defn- sources-in
  "The Clojure files below folder, in the order of their paths, without hidden ones."
  [folder]
  (->> (sort (.listFiles folder))
       (remove #(string/starts-with? (.getName %) "."))
       (mapcat (fn [file]
                 (cond
                   (searched? file) (sources-in file)
                   (and (.isFile file) (re-find #"\.cljc?$" (.getName file))) [file])))))

(defn- declared-ns
  "The name in the file's ns form, or nil. What is wrong with the file shows when it is loaded."
  [file]
  (try
    (with-open [in (java.io.PushbackReader. (java.io.FileReader. file))]
      (binding [*read-eval* false]
        (let [form (read {:read-cond :allow :eof nil} in)]
          (when (and (seq? form) (= 'ns (first form)) (symbol? (second form)))
            (second form)))))
    (catch Exception _ nil)))

(defn- resource-of [ns-name]
  (-> (name ns-name) (string/replace "." "/") (string/replace "-" "_")))

(defn- file-of
  "The file in a folder of the classpath that `require` would load for this namespace, or nil."
  [ns-name]
  (first (for [extension [".clj" ".cljc"]
               folder (classpath-folders)
               :let [file (File. folder (str (resource-of ns-name) extension))]
               :when (.isFile file)]
           file)))

(defn- requirable? [file ns-name]
  (= (.getCanonicalPath file) (some-> ns-name file-of .getCanonicalPath)))

(defn- file-target [file]
  (let [ns-name (declared-ns file)]
    (if (requirable? file ns-name)
      {:ns ns-name}
      {:ns ns-name :path (string/replace (str file) #"^\./" "")})))

(defn- named-as-test? [file]
  (re-find #"[_-]test\.cljc?$" (.getName file)))

(defn- in-test-folder?
  "Only the part of its path below the current folder counts."
  [file]
  (let [relative (.relativize (.toPath (.getCanonicalFile (File. "."))) (.toPath (.getCanonicalFile file)))]
    (some #{"test" "tests"} (string/split (str relative) #"/"))))

(defn project-source?
  "Whether a file that was loaded is code under test."
  [file]
  (let [within? (fn [folder]
                  (string/starts-with? (.getCanonicalPath file) (str (.getCanonicalPath folder) "/")))]
    (and (.isFile file)
         (not (named-as-test? file))
         (not-any? within? (filter in-test-folder? (classpath-folders)))
         (not (string/includes? (str file) "/.gitlibs/")))))

(defn project-sources
  "The files of the classpath's folders that are not tests. The current folder may hold anything."
  []
  (->> (classpath-folders)
       (remove #(or (in-test-folder? %) (= "." (str %))))
       (mapcat sources-in)
       (filter #(and (project-source? %) (declared-ns %)))))

(defn- test-files-in
  "A script that only runs tests, and may exit, is left alone."
  [folder]
  (filter #(or (named-as-test? %) (re-find test-definition (slurp %)))
          (sources-in folder)))

(defn- default-files
  "Outside a test folder, only a namespace that is named as a test is safe to load unasked."
  []
  (mapcat (fn [folder]
            (if (in-test-folder? folder)
              (test-files-in folder)
              (filter #(and (named-as-test? %) (requirable? % (declared-ns %))) (sources-in folder))))
          (classpath-folders)))

(defn- operand-targets [operand]
  (let [file (File. operand)
        [_ ns-name only] (re-matches #"([^/\s]+)(?:/([^/\s]+))?" operand)]
    (cond
      (.isDirectory file) (map file-target (test-files-in file))
      (.isFile file) [(file-target file)]
      (or (nil? ns-name) (re-find #"\.cljc?$" operand)) nil
      :else [{:ns (symbol ns-name) :only (some-> only symbol)}])))

(defn targets
  "The targets of one operand, or with nil those of the whole project."
  [operand]
  (distinct (if operand
              (operand-targets operand)
              (map file-target (default-files)))))

(defn tests-of
  "The test vars of a namespace, in source order."
  [ns]
  (->> (vals (ns-interns ns))
       (filter (comp :test meta))
       (sort-by (comp (juxt (comp str :file) :line :column :name) meta))))

(defn hook-of [ns]
  (get (ns-interns ns) 'test-ns-hook))

(defn why-none
  "A sentence that may help with an operand that has loaded and has no tests; else nil."
  [operand]
  (let [[{:keys [ns only] :as target}] (targets operand)
        suggest (comp first (requiring-resolve 'framelet.debug.advice.nearness/did-you-mean))
        nearest (requiring-resolve 'framelet.debug.advice.nearness/nearest)]
    (cond
      (and (nil? target) (not (.exists (File. operand)))) "There is no such file or folder."
      (and only (find-ns ns)) (->> (map (comp :name meta) (tests-of ns))
                                   (nearest (name only))
                                   (map #(str ns "/" %))
                                   suggest)
      (and ns (not (.isDirectory (File. operand))) (file-of (str ns "-test")))
      (suggest [(str ns "-test")]))))
