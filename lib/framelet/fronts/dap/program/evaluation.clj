;; Evaluating for the editor, in a session's selected frame.

(ns ^:no-doc framelet.fronts.dap.program.evaluation
  (:require [clojure.string :as string]
            [framelet.fronts.dap.program.variables :as variables]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.completion :as completion]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]))

(def ^:private most-copied-items 100000)
(def ^:private most-copied-levels 64)

(defn- run-all
  "Runs the forms and commands of a text until one fails or resumes. Gives the last response."
  [session text]
  (let [input (variables/typed text)]
    (loop [latest nil]
      (if-let [response (engine/run-next session input)]
        (if (= :resume (:type (variables/checked response))) response (recur response))
        latest))))

(defn- at-console
  "The debug console is a prompt, with all of its commands."
  [session text]
  (let [{:keys [type value printed remarks] :as response} (run-all session text)]
    (if (= :value type)
      {:body (assoc (session/within session #(variables/describe session value nil))
                    :result (string/join "\n" (cons printed remarks)))}
      {:body {:result (if response (.stripTrailing (display/render response false)) "") :variablesReference 0}
       :response response})))

(defn- watched-value [session text hover?]
  (let [read (input/take-form! (variables/typed text))]
    (when (and hover? (not (symbol? (:form read))))
      (wire/refuse "Hovering shows only names."))
    (try
      (session/evaluate session read)
      (catch Exception e
        (wire/refuse (or (ex-message (or (ex-cause e) e)) (.getName (class e))))))))

(defn- for-display
  "The editor asks for these by itself, so the value is shown inertly, and *1 is left alone."
  [session text context]
  (let [value (watched-value session text (= "hover" context))]
    {:body (assoc (variables/describe session value text)
                  :result (if (= "clipboard" context)
                            (framelet.rt/inert-str value most-copied-items most-copied-levels)
                            (str (display/summary value)
                                 (when (some seq ((juxt :final :final-parts) (framelet.rt.record/past-notes)))
                                   " (final state)"))))}))

(defn evaluate
  "Gives the :body of the answer to an evaluate request, and the engine's :response to a command."
  [session {:keys [context] :as arguments}]
  (let [text (wire/required arguments :expression :string)]
    (if (contains? #{nil "repl"} context)
      (at-console session text)
      (session/within session #(for-display session text context)))))

(def ^:private completion-types
  {:local "variable" :var "function" :class "class" :namespace "module"})

(defn- text-before-cursor [arguments]
  (let [lines (.split (wire/required arguments :text :string) "\r?\n" -1)
        line (nth lines (dec (or (wire/optional arguments :line :count) 1)) "")]
    (subs line 0 (min (count line) (max 0 (dec (wire/required arguments :column :count)))))))

(defn completions
  "Answers a completions request. Editors take :start for an offset, however they count columns."
  [session arguments]
  (let [before (text-before-cursor arguments)
        prefix (re-find #"[^\s,()\[\]{}\"'@~`^]*$" before)]
    {:targets (vec (for [{:keys [candidate type]} (completion/candidates session prefix)]
                     {:label candidate
                      :type (completion-types type "keyword")
                      :start (- (count before) (count prefix))
                      :length (count prefix)}))}))
