;; The responses of framelet.record.commands, as text.

(ns framelet.record.display
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.record.query :as query]
            [framelet.base.text :refer [repeated]]))

(def longest-listing 10000)
(def ^:private longest-brief 80)
(def ^:private longest-result 120)
(def ^:private most-turns 100)
(def ^:private longest-tree 300)
(def ^:private deepest-tree 20)
(def ^:private most-children 30)

(defn- in-brief [value]
  (display/brief value longest-brief))

(defn- in-list [value]
  (display/brief value longest-result))

(defn- shown
  "A value as it was at a step, printed by `print`."
  [recording step print value]
  (query/as-of recording step #(str (print value) (when (query/final-state? value) " (final state)"))))

(defn outcome-text
  "What a step of this kind gave or threw."
  [print kind value]
  (cond
    (not= kind :throw) (str "=> " (print value))
    (instance? Throwable value) (str "threw " (display/error-line value))
    :else "was abandoned"))

(defn- outcome [recording print {:keys [kind value] :as step}]
  (outcome-text #(shown recording step print %) kind value))

(defn- call-form [recording {:keys [function args place] :as call}]
  (if function
    (let [parts (map second (framelet.rt.debug/inert-parts args))]
      (str "(" (string/join " " (cons (string/replace function #"^[^/]*/" "")
                                      (map #(shown recording call in-brief %) parts)))
           (when-not (vector? args) " ...")
           ")"))
    (framelet.rt.debug/place-fragment place)))

(defn call-line [recording {:keys [exit] :as call}]
  (str (call-form recording call) " " (if exit (outcome recording in-list exit) "did not end")))

(defn- overview [{:keys [steps dropped]}]
  (str "A recording of " steps " steps"
       (when (pos? dropped) (str "; " dropped " before them were dropped"))
       ". :help lists the ways to move.\n"))

(defn- first-line-of
  "The place of an entry is its whole function, which is too much to mark."
  [place]
  (let [{:keys [text start end]} (meta place)
        line-end (when text (string/index-of text "\n" (or start 0)))]
    (cond-> place (and line-end end (< line-end end)) (vary-meta assoc :end line-end))))

(defmethod display/text :recorded-step
  [{:keys [recording step context summary preface other-thread? breakpoint]} colour?]
  (str (some-> summary overview)
       (some-> preface (display/text colour?))
       (when other-thread? (str "Now in thread " (:thread step) ".\n"))
       (when breakpoint (str "Breakpoint " breakpoint " is hit.\n"))
       (display/whereabouts (str "Step " (inc (:index step)))
                            (cond-> context (= :call (:kind step)) (update :place first-line-of))
                            colour?)
       (cond
         (not= :call (:kind step)) (str (outcome recording display/in-full step) "\n")
         (:function step) (str "Called as " (call-form recording step) "\n"))
       (when (:changes-lost? context)
         "Changes from this far back were dropped: atoms, refs and volatiles may show a later state.\n")))

(defmethod display/text :recorded-functions [{:keys [functions]} _]
  (if (seq functions)
    (display/lines (for [{:keys [name calls]} functions] (str name " " calls)))
    "No function's call is recorded.\n"))

(defn numbered [number line]
  (format "%3d  %s" number line))

(defn- listing
  "A (line item) for up to `most` items, each of which has a :number, and the command that shows the
  rest; or the sentence `none`."
  [items line most again none]
  (let [[page [more]] (split-at most items)]
    (display/lines (concat (if (seq page) (map line page) [none])
                           (when more [(str (again (:number more)) " goes on.")])))))

(defn where
  "A step's number, its thread if there are several, and its function and place."
  [recording {:keys [thread index function place]}]
  (str "step " (inc index)
       (when (next (query/threads recording)) (str " of thread " thread))
       (some->> function (str " in "))
       (some->> place framelet.rt.debug/place-name (str " at "))))

(defmethod display/text :recorded-calls [{:keys [recording again calls]} _]
  (listing calls #(numbered (:number %) (call-line recording %))
           longest-listing again "The condition holds for no call."))

(defmethod display/text :recorded-values [{:keys [recording again steps]} _]
  (listing steps #(shown recording % display/in-full (:value %))
           longest-listing again "That expression gave no such value."))

(defmethod display/text :recorded-throws [{:keys [recording again steps]} _]
  (let [line (fn [{:keys [number value caught] :as step}]
               (numbered number (str (display/error-line value) "\n     " (where recording step)
                                     (when caught (str ", caught in " (display/function-name caught))))))]
    (listing steps line longest-listing again "No such exception reached recorded code.")))

(defmethod display/text :recorded-changes [{:keys [recording again changes]} _]
  (let [line (fn [{:keys [number before after step] :as change}]
               (numbered number (str (if (contains? change :before)
                                       (str (shown recording change in-brief before) " -> ")
                                       "defined as ")
                                     (shown recording change in-brief after)
                                     (when step (str ", " (where recording step))))))]
    (listing changes line longest-listing again "No such change is recorded.")))

;;; The call tree

(defn- tree-line [{:keys [recording catches]} {:keys [thread index] :as call} level]
  (str (repeated level "  ") (call-line recording call)
       (some->> (catches [thread index]) distinct (string/join ", ") (str ", caught "))))

(defn- tree-lines [{:keys [recording depth] :as tree} calls level]
  (let [indent (repeated level "  ")
        [page more] (split-at (if (zero? level) longest-tree most-children) calls)
        lines-below (fn [call]
                      (cond
                        (or (not (:children? call)) (= depth (inc level))) nil
                        (and (nil? depth) (= level deepest-tree)) [(str indent "  ...")]
                        :else (tree-lines tree (query/children recording call) (inc level))))]
    (lazy-cat (for [call page
                    line (lazy-cat [(tree-line tree call level)] (lines-below call))]
                line)
              (when (seq more) [(str indent "...")]))))

(defn- nested-lines
  "Of calls in the order in which they began, each under the nearest of them that it is inside."
  [{:keys [depth] :as tree} calls]
  (let [inside? (fn [call {:keys [end]}] (or (nil? end) (< (:index call) end)))
        enter (fn [open call] (cons call (drop-while #(not (inside? call %)) open)))]
    (for [[call & around] (rest (reductions enter nil calls))
          :let [level (bounded-count (or depth deepest-tree) around)]
          :when (< level (or depth deepest-tree))]
      (tree-line tree call level))))

(defn- catches
  "From the [thread entry] of each call that caught exceptions to the names of their classes."
  [recording]
  (reduce (fn [found {:keys [thread call value]}]
            (update found [thread call] (fnil conj []) (.getSimpleName (class value))))
          {}
          (keep :caught (query/throws recording))))

(defmethod display/text :call-tree [{:keys [recording roots matching] :as tree} _]
  (let [tree (assoc tree :catches (catches recording))
        [lines more] (split-at longest-tree
                               (concat (tree-lines tree (filter (some-fn :function :children?) roots) 0)
                                       (nested-lines tree matching)))]
    (cond
      (empty? lines) "No function's call is recorded.\n"
      (seq more) (str (display/lines lines)
                      "The tree goes on. :tree DEPTH cuts it, and after a :goto, :tree here shows a part.\n")
      :else (display/lines lines))))

;;; Loops and threads

(defn- changing-names
  "Of the locals of each turn, the names whose value is not the same in all; else the last bound."
  [locals]
  (let [names (map first (first locals))
        maps (map (partial into {}) locals)
        changes? (fn [name] (not-every? #(identical? (get (first maps) name) (get % name)) maps))]
    (set (or (seq (filter changes? names)) (take-last 1 names)))))

(defmethod display/text :turns [{:keys [recording start turns whole?]} _]
  (let [turns (take (inc most-turns) turns)
        locals (map #(context/local-entries (query/context recording %)) turns)
        shown? (changing-names locals)
        line (fn [turn entries]
               (string/join ", " (for [[name value] entries :when (shown? name)]
                                   (str name " = " (shown recording turn in-brief value)))))]
    (str (when-not whole? "The start of this loop is not in the recording. Turns count from the first that is kept.\n")
         (listing (map (fn [number text] {:number number :text text}) (iterate inc start) (map line turns locals))
                  #(numbered (:number %) (:text %))
                  most-turns #(str ":loop " %) "The loop has no such turn."))))

(defmethod display/text :recorded-threads [{:keys [threads selected]} _]
  (display/lines (for [{:keys [id name steps dropped]} threads]
                   (format "%s %2d  %s  %d steps%s"
                           (if (= id selected) ">" " ") id name steps
                           (if (pos? dropped) (str ", " dropped " dropped") "")))))

(defmethod display/text :web-page [{:keys [url]} _]
  (str url "\n"))
