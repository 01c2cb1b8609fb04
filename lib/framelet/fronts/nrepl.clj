;; The nREPL server: its table of ops, and the loop that reads a client's requests.
;;
;; An op runs on that loop's thread, so none may wait for an evaluation.

(ns ^:no-doc framelet.fronts.nrepl
  (:require [clojure.string :as string]
            [framelet.base.files :as files]
            [framelet.debug.session :as engine-session]
            [framelet.fronts.nrepl.bencode :as bencode]
            [framelet.fronts.nrepl.client :as client]
            [framelet.fronts.nrepl.debug-prompt :as debug-prompt]
            [framelet.fronts.nrepl.errors :as errors]
            [framelet.fronts.nrepl.lookup :as lookup]
            [framelet.fronts.nrepl.session :as session]
            [framelet.fronts.nrepl.testing :as testing]
            [framelet.fronts.listener :as listener]
            [framelet.fronts.listener.client :as listener-client]
            [framelet.base.text :refer [complain]])
  (:import [java.io File IOException]))

(def ^:private port-file ".nrepl-port")
(def ^:private most-lines 100000000)
(def ^:private widest-line 100000)

;; The releases whose protocols these ops follow. CIDER warns unless it is told of both.
(def ^:private nrepl-version "1.0.0")
(def ^:private cider-nrepl-version "0.62.0")

(def ^:private first-bindings (atom nil))
(def ^:private sessions "From id to session." (atom {}))
(def ^:private ops "From name to {:doc :run}." (atom {}))

