;; Masking the secrets in a file that is being saved, by the rule of framelet.secrets.

(ns framelet.debug.masking
  (:require [clojure.string :as string]
            [framelet.debug.program :as program]
            [framelet.secrets :as secrets])
  (:import [java.util ArrayList IdentityHashMap]))

;; Masking every 1 because some token is 1 would ruin the file, and hide nothing.
(def ^:private smallest-telling-number 1000)

(defn- definition?
  "Whether x is a part of the program, as a protocol named TokenStore is, and so no secret."
  [x]
  (or (var? x) (class? x) (instance? clojure.lang.Namespace x) (instance? clojure.lang.MultiFn x)
      (program/protocol? x)))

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
        :else false))))

(defn- marked? [value]
  (and (framelet.rt/builtin-data? value) (:secret (meta value))))

(defn- blot
  "source with * for each character of a secret. Unlike the usual mask, that moves no span."
  [secrets source]
  (let [pieces (string/split (secrets/mask-text secrets source) (re-pattern (str secrets/mask)) -1)
        blotted (StringBuilder.)]
    (doseq [[index piece] (map-indexed vector pieces)
            :let [from (.length blotted)
                  start (cond
                          (zero? index) 0
                          (= index (dec (count pieces))) (- (count source) (count piece))
                          :else (or (string/index-of source piece (inc from)) from))]]
      (.append blotted (string/replace (subs source from (max from start)) #"[^\r\n]" "*"))
      (.append blotted piece))
    (str blotted)))

(defn substitute
  "The function of (key part) with which to save content, or nil if nothing is to be masked. sources
  are the strings within content that places point into."
  [content sources]
  (when (secrets/gather [])
    (let [secret-key? (secret-key-test)
          secret? (fn [key part] (and (or (secret-key? key) (marked? part)) (not (definition? part))))
          found (ArrayList.)
          blotted (IdentityHashMap.)]
      (framelet.rt/survey-for-saving content (fn [key part]
                                               (when (secret? key part) (.add found {:secret part}))
                                               part))
      (run! #(.put blotted % nil) sources)
      (let [secrets (secrets/gather (vec found))]
        (fn [key part]
          (cond
            (and (string? part) (or (identical? key :framelet/source) (.containsKey blotted part)))
            (or (.get blotted part) (doto (blot secrets part) (->> (.put blotted part))))

            (secret? key part) (secrets/conceal secrets :secret part)
            (or (commonplace? part) (definition? part)) part
            :else (secrets/conceal secrets nil part)))))))
