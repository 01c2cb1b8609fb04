;; The editor's breakpoints, set in the runtime's table. framelet.fronts.dap.breakpoints has their keys; here
;; they gain :file, :target, :test and :number, which is the runtime's id.

(ns ^:no-doc framelet.fronts.dap.program.breakpoints
  (:require [clojure.string :as string]
            [framelet.fronts.dap.program.link :as link]
            [framelet.fronts.dap.program.sources :as sources]
            [framelet.fronts.dap.wire :as wire]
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

;;; Conditions, hit counts and log messages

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

(defn- log! [parts context]
  (let [text (string/join (map #(log-part % context) parts))]
    (link/flush-output!)
    (link/send! (wire/output "console" (str text "\n")))))

(defn- hit? [{:keys [operator count]} hits]
  (case operator
    ("=" "==") (= hits count)
    ">" (> hits count)
    ">=" (>= hits count)
    "<" (< hits count)
    "<=" (<= hits count)
    "%" (zero? (rem hits count))))

(defn- arrival-test
  "The function of a context that does a breakpoint's work at each arrival, and says whether to stop."
  [{:keys [hits log holds?]}]
  (let [arrivals (atom 0)
        parts (some-> log log-parts)]
    (fn [context]
      (when (and (holds? context) (or (nil? hits) (hit? hits (swap! arrivals inc))))
        (if parts (do (log! parts context) false) true)))))

(defn- runtime-test
  "A pause cannot begin inside a test, where a hot loop spends its time, so the test stops for it."
  [test]
  (fn [context]
    (and (not (link/busy?))
         (or (link/while-busy #(test context)) (begin-pause!)))))

;;; The table

(defn- add [file {:keys [function line column calls? condition] :as breakpoint}]
  (let [breakpoint (assoc breakpoint
                          :file file
                          :target (or function (when line (str file ":" line ":" column)))
                          :holds? (if condition (evaluator condition) any?))]
    (if (and (:target breakpoint) (debugging?))
      (let [options {:test (runtime-test (arrival-test breakpoint)) :calls? calls? :condition condition}]
        (assoc breakpoint :number (:id (framelet.rt.debug/add-breakpoint! (:target breakpoint) options))))
      breakpoint)))

(defn- note-places!
  "Updates what is shown of the breakpoints that have found code. Gives those that changed."
  []
  (let [places (into {} (map (juxt :id :place)) (framelet.rt.debug/breakpoints))]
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
  "Serves a request that gives all the breakpoints of a file, or for nil those of functions."
  [file request]
  (locking table
    (let [wanted (:breakpoints (:arguments request))
          ids (mapv :id wanted)]
      (announce! (note-places!))
      (doseq [{:keys [id number] :as old} (vals @table)
              :when (and (= file (:file old)) (not-any? #{id} ids))]
        (some-> number framelet.rt.debug/delete-breakpoint!)
        (swap! table dissoc id))
      (doseq [{:keys [id] :as breakpoint} wanted
              :when (not (contains? @table id))]
        (swap! table assoc id (add file breakpoint)))
      (when (:seq request)
        (note-places!)
        (link/respond! request {:breakpoints (mapv (comp :shown @table) ids)})))))

(defn stopping
  "The breakpoints that can stop a thread, which logpoints do not."
  []
  (filter #(and (:target %) (not (:log %))) (vals @table)))

(defn numbered
  "The editor's breakpoint that has this id in the runtime, or nil."
  [number]
  (when number
    (first (filter #(= number (:number %)) (vals @table)))))

;;; The other reasons to stop

(defn filter-exceptions! [arguments]
  (let [filters (reset! exception-filters (set (wire/optional arguments :filters :strings)))]
    (when (debugging?)
      (framelet.rt.debug/stop-on-errors! (cond (filters "all") :all (filters "uncaught") :uncaught)))))

(defn filtering? [name]
  (contains? @exception-filters name))

(defn stop-at-entry! [target]
  (reset! entry-number (:id (framelet.rt.debug/add-breakpoint! target {}))))

(defn take-entry!
  "Whether this is the number of the entry's breakpoint, which is then deleted."
  [number]
  (and number (= number @entry-number) (framelet.rt.debug/delete-breakpoint! number)))
