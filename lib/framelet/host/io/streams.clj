(ns ^:no-doc framelet.host.io.streams
  "The rarer members of the streams, readers and writers that are written in C."
  (:require [framelet.host.define :refer [defhost extend-host make state]])
  (:import [java.io BufferedReader CharArrayWriter EOFException InputStream OutputStream PrintStream
            Reader StringWriter Writer]))

(defn- edit-written
  "Applies f to a StringBuffer of what a writer holds, and leaves the writer with the result."
  [buffer f]
  (let [writer (state buffer)
        text (doto (StringBuffer. (str writer)) f)]
    (framelet.rt.host/clear-writer writer)
    (.write writer (str text))
    buffer))

(defhost "java.io.StringWriter$Buffer" [CharSequence Appendable]
  (toString [this] (str (state this)))
  (length [this] (count (str this)))
  (isEmpty [this] (zero? (.length this)))
  (charAt [this index] (.charAt (str this) index))
  (indexOf [this text] (.indexOf (str this) text))
  (substring [this & bounds] (apply subs (str this) bounds))
  (subSequence [this start end] (subs (str this) start end))
  (append [this x] (.write (state this) (String/valueOf x)) this)
  (setLength [this length] (edit-written this #(.setLength % length)) nil)
  (insert [this index x] (edit-written this #(.insert % index x)))
  (delete [this start end] (edit-written this #(.delete % start end)))
  (deleteCharAt [this index] (edit-written this #(.deleteCharAt % index))))

(extend-host StringWriter
  (getBuffer [this] (make "java.io.StringWriter$Buffer" this)))

(extend-host BufferedReader
  (lines [this] (.stream (lazy-seq (line-seq this)))))

(extend-host InputStream
  (^:static nullInputStream [] (java.io.ByteArrayInputStream. (byte-array 0)))
  (skipNBytes [this n] (when (< (.skip this n) n) (throw (EOFException.)))))

(extend-host OutputStream
  (^:static nullOutputStream [] (proxy [OutputStream] [] (write [& _]))))

(extend-host Reader
  (^:static nullReader [] (java.io.StringReader. "")))

(extend-host Writer
  (^:static nullWriter [] (proxy [Writer] [] (write [& _]) (flush []) (close []))))

(extend-host PrintStream
  (writeBytes [this content] (.write this content)))

(extend-host CharArrayWriter
  (writeTo [this writer] (.write writer (str this))))
