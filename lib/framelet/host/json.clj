;; JSON for framelet's own protocols. They do not use cheshire, which a program can extend or replace.

(ns ^:no-doc framelet.host.json)

(defn parse
  "The first value in text, with keywords for keys and vectors for arrays."
  [text]
  (framelet.rt.host/read-json (framelet.rt.host/json-parser text true nil false) nil false))

(defn- refuse [value _generator _options]
  (throw (IllegalArgumentException. (str "A " (pr-str (class value)) " has no JSON form"))))

(defn text [value]
  (framelet.rt.host/write-json value nil nil nil refuse))
