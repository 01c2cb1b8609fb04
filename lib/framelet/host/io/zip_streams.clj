(ns ^:no-doc framelet.host.io.zip-streams
  "ZipInputStream and ZipOutputStream. The zip library works on files, so each keeps the whole
  archive in a temporary folder until it is closed."
  (:require [babashka.fs :as fs]
            [clojure.java.io :as io]
            [framelet.host.define :refer [defhost make state]])
  (:import [java.io InputStream IOException OutputStream]
           [java.util.zip ZipException ZipFile]))

(defn- temporary-folder []
  (doto (.toFile (fs/create-temp-dir)) .deleteOnExit))

(defn- temporary-file [folder file-name]
  (doto (io/file folder file-name) .deleteOnExit))

;; Reading

(defn- open-archive
  "Gives nil if the input is not a zip file, which then has no entries."
  [input folder]
  (let [file (temporary-file folder "archive")]
    (io/copy input file)
    (try
      (ZipFile. file)
      (catch ZipException e
        (with-open [start (io/input-stream file)]
          (when (= "PK" (String. (.readNBytes start 2)))
            (throw e)))))))

(defn- current [stream]
  @(:current (state stream)))

(defhost "java.util.zip.ZipInputStream" [InputStream]
  (^:static new [input & _charset]
   (let [folder (temporary-folder)
         archive (delay (open-archive input folder))]
     (make "java.util.zip.ZipInputStream"
           {:input input :folder folder :archive archive
            :entries (delay (some-> @archive .entries))
            :current (atom (InputStream/nullInputStream))})))
  (getNextEntry [this]
    (let [{:keys [archive entries current]} (state this)]
      (.closeEntry this)
      (when (some-> @entries .hasMoreElements)
        (doto (.nextElement @entries)
          (->> (.getInputStream @archive) (reset! current))))))
  (closeEntry [this] (reset! (:current (state this)) (InputStream/nullInputStream)) nil)
  (read
   ([this] (.read (current this)))
   ([this target] (.read (current this) target))
   ([this target offset length] (.read (current this) target offset length)))
  (available [this] (min 1 (.available (current this))))
  (close [this]
    (fs/delete-tree (:folder (state this)))
    (.close (:input (state this)))))

;; Writing. :entries is an atom of [name file time], or of nil once the archive is written.

(defn- current-output [stream]
  (or (current stream) (throw (ZipException. "no current ZIP entry"))))

(defn- begin-entry! [stream entry]
  (let [{:keys [folder entries names current]} (state stream)
        file (temporary-file folder (str (count (or @entries (throw (IOException. "Stream closed"))))))]
    (when-not (.add names (.getName entry))
      (throw (ZipException. (str "duplicate entry: " entry))))
    (swap! entries conj [(.getName entry) file (.getTime entry)])
    (reset! current (if (.isDirectory entry)
                      (do (.mkdir file) (OutputStream/nullOutputStream))
                      (io/output-stream file)))
    nil))

(defn- write-archive! [stream]
  (let [{:keys [folder entries output]} (state stream)
        archive (temporary-file folder "archive")]
    (when-let [named (first (reset-vals! entries nil))]
      (try
        (doseq [[_ file millis] named :when (pos? millis)]
          (.setLastModified file millis))
        (framelet.rt.host/write-zip (str archive) named)
        (io/copy archive output)
        (finally (fs/delete-tree folder))))))

(defhost "java.util.zip.ZipOutputStream" [OutputStream]
  (^:static new [output & _charset]
   (make "java.util.zip.ZipOutputStream"
         {:output output :folder (temporary-folder) :entries (atom []) :names (java.util.HashSet.)
          :current (atom nil)}))
  (putNextEntry [this entry] (.closeEntry this) (begin-entry! this entry))
  (closeEntry [this] (some-> (first (reset-vals! (:current (state this)) nil)) .close))
  (write
   ([this content] (.write (current-output this) content))
   ([this content offset length] (.write (current-output this) content offset length)))
  (setLevel [_ _level] nil)
  (flush [this] (.flush (:output (state this))))
  (finish [this] (.closeEntry this) (write-archive! this))
  (close [this]
    (with-open [_ (:output (state this))]
      (.finish this))))
