;; Turns: which of the sessions that share a console has its prompt.
;;
;; They form a stack, and the top one has the turn. A stop may go on top of a top-level REPL, and of
;; the stops that it came from, since those may be waiting for it. Any other waits until they end.

(ns framelet.debug.turns
  (:require [framelet.debug.session :as session]))

(defn new-turns []
  (atom {:stack [] :changed (promise)}))

(defn- change!
  "Replaces the stack by (f stack), and wakes the threads that wait. Returns the new stack."
  [turns f]
  (let [[before after] (swap-vals! turns #(assoc % :stack (f (:stack %)) :changed (promise)))]
    (deliver (:changed before) true)
    (:stack after)))

(defn- await-stack [turns ready?]
  (let [{:keys [stack changed]} @turns]
    (when-not (ready? stack)
      @changed
      (recur turns ready?))))

(defn- may-join? [session stack]
  (let [origin? (set (session/ancestry session))]
    (every? #(or (origin? %) (not (session/stop? %))) stack)))

(defn- join! [turns session]
  (await-stack turns #(or (some #{session} %) (may-join? session %)))
  (let [join #(cond-> % (and (not-any? #{session} %) (may-join? session %)) (conj session))]
    (when-not (some #{session} (change! turns join))
      (recur turns session))))

(defn give!
  "Gives the turn to a session that is waiting for it, out of order."
  [turns session]
  (change! turns #(conj (into [] (remove #{session}) %) session)))

(defn has-turn? [turns session]
  (identical? session (peek (:stack @turns))))

(defn await-turn [turns session]
  (await-stack turns #(identical? session (peek %))))

(defn taking-turn
  "Waits until session may have the prompt, and calls f."
  [turns session f]
  (try
    (join! turns session)
    (f)
    (finally
      (change! turns #(into [] (remove #{session}) %)))))
