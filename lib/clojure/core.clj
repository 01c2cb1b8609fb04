;; clojure.core: the order in which its parts load. Its builtins, written in C, are there from the
;; start. A part may use them and the parts before it.
;;
;; The parts hold nothing but definitions at their top level: those cost nothing until first used,
;; while any other form would run at every start.
(in-ns 'clojure.core)

(load "core/bootstrap")
(load "core/control")
(load "core/destructuring")
(load "core/delegates")
(load "core/comprehensions")
(load "core/vars")
(load "core/namespaces")
(load "core/errors")
(load "core/functions")
(load "core/collections")
(load "core/numbers")
(load "core/arrays")
(load "core/text")
(load "core/multimethods")
(load "core/types")
(load "core/extension")
(load "core/sequences")
(load "core/concurrency")
(load "core/printing")
(load "core/io")
(load "core/reading")
(load "core/long_apply")
(load "core/insides")
