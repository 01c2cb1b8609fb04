;; The outline of a source file: its top-level forms, what each defines and which names it mentions.
;;
;; An outline is {:text :ns :forms :by-start :mentioning}. A form is a map of:
;;
;;   :id         [path text], so a form that is edited is another form
;;   :kind       :function, which matters only to those who call it; :value, which matters to each form
;;               that mentions it; :fixtures, which matter to their file; or :effect, which may matter to all
;;   :signature  of a function: all that its callers may depend on, apart from what it does
;;   :defines    names, without a namespace. So are those that it :mentions.
;;   :state?     whether it is a value that may remember things from one test to the next
;;
;; Names are not resolved, so a form may seem to mention more than it does, but never less.

(ns ^:no-doc framelet.test.watch.outline
  (:require [clojure.string :as string]
            [framelet.base.values :refer [head-name]]))

(def ^:private function-heads #{"defn" "defn-" "deftest" "deftest-" "defspec"})

(def ^:private makes-state
  #"(?i)atom|ref|agent|volatile!|delay|promise|future|chan|memo.*|.*cache.*|.*(?:Map|List|Set|Queue|Local)\.?|Atomic.*")

(def ^:private has-effect
  #"(?!volatile!)[^!]+!|alter-var-root|intern|derive|extend.*|add-watch|require|load.*|eval|setProperty")

(defn- names-in
  "Each word of the text. A class's name also stands without its package and its dot."
  [text]
  (into #{}
        (mapcat (fn [word] (if (string/includes? word ".") (cons word (re-seq #"[^.]+" word)) [word])))
        (re-seq #"[^\s,()\[\]{}\"'`~@^#;/\\:][^\s,()\[\]{}\"`~@^;/\\]*" text)))

(defn- signature [form text]
  [(subs text 0 (or (string/index-of text (if (string/includes? (head-name form) "defn") "[" " ")) 0))
   (second form)
   (when (string/includes? (head-name form) "defn")
     (or (first (filter vector? form)) (map first (filter seq? (drop 2 form)))))])

(defn- defined-names [[_ defined & body :as form]]
  (let [own (name defined)]
    (case (head-name form)
      ("defrecord" "deftype") [own (str "->" own) (str "map->" own)]
      ("defprotocol" "definterface") (cons own (keep head-name body))
      "declare" (map name (filter symbol? (rest form)))
      [own])))

(defn- classify [form text mentions]
  (let [head (or (head-name form) "")
        named? (and (seq? form) (symbol? (second form)))]
    (cond
      (= "use-fixtures" head) {:kind :fixtures}

      (and named? (= "defmethod" head))
      {:kind :function :method? true :defines (defined-names form) :signature (re-find #"(?s).*?\[" text)}

      (and named? (function-heads head) (not (string/includes? text ":inline")))
      {:kind :function :defines (defined-names form) :signature (signature form text)}

      (and (#{"def" "defonce"} head) (some #(re-matches has-effect %) mentions))
      {:kind :effect :defines (when named? (defined-names form))}

      (and named? (re-matches #"def.*|declare" head))
      {:kind :value :defines (defined-names form) :state? (some #(re-matches makes-state %) mentions)}

      :else {:kind :effect :ns? (= "ns" head)})))

(defn of-text
  "Throws if the text cannot be read."
  [path text]
  (let [skimmed (remove #(= "comment" (head-name (:form %))) (framelet.rt/skim path text))
        forms (vec (for [{:keys [form start end]} skimmed
                         :let [own-text (subs text start end)
                               mentions (names-in own-text)]]
                     (assoc (classify form own-text mentions)
                            :id [path own-text] :path path :start start :mentions mentions)))
        opening (:form (first skimmed))]
    {:text text
     :ns (when (and (= "ns" (head-name opening)) (symbol? (second opening))) (str (second opening)))
     :forms forms
     :by-start (into (sorted-map) (map (juxt :start identity)) forms)
     :mentioning (reduce (fn [index form] (reduce #(update %1 %2 conj form) index (:mentions form))) {} forms)}))

(defn form-at
  "The form that has this offset."
  [outline offset]
  (some-> (:by-start outline) (rsubseq <= offset) first val))

(defn sees?
  "Whether the code of one file may name what another defines. A prefix list has only the end of a name."
  [outline other]
  (or (identical? outline other)
      (not (and (:ns outline) (:ns other)))
      (contains? (:mentioning outline) (re-find #"[^.]*$" (:ns other)))))

(defn acts-on-loading?
  "Whether merely loading the file may change what other files' code does."
  [outline]
  (some #(or (:method? %) (and (= :effect (:kind %)) (not (:ns? %)))) (:forms outline)))
