;; `framelet compile`, and the options that change the pipeline of any run.

(ns framelet.compiler.command
  (:require [clojure.edn :as edn]
            [clojure.string :as string]
            [framelet.compiler :as compiler]
            [framelet.compiler.driver :as driver]
            [framelet.compiler.file :as file]
            [framelet.compiler.listing :as listing]
            [framelet.compiler.tape :as tape]
            [framelet.base.unified :as unified]))

(defn- pass-name [word]
  (keyword (string/replace-first word #"^:" "")))

(defn- misuse [message]
  (throw (ex-info message {::misuse true})))

(defn- as-usage
  "Calls f. What it refuses is the fault of the command line."
  [f]
  (try (f) (catch clojure.lang.ExceptionInfo e (misuse (ex-message e)))))

(defn- complaint
  "Calls f, and gives what was wrong with the command line, or nil."
  [f]
  (try
    (f)
    nil
    (catch clojure.lang.ExceptionInfo e
      (if (::misuse (ex-data e)) (ex-message e) (throw e)))))

(defn- find-function [option word]
  (let [name (symbol word)]
    (or (when (namespace name) (requiring-resolve name))
        (misuse (str option " needs a function such as my.ns/name, and found no " word)))))

(defn- user-pass
  "The var holds a pass's map, or a function whose var may have :after or :before in its metadata."
  [word]
  (let [var (find-function "--pass" word)]
    (merge {:name (keyword word)}
           (if (map? @var) @var (assoc (select-keys (meta var) [:after :before]) :run var)))))

(defn install-passes
  "Makes the pipeline of --pass and --no-pass that of every thread."
  []
  (complaint
   (fn []
     (let [added (mapv user-pass (framelet.rt.host/option-values "--pass"))
           removed (distinct (map pass-name (framelet.rt.host/option-values "--no-pass")))]
       (as-usage #(alter-var-root #'compiler/*passes*
                                  (fn [passes]
                                    (reduce compiler/remove-pass
                                            (reduce compiler/add-pass passes added)
                                            removed))))))))

(defn- print-edn [data]
  (run! println (listing/edn-lines data)))

(defn- print-stage [path word]
  (as-usage #(compiler/check-stage (compiler/passes) (pass-name word)))
  (run! print-edn (compiler/compile-file path {:to (pass-name word)})))

(defn- text-to-compare
  "A stage without the parts that no pass changes, which would only pad a diff."
  [{:keys [unit analyzed? emitted?] :as state}]
  (let [stage (cond
                emitted? (driver/stage state)
                analyzed? (compiler/postwalk (driver/ast state) #(dissoc % :env :form))
                :else (framelet.rt.compiler/unit-form unit))]
    (string/join (map #(str % "\n") (listing/edn-lines stage)))))

(defn- print-diff [path word]
  (let [name (pass-name word)
        changed? (volatile! false)
        compare-with (fn [before]
                       (fn [{:keys [unit] :as state}]
                         (when-let [hunks (not-empty (unified/changes before (text-to-compare state)))]
                           (vreset! changed? true)
                           (println "---" (framelet.rt.compiler/unit-place unit) "before" word)
                           (println "+++" (framelet.rt.compiler/unit-place unit) "after" word)
                           (print hunks))))]
    (when (#{:read :expanded :ast :asm} name)
      (misuse (str "--diff needs a pass, and " word " is a stage")))
    (as-usage #(compiler/check-stage (compiler/passes) name))
    (file/compile-each path {:passes (compiler/passes)
                             :watch (fn [path state]
                                      (when (= name (peek path))
                                        (compare-with (text-to-compare state))))})
    (when-not @changed?
      (println word "changed nothing."))))

(defn- print-listing [path]
  (run! listing/disassemble (compiler/compile-file path)))

(defn- emit [path word]
  (case word
    "listing" (print-listing path)
    "asm" (print-stage path word)
    (let [emitter (find-function "--emit" (if (string/includes? word "/") word (str word "/emit")))]
      (doseq [output (compiler/compile-file path {:emitter emitter})
              :when (some? output)]
        (if (string? output) (println output) (print-edn output))))))

(defn- read-assembly [path]
  (with-open [reader (clojure.lang.LineNumberingPushbackReader. (java.io.FileReader. path))]
    (try
      (into [] (take-while #(not= ::end %)) (repeatedly #(edn/read {:eof ::end} reader)))
      (catch RuntimeException e
        (throw (ex-info (str path ":" (.getLineNumber reader) " is not EDN: "
                             (ex-message (or (ex-cause e) e)))
                        {}))))))

(defn- run-assembly
  "Each function is assembled only when those before it have run, since it may name their types."
  [path word]
  (when-not (= word "asm")
    (misuse (str "--from takes only asm, not " word)))
  (let [result (reduce (fn [_ asm] ((compiler/assemble asm))) nil (read-assembly path))]
    (when (some? result)
      (prn result))))

(defn- print-native-code
  "Only code that has run is compiled, so this runs the file. It lists the functions of the file's vars."
  [path _]
  (load-file path)
  (doseq [var (sort-by (comp :line meta) (mapcat (comp vals ns-interns) (all-ns)))
          :when (and (= path (:file (meta var))) (instance? framelet.lang.Closure @var))]
    (compiler/disassemble var {:native? true})))

(def ^:private actions
  {"--passes" (fn [path _] (tape/print-tape path (compiler/passes)))
   "--to" print-stage
   "--diff" print-diff
   "--emit" emit
   "--native" print-native-code
   "--from" run-assembly})

(defn run
  "Does what the options ask with the file, and gives what was wrong with them, or nil."
  [path]
  (complaint
   (fn []
     (let [asked (filter framelet.rt.compiler/option-value (keys actions))]
       (when (and (framelet.rt.compiler/option-value "--from") (next asked))
         (misuse "--from runs assembly, and so goes with none of --passes, --to, --diff and --emit"))
       (doseq [name asked]
         ((actions name) path (framelet.rt.compiler/option-value name)))
       (when (empty? asked)
         (print-listing path))))))
