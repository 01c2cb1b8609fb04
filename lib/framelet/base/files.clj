;; Saving the text files that options and commands name. vm/io/output_file.h has the rules: a file is
;; replaced all at once, and only by one of its own kind.
;;
;; A kind is a map such as {:name "a patch" :start #"--- |diff "}, where :start matches the beginning
;; of any file of that kind. With :private? true, only its owner may read the file.

(ns ^:no-doc framelet.base.files)

(defn- with-test [{:keys [start] :as kind}]
  (assoc kind :start? #(.lookingAt (re-matcher start %))))

(defn check
  "Throws the IOException that `save` would, if any. For use before a long run."
  [path kind]
  (framelet.rt/check-output-file (str path) (with-test kind)))

(defn save
  "Makes text the content of the file, or throws IOException and leaves it as it was."
  [path kind text]
  (framelet.rt/write-output-file (str path) (with-test kind) text))

(defn plain-name
  "text as the name of a file, which leads into no other folder."
  [text]
  (apply str (replace {\/ "%2F" \% "%25" \u0000 "%00"} text)))

(defn in-cache
  "The File at a path in framelet's part of the user's cache."
  [path]
  (let [home (or (not-empty (System/getenv "XDG_CACHE_HOME")) (str (System/getProperty "user.home") "/.cache"))]
    (java.io.File. (str home "/framelet/" path))))
