;; CIDER's debugger protocol, which Calva and Conjure speak too.
;;
;; Its stops come after a form, and #dbg stays in a function for good. So in a tagged form,
;; framelet.rt/watch* calls `observe` with each value. In a function that has no tags, the engine's
;; stepper does. Each stop is an ordinary session of the engine, which has the locals and evaluates.
;;
;; A site is a stop of framelet.fronts.nrepl.tags, with the :origin of its top-level form: {:request :place
;; :ns :plan}. A plan is what the user last asked for: nil to stop at each site, or a map of
;; :skip?, a predicate of sites; :force?, to outlast a new run through a #dbg; and :trace?.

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

(def ^:private tagged-texts
  "The source texts in which some forms have tags, each with the [start end] of those."
  (java.util.Collections/synchronizedMap (java.util.WeakHashMap.)))

(declare observe)

(defn- has-own-stops? [place]
  (let [{:keys [text start end]} (meta place)]
    (some (fn [[from to]] (<= from start end to)) (.get tagged-texts text))))

(defn- read-again
  "What `read-typed` gives for the form at a place; nil if it does not read in this namespace."
  [place]
  (let [{:keys [text start first-line]} (meta place)]
    (try
      (framelet.rt.debug/read-typed (framelet.rt.debug/typed-text (:file place) text first-line) start)
      (catch RuntimeException _ nil))))

(defn- callee-observer
  "What the stepper is to call with each value in a call of f, which was entered from a stop of caller."
  [caller f]
  (let [place (framelet.rt.host/function-place f)
        ns (context/namespace-of (framelet.rt/capture-context))]
    (when-let [{:keys [form spans] :as read} (when (and place (not (has-own-stops? place)))
                                               (binding [*ns* ns] (read-again place)))]
      (let [origin (assoc caller :place (:place read) :ns ns)
            sites (into {} (for [stop (tags/all-stops form ns)]
                             [(framelet.rt.debug/typed-offsets spans (:form stop)) (assoc stop :origin origin)]))]
        (fn [start end value settable?]
          (if-let [site (sites [start end])]
            (observe (assoc site :settled? (not settable?)) value)
            value))))))

(defn- plan-for [{:keys [origin coor]} {:keys [response coord force?]}]
  (let [up-to (fn [target]
                {:force? force?
                 :skip? #(if (identical? origin (:origin %)) (tags/before? (:coor %) target) force?)})]
    (case response
      :continue {:skip? (complement :break?)}
      :continue-all {:skip? any? :force? true}
      :trace {:skip? any? :force? true :trace? true}
      :out (up-to (vec (butlast coor)))
      :here (up-to coord)
      nil)))

(defn- plan-of [origin]
  (or (:plan *evaluation*) (:plan origin)))

(defn- stop-at [channel {:keys [origin] :as site} value context]
  (let [plan (doto (plan-of origin) (reset! nil))
        answer (binding [*at-prompt?* true] (debug-prompt/prompt channel site value context))]
    (when (= :quit (:response answer))
      (client/reply! (or (:request *evaluation*) (:request origin)) {:value "QUIT"})
      (framelet.rt.debug/abandon false))
    (reset! plan (plan-for site answer))
    (framelet.rt.debug/follow-next-call! (when (= :in (:response answer)) (partial callee-observer origin)))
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
        origin {:request request :place place :ns *ns* :plan (atom nil)}
        {sites nil error-sites true} (group-by :on-error? (map #(assoc % :origin origin) stops))
        observer (fn
                   ([] (let [plan (plan-of origin)]
                         (when-not (or *at-prompt?* (:force? @plan)) (reset! plan nil))))
                   ([index value] (observe (sites index) value)))]
    (let [{:keys [text start end]} (meta place)]
      (.merge tagged-texts text #{[start end]} into))
    (list 'framelet.rt/watch* observer (mapv :form sites) entries
          (list 'framelet.rt/guard* #(observe-error (error-sites %1) %2) (mapv :form error-sites) form))))

(defn evaluate
  "Has the engine evaluate what was read for a request. If the client has opened a channel, the tags
  in it are CIDER's."
  [request session read]
  (binding [*evaluation* {:request request :plan (atom nil)}]
    (session/evaluate session (cond-> read
                                (and (debug-prompt/channel-of request) (tags/tagged? (:form read)))
                                (assoc :form (instrumented request read))))))
