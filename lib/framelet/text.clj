;; Text for reports and prompts.

(ns ^:no-doc framelet.text)

(defn cut
  "text, or if it has more than length characters, that many and then dots."
  [text length]
  (if (> (count text) length)
    (str (subs text 0 length) " ...")
    text))
