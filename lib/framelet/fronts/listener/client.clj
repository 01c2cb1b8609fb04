;; What a server gives each client that types forms: text streams, and bindings to start from.

(ns ^:no-doc framelet.fronts.listener.client
  (:require [clojure.main :as main])
  (:import [java.io IOException InputStreamReader]))

(def ^:private most-characters-unanswered (* 4 1024 1024))

;; What a browser sends first: a request line, or the start of a TLS handshake.
(def ^:private web-greeting #"^\x16|^[\w!#$%&'*+.^`|~-]+ \S+ HTTP/\d")

(defn- refuse! [{:keys [in state]} reason]
  (reset! state :refused)
  (framelet.rt.debug/hang-up in)
  (throw (IOException. reason)))

(defn- read-some [{:keys [reader buffer unanswered] :as source}]
  (let [length (try (.read reader buffer) (catch IOException _ -1))]
    (when (> (swap! unanswered + length) most-characters-unanswered)
      (refuse! source "The input is too long"))
    (when (pos? length)
      (String. buffer 0 length))))

(defn- read-opening
  "At least the first line, which tells a browser from a person."
  [source]
  (let [text (StringBuilder.)]
    (loop []
      (when-let [more (read-some source)]
        (.append text more)
        (when-not (.contains more "\n")
          (recur))))
    (when (re-find web-greeting text)
      (refuse! source "This is no web server"))
    (str text)))

(defn- text-source
  "A function that gives the connection's next text, or nil at its end. It throws rather than pass
  on a web page's request, or more than any form could be; so none of either is evaluated."
  [{:keys [in]} unanswered]
  (let [state (atom :new)
        source {:in in
                :reader (InputStreamReader. in "UTF-8")
                :buffer (char-array 8192)
                :unanswered unanswered
                :state state}]
    (fn []
      (cond
        ;; A REPL that reads again after the error must not get what had already arrived.
        (= :refused @state) nil
        (compare-and-set! state :new :open) (read-opening source)
        :else (read-some source)))))

(defn text-streams
  "A connection's guarded reader and its writer, as {:in :out}."
  [{:keys [out] :as connection}]
  (let [unanswered (atom 0)
        in (framelet.rt.debug/reader-calling (text-source connection unanswered))
        ;; A client that has gone must not make a stop throw. It reads the end of input, and goes on.
        writer (framelet.rt.debug/writer-calling
                (fn [text]
                  (reset! unanswered 0)
                  (try (.write out (.getBytes text "UTF-8")) (catch IOException _ nil))))]
    {:in in :out writer}))

(defn session-bindings
  "This thread's bindings of the vars that a REPL may set!, in a `user` with the REPL's helpers."
  []
  (binding [*ns* (the-ns 'user)]
    (apply require main/repl-requires)
    (into {} (filter (fn [[v]] (= 'clojure.core (some-> (meta v) :ns ns-name)))) (get-thread-bindings))))
