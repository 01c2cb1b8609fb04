;; Which sources a patch applies to, and what it makes of their text.
;;
;; A source is a map as framelet.rt.compiler/find-source gives it. A path in a patch matches by its ending:
;; src/acme/tax.clj is the resource acme/tax.clj, in whichever folder or jar that is found.

(ns framelet.patch.sources
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [framelet.patch.forms :as forms]
            [framelet.patch.hunks :as hunks]
            [framelet.patch.parse :as parse]))

(defn- parts [path]
  (vec (remove #{"" "." ".."} (string/split path #"/"))))

(defn- endings
  "The paths with which path ends, the longest first."
  [path]
  (map #(string/join "/" %) (take-while seq (iterate rest (parts path)))))

(defn- ends-with? [path ending]
  (let [wanted (parts ending)]
    (and (seq wanted) (= wanted (take-last (count wanted) (parts path))))))

(defn- without-prefix
  "A path without the a/ or b/ of git."
  [path]
  (string/replace path #"^[a-z]/" ""))

(defn- in-own-place?
  "Whether text declares the namespace that belongs at resource."
  [text resource]
  (when-let [ns (forms/declared-namespace text)]
    (= (framelet.rt/lib-path ns) (str "/" (string/replace resource #"\.cljc?$" "")))))

(defn- means-another?
  "Whether path leads to a namespace of its own: src/report/util.clj is not the resource util.clj."
  [path resource]
  (some #(some-> (framelet.rt.compiler/find-source %) :text (in-own-place? %))
        (take-while #(> (count %) (count resource)) (endings path))))

(defn- path-matches? [path {:keys [name resource library? text]}]
  (and path
       (or (and (ends-with? path resource) (not (means-another? path resource)))
           (and text
                (not library?)
                (ends-with? (.getAbsolutePath (io/file name)) (without-prefix path))))))

(defn- creates? [{:keys [old hunks]}]
  (or (nil? old)
      ;; diff -N names the file that was not there.
      (and (= 1 (count hunks)) (zero? (:start (first hunks)))
           (every? #(= \+ (first %)) (:lines (first hunks))))))

(defn- clojure-path? [path]
  (and path (re-find #"\.cljc?$" path)))

(defn- sources-at [path]
  (when (clojure-path? path)
    (keep framelet.rt.compiler/find-source (endings path))))

(declare after-changes)

(defn- origin-text
  "The text that a file at this path had before a commit. earlier has the [patch change] before that."
  [path earlier]
  (let [plain (without-prefix path)
        source (or (first (sources-at path))
                   {:name plain :resource plain :text (when (.isFile (io/file plain)) (slurp plain))})]
    (:text (after-changes source earlier))))

(defn- change-text
  "The text of source after a change; nil if there is then no such file, and ::untouched if the
  change is to another. all has every [patch change]. Those of one commit all start from the files as they were."
  [text [patch {:keys [old new moves hunks commit] :as change}] all source]
  (let [old? (path-matches? old source)
        new? (path-matches? new source)
        patched #(if (seq hunks) (hunks/apply-hunks % hunks (:path patch) (:name source)) %)
        same-commit? (fn [[other other-change]] (and (identical? patch other) (= commit (:commit other-change))))
        also? (fn [side] (some #(and (same-commit? %) (path-matches? (side (second %)) source)) all))]
    (cond
      (and moves new?) (or (some-> (origin-text old (take-while (complement same-commit?) all)) patched) ::untouched)
      (or (= :copy moves) (not (or old? new?))) ::untouched
      (or moves (nil? new)) (if (also? :new) ::untouched nil)
      (and text (nil? old) (not (also? :old))) (parse/refuse (:path patch) (:line (first hunks))
                                                             "this creates " (:name source) ", which exists")
      (and text old) (patched text)
      (creates? change) (patched "")
      :else ::untouched)))

(defn- after-changes [source all]
  (reduce (fn [result [patch :as entry]]
            (let [text (change-text (:text result) entry all source)]
              (if (= text ::untouched)
                result
                {:text text :used (conj (:used result) patch)})))
          {:text (:text source) :used #{}}
          all))

(defn patched
  "What patches make of a source, as {:text :used}. :used has those that changed it."
  [source patches]
  (after-changes source (vec (for [patch patches, change (:changes patch)] [patch change]))))

(defn touches? [patch source]
  (some #(or (path-matches? (:old %) source) (path-matches? (:new %) source)) (:changes patch)))

(defn findable
  "The sources of the library, and the namespaces of the classpath, that a patch is for, loaded or
  not. The two files that `diff` compared may lie on the classpath too, but not in their own place."
  [patch]
  (distinct (for [{:keys [old new]} (:changes patch)
                  {:keys [library? text resource] :as source} (mapcat sources-at (distinct [old new]))
                  :when (and (or library? (in-own-place? text resource)) (touches? patch source))]
              source)))

(def ^:private most-files-searched 20000)

(defn may-match?
  "False if the patch is for nothing that is loaded, on the classpath, among these paths, or under
  the current folder, from where load-file might take it."
  [patch paths]
  (let [file-source (fn [file] {:name (str file) :resource (str file) :text ""})
        files (take most-files-searched (file-seq (io/file ".")))
        named (for [change (:changes patch), path ((juxt :old :new) change) :when path] path)
        file-names (set (map (comp peek parts) named))]
    (or (some (comp seq sources-at) named)
        (some #(and (clojure-path? (:new %)) (creates? %)) (:changes patch))
        (some #(touches? patch %) (vals (framelet.rt.compiler/loaded-sources)))
        (some #(touches? patch (file-source %)) paths)
        (some #(and (clojure-path? %) (.isFile (io/file %))) named)
        (some #(and (file-names (.getName %)) (touches? patch (file-source %))) files)
        (= most-files-searched (count files)))))

(defn unmatched-message [patch]
  (str "it matched no source that was loaded. It is for "
       (string/join ", " (distinct (map #(without-prefix (or (:new %) (:old %) "/dev/null"))
                                        (:changes patch))))))
