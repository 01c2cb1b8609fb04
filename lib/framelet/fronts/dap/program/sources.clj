;; Places as the protocol's sources and ranges.
;;
;; Code keeps the text that it was compiled from. The editor is sent to a file only if that holds the
;; same text. Otherwise it gets a reference, and asks for the text: so for a jar's entry, for patched
;; or typed code, and for a context file from elsewhere.

(ns ^:no-doc framelet.fronts.dap.program.sources
  (:require [clojure.string :as string]
            [framelet.fronts.dap.wire :as wire]
            [framelet.base.text :refer [repeated]])
  (:import [java.io File IOException]))

(def ^:private most-bytes-a-unit 3)

(def ^:private references "From {:file :text} to its number." (atom {}))

(defn- on-disk? [{:keys [file text]}]
  (let [without-mark #(string/replace-first % #"^\uFEFF" "")]
    (try
      (and (.isFile (File. file))
           (<= (.length (File. file)) (* most-bytes-a-unit (inc (count text))))
           (= (without-mark text) (without-mark (slurp (File. file)))))
      (catch IOException _ false))))

(defn- reference-to [origin]
  (get (swap! references #(update % origin (fn [id] (or id (inc (count %)))))) origin))

(defn- origin-of [place]
  (let [{:keys [text first-line]} (meta place)]
    (when (and (:file place) (:line place) text)
      {:file (:file place)
       :text (str (repeated (dec (or first-line 1)) "\n") text)})))

(def ^:private spellings
  "From the real path of each file or folder that the editor has named to the path that it used."
  (atom {}))

(defn- with-folders [file]
  (take-while some? (iterate #(.getParentFile %) file)))

(defn note-path!
  "Keeps a path as the editor has spelled it. Sent the real one behind a symbolic link, an editor would
  open the file twice."
  [path]
  (when (and path (.isAbsolute (File. path)))
    (swap! spellings into (for [file (reverse (with-folders (File. path)))]
                            [(.getCanonicalFile file) (.toPath file)]))))

(defn- editors-path
  "The editor's own path for the file, or else its path for the nearest folder on the way to that."
  [file]
  (let [own (.toFile (.normalize (.toPath (.getAbsoluteFile file))))]
    (str (or (some #(some-> (@spellings (.getCanonicalFile %))
                            (.resolve (.relativize (.toPath %) (.toPath own)))
                            .normalize)
                   (with-folders own))
             own))))

(defn- source [{:keys [file] :as origin}]
  (let [name (.getName (File. file))]
    (if (on-disk? origin)
      {:name name :path (editors-path (File. file))}
      {:name name :origin file :sourceReference (reference-to origin)})))

(defn range-of [{:keys [line column end-line end-column]}]
  {:line line :column column :endLine end-line :endColumn end-column})

(defn locator
  "A function from a place to its :source and range, or to nil. It reads each file once."
  []
  (let [source (memoize source)]
    (fn [place]
      (when-let [origin (origin-of place)]
        (assoc (range-of place) :source (source origin))))))

(defn- referred-to [id]
  (or (some (fn [[origin number]] (when (= id number) origin)) @references)
      (wire/refuse "There is no source with the reference " id ".")))

(defn file-of
  "The name by which code knows one of the protocol's Sources."
  [{:keys [sourceReference] :as source}]
  (if (pos-int? sourceReference)
    (:file (referred-to sourceReference))
    (doto (wire/required source :path :string) note-path!)))

(defn content
  "Answers a source request."
  [{:keys [source sourceReference]}]
  {:content (:text (referred-to (or (:sourceReference source) sourceReference)))
   :mimeType "text/x-clojure"})