(defmacro ^:private defop
  "Declares an op. session is nil for a request that names none."
  [name doc [request session] & body]
  `(swap! ops assoc ~name {:doc ~doc :run (fn [~request ~session] ~@body)}))

(defn- bindings-of [session]
  (if session (session/bindings session) @first-bindings))

;;; Sessions

(defn- version [text]
  (assoc (zipmap [:major :minor :incremental] (map parse-long (re-seq #"\d+" text))) :version-string text))

(defop "describe" "Lists the ops and versions." [request session]
  (client/done! request {:ops (update-vals @ops #(select-keys % [:doc]))
                         :versions {:clojure (version (clojure-version))
                                    :nrepl (version nrepl-version)
                                    :framelet (version (framelet.rt.debug/version))}
                         :aux {:current-ns (str ((bindings-of session) #'*ns*))
                               :cider-version (version cider-nrepl-version)}}))

(defop "clone" "Makes a session, with the bindings of the one named." [request session]
  (let [id (str (random-uuid))]
    (swap! sessions assoc id (session/open (bindings-of session)))
    (client/done! request {:new-session id})))

(defop "close" "Ends a session, and what it is evaluating." [request session]
  (when session
    (swap! sessions dissoc (:session request))
    (session/interrupt! session nil)
    (session/close! session))
  (client/done! request {:status [:session-closed]}))

(defop "ls-sessions" "Lists the sessions' ids." [request _]
  (client/done! request {:sessions (vec (keys @sessions))}))

;;; Evaluation

(defn- submit! [request session text source-name line column]
  (let [target (or session (doto (session/open @first-bindings) session/close!))]
    (session/submit! target request text source-name line column)))

(defn- position [number most]
  (if (and (int? number) (<= 1 number most)) number 1))

(defop "eval" "Evaluates code, or runs a command of the debugger."
  [{:keys [code ns file line column] :as request} session]
  (cond
    (not (string? code)) (client/refuse! request :no-code)
    (and ns (not (find-ns (symbol ns)))) (client/refuse! request :namespace-not-found {:ns ns})
    :else (submit! request session code file (position line most-lines) (position column widest-line))))

(defop "load-file" "Loads the text of a file." [{:keys [file file-path file-name] :as request} session]
  (if (string? file)
    (submit! (dissoc request :ns) session file (or file-path file-name) 1 1)
    (client/refuse! request :no-code)))

(defop "interrupt" "Abandons an evaluation." [request session]
  (let [status (if session (session/interrupt! session (:interrupt-id request)) :session-ephemeral)]
    (if (contains? #{nil :session-idle} status)
      (client/done! request {:status (some-> status vector)})
      (client/refuse! request status))))

(defop "stdin" "Gives text to *in*." [request session]
  (some-> session (session/type! (str (:stdin request))))
  (client/done! request))

(defn- send-causes! [request causes]
  (run! #(client/reply! request %) causes)
  (client/done! request {:status (when (empty? causes) [:no-error])}))

(doseq [name ["analyze-last-stacktrace" "stacktrace"]]
  (defop name "Describes *e and its causes." [request session]
    (send-causes! request (errors/causes ((bindings-of session) #'*e)))))

;;; Tests

(doseq [[name doc] {"test" "Runs tests of one namespace."
                    "test-all" "Runs the tests of the project, or of all that is loaded."
                    "test-var-query" "Runs the tests that match a query."
                    "retest" "Runs again the tests that did not pass."}]
  (defop name doc [request session]
    (if (and (= "test" name) (nil? (:ns request)))
      (client/refuse! request :namespace-not-found)
      (submit! (assoc request :work #(testing/run request)) session "" nil 1 1))))

(defop "test-stacktrace" "Describes the error of an assertion in the last run." [request _]
  (send-causes! request (testing/causes request)))

;;; Names

(defn- namespace-of [request session]
  (or (some-> (:ns request) symbol find-ns) ((bindings-of session) #'*ns*)))

(defn- name-in [request]
  (str (some request [:prefix :sym :symbol])))

(defn- scope-for
  "An editor may ask in a session that it keeps for tooling, while another of its sessions is stopped."
  [request session]
  (let [own (filter #(session/serves? % (:client request)) (vals @sessions))
        candidates (map session/engine-session (remove nil? (cons session own)))]
    (or (first (filter engine-session/stop? candidates))
        (engine-session/top-level nil {}))))

(doseq [name ["complete" "completions"]]
  (defop name "Completes a prefix, with the locals of a stop." [request session]
    (client/done! request {:completions (lookup/completions (scope-for request session)
                                                            (namespace-of request session)
                                                            (name-in request))})))

(defop "info" "Describes a name." [request session]
  (client/done! request (or (lookup/info (namespace-of request session) (name-in request))
                            {:status [:no-info]})))

(defop "lookup" "Describes a name, under the key info." [request session]
  (client/done! request {:info (or (lookup/info (namespace-of request session) (name-in request)) {})}))

(defop "eldoc" "Gives the argument lists of a name." [request session]
  (client/done! request (or (lookup/eldoc (namespace-of request session) (name-in request))
                            {:status [:no-eldoc]})))

(defop "ns-list" "Lists the loaded namespaces." [request _]
  (client/done! request {:ns-list (sort (map str (all-ns)))}))

(defop "classpath" "Lists the classpath." [request _]
  (client/done! request {:classpath (for [path (string/split (System/getProperty "java.class.path") #":")]
                                      (.getCanonicalPath (File. path)))}))

;;; CIDER's debugger

(defop "init-debugger" "Opens the channel for the stops of #dbg and #break." [request _]
  (debug-prompt/open-channel! request))

(defop "debug-input" "Answers such a stop." [request _]
  (debug-prompt/answer! request))

;;; Serving

(def ^:private text-fields [:op :ns :file :file-path :file-name :session :prefix :sym :symbol])

(defn- request-of
  "Bencode has no nil, so a client sends an empty list where it has no text."
  [message client]
  (let [request (assoc (update-keys message keyword) :client client)]
    (apply dissoc request (filter #(= [] (request %)) text-fields))))

(defn- dispatch [request]
  (let [op (@ops (:op request))
        session (@sessions (:session request))]
    (cond
      (and (:session request) (nil? session)) (client/refuse! request :unknown-session)
      (nil? op) (client/refuse! request :unknown-op {:op (:op request)})
      :else (if-let [field (first (remove #(string? (request % "")) text-fields))]
              (client/refuse! request :bad-request {:err (str (name field) " must be a string\n")})
              ((:run op) request session)))))

(defn- serve [{:keys [in] :as connection}]
  (let [client (client/open connection)]
    (try
      (doseq [message (take-while some? (repeatedly #(bencode/read-message in)))
              :let [request (request-of message client)]]
        (when-let [error (:error (framelet.rt.debug/call-at-top #(dispatch request)))]
          (client/refuse! request :server-error {:err (framelet.rt.debug/error-report error false)})))
      (finally
        (client/close! client)
        (run! session/wake! (vals @sessions))))))

(defn- write-port-file [port]
  (let [file (.getAbsoluteFile (File. port-file))
        ;; A later server in the same folder may have put its own port there.
        remove-own #(when (and (.isFile file) (= (str port) (slurp file))) (.delete file))]
    (try
      (files/save file {:name "a port file" :start #"\d+\s*\z"} (str port))
      (.addShutdownHook (Runtime/getRuntime) (Thread. remove-own))
      (catch IOException error
        (complain (ex-message error))))))

(defn start
  "Serves nREPL on the port, and says where."
  [port]
  (reset! first-bindings (listener-client/session-bindings))
  (let [{:keys [port]} (listener/listen port "nREPL" serve)]
    (write-port-file port)
    (listener/announce "nREPL server started on port " port " on host 127.0.0.1 - nrepl://127.0.0.1:" port)))
