;; Running and listing the tasks of bb.edn.
;;
;; Each task's code is evaluated at the top level of `user`, with its place in bb.edn, so that errors
;; and breakpoints find it there. What a task gives is the value of its name for those that depend on it.

(ns ^:no-doc framelet.project.tasks
  (:require [clojure.string :as string]
            [framelet.project.babashka :as babashka]
            [framelet.project.config :as config :refer [refuse]]))

(def ^:private file "bb.edn")

(def ^:dynamic *task*
  "The map of the task that is running, with its :name."
  nil)

(def ^:private book
  "The :tasks of bb.edn, and the :text that they were read from."
  (delay (when-not (config/file? file)
           (refuse "There is no " file " in this folder, and so there are no tasks"))
         (let [{:keys [form text]} (babashka/read-config file)]
           (when-not ((some-fn nil? map?) (:tasks form))
             (refuse "The :tasks of " file " must be a map"))
           {:tasks (:tasks form) :text text})))

(defn- setting [key]
  (get (:tasks @book) key))

(defn- task-named [name]
  (let [[_ written :as entry] (find (:tasks @book) name)]
    (when-not (and entry (symbol? name))
      (refuse "No such task: " name ". `framelet tasks` lists them."))
    (assoc (if (map? written) written {:task written}) :name name)))

(defn- evaluate [form]
  (binding [*ns* (the-ns 'user) *file* file]
    (framelet.rt.compiler/eval-part (:text @book) form)))

;;; Running

(defn- in-order
  "Adds a task to the vector done, after those that it depends on. path leads to it."
  [done name path]
  (cond
    (some #{name} path) (refuse "Cyclic task: " (string/join " -> " (conj path name)))
    (some #(= name (:name %)) done) done
    :else (let [task (task-named name)]
            (conj (reduce #(in-order %1 %2 (conj path name)) done (:depends task)) task))))

(defn- require-all [specs]
  (when (seq specs)
    (evaluate (cons `require (map #(list 'quote %) specs)))))

(def ^:private started? (atom false))

(defn- prepare! [tasks]
  (doseq [{:keys [name extra-paths extra-deps]} tasks
          :when (or extra-paths extra-deps)]
    (babashka/add-dependencies! (str "The task " name) {:paths extra-paths :deps extra-deps}))
  (let [first-time? (compare-and-set! started? false true)]
    (when first-time?
      (require-all (cons '[babashka.tasks :refer [clojure current-task exec run shell]] (setting :requires))))
    (require-all (mapcat :requires tasks))
    (when first-time?
      (evaluate (setting :init)))))

(defn- function-of
  "The function that a task names, if it is a symbol: that of a var, or of a namespace with a -main."
  [{:keys [task]}]
  (when (and (symbol? task) (or (namespace task) (string/includes? (name task) ".")))
    (let [written (symbol (or (namespace task) (name task)))
          ns (or (get (ns-aliases 'user) written) written)
          function (symbol (str ns) (if (namespace task) (name task) "-main"))]
      (or (requiring-resolve function) (refuse "A task names " function ", which is not defined")))))

(defn- perform [{:keys [name] :as task} needed?]
  (binding [*task* task]
    (evaluate (get task :enter (setting :enter)))
    (let [value (if-let [function (function-of task)]
                  (apply function *command-line-args*)
                  (evaluate (:task task)))]
      (when (and (needed? name) (simple-symbol? name))
        (ns-unmap 'user name)
        (intern 'user name value))
      (evaluate (get task :leave (setting :leave)))
      value)))

(defn- result-of [future]
  (try
    @future
    (catch java.util.concurrent.ExecutionException e
      (throw (ex-cause e)))))

(defn- perform-together
  "Starts each task as soon as those that it depends on have ended."
  [tasks needed?]
  (let [start (fn [started {:keys [name depends] :as task}]
                (assoc started name (future (run! (comp result-of started) depends)
                                            (perform task needed?))))]
    (result-of (get (reduce start {} tasks) (:name (peek tasks))))))

(defn run
  "Runs a task after those that it depends on, and gives its value."
  [name parallel?]
  (let [tasks (in-order [] name [])
        needed? (set (mapcat :depends tasks))]
    (prepare! tasks)
    (if parallel?
      (perform-together tasks needed?)
      (peek (mapv #(perform % needed?) tasks)))))

(defn run-command
  "What `framelet run` does."
  [[name & arguments]]
  (System/setProperty "babashka.task" name)
  (set! *command-line-args* arguments)
  (let [value (run (symbol name) (framelet.rt.compiler/option-value "--parallel"))]
    (when (and (some? value) (framelet.rt.compiler/option-value "--prn"))
      (prn value))))

;;; Listing

(defn- summary [task]
  (let [doc (or (:doc task)
                (when (qualified-symbol? (:task task))
                  ;; A task that cannot load is still listed. Running it says what is wrong.
                  (try
                    (require-all (concat (setting :requires) (:requires task)))
                    (:doc (meta (function-of task)))
                    (catch Exception _ nil))))]
    (first (string/split-lines (str doc)))))

(defn list-command
  "What `framelet tasks` does."
  []
  (let [tasks (->> (keys (:tasks @book))
                   (filter symbol?)
                   (sort-by #(framelet.rt.compiler/offset-of-part (:text @book) %))
                   (map task-named)
                   (remove #(or (:private %) (string/starts-with? (str (:name %)) "-"))))
        width (reduce max 1 (map (comp count str :name) tasks))]
    (println (if (seq tasks) "The following tasks are available:\n" "No tasks found."))
    (doseq [task tasks]
      (println (string/trimr (format (str "%-" width "s %s") (:name task) (summary task)))))))
