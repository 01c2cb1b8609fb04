;; Every question that can be put to a recording, as functions from data to data. The prompt, the
;; web page and DAP are thin layers over these.
;;
;; A step is a map of:
;;
;;   :thread :index  which it is. Any map with these two serves as the argument `at`.
;;   :kind           :call at a call's entry, :value or :throw
;;   :value          the arguments, the value, or what was thrown: nil if the code was abandoned
;;   :last?          whether it ends its call
;;   :depth :call    of its call: how many are around it, and the index of its entry if that is kept
;;   :function       nil in a top-level form
;;   :place          see debug/context/place.h
;;
;; A call is its entry, with :args and :children?, and if it ended :end (the index of its last
;; step), :exit (that step), and :return or :thrown.
;;
;; Values are the program's own objects. Nothing here realises them, and to be shown as they were
;; they must be printed within `as-of`.

(ns framelet.record.query
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.definitions :as definitions]
            [framelet.debug.program :as program]
            [framelet.record.mutable :as mutable]))

(def ^:private first-batch 64)
(def ^:private largest-batch 8192)

;;; The whole

(defn threads
  "Each thread that has steps, as {:id :name :steps :dropped}."
  [recording]
  (vec (sort-by :id (filter (comp pos? :steps) (framelet.rt.record/recorded-threads recording)))))

(defn summary
  "{:steps :dropped :bytes}, for all threads together."
  [recording]
  (framelet.rt.record/recorded-totals recording))

(defn- describe [score]
  (framelet.rt.record/score-description score))

(defn- call-counts
  "A map from each score to the number of its calls."
  [recording]
  (apply merge-with + {} (for [{:keys [id]} (framelet.rt.record/recorded-threads recording)]
                           (framelet.rt.record/recorded-scores recording id))))

(defn scores
  "What the recording has for each arity that ran: see debug/record/score.h."
  [recording]
  (keys (call-counts recording)))

(defn functions
  "Each function that was called, as {:name :calls :place}, in order of name."
  [recording]
  (let [rows (for [[score calls] (call-counts recording)
                   :let [{:keys [function places]} (describe score)]
                   :when (and function (pos? calls))]
               {:name function :calls calls :place (first places)})]
    (vec (for [[_ arities] (sort-by key (group-by :name rows))]
           (assoc (first arities) :calls (reduce + (map :calls arities)))))))

;;; Searching

