;; Where an editor can open the text of a var or a namespace.
;;
;; The built-in library has no files, so its text is copied into the user's cache when it is asked for.
;; A function that is written in C has no text either. It is shown among the declarations of its namespace.

(ns ^:no-doc framelet.fronts.nrepl.sources
  (:require [clojure.string :as string]
            [framelet.base.files :as files]
            [framelet.base.values :refer [head-name]])
  (:import [java.io File IOException]))

(defn- url-of [file]
  (str (.toURI (.getCanonicalFile file))))

(defn- copy-of
  "The URL of a file with this text, which is read-only and named by the text; nil if none can be made."
  [resource text]
  (let [file (files/in-cache (format "sources/%08x/%s" (bit-and (hash text) 0xffffffff) resource))]
    (try
      (when-not (.isFile file)
        (.mkdirs (.getParentFile file))
        (let [draft (File/createTempFile "source" nil (.getParentFile file))]
          (spit draft text)
          (.setReadOnly draft)
          (.renameTo draft file)))
      (url-of file)
      (catch IOException _ nil))))

(defn file-url
  "The URL of a source on disk or in a jar, by its path or its name on the classpath; else nil."
  [path]
  (when (string? path)
    (if (.isFile (File. path))
      (url-of (File. path))
      (when-let [holder (first (framelet.rt.host/resource-holders path))]
        (if (.isFile holder)
          (str "jar:" (url-of holder) "!/" path)
          (url-of (File. holder path)))))))

(defn- resource-url [resource]
  (or (file-url resource)
      (some->> (framelet.rt.host/resource-text resource) (copy-of resource))))

(defn- stem [ns-name]
  (string/escape (str ns-name) {\. \/ \- \_}))

(defn namespace-url [ns-name]
  (or (some #(resource-url (str (stem ns-name) %)) [".clj" ".cljc"])
      (some->> (find-ns ns-name) ns-interns vals (some (comp file-url :file meta)))))

;;; The built-in library

(defn- line-at [text offset]
  (inc (count (re-seq #"\n" (subs text 0 offset)))))

(defn- defined-by [[_ name & body :as form]]
  (case (head-name form)
    "defprotocol" (cons name (map first (filter seq? body)))
    ("defrecord" "deftype") [(symbol (str "->" name)) (symbol (str "map->" name))]
    "defmethod" nil
    (when (string/starts-with? (str (head-name form)) "def") [name])))

(def ^:private definitions-in
  "From each name that a built-in namespace defines in Clojure to its [resource offset]."
  (memoize
   (fn [ns-name]
     (let [own? #(= % (str (stem ns-name) ".clj"))
           part? #(string/starts-with? % (str (stem ns-name) "/"))]
       (into {} (for [resource (sort-by own? (filter (some-fn own? part?) (framelet.rt.compiler/library-resources)))
                      :let [forms (framelet.rt/skim resource (framelet.rt.host/resource-text resource))]
                      :when (or (own? resource) (not= "ns" (head-name (:form (first forms)))))
                      {:keys [form start]} forms
                      :when (seq? form)
                      name (defined-by form)]
                  [name [resource start]]))))))

(defn- declaration [{:keys [name doc arglists]}]
  (str "(declare " name ")" (when arglists (str " ; " (pr-str arglists))) "\n"
       (string/join (map #(str ";; " (string/trim %) "\n") (some-> doc string/split-lines)))
       "\n"))

(def ^:private declarations-in
  "The text that stands for the rest of a built-in namespace."
  (memoize
   (fn [ns-name]
     (apply str ";; These names of " ns-name " are built into framelet in C, and have no source in Clojure.\n\n"
            (for [[name v] (sort-by key (ns-publics ns-name)) :when (not ((definitions-in ns-name) name))]
              (declaration (meta v)))))))

(defn- built-in-place [ns-name name]
  (let [[resource offset] ((definitions-in ns-name) name)
        text (if resource (framelet.rt.host/resource-text resource) (declarations-in ns-name))]
    (when-let [offset (or offset (string/index-of text (str "(declare " name ")")))]
      {:file (copy-of (or resource (str (stem ns-name) "_builtins.clj")) text)
       :line (line-at text offset)
       :column 1})))

(defn place-of
  "The {:file :line :column} of a var, from its metadata. The file is a URL, or nil."
  [{:keys [ns name file] :as details}]
  (if (and (nil? file) (instance? clojure.lang.Namespace ns) (framelet.rt.debug/library-namespace? ns))
    (built-in-place (ns-name ns) name)
    (assoc (select-keys details [:line :column]) :file (some-> file resource-url))))
