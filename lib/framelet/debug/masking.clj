;; Masking the secrets in a file that is being saved, by the rule of framelet.debug.secrets.rule.

(ns framelet.debug.masking
  (:require [clojure.string :as string]
            [framelet.base.text :refer [complain]]
            [framelet.debug.secrets :as secrets :refer [definition?]]
            [framelet.debug.secrets.rule :as rule])
  (:import [java.util ArrayList IdentityHashMap]))

;; Masking every 1 because some token is 1 would ruin the file, and hide nothing.
(def ^:private smallest-telling-number 1000)
(def ^:private gram-length 4)
(def ^:private few-texts 16)

(def ^:private position-keys #{:line :column :end-line :end-column :first-line :start :end})

(defn- commonplace?
  "Whether x is to be masked only where it has a secret's name. The file's own tables have positions,
  and indexes below index-limit."
  [key x index-limit]
  (or (ident? x)
      (char? x)
      (and (int? x)
           (or (< (abs x) (max smallest-telling-number index-limit))
               (and (keyword? key) (position-keys key))))))

(defn- key-verdicts
  "rule/name-verdict, remembering its answers for the names that come again and again."
  []
  (let [known (IdentityHashMap.)]
    (fn [key]
      (cond
        (or (ident? key) (var? key) (string? key))
        (or (.get known key) (doto (or (rule/name-verdict key) :none) (->> (.put known key))))

        ;; The last two items before a string in a list.
        (instance? clojure.lang.PersistentVector key)
        (let [[head name] key]
          (when (and (symbol? head) (symbol? name) (secrets/pairs? (str head)))
            (rule/name-verdict name)))))))

(defn- grams [text]
  (mapv #(subs text % (+ % gram-length)) (range (- (count text) (dec gram-length)))))

(defn- narrowing
  "A function that gives secrets with only those texts that may matter to one string. A report has
  few strings, but a file may have a million, and thousands of secrets."
  [{:keys [texts] :as secrets}]
  (let [{short-texts true long-texts false} (group-by #(< (count %) gram-length) texts)
        by-gram (reduce (fn [index text] (reduce #(update %1 %2 conj text) index (distinct (grams text))))
                        {}
                        long-texts)
        by-rarest-gram (group-by #(apply min-key (comp count by-gram) (grams %)) long-texts)]
    (fn [string]
      (if (or (<= (count texts) few-texts) (re-find #"\.\.\.|…" string))
        secrets
        (let [own (grams string)
              around-it (when (seq own) (by-gram (apply min-key (comp count by-gram) own)))
              found (-> (set around-it) (into (mapcat by-rarest-gram) own) (into short-texts))]
          (assoc secrets :texts (sort-by (comp - count) found)))))))

(defn- blot
  "source with * for each character of a secret. Unlike the usual mask, that moves no span: it starts
  from a text of nothing but *, and puts back the pieces that masking leaves."
  [secrets source]
  (let [mask (re-pattern (str "<*" secrets/mask ">*"))
        blotted (StringBuilder. (apply str (map #(if (#{\return \newline} %) % \*) source)))]
    (loop [[piece & more] (string/split (secrets/mask-text secrets source) mask -1), from 0]
      (if piece
        (let [start (if more (string/index-of source piece from) (string/last-index-of source piece))
              end (some-> start (+ (count piece)))]
          (when start (.replace blotted start end piece))
          (recur more (or end from)))
        (str blotted)))))

(defn- find-secrets
  "Gives the secrets among what survey shows, or nil if there is nothing to mask."
  [survey secret?]
  (let [found (ArrayList.)
        revealing (IdentityHashMap.)
        none (assoc (secrets/gather [] false) :texts nil)
        named? (volatile! false)]
    (survey (fn [key part]
              (cond
                ;; In the code {:password password}, what stands under the key is only a name.
                (secret? key part) (when-not (symbol? part) (vreset! named? true) (.add found {:secret part}))
                (and (string? part) (re-find rule/may-reveal part)) (.put revealing part part))
              part))
    (let [revealing (filterv #(not= % (secrets/mask-text none %)) (.values revealing))
          secrets (secrets/gather (conj (into revealing found) (secrets/in-vars)) @named?)]
      (when (or @named? (seq revealing) (seq (:texts secrets)))
        secrets))))

(defn- substitute
  "The function of (key part) that gives what to store."
  [secrets secret? {:keys [sources index-limit] :or {index-limit 0}}]
  (let [narrowed (narrowing secrets)
        blotted (IdentityHashMap.)]
    (run! #(.put blotted % nil) sources)
    (fn [key part]
      (cond
        (and (string? part) (or (identical? key :framelet/source) (.containsKey blotted part)))
        (or (.get blotted part)
            (let [masked (blot secrets part)]
              (doto (if (= masked part) part masked) (->> (.put blotted part)))))

        (secret? key part) (secrets/conceal secrets :secret part)
        (or (commonplace? key part index-limit) (definition? part)) part
        :else (secrets/conceal (if (string? part) (narrowed part) secrets) nil part)))))

(defn save
  "Saves a file with its secrets masked, and says so if there were any. (survey f) must call f on each
  key and part that (write f) would; that stores what f gives, or for nil the parts as they are.
  :sources are the strings that places point into, and :index-limit is as for commonplace?."
  [{:keys [path survey write keep-secrets] :as saving}]
  (let [verdict-on (key-verdicts)
        secret? (fn [key part]
                  (and (or (rule/covers? (verdict-on key) part) (secrets/marked? part))
                       (not (or (definition? part) (fn? part)))))
        secrets (when-not (or keep-secrets (secrets/kept?)) (find-secrets survey secret?))
        stored (when secrets (substitute secrets secret? saving))
        masked? (volatile! false)]
    (write (when stored
             (fn [key part]
               (let [result (stored key part)]
                 (when-not (identical? result part) (vreset! masked? true))
                 result))))
    (when @masked?
      (complain "secrets are masked in " path ". --keep-secrets keeps them."))))
