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
            [framelet.fronts.nrepl.expansion :as expansion]
            [framelet.fronts.nrepl.inspector :as inspector]
            [framelet.fronts.nrepl.lookup :as lookup]
            [framelet.fronts.nrepl.output :as output]
            [framelet.fronts.nrepl.printing :as printing]
            [framelet.fronts.nrepl.refresh :as refresh]
            [framelet.fronts.nrepl.session :as session]
            [framelet.fronts.nrepl.sources :as sources]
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

(defn- guarded
  "Calls f, and answers the request with whatever that throws."
  [request f]
  (when-let [error (:error (framelet.rt.debug/call-at-top f))]
    (client/refuse! request :server-error {:err (framelet.rt.debug/error-report error false)})))

(defn- aside!
  "Ends a request with the reply that f gives. That may run the program's code, and is wanted while the
  session's own thread is busy or stopped. So it gets a thread, with the session's bindings."
  [request session f]
  (let [{:keys [past-bindings]} (some-> session session/engine-session deref)
        bindings (merge (when past-bindings (past-bindings)) (bindings-of session))]
    (listener/spawn "nREPL request"
                    (fn []
                      (guarded request #(client/done! request (with-bindings* bindings
                                                                framelet.rt.debug/call-without-stops f)))))))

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

(defn- submit-work! [request session work]
  (submit! (assoc request :work work) session "" nil 1 1))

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

(defop "out-subscribe" "Sends the process's own output too, from now on." [request _]
  (output/subscribe! request)
  (client/done! request {:out-subscribe (:session request)}))

(defop "out-unsubscribe" "Ends that." [request _]
  (output/unsubscribe! (:client request))
  (client/done! request {:out-unsubscribe (:session request)}))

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
      (submit-work! (assoc request :held (atom [])) session #(testing/run request)))))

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

(defop "ns-path" "Gives the URL of a namespace's source." [request _]
  (let [url (some-> (:ns request) not-empty symbol sources/namespace-url)]
    (client/done! request {:path url :url url})))

(defop "ns-vars" "Lists a namespace's public vars." [request _]
  (client/done! request {:ns-vars (sort (keys (lookup/vars-of (some-> (:ns request) symbol find-ns) false)))}))

(defop "ns-vars-with-meta" "Describes its public vars, or its private ones." [{:keys [ns var-query] :as request} _]
  (client/done! request {:ns-vars-with-meta (lookup/vars-of (some-> ns symbol find-ns)
                                                            (some? (get var-query "private?")))}))

(defop "apropos" "Searches the names or the docs of vars." [request session]
  (aside! request session
          #(try
             {:apropos-matches (lookup/apropos (namespace-of request session) request)}
             (catch java.util.regex.PatternSyntaxException error
               {:status [:apropos-regexp-error] :error-msg (ex-message error)}))))

(defop "macroexpand" "Expands the macros in code." [request session]
  (aside! request session
          #(try
             (binding [*ns* (namespace-of request session)]
               {:expansion (expansion/expand request)})
             (catch Exception error
               (some-> session session/engine-session (swap! assoc-in [:bindings #'*e] error))
               {:status [:macroexpand-error] :ex (str (class error))
                :err (framelet.rt.debug/error-report error false)}))))

(doseq [[name doc remove!] [["undef" "Removes a var or an alias." #(lookup/undef! %1 (name-in %2))]
                            ["undef-all" "Removes all those of a namespace." (fn [ns _] (lookup/undef-all! ns))]]]
  (defop name doc [request _]
    (if-let [ns (some-> (:ns request) symbol find-ns)]
      (do (remove! ns request) (client/done! request))
      (client/refuse! request :namespace-not-found {:ns (:ns request)}))))

(defop "classpath" "Lists the classpath." [request _]
  (client/done! request {:classpath (for [path (string/split (System/getProperty "java.class.path") #":")]
                                      (.getCanonicalPath (File. path)))}))

;;; Reloading

;; CIDER refreshes only if the server has the ops of both of its reloading tools.
(doseq [name ["refresh" "cider.clj-reload/reload"]]
  (defop name "Reloads the namespaces that have changed, and those that require them." [request session]
    (submit-work! request session #(refresh/refresh! request false)))

  (defop (str name "-all") "Reloads all the project's namespaces." [request session]
    (submit-work! request session #(refresh/refresh! request true)))

  (defop (str name "-clear") "Forgets what was last loaded." [request _]
    (refresh/clear!)
    (client/done! request)))

(defop "ns-load-all" "Requires all the project's namespaces." [request session]
  (submit-work! (assoc request :held (atom [])) session #(hash-map :loaded-ns (refresh/load-all!))))

;;; CIDER's inspector

(doseq [[name [doc]] inspector/moves]
  (defop name doc [request session]
    (aside! request session #(hash-map :value (inspector/move! request)))))

(doseq [[name doc act] [["inspect-def-current-value" "Defines a var to the inspected value."
                         #(intern (the-ns (symbol (:ns %2))) (symbol (:var-name %2)) %1)]
                        ["inspect-tap-current-value" "Sends the inspected value to tap>." (fn [value _] (tap> value))]
                        ["inspect-tap-indexed" "Sends a value of the page to tap>." (fn [value _] (tap> value))]]]
  (defop name doc [request session]
    (aside! request session #(do (act (inspector/value-in request) request)
                                 {:value (inspector/move! request)}))))

(defop "inspect-print-current-value" "Prints the inspected value." [request session]
  (aside! request session #(printing/send-value! request (printing/printed request (inspector/value-in request)) *ns*)))

(defop "inspect-last-exception" "Inspects *e or one of its causes, or the data of that." [request session]
  (aside! request session
          #(let [cause (when *e (nth (errors/chain *e) (:index request 0) nil))]
             {:value (inspector/open! request (cond-> cause (= "true" (:ex-data request)) ex-data))})))

;;; CIDER's debugger

(defop "init-debugger" "Opens the channel for the stops of #dbg and #break." [request _]
  (debug-prompt/open-channel! request))

(defop "debug-input" "Answers such a stop." [request _]
  (debug-prompt/answer! request))

;;; Serving

(def ^:private text-fields [:op :ns :file :file-path :file-name :session :prefix :sym :symbol
                             :query :search-ns :expander :before :after])

(defn- request-of
  "Bencode has no nil, so a client sends an empty list where it has no text."
  [message client]
  (let [request (assoc (dissoc (update-keys message keyword) :work :held) :client client)]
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
        (guarded request #(dispatch request)))
      (finally
        (output/unsubscribe! client)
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
