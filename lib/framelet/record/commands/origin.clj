;; :origin, which goes to the expression that made a value, and says how it came from there.

(ns framelet.record.commands.origin
  (:require [clojure.string :as string]
            [framelet.debug.advice.nearness :as nearness]
            [framelet.debug.advice.operands :as operands]
            [framelet.debug.advice.words :as words]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]
            [framelet.record.origin :as origin]
            [framelet.record.query :as query]
            [framelet.record.session :refer [go! has-past? recording-of]]
            [framelet.base.values :refer [head-name]]))

(def ^:private most-hops-listed 40)
(def ^:private most-keys-named 8)
(def ^:private most-keys-compared 1000)

;;; Asking

(defn- suspect
  "The form of the operand at fault, at an error's stop or at the step of a throw."
  [session]
  (let [{:keys [step selected cause error]} @session
        error (if step (when (= :throw (:kind step)) (:value step)) (or cause error))]
    (when (and (instance? Throwable error) (zero? selected))
      (operands/suspect error (framelet.rt.debug/error-operands error)))))

(defmethod session/offers :origin [_ session]
  (when-let [form (when (has-past? session) (suspect session))]
    [(str ":origin " (framelet.rt.compiler/code-str form) " shows where that came from.")]))

(defn- frames-out [step frames]
  (if (zero? frames)
    step
    (assoc (select-keys step [:thread :index :time]) :depth (- (:depth step) frames))))

