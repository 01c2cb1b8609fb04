(ns ^:no-doc clojure.pprint.layout
  "Decides where lines break.

  A layout takes text, the starts and ends of logical blocks, changes of indentation and conditional
  newlines. Text goes straight to the target until a conditional newline arrives. From then on
  things queue up, and once the queue no longer fits on the line, enough is known to decide the
  newline at its head. So the queue holds about one line, however large the value is.

  A position counts the characters taken so far, as though no line were ever broken."
  (:require [clojure.string :as str]))

;; The fields from start-column on are volatiles. `waiting` lists the volatiles that get the
;; position of this block's next newline: that is where their sections end.
(deftype Block [parent prefix line-prefix suffix
                start-column indent broken? broken-within? section-end waiting])

;; `kind` is :text, :start, :end, :indent or the kind of a newline. `detail` is, in turn, the text,
;; nothing, nothing, [relative-to n], and for a :fill newline the volatile of its section's end.
(deftype Token [kind block position detail blanks])

(defn- new-block [parent prefix line-prefix suffix]
  (Block. parent prefix line-prefix suffix
          (volatile! 0) (volatile! 0) (volatile! false) (volatile! false)
          (volatile! nil) (volatile! nil)))

;; `held` is the white space at the end of the latest text, which is dropped if a line breaks there.
(deftype Layout [target margin miser-width queue column position held block])

(defn new-layout [target margin miser-width]
  (Layout. target margin miser-width (java.util.ArrayDeque.)
           (volatile! 0) (volatile! 0) (volatile! nil) (volatile! (new-block nil nil nil nil))))

;;; Output

(defn- put [layout text]
  (.write (.-target layout) text)
  (vswap! (.-column layout) + (count text)))

(defn- put-line-end [layout]
  (.write (.-target layout) "\n")
  (vreset! (.-column layout) 0))

(defn- release-blanks [layout]
  (when-let [blanks @(.-held layout)]
    (vreset! (.-held layout) nil)
    (put layout blanks)))

(defn- put-text [layout text blanks]
  (release-blanks layout)
  (put layout text)
  (vreset! (.-held layout) blanks))

(defn- break-line [layout block]
  (let [line-prefix (or (.-line-prefix block) "")]
    (vreset! (.-held layout) nil)
    (put-line-end layout)
    (put layout line-prefix)
    (put layout (.repeat " " (max 0 (- @(.-indent block) (count line-prefix))))))
  (vreset! (.-broken? block) true)
  (vreset! (.-broken-within? block) false)
  (loop [outer (.-parent block)]
    (when outer
      (vreset! (.-broken? outer) true)
      (vreset! (.-broken-within? outer) true)
      (recur (.-parent outer)))))

(defn- put-token
  "Writes a token that is no newline."
  [layout token]
  (let [block (.-block token)]
    (release-blanks layout)
    (case (.-kind token)
      :text (put-text layout (.-detail token) (.-blanks token))
      :start (do (some->> (.-prefix block) (put layout))
                 (vreset! (.-start-column block) @(.-column layout))
                 (vreset! (.-indent block) @(.-column layout)))
      :end (some->> (.-suffix block) (put layout))
      :indent (let [[relative-to n] (.-detail token)
                    origin (if (= relative-to :block) (.-start-column block) (.-column layout))]
                (vreset! (.-indent block) (+ @origin n))))))

;;; Deciding

(defn- newline? [token]
  (case (.-kind token)
    (:linear :fill :miser :mandatory) true
    false))

(defn- fits?
  "True if the line has room for all from the token to `end`, or for nil to the end of the queue."
  [layout token end]
  (let [margin (.-margin layout)]
    (or (nil? margin)
        (< (+ @(.-column layout) (- (or end @(.-position layout)) (.-position token))) margin))))

(defn- block-overflows? [layout token]
  (let [block (.-block token)]
    (or @(.-broken? block) (not (fits? layout token @(.-section-end block))))))

(defn- miserly? [layout token]
  (and (.-miser-width layout)
       (>= @(.-start-column (.-block token)) (- (.-margin layout) (.-miser-width layout)))
       (block-overflows? layout token)))

(defn- breaks-when-tight? [layout token]
  (case (.-kind token)
    :mandatory true
    :linear (block-overflows? layout token)
    :miser (miserly? layout token)
    :fill (or @(.-broken-within? (.-block token))
              (not (fits? layout token @(.-detail token)))
              (miserly? layout token))))

