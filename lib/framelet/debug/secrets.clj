;; Finding the secrets in what a report or a file will hold, and masking them. framelet.debug.secrets.rule
;; says what a secret is.
;;
;; It takes two steps, because a secret's value turns up under other names and inside other strings.
;; `gather` looks through all that will be shown; `conceal`, `mask-text` and `show` then use what it
;; found. None of them runs the program's code or realises a lazy seq.

(ns ^:no-doc framelet.debug.secrets
  (:require [clojure.string :as string]
            [framelet.base.values :refer [array? causes protocol?]]
            [framelet.debug.secrets.rule :as rule])
  (:import [java.util IdentityHashMap]
           [java.util.regex Pattern]))

(def mask "What stands for a secret." '<secret>)

;; A shorter text is masked only where it is a whole word.
(def ^:private shortest-distinct-text 4)
(def ^:private shortest-telling-piece 6)
(def ^:private most-values-searched 200000)
(def ^:private most-values-searched-in-vars 10000)
(def ^:private most-causes 8)
(def ^:private most-callers 100)

(def notice "Secrets are masked. --keep-secrets shows them.")

(defn- telling?
  "Whether showing x could give anything away."
  [x]
  (not (or (nil? x) (boolean? x) (fn? x) (identical? x mask) (and (string? x) (empty? x)))))

(defn marked?
  "Whether a collection has ^:secret. Metadata that is a sorted map is not asked, since that compares."
  [value]
  (and (framelet.rt.debug/builtin-data? value) (framelet.rt/plain-map? (meta value)) (:secret (meta value))))

(defn definition?
  "Whether x is a part of the program, as a protocol named TokenStore is, and so no secret."
  [x]
  (or (var? x) (class? x) (instance? clojure.lang.Namespace x) (instance? clojure.lang.MultiFn x)
      (protocol? x)))

(defn- secret-entry? [key value]
  (and (telling? value)
       (or (rule/named-secret? key value)
           (marked? value))))

;;; Finding them

(defn- scalar? [x]
  (or (string? x) (number? x) (ident? x) (char? x) (uuid? x)))

(defn- text-of [x]
  (cond
    (ident? x) (name x)
    (or (scalar? x) (instance? StringBuilder x)) (str x)
    (or (bytes? x) (instance? (Class/forName "[C") x)) (String. x)))

(defn- parts
  "Each [key part] of value. A string that follows a keyword, as in [:token \"x\"], stands under it."
  [value]
  (let [own (framelet.rt.debug/inert-parts value)]
    (if (sequential? value)
      (map (fn [[_ previous] [key part :as entry]]
             (if (and (nil? key) (keyword? previous) (string? part)) [previous part] entry))
           (cons nil own)
           own)
      own)))

(defn- walk
  "Every [key part] within roots, breadth first, until `most` have been opened."
  [roots most]
  (let [seen (IdentityHashMap.)]
    (loop [found (mapv (fn [root] [nil root]) roots), index 0]
      (if (< index (min (count found) most))
        (let [value (peek (found index))
              opens? (not (or (nil? value) (scalar? value) (.put seen value true)))]
          (recur (cond-> found opens? (into (parts value))) (inc index)))
        found))))

(defn- inner-secrets
  "The parts of secret collections that are distinct enough to be known elsewhere."
  [values]
  (for [[_ part] (walk values most-values-searched)
        :when (and (not (ident? part)) (>= (count (text-of part)) shortest-distinct-text))]
    part))

(defn- spellings
  "The ways in which a text shows: as it is, as `pr` escapes it, and a line at a time."
  [text]
  (let [printed (framelet.rt/inert-str text 1 1)]
    (into [text (subs printed 1 (dec (count printed))) (framelet.rt/harmless-text text false)]
          (filter #(>= (count %) shortest-distinct-text))
          (map string/trim (string/split-lines text)))))

(defn in-vars
  "A root for `gather`, with the secrets that the program's vars are or hold, as a configuration does."
  []
  (let [held (framelet.rt.debug/program-data-vars)
        [named others] ((juxt filter remove) (partial apply rule/named-secret?) held)
        within (take most-values-searched-in-vars (walk (map second others) most-values-searched-in-vars))]
    (into [] (for [[key value] (concat named within)
                   secret (cond (definition? value) nil
                                (secret-entry? key value) [value]
                                (string? value) (rule/secrets-within value))]
               {:secret secret}))))

(defn kept?
  "Whether the user has asked for nothing to be masked."
  []
  (some? (framelet.rt.host/option-values "--keep-secrets")))

(defn- shared-empty?
  "Whether x is the one empty collection of its kind, which everything else uses too."
  [x]
  (some #(identical? x %) [{} [] #{} () (hash-map)]))

(defn gather
  "The secrets of the environment, and those within the values of roots at any depth. nil, which masks
  nothing, if they are to be kept. suspect? is as for framelet.debug.secrets.rule/secret-variable?."
  [roots suspect?]
  (when-not (kept?)
    (let [found (walk roots most-values-searched)
          named (for [[key value] found :when (secret-entry? key value)] value)
          implied (for [[_ value] found
                        secret (when (string? value) (rule/secrets-within value))
                        :when (>= (count secret) shortest-distinct-text)]
                    secret)
          values (concat named (inner-secrets named) implied (rule/environment-secrets suspect?))
          objects (IdentityHashMap.)]
      (doseq [value values :when (not (or (scalar? value) (shared-empty? value)))]
        (.put objects value true))
      {:scalars (into #{} (filter scalar?) values)
       :objects objects
       :texts (->> (keep text-of values)
                   (mapcat spellings)
                   (remove string/blank?)
                   distinct
                   (sort-by (comp - count))
                   vec)})))

;;; Masking them

(defn- mask-word
  "Masks a short secret where it stands alone, but not in a FILE:LINE:COLUMN or a line's number."
  [text secret]
  (let [colon (when (re-matches #"\d+" secret) ":")]
    (string/replace text
                    (re-pattern (str "(?<![\\w." colon "<-])" (Pattern/quote secret)
                                     "(?![\\w" colon ">-]|\\.\\w| \\|)"))
                    (str mask))))

(defn- mask-cut-off
  "Masks the start of a secret where a display has cut it short."
  [text secret]
  (let [start (Pattern/quote (subs secret 0 shortest-distinct-text))]
    (string/replace text
                    (re-pattern (str "(" start ".*?)(?= ?(?:\\.\\.\\.|…))"))
                    (fn [[shown]] (if (string/starts-with? secret shown) (str mask) shown)))))

(defn- mask-one [text secret]
  (cond
    (< (count secret) shortest-distinct-text)
    (if (string/includes? text secret) (mask-word text secret) text)

    (string/includes? text (subs secret 0 shortest-distinct-text))
    (mask-cut-off (string/replace text secret (str mask)) secret)

    :else text))

;; As in source, EDN or JSON: password "x", :password "x", "password": "x".
(def ^:private named-literal
  #"(?<![\w*.-])(\^:secret\s+)?([\w*.-]++)(\":\s*|[:=]\s*|\s+)\"((?:[^\"\\\n]|\\.)++)\"")

(def ^:private code-token #"\"(?:[^\"\\]++|\\.)*+\"|;.*|\\.|[()\[\]{}]|[^\s,;\"\\()\[\]{}]+")

(defn- open-form
  "The tokens so far of the innermost form that is open at the end of text, from its delimiter."
  [text]
  (peek (reduce (fn [open token]
                  (case token
                    ("(" "[" "{") (conj open [token])
                    (")" "]" "}") (let [outer (pop open)]
                                    (if (seq outer) (conj (pop outer) (conj (peek outer) "")) [[]]))
                    (conj (pop open) (conj (peek open) token))))
                [[]]
                (re-seq code-token text))))

(defn pairs?
  "Whether a call with this head gives its first argument the value of its second, or compares them."
  [head]
  (re-matches #"(?:.*/)?(?:def(?!n|macro|multi|protocol).*|set!|v?reset!|\.equals.*|compare|.*[=?])" head))

(defn- next-argument?
  "Whether the literal after the name that ends text is just a call's next argument, as in
  (str password \"@host\"), and not what the name is given or compared with."
  [text]
  (let [[delimiter head & arguments] (open-form text)]
    (and (= "(" delimiter)
         (re-matches #"[\w*./-]+" (or (last arguments) ""))
         (not (pairs? head)))))

(defn- mask-named-literals [text]
  (let [matcher (re-matcher named-literal text)]
    (loop [masked (StringBuilder.), copied 0, from 0]
      (if (.find matcher (int from))
        (let [[_ mark name _ literal] (re-groups matcher)]
          (if (or mark (and (rule/named-secret? name literal)
                            (not (next-argument? (string/trimr (subs text 0 (.end matcher 3)))))))
            (recur (.append masked (str (subs text copied (.end matcher 3)) \" mask \"))
                   (.end matcher)
                   (.end matcher))
            (recur masked copied (.end matcher 2))))
        (str masked (subs text copied))))))

(defn- mask-url-passwords
  "As in pg://ann:x@host and pg://host?password=x."
  [text]
  (if (string/includes? text "://")
    (-> text
        (string/replace rule/url-password (str "$1" mask))
        (string/replace #"(?<=[?&;])([\w.-]++)=([^\s&;\"\\]++)"
                        (fn [[whole name value]] (if (rule/named-secret? name value) (str name "=" mask) whole))))
    text))

(defn- mask-by-form [text]
  (if (re-find rule/may-reveal text)
    (-> (mask-url-passwords (mask-named-literals text))
        (string/replace rule/key-shapes (str mask))
        (string/replace rule/assignment
                        (fn [[whole before variable value]]
                          (if (rule/secret-variable? variable (string/trimr value) false) (str before mask) whole))))
    text))

(defn mask-text
  "text with the mask in place of each of the secrets, and of what its form shows to be one."
  [secrets text]
  (if secrets
    (reduce mask-one (mask-by-form text) (:texts secrets))
    text))

(defn- piece-of-secret? [secrets text]
  (and (>= (count text) shortest-telling-piece) (some #(string/includes? % text) (:texts secrets))))

(defn- spells-secret?
  "Whether an array of bytes or characters has a secret's text in it."
  [secrets value]
  (when-let [text (and (seq (:texts secrets)) (array? value) (text-of value))]
    (some #(and (>= (count %) shortest-distinct-text) (string/includes? text %)) (:texts secrets))))

(defn- secret-object? [secrets value]
  (or (.containsKey (:objects secrets) value) (spells-secret? secrets value)))

(defn conceal
  "What to show or store in place of value, which stands under key (or nil). It does not look into
  collections: call it on each part."
  [secrets key value]
  (cond
    (nil? secrets) value
    (secret-entry? key value) mask
    (not (scalar? value)) (if (secret-object? secrets value) mask value)
    (contains? (:scalars secrets) value) mask
    (not (string? value)) value
    (piece-of-secret? secrets value) mask
    :else (let [masked (mask-text secrets value)] (if (= masked value) value masked))))

(defn show
  "Prints value, masked, to at most this length and level, as an automatic display does."
  [secrets value length level]
  (mask-text secrets (framelet.rt.debug/inert-str-with value length level (partial conceal secrets))))

(defn mask-report
  "The report of an uncaught error, without its secrets."
  [text error]
  (let [contexts (keep framelet.rt.debug/error-context (causes error most-causes))
        scopes (for [context contexts, call (cons context (take most-callers (:callers context)))]
                 [(:lexical-frames call) (:bindings call)])
        secrets (gather (list* error (in-vars) scopes) (rule/mentions-secret? text))
        masked (mask-text secrets text)]
    (if (= masked text) text (str masked notice "\n"))))
