;; Sessions: the state of one prompt, which is a top-level REPL or a stop.
;;
;; A session is an atom of a map:
;;
;;   :front         what the user talks through: {:out :err :attend}. (attend session) serves the
;;                  session on this thread until a response of :type :resume, and returns that.
;;                  (notify response), if it has :notify, shows what happens between two stops. Its
;;                  :evaluate and :print, if any, take the places of `evaluate` and of pr-str.
;;   :parent        the session whose evaluation led to this one, or nil
;;   :level         0 for a top-level REPL; 1 for a stop, and one more for each stop around it
;;   :open?         false once it has ended
;;   :bindings      the vars that it binds around each request, with their latest values
;;   :print-length  where it cuts collections unless *print-length* is set
;;
;; A stop has these too:
;;
;;   :reason        :breakpoint, :step, :error, :interrupt or :context
;;   :context       what it looks at
;;   :live?         whether that is this thread's own stack, which waits for it
;;   :error         the exception, if that is the reason; with :caught? if any `catch` will take it
;;   :cause         the exception that :cause has last turned to
;;   :change        {:before :after}, at a watch; with the text of what is :watched
;;   :breakpoint    its number, if one is the reason; with :condition-error if its condition threw
;;   :phase         of a step: :during if the marked form's parts have run, :after if all of it has
;;   :thread        the number of the thread that stopped
;;   :selected      the index of the selected frame among the context's calls
;;
;; And at a step of a recording (framelet.record.session):
;;
;;   :recording :step
;;   :banner         the response that shows the step
;;   :past-bindings  a function that gives what to bind around a request, to be in that past
;;   :isolate        a function of a context, a form, and a function that evaluates that in a context
;;   :define         a function of a definition's form and of a function that evaluates it
;;   :locate         a function that gives a breakpoint its :place among the recorded code
;;   :remarks        a function of the session, a response and the form that was typed: lines to add

(ns framelet.debug.session
  (:require [framelet.debug.context :as context]
            [framelet.base.values :refer [head-name]]))

(def ^:dynamic *session*
  "The session that is evaluating this code. Futures and agents inherit it."
  nil)

(def ^:private stop-print-length 100)

