(ns fuzz.functions
  "Subjects that are the functions and macros of the built-in namespaces."
  (:require [fuzz.chance :refer [pick]]
            [fuzz.trial :as trial]))

(def ^:private namespaces
  '[clojure.core clojure.string clojure.math clojure.set clojure.walk clojure.edn clojure.data clojure.zip
    clojure.instant clojure.datafy clojure.core.protocols clojure.core.reducers clojure.reflect clojure.template
    clojure.stacktrace clojure.pprint cheshire.core framelet.compiler])

(def ^:private left-out
  "What reaches files or the terminal, or would disable the fuzzer itself."
  '#{slurp spit file-seq load load-file require use requiring-resolve compile add-classpath read-line
     shutdown-agents remove-ns push-thread-bindings pop-thread-bindings add-tap set-agent-send-executor!
     set-agent-send-off-executor! use-passes!})

(def ^:private internals
  "The functions of framelet.rt that touch nothing outside the process."
  '[error-advice full-stack capture-context error-context root-bindings error-report set-local! takes-value?
    resume-with-value! call-of resume-with-call! break-place? start-coverage! place-excerpt place-fragment
    thread-number writer-calling reader-calling survey-for-saving plain? plain-map? library-definition
    made-by-program? made-by-file? library-namespace? own-mappings map-name! loaded-root inert-parts inert-str-with
    builtin-data? pr-str-with soft-hold soft-read typed-text read-typed function-place typed-form-text
    incomplete-text? with-spare-names eval-typed call-at-top inert-str lexical-frames error-place place-name
    protocol-fn proxy-class call-super interface-methods multi-fn write-json write-json-by-kind json-parser
    read-json monitor-enter monitor-exit run-transaction print-dispatch reduce-items reduce-through!
    reduce-kv-through! lazy-seq* call-with-step-limit time-zone-name define-host-class host-instance weak-cell
    weak-target normalize inst-text destructure-map reduce-entries print-to public-var refer-var lib-path demunge
    local-var has-root? saved-root restore-root! converting-vector restore-mapping read-edn read-edn-string
    call-with-int-key copy-iterator reversed-view?
    expand-among remove-item run-pass! unit form-reader text-unit unit-parts unit-form unit-place unit-size
    unit-tree set-unit-tree! unit-thunk assembly fragments assemble operand set-computed! deparse code-str])

(defn- arities [function]
  (or (seq (for [parameters (:arglists (meta function))
                 :let [fixed (count (take-while #(not= '& %) parameters))]
                 extra (if (some #{'&} parameters) [0 1 2 3] [0])]
             (+ fixed extra (if (:macro (meta function)) 2 0))))
      [1 2 3]))

(defn- fuzz-function [function calls]
  (let [counts (arities function)
        f @function]
    (dotimes [_ (if (= [0] counts) 1 calls)]
      (trial/try-call (symbol function) (pick counts) #(apply f %) trial/any-sample))))

(defn subjects
  "A map from each name to a function of the number of calls to make."
  []
  (apply require namespaces)
  (into {}
        (for [function (concat (for [space namespaces, [name function] (ns-publics space)
                                     :when (not (left-out name))]
                                 function)
                               (for [space '[framelet.rt framelet.rt.host framelet.rt.compiler framelet.rt.debug]
                                     function (keep #(ns-resolve (create-ns space) %) internals)]
                                 function))
              :when (fn? @function)]
          [(str (symbol function)) (partial fuzz-function function)])))
