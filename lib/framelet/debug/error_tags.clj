;; What the reader makes of #dbg! and #break!: a prompt where an error is thrown in the form.
;;
;; For a client of CIDER's debugger, framelet.fronts.nrepl.tags takes these out before they expand.

(ns ^:no-doc framelet.debug.error-tags
  (:require [clojure.debug :as debug]))

(def ^:private latest-error (atom nil))

(defn first-sight?
  "An error unwinds through each form around the one that threw it, and is to stop only once."
  [error]
  (not (identical? error (first (reset-vals! latest-error error)))))

(defn stop-and-rethrow [_index error]
  (when (first-sight? error)
    (debug/debug-repl error))
  (throw error))

(defn- tagged-form
  "The reader notes the tagged form in the metadata, since -> and ->> put a value beside it."
  [[_ one other :as call]]
  (cond
    (= 2 (count call)) one
    (identical? one (:framelet/tagged (meta call))) `(->> ~other ~one)
    :else `(-> ~one ~other)))

(defn- guarded [call]
  (let [form (tagged-form call)]
    `(debug/with-lexical-frames
       (framelet.rt/guard* stop-and-rethrow ~(filterv seq? (tree-seq coll? seq form)) ~form))))

(defmacro dbg! [& _] (guarded &form))

(defmacro break! [& _] (guarded &form))
