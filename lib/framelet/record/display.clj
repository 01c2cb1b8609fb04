;; The responses of framelet.record.commands, as text.

(ns framelet.record.display
  (:require [clojure.string :as string]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.record.query :as query]
            [framelet.base.text :refer [cut repeated]]))

(def ^:private longest-listing 10000)
(def ^:private longest-brief 80)
(def ^:private most-turns 100)
(def ^:private longest-tree 300)
(def ^:private deepest-tree 20)
(def ^:private most-children 30)

(defn- in-full [value]
  (framelet.rt/inert-str value 100 10))

(defn- in-brief [value]
  (cut (display/summary value) longest-brief))

(defn- shown
  "A value as it was at a step, printed by `print`."
  [recording step print value]
  (query/as-of recording step #(str (print value) (when (query/final-state? value) " (final state)"))))

(defn- outcome [recording print {:keys [kind value] :as step}]
  (cond
    (not= kind :throw) (str "=> " (shown recording step print value))
    (instance? Throwable value) (str "threw " (string/trim-newline (display/headline value)))
    :else "was abandoned"))

(defn- call-form [recording {:keys [function args place] :as call}]
  (if function
    (let [parts (map second (framelet.rt.debug/inert-parts args))]
      (str "(" (string/join " " (cons (string/replace function #"^[^/]*/" "")
                                      (map #(shown recording call in-brief %) parts)))
           (when-not (vector? args) " ...")
           ")"))
    (framelet.rt.debug/place-fragment place)))

(defn- call-line [recording {:keys [exit] :as call}]
  (str (call-form recording call) " " (if exit (outcome recording display/summary exit) "did not end")))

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

(defmethod display/text :recorded-step [{:keys [recording step context summary other-thread?]} colour?]
  (str (some-> summary overview)
       (when other-thread? (str "Now in thread " (:thread step) ".\n"))
       (display/whereabouts (str "Step " (inc (:index step)))
                            (cond-> context (= :call (:kind step)) (update :place first-line-of))
                            colour?)
       (cond
         (not= :call (:kind step)) (str (outcome recording in-full step) "\n")
         (:function step) (str "Called as " (call-form recording step) "\n"))
       (when (:changes-lost? context)
         "Changes from this far back were dropped: atoms, refs and volatiles may show a later state.\n")))

(defmethod display/text :recorded-functions [{:keys [functions]} _]
  (if (seq functions)
    (display/lines (for [{:keys [name calls]} functions] (str name " " calls)))
    "No function's call is recorded.\n"))

(defn- listing
  "Up to `most` lines, of which the first is number `start`, and the command that shows the rest."
  [lines start most command]
  (let [[page more] (split-at most lines)]
    (display/lines (concat page (when (seq more) [(str command " " (+ start most) " goes on.")])))))

(defn- numbered [start lines]
  (map #(format "%3d  %s" %1 %2) (iterate inc start) lines))

(defmethod display/text :recorded-calls [{:keys [recording name start calls]} _]
  (listing (numbered start (map #(call-line recording %) calls))
           start longest-listing (str ":calls " name)))

(defmethod display/text :recorded-values [{:keys [recording name start steps]} _]
  (if (seq steps)
    (listing (map #(shown recording % in-full (:value %)) steps) start longest-listing (str ":prints " name))
    "That expression gave no value.\n"))

(defn- tree-lines [recording calls level]
  (let [indent (repeated level "  ")
        [page more] (split-at (if (zero? level) longest-tree most-children) calls)
        lines-below (fn [call]
                      (cond
                        (not (:children? call)) nil
                        (= level deepest-tree) [(str indent "  ...")]
                        :else (tree-lines recording (query/children recording call) (inc level))))]
    (lazy-cat (for [call page
                    line (lazy-cat [(str indent (call-line recording call))] (lines-below call))]
                line)
              (when (seq more) [(str indent "...")]))))

(defmethod display/text :call-tree [{:keys [recording roots]} _]
  (let [[lines more] (split-at longest-tree
                               (tree-lines recording (filter (some-fn :function :children?) roots) 0))]
    (cond
      (empty? lines) "No function's call is recorded.\n"
      (seq more) (display/lines (concat lines ["The tree goes on. After a :goto, :tree here shows a part."]))
      :else (display/lines lines))))

(defn- changing-names
  "Of the locals of each turn, the names whose value is not the same in all; else the last bound."
  [locals]
  (let [names (map first (first locals))
        maps (map (partial into {}) locals)
        changes? (fn [name] (not-every? #(identical? (get (first maps) name) (get % name)) maps))]
    (set (or (seq (filter changes? names)) (take-last 1 names)))))

(defmethod display/text :turns [{:keys [recording start turns]} _]
  (let [turns (take (inc most-turns) turns)
        locals (map #(context/local-entries (query/context recording %)) turns)
        shown? (changing-names locals)
        line (fn [turn entries]
               (string/join ", " (for [[name value] entries :when (shown? name)]
                                   (str name " = " (shown recording turn in-brief value)))))]
    (listing (numbered start (map line turns locals)) start most-turns ":loop")))

(defmethod display/text :recorded-threads [{:keys [threads selected]} _]
  (display/lines (for [{:keys [id name steps dropped]} threads]
                   (format "%s %2d  %s  %d steps%s"
                           (if (= id selected) ">" " ") id name steps
                           (if (pos? dropped) (str ", " dropped " dropped") "")))))

(defmethod display/text :web-page [{:keys [url]} _]
  (str url "\n"))
