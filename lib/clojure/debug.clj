;; The debugger as programs call it. The prompt and its commands load only when something stops.

(ns clojure.debug
  "Opens any lexical scope as a REPL: while it runs, or later from a context."
  (:require [framelet.debug.context :as context]))

(def ^:dynamic *lexical-frames*
  "The lexical frames that instrumented code has pushed on this thread, innermost first. Each is a
  map from symbol to value. Those of callers are here too, though they are not in scope.")

(framelet.rt.debug/compute-lexical-frames! #'*lexical-frames*)

(defmacro with-lexical-frames
  "Like do, but the top-level form that it stands in is instrumented: it keeps every local where
  the debugger can find it."
  [& body]
  `(framelet.rt/with-frames* ~@body))

(defn- instrumented [definer form]
  `(with-lexical-frames ~(with-meta (cons definer (rest form)) (meta form))))

(defmacro defn-debug
  "Like defn, with lexical frames."
  [name & declaration]
  (instrumented `defn &form))

(defmacro defmacro-debug
  "Like defmacro, with lexical frames."
  [name & declaration]
  (instrumented `defmacro &form))

(defmacro deftest-debug
  "Like clojure.test/deftest, with lexical frames."
  [name & body]
  (instrumented 'clojure.test/deftest &form))

(defmacro get-context
  "Gives the context here: a map of the locals in scope, the namespace, the place, the dynamic
  bindings and the callers. With a name, also defines that var as the context."
  ([]
   `(framelet.rt/with-frames* (framelet.rt/capture-context)))
  ([name]
   `(let [context# (get-context)]
      (def ~name context#)
      context#)))

(defn locals
  "Gives one map from each name in the context's scope to its value."
  [context]
  (into {} (context/local-entries (context/check context))))

(defn eval-with-context
  "Evaluates form among the context's locals, in its namespace and under its dynamic bindings. The
  locals are the very objects that were captured."
  [context form]
  (with-bindings* (context/bindings (context/check context))
    #(context/evaluate context form nil)))

(defn save-context
  "Saves context in the file at path, with the code that it needs, for load-context or `framelet
  inspect`. What cannot travel, such as a stream, becomes a placeholder. Secrets are masked,
  unless options has :keep-secrets true."
  ([context path] (save-context context path nil))
  ([context path options]
   ((requiring-resolve 'framelet.debug.context-file/save) context path options)
   nil))

(defn load-context
  "Gives the context that was saved at path, and defines those of its vars that have no value here.
  Runs none of the file's code."
  [path]
  ((requiring-resolve 'framelet.debug.context-file/open) path))

(defn error-context
  "Gives the context in which e was thrown, or nil if no instrumented code was running then."
  [e]
  (framelet.rt.debug/error-context e))

(defn error-location
  "Gives {:file :line :column :end-line :end-column :form} for the expression of the program that
  failed with e, instrumented or not; nil if there is none. Lines and columns count from 1, and the
  end is exclusive. Code that was never text has only :form."
  [e]
  (framelet.rt.debug/error-place e))

(defn- stop [reason]
  ((requiring-resolve 'framelet.debug.stop/stop) reason)
  nil)

(defn ^:lexical-frames debug-repl
  "Stops, and opens a REPL among the locals of the code that called it. Given a context, or an
  exception, opens that scope instead. Returns nil when the user goes on. Type :help there."
  ([]
   (stop {:reason :breakpoint
          :live? true
          :context (or (framelet.rt/capture-context) (context/without-locals nil))}))
  ([context-or-exception]
   (if (instance? Throwable context-or-exception)
     (let [e context-or-exception]
       (stop {:reason :error
              :error e
              :context (or (error-context e) (context/without-locals (error-location e)))}))
     (stop {:reason :context :context (context/check context-or-exception)}))))
