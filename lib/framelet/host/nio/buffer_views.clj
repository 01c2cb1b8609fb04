(ns ^:no-doc framelet.host.nio.buffer-views
  "The views of a ByteBuffer as other primitives. They are a JDK's, on the very same bytes."
  (:require [framelet.host.define :refer [extend-host]])
  (:import [java.nio ByteBuffer]))

(defn- remaining-in-java [buffer]
  (let [[array offset] (framelet.rt.host/byte-buffer-parts buffer)
        shared (.slice (framelet.rt.host/bytes-in-java array)
                       (int (+ offset (.position buffer)))
                       (.remaining buffer))]
    (.order (cond-> shared (.isReadOnly buffer) .asReadOnlyBuffer) (.order buffer))))

(extend-host ByteBuffer
  (asCharBuffer [this] (.asCharBuffer (remaining-in-java this)))
  (asShortBuffer [this] (.asShortBuffer (remaining-in-java this)))
  (asIntBuffer [this] (.asIntBuffer (remaining-in-java this)))
  (asLongBuffer [this] (.asLongBuffer (remaining-in-java this)))
  (asFloatBuffer [this] (.asFloatBuffer (remaining-in-java this)))
  (asDoubleBuffer [this] (.asDoubleBuffer (remaining-in-java this))))
