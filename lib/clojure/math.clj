(ns clojure.math
  "Mathematical functions of doubles and longs. They are builtins, shared with java.lang.Math.")

(def ^{:const true, :tag 'double} E
  "The base of natural logarithms."
  Math/E)

(def ^{:const true, :tag 'double} PI
  "The distance round a circle whose diameter is one."
  Math/PI)