(defn ancestry
  "The session and those around it, innermost first."
  [session]
  (take-while some? (iterate #(:parent @%) session)))

(defn current
  "The nearest session around this code that is still open, or nil."
  []
  (first (filter #(:open? @%) (ancestry *session*))))

(defn- own-bindings [front]
  {#'*ns* *ns*
   #'*out* (:out front)
   #'*err* (:err front)
   #'*1 nil
   #'*2 nil
   #'*3 nil
   #'*e nil
   #'*print-length* *print-length*
   #'*print-level* *print-level*
   #'*print-readably* true
   #'*print-dup* false
   #'framelet.rt/instrument? true})

(defn top-level
  "A new REPL session in *ns*. options may have :print-length, and more :bindings."
  [front options]
  (atom {:front front
         :level 0
         :open? true
         :print-length (:print-length options)
         :bindings (merge (own-bindings front) (:bindings options))}))

(defn at-stop
  "A new session for a stop, which is a map with :reason and :context, and maybe :live? and :error."
  [front {:keys [context live? error] :as stop}]
  (let [parent (current)]
    (atom (assoc stop
                 :front front
                 :parent parent
                 :level (inc (if parent (:level @parent) 0))
                 :open? true
                 :selected 0
                 :thread (framelet.rt.debug/thread-number)
                 :print-length stop-print-length
                 :bindings (merge (when-not (or live? (:past-bindings stop))
                                    (context/bindings context))
                                  (own-bindings front)
                                  {#'*ns* (context/namespace-of context) #'*e error})))))

(def live-stops
  "An atom of a map from a thread's number to the innermost live stop that holds it."
  (atom {}))

(defn attend
  "Has the session's front serve it until it ends. Returns the response that ended it."
  [session]
  (let [{:keys [front live? thread]} @session
        outer (@live-stops thread)]
    (try
      (when live?
        (swap! live-stops assoc thread session))
      (if (:context @session)
        (framelet.rt.debug/call-unrecorded #((:attend front) session))
        ((:attend front) session))
      (finally
        (swap! live-stops #(if outer (assoc % thread outer) (dissoc % thread)))
        (swap! session assoc :open? false)))))

(defn stop? [session]
  (contains? @session :context))

(defn in-recording? [session]
  (contains? @session :step))

(defn kind
  "What kind of prompt the session is just now: :repl, :stop, or :recording at a recorded step."
  [session]
  (cond
    (in-recording? session) :recording
    (stop? session) :stop
    :else :repl))

(defn calls
  "The contexts of a stop's frames, innermost first."
  [session]
  (context/calls (:context @session)))

(defn selected-context
  "The context in which forms are evaluated; nil at a top-level REPL."
  [session]
  (when (stop? session)
    (nth (calls session) (:selected @session))))

(defn- frame-bindings
  "What to bind, over what is in force at the stop, so that dynamic vars are as the selected frame sees them."
  [session]
  (let [{:keys [front own-view past-bindings]} @session
        {:keys [context live?]} (or own-view @session)]
    (when (and context (not past-bindings))
      (let [in-force (:bindings (first (cond->> (context/calls context) live? (remove :ended?))))
            wanted (:bindings (selected-context session) in-force)]
        (apply dissoc (context/rebindings in-force wanted) (keys (own-bindings front)))))))

(defn within
  "Calls f under the session's bindings, and keeps what f set! them to."
  [session f]
  (let [{:keys [bindings past-bindings]} @session
        of-frame (frame-bindings session)
        vars (remove #(contains? of-frame %) (keys bindings))]
    (with-bindings* (merge (when past-bindings (past-bindings)) bindings of-frame {#'*session* session})
      (fn []
        (try
          (f)
          (finally
            (swap! session assoc :bindings (merge bindings (zipmap vars (map deref vars))))))))))

(defmulti offers
  "Lines that a stop's banner adds, about the commands that would help there. The method for a key
  gives those of one layer above the engine."
  (fn [key _session] key))

(defn banner
  "The response with which a stop opens."
  [session]
  (or (:banner @session)
      (assoc (select-keys @session [:reason :context :error :live? :breakpoint :condition-error :phase
                                    :change :watched])
             :type :stop
             :offers (into [] (mapcat #(offers % session)) (keys (methods offers))))))

(defn live?
  "Whether the session looks at calls that are waiting for it, and so can change how they go on."
  [session]
  (boolean (:live? @session)))

(def ^:private tools
  '[clojure.repl/apropos clojure.repl/dir clojure.repl/doc clojure.repl/find-doc clojure.repl/pst
    clojure.repl/source clojure.pprint/pp clojure.pprint/pprint clojure.debug/debug-repl])

(defn spare-names
  "What short names stand for at the session's prompt, if its namespace gives them no meaning. An
  editor's own evaluations have none, since they are mostly the text of a file."
  [session]
  (when (or (stop? session) (not (:evaluate (:front @session))))
    (zipmap (map (comp symbol name) tools) tools)))

(defn definition?
  "A definition may go into a file by :diff, so it must mean at the prompt what it would mean there."
  [form]
  (some->> (head-name form) (re-matches #"def.*|extend(-type|-protocol)?")))

(defn evaluate
  "Evaluates {:form}, or {:form :spans}, in the selected frame. Call it `within` the session."
  [session {:keys [form spans]}]
  (let [spans (cond-> spans
                (and spans (not (definition? form))) (framelet.rt.debug/with-spare-names (spare-names session)))
        isolate (:isolate @session (fn [context _ evaluate] (evaluate context)))]
    (isolate (selected-context session) form #(context/evaluate % form spans))))

(defn prompt
  "The text that asks for the session's next input."
  [session]
  (let [{:keys [level bindings]} @session]
    (case (long level)
      0 (str (bindings #'*ns*) "=> ")
      1 "dr => "
      (str "dr" level " => "))))
