;; What the options add to a run: see framelet.test.runner/new-run. Most are loaded only if asked for.

(ns ^:no-doc framelet.test.observers
  (:require [clojure.test :as test]
            [framelet.test.properties :as properties]))

(def ^:private crash-notes
  {:begin (fn [{:keys [suite name test?]}]
            (framelet.rt.debug/note-activity! (if test?
                                                (str "in the test " suite "/" name)
                                                (str "in " name " " suite))))})

(defn- save-context
  "Saves the scope of a case's first problem."
  [{:keys [suite name problems]} {:keys [type actual]} here]
  (when (= 1 (some-> problems deref))
    (let [error (when (and (= :error type) (instance? Throwable actual)) actual)
          context (or (some-> error framelet.rt.debug/error-context) here)
          save (requiring-resolve 'framelet.debug.context-file/save-failure)]
      (when-let [path (save (str suite "." name) context error)]
        (test/with-test-out (println "context saved:" path))))))

(defn for-options [{:keys [save-contexts record debug? coverage suspects? watch?] :as options}]
  (cond-> [crash-notes properties/observer]
    save-contexts (conj {:problem save-context})
    (or record debug?) (conj ((requiring-resolve 'framelet.test.recordings/observer) options))
    (or coverage suspects?) (conj ((requiring-resolve 'framelet.test.measures/observer) options))
    watch? (conj ((requiring-resolve 'framelet.test.watch.traces/observer)))))
