;; From the operands of `framelet test` to what must be loaded and run.
;;
;; A target is {:path :ns :only}, all strings: a file to load, or with no :path a namespace to require.
;; :only names the one test wanted. With :unreadable?, :path is a file or a folder that may hide tests.

(ns ^:no-doc framelet.test.discovery
  (:require [clojure.string :as string]
            [framelet.project :as project])
  (:import [java.io File]))

(def ^:private test-definition #"[(/](?:deftest|defspec|with-test|set-test)[-\w]*(?<!-out)\s")
(def ^:private foreign-folders #{"node_modules" "target"})

(defn classpath-folders []
  (->> (string/split (System/getProperty "java.class.path") #":")
       (map #(File. %))
       (filter #(.isDirectory %))))

(defn hidden?
  "Whether a file or a folder is none of the project's own."
  [file]
  (or (string/starts-with? (.getName file) ".") (contains? foreign-folders (.getName file))))

(defn source-name? [path]
  (some? (re-find #"\.cljc?$" (str path))))

(defn- readable? [file]
  (and (.canRead file) (or (.isFile file) (.canExecute file))))

(defn- link?
  "java.nio could tell, but it takes longer to load than a small project's tests take to run."
  [file]
  (not= (.getCanonicalFile file) (File. (.getCanonicalFile (.getParentFile file)) (.getName file))))

(defn- sources-in
  "The Clojure files below folder, in the order of their paths, and the folders that cannot be read."
  [folder follow-links?]
  (let [seen (atom #{})
        below (fn below [file]
                (cond
                  (not (.isDirectory file)) (when (source-name? file) [file])
                  (not (readable? file)) [file]
                  (contains? (first (swap-vals! seen conj (.getCanonicalPath file))) (.getCanonicalPath file)) nil
                  :else (->> (sort (.listFiles file))
                             (remove hidden?)
                             (remove #(and (not follow-links?) (.isDirectory %) (link? %)))
                             (into [] (mapcat below)))))]
    (below folder)))

(defn- ns-form
  "The file's ns form, or nil. What is wrong with the file shows when it is loaded."
  [file]
  (try
    (with-open [in (java.io.PushbackReader. (java.io.FileReader. file))]
      (binding [*read-eval* false]
        (let [form (read {:read-cond :allow :eof nil} in)]
          (when (and (seq? form) (= 'ns (first form)) (symbol? (second form)))
            form))))
    (catch Exception _ nil)))

(defn- declared-ns [file]
  (second (ns-form file)))

(defn- resource-of [ns-name]
  (-> (name ns-name) (string/replace "." "/") (string/replace "-" "_")))

(defn file-of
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
  (let [ns-name (declared-ns file)
        path (string/replace (str file) #"^\./" "")]
    (cond
      (not (readable? file)) {:path path :unreadable? true}
      (requirable? file ns-name) {:ns (str ns-name)}
      :else {:ns (some-> ns-name str) :path path})))

(defn- named-as-test? [file]
  (re-find #"[_-]test\.cljc?$" (.getName file)))

(defn- names-in [file]
  (string/split (.getCanonicalPath file) #"/"))

(defn- in-test-folder?
  "Only the part of its path that it does not share with the current folder counts."
  [file]
  (let [names (names-in file)
        shared (count (take-while true? (map = names (names-in (File. ".")))))]
    (or (some #{"test" "tests"} (drop shared names))
        (project/test-folder? file))))

(defn project-file?
  "Whether a file that was loaded is the project's own, and not a dependency's."
  [file]
  (and (.isFile file) (not (string/includes? (str file) "/.gitlibs/"))))

(defn source-test
  "A function that tells whether a file that was loaded is code under test."
  []
  (let [test-folders (mapv #(str (.getCanonicalPath %) "/") (filter in-test-folder? (classpath-folders)))]
    (fn [file]
      (and (project-file? file)
           (not (named-as-test? file))
           (not-any? (partial string/starts-with? (.getCanonicalPath file)) test-folders)))))

(defn project-sources
  "The files of the classpath's folders that are neither tests nor known?. The current folder may hold
  anything."
  [known?]
  (let [source? (source-test)]
    (->> (classpath-folders)
         (remove #(or (in-test-folder? %) (= "." (str %))))
         (mapcat #(sources-in % false))
         (remove known?)
         (filter #(and (source? %) (declared-ns %))))))

(defn namespace-files
  "Each [file ns-form] of the project that `require` can load, tests too. The current folder may hold
  scripts, so there only those that are loaded already count."
  []
  (for [folder (classpath-folders)
        file (sources-in folder false)
        :let [[_ ns-name :as form] (when (project-file? file) (ns-form file))]
        :when (and form (requirable? file ns-name)
                   (or (not= "." (str folder)) (contains? (loaded-libs) ns-name)))]
    [file form]))

(defn may-hold-tests?
  "A script that only runs tests, and may exit, is left alone."
  [file]
  (or (not (readable? file)) (named-as-test? file) (re-find test-definition (slurp file))))

(defn- test-files-in [folder]
  (filter may-hold-tests? (sources-in folder true)))

(defn- default-files
  "Outside a test folder, only a namespace that is named as a test is safe to load unasked."
  []
  (mapcat (fn [folder]
            (if (in-test-folder? folder)
              (test-files-in folder)
              (filter #(if (readable? %)
                         (and (named-as-test? %) (requirable? % (declared-ns %)))
                         ;; The current folder may hold anything, such as a database's files.
                         (or (named-as-test? %) (and (.isDirectory %) (not= "." (str folder)))))
                      (sources-in folder false))))
          (remove project/dependency-folder? (classpath-folders))))

(defn- operand-targets [operand]
  (let [file (File. operand)
        [_ ns-name only] (re-matches #"([^/\s]+)(?:/([^/\s]+))?" operand)]
    (cond
      (.isDirectory file) (map file-target (test-files-in file))
      (.isFile file) [(file-target file)]
      (or (nil? ns-name) (re-find #"\.cljc?$" operand)) nil
      :else [(cond-> {:ns ns-name} only (assoc :only only))])))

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
       (map (fn [v] (let [{:keys [file line column name]} (meta v)] [(str file) line column name v])))
       sort
       (map peek)))

(defn namespaces-of
  "Those whose tests a target stands for, once it has loaded."
  [{:keys [ns path]}]
  (if path
    (filter (fn [ns] (some #(and (:test (meta %)) (= path (:file (meta %)))) (vals (ns-interns ns))))
            (remove framelet.rt.debug/library-namespace? (all-ns)))
    (keep find-ns [(symbol ns)])))

(defn path-of
  "A file's path from the project's folder, if it lies within that."
  [path]
  (let [without (fn [text prefix] (cond-> text (string/starts-with? text prefix) (subs (count prefix))))]
    (-> (str path) (without (str (System/getProperty "user.dir") "/")) (without "./"))))

(defn hook-of [ns]
  (.findInternedVar (the-ns ns) 'test-ns-hook))

(defn why-none
  "A sentence that may help with an operand that has loaded and has no tests; else nil."
  [operand]
  (let [[{:keys [ns only] :as target}] (targets operand)
        suggest (comp first (requiring-resolve 'framelet.debug.advice.nearness/did-you-mean))
        nearest (requiring-resolve 'framelet.debug.advice.nearness/nearest)]
    (cond
      (and (nil? target) (not (.exists (File. operand)))) "There is no such file or folder."
      (and only (find-ns (symbol ns))) (->> (map (comp :name meta) (tests-of (symbol ns)))
                                            (nearest only)
                                            (map #(str ns "/" %))
                                            suggest)
      (and ns (not (.isDirectory (File. operand))) (file-of (str ns "-test")))
      (suggest [(str ns "-test")]))))
