;; CIDER's inspector: a walk into a value, as pages that the editor reads as Lisp.
;;
;; A client's :inspector is an atom of {:views :options :offered}. The views are the values that were
;; walked into, innermost first, each {:label :value :page} and, if it is a part of the next, :position.
;; :offered has the view that each number on the last page leads to.

(ns ^:no-doc framelet.fronts.nrepl.inspector
  (:require [clojure.string :as string]
            [framelet.debug.display :as display]
            [framelet.debug.inspector :as inspector]
            [framelet.base.text :refer [cut]]))

(def ^:private defaults {:page-size 32 :max-atom-length 150 :max-coll-size 5 :max-nested-depth 5})
(def ^:private longest-whole-text 50000)

(defn- options-in [request]
  (merge (into {} (filter (comp pos-int? val)) (select-keys request (keys defaults)))
         (when-let [sort-maps (:sort-maps request)] {:sort-maps? (= "true" sort-maps)})))

(defn- parts-of [{:keys [sort-maps?]} value]
  (cond-> (if (string? value) (inspector/parts value) (inspector/parts-on-request value))
    (and sort-maps? (map? value)) (update :entries #(try (sort-by first %) (catch ClassCastException _ %)))))

;;; Pages

(defn- view [label value]
  {:label label :value value :page 0})

(defn- entry-line [named? position [key part]]
  (let [link (assoc (view (display/brief key 40) part) :position position)]
    (if named?
      ["  " (view "key" key) " = " link]
      ["  " (str key) ". " link])))

(defn- lines-of
  "Each line is a list of texts, and of views for the values that can be walked into."
  [{:keys [options views]}]
  (let [{:keys [value page]} (first views)
        {:keys [entries named? size]} (parts-of options value)
        start (* page (:page-size options))
        [shown later] (split-at (:page-size options) (drop start entries))]
    (concat [(if (nil? value) ["nil"] ["Class: " (view "class" (class value))])]
            (when (and size (coll? value)) [[(str "Count: " size)]])
            (when-let [metadata (when (instance? clojure.lang.IMeta value) (not-empty (meta value)))]
              [["Meta: " (view "meta" metadata)]])
            (cond
              (seq shown) (list* [] ["--- Contents:"] (map (partial entry-line named?) (iterate inc start) shown))
              (string? value) [[] ["--- Text:"] [(cut value longest-whole-text)]]
              (some? value) [[(str "Value: " (display/in-full value))]])
            (when (or (pos? page) (seq later))
              [[] ["--- Page Info:"]
               [(str "  Page " (inc page) (when size (str " of " (inc (quot (dec size) (:page-size options))))))]])
            (when (next views)
              [[] ["--- Path:"] [(str "  " (string/join " " (map :label (rest (reverse views)))))]]))))

(defn- lisp-string [text]
  (str \" (string/escape text {\" "\\\"" \\ "\\\\"}) \"))

(defn- show!
  "Makes state the client's, and gives its page."
  [client {:keys [options] :as state}]
  (let [pieces (mapcat #(conj (vec %) :newline) (lines-of state))
        numbers (reductions #(cond-> %1 (map? %2) inc) 0 pieces)
        text #(cut (display/within-limits % (:max-coll-size options) (:max-nested-depth options))
                   (:max-atom-length options))
        lisp (fn [piece number]
               (cond
                 (= :newline piece) "(:newline)"
                 (string? piece) (lisp-string piece)
                 :else (str "(:value " (lisp-string (text (:value piece))) " " number ")")))
        page (str "(" (string/join " " (map lisp pieces numbers)) ")")]
    (reset! (:inspector client) (assoc state :offered (filterv map? pieces)))
    page))

(defn- state-of [{:keys [client] :as request}]
  (update @(:inspector client) :options #(merge defaults % (options-in request))))

(defn open!
  "Starts a request's client on a new value, and gives the page."
  [request value]
  (show! (:client request) (assoc (state-of request) :views (list (view "" value)))))

;;; Moving

(defn- with-view [{:keys [views] :as state} changes]
  (assoc state :views (conj (pop views) (merge (peek views) changes))))

(defn- turned [{:keys [options views] :as state} by]
  (let [{:keys [value page]} (peek views)
        wanted (+ page by)
        exists? (and (>= wanted 0) (seq (drop (* wanted (:page-size options)) (:entries (parts-of options value)))))]
    (cond-> state exists? (with-view {:page wanted}))))

(defn- beside [{:keys [options views] :as state} by]
  (let [[{:keys [position]} outer] views
        wanted (some-> position (+ by))]
    (if-let [[key part] (when (nat-int? wanted) (nth (:entries (parts-of options (:value outer))) wanted nil))]
      (with-view state (assoc (view (display/brief key 40) part) :position wanted))
      state)))

(def moves
  "From an op to its doc, and the function of the state and the request that gives the next state."
  {"inspect-push" ["Inspects a value of the page."
                   (fn [{:keys [offered] :as state} {:keys [idx]}]
                     (cond-> state (contains? offered idx) (update :views conj (offered idx))))]
   "inspect-pop" ["Goes back to the value that holds this one."
                  (fn [state _] (cond-> state (next (:views state)) (update :views pop)))]
   "inspect-refresh" ["Shows the value anew, with any new options."
                      (fn [state request] (cond-> state (:page-size request) (with-view {:page 0})))]
   "inspect-next-page" ["Shows the next page." (fn [state _] (turned state 1))]
   "inspect-prev-page" ["Shows the page before." (fn [state _] (turned state -1))]
   "inspect-next-sibling" ["Inspects the next part of the outer value." (fn [state _] (beside state 1))]
   "inspect-previous-sibling" ["Inspects the part before." (fn [state _] (beside state -1))]})

(defn move!
  "Carries out one of the moves, and gives the page. For any other op, that is the same page."
  [{:keys [client op] :as request}]
  (let [[_ move] (get moves op [nil (fn [state _] state)])]
    (show! client (move (update (state-of request) :views #(or % (list (view "" nil)))) request))))

(defn value-in
  "The value with a request's :idx on the page, or else the one that is inspected."
  [{:keys [client idx]}]
  (let [{:keys [views offered]} @(:inspector client)]
    (:value (if idx (get offered idx) (first views)))))
