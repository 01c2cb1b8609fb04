;; CIDER's debugger protocol, which Calva and Conjure speak too.
;;
;; Its stops come after a form, and #dbg stays in a function for good. So they are not the engine's
;; steps: framelet.rt/watch* calls `observe` with each value. At a stop, though, it is an ordinary
;; session of the engine that has the locals and evaluates.
;;
;; A site is a stop of framelet.fronts.nrepl.tags, with the :origin of its top-level form: {:request :place
;; :ns :plan}. A plan is what the user last asked for: nil to stop at each site, or a map of
;; :skip?, a predicate of sites; :force?, to outlast a new run through a #dbg; :trace?; and :undo.

(ns ^:no-doc framelet.fronts.nrepl.debugger
  (:require [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.error-tags :as error-tags]
            [framelet.debug.session :as session]
            [framelet.fronts.nrepl.client :as client]
            [framelet.fronts.nrepl.debug-prompt :as debug-prompt]
            [framelet.fronts.nrepl.tags :as tags]))

(def ^:private ^:dynamic *evaluation* "The {:request :plan} of the nREPL evaluation around this code." nil)
(def ^:private ^:dynamic *at-prompt?* false)

(declare instrumented)

(defn- next-callee
  "The program's own function that is called first after the site, as a var."
  [{:keys [coor origin]}]
  (->> (:stops origin)
       (filter #(and (tags/before? coor (:coor %)) (seq? (:form %)) (symbol? (first (:form %)))))
       (sort-by :coor tags/before?)
       (keep #(ns-resolve (:ns origin) (first (:form %))))
       (filter #(and (var? %) (not (:macro (meta %))) (framelet.rt.host/function-place @%)))
       first))

(defn- read-definition
  "What `read-typed` gives for the defn that made f, or nil."
  [f]
  (let [place (framelet.rt.host/function-place f)
        {:keys [text start first-line]} (meta place)
        read (framelet.rt.debug/read-typed (framelet.rt.debug/typed-text (:file place) text first-line) start)]
    (when (and (seq? (:form read)) ('#{defn defn-} (first (:form read))))
      read)))

(defn- enter-callee!
  "Defines the next callee again with #dbg, and gives a function that undoes that."
  [site]
  (when-let [callee (next-callee site)]
    (let [original @callee
          details (meta callee)
          redefine #(when-let [read (read-definition original)]
                      (let [tagged (update read :form (partial list 'framelet.rt/dbg*))]
                        (framelet.rt.debug/eval-typed (instrumented (:request (:origin site)) tagged)
                                                (:spans read))))]
      ;; One that closes over locals does not compile alone, and is stepped over.
      (binding [*ns* (:ns details) framelet.rt/instrument? true]
        (framelet.rt.debug/call-at-top redefine))
      (reset-meta! callee details)
      #(alter-var-root callee (constantly original)))))

(defn- plan-for [{:keys [origin coor] :as site} {:keys [response coord force?]}]
  (let [up-to (fn [target]
                {:force? force?
                 :skip? #(if (identical? origin (:origin %)) (tags/before? (:coor %) target) force?)})]
    (case response
      :continue {:skip? (complement :break?)}
      :continue-all {:skip? any? :force? true}
      :trace {:skip? any? :force? true :trace? true}
      :out (up-to (vec (butlast coor)))
      :here (up-to coord)
      :in {:undo (enter-callee! site)}
      nil)))

(defn- plan-of [origin]
  (or (:plan *evaluation*) (:plan origin)))

(defn- forget-plan! [plan]
  (some-> (:undo (first (reset-vals! plan nil))) (apply [])))

(defn- stop-at [channel {:keys [origin] :as site} value context]
  (let [plan (doto (plan-of origin) forget-plan!)
        answer (binding [*at-prompt?* true] (debug-prompt/prompt channel site value context))]
    (when (= :quit (:response answer))
      (client/reply! (or (:request *evaluation*) (:request origin)) {:value "QUIT"})
      (framelet.rt.debug/abandon false))
    (reset! plan (plan-for site answer))
    (:value answer)))

(defn- observe [{:keys [origin condition] :as site} value]
  (let [{:keys [skip? trace?]} @(plan-of origin)
        channel (some debug-prompt/channel-of [(:request *evaluation*) (:request origin)])]
    (when (and trace? (not *at-prompt?*))
      (println (framelet.rt.compiler/code-str (:form site)) "=>" (display/summary value)))
    (if (or (nil? channel) *at-prompt?* (and skip? (skip? site)))
      value
      (let [context (framelet.rt/capture-context)]
        (if (or (nil? condition)
                (binding [*at-prompt?* true *ns* (:ns origin)] (context/evaluate context condition nil)))
          (stop-at channel site value context)
          value)))))

(defn- observe-error
  "Stops as if the error were the site's value. It goes on unwinding unless another is injected."
  [site error]
  (let [value (if (error-tags/first-sight? error) (observe site error) error)]
    (if (identical? value error) (throw error) value)))

(defn- instrumented [request {:keys [form place]}]
  (let [{:keys [form stops entries]} (tags/analyze form)
        origin {:request request :place place :ns *ns* :stops stops :plan (atom nil)}
        {sites nil error-sites true} (group-by :on-error? (map #(assoc % :origin origin) stops))
        observer (fn
                   ([] (let [plan (plan-of origin)]
                         (when-not (or *at-prompt?* (:force? @plan)) (forget-plan! plan))))
                   ([index _form value] (observe (sites index) value)))]
    (list 'framelet.rt/watch* observer (mapv :form sites) entries
          (list 'framelet.rt/guard* #(observe-error (error-sites %1) %2) (mapv :form error-sites) form))))

(defn evaluate
  "Has the engine evaluate what was read for a request. If the client has opened a channel, the tags
  in it are CIDER's."
  [request session read]
  (let [plan (atom nil)]
    (binding [*evaluation* {:request request :plan plan}]
      (try
        (session/evaluate session (cond-> read
                                    (and (debug-prompt/channel-of request) (tags/tagged? (:form read)))
                                    (assoc :form (instrumented request read))))
        (finally (forget-plan! plan))))))
