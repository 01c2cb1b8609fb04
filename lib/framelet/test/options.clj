;; The options of a test run, as one map. docs/testing.md says what each does.
;;
;;   :include :exclude   keywords of metadata        :timeout   seconds
;;   :match              regexes                     :slowest   a count
;;   :only               a set of "ns/test", or "ns/" for all of a namespace
;;   :seed               of a random order           :jobs      a count
;;   :junit :coverage :record :save-contexts         paths
;;   :fail-fast? :suspects? :debug? :watch? :worker?
;;   :capture?           whether what tests print becomes events

(ns ^:no-doc framelet.test.options
  (:require [clojure.string :as string]))

(defn- given [option]
  (framelet.rt.compiler/option-value option))

(defn- all-given [option]
  (framelet.rt.host/option-values option))

(defn refusal
  "An error of usage."
  [& words]
  (ex-info (apply str words) {::refusal? true}))

(def ^:private conflicts
  {"--watch" ["--jobs" "--failed" "--coverage" "--suspects" "--junit"]
   "--debug" ["--jobs" "--timeout"]})

(defn- check-conflicts []
  (doseq [[option others] conflicts, other others
          :when (and (given option) (given other))]
    (throw (refusal option " cannot be combined with " other))))

(defn- regex [text]
  (try
    (re-pattern text)
    (catch java.util.regex.PatternSyntaxException e
      (throw (refusal "--match needs a regex, not '" text "': " (first (string/split-lines (ex-message e))))))))

(defn- metadata-key [text]
  (keyword (string/replace text #"^\^?:" "")))

(defn random-seed []
  (rand-int 1000000))

(defn from-command-line []
  (check-conflicts)
  {:include (map metadata-key (all-given "--include"))
   :exclude (map metadata-key (all-given "--exclude"))
   :match (mapv regex (all-given "--match"))
   :failed? (given "--failed")
   :seed (when-let [seed (given "--shuffle")]
           (if (string? seed) (parse-long seed) (random-seed)))
   :jobs (some-> (given "--jobs") parse-long)
   :timeout (some-> (given "--timeout") parse-double)
   :slowest (some-> (given "--slowest") parse-long)
   :junit (given "--junit")
   :coverage (given "--coverage")
   :record (given "--record")
   :save-contexts (given "--save-contexts")
   :fail-fast? (given "--fail-fast")
   :suspects? (given "--suspects")
   :debug? (given "--debug")
   :watch? (given "--watch")
   :worker? (given "--worker")})
