(ns secrets-test
  (:require [clojure.debug :refer [deftest-debug get-context locals]]
            [clojure.test :refer [are deftest is]]
            [framelet.debug.secrets :as secrets]
            [framelet.debug.secrets.rule :as rule]))

(defn- shown [value & others]
  (secrets/show (secrets/gather (cons value others) false) value 20 10))

(deftest names
  (are [key] (rule/named-secret? key "abc")
    'password :db/password "PGPASSWORD" :accessToken "X-Api-Key" '*client-secret* :private_key
    'key-material :pass "OPENAI_KEY" :credentials 'password2 (with-meta 'pin {:secret true}))
  (are [key] (not (rule/named-secret? key "abc"))
    'key :sort-key 'tokenizer :token-count 'max-tokens :token 'secretary 7 nil))

(deftest a-value-is-masked-wherever-it-shows
  (are [text value] (= text (shown value {:password "hunter\"2" :api-token 987654 :secret "ab"}))
    "[<secret> <secret> 98]" ["hunter\"2" 987654 98]
    "\"db://ann:<secret>@host\"" "db://ann:hunter\"2@host"
    "\"was \\\"<secret>\\\"\"" (str "was " (pr-str "hunter\"2"))
    "\"<secret> about\"" "ab about"
    "\"<secret>...\"" "hunte..."
    "[<secret> \"hun\"]" ["hunter" "hun"]
    "{<secret> 1}" {"hunter\"2" 1}
    "{:api-token nil, :secret? true}" {:api-token nil :secret? true}))

(deftest secrets-are-found-in-any-holder
  (are [holder] (= "<secret>" (shown "s3cr3t" holder))
    (atom {:a [{:api-token "s3cr3t"}]})
    (ex-info "no" {:password "s3cr3t"})
    (java.util.HashMap. {"api_key" "s3cr3t"})
    {:credentials {:user "ann" :word "s3cr3t"}}
    ^:secret ["s3cr3t"]
    [:user "ann" :password "s3cr3t"]
    (let [api-token (str "s3cr" "3t")] (fn [] api-token)))
  (is (= "<secret>" (shown "s3cr3t" {:private-key (.getBytes "s3cr3t")}))))

(deftest the-bytes-of-a-secret-are-masked
  (is (= "[<secret> <secret>]" (shown [(.getBytes "u:s3cr3t") (char-array "s3cr3t")] {:api-token "s3cr3t"}))))

(deftest literals-after-a-secret-name-are-masked
  (are [masked text] (= masked (secrets/mask-text (secrets/gather [] false) text))
    "(let [user \"ann\" password \"<secret>\"])" "(let [user \"ann\" password \"x y\"])"
    "{\"a\":\"b\",\"secret\":\"<secret>\"}" "{\"a\":\"b\",\"secret\":\"x\"}"
    "[^:secret pin \"<secret>\"]" "[^:secret pin \"12\"]"
    "(def ^:private password \"<secret>\")" "(def ^:private password \"x\")"
    "(= password \"<secret>\")" "(= password \"x\")"
    "(login (f) :password \"<secret>\")" "(login (f) :password \"x\")"
    "(set-password \"<secret>\")" "(set-password \"x\")"
    "failed (for password=\"<secret>\")" "failed (for password=\"x\")"
    "(str (f \"(\") password \"@host\")" "(str (f \"(\") password \"@host\")"
    "pg://ann:<secret>@host/db?ssl=1&password=<secret>&a=b" "pg://ann:x@host/db?ssl=1&password=y&a=b"
    "(get m \"token\" \"none\")" "(get m \"token\" \"none\")"))

(deftest nothing-is-realised
  (let [numbers (map inc [1 2])]
    (shown [numbers (range) {:api-token numbers}])
    (is (not (realized? numbers)))))

(deftest-debug a-local-keeps-its-mark
  (let [^:secret _pin 4711, {:keys [^:secret _code]} {:_code "zebra"}]
    (is (= "{_pin <secret>, _code <secret>}" (shown (locals (get-context)))))))

(deftest a-parser's-token-is-no-secret
  (are [text value] (= text (shown value))
    "{:token \"12abc\"}" {:token "12abc"}
    "{:token \"a long piece of text\"}" {:token "a long piece of text"}
    "{:tokens [\"abcdefghijklmnop\"]}" {:tokens ["abcdefghijklmnop"]}
    "{:pass 3}" {:pass 3}
    "{:token <secret>}" {:token "k3Jd9sLq02mZ"}))

(deftest a-secret-is-known-by-its-form
  (are [text value] (= text (shown value))
    "\"key <secret>.\"" (str "key AKIA" "ABCDEFGHIJKLMNOP.")
    "\"<secret>\"" (str "ghp_" (apply str (repeat 36 "a")))
    "\"task-list-for-the-whole-team\"" "task-list-for-the-whole-team"
    "\"PORT=80\\nMODE=fast\\nexport DB_PASSWORD=<secret>\"" "PORT=80\nMODE=fast\nexport DB_PASSWORD=abc def"
    "[\"pg://a:<secret>@h/d\" <secret>]" ["pg://a:p@ss1@h/d" "p@ss1"]))
