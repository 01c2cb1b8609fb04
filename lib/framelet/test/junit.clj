;; The results of a run as JUnit XML.

(ns ^:no-doc framelet.test.junit
  (:require [clojure.string :as string]
            [framelet.base.files :as files]))

(def ^:private entities {\< "&lt;" \> "&gt;" \& "&amp;" \" "&quot;" \' "&apos;" \return "&#13;"})

;; XML 1.0 has no way to write these characters, not even as entities.
(defn- legal [text]
  (string/replace text
                  #"[^\t\n\r\x20-\x{D7FF}\x{E000}-\x{FFFD}\x{10000}-\x{10FFFF}]"
                  #(format "\\u%04x" (int (first %)))))

(defn escape [text]
  (string/escape (legal (str text)) entities))

(defn attributes
  "The text of these [key value] pairs, without those whose value is nil."
  [pairs]
  (string/join (for [[key value] pairs :when value]
                 (str " " (name key) "=\"" (string/replace (escape value) "\n" "&#10;") "\""))))

(defn element
  "A line or more of XML. content is XML already."
  [tag pairs content]
  (str "<" tag (attributes pairs) (if (seq content) (str ">" content "</" tag ">") "/>") "\n"))

(defn- parent [tag pairs children]
  (element tag pairs (when (seq children) (str "\n" (string/join children)))))

(defn- seconds [cases]
  (let [millis (quot (+ (reduce + (map :nanos cases)) 500000) 1000000)]
    (str (quot millis 1000) "." (subs (str (+ 1000 (rem millis 1000))) 1))))

(defn- totals
  "A case counts once, and as an error if it has both kinds of problem."
  [cases]
  (let [kinds (map #(set (map :type (:problems %))) cases)]
    [[:tests (count cases)]
     [:failures (count (filter #{#{:fail}} kinds))]
     [:errors (count (filter :error kinds))]
     [:time (seconds cases)]]))

(defn- test-case [{:keys [suite name file line problems output] :as test-case}]
  (parent "testcase"
          [[:name name] [:classname suite] [:file file] [:line line] [:time (seconds [test-case])]]
          (concat (for [{:keys [type class message text]} problems]
                    (element (if (= :fail type) "failure" "error")
                             [[:message message] [:type class]]
                             (escape text)))
                  (when output [(element "system-out" nil (escape output))]))))

(defn- worth-a-row? [{:keys [test? problems]}]
  (or test? (seq problems)))

(def file-kind
  {:name "a JUnit report" :start #"\uFEFF?(?:<\?xml[^>]*>)?\s*<testsuites?\b"})

(def ^:private declaration "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")

(defn save
  "Saves the finished cases of framelet.test.results."
  [path cases]
  (let [cases (filter worth-a-row? cases)
        by-suite (group-by :suite cases)
        suites (for [suite (distinct (map :suite cases)) :let [members (by-suite suite)]]
                 (parent "testsuite" (cons [:name suite] (totals members)) (map test-case members)))]
    (files/save path file-kind (str declaration (parent "testsuites" (totals cases) suites)))))

;;; The draft
;;
;; A crash or SIGKILL leaves no chance to write anything. So while tests run, the file is a whole
;; document of the results so far, in which the running case has an error.

(defn start-draft [path]
  (atom {:path path :offset 0 :unwritten (str declaration "<testsuites>\n<testsuite name=\"unfinished run\">\n")}))

(defn add-to-draft! [draft finished]
  (when (and (:offset @draft) (worth-a-row? finished))
    (swap! draft update :unwritten str (test-case finished))))

(defn note-running! [draft running]
  (when-let [offset (:offset @draft)]
    (let [{:keys [path unwritten]} @draft
          ending (str (test-case (assoc running :problems [{:type :error :message "The process died here."}]))
                      "</testsuite>\n</testsuites>\n")]
      (swap! draft assoc :unwritten "" :offset (framelet.rt/extend-output-file path offset unwritten ending)))))
