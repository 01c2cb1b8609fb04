(ns ^:no-doc framelet.host.nio.visitor
  "The classes through which Files/walkFileTree calls a program."
  (:require [framelet.host.define :refer [constant defenum defhost make state]]
            [framelet.host.nio.walk :as walk]))

(defenum "java.nio.file.FileVisitResult" [] CONTINUE TERMINATE SKIP_SUBTREE SKIP_SIBLINGS)

(defn- go-on [failure]
  (when failure
    (throw failure))
  (constant "java.nio.file.FileVisitResult" "CONTINUE"))

(defhost "java.nio.file.SimpleFileVisitor" [java.nio.file.FileVisitor]
  (^:static new [] (make "java.nio.file.SimpleFileVisitor" nil))
  (preVisitDirectory [_ _folder _attributes] (go-on nil))
  (visitFile [_ _file _attributes] (go-on nil))
  (visitFileFailed [_ _file failure] (go-on failure))
  (postVisitDirectory [_ _folder failure] (go-on failure)))

(defn- step [result]
  (when (nil? result)
    (throw (NullPointerException. "A FileVisitor must give a FileVisitResult")))
  (case (state result)
    "CONTINUE" :continue
    "TERMINATE" :terminate
    "SKIP_SUBTREE" :skip-subtree
    "SKIP_SIBLINGS" :skip-siblings))

(defn walk-file-tree [start options max-depth visitor]
  (walk/walk start {:max-depth max-depth
                    :follow-links (seq options)
                    :before #(step (.preVisitDirectory visitor %1 %2))
                    :file #(step (.visitFile visitor %1 %2))
                    :failed #(step (.visitFileFailed visitor %1 %2))
                    :after #(step (.postVisitDirectory visitor %1 %2))})
  start)
