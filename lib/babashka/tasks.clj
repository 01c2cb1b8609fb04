(ns babashka.tasks
  "What the tasks of a bb.edn use. They need not require it."
  (:require [babashka.process :as process]
            [framelet.project.tasks :as tasks]))

(defn current-task
  "Gives the map of the task that is running, with its :name."
  []
  tasks/*task*)

(defn run
  "Runs the task that a symbol names, after those that it depends on, and gives its value. With
  {:parallel true}, tasks that do not depend on each other run at the same time."
  ([task] (run task nil))
  ([task {:keys [parallel]}] (tasks/run task parallel)))

(defn- run-program [{:keys [prev cmd opts]}]
  (let [{:keys [continue error-fn]} opts
        options (assoc opts :continue true)
        {:keys [exit] :as ended} (if prev (process/shell prev options cmd) (process/shell options cmd))
        failure {:proc ended :task (current-task) :exit exit :babashka/exit exit}]
    (cond
      (or (zero? exit) (true? continue) (and continue (continue ended))) ended
      error-fn (error-fn failure)
      :else (throw (ex-info (str "Error while executing task: " (:name (current-task) (first cmd))) failure)))))

(defn shell
  "Like babashka.process/shell. If the program fails and nothing catches that, its status is framelet's."
  {:arglists '([opts? & args])}
  [& args]
  (run-program (process/parse-args args)))

(defn clojure
  "Like shell, for the arguments of the `clojure` command."
  {:arglists '([opts? & args])}
  [& args]
  (run-program (update (process/parse-args args) :cmd #(into ["clojure"] %))))

(defn exec
  "Calls the function that a symbol names with the command line's arguments, made a map by babashka.cli.
  The options for that are :org.babashka/cli of the function's namespace, the function and the task."
  ([function] (exec function nil))
  ([function options]
   (let [target (or (ns-resolve 'user function) (requiring-resolve function))
         layers (conj (mapv :org.babashka/cli [(meta (:ns (meta target))) (meta target) (current-task)])
                      (select-keys (current-task) [:exec-args])
                      options)
         settings (apply merge-with #(if (map? %1) (merge %1 %2) %2) layers)]
     (target ((requiring-resolve 'babashka.cli/parse-opts) *command-line-args* settings)))))