(defn- breaks-when-roomy? [token]
  (case (.-kind token)
    :mandatory true
    :fill false
    @(.-broken? (.-block token))))

(defn- settle-overflow
  "Writes from the queue until what is left of it fits on the line."
  [layout]
  (let [queue (.-queue layout)]
    (loop []
      (when-let [token (.peekFirst queue)]
        (cond
          (not (newline? token))
          (do (put-token layout (.pollFirst queue))
              (recur))

          (not (fits? layout token nil))
          (do (when (breaks-when-tight? layout (.pollFirst queue))
                (break-line layout (.-block token)))
              (recur)))))))

(defn settle
  "Writes all that is queued, taking it to be the end of its line."
  [layout]
  (settle-overflow layout)
  (loop []
    (when-let [token (.pollFirst (.-queue layout))]
      (cond
        (not (newline? token)) (put-token layout token)
        (breaks-when-roomy? token) (break-line layout (.-block token))
        :else (release-blanks layout))
      (recur)))
  (release-blanks layout))

;;; Input

(defn- add-token [layout kind detail blanks width]
  (let [token (Token. kind @(.-block layout) @(.-position layout) detail blanks)
        queue (.-queue layout)]
    (vswap! (.-position layout) + width)
    (if (or (not (.isEmpty queue)) (newline? token))
      (do (.addLast queue token)
          (when-not (fits? layout (.peekFirst queue) nil)
            (settle-overflow layout)))
      (put-token layout token))))

(defn- add-within-line [layout text]
  (let [visible (str/trimr text)
        blanks (when (< (count visible) (count text)) (subs text (count visible)))]
    (add-token layout :text visible blanks (count text))))

(defn add-text [layout text]
  (loop [start 0]
    (if-let [end (str/index-of text "\n" start)]
      (do (add-token layout :text (subs text start end) nil (- end start))
          (settle layout)
          (put-line-end layout)
          (some->> (.-line-prefix @(.-block layout)) (put layout))
          (recur (inc end)))
      (add-within-line layout (if (zero? start) text (subs text start))))))

(defn add-char
  "Unlike the end of a text, a space that is written on its own stays when a line breaks after it."
  [layout c]
  (if (= c \newline)
    (add-text layout "\n")
    (add-token layout :text (str c) nil 1)))

(defn add-newline [layout kind]
  (let [waiting (.-waiting @(.-block layout))
        section-end (when (= kind :fill) (volatile! nil))]
    (run! #(vreset! % @(.-position layout)) @waiting)
    (vreset! waiting (when section-end (list section-end)))
    (add-token layout kind section-end nil 0)))

(defn add-indent [layout relative-to n]
  (add-token layout :indent [relative-to n] nil 0))

(defn start-block [layout prefix line-prefix suffix]
  (vswap! (.-block layout) new-block prefix line-prefix suffix)
  (add-token layout :start nil nil (count prefix)))

(defn end-block [layout]
  (let [block @(.-block layout)
        parent (.-parent block)]
    (add-token layout :end nil nil (count (.-suffix block)))
    (vswap! (.-waiting parent) into (conj @(.-waiting block) (.-section-end block)))
    (vreset! (.-block layout) parent)))

(defn column
  "The column that the next text would start in, if none of the undecided newlines broke its line.
  As on the JVM, blanks that are held back do not count."
  [layout]
  (+ @(.-column layout)
     (if-let [token (.peekFirst (.-queue layout))]
       (- @(.-position layout) (.-position token))
       0)))

;;; As a java.io.Writer

(defn- text-of [x]
  (if (string? x) x (String. x)))

(defn pretty-writer
  "A Writer that feeds the layout, and gives it when dereferenced."
  [layout]
  (proxy [java.io.Writer clojure.lang.IDeref] []
    (deref [] layout)
    (write
      ([x] (if (integer? x) (add-char layout (char x)) (add-text layout (text-of x))))
      ([x start length] (add-text layout (subs (text-of x) start (+ start length)))))
    (flush []
      (settle layout)
      (.flush (.-target layout)))
    (close []
      (settle layout)
      (.flush (.-target layout)))))

(defn layout-of
  "The layout behind a pretty writer, or nil for any other writer."
  [writer]
  (when (instance? clojure.lang.IDeref writer)
    (let [layout @writer]
      (when (instance? Layout layout)
        layout))))
