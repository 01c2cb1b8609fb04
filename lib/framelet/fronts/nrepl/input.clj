;; An nREPL session's *in*, which asks the editor for each line.

(ns ^:no-doc framelet.fronts.nrepl.input
  (:import [java.util.concurrent LinkedBlockingQueue TimeUnit]))

(def ^:private patience-ms 200)

(defn open
  "A {:reader}. It calls (ask) when it has run dry, and is at its end once (deserted?) holds."
  [ask deserted?]
  (let [texts (LinkedBlockingQueue.)
        waiting? (atom false)
        await-text (fn []
                     (or (.poll texts patience-ms TimeUnit/MILLISECONDS)
                         (when-not (deserted?) (recur))))]
    {:texts texts
     :waiting? waiting?
     :reader (framelet.rt.debug/reader-calling #(or (.poll texts)
                                              (try
                                                (reset! waiting? true)
                                                (ask)
                                                (await-text)
                                                (finally (reset! waiting? false)))))}))

(defn add!
  "Queues what the user typed. An empty text is an end of input."
  [{:keys [texts]} text]
  (.put texts text))

(defn drop-newline!
  "(read) leaves its line's ending behind, which a later evaluation must not take for a line."
  [{:keys [reader waiting?]}]
  (when (and (not @waiting?) (.ready reader))
    (let [unit (.read reader)]
      (when-not (#{-1 (int \newline)} unit)
        (.unread reader unit)))))
