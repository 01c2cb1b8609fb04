;; What the page is looking at: one recording, and the things in it to which the page holds handles.
;;
;; The state is {:recording :live? :edition :status :remembered}. A live page looks at a snapshot of the
;; recorder, whose status was :status then. Steps are numbered anew in each snapshot, so each has
;; another :edition, and the page names the one that it means. A page on a context file has that as
;; :context, and no recording.

(ns ^:no-doc framelet.fronts.web.shown
  (:require [framelet.record :as record]))

(def ^:private most-handles 100000)

(def state (atom {:edition 0}))

(def ^:private handles (atom {:next 0 :things {}}))

(defn- replace! [shown]
  (swap! handles assoc :things {})
  (swap! state #(assoc shown :edition (inc (:edition %)))))

(defn show! [recording]
  (replace! {:recording recording :live? false}))

(defn show-context! [context]
  (replace! {:context context :live? false}))

(defn show-live! []
  (replace! {:status (record/status) :recording (record/current) :live? true}))

(defn recording
  "The recording of this edition. Throws if another has taken its place."
  [edition]
  (let [shown @state]
    (when-not (= edition (:edition shown))
      (throw (ex-info "The recording has changed." {:status 409})))
    (:recording shown)))

(def ^:private most-remembered 64)

(defn remembered
  "Gives (f), which is called again for an equal key only if that was long ago."
  [recording key f]
  (let [key [recording key]]
    (or (get (:remembered @state) key)
        (let [answer (f)]
          (swap! state update :remembered #(assoc (when (< (count %) most-remembered) %) key answer))
          answer))))

(defn hold!
  "Gives a number by which the page can name thing. The oldest numbers lapse."
  [thing]
  (let [add (fn [{:keys [next things]}]
              {:next (inc next) :things (-> things (dissoc (- next most-handles)) (assoc next thing))})]
    (dec (:next (swap! handles add)))))

(defn held [handle]
  (or (get (:things @handles) handle)
      (throw (ex-info "That has been on the page too long. Reload the page." {:status 410}))))

(def ^:private rows-in-page 50)
(def ^:private page-nanos 100000000)

(defn page
  "The first rows that (describe item) makes of a lazy seq, as {:rows :more :seen}. describe may
  give nil for no row, so a page also ends when its time is up. :seen counts the items looked at,
  and :more is a handle for next-page."
  [describe items]
  (let [deadline (+ (System/nanoTime) page-nanos)]
    (loop [rows [] seen 0 items (seq items)]
      (if (and items (< (count rows) rows-in-page) (or (zero? seen) (< (System/nanoTime) deadline)))
        (let [row (describe (first items))]
          (recur (cond-> rows row (conj row)) (inc seen) (next items)))
        {:rows rows :seen seen :more (when items (hold! {:describe describe :items items}))}))))

(defn with-earlier
  "A page with :earlier, a handle for next-page on the items that come before it, latest first."
  [page describe earlier]
  (assoc page :earlier (when (seq earlier) (hold! {:describe describe :items earlier}))))

(defn- backward
  "The first `end` items of a list, latest first."
  [items-after end]
  (lazy-seq
   (when (pos? end)
     (let [start (max 0 (- end rows-in-page))]
       (concat (reverse (take (- end start) (items-after start))) (backward items-after start))))))

(defn page-within
  "The page after so many items of a list, with the way to those. (items-after n) gives a lazy seq."
  [describe items-after skip]
  (with-earlier (page describe (items-after skip)) describe (backward items-after skip)))

(defn next-page [handle]
  (let [{:keys [describe items]} (held handle)]
    (page describe items)))
