;; Input: a cursor over text that was typed, from which forms and words are taken in turn.
;;
;; It is shared and mutable, so that what follows a form which stops is read at the stop.

(ns framelet.debug.input)

(defn empty-input []
  (atom nil))

(defn fill!
  "Gives input a new text. Places in it are counted from first-line of the source with this name."
  [input source-name text first-line]
  (reset! input {:text text :source (framelet.rt.debug/typed-text source-name text first-line) :offset 0})
  input)

(defn pending?
  "Whether there may be more to take."
  [input]
  (some? @input))

(defn discard! [input]
  (reset! input nil))

(defn take-form!
  "Takes the next form as {:form :spans}; nil if there is none. An error discards the rest."
  [input]
  (when-let [{:keys [source offset] :as cursor} (first (reset-vals! input nil))]
    (when-let [read (framelet.rt.debug/read-typed source offset)]
      (reset! input (assoc cursor :offset (:end read)))
      (dissoc read :end))))

(defn- match-on-line
  "The blanks and the word that come next on this line, and the word alone. A comment is no word."
  [input]
  (when-let [{:keys [text offset]} @input]
    (re-find #"^[ \t]*([^\s;]\S*)" (subs text offset))))

(defn peek-word
  "The next word on this line, or nil."
  [input]
  (second (match-on-line input)))

(defn take-word!
  "Takes the next word on this line, or nil. One with spaces in it is written as a string."
  [input]
  (when-let [[matched word] (match-on-line input)]
    (if (= \" (first word))
      (:form (take-form! input))
      (do (swap! input update :offset + (count matched))
          word))))
