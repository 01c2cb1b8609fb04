;; Reading unified diffs.
;;
;; A patch is {:path :changes}. A change is what it does to one file:
;;
;;   :old, :new  the file's paths; nil for a file that is created or deleted
;;   :moves      :rename or :copy, if the new file is made from another
;;   :commit     how many commits come before its own in the patch
;;   :hunks      each {:line :start :lines}: its line in the patch, the index in the old file at
;;               which it starts, and its lines as [mark text], with the marks \space, \- and \+
;;
;; Whatever stands between changes, such as a commit message, is passed over.

(ns framelet.patch.parse
  (:require [clojure.string :as string]))

(defn refuse
  "Throws the error of a patch that cannot be used. line may be nil."
  [path line & message]
  (throw (ex-info (apply str path (when line (str ":" line)) ": " message)
                  {:patch path :line line})))

(defn bare
  "A line without what depends on how its file was saved: its ending, and a byte order mark."
  [line]
  (string/replace line #"\A\uFEFF|\r*\n?\z" ""))

;;; Paths

(def ^:private escapes {"a" 7 "b" 8 "t" 9 "n" 10 "v" 11 "f" 12 "r" 13})

(defn- unquoted
  "The path for what git writes between quotes, where \\303 is a byte of UTF-8."
  [text]
  (let [piece-bytes (fn [[piece octal escaped]]
                      (cond
                        octal [(unchecked-byte (Long/parseLong octal 8))]
                        (escapes escaped) [(escapes escaped)]
                        :else (.getBytes (or escaped piece) "UTF-8")))]
    (String. (byte-array (mapcat piece-bytes (re-seq #"\\([0-7]{3})|\\(.)|[^\\]+" text))) "UTF-8")))

(defn- path-after
  "The path that follows a prefix of this length. A tab and a date may follow it."
  [length line]
  (let [[_ quoted plain] (re-find #"^(?:\"((?:[^\"\\]|\\.)*)\"|([^\t]*))" (subs line length))
        path (if quoted (unquoted quoted) (string/trimr plain))]
    (when (not= path "/dev/null")
      path)))

(defn- git-path
  "The path of a `diff --git` line that names one file twice."
  [line]
  (let [both (subs line (count "diff --git "))]
    (path-after 0 (subs both 0 (quot (count both) 2)))))

;;; Hunks

(defn- starts? [lines index prefix]
  (string/starts-with? (get lines index "") prefix))

(defn- file-header? [lines index]
  (and (starts? lines index "--- ")
       (starts? lines (+ index 1) "+++ ")
       (starts? lines (+ index 2) "@@")))

(defn- check-hunk-ended
  "A hunk that was edited without its counts must not lose its last lines in silence."
  [path lines index]
  (let [after (first (drop-while #(and (< % (count lines)) (re-find #"^(?: |\\|$)" (lines %)))
                                 (iterate inc index)))]
    (when (and (re-find #"^[+-]" (get lines after ""))
               (not (file-header? lines after))
               (not (#{"-- " "--"} (lines after))))
      (refuse path (inc after) "this line is past the end of its hunk. Check the counts after @@."))))

(defn- read-hunk-lines
  "The [mark text] of so many old and new lines from index on, and the index after them."
  [path lines index old-count new-count]
  (loop [index index, old-left old-count, new-left new-count, taken []]
    (let [line (get lines index)
          ;; Editors and mailers strip the space from a blank line of context.
          mark (when line (get line 0 \space))
          old-left' (if (= mark \+) old-left (dec old-left))
          new-left' (if (= mark \-) new-left (dec new-left))]
      (cond
        (= mark \\) (recur (inc index) old-left new-left taken)
        (= 0 old-left new-left) [taken index]

        (or (not (#{\space \- \+} mark)) (neg? old-left') (neg? new-left'))
        (refuse path (min (inc index) (count lines))
                "the hunk has other lines than its header counts. Is the patch cut short or edited?")

        :else (recur (inc index) old-left' new-left'
                     (conj taken [mark (bare (subs line (min 1 (count line))))]))))))

(defn- read-hunk [path lines index]
  (let [[header start old-count new-count]
        (re-find #"^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@" (lines index))
        _ (when-not header
            (refuse path (inc index) "expected a hunk's header, such as @@ -3,2 +3,4 @@"))
        [start old-count new-count] (map #(parse-long (or % "1")) [start old-count new-count])
        [hunk-lines end] (read-hunk-lines path lines (inc index) old-count new-count)]
    (check-hunk-ended path lines end)
    [{:line (inc index) :start (if (zero? old-count) start (dec start)) :lines hunk-lines} end]))

(defn- with-announced
  "git writes no --- line for a file that moves unchanged, or is empty. Its headers are then all there is."
  [{:keys [announced commit] :as state}]
  (cond-> (dissoc state :announced)
    (or (:old announced) (:new announced))
    (update :changes conj (assoc (dissoc announced :diff-line) :commit commit :hunks []))))

(defn- announce
  "What a line of git's extended headers adds to those before it."
  [{:keys [diff-line] :as announced} line]
  (let [[prefix how side] (re-find #"^(rename|copy) (from|to) " line)]
    (cond
      prefix (assoc announced
                    :moves (keyword how)
                    (if (= "from" side) :old :new) (str "a/" (path-after (count prefix) line)))
      (string/starts-with? line "deleted file mode ") (assoc announced :old (git-path diff-line))
      (string/starts-with? line "new file mode ") (assoc announced :new (git-path diff-line))
      :else announced)))

(defn- add-line
  "Takes in what begins at index. Returns the new state, and the index to go on from."
  [{:keys [changes announced commit] :as state} path lines index]
  (cond
    (starts? lines index "diff ")
    [(cond-> (with-announced state) (starts? lines index "diff --git ") (assoc :announced {:diff-line (lines index)}))
     (inc index)]

    (re-find #"^(?:From|commit) \p{XDigit}{7}" (lines index)) [(update (with-announced state) :commit inc) (inc index)]

    (file-header? lines index)
    [{:commit commit
      :changes (conj changes {:old (path-after (count "--- ") (lines index))
                              :new (path-after (count "+++ ") (lines (inc index)))
                              :moves (:moves announced)
                              :commit commit
                              :hunks []})}
     (+ index 2)]

    announced [(update state :announced announce (lines index)) (inc index)]

    (and (starts? lines index "@@") (seq changes))
    (let [[hunk end] (read-hunk path lines index)]
      [(update-in state [:changes (dec (count changes)) :hunks] conj hunk) end])

    :else [state (inc index)]))

(def ^:private most-megabytes 64)

(defn read-patch
  "The patch in the file at path."
  [path]
  (when (> (.length (java.io.File. path)) (* most-megabytes 1024 1024))
    (refuse path nil "this is larger than the limit of " most-megabytes " MB"))
  (let [lines (mapv bare (re-seq #"[^\n]*\n|[^\n]+" (slurp (java.io.File. path))))]
    (loop [[state index] [{:changes [] :commit 0} 0]]
      (cond
        (< index (count lines)) (recur (add-line state path lines index))
        (:announced state) (recur [(with-announced state) index])
        (seq (:changes state)) {:path path :changes (:changes state)}
        (empty? lines) (refuse path nil "this is empty. git diff leaves out what is staged; git diff HEAD has it")
        (some #(re-find #"^\e\[" %) lines) (refuse path nil "this has colour codes. Make it with --color=never")
        :else (refuse path nil "this is no unified diff in UTF-8, as git diff and diff -u write")))))
