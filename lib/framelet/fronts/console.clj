;; Consoles: the fronts that talk in lines of text, on a terminal or on any pair of streams.

(ns framelet.fronts.console
  (:require [framelet.debug.completion :as completion]
            [framelet.debug.display :as display]
            [framelet.debug.engine :as engine]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]
            [framelet.debug.turns :as turns]
            [framelet.base.text :refer [repeated]]
            [framelet.record.commands]))

(defn- write [writer text]
  (.write writer text)
  (.flush writer))

(defn- show [{:keys [out err colour?]} response]
  (let [text (display/render response colour?)]
    ;; What the program printed comes first, wherever that goes.
    (.flush (:out (framelet.rt/standard-streams)))
    (when (seq text)
      (framelet.rt.debug/end-open-line out)
      (.flush out)
      (write (if (= :error (:type response)) err out) text))))

(defn- fill-input
  "Reads more text if that is needed and the session still has its turn. False at the end of input."
  [{:keys [input turns next-line source-name] :as console} session]
  (locking (:reading console)
    (or (input/pending? input)
        (not (turns/has-turn? turns session))
        (when-let [text ((:read console) session #(turns/has-turn? turns session))]
          (input/fill! input source-name text @next-line)
          (swap! next-line + 1 (count (filter #{\newline} text)))))))

(defn- taking-interrupts
  "The Ctrl-C of the process's terminal is not meant for a console on a socket."
  [console f]
  (if (:remote? console) (f) (framelet.rt.debug/taking-interrupts f)))

(defn- take-request [{:keys [input turns] :as console} session]
  (cond
    (not (fill-input console session)) {:type :resume :action :continue}
    (turns/has-turn? turns session) (when-let [response (engine/run-next session input)]
                                      (when (= :interrupt (:reason response))
                                        (input/discard! input))
                                      (show console response)
                                      response)))

(defn- converse
  "Serves one request at most, and returns its response."
  [{:keys [turns] :as console} session]
  (when-not (turns/has-turn? turns session)
    (turns/await-turn turns session)
    ;; The user must know that the prompt is now that of another stop.
    (when (session/stop? session)
      (show console (session/banner session))))
  (let [response (taking-interrupts console #(take-request console session))]
    (when (= :hand-over (:type response))
      (turns/give! turns (:to response)))
    response))

(defn- serve [console session]
  (when (session/stop? session)
    ;; The line that another thread is editing must be off the screen first.
    (when (:edits-lines? console)
      (locking (:reading console) nil))
    (show console (session/banner session)))
  (loop []
    ;; Ctrl-C between evaluations just starts again. An error here is one of the console itself.
    (let [{response :value error :error} (framelet.rt.debug/call-at-top #(converse console session))]
      (cond
        error (throw error)
        (= :resume (:type response)) response
        :else (recur)))))

(defn- attend [console session]
  (turns/taking-turn (:turns console)
                     session
                     (fn [] (taking-interrupts console #(serve console session)))))

(defn- new-console
  "A front, from :out, :err, :source-name, and (read session wanted?), which prompts and gives the
  text of whole forms, or nil at the end."
  [parts]
  (let [console (assoc parts
                       :input (input/empty-input)
                       :next-line (atom 1)
                       :turns (turns/new-turns)
                       :reading (Object.))]
    (assoc console :attend #(attend console %) :notify #(show console %) :hands-over? true)))

(defn- read-forms [{:keys [in out echo?]} prompt]
  (framelet.rt.debug/end-open-line out)
  (framelet.rt.debug/write-prompt out prompt)
  (loop [text nil]
    (if-let [line (.readLine in)]
      (let [indent (when text (repeated (count prompt) " "))
            text (if text (str text "\n" line) line)]
        (when echo?
          (write out (str indent line "\n")))
        (if (framelet.rt.debug/incomplete-text? text)
          (recur text)
          text))
      (do (write out "\n")
          text))))

(defn on-streams
  "A console on {:in :out :err}. With :echo?, it repeats each line that it reads after the prompt.
  :source-name is what places in its input are called."
  [streams]
  (new-console (merge {:source-name "REPL"
                       :read (fn [session _] (read-forms streams (session/prompt session)))}
                      streams)))

(defn- on-terminal [{:keys [out colour? read]}]
  (new-console {:out out
                :err out
                :colour? colour?
                :edits-lines? true
                :source-name "REPL"
                :read (fn [session wanted?]
                        (framelet.rt.debug/end-open-line out)
                        (.flush out)
                        (or (read (session/prompt session)
                                  #(mapv :candidate (completion/candidates session %))
                                  wanted?)
                            (write out "\n")))}))

(def ^:private terminal
  (delay (some-> ((resolve 'framelet.rt.debug/open-terminal)) on-terminal)))

(defn for-terminal
  "The console on the controlling terminal, or nil if there is none."
  []
  @terminal)

(defn- commands-reader [path]
  (if (= path "-")
    (:in (framelet.rt/standard-streams))
    (java.io.BufferedReader. (java.io.FileReader. path))))

(def ^:private commands
  (delay (when-let [path (framelet.rt.compiler/option-value "--commands")]
           (let [{:keys [out]} (framelet.rt/standard-streams)]
             (on-streams {:in (commands-reader path)
                          :out out
                          :err out
                          :echo? true
                          :source-name (if (= path "-") "REPL" path)})))))

(defn for-commands
  "The console that --commands asks for, or nil."
  []
  @commands)
