;; Scopes, and the trees of values under them. Nothing here runs the program's code or realises a seq.
;;
;; A variablesReference stands for {:frame :scope}, or for {:value :path :skip}. :path is an
;; expression that gives the value, if there is one.

(ns ^:no-doc framelet.fronts.dap.program.variables
  (:require [framelet.fronts.dap.program.breakpoints :as breakpoints]
            [framelet.fronts.dap.program.handles :as handles]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.breakpoints :refer [watchable?]]
            [framelet.debug.commands.breakpoints :refer [reference-named]]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.input :as input]
            [framelet.debug.inspector :as inspector]
            [framelet.debug.session :as session]
            [framelet.record.query :as query]))

(def ^:private most-named 100)
(def ^:private most-items-of-seq 50000)
(def ^:private longest-key-in-path 100)
;; For an editor that asks for no page.
(def ^:private longest-page 1000)

;;; The parts of a value

(defn- literal? [key]
  (or (keyword? key) (int? key) (and (string? key) (< (count key) longest-key-in-path))))

(defn- parts
  "{:count :named? :from}, where (from index) gives the {:name :value :path} of the parts from there."
  [value path]
  (let [{:keys [entries named? size lookup]} (inspector/parts value)
        entries (lazy-cat entries (when (some-> (inspector/realized-count value) pos?) [['... '<unrealised>]]))
        part (fn [[key value]]
               (let [name (display/summary key)]
                 {:name name
                  :value value
                  :path (when (and path lookup (literal? key)) (str "(" lookup " " path " " name ")"))}))]
    {:count (or size (bounded-count most-items-of-seq entries))
     :named? named?
     :from #(map part (drop % entries))}))

(defn- indexed-parts? [{:keys [count named?]}]
  (or (not named?) (> count most-named)))

(defn describe
  "The protocol's fields for a value, but for its name and text."
  [session value path]
  (let [{:keys [count] :as parts} (parts value path)]
    (merge {:type (if (nil? value) "nil" (.getName (class value))) :variablesReference 0}
           (when (pos? count)
             {:variablesReference (handles/add! session {:value value :path path})
              (if (indexed-parts? parts) :indexedVariables :namedVariables) count}))))

(defn- final-state? [session value]
  (and (:step @session) (query/final-state? value)))

(defn- variable [session {:keys [name value path]}]
  (cond-> (assoc (describe session value path) :name name :value (display/summary value))
    (final-state? session value) (update :value str " (final state)")
    path (assoc :evaluateName path)))

;;; Scopes

(defn- outcome
  "What the stop has to show beside its locals."
  [session]
  (let [{:keys [step error passed]} @session]
    (cond
      step nil
      error [{:name "*e" :value error}]
      passed [{:name "=>" :value (:value passed)}])))

(defn- of-interest?
  "False for a var that is bound for every script, or by the test runner."
  [v]
  (and (.ns v)
       (not ('#{clojure.core/*file* clojure.core/*print-namespace-maps* clojure.test/test-var
                clojure.test/*report-counters*}
             (symbol v)))))

(defn- scope-parts [session {:keys [frame scope]}]
  (let [context (nth (session/calls session) frame)
        named (fn [[name value]] {:name (str name) :value value :path (str name)})]
    (case scope
      :locals (map named (context/local-entries context))
      :outcome (when (zero? frame) (outcome session))
      :bindings (sort-by :name (for [[v value] (:bindings context) :when (of-interest? v)]
                                 (named [(symbol v) value]))))))

(defn scopes [session frame]
  (for [[scope name] [[:locals "Locals"] [:outcome "Result"] [:bindings "Dynamic bindings"]]
        :let [target {:frame frame :scope scope}
              size (count (scope-parts session target))]
        :when (or (= :locals scope) (pos? size))]
    (cond-> {:name name
             :variablesReference (handles/add! session target)
             :namedVariables size
             :expensive false}
      (= :locals scope) (assoc :presentationHint "locals"))))

;;; Requests

(defn- target-of [arguments]
  (handles/lookup (:variablesReference arguments)))

(defn- parts-of [session {:keys [scope value path] :as target}]
  (if scope
    (let [all (scope-parts session target)]
      {:count (count all) :indexed? false :from #(drop % all)})
    (let [parts (parts value path)]
      (assoc parts :indexed? (indexed-parts? parts)))))

(defn- remainder [session target skip total]
  {:name "..."
   :value (str (- total skip) " more")
   :variablesReference (handles/add! session (assoc target :skip skip))})

(defn page
  "Answers a variables request."
  [session arguments]
  (session/within
   session
   (fn []
     (let [target (target-of arguments)
           {total :count :keys [indexed? from]} (parts-of session target)
           start (+ (:skip target 0) (or (wire/optional arguments :start :count) 0))
           asked (some-> (wire/optional arguments :count :count) (as-> n (when (pos? n) n)))
           end (+ start (or asked longest-page))]
       {:variables (if (= (:filter arguments) (if indexed? "named" "indexed"))
                     []
                     (cond-> (mapv #(variable session %) (take (- end start) (from start)))
                       (and (nil? asked) (< end total)) (conj (remainder session target end total))))}))))

(defn select-frame! [session frame]
  (when (not= frame (:selected @session))
    (engine/run session {:command :frame :n frame})))

(defn checked
  "One of the engine's responses, unless it is a failure: that fails the request."
  [{:keys [type] :as response}]
  (when (#{:error :refusal :aborted} type)
    (wire/refuse (.stripTrailing (display/text response false))))
  response)

(defn typed [text]
  (input/fill! (input/empty-input) "REPL" text 1))

(defn change
  "Answers a setVariable request."
  [session arguments]
  (let [{:keys [scope frame]} (target-of arguments)
        name (wire/required arguments :name :string)
        text (wire/required arguments :value :string)]
    (when (not= :locals scope)
      (wire/refuse "Only a local can be set. To change a part of one, set the local to (assoc ...)."))
    (select-frame! session frame)
    (let [form (or (session/within session #(input/take-form! (typed text)))
                   (wire/refuse "The new value is empty."))
          [[_ value]] (:locals (checked (engine/run session {:command :set :name name :form form})))]
      (assoc (describe session value name) :value (display/summary value)))))

(defn- to-watch
  "What a dataBreakpointInfo request means: a variable of a container, or else an expression."
  [session name arguments]
  (if (:variablesReference arguments)
    (let [{:keys [from]} (parts-of session (target-of arguments))]
      (:value (first (filter #(= name (:name %)) (when from (from 0))))))
    (try
      (some->> (input/take-form! (typed name)) (reference-named session))
      (catch Exception _ nil))))

(defn watch-offer
  "Answers a dataBreakpointInfo request."
  [session arguments]
  (let [name (wire/required arguments :name :string)
        reference (session/within session #(to-watch session name arguments))]
    (if (watchable? reference)
      {:dataId (breakpoints/offer-watch! name reference) :description name :accessTypes ["write"]}
      {:dataId nil :description "Only an atom, ref, agent, volatile or var can be watched."})))
