;; Exceptions and stacks in the shapes that editors read.

(ns ^:no-doc framelet.fronts.nrepl.errors
  (:require [clojure.string :as string]
            [framelet.debug.display :as display]
            [framelet.debug.traces :as traces]
            [framelet.fronts.nrepl.client :as client]
            [framelet.fronts.nrepl.sources :as sources]
            [framelet.base.values :as values]))

(def ^:private most-causes 20)

(defn- frame [function file line flags]
  (let [[ns name] (string/split function #"/" 2)]
    {:name function :var function :ns ns :fn (or name "top-level") :type "clj"
     :file (or file "NO_SOURCE_FILE") :file-url (sources/file-url file) :line (or line 0) :flags (cons :clj flags)}))

(defn context-frame [{:keys [function ns place]}]
  (frame (or function (str ns)) (:file place) (:line place) [:project]))

(defn- trace-frames [error]
  (for [{:keys [function file line library?]} (traces/frames error)]
    (frame function file line (when-not library? [:project]))))

(defn chain [error]
  (values/causes error most-causes))

(defn- phase [error]
  (some-> (ex-data error) :clojure.error/phase name))

(defn- compile-place
  "CIDER shows this in place of a CompilerException's message, and fails without it."
  [error]
  (when (instance? clojure.lang.Compiler$CompilerException error)
    (let [{:keys [file line column]} (framelet.rt.debug/error-place error)
          path (or file "NO_SOURCE_FILE")]
      {:file (or (sources/file-url file) path) :file-url (sources/file-url file) :path path
       :line (or line 0) :column (or column 0)})))

(defn causes
  "One map for the error and for each of its causes."
  [error]
  (for [cause (chain error)]
    (assoc (compile-place cause)
           :class (.getName (class cause))
           :message (str (ex-message cause))
           :data (some-> (ex-data cause) display/summary)
           :phase (phase cause)
           :stacktrace (trace-frames cause))))

(defn- syntax-error-line
  "The wording that editors search for, to mark the place in the buffer."
  [error]
  (let [{:keys [file line column]} (framelet.rt.debug/error-place error)]
    (when (and file (instance? clojure.lang.Compiler$CompilerException error))
      (str "Syntax error compiling at (" file ":" line ":" column ").\n"))))

(defn send-error! [request error]
  (client/reply! request {:err (str (syntax-error-line error) (framelet.rt.debug/error-report error false))})
  (client/reply! request {:ex (str (class error))
                          :root-ex (str (class (last (chain error))))
                          :status [:eval-error]}))
