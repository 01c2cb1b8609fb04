;; Suggesting the name that was meant: a local, a var, an alias, a namespace, a class or a member.

(ns framelet.advice.names
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [framelet.advice.words :as words]
            [framelet.values :refer [special-forms]]))

;;; Nearness

(defn- edit-distance
  "How many characters must be added, dropped, changed or swapped with the next to turn a into b."
  [a b]
  (loop [i 0, older nil, above (vec (range (inc (count b))))]
    (if (= i (count a))
      (peek above)
      (let [swapped? (fn [j]
                       (and (pos? i) (pos? j)
                            (= (nth a i) (nth b (dec j))) (= (nth a (dec i)) (nth b j))))
            extend (fn [row j]
                     (conj row (cond-> (min (inc (peek row))
                                            (inc (above (inc j)))
                                            (+ (above j) (if (= (nth a i) (nth b j)) 0 1)))
                                 (swapped? j) (min (inc (older (dec j)))))))]
        (recur (inc i) above (reduce extend [(inc i)] (range (count b))))))))

(defn- folded [word]
  (string/replace (string/lower-case word) "_" "-"))

(defn- nearest
  "Up to three of the candidates that are nearest to word, if any is near enough to be a slip."
  [word candidates]
  (let [wanted (folded word)
        allowed (min 3 (quot (+ (count wanted) 1) 4))
        scored (for [candidate (distinct (map str candidates))
                     :when (and (not= candidate word)
                                (<= (abs (- (count candidate) (count wanted))) allowed))
                     :let [distance (edit-distance wanted (folded candidate))]
                     :when (<= distance allowed)]
                 [distance candidate])]
    (seq (take 3 (map second (first (partition-by first (sort scored))))))))

(defn- did-you-mean [names]
  (when (seq names)
    [(str "Did you mean " (words/listing "or" (map #(str "`" % "`") names)) "?")]))

;;; Namespaces

(defn- resource-namespace [path]
  (-> path (string/replace #"\.cljc?$" "") (string/replace "/" ".") (string/replace "_" "-")))

(defn- known-namespaces
  "The names of the namespaces that are loaded or built in, without the runtime's own parts."
  []
  (->> (concat (map str (all-ns)) (map resource-namespace (framelet.rt/library-resources)))
       (remove #(re-find #"^(clojure\.(core|test)\.|framelet\.(rt|advice|\w+\.))" %))
       distinct
       sort))

(defn- sources-beside
  "The namespaces of the classpath's files in the folder of this path, or in one that is near it."
  [path]
  (let [children (fn [folder]
                   (for [root (string/split (System/getProperty "java.class.path") #":")
                         child (.list (io/file root folder))]
                     child))
        step (fn [folders part]
               (for [folder folders
                     :let [names (map #(string/replace % #"\.cljc?$" "") (children folder))]
                     child (or (some-> (some #{part} names) list) (nearest part names))]
                 (str folder (when (seq folder) "/") child)))]
    (reduce step [""] (string/split path #"/"))))

(defn for-source
  "For a path such as \"clojure/strng\", which no source has."
  [path]
  (let [wanted (resource-namespace path)
        found (remove #{path} (sources-beside path))]
    (if-let [dashed (some #(when (= wanted (resource-namespace %)) %) found)]
      [(str "There is a `" dashed "`: rename it to `" path "`.")]
      (did-you-mean (nearest wanted (concat (known-namespaces) (map resource-namespace found)))))))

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
  (let [all (framelet.rt/class-names)]
    (if-let [full (first (sort-by count (filter #(and (= word (simple-name %)) (not= word %)) all)))]
      [(str "Is `(import '" full ")` missing?")]
      (did-you-mean (nearest word (concat all (keys (ns-imports ns))))))))

;;; Symbols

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
      (framelet.rt/resource-text (str (string/replace (munge qualifier) "." "/") ".clj"))
      [(str "Is `(require '" qualifier ")` missing?")]
      :else (did-you-mean (map #(str % "/" word) near)))))

(defn for-symbol
  "For a symbol that means nothing in ns, among these locals."
  [{sym :unknown :keys [ns locals]}]
  (if-let [qualifier (namespace sym)]
    (if-let [target (or (get (ns-aliases ns) (symbol qualifier)) (find-ns (symbol qualifier)))]
      (did-you-mean (map #(str qualifier "/" %) (nearest (name sym) (public-names target))))
      (for-qualifier ns qualifier (name sym)))
    (for-unqualified ns (keys locals) sym)))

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
