;; Suggesting the name that was meant: a local, a var, an alias, a namespace, a class or a member.

(ns framelet.debug.advice.names
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [framelet.debug.advice.nearness :refer [did-you-mean edit-distance nearest]]
            [framelet.debug.advice.words :as words]
            [framelet.base.text :refer [cut]]
            [framelet.base.values :refer [special-forms]]))

;;; Namespaces

(defn- resource-namespace [path]
  (-> path (string/replace #"\.cljc?$" "") (string/replace "/" ".") (string/replace "_" "-")))

(defn- known-namespaces
  "The names of the namespaces that are loaded or built in, without the runtime's own parts."
  []
  (->> (concat (framelet.rt.compiler/library-resources) (framelet.rt.compiler/bundled-resources))
       (map resource-namespace)
       (concat (map str (all-ns)))
       (remove #(re-find #"^(clojure\.(core|test)\.|framelet\.(rt|advice|\w+\.))" %))
       distinct
       sort))

(defn- classpath []
  (re-seq #"[^:]+" (System/getProperty "java.class.path")))

(defn- sources-beside
  "The namespaces of the classpath's files in the folder of this path, or in one that is near it."
  [path]
  (let [children (fn [folder]
                   (for [root (classpath)
                         child (.list (io/file root folder))]
                     child))
        step (fn [folders part]
               (for [folder folders
                     :let [names (map #(string/replace % #"\.cljc?$" "") (children folder))]
                     child (or (some-> (some #{part} names) list) (nearest part names))]
                 (str folder (when (seq folder) "/") child)))]
    (reduce step [""] (string/split path #"/"))))

(def ^:private longest-classpath 200)

(defn- where-it-looked []
  (let [exists? #(.exists (io/file %))
        absent (when (framelet.rt.compiler/option-value "--classpath") (remove exists? (classpath)))]
    (cond-> [(if-let [entries (classpath)]
               (str "The classpath is `" (cut (string/join ":" entries) longest-classpath) "`.")
               "The classpath is empty.")]
      (seq absent) (conj (str "There is no `" (first absent) "`.")))))

(defn for-source
  "For a path such as \"clojure/strng\", which no source has."
  [path]
  (let [wanted (resource-namespace path)
        found (remove #{path} (sources-beside path))]
    (if-let [dashed (some #(when (= wanted (resource-namespace %)) %) found)]
      [(str "There is a `" dashed "`: rename it to `" path "`.")]
      (or (did-you-mean (nearest wanted (concat (known-namespaces) (map resource-namespace found))))
          (where-it-looked)))))

(def ^:private everyday-namespaces
  '[clojure.string clojure.set clojure.java.io clojure.edn clojure.walk clojure.pprint clojure.test
    clojure.repl clojure.debug clojure.math clojure.java.shell])

(defn- public-names [ns]
  (keys (ns-publics ns)))

(defn- namespaces-with
  "The loaded or everyday namespaces that have a public var of this name."
  [var-name]
  (let [known (set (known-namespaces))
        everyday (filter (comp known str) everyday-namespaces)]
    (run! require everyday)
    (filter (fn [home]
              (when-let [v (and (known (str home)) (.findInternedVar (the-ns home) var-name))]
                (not (:private (meta v)))))
            (distinct (concat everyday (sort (map ns-name (all-ns))))))))

(defn- qualifier-for [ns target]
  (or (some (fn [[alias aliased]] (when (= target (ns-name aliased)) alias)) (ns-aliases ns))
      target))

;;; Classes

(defn- simple-name [class-name]
  (subs class-name (inc (or (string/last-index-of class-name ".") -1))))

(defn for-class [ns word]
  (let [all (framelet.rt.debug/class-names)]
    (if-let [full (first (sort-by count (filter #(and (= word (simple-name %)) (not= word %)) all)))]
      [(str "Is `(import '" full ")` missing?")]
      (did-you-mean (nearest word (concat all (keys (ns-imports ns))))))))

;;; Symbols

(defn- for-odd-character
  "For a word with a character that a word processor, a web page or another encoding put there."
  [word]
  (let [odd (re-find #"[\u00a0\u200b\u2013\u2018\u2019\u201c\u201d\u202f\u2212]" word)]
    (cond
      (string/starts-with? word "\ufffdFRAMLET")
      ["This is a saved context or a recording: `framelet inspect` or `framelet replay` opens it."]

      (string/includes? word "\ufffd") ["The file is not UTF-8. Save it as that."]
      odd [(format "It has the character U+%04X, where a plain space, quote or dash may be meant."
                   (int (first odd)))])))

(defn- for-dotted
  "For a namespace's name where a value belongs, or one with a dot in place of the slash."
  [word]
  (when-let [[_ home var-name] (re-matches #"(.+)\.([^.A-Z][^.]*)" word)]
    (cond
      (some #{(symbol home)} (namespaces-with (symbol var-name)))
      (did-you-mean [(str home "/" var-name)])

      (some #(framelet.rt.host/resource-text (str (string/replace (munge word) "." "/") %)) [".clj" ".cljc"])
      [(str "`" word "` is a namespace. Outside an `ns` form, its name needs a quote: `(require '"
            word ")`.")])))

(defn- for-later-definition [word place]
  (let [{:keys [text end]} (meta place)
        definition (str "(?m)^\\(def\\S*\\s+(\\^:\\S+\\s+)*" (java.util.regex.Pattern/quote word) "\\s")]
    (when (and (:line place) (re-find (re-pattern definition) (subs text end)))
      [(str "`" word "` is defined further down. Move that up, or put `(declare " word ")` first.")])))

(defn- for-bare-namespace [ns sym]
  (when (and (ns-resolve 'clojure.core sym) (not-any? var? (vals (ns-refers ns))))
    [(str "`" ns "` does not refer to clojure.core, as when `in-ns` comes before the namespace is "
          "loaded. Try `(clojure.core/require '" ns ")` or `(clojure.core/refer-clojure)`.")]))

(defn- for-prompt-word [word place]
  (when (and (#{"exit" "quit" "help"} word) (= "REPL" (:file place)))
    ["`:help` lists the commands, and `:quit` leaves."]))

(defn- for-unqualified [ns locals sym]
  (let [word (name sym)
        near-locals (or (nearest word locals)
                        ;; One character is enough to tell short locals apart.
                        (when (= 2 (count word))
                          (seq (filter #(= 1 (edit-distance word (str %))) locals))))
        elsewhere (for [home (take 2 (namespaces-with sym)) :when (not= home (ns-name ns))]
                    (str (qualifier-for ns home) "/" word))]
    (or (did-you-mean (concat near-locals elsewhere))
        (when (re-find #"^[A-Z]|\.[A-Z]" word) (for-class ns word))
        (did-you-mean (nearest word (concat (keys (ns-map ns)) special-forms))))))

(defn- abbreviates?
  "Whether alias is a likely short name for the namespace: `str` or `s` for clojure.string."
  [alias target]
  (let [letters (map #(java.util.regex.Pattern/quote (str %)) alias)]
    (re-find (re-pattern (str "^" (string/join ".*" letters))) (simple-name (str target)))))

(defn- for-qualifier [ns qualifier word]
  (let [homes (namespaces-with (symbol word))
        home (first (filter #(abbreviates? qualifier %) homes))
        near (nearest qualifier (concat (keys (ns-aliases ns)) (known-namespaces)))]
    (cond
      (re-find #"(^|\.)[A-Z]" qualifier) (for-class ns qualifier)
      (and home (not= home (qualifier-for ns home)))
      (did-you-mean [(str (qualifier-for ns home) "/" word)])
      home [(str "Is `(require '[" home " :as " qualifier "])` missing?")]
      (framelet.rt.host/resource-text (str (string/replace (munge qualifier) "." "/") ".clj"))
      [(str "Is `(require '" qualifier ")` missing?")]
      :else (did-you-mean (map #(str % "/" word) near)))))

(defn for-symbol
  "For a symbol that means nothing in ns, among these locals, at this place."
  [{sym :unknown :keys [ns locals place]}]
  (if-let [qualifier (namespace sym)]
    (if-let [target (or (get (ns-aliases ns) (symbol qualifier)) (find-ns (symbol qualifier)))]
      (did-you-mean (map #(str qualifier "/" %) (nearest (name sym) (public-names target))))
      (for-qualifier ns qualifier (name sym)))
    (or (for-odd-character (name sym))
        (for-dotted (name sym))
        (for-later-definition (name sym) place)
        (for-bare-namespace ns sym)
        (for-prompt-word (name sym) place)
        (for-unqualified ns (keys locals) sym))))

;;; Referrals

(defn for-referral
  "For the error of a :refer that names no var."
  [e]
  (when-let [[_ word] (re-matches #"(\S+) does not exist" (str (ex-message e)))]
    (let [loaded (keep (comp find-ns symbol) (known-namespaces))]
      (did-you-mean (nearest word (mapcat public-names loaded))))))

;;; Members

(defn- members [c static?]
  (filter #(= static? (java.lang.reflect.Modifier/isStatic (.getModifiers %)))
          (concat (.getFields c) (.getMethods c))))

(defn- argument-counts [label overloads]
  (let [counts (sort (distinct (map #(.getParameterCount %) overloads)))]
    [(str "`" label "` takes " (words/listing "or" (map str counts))
          (when (some #(.isVarArgs %) overloads) " or more")
          (if (= counts [1]) " argument" " arguments"))]))

(defn- for-named-member [c static? member]
  (let [prefix (if static? (str (.getSimpleName c) "/") ".")
        all (members c static?)
        overloads (filter #(and (= member (.getName %)) (instance? java.lang.reflect.Method %)) all)]
    (if (seq overloads)
      (argument-counts (str prefix member) overloads)
      (or (did-you-mean (map #(str prefix %) (nearest member (map #(.getName %) all))))
          [(str "`(framelet.host/show " (.getName c) ")` lists the members that there are.")]))))

(defn for-member
  "For a host call that found no such member."
  [e {{:keys [member owner]} :callee :keys [operands direct?]}]
  (when (and member direct? (re-find #"^(No matching|Unable to find static)" (str (ex-message e))))
    (if (= member "new")
      (some->> (seq (.getConstructors owner)) (argument-counts (str (.getSimpleName owner) ".")))
      (some-> (or owner (:class (second operands))) (for-named-member (some? owner) member)))))
