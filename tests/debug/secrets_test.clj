(ns secrets-test
  (:require [clojure.debug :refer [deftest-debug get-context locals]]
            [clojure.test :refer [are deftest is]]
            [framelet.debug.secrets :as secrets]))

(defn- shown [value & others]
  (secrets/show (secrets/gather (cons value others)) value 20 10))

(deftest names
  (are [key] (secrets/secret-name? key)
    'password :db/password "PGPASSWORD" :accessToken "X-Api-Key" '*client-secret* :private_key
    'key-material :credentials 'password2 (with-meta 'pin {:secret true}))
  (are [key] (not (secrets/secret-name? key))
    'key :sort-key 'tokenizer :token-count 'max-tokens :pass 'secretary 7 nil))

(deftest a-value-is-masked-wherever-it-shows
  (are [text value] (= text (shown value {:password "hunter\"2" :token 987654 :secret "ab"}))
    "[<secret> <secret> 98]" ["hunter\"2" 987654 98]
    "\"db://ann:<secret>@host\"" "db://ann:hunter\"2@host"
    "\"was \\\"<secret>\\\"\"" (str "was " (pr-str "hunter\"2"))
    "\"<secret> about\"" "ab about"
    "\"<secret>...\"" "hunte..."
    "[<secret> \"hun\"]" ["hunter" "hun"]
    "{<secret> 1}" {"hunter\"2" 1}
    "{:token nil, :secret? true}" {:token nil :secret? true}))

(deftest secrets-are-found-in-any-holder
  (are [holder] (= "<secret>" (shown "s3cr3t" holder))
    (atom {:a [{:token "s3cr3t"}]})
    (ex-info "no" {:password "s3cr3t"})
    (java.util.HashMap. {"api_key" "s3cr3t"})
    {:credentials {:user "ann" :word "s3cr3t"}}
    ^:secret ["s3cr3t"]
    [:user "ann" :password "s3cr3t"]
    (let [token (str "s3cr" "3t")] (fn [] token)))
  (is (= "<secret>" (shown "s3cr3t" {:private-key (.getBytes "s3cr3t")}))))

(deftest the-bytes-of-a-secret-are-masked
  (is (= "[<secret> <secret>]" (shown [(.getBytes "u:s3cr3t") (char-array "s3cr3t")] {:token "s3cr3t"}))))

(deftest literals-after-a-secret-name-are-masked
  (are [masked text] (= masked (secrets/mask-text (secrets/gather []) text))
    "(let [user \"ann\" password \"<secret>\"])" "(let [user \"ann\" password \"x y\"])"
    "{\"a\":\"b\",\"token\":\"<secret>\"}" "{\"a\":\"b\",\"token\":\"x\"}"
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
    (shown [numbers (range) {:token numbers}])
    (is (not (realized? numbers)))))

(deftest-debug a-local-keeps-its-mark
  (let [^:secret _pin 4711, {:keys [^:secret _code]} {:_code "zebra"}]
    (is (= "{_pin <secret>, _code <secret>}" (shown (locals (get-context)))))))
