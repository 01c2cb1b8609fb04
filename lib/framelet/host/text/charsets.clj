(ns ^:no-doc framelet.host.text.charsets
  "CharsetEncoder, and the members of Charset that take or give a buffer."
  (:require [framelet.host.define :refer [defhost extend-host make state]])
  (:import [java.nio ByteBuffer]
           [java.nio.charset Charset]))

(defhost "java.nio.charset.CharsetEncoder" []
  (charset [this] (state this))
  (canEncode [this text] (= (str text) (String. (.getBytes (str text) (state this)) (state this)))))

(extend-host Charset
  (newEncoder [this] (make "java.nio.charset.CharsetEncoder" this))
  (encode [this text] (ByteBuffer/wrap (.getBytes (str text) this)))
  (decode [this buffer] (String. (doto (byte-array (.remaining buffer)) (->> (.get buffer))) this)))
