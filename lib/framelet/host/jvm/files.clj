(ns ^:no-doc framelet.host.jvm.files
  "How a built-in stream on a file moves to Java, which it does when its channel or its descriptor is
  wanted. Java opens the same file again, and goes on from the same place."
  (:require [framelet.host.define :refer [made-in-java]]))

(defn file-in-java [class-name own]
  (let [[path position writable?] (framelet.rt.host/open-file-parts own)
        twin (case class-name
               "java.io.FileInputStream" (made-in-java class-name "new" path)
               "java.io.FileOutputStream" (made-in-java class-name "new" path true)
               (made-in-java class-name "new" path (if writable? "rw" "r")))]
    (.position (.getChannel twin) position)
    (.close own)
    twin))