(defn- arguments
  "The parameters' values as the caller wrote them, with a lazy tail if `apply` gave one."
  [{:keys [macro? variadic?]} parameters]
  (let [given (cond-> parameters macro? (subvec (min 2 (count parameters))))
        more (when variadic? (peek given))]
    (cond
      (not (and variadic? (seq given))) given
      (and (some? more) (not (seq? more))) given
      (or (nil? more) (and (counted? more) (framelet.rt.debug/builtin-data? more))) (into (pop given) more)
      :else (reduce #(cons %2 %1) more (rseq (pop given))))))

(defn- complete [thread {:keys [score expression kind value exit] :as step}]
  (let [description (describe score)
        step (assoc step
                    :thread thread
                    :function (:function description)
                    :place (get (:places description) expression))
        args (when (= kind :call) (arguments description value))]
    (cond-> step
      args (assoc :value args :args args)
      exit (assoc :exit (complete thread exit)
                  :end (:index exit)
                  (if (= :throw (:kind exit)) :thrown :return) (:value exit)))))

(defn- search [recording thread query]
  (mapv #(complete thread %) (framelet.rt.record/recorded-steps recording thread query)))

(defn search-one
  "The first step of the thread of `at` that fits a query of debug/record/search.c."
  [recording {:keys [thread]} query]
  (first (search recording thread query)))

(defn- search-lazily
  ([recording thread query] (search-lazily recording thread query first-batch))
  ([recording thread query limit]
   (lazy-seq
    (let [found (search recording thread (assoc query :limit limit))]
      (concat found
              (when (= limit (count found))
                (search-lazily recording
                               thread
                               (assoc query :from (inc (:index (peek found))) :skip 0)
                               (min largest-batch (* 4 limit)))))))))

(defn- search-backward-lazily
  "The steps that fit, latest first. The index leads to each stretch that has any."
  [recording thread query]
  (lazy-seq
   (when-let [{:keys [index]} (first (search recording thread (assoc query :backward? true)))]
     (let [from (max 0 (- index largest-batch -1))]
       (concat (rseq (search recording thread (assoc query :from from :to (inc index) :limit largest-batch)))
               (search-backward-lazily recording thread (assoc query :to from)))))))

(defn- starts
  "Where a search from `at` goes on in each thread: the later ones, or backward the earlier ones."
  [recording {:keys [thread] :as at} direction]
  (cons at (case direction
             :forward (for [{:keys [id]} (threads recording) :when (> id thread)]
                        {:thread id :index -1})
             :backward (for [{:keys [id steps]} (rseq (threads recording)) :when (< id thread)]
                         {:thread id :index steps}))))

(defn- one-by-one
  "The items of (f x) for each x. Unlike mapcat, it calls f no sooner than it must."
  [f xs]
  (lazy-seq (when-let [[x & more] (seq xs)]
              (concat (f x) (one-by-one f more)))))

(defn- search-everywhere
  "A lazy seq of the steps that fit, :forward or :backward of `at`, and then in other threads."
  [recording at direction query]
  (one-by-one (fn [{:keys [thread index]}]
                (case direction
                  :forward (search-lazily recording thread (assoc query :from (inc index)))
                  :backward (search-backward-lazily recording thread (assoc query :to index))))
              (starts recording at direction)))

(defn search-from
  "The nearest step, :forward or :backward of `at`, that fits a query of debug/record/search.c."
  [recording {:keys [index] :as at} direction query]
  (search-one recording at (merge query (case direction
                                          :forward {:from (inc index)}
                                          :backward {:to index :backward? true}))))

(defn- count-steps [recording thread query]
  (framelet.rt.record/recorded-count recording thread query))

;;; Moving

(defn step
  "The step at this index, or nil."
  [recording {:keys [index] :as at}]
  (when (nat-int? index)
    (search-one recording at {:from index :to (inc index)})))

(defn steps
  "A lazy seq of the thread's steps from `at` on."
  [recording {:keys [thread index]}]
  (search-lazily recording thread {:from index}))

(defn- thread-named [recording id]
  (first (filter #(or (nil? id) (= id (:id %))) (threads recording))))

(defn first-step
  "Of this thread, or else of the first. nil if it has none."
  ([recording] (first-step recording nil))
  ([recording thread]
   (when-let [{:keys [id]} (thread-named recording thread)]
     (step recording {:thread id :index 0}))))

(defn opening-step
  "Where a recording opens: a failed test's at the failure, and any other at its first step."
  [recording]
  (let [at (framelet.rt.record/recording-opening recording)]
    (or (when (some #(= (:id %) (:thread at)) (threads recording)) (step recording at))
        (first-step recording))))

(defn last-step
  "Of this thread, or else of the first. nil if it has none."
  ([recording] (last-step recording nil))
  ([recording thread]
   (when-let [{:keys [id steps]} (thread-named recording thread)]
     (step recording {:thread id :index (dec steps)}))))

(defn frame-step
  "The latest step, up to `at`, of the call that is so many frames out from it. nil if none is kept."
  [recording at frame]
  (let [here (step recording at)]
    (if (zero? frame)
      here
      (search-from recording at :backward {:deepest (- (:depth here) frame)}))))

(defn call-of
  "The call that a step is in; nil if its entry is not kept."
  [recording at]
  (when-let [entry (:call (step recording at))]
    (search-one recording at {:from entry :to (inc entry) :calls? true})))

(defn call-at
  "The call whose entry is this step, with what `own-context` needs."
  [recording {:keys [index] :as at}]
  (search-one recording at {:from index :to (inc index) :calls? true :scopes? true}))

(defn- step-out
  "The caller's step that has the call's value. If the library made the call, that is not the next
  step, so the call's own last step comes first."
  [recording at depth frame]
  (let [exit (:exit (some->> (frame-step recording at frame) (call-of recording)))
        outside (search-from recording at :forward {:deepest (dec depth)})]
    (if (and exit (not= (:index exit) (:index at)) (not= (inc (:index exit)) (:index outside)))
      exit
      outside)))

(defn move
  "The step that :step, :back, :next, :prev, :out or :back-out leads to, or nil. The last four go
  by the call that is `frame` frames out."
  ([recording at how] (move recording at how 0))
  ([recording at how frame]
   (let [depth (- (:depth (step recording at)) frame)]
     (case how
       :step (search-from recording at :forward {})
       :back (search-from recording at :backward {})
       :next (search-from recording at :forward {:deepest depth})
       :prev (search-from recording at :backward {:deepest depth})
       :out (step-out recording at depth frame)
       :back-out (search-from recording at :backward {:deepest (dec depth)})))))

(def ^:private most-items-sought 1000000)

(defn sought
  "What to search for, given the value of a form. Call it in that form's past. The recording's own
  objects stand for their copies, and any other lazy seq is realised unless it seems endless."
  [value]
  (let [original (framelet.rt.record/original value)]
    (cond
      (not (identical? original value)) original
      (not (framelet.rt.debug/builtin-data? value)) value
      (map? value) (reduce-kv #(assoc %1 %2 (sought %3)) value value)
      (and (sequential? value) (< (bounded-count most-items-sought value) most-items-sought)) (mapv sought value)
      :else value)))

(defn find-value
  "The nearest step, :forward or :backward, that produced or threw a value equal to this one. It
  realises nothing, so a seq that is not realised to its end equals only itself."
  [recording at value direction]
  (search-from recording at direction {:value value}))

(defn find-anywhere
  "The nearest step that fits a query of framelet.rt.record/recorded-steps. It goes on through the later
  threads, or back through the earlier ones."
  [recording at direction query]
  (some #(search-from recording % direction query) (starts recording at direction)))

(defn find-value-anywhere
  "Like find-value, but through other threads too."
  [recording at value direction]
  (find-anywhere recording at direction {:value value}))

(defn scoped-steps
  "A lazy seq of the steps :forward or :backward of `at`, and then of the later or earlier threads.
  Each has what `own-context` needs. expressions, if not nil, is a map from some scores to the
  numbers of their expressions that are wanted, where 0 is the entry."
  [recording at direction expressions]
  (search-everywhere recording at direction {:scopes? true :expressions expressions}))

;;; Calls

(defn- named?
  "Methods such as user/area[:circle] and user/Circle.area go by the name user/area too."
  [score name]
  (when-let [function (:function (describe score))]
    (or (= function name)
        (string/starts-with? function (str name "["))
        (= name (string/replace-first function #"/[^/.]+\." "/")))))

(defn- entries-of
  "The name of a var whose function is memoized or wrapped stands for the one written in its definition."
  [scores name]
  (zipmap (or (seq (filter #(named? % name) scores))
              (filter #(re-matches #"/[^/]+" (string/replace-first (str (:function (describe %))) name ""))
                      scores))
          (repeat [0])))

(defn- qualified-name [name]
  (cond
    (var? name) (str (symbol name))
    (string/includes? (str name) "/") (str name)
    :else (str *ns* "/" name)))

(defn- thread-ids [recording thread]
  (if thread [thread] (map :id (threads recording))))

(defn- calls-in-threads [recording [thread & more] name skip scopes?]
  (when thread
    (lazy-seq
     (let [counts (framelet.rt.record/recorded-scores recording thread)
           entries (entries-of (keys counts) name)
           total (reduce + (map counts (keys entries)))]
       (concat (when (< skip total)
                 (search-lazily recording thread {:calls? true :expressions entries :skip skip :scopes? scopes?}))
               (calls-in-threads recording more name (max 0 (- skip total)) scopes?))))))

(defn calls
  "A lazy seq of the calls of the function of this name, thread after thread. options may have
  :thread, a number to :skip, and :scopes? for what `own-context` needs."
  ([recording name] (calls recording name {}))
  ([recording name {:keys [thread skip scopes?]}]
   (sequence
    (calls-in-threads recording (thread-ids recording thread) (qualified-name name) (or skip 0) scopes?))))

(defn calls-between
  "A lazy seq of a thread's calls of the functions whose names begin with prefix, from one index to another."
  [recording thread prefix from to]
  (let [wanted? #(some-> (:function (describe %)) (string/starts-with? prefix))]
    (search-lazily recording thread {:calls? true :from from :to to
                                     :expressions (zipmap (filter wanted? (scores recording)) (repeat [0]))})))

(defn call-number
  "Which of the `calls` of the function of this name has its entry at a step, counted from 1."
  [recording name {:keys [thread index]}]
  (reduce + 1 (for [id (thread-ids recording nil)
                    :while (<= id thread)
                    :let [scores (keys (framelet.rt.record/recorded-scores recording id))]]
                (count-steps recording id {:calls? true
                                           :expressions (entries-of scores (qualified-name name))
                                           :to (when (= id thread) index)}))))

(defn roots
  "A lazy seq of the thread's calls that have no caller in the call tree. options may have an index
  to start :from."
  ([recording thread] (roots recording thread {}))
  ([recording thread {:keys [from]}]
   (search-lazily recording thread {:calls? true :parent :none :from from})))

(defn children
  "A lazy seq of the calls that a call made. options may have an index to start :from."
  ([recording call] (children recording call {}))
  ([recording {:keys [thread] :as call} {:keys [from]}]
   (let [{:keys [index end depth]} (call-of recording call)]
     (when index
       (search-lazily recording thread {:calls? true :parent index :deepest (inc depth)
                                        :from (or from index) :to end})))))

(defn calls-before
  "A lazy seq of the calls that come before an entry and have the same caller in the call tree, latest first."
  [recording {:keys [thread index] :as entry} parent]
  (search-backward-lazily recording thread {:calls? true :parent (or parent :none) :to index
                                            :deepest (when parent (:depth (step recording entry)))}))

;;; Exceptions and changes

(defn- throws-in [recording thread]
  (for [steps (partition-by #(System/identityHashCode (:value %))
                            (filter :value (search-lazily recording thread {:throws? true :scopes? true})))
        :let [last-step (last steps)]]
    (cond-> (first steps) (not (:last? last-step)) (assoc :caught last-step))))

(defn throws
  "A lazy seq of the first step of each exception, thread after thread, with what `own-context` needs.
  If recorded code caught it, :caught is the step at which it did."
  [recording]
  (one-by-one #(throws-in recording %) (thread-ids recording nil)))

(defn next-throw
  "The thread's next step after `at` of an exception other than this one, which may be nil."
  [recording {:keys [thread index]} error]
  (first (filter #(and (:value %) (not (identical? error (:value %))))
                 (search-lazily recording thread {:throws? true :from (inc index)} 1))))

(defn changes
  "The changes to an atom, ref, volatile or var's root, each {:time :thread :before :after}. A var's
  definition has no :before, and a file of version 1 has no :thread."
  [recording reference]
  (framelet.rt.record/recorded-changes recording reference))

(defn- steps-after
  "A map from the time of each of a thread's changes to the first step that came after it."
  [recording thread changes]
  (let [times (mapv :time changes)
        steps (search recording thread {:times times :limit (count times) :scopes? true})]
    (into {} (map vector times steps))))

(defn with-steps
  "Lazily gives each change its :step, if one is kept: the first after it in the thread that made it,
  with what `own-context` needs."
  [recording changes]
  (let [ids (thread-ids recording nil)
        thread-of #(some #{(or (:thread %) (when-not (next ids) (first ids)))} ids)]
    (one-by-one (fn [batch]
                  (let [steps (into {} (for [[thread own] (group-by thread-of batch) :when thread]
                                         (steps-after recording thread own)))]
                    (map #(assoc % :step (steps (:time %))) batch)))
                (partition-all largest-batch changes))))

;;; Expressions

(defn- position [place]
  (if (:line place)
    (select-keys place [:file :line :column :end-line :end-column])
    (select-keys (meta place) [:text :start :end])))

(defn- expressions-at
  "A map from each of the scores that has one of the places to its expressions there."
  [scores places]
  (let [wanted (set (map position places))]
    (into {} (for [score scores
                   :let [{:keys [steps places]} (describe score)
                         found (filterv #(wanted (position (places %))) steps)]
                   :when (seq found)]
               [score found]))))

(defn within-call
  "A query for the steps that the call of a step itself made."
  [recording {:keys [depth call] :as step}]
  (let [before (when-not call (search-from recording step :backward {:deepest (dec depth)}))
        after (keep #(:index (search-from recording step :forward %))
                    [{:deepest (dec depth)} {:deepest depth :calls? true}])]
    {:from (or call (some-> before :index inc))
     :to (when (seq after) (apply min after))
     :deepest depth}))

(defn expressions
  "The expressions of a step's function, as {:place :ran? :index}: whether each gave a value or threw
  in that call, and at which step it first did."
  [recording at]
  (let [{:keys [score thread] :as here} (step recording at)
        {:keys [steps places]} (describe score)
        found (search recording thread (assoc (within-call recording here)
                                              :expressions {score steps}
                                              :once? true
                                              :limit (count steps)))
        first-at (zipmap (map (comp position :place) (rseq found)) (map :index (rseq found)))]
    (vec (for [[key [place]] (group-by position (map places steps))]
           {:place place :ran? (contains? first-at key) :index (first-at key)}))))

(defn- in-file? [{:keys [file]} name]
  (and file (or (= file name)
                (string/ends-with? file (str "/" name))
                (string/ends-with? name (str "/" file)))))

(defn place-named
  "The place of the recorded expression at FILE:LINE:COLUMN, or of the first that starts on
  FILE:LINE; or nil."
  [recording name]
  (when-let [[_ file line column] (re-matches #"(.+?):(\d+)(?::(\d+))?" name)]
    (->> (map describe (scores recording))
         (mapcat #(map (:places %) (:steps %)))
         (filter #(and (= (:line %) (parse-long line))
                       (or (nil? column) (= (:column %) (parse-long column)))
                       (in-file? % file)))
         (sort-by :column)
         first)))

(defn prints
  "A lazy seq of the steps at which the expression at a place gave a value, thread after thread.
  options may have :thread and :scopes?."
  ([recording place] (prints recording place {}))
  ([recording place {:keys [thread scopes?]}]
   (let [query {:expressions (expressions-at (scores recording) [place]) :scopes? scopes?}]
     (filter #(= :value (:kind %))
             (mapcat #(search-lazily recording % query) (thread-ids recording thread))))))

(defn- on-line
  "The {:score :expression :place} of the first recorded function or expression that starts at a column
  of a line, or later on it. A function comes before the definition that has the same text."
  [scores file line column]
  (let [found (for [score scores
                    :let [{:keys [function steps places]} (describe score)]
                    expression (cond->> steps function (cons 0))
                    :let [place (places expression)]
                    :when (and (= line (:line place)) (>= (:column place) column) (in-file? place file))]
                {:score score :expression expression :place place})
        earliest (first (sort-by (juxt (comp :column :place) :expression) found))
        identify (juxt (comp position :place) (comp zero? :expression))]
    (filter #(= (identify earliest) (identify %)) found)))

(defn expressions-named
  "What ns/fn, FILE:LINE or FILE:LINE:COLUMN stands for, as `scoped-steps` takes it."
  [recording target]
  (if-let [[_ file line column] (re-matches #"(.+?):(\d{1,9})(?::(\d{1,9}))?" target)]
    (-> (group-by :score (on-line (scores recording) file (parse-long line) (parse-long (or column "1"))))
        (update-vals #(mapv :expression %)))
    (entries-of (scores recording) target)))

(defn place-of [score expression]
  (get (:places (describe score)) expression))

(defn- holds-place? [outer inner]
  (<= (:start (meta outer)) (:start (meta inner)) (:end (meta inner)) (:end (meta outer))))

(defn- marker
  "The {:expression} that gives one step in each turn of a loop. That is its anchor, unless the anchor is
  in an inner loop. If it has that loop in it, it is :late?, and comes at the end of the turn."
  [{:keys [steps loops places]} [first last anchor]]
  (let [repeated? (fn [expression] (some (fn [[from to]] (and (< first from) (<= from expression to))) loops))]
    (if (repeated? anchor)
      (let [earliest (apply min-key (comp :end meta places) (remove repeated? (filter #(<= first % last) steps)))]
        {:expression earliest :late? (holds-place? (places earliest) (places anchor))})
      {:expression anchor})))

(defn loops
  "The loops around a step in its own call, innermost first. A `recur` to the function makes one too.
  Each is {:step :range :place}."
  [{:keys [score expression] :as step}]
  (let [{:keys [steps loops places]} (describe score)]
    (for [[first last anchor :as range] (sort-by (comp - first) (distinct loops))
          :when (<= first expression last)]
      {:step step
       :range range
       :place (or (some #(when (and (< % first) (holds-place? (places %) (places anchor))) (places %)) (rseq steps))
                  (places 0))})))

(defn run-of-loop
  "The run of one of `loops` that its step is in, as {:thread :query :whole? :late?}. It is not whole if
  its first turns may have been dropped."
  [recording {{:keys [score thread] :as here} :step [first last :as range] :range}]
  (let [{:keys [expression late?]} (marker (describe score) range)
        call (within-call recording here)
        outside (assoc call :expressions {score (remove #(<= first % last) (:steps (describe score)))})
        before (:index (search-from recording here :backward outside) (:call here))]
    {:thread thread
     :whole? (some? before)
     :late? late?
     :query (assoc call
                   :from (or before (:from call))
                   :to (:index (search-from recording here :forward outside) (:to call))
                   :expressions {score [expression]})}))

(defn turns-of
  "A lazy seq of the first step of each turn in a run of a loop, after so many."
  [recording {:keys [thread query]} skip]
  (search-lazily recording thread (assoc query :skip skip :scopes? true)))

(defn turn-number
  "How many turns of a run have begun by a step."
  [recording {:keys [thread query late?]} {:keys [index]}]
  (if late?
    (inc (count-steps recording thread (assoc query :to index)))
    (count-steps recording thread (assoc query :to (inc index)))))

(defn turns
  "A lazy seq of the first step of each turn of the innermost loop around a step; nil outside a loop."
  [recording at]
  (when-let [loop (first (loops (step recording at)))]
    (turns-of recording (run-of-loop recording loop) 0)))

;;; Contexts

(defn usable-bindings
  "A var may be dynamic no longer."
  [bindings]
  (into {} (filter (fn [[v]] (and (.isDynamic v) (program/travels? v)))) bindings))

(defn context
  "The context of a step, with its callers. Each also has its :call. :changes-lost? says that the
  log has dropped what some references held then, and :in-transaction? that a dosync was running."
  [recording {:keys [thread index]}]
  (let [{:keys [calls body-frames bindings changes-lost?]} (framelet.rt/recorded-stack recording thread index)
        bindings (usable-bindings bindings)
        in-transaction? (some #(some #{(:expression %)} (:transactions (describe (:score %)))) (rest calls))
        [innermost & callers] (for [{:keys [score expression] :as call} calls
                                    :let [{:keys [function ns places]} (describe score)]]
                                (assoc (select-keys call [:lexical-frames :call])
                                       :ns ns
                                       :function function
                                       :place (get places expression)
                                       :instrumented? true
                                       :in-transaction? (boolean in-transaction?)
                                       :bindings bindings))]
    (cond-> (assoc innermost :callers (vec callers))
      body-frames (assoc :lexical-frames body-frames)
      changes-lost? (assoc :changes-lost? true))))

(defn own-context
  "The context of a step that was found with its scope. It has no callers, and takes no search."
  [{:keys [score bindings] :as step}]
  (assoc (select-keys step [:lexical-frames :function :place])
         :ns (:ns (describe score))
         :instrumented? true
         :bindings (usable-bindings bindings)))

(defn with-value
  "A step's context, with its value as the local *value* in every frame."
  [context step]
  (context/with-value context (:value step)))

(defn past-bindings
  "What to bind so that atoms, refs, volatiles and the roots of vars are as they were at a step. What is
  written to them lasts as long as these bindings do. A var that has since been defined at a prompt
  keeps that definition, if `counts?` holds for it: see framelet.debug.definitions."
  ([recording at] (past-bindings recording at :in-recording?))
  ([recording at counts?]
   (let [time (or (:time at) (:time (step recording at)))
         since (if (framelet.rt/recording-from-file? recording) -1 time)]
     (framelet.rt.record/past-bindings
      recording time (definitions/roots #(and (counts? %) (> (:time %) since)))))))

(defn as-of
  "Calls f with atoms, refs, volatiles and the roots of vars as they were at a step."
  [recording at f]
  (with-bindings* (past-bindings recording at) f))

(defn bindings-at
  "Like past-bindings, with *ns* and the dynamic bindings of a context of that step."
  [recording at context]
  (let [past (past-bindings recording at)]
    (merge (with-bindings* past context/bindings context) past)))

(defn evaluate
  "The value of form at a step, in the call that is `frame` frames out. spans is as for
  framelet.debug.context/evaluate."
  ([recording at form] (evaluate recording at form 0))
  ([recording at form frame] (evaluate recording at form frame nil))
  ([recording at form frame spans]
   (let [calls (context/calls (with-value (context recording at) (step recording at)))
         selected (nth calls frame)]
     (with-bindings* (bindings-at recording at selected)
       framelet.rt.debug/call-unrecorded
       (fn [] (mutable/isolated selected (mutable/names-in form) #(context/evaluate % form spans)))))))

;;; What a recording cannot show

(defn final-state?
  "Whether a value is or holds a mutable object whose past is not recorded, and so shows its final
  state. Of a large value, only the first parts are looked at."
  [value]
  (mutable/shows-final-state? value))
