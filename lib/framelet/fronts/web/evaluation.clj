;; What is typed into the page: forms and commands, values to find, conditions, and names to define.

(ns ^:no-doc framelet.fronts.web.evaluation
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.definitions :as definitions]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]
            [framelet.record.commands]
            [framelet.record.session :refer [view]]
            [framelet.record.query :as query]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.steps :as steps]
            [framelet.fronts.web.values :as values]
            [framelet.fronts.web.work :as work]))

(def ^:private print-length 100)
(def ^:private most-characters 1000000)

(defn- refuse [& words]
  (throw (ex-info (apply str words) {})))

(defn- input-of [text]
  (input/fill! (input/empty-input) "page" text 1))

;;; Sessions

(defn- bounded-writer
  "A writer to a StringBuffer, which ends the request rather than fill that without end."
  [text]
  (framelet.rt.debug/writer-calling
   (fn [more]
     (when (<= (.length text) most-characters)
       (when (> (.length (.append text more)) most-characters)
         (work/give-up! "Stopped after a million characters of output."))))))

(defn- printed [value]
  (let [text (StringBuffer.)]
    (binding [*out* (bounded-writer text)]
      (pr value)
      (flush))
    (str text)))

(defn- new-session
  "The page keeps no session of its own: it says where it is in each request."
  [{:keys [recording at frame]} output]
  (let [front {:out output :err output :print printed :attend (constantly {:type :resume :action :continue})}
        {:keys [context]} @shown/state
        session (cond
                  context (session/at-stop front {:reason :context :context context :error (:error context)})
                  at (session/at-stop front (assoc (view recording (query/step recording at)) :reason :recording))
                  :else (binding [*ns* (create-ns 'user)] (session/top-level front {:print-length print-length})))]
    (when (and at (pos? frame))
      (engine/run session {:command :frame :n frame}))
    session))

(defn- with-session [scope output f]
  (let [session (new-session scope output)]
    (try (f session) (finally (swap! session assoc :open? false)))))

(defn- accepted
  "A response of the engine's, unless it tells of a failure. That is thrown."
  [{:keys [type error message] :as response}]
  (case type
    :error (refuse (display/error-line error))
    :aborted (refuse (work/reason))
    :refusal (refuse message)
    response))

(defn command
  "The engine's response to a request in a scope, which is {:recording :at :frame}."
  [scope request]
  (with-session scope (java.io.Writer/nullWriter) #(accepted (engine/run % request))))

;;; The Evaluate box

(defn- run-all
  "Has the engine take each form or command of text, until one fails. Gives the last response. The
  text of each goes to output, except for that of a value or an error."
  [session text output]
  (let [input (input-of text)]
    (loop [latest nil]
      (if-let [{:keys [type remarks] :as response} (engine/run-next session input)]
        (do (.write output (if (#{:value :error :aborted} type)
                             (display/lines remarks)
                             (display/render response false)))
            (if (#{:error :aborted} type) response (recur response)))
        latest))))

(defn- only-form
  "The form that text is, or nil if it has more."
  [text]
  (let [input (input-of text)]
    (try
      (let [read (input/take-form! input)]
        (when-not (input/take-form! input) read))
      (catch Exception _ nil))))

(defn run
  "Takes text as a prompt would. Gives its :output; its :value or an :error's report; and if a command
  has moved to another step, that as :at."
  [{:keys [recording at frame] :as scope} text]
  (let [written (StringBuffer.)
        output (bounded-writer written)]
    (with-session scope output
      (fn [session]
        (let [{:keys [type value printed error]} (run-all session text output)
              now (values/position (:step @session))
              form (:form (binding [*ns* ((:bindings @session) #'*ns*)] (only-form text)))]
          (.flush output)
          {:output (values/cut (str written))
           :value (when (= :value type)
                    (assoc (values/describe recording at value {:frame frame :form form}) :text (values/cut printed)))
           :error (case type
                    :error (framelet.rt.debug/error-report error false)
                    :aborted (work/reason)
                    nil)
           :at (when (not= now (values/position at)) now)})))))

;;; Searching

(defn- namespace-at [{:keys [recording at frame]}]
  (if at
    (context/namespace-of (nth (steps/frames recording at) frame))
    (create-ns 'user)))

(defn- read-one [scope text]
  (binding [*ns* (namespace-at scope)]
    (let [input (input-of text)
          read (try (input/take-form! input) (catch Exception error (refuse (display/error-line error))))]
      (when (or (nil? read) (input/peek-word input))
        (refuse "Type one form. To look for text, put it in double quotes."))
      read)))

(defn condition-in
  "The {:form :spans} of text that is `if FORM`; nil for other text."
  [scope text]
  (when-let [[_ form] (re-matches #"(?s)\s*if\s+(\S.*)" (or text ""))]
    (read-one scope form)))

(defn- unknown-word? [{:keys [recording at frame] :as scope} form]
  (and (simple-symbol? form)
       (not= '*value* form)
       (not-any? #(contains? % form) (:lexical-frames (nth (steps/frames recording at) frame)))
       (nil? (try (ns-resolve (namespace-at scope) form) (catch Exception _ nil)))))

(defn sought
  "The value to search for that text stands for."
  [scope text]
  (let [{:keys [form] :as read} (read-one scope text)]
    (when (unknown-word? scope form)
      (refuse "Nothing is named " form " here. For the string, type \"" form "\"; for the keyword, :" form
              "; for the symbol, '" form "."))
    (with-session scope (java.io.Writer/nullWriter)
      (fn [session]
        (try
          (session/within session #(query/sought (session/evaluate session read)))
          (catch Exception error (refuse (display/error-line error))))))))

;;; Defining

(def ^:private defined-here "The vars that define! has set." (atom #{}))

(defn- namespace-named [scope name]
  (let [qualifier (some-> (namespace name) symbol)]
    (cond
      (nil? qualifier) (create-ns 'user)
      :else (or (get (ns-aliases (namespace-at scope)) qualifier)
                (find-ns qualifier)
                (refuse "There is no namespace or alias " qualifier ".")))))

(defn define!
  "Interns a value, in `user` unless the name says otherwise, and gives the var's :name. If the name
  has a meaning that the page did not give it, that takes replace?; else the answer has it as :taken."
  [scope value text replace?]
  (let [written (:form (only-form text))]
    (when-not (symbol? written)
      (refuse "A var needs a symbol for its name, and " (pr-str (string/trim text)) " is none."))
    (let [ns (namespace-named scope written)
          name (symbol (name written))
          taken (.getMapping ns name)]
      {:name (str ns "/" name)
       :taken (if (and taken (not replace?) (not (@defined-here taken)))
                (pr-str taken)
                (binding [*ns* ns]
                  (swap! defined-here conj (definitions/noting true #(intern ns name value)))
                  nil))})))
