;; test.check's properties: a failure is shown, and stopped at, with its smallest input.
;;
;; A property keeps no locals when it merely gives false. So when its failure is reported, its function
;; is called once more with the smallest input, under the recorder, and the last step has the context.

(ns ^:no-doc framelet.test.properties
  (:require [clojure.test :as test]
            [framelet.test.runner :as runner]))

(def ^:private latest-failure
  "{:function :smallest :passes}, where :passes counts the assertions that had passed by then."
  (ThreadLocal.))

(defn- passes []
  (some-> test/*report-counters* deref :pass))

(defn- noting-failures [quick-check]
  (let [fmap (resolve 'clojure.test.check.generators/fmap)]
    ^::noting? (fn [times property & options]
                 (let [function (volatile! nil)
                       note (fn [trial] (vreset! function (:function trial)) trial)
                       result (apply quick-check times (fmap note property) options)]
                   (.set latest-failure (when-let [smallest (get-in result [:shrunk :smallest])]
                                          {:function @function :smallest smallest :passes (passes)}))
                   result))))

(defn- context-at-end
  "That of the last step of this call, if the function is instrumented."
  [function arguments]
  (let [query #(requiring-resolve (symbol "framelet.record.query" %))
        [last-step context] (map query ["last-step" "context"])
        mark (framelet.rt.record/begin-recorded-body!)]
    (binding [test/report (constantly nil), *out* (java.io.StringWriter.)]
      (try
        (apply function arguments)
        (catch Throwable _ nil)
        (finally (framelet.rt.record/end-recorded-body!))))
    (let [recording (framelet.rt.record/current-recording mark)]
      (some->> (last-step recording (framelet.rt.debug/thread-number)) (context recording)))))

(defn- with-smallest-input
  "An assertion that has passed since then was about that failure, and expected it."
  [_event]
  (when-let [{:keys [function smallest] :as failure} (.get latest-failure)]
    (.remove latest-failure)
    (when (= (passes) (:passes failure))
      {:smallest-input smallest
       ::runner/context (when (fn? function) (some-> (context-at-end function smallest) (dissoc :callers)))})))

(def observer
  {:loaded (fn []
             (when-let [v (some-> (find-ns 'clojure.test.check) (.findInternedVar 'quick-check))]
               (when (and (fn? @v) (not (::noting? (meta @v))))
                 (alter-var-root v noting-failures)))
             nil)
   :begin (fn [_] (.remove latest-failure))
   :event with-smallest-input})
