(ns ^:no-doc framelet.host.io.zip
  "Reading zip files and jars. The state of an entry is an atom of a map, as from jar-entries."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [defhost make state]])
  (:import [java.io ByteArrayInputStream Closeable File]
           [java.nio.file NoSuchFileException]
           [java.util Collections]
           [java.util.zip ZipException]))

(defhost "java.util.zip.ZipEntry" []
  (^:static new [entry-name] (make "java.util.zip.ZipEntry" (atom {:name entry-name})))
  (getName [this] (:name @(state this)))
  (isDirectory [this] (str/ends-with? (.getName this) "/"))
  (getSize [this] (:size @(state this) -1))
  (getCompressedSize [this] (:compressed-size @(state this) -1))
  (getCrc [this] (:crc @(state this) -1))
  (getTime [this] (:time @(state this) -1))
  (setTime [this millis] (swap! (state this) assoc :time millis) nil)
  (toString [this] (.getName this)))

(defhost "java.util.jar.JarEntry" ["java.util.zip.ZipEntry"]
  (^:static new [entry-name] (make "java.util.jar.JarEntry" (atom {:name entry-name}))))

(defn- open [class-name entry-class-name path]
  (let [file (File. (str path))]
    (when-not (.exists file)
      (throw (NoSuchFileException. (str file))))
    (make class-name
          {:file file
           :entries (mapv #(make entry-class-name (atom %))
                          (or (framelet.rt.host/jar-entries file)
                              (throw (ZipException. (str file " is not a zip file")))))})))

(defn- entry-named [zip entry-name]
  (first (filter #(= entry-name (.getName %)) (:entries (state zip)))))

(defhost "java.util.zip.ZipFile" [Closeable]
  (^:static new [path & _] (open "java.util.zip.ZipFile" "java.util.zip.ZipEntry" path))
  (getName [this] (str (:file (state this))))
  (size [this] (count (:entries (state this))))
  (entries [this] (Collections/enumeration (:entries (state this))))
  (stream [this] (.stream (:entries (state this))))
  (getEntry [this entry-name]
    (or (entry-named this entry-name) (entry-named this (str entry-name "/"))))
  (getInputStream [this entry]
    (some-> (framelet.rt.host/jar-entry (:file (state this)) (.getName entry)) ByteArrayInputStream.))
  (close [_] nil))

(defhost "java.util.jar.JarFile" ["java.util.zip.ZipFile"]
  (^:static new [path & _] (open "java.util.jar.JarFile" "java.util.jar.JarEntry" path))
  (^:field MANIFEST_NAME "META-INF/MANIFEST.MF")
  (getJarEntry [this entry-name] (.getEntry this entry-name)))
