;; Definitions that were typed at a prompt, put into the sources where they belong.
;;
;; They are forms as framelet.patch.forms describes them. Only the text of a definition is replaced,
;; so the rest of its file keeps every byte.

(ns framelet.patch.edits
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [framelet.patch.forms :as forms]
            [framelet.patch.hunks :as hunks]
            [framelet.base.unified :as unified]))

(def ^:private identify (juxt :ns :defines))

(defn- extension? [form]
  (#{"extend" "extend-type" "extend-protocol"} (forms/kind form)))

(defn- requirement? [form]
  (#{"require" "use" "import"} (forms/kind form)))

(defn- labelled
  "Here an extension and a require count as definitions, known by a :label."
  [{:keys [form] :as outline}]
  (cond-> outline
    (extension? outline) (assoc :defines {:label (string/join " " (map pr-str (remove coll? form)))})
    (requirement? outline) (assoc :defines {:label (:text outline)})))

(defn- top-level [text ns source-name]
  (mapv labelled (forms/top-level text ns source-name)))

(defn- definitions
  "The last version of each definition among the typed {:ns :text}, in the order of the first."
  [typed]
  (let [all (filter :defines (mapcat #(top-level (:text %) (:ns %) "REPL") typed))
        latest (zipmap (map identify all) all)]
    (map latest (distinct (map identify all)))))

;;; Finding their sources

(defn- as-it-is-now
  "A source with :forms. That of a file has :file and the file's present text, which a diff must fit."
  [{:keys [name library?] :as source}]
  (let [file (io/file name)
        source (cond-> source
                 (and (not library?) (.isFile file))
                 (assoc :file (.getCanonicalFile file) :text (slurp file)))]
    (assoc source :forms (top-level (:text source) (:ns source) name))))

(def recorded-sources
  "An atom of the sources of the recordings that have been opened, by name, each {:name :resource :text :ns}."
  (atom {}))

(defn- sources-of
  "The sources that have forms of the namespace, its own file first."
  [ns]
  (let [path (subs (framelet.rt/lib-path ns) 1)
        built-in (filter #(or (= % (str path ".clj")) (string/starts-with? % (str path "/")))
                         (framelet.rt.compiler/library-resources))
        may-enter? #(or (= ns (:ns %)) (string/includes? (:text %) (str ns)))
        loaded (filter #(and (:text %) (may-enter? %))
                       (vals (merge @recorded-sources (framelet.rt.compiler/loaded-sources))))
        ;; A source's ns form is itself read in the namespace that required it.
        holds-ns? (fn [source]
                    (some #(and (= ns (:ns %)) (not (#{"ns" "in-ns"} (forms/kind %))))
                          (:forms source)))]
    (->> (concat loaded (map framelet.rt.compiler/find-source built-in))
         (map as-it-is-now)
         (filter holds-ns?)
         (sort-by #(not (string/starts-with? (:resource %) (str path ".clj")))))))

(defn- originals
  "The forms of a source that make a definition, however they are nested."
  [source definition]
  (let [same? #(= (identify definition) (identify (labelled %)))
        word (str (or (:name (:defines definition)) (forms/kind definition)))]
    (into [] (comp (filter #(string/includes? (:text %) word)) (mapcat #(forms/nested same? %))) (:forms source))))

(defn- objection
  "Why a definition cannot simply take the place of the last of its originals; or nil."
  [definition originals]
  (let [conditional? (fn [form] (some #(string/starts-with? % "#?") (:tokens form)))]
    (cond
      (and (next originals) (some :nested? originals)) "its file defines it in more than one place"
      (and (conditional? (peek originals)) (not (conditional? definition)))
      "its file has a reader conditional in it, whose other branches would be lost")))

(defn- with-home
  "definition with its :source, the form that it :replaces there unless it is new, and any :objection."
  [definition sources]
  (let [[home found] (some #(some->> (originals % definition) not-empty (vector %)) sources)]
    (assoc definition
           :source (or home (first sources))
           :replaces (peek found)
           :objection (objection definition found))))

;;; Editing

(defn- outer-names
  "The namespaces, aliases, classes and plain names that a form mentions."
  [form]
  (into #{}
        (comp (map forms/namespace-in)
              (filter #(re-find #"^[^:\"()\[\]{}]" %))
              (map #(string/replace % #"\.$" "")))
        (:tokens form)))

(defn- newly-provided
  "The names that a require gives, and that its source does not have from its own."
  [{:keys [source] :as requirement}]
  (let [own (filter #(or (requirement? %) (= "ns" (forms/kind %))) (:forms source))
        names (outer-names requirement)]
    (apply disj
           (cond-> names
             (= "import" (forms/kind requirement)) (into (map #(string/replace % #".*\." "")) names))
           (mapcat outer-names own))))

(defn- users [{{:keys [name]} :defines :as definition} others]
  (let [others (remove #(or (identical? % definition) (requirement? %)) others)]
    (if (requirement? definition)
      (filter #(and (= (:ns %) (:ns definition)) (some (newly-provided definition) (outer-names %))) others)
      (filter #(and name (forms/mentions? % name)) others))))

(defn- scratch?
  "Whether it is a new `def` or a require that no other definition needs, as made to look around."
  [definition all]
  (and (or (= "def" (forms/kind definition)) (requirement? definition))
       (not (:replaces definition))
       (empty? (users definition all))))

(defn- needed-at
  "The offset of the first form that needs a new definition, maybe by way of other new ones."
  [definition others]
  (let [others (remove #(identical? % definition) others)
        offsets (keep #(if (:replaces %) (:start (:replaces %)) (needed-at % others))
                      (users definition others))]
    (some->> (seq offsets) (apply min))))

(defn- end-of-line-before
  "Where the line ends on which the last form before offset does; nil if there is no such form."
  [{:keys [text forms]} offset]
  (when-let [{:keys [end]} (last (take-while #(<= (:end %) offset) forms))]
    (+ end (count (re-find #"^[ \t]*;[^\r\n]*" (subs text end))))))

(defn- splice
  "The [start end text] that puts a definition into its source. A new one goes before the first that
  needs it, and else after the last definition."
  [{:keys [source replaces text] :as definition} others]
  (if replaces
    [(:start replaces) (:end replaces) text]
    (let [{:keys [forms]} source
          offset (or (needed-at definition others)
                     (:end (or (last (filter :defines forms)) (last forms))))]
      (if-let [at (end-of-line-before source offset)]
        [at at (str "\n\n" text)]
        [offset offset (str text "\n\n")]))))

(defn- without-enclosed
  "Of two splices that overlap, the inner one is dropped: the outer has replaced its text."
  [splices]
  (reduce (fn [kept [start :as splice]] (cond-> kept (>= start (second (or (peek kept) [0 0]))) (conj splice)))
          []
          splices))

(defn- edited-text [{:keys [text]} definitions]
  (let [ending (hunks/line-ending text)
        splices (->> (sort-by (complement requirement?) definitions)
                     (map #(splice % definitions))
                     (sort-by (juxt first second))
                     without-enclosed)
        kept-starts (cons 0 (map second splices))]
    (str (string/join (map (fn [from [start _ inserted]]
                             (str (subs text from start) (string/replace inserted #"\r?\n" ending)))
                           kept-starts
                           splices))
         (subs text (last kept-starts)))))

(defn- edit
  "Puts definitions into their sources. Gives :edits, each {:source :text :definitions}, and
  :left-out, the definitions that have no source or are scratch."
  [definitions]
  (let [sources (memoize sources-of)
        placed (mapv #(with-home % (sources (:ns %))) definitions)
        changed (remove #(= (:tokens %) (:tokens (:replaces %))) placed)
        left-out? #(or (nil? (:source %)) (scratch? % changed))
        by-source (group-by (comp :name :source) (remove left-out? changed))]
    {:edits (for [[_ [{:keys [source]} :as own]] (sort-by key by-source)]
              {:source source :text (edited-text source own) :definitions own})
     :left-out (remove requirement? (filter left-out? changed))}))

(defn- common-folder
  "The nearest of folder and those above it that holds all the files, as git takes no \"..\"."
  [folder files]
  (let [prefix (string/replace-first (str folder) #"/?$" "/")]
    (if (every? #(string/starts-with? (str %) prefix) files)
      prefix
      (recur (.getParentFile folder) files))))

(defn as-patch
  "For the typed {:ns :text}, gives the patch's :text and the definitions that are :included and
  :left-out. :folder is where its paths start, unless that is the current folder."
  [typed]
  (let [{:keys [edits left-out]} (edit (definitions typed))
        here (.getCanonicalFile (io/file "."))
        folder (common-folder here (keep (comp :file :source) edits))
        path-of #(if (:file %) (subs (str (:file %)) (count folder)) (:resource %))]
    {:text (string/join (for [{:keys [source text]} edits]
                          (unified/diff (path-of source) (:text source) text)))
     :folder (when (not= (io/file folder) here) folder)
     :included (mapcat :definitions edits)
     :left-out left-out}))
