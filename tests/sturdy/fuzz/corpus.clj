(ns fuzz.corpus
  "Real inputs to start from: the conformance cases and the sample patches."
  (:require [clojure.java.io :as io]
            [clojure.string :as string]))

(def project
  (-> (io/resource "fuzz/corpus.clj") io/file .getParentFile (io/file "../../..")))

(def ^:private unsafe
  "What reaches outside the process, finds code by its name, or changes what the fuzzer relies on."
  (re-pattern (str "(?i)slurp|spit|file|path|io/|fs/|nio|\\bsh\\b|shell|process|system|runtime|load|require|\\buse\\b"
                   "|\\(ns |url|http|socket|server|browse|java\\.net|print(writer|stream)|timer|schedule"
                   "|read-line|resolve|ns-|-ns|intern"
                   "|reflect|forName|getMethod|alter-var-root|with-redefs|defmethod print|remove-|shutdown|set-agent"
                   "|thread-?bindings|\\(extend|tap\\b|#=|clojure\\.(main|repl|test)|bindRoot|#'")))

(defn cases
  "A map from the name of each file of cases to the texts of its harmless forms."
  []
  (into {}
        (for [file (mapcat #(file-seq (io/file project "tests" %)) ["language" "host" "compiler" "libraries"])
              :when (re-find #"(?<!io)\.cases$" (.getName file))
              :let [texts (filterv #(and (string/starts-with? % "(") (not (re-find unsafe %)))
                                   (string/split-lines (slurp file)))]
              :when (seq texts)]
          [(.getName file) texts])))
