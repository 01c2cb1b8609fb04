;; Context files. debug/store/ turns values into bytes; this decides which values.
;;
;; A file holds the map {:context :causes :program :reached}. :causes has the contexts where the causes
;; of its error were thrown, each with its :error. :program is what framelet.debug.program saves of the
;; namespaces of all their frames, and :reached has more vars, just so that they are saved.

(ns framelet.debug.context-file
  (:require [framelet.base.files :as files]
            [framelet.debug.context :as context]
            [framelet.debug.masking :as masking]
            [framelet.debug.program :as program :refer [plain-vector-of?]]
            [framelet.base.text :refer [complain]]
            [framelet.base.values :refer [causes]]))

;;; Saving

(defn- plain-map [entries]
  (if (framelet.rt/plain-map? entries) entries (into {} entries)))

(defn- portable-call
  "A call's context in plain collections, without what only means something in this process."
  [call]
  (cond-> (update (into {} (dissoc call :depth :site :ended?)) :lexical-frames #(mapv plain-map %))
    (:bindings call) (update :bindings #(into {} (filter (comp program/travels? key)) %))
    (:callers call) (update :callers (partial mapv portable-call))))

(defn- vars-named-at
  "The vars that a call's marked expression names. At top level, no saved function may reach them."
  [{:keys [ns place]}]
  (when-let [ns (some-> ns find-ns)]
    (->> (tree-seq #(or (list? %) (instance? clojure.lang.PersistentVector %) (framelet.rt/plain-map? %))
                   #(if (map? %) (vals %) %)
                   (:form place))
         (filter symbol?)
         (map #(ns-resolve ns %))
         (filter var?))))

(defn- contexts-of-causes [{:keys [error]}]
  (for [cause (when (instance? Throwable error) (rest (causes error)))
        :let [context (framelet.rt.debug/error-context cause)]
        :when context]
    (assoc context :error cause)))

(defn- all-calls [context]
  (mapcat context/calls (cons context (contexts-of-causes context))))

(defn- content [context]
  (let [calls (all-calls (context/check context))]
    {:context (portable-call context)
     :causes (mapv portable-call (contexts-of-causes context))
     :program (program/describe (keep :ns calls))
     :reached (into #{} (mapcat vars-named-at) calls)}))

;;; Opening. Until its shape is known, using any part of a file could run the file's code.

(defn optional? [map key valid?]
  (or (nil? (key map)) (valid? (key map))))

(defn place? [place]
  (and (framelet.rt/plain-map? place)
       (optional? place :file string?)
       (every? #(optional? place % int?) [:line :column :end-line :end-column])
       (let [shown (meta place)]
         (or (nil? shown)
             (and (framelet.rt/plain-map? shown)
                  (optional? shown :text string?)
                  (every? #(optional? shown % int?) [:first-line :start :end]))))))

(defn- call? [call]
  (and (framelet.rt/plain-map? call)
       (plain-vector-of? #(and (framelet.rt/plain-map? %) (every? symbol? (keys %))) (:lexical-frames call))
       (optional? call :ns symbol?)
       (optional? call :function string?)
       (optional? call :place place?)
       (every? #(optional? call % (partial plain-vector-of? string?)) [:java-callers :java-callees])
       (optional? call :error #(instance? Throwable %))
       (optional? call :bindings #(and (framelet.rt/plain-map? %) (every? var? (keys %))))))

(defn- context? [context]
  (and (call? context) (optional? context :callers (partial plain-vector-of? call?))))

(defn- check-content [content]
  (if (and (framelet.rt/plain-map? content)
           (context? (:context content))
           (optional? content :causes (partial plain-vector-of? #(and (context? %) (:error %))))
           (program/valid? (:program content)))
    content
    (throw (java.io.IOException. "it is damaged (what it holds is not a context)"))))

(defn- usable-binding?
  "A var may not be dynamic here, and the library is better off with its own value than with none."
  [[v value]]
  (and (.isDynamic v)
       (program/travels? v)
       (not (and (instance? framelet.lang.Placeholder value)
                 (some-> (.ns v) framelet.rt.debug/library-namespace?)))))

(defn- without-stale-bindings [call]
  (cond-> call
    (:bindings call) (update :bindings #(into {} (filter usable-binding?) %))
    (:callers call) (update :callers (partial mapv without-stale-bindings))))

(defn open
  "The context in a file."
  [path]
  (let [{:keys [context program] :as content} (framelet.rt.debug/read-context-file (str path) check-content)]
    (program/install! program)
    (doseq [{:keys [error] :as thrown-in} (:causes content)]
      (framelet.rt.debug/set-error-context! error (without-stale-bindings (dissoc thrown-in :error))))
    (without-stale-bindings context)))

(defn save
  "Saves context, with its secrets masked unless options has :keep-secrets."
  [context path options]
  (let [content (content context)]
    (when-not (context? (:context content))
      (throw (IllegalArgumentException.
              (str "Cannot save " path ": this map does not have the shape of a context"))))
    (masking/save {:path path
                   :keep-secrets (:keep-secrets options)
                   :sources (keep (comp :text meta :place) (all-calls context))
                   :survey #(framelet.rt.debug/survey-for-saving content %)
                   :write #(framelet.rt.debug/write-context-file (str path) content %)})))

(defn save-failure
  "For --save-contexts: saves context, or else that of error, with its secrets masked. Returns the
  path; or says why it could not, since the failure itself must still be reported."
  [name context error]
  (let [folder (java.io.File. (framelet.rt.compiler/option-value "--save-contexts"))
        path (str (java.io.File. folder (files/plain-name (str name ".ctx"))))]
    (try
      (let [here (or context
                     (some-> error framelet.rt.debug/error-context)
                     (context/without-locals (some-> error framelet.rt.debug/error-place)))
            {:keys [context error]} (context/where-it-began here error)]
        (.mkdirs folder)
        (save (cond-> context error (assoc :error error)) path nil)
        path)
      (catch Throwable e
        (complain "no context was saved: " (or (ex-message e) (class e)))))))
