;; The project in the current folder: which tool's files describe it, and what follows from them.
;;
;; The command line makes a request, a map of:
;;
;;   :purpose           :program, :tests or :babashka (a task, or a script written for babashka)
;;   :script            the path of the script to run
;;   :aliases           the texts after -A, -M, -X and -T, such as ":dev:test"
;;   :deps              the text of -Sdeps
;;   :tool? :repro? :force?   whether -T, -Srepro and -Sforce were given
;;   :unwanted?         whether the subcommand has no use for a project
;;   :classpath-given?  whether -cp was, so that nothing need be resolved
;;
;; The answer is a plan, which compiler/loader/project.c asks for once and keeps:
;;
;;   :kind          :deps, :leiningen or :babashka
;;   :paths         the classpath; none if -cp was given
;;   :test-folders  those of :paths that hold the tests
;;   :jvm-options   a vector of strings
;;   :resolved?     whether :paths is the answer of the project's tool
;;   :failed?       whether dependencies are missing from :paths; :advice then says which
;;   :config        for :deps, the merged aliases
;;
;; A plan is made before there is a classpath, so this code loads nothing from one.

(ns ^:no-doc framelet.project
  (:require [framelet.project.babashka :as babashka]
            [framelet.project.config :as config]
            [framelet.project.deps :as deps]
            [framelet.project.leiningen :as leiningen]
            [framelet.project.tool :as tool]))

(defn- tests-need-leiningen?
  "Many a Leiningen project has a deps.edn only for those who depend on it."
  [{:keys [purpose aliases deps]}]
  (and (= :tests purpose)
       (not (or aliases deps))
       (not (get-in (deps/read-file "deps.edn") [:aliases :test]))
       (tool/find-program "lein")))

(defn- kind [{:keys [purpose] :as request}]
  (let [deps? (config/file? "deps.edn")
        leiningen? (config/file? "project.clj")]
    (cond
      (and (= :babashka purpose) (babashka/config-file request)) :babashka
      (and leiningen? (not (:deps request)) (or (not deps?) (tests-need-leiningen? request))) :leiningen
      (or deps? (:aliases request) (:deps request)) :deps
      (config/file? "bb.edn") :babashka
      :else :deps)))

(defn- add-jvm-options!
  "Those of the command line are given again, since the last of two wins."
  [options]
  (when (seq options)
    (run! framelet.rt/add-jvm-option (concat options (framelet.rt.host/option-values "-J")))))

(defn open!
  "Gives the plan for a request, and puts its options for the JVM in force."
  [request]
  (let [kind (kind request)
        plan (case kind
               :deps (deps/plan request)
               :leiningen (leiningen/plan request)
               :babashka (babashka/plan request))]
    (add-jvm-options! (:jvm-options plan))
    (assoc plan :kind kind)))

(defn main-options
  "The :main-opts of the request's aliases. Nothing is resolved for this."
  [request]
  (when (= :deps (kind request))
    (deps/main-options request)))

(defn- place
  "A folder's canonical path, which ends in a slash."
  [path]
  (.replace (str (.getCanonicalPath (java.io.File. (str path))) "/") "//" "/"))

(defn test-folder?
  "Whether the project names this folder as one of its tests'."
  [folder]
  (some #(= (place folder) (place %)) (:test-folders (framelet.rt.compiler/project-plan))))

(defn dependency-folder?
  "Whether a folder of the project's classpath is another project's, whose tests are not wanted."
  [folder]
  (and (some #{(str folder)} (:paths (framelet.rt.compiler/project-plan)))
       (not (test-folder? folder))
       (not (.startsWith (place folder) (place ".")))))
