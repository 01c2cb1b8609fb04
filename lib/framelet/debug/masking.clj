;; Masking the secrets in a file that is being saved, by the rule of framelet.debug.secrets.

(ns framelet.debug.masking
  (:require [clojure.string :as string]
            [framelet.debug.secrets :as secrets :refer [definition?]])
  (:import [java.util ArrayList IdentityHashMap]))

;; Masking every 1 because some token is 1 would ruin the file, and hide nothing.
(def ^:private smallest-telling-number 1000)
(def ^:private gram-length 4)
(def ^:private few-texts 16)

(defn- commonplace? [x]
  (or (ident? x) (char? x) (and (int? x) (< (- smallest-telling-number) x smallest-telling-number))))

(defn- secret-key-test
  "secrets/secret-name?, remembering its answers for the names that come again and again."
  []
  (let [known (IdentityHashMap.)]
    (fn [key]
      (cond
        (or (ident? key) (var? key)) (if-some [answer (.get known key)]
                                       answer
                                       (let [answer (boolean (secrets/secret-name? key))]
                                         (.put known key answer)
                                         answer))
        (string? key) (secrets/secret-name? key)
        ;; The last two items before a string in a list.
        (instance? clojure.lang.PersistentVector key)
        (let [[head name] key]
          (and (symbol? head) (symbol? name) (secrets/pairs? (str head)) (secrets/secret-name? name)))
        :else false))))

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

(defn substitute
  "The function of (key part) with which to save content, or nil if nothing is to be masked. sources
  are the strings within content that places point into."
  [content sources]
  (when (secrets/gather [])
    (let [secret-key? (secret-key-test)
          secret? (fn [key part] (and (or (secret-key? key) (secrets/marked? part)) (not (definition? part))))
          found (ArrayList.)
          blotted (IdentityHashMap.)]
      ;; In the code {:password password}, what stands under the key is only a name.
      (framelet.rt.debug/survey-for-saving content (fn [key part]
                                               (when (and (secret? key part) (not (symbol? part)))
                                                 (.add found {:secret part}))
                                               part))
      (run! #(.put blotted % nil) sources)
      (let [secrets (secrets/gather (conj (vec found) (secrets/in-vars)))
            narrowed (narrowing secrets)]
        (fn [key part]
          (cond
            (and (string? part) (or (identical? key :framelet/source) (.containsKey blotted part)))
            (or (.get blotted part) (doto (blot secrets part) (->> (.put blotted part))))

            (secret? key part) (secrets/conceal secrets :secret part)
            (or (commonplace? part) (definition? part)) part
            :else (secrets/conceal (if (string? part) (narrowed part) secrets) nil part)))))))
