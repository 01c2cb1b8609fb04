;; Sessions that are at a step of a recording.
;;
;; Such a session has :recording and :step. A live stop enters the recording so far by stepping back,
;; keeps its own view in :own-view meanwhile, and leaves by stepping past the end.

(ns framelet.record.session
  (:require [framelet.debug.command :as command]
            [framelet.debug.context :as context]
            [framelet.debug.definitions :as definitions]
            [framelet.debug.session :as session]
            [framelet.record.mutable :as mutable]
            [framelet.record.query :as query]
            [framelet.base.values :refer [head-name]]))

(defn has-past? [session]
  (or (session/in-recording? session)
      (and (session/live? session) (:recording? (framelet.rt.record/recorder-status)))))

(defn recording-of [session]
  (or (:recording @session) (framelet.rt.record/current-recording)))

(defn position
  "The session's step. A live stop stands just after its thread's last."
  [session recording]
  (or (:step @session)
      (let [thread (:thread @session)]
        {:thread thread :index (inc (:index (query/last-step recording thread) -1))})))

(defn- remarks [session {:keys [type locals] :as response} form]
  (concat (for [[name value] (when (= :locals type) locals) :when (query/final-state? value)]
            (mutable/final-state-remark name))
          (when-not (session/definition? form)
            (mutable/remarks (session/selected-context session) (when (contains? response :value) form)))))

(defn- isolate [context form evaluate]
  (mutable/isolated context (mutable/names-in form) evaluate))

(defn- define
  "A definition lasts. The value of a `def` is worked out in the past, like any other form's."
  [form evaluate]
  (let [in-present #(with-bindings* (framelet.rt.record/present-bindings) definitions/noting true %)]
    (if (= "def" (head-name form))
      (let [v (evaluate)
            root (.getRawRoot v)]
        (in-present #(doto v (.bindRoot root))))
      (in-present evaluate))))

(defn- locate
  "A breakpoint with its place among the recorded code."
  [recording {:keys [kind target] :as breakpoint}]
  (if-let [[score [expression]] (when (= :place kind) (first (query/expressions-named recording target)))]
    (assoc breakpoint :place (query/place-of score expression))
    breakpoint))

(defn view
  "What a session has when it is at a step."
  [recording step]
  (let [context (query/with-value (query/context recording step) step)
        banner {:type :recorded-step :recording recording :step step :context context}]
    {:recording recording
     :step step
     :context context
     :live? false
     :selected 0
     :banner banner
     :past-bindings #(query/bindings-at recording step context)
     :isolate isolate
     :define define
     :locate #(locate recording %)
     :remarks remarks}))

(defn- show! [session state]
  (let [ns (context/namespace-of (:context state))]
    (reset! session (assoc-in state [:bindings #'*ns*] ns))
    (when (identical? session session/*session*)
      (set! *ns* ns))))

(defn go!
  "Moves a session to a step of its recording, or of this one, and returns the response."
  ([session step] (go! session (:recording @session) step))
  ([session recording step]
   (let [own-view (when (session/live? session) {:own-view (select-keys @session [:context :live?])})
         thread-before (:thread (or (:step @session) @session))]
     (show! session (merge @session own-view (view recording step)))
     (assoc (:banner @session) :other-thread? (not= thread-before (:thread step))))))

(defn return-to-present! [session]
  (let [state (apply dissoc @session :own-view (keys (view (:recording @session) (:step @session))))]
    (show! session (merge state (:own-view @session) {:selected 0}))
    (session/banner session)))

(defn go-or-refuse! [session recording step & refusal]
  (if step
    (go! session recording step)
    (apply command/refusal refusal)))

;;; From a live stop

(defn- within? [place outer]
  (let [offsets (juxt (comp :start meta) (comp :end meta))
        [start end] (offsets place)
        [outer-start outer-end] (offsets outer)]
    (and (= (:file place) (:file outer)) start outer-start (<= outer-start start end outer-end))))

(defn- last-step-before-stop
  "The recorder sees an instruction before a stop there does. So the log may end with a local that the
  marked form is yet to read, or with a return that is yet to be made."
  [session recording]
  (let [{:keys [thread context phase reason]} @session
        ahead? (fn [{:keys [kind place last?]}]
                 (and (= :value kind)
                      (within? place (:place context))
                      (or (symbol? (:form place)) (and last? (= :after phase)))))
        steps (take-while some? (iterate #(query/move recording % :back) (query/last-step recording thread)))]
    (cond
      (= :after phase) (first (cond-> steps (some-> (first steps) ahead?) rest))
      (and (nil? phase) (#{:breakpoint :step} reason)) (first (drop-while ahead? steps))
      :else (first steps))))

(defn step-before-stop
  "Where going backward from a live stop leads."
  [session recording how]
  (when-let [last (last-step-before-stop session recording)]
    (let [frame (+ (:selected @session) (if (:last? last) 1 0))]
      (case how
        :back last
        :prev (query/frame-step recording last frame)
        :back-out (query/move recording last how frame)))))
