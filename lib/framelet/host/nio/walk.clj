(ns ^:no-doc framelet.host.nio.walk
  "Walking a tree of folders, given as Paths, in the order of the names."
  (:require [framelet.host.nio.attributes :as attributes])
  (:import [java.io File IOException]
           [java.nio.file AccessDeniedException FileSystemException NoSuchFileException
            NotDirectoryException]))

(defn- on-disk [p]
  (or (not-empty (str p)) "."))

(defn children [folder]
  (if-let [names (.list (File. (on-disk folder)))]
    (mapv #(.resolve folder %) (sort names))
    (throw (case (:type (framelet.rt.host/file-status (on-disk folder) true))
             nil (NoSuchFileException. (str folder))
             :folder (AccessDeniedException. (str folder))
             (NotDirectoryException. (str folder))))))

(declare visit)

(defn- visit-folder [folder status ancestors {:keys [before after failed] :as visitor}]
  (let [entries (if (ancestors (:identity status))
                  (FileSystemException. (str folder ": a link leads back to a folder above it"))
                  (try (children folder) (catch IOException e e)))
        ancestors (conj ancestors (:identity status))]
    (if (instance? IOException entries)
      (failed folder entries)
      (case (before folder (attributes/of status))
        :continue (if (= :terminate
                         (some #(#{:terminate :skip-siblings} (visit % ancestors visitor)) entries))
                    :terminate
                    (after folder nil))
        :skip-subtree :continue
        :skip-siblings :skip-siblings
        :terminate :terminate))))

(defn- visit [p ancestors {:keys [follow-links follow-start max-depth file failed] :as visitor}]
  (let [status (or (when (or follow-links (and follow-start (empty? ancestors)))
                     (framelet.rt.host/file-status (on-disk p) true))
                   (framelet.rt.host/file-status (on-disk p) false))]
    (cond
      (nil? status) (failed p (NoSuchFileException. (str p)))
      (and (= :folder (:type status)) (< (count ancestors) (or max-depth Long/MAX_VALUE)))
      (visit-folder p status ancestors visitor)
      :else (file p (attributes/of status)))))

(defn walk
  "The visitor has the options :max-depth, :follow-links, and :follow-start for a link at the start
  alone. Its functions take a path and one more argument: :before and :after for a folder, :file for
  anything else, and :failed, which by default throws. Each gives :continue, :skip-subtree,
  :skip-siblings or :terminate."
  [start visitor]
  (let [go-on (constantly :continue)]
    (visit start #{} (merge {:before go-on :after go-on :file go-on :failed #(throw %2)} visitor))))

(defn paths
  "A vector of start and all below it, each folder before what it holds."
  [start options]
  (let [found (volatile! [])
        note (fn [p _] (vswap! found conj p) :continue)]
    (walk start (assoc options :before note :file note))
    @found))