(defn- standpoint
  "That of the selected frame. A call that has ended stands where it threw."
  [session recording]
  (let [{:keys [step selected thread cause error]} @session
        recorded #(count (filter :instrumented? %))
        [inner outer] (split-at selected (session/calls session))]
    (cond
      step (frames-out step selected)
      (not (:instrumented? (first outer))) nil
      (:ended? (first outer)) (some-> (filter #(identical? (or cause error) (:value %)) (query/throws recording))
                                      first
                                      (frames-out (recorded inner)))
      :else {:thread thread :depth (dec (recorded outer))})))

(defn- question-of-name
  "What to ask for a name and a path within it; nil if the name has no recorded value."
  [session [name path]]
  (let [{:keys [step]} @session
        [[kind position]] path
        local? (some #(contains? % name) (:lexical-frames (session/selected-context session)))]
    (cond
      (and (= '*value* name) (= :call (:kind step))) (when (and (#{:key :position} kind) (nat-int? position))
                                                       {:subject position :path (rest path)})
      (and (= '*value* name) step) {:path path :thrown (:value step)}
      local? {:subject name :path path}
      (var? (resolve name)) {:subject (resolve name) :path path})))

(defn- missing-part?
  "Whether the user's own look-up finds nothing, so that its nil is in no recorded value."
  [form value-of]
  (let [[name path] (origin/parse form value-of)
        [kind key] (peek path)
        whole (reduce (fn [form [kind key]]
                        (case kind
                          :key (list `get form (list 'quote key))
                          :position (list `nth (list `seq form) key nil)
                          :from-end (list `last form)
                          :content (list `deref form)))
                      name (butlast path))]
    (case kind
      :key (identical? ::none (value-of (list `get whole (list 'quote key) ::none)))
      (:position :from-end) (identical? ::none (value-of (list `nth (list `seq whole) key ::none)))
      false)))

(defn- atomic?
  "Any other value of a form in the past may be a copy of what was recorded."
  [value]
  (or (nil? value) (number? value) (string? value) (ident? value) (boolean? value)))

(defn- trail-of
  "The trail of a form's value, with that as its :value; or else a refusal. A form that has just been
  evaluated by the program stands for what it gave then."
  [session recording {:keys [form] :as read}]
  (let [at (standpoint session recording)
        value-of #(session/evaluate session {:form %})
        step (when (and at (not (symbol? form))) (origin/latest-step-of recording at form))
        parsed (when-not step (origin/parse form value-of))
        value (if parsed (session/evaluate session read) (:value step))
        question (some->> parsed (question-of-name session))
        at (if (= '*value* (first parsed)) (:step @session) at)
        trail (cond
                step (origin/of-step recording step [])

                (nil? question)
                (command/refusal ":origin takes a local, a var, a look-up in one such as (:port config), "
                                 "or an expression that this call has just evaluated.")

                (missing-part? form value-of)
                (command/refusal (words/code form) " finds nothing, so no recorded code made its value. "
                                 ":origin " (first parsed) " follows the whole.")

                at (origin/trail recording at (cond-> question (atomic? value) (assoc :value value))))]
    (case trail
      nil (command/refusal "The recording does not have this call.")
      :too-old (command/refusal "This file is too old to have what :origin needs. Record the run again.")
      (assoc trail :value value))))

(defn- default-form [session]
  (let [{:keys [kind args] :as step} (:step @session)]
    (or (suspect session)
        (cond
          (= :call kind) (when (= 1 (bounded-count 2 args)) '(first *value*))
          step '*value*))))

(defcommand :origin
  {:available? has-past?
   :usage "[FORM]"
   :doc "Goes to the expression that made a value, and lists how it came from there."}
  [session request]
  (let [recording (recording-of session)
        {:keys [form] :as read} (or (:form request) {:form (default-form session)})
        {:keys [end] :as trail} (when form (trail-of session recording read))
        preface (assoc trail :type :origin :recording recording :form form
                       :named? (not (some #{'*value*} (if (:form request) [form] (flatten [form])))))]
    (cond
      (nil? form) (command/refusal "Say which value to follow, as in :origin total.")
      (nil? end) trail
      (:step end) (assoc (go! session recording (:step end)) :preface preface)
      :else preface)))

;;; Telling

(defn- text-of [{:keys [place]}]
  (if place (framelet.rt.debug/place-fragment place) "code that has no text"))

(defn- function-name [score]
  (or (:function (framelet.rt.record/score-description score)) "a top-level form"))

(defn- destructuring? [{:keys [written? expression function place]}]
  (and (not written?)
       (if (zero? expression) function (#{"let" "loop" "when-let" "if-let"} (head-name (:form place))))))

(defn- hop-text [{:keys [hop detail expression function] :as whole}]
  (case hop
    :through (cond
               (not (destructuring? whole)) (str "through " (text-of whole))
               (zero? expression) (str "destructured by " function)
               :else (str "destructured by " (text-of whole)))
    :returned (str "returned by " (or function "a top-level form"))
    :argument (str "passed to " (function-name detail) " by " (text-of whole))
    :captured (str "closed over by " (text-of whole))
    :read (str "read from the var " (if (var? detail) (symbol detail) detail))
    :stored (str "stored by " (text-of whole))
    :thrown (str "thrown by " (text-of whole))
    :sighted "through code that was not recorded, but the same object was seen earlier"))

(defn- extent [{:keys [place]}]
  (dissoc place :form))

(defn- as-one
  "The operations and the functions that a macro such as `for` makes all have the place of its call."
  [hops]
  (if (nnext hops)
    [(assoc (first hops) :hop :through :written? true :count 1 :unsure? (some :unsure? hops))]
    hops))

(defn- without-repeats
  "That a value went through a place goes without saying, if more is said of that place."
  [hops end]
  (let [hops (mapcat as-one (partition-by extent hops))
        implied? (fn [hop other]
                   (and (= :through (:hop hop)) (not (:unsure? hop)) (= (extent hop) (extent other))))]
    (remove nil? (map (fn [before hop after]
                        (when-not (or (implied? hop after) (and (implied? hop before) (not= :through (:hop before))))
                          hop))
                      (cons nil hops) hops (concat (rest hops) [end])))))

(defn- hop-line [{:keys [count unsure?] :as hop}]
  (str (hop-text hop)
       (when (> count 1) (str ", " count " times"))
       (when unsure? " (a guess)")))

(defn- hop-lines [recording hops]
  (let [threads? (next (query/threads recording))
        [listed more] (split-at most-hops-listed hops)]
    (str (display/columns
          (for [{:keys [step place] :as hop} listed]
            [(str "  " (some-> place framelet.rt.debug/place-name)
                  (when step (str ", step " (inc (:index step)) (when threads? (str " of thread " (:thread step))))))
             (hop-line hop)]))
         (when (seq more) "  ...\n"))))

(defn- looked-into
  "The form of the collection that a written look-up is in, or nil."
  [{:keys [written? place]}]
  (let [form (:form place)]
    (when (and written? (seq? form) (next form))
      (cond
        (keyword? (first form)) (second form)
        (#{"get" "nth" "first" "second" "last" "peek" "update" "find"} (head-name form)) (second form)))))

(defn- keys-it-has [coll key]
  (let [all (if (set? coll) (seq coll) (keys coll))
        near (set (nearness/nearest (display/summary key) (map display/summary (take most-keys-compared all))))
        texts (map display/summary (take (inc most-keys-named) all))]
    (cond
      (seq near) (str "; it has " (words/listing "and" (sort near)))
      (empty? all) "; it is empty"
      (> (count texts) most-keys-named) (str "; it has " (count all) " others")
      :else (str "; it has " (words/listing "and" texts)))))

(defn- why-missing [{[coll by-key? key] :detail :as end}]
  (let [form (looked-into end)
        form (when (or (symbol? form) (seq? form)) form)
        subject (cond form (words/code form) (map? coll) "the map" :else "the collection")]
    (cond
      (nil? coll) (str (if form subject "what it looked in") " is nil"
                       (when form (str ". :origin " (framelet.rt.compiler/code-str form) " follows that")))
      (not by-key?) (str subject (if (empty? coll) " is empty" (str " has no item at position " key)))
      (or (map? coll) (set? coll)) (str subject " has no key " (display/summary key) (keys-it-has coll key))
      :else (str subject " is " (words/kind (class coll)) ", which has no key " (display/summary key)))))

(defn- why-constant [{:keys [place literal written? part?] :as end} value]
  (let [form (:form place)]
    (cond
      part? (str "It is part of the constant " (text-of end) ".")
      (and (nil? value) (not literal) (#{"if" "when" "when-not" "when-let" "when-some" "when-first" "if-let" "if-some"
                                         "if-not" "cond" "some->" "some->>"}
                                       (head-name form)))
      (str "It was made by " (text-of end) ": no branch of that applied.")

      (or literal (and written? (coll? form) (not (seq? form))))
      (str "It is the constant " (text-of end) ", at " (framelet.rt.debug/place-name place) ".")

      (or written? (nil? value) (boolean? value)) (str "It was made by " (text-of end) ".")
      :else (str "It is a constant that is written in or just before " (text-of end) "."))))

(defn- ending [{:keys [hop detail function part?] :as end} value]
  (let [it (if part? "It is part of a value that" "It")]
    (case hop
      :made (str it " was made by " (when (string? detail) (str detail ", in ")) (text-of end) ".")
      :constant (why-constant end value)
      :missing (str "It was made by " (if (:written? end) (text-of end) "destructuring") ": " (why-missing end) ".")
      :java (str "The trail ends in Java: it came out of " (text-of end) ".")
      :unrecorded (str "The trail ends in code that was not recorded: it came out of " (text-of end) ".")
      :outside (if (or (var? detail) (symbol? detail))
                 (str "The trail ends at the var " (symbol detail) ", which got its value outside the recording.")
                 (str "The trail ends at code that was not recorded, which passed it "
                      (if (:expression end) (str "on within " (text-of end)) (str "to " function)) "."))
      :dropped "The trail ends in steps that were dropped, or not recorded. --record-limit SIZE keeps more."
      :lost "The trail is lost here: the recording does not show how the value got this far.")))

(defn told
  "The trail in a response of :origin, where each hop and the end has its :text."
  [response]
  (let [{:keys [value hops end] :as trail} (:preface response response)]
    (assoc trail
           :hops (map #(assoc % :text (hop-line %)) (without-repeats hops end))
           :end (assoc end :text (ending end value)))))

(defmethod display/text :origin [{:keys [recording form named? value hops end sure?]} _]
  (let [hops (without-repeats hops end)]
    (str (if named? (words/code form) "The value") " is " (display/brief value 80) "."
         (when (seq hops) " It came this way, latest first:")
         "\n"
         (when (seq hops) (hop-lines recording hops))
         (string/replace (ending end value) #" \.\.\.\.$" " ...") "\n"
         (when-not (or sure? (= :lost (:hop end)))
           "This is not certain: where the list says so, an equal value could have come another way.\n"))))
