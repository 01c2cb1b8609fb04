;; Text for reports and prompts.

(ns ^:no-doc framelet.base.text)

(defn cut
  "text, or if it has more than length characters, that many and then dots."
  [text length]
  (if (> (count text) length)
    (str (subs text 0 length) " ...")
    text))

(defn lines-of
  "The lines of text, each with its ending."
  [text]
  (vec (re-seq #"[^\n]*\n|[^\n]+" text)))

(defn repeated [times text]
  (apply str (repeat times text)))

(defn complain
  "Writes a line in framelet's own name on the process's standard error, whatever *err* is."
  [& words]
  (doto (:err (framelet.rt/standard-streams))
    (.write (str "framelet: " (framelet.rt/harmless-text (apply str words) false) "\n"))
    (.flush))
  nil)

(defn plural [count noun]
  (str count " " noun (when (not= 1 count) "s")))
