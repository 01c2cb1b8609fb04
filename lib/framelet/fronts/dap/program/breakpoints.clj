;; The editor's breakpoints, set in the runtime's table. framelet.fronts.dap.breakpoints has their keys; here
;; they gain :group, which is the request that set them, and :number, which is the engine's id.

(ns ^:no-doc framelet.fronts.dap.program.breakpoints
  (:require [clojure.string :as string]
            [framelet.fronts.dap.program.link :as link]
            [framelet.fronts.dap.program.sources :as sources]
            [framelet.fronts.dap.wire :as wire]
            [framelet.debug.breakpoints :as engine-breakpoints]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.fronts.listener :as listener]))

(def ^:private loading-poll-ms 200)

(def ^:private table "By the editor's id. It changes only under its own lock." (atom {}))
(def ^:private exception-filters (atom #{}))
(def ^:private entry-number (atom nil))

(def pausing
  "An atom of a map from each thread that the editor has asked to pause to :wanted or :begun."
  (atom {}))

(defn begin-pause!
  "Tells whether this thread is to stop for a pause. It says so once, since another attempt may come
  while the first is on its way to the stop."
  []
  (let [thread (framelet.rt.debug/thread-number)
        [before] (swap-vals! pausing #(cond-> % (contains? % thread) (assoc thread :begun)))]
    (= :wanted (before thread))))

(defn- debugging? []
  (some? (framelet.rt.host/option-values "--debug")))

;;; Conditions and log messages, which an editor gives as text

(defn- evaluator
  "A function that evaluates text in a context. The text is read in that context's namespace."
  [text]
  (let [source (framelet.rt.debug/typed-text "breakpoint" text 1)
        in-namespace (memoize #(binding [*ns* %]
                                 (let [{:keys [form spans]} (framelet.rt.debug/read-typed source 0)]
                                   (context/evaluator form spans))))]
    (fn [context] ((in-namespace (context/namespace-of context)) context))))

(defn- closing-brace
  "The index of the } that closes a {FORM}, whose form may have braces of its own; or nil."
  [text start]
  (->> (iterate #(string/index-of text "}" (inc %)) start)
       rest
       (take-while some?)
       (remove #(framelet.rt.debug/incomplete-text? (subs text (inc start) %)))
       first))

(defn- log-parts
  "A log message as strings, with an evaluator for each {FORM}."
  [text]
  (let [start (string/index-of text "{")]
    (if-let [end (some->> start (closing-brace text))]
      (list* (subs text 0 start) (evaluator (subs text (inc start) end)) (log-parts (subs text (inc end))))
      [text])))

(defn- log-part [part context]
  (try
    (let [value (if (string? part) part (part context))]
      (if (string? value) value (display/summary value)))
    (catch Exception e (str "<" (ex-message (or (ex-cause e) e)) ">"))))

(defn log! [line]
  (link/flush-output!)
  (link/send! (wire/output "console" (str line "\n"))))

(defn- unless-busy
  "A pause cannot begin inside a test, where a hot loop spends its time, so the test stops for it."
  [test]
  (and (not (link/busy?))
       (or (link/while-busy test) (begin-pause!))))

(defn- behaviour [{:keys [condition hits log]}]
  (cond-> {:around unless-busy :hits hits}
    condition (assoc :condition condition :holds? (evaluator condition))
    log (assoc :log log
               :message (let [parts (log-parts log)]
                          (fn [context] (string/join (map #(log-part % context) parts))))
               :print log!)))

;;; The table

(def ^:private watchable "From each dataId that the editor has been given to {:target :reference}." (atom {}))

(defn offer-watch!
  "Gives the dataId by which the editor can watch a reference."
  [name reference]
  (let [id (str name " " (System/identityHashCode reference))]
    (swap! watchable assoc id {:target name :reference reference})
    id))

(defn- what-it-awaits [group {:keys [function line column data-id class]}]
  (cond
    data-id (some-> (@watchable data-id) (assoc :kind :watch))
    class {:kind :catch :target class}
    function {:kind :place :target function}
    line {:kind :place :target (str group ":" line ":" column)}))

(defn- add [group breakpoint]
  (let [awaited (what-it-awaits group breakpoint)]
    (cond-> (assoc breakpoint :group group)
      (and awaited (debugging?))
      (assoc :number (:id (engine-breakpoints/add! (merge awaited (behaviour breakpoint)))))

      (and (:data-id breakpoint) (nil? awaited))
      (update :shown assoc :verified false :message "That reference belonged to an earlier run."))))

(defn- note-places!
  "Updates what is shown of the breakpoints that have found code. Gives those that changed."
  []
  (let [places (into {} (map (juxt :id :place)) (engine-breakpoints/all))]
    (doall
     (for [{:keys [id number shown function line]} (vals @table)
           :let [place (places number)
                 range (sources/range-of place)]
           :when (:line place)
           ;; An editor would move the mark from a defn's first line, or drop a range that is off it.
           :let [now (merge {:id id :verified true}
                            (if (or function (= line (:line place))) range {:line line}))]
           :when (not= now shown)]
       (do (swap! table assoc-in [id :shown] now)
           now)))))

(defn- announce! [changed]
  (run! #(link/send! (wire/event "breakpoint" {:reason "changed" :breakpoint %})) changed))

(defn announce-places! []
  (locking table (announce! (note-places!))))

(defn watch-loading!
  "Keeps the editor told of where its breakpoints land as code loads. The compiler finds that out
  under locks, where no message can be sent."
  []
  (listener/spawn "DAP breakpoints" #(while true
                                       (Thread/sleep loading-poll-ms)
                                       (announce-places!))))

(defn replace!
  "Serves a request that gives all the breakpoints of a group: a file, :functions, :data or :classes."
  [group request]
  (locking table
    (let [wanted (:breakpoints (:arguments request))
          ids (mapv :id wanted)]
      (announce! (note-places!))
      (doseq [{:keys [id number] :as old} (vals @table)
              :when (and (= group (:group old)) (not-any? #{id} ids))]
        (some-> number engine-breakpoints/delete!)
        (swap! table dissoc id))
      (doseq [{:keys [id] :as breakpoint} wanted
              :when (not (contains? @table id))]
        (swap! table assoc id (add group breakpoint)))
      (when (:seq request)
        (note-places!)
        (link/respond! request {:breakpoints (mapv (comp :shown @table) ids)})))))

(defn- numbered
  "The editor's breakpoint that has this id in the runtime, or nil."
  [number]
  (when number
    (first (filter #(= number (:number %)) (vals @table)))))

;;; The other reasons to stop

(defn filter-exceptions!
  "Serves a setExceptionBreakpoints request, to which the adapter has added the :breakpoints of classes."
  [{:keys [arguments] :as request}]
  (let [filters (reset! exception-filters (set (:filters arguments)))]
    (replace! :classes (dissoc request :seq))
    (when (debugging?)
      (framelet.rt.debug/stop-on-errors! (cond (filters "all") :all (filters "uncaught") :uncaught)))))

(defn filtering? [name]
  (contains? @exception-filters name))

(defn stop-at-entry! [target]
  (reset! entry-number (:id (engine-breakpoints/add! {:kind :place :target target :loading? true}))))

(defn reason
  "The fields of a stopped event for the engine's breakpoint of this number."
  [number]
  (let [{:keys [id function]} (numbered number)]
    (cond-> {:reason (case (:kind (engine-breakpoints/numbered number))
                       :watch "data breakpoint"
                       :catch "exception"
                       (if function "function breakpoint" "breakpoint"))}
      id (assoc :hitBreakpointIds [id]))))

(defn take-entry!
  "Whether this is the number of the entry's breakpoint, which is then deleted."
  [number]
  (and number (= number @entry-number) (engine-breakpoints/delete! number)))
