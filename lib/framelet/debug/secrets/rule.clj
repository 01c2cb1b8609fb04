;; What counts as a secret: by its name, by where it came from, or by its shape.

(ns ^:no-doc framelet.debug.secrets.rule
  (:require [clojure.string :as string]))

(def ^:private shortest-token 12)
(def ^:private most-verdicts-kept 2000)

;;; Names

(def ^:private secret-words
  (re-pattern
   (str "(?:pass(?:word|wd|phrase|code)|secret|token|credential)s?\\d*\\b"
        "|\\b(?:pwd?|creds|jwt|authorization|bearer|cookies?|key ?material|key ?pair)\\b"
        "|\\b(?:api|app|private|priv|secret|access|signing|encryption|decryption|crypto|master|ssh"
        "|tls|ssl|gpg|pgp|rsa|aes|hmac|session|auth|client|license|aws|stripe|deploy|account) ?keys?\\b"
        "|\\b(?:db|user|admin|root|smtp|mail|key|store) ?pass\\b")))

;; As in token-count, which tells about a secret and is none.
(def ^:private measure-words #"^(?:max|min|num|n) | (?:count|length|len|size|type)$")

(def ^:private parser-words #"(?:(?:next|prev|previous|current|first|last|rest|more) )?tokens?")

(defn- words-of [text]
  (-> text
      (string/replace #"(\p{Ll})(\p{Lu})" "$1 $2")
      (string/replace #"[^\p{L}\d]+" " ")
      string/trim
      string/lower-case))

(defn- judge [text]
  (let [words (words-of text)]
    (cond
      (re-matches parser-words words) :long-word
      ;; A test's results have a count under this name, and a shell has its folder under the other.
      (= "pass" words) :text
      (= "PWD" text) nil
      (re-find measure-words words) nil
      (or (re-find secret-words words) (re-matches #"[A-Z\d_]+_(?:KEY|PASS|AUTH)" text)) :any)))

(def ^:private verdicts "Those on recent names, since reports ask about the same ones again and again." (atom {}))

(defn- verdict-on-text [text]
  (if-let [known (find @verdicts text)]
    (val known)
    (let [verdict (judge text)]
      (swap! verdicts #(assoc (if (< (count %) most-verdicts-kept) % {}) text verdict))
      verdict)))

(defn name-verdict
  "Which values are secret under this local, map key or var, by its name, its ^:secret or the key
  that a local was looked up by: :any, :text, :long-word or nil."
  [key]
  (or (when (and (or (symbol? key) (var? key)) (framelet.rt/plain-map? (meta key)))
        (let [{:keys [secret] source :framelet/key} (meta key)]
          (cond secret :any
                (or (keyword? source) (string? source)) (name-verdict source))))
      (cond (or (ident? key) (string? key)) (verdict-on-text (name key))
            (var? key) (some-> (.sym key) name verdict-on-text))))

(defn covers?
  "Whether a name with this verdict makes value a secret."
  [verdict value]
  (case verdict
    :any true
    :text (string? value)
    :long-word (and (string? value) (>= (count value) shortest-token) (not (re-find #"\s" value)))
    false))

(defn named-secret? [key value]
  (covers? (name-verdict key) value))

(defn mentions-secret?
  "Whether text, such as quoted source, has a name under which anything is secret."
  [text]
  (some #(= :any (verdict-on-text %)) (distinct (re-seq #"\p{L}[\w-]+" text))))

;;; The environment, and dotenv text

(def ^:private harmless-variables
  #"(?x) USER | USERNAME | LOGNAME | HOSTNAME | SHELL | TERM | COLORTERM | EDITOR | VISUAL | PAGER | TZ
         | DISPLAY | LANG | LANGUAGE | LS_COLORS | (?:LC|XDG|FRAMELET)_\w+")

;; A path, a number, a flag, a URL (whose password is masked by itself), an option, or a sentence.
(def ^:private harmless-values #"(?si)(?:[~.]{0,2}/.*|[\d.,:_-]*|true|false|[a-z][\w+.:-]*://.*|-.*|.*\s.*)")

(def ^:private plain-words #"[a-z]+(?:[-_./][a-z]+)*|[A-Z]+(?:_[A-Z]+)*|[A-Z][a-z]+")

(defn secret-variable?
  "Whether a variable of the environment is secret. A value such as `production` is so only where
  the code is suspect, which is to say that it deals in secrets."
  [variable value suspect?]
  (or (and (seq value) (named-secret? variable value))
      (not (or (re-matches harmless-variables variable)
               (re-matches harmless-values value)
               (and (not suspect?) (re-matches plain-words value))))))

(def ^:private secrets-among
  "Short values are left out: SHOW_TOKENS=1 must not mask every 1."
  (memoize (fn [reads suspect?]
             (vec (for [[variable value] (framelet.rt.host/environment)
                        :when (and (> (count value) 3)
                                   (not (re-matches #"(?i)true|false|/.*/.*" value))
                                   (if (some #(contains? reads %) [variable nil])
                                     (secret-variable? variable value suspect?)
                                     (named-secret? variable value)))]
                    value)))))

(defn environment-secrets
  "The values of the variables that have a secret's name, or that the program has read and may be secret."
  [suspect?]
  (secrets-among (framelet.rt.host/environment-reads) (boolean suspect?)))

(def assignment
  "A line of dotenv text, raw or as `pr` shows it. Its groups are all before the value, the name, and the value."
  #"(?mx) ( (?: ^ | (?<=[\"\uFEFF]) | (?<=\\n) ) \h*+ (?:export\h++)?
            ([A-Z][A-Z\d_]*+) \h*+ = \h*+ (?:\\?\"|')? )
          ( (?: [^\r\n\"'\\] | \\[^nr\"] )++ )")

;;; Shapes

(def url-password
  "Its groups are what leads to the password, and the password."
  #"(://[^\s/:@\"]*+:)([^\s/\"]+)(?=@)")

(def key-shapes
  "The keys that well-known services issue, private keys in PEM, and the credentials of an HTTP header."
  (re-pattern
   (string/join "|" ["\\b(?:AKIA|ASIA)[A-Z\\d]{16}\\b"
                     "\\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-)[\\w-]{16,}+"
                     "\\b(?:[sr]k_(?:live|test)_|npm_|hf_|CLOJARS_)[A-Za-z\\d]{16,}+"
                     "\\b(?:sk-|AIza)(?=[\\w-]*[\\dA-Z])[\\w-]{20,}+"
                     "\\beyJ[\\w-]{8,}+\\.[\\w-]{8,}+(?:\\.[\\w-]*+)?"
                     "(?<=PRIVATE KEY-----)(?:[\\w\\s+/=:,\\\\]|-(?!-)){16,}+"
                     "(?<=\\bBearer |\\bBasic )(?=[\\w+/.~-]*[\\d=])[\\w+/.~=-]{12,}+"])))

(def may-reveal
  "Finds something in any string that the rule could mask with no secret known."
  (re-pattern (str "[=\"]|://|" key-shapes)))

(defn secrets-within
  "The secrets that a string gives away by its form."
  [text]
  (when (re-find may-reveal text)
    (concat (map peek (re-seq url-password text))
            (for [[_ _ variable value] (re-seq assignment text)
                  :when (secret-variable? variable (string/trimr value) false)]
              (string/trimr value)))))
