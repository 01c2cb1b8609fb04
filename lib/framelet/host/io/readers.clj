(ns ^:no-doc framelet.host.io.readers
  "The streams of java.io that only pass on what others give."
  (:require [framelet.host.define :refer [defhost make state]])
  (:import [java.io BufferedReader InputStream Reader]))

(defn read-one
  "What (.read input) gives, for an input that reads into arrays."
  [input]
  (let [cell (byte-array 1)]
    (if (pos? (.read input cell 0 1)) (bit-and (aget cell 0) 0xff) -1)))

(defn- read-in-turn [inputs target offset length]
  (if-let [input (first @inputs)]
    (let [size (.read input target offset length)]
      (if (neg? size)
        (do (.close input)
            (swap! inputs rest)
            (recur inputs target offset length))
        size))
    -1))

(defhost "java.io.SequenceInputStream" [InputStream]
  (^:static new
   ([inputs] (make "java.io.SequenceInputStream" (atom (enumeration-seq inputs))))
   ([a b] (make "java.io.SequenceInputStream" (atom [a b]))))
  (read
   ([this] (read-one this))
   ([this target] (.read this target 0 (alength target)))
   ([this target offset length] (read-in-turn (state this) target offset length)))
  (close [this] (run! #(.close %) (first (reset-vals! (state this) nil)))))

(defn- count-line! [reader]
  (swap! (:line (state reader)) inc))

(defn- read-unit
  "Gives every line ending as one newline."
  [reader]
  (let [input (:input (state reader))
        unit (.read input)]
    (when (= unit (int \return))
      (.mark input 1)
      (when-not (= (int \newline) (.read input))
        (.reset input)))
    (if (#{(int \return) (int \newline)} unit)
      (do (count-line! reader) (int \newline))
      unit)))

(defn- read-units [reader target offset length]
  (loop [size 0]
    (let [unit (if (and (< size length) (or (zero? size) (.ready reader))) (read-unit reader) -1)]
      (cond
        (not (neg? unit)) (do (aset target (+ offset size) (char unit)) (recur (inc size)))
        (and (zero? size) (pos? length)) -1
        :else size))))

(defhost "java.io.LineNumberReader" [Reader]
  (^:static new [input & _size]
   (make "java.io.LineNumberReader" {:input (BufferedReader. input) :line (atom 0)}))
  (getLineNumber [this] @(:line (state this)))
  (setLineNumber [this n] (reset! (:line (state this)) n) nil)
  (readLine [this]
    (when-let [text (.readLine (:input (state this)))]
      (count-line! this)
      text))
  (read
   ([this] (read-unit this))
   ([this target] (read-units this target 0 (alength target)))
   ([this target offset length] (read-units this target offset length)))
  (ready [this] (.ready (:input (state this))))
  (close [this] (.close (:input (state this)))))
