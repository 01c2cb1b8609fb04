(ns ^:no-doc framelet.host.io.zip
  "ZipFile and JarFile, on the archives of host/io/zip_archive.c."
  (:require [framelet.host.define :refer [defhost make state]]
            [framelet.host.io.zip-entry :as entry])
  (:import [java.io Closeable File]
           [java.nio.file NoSuchFileException]
           [java.util Collections]
           [java.util.zip ZipException]))

(def ^:private open-read 1)
(def ^:private open-delete 4)

(defn- entry-fields [charset {:keys [stored-name stored-comment flags extra] :as record}]
  (-> (assoc record
             :name (entry/decode stored-name flags charset)
             :comment (some-> stored-comment (entry/decode flags charset)))
      (entry/with-extra extra)))

(defn- open
  "The options are those of the constructors: a mode, a charset, or whether to verify."
  [class-name entry-class-name path options]
  (let [file (File. (str path))
        mode (or (first (filter number? options)) open-read)
        charset (entry/charset-among options)]
    (when-not (#{open-read (+ open-read open-delete)} (long mode))
      (throw (IllegalArgumentException. (str "Illegal mode: 0x" (Long/toHexString mode)))))
    (when-not (.exists file)
      (throw (NoSuchFileException. (str file))))
    (let [archive (or (framelet.rt.host/open-zip file)
                      (throw (ZipException. (str file " is not a zip file"))))
          entries (mapv #(entry-fields charset %) (framelet.rt.host/zip-entries archive))]
      (when (entry/flagged? mode open-delete)
        (.delete file))
      (make class-name {:file file
                        :archive archive
                        :charset charset
                        :entries entries
                        :by-name (into {} (map (juxt :name identity)) entries)
                        :entry-class-name entry-class-name
                        :closed? (atom false)}))))

(defn- part [zip k]
  (when @(:closed? (state zip))
    (throw (IllegalStateException. "zip file closed")))
  (k (state zip)))

(defn- entry-of [zip fields]
  (make (:entry-class-name (state zip)) (atom fields)))

(defn- entries [zip]
  (mapv #(entry-of zip %) (part zip :entries)))

(defhost "java.util.zip.ZipFile" [Closeable]
  (^:static new [path & options] (open "java.util.zip.ZipFile" "java.util.zip.ZipEntry" path options))
  (^:field OPEN_READ (int open-read))
  (^:field OPEN_DELETE (int open-delete))
  (getName [this] (str (:file (state this))))
  (getComment [this]
    (some-> (framelet.rt.host/zip-comment (part this :archive)) (String. (part this :charset))))
  (size [this] (count (part this :entries)))
  (entries [this] (Collections/enumeration (entries this)))
  (stream [this] (.stream (entries this)))
  (getEntry [this entry-name]
    (some->> (some (part this :by-name) [(.toString entry-name) (str entry-name "/")])
             (entry-of this)))
  (getInputStream [this entry]
    (some->> ((part this :by-name) (.getName entry))
             (framelet.rt.host/zip-entry-stream (part this :archive))))
  (close [this]
    (reset! (:closed? (state this)) true)
    (framelet.rt.host/close-zip (:archive (state this)))))

(defhost "java.util.jar.JarFile" ["java.util.zip.ZipFile"]
  (^:static new [path & options] (open "java.util.jar.JarFile" "java.util.jar.JarEntry" path options))
  (^:field MANIFEST_NAME "META-INF/MANIFEST.MF")
  (getJarEntry [this entry-name] (.getEntry this entry-name)))
