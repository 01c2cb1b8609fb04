;; Socket servers that a program starts itself, and the prepl, whose output is data.
(ns clojure.core.server
  "REPLs for people and for programs, over streams or on ports of 127.0.0.1."
  (:require [clojure.main :as main]
            [framelet.fronts.listener :as listener]
            [framelet.fronts.listener.client :as listener-client]))

(def ^:dynamic *session* "Within a server's connection, {:server name :client id}." nil)

;;; Servers

(def ^:private servers "From name to server." (atom {}))

(definterface Server (getLocalPort []) (close []))

(defn- check-options [{:keys [port address] :as options}]
  (doseq [key [:name :port :accept] :when (nil? (options key))]
    (throw (ex-info (str "Missing required socket server property " key) options)))
  (when-not (and (int? port) (<= 0 port 65535))
    (throw (ex-info (str "Invalid socket server port: " port) options)))
  (when-not (contains? #{nil "localhost" "127.0.0.1"} address)
    (throw (ex-info (str "framelet listens only on 127.0.0.1, not on " address) options))))

(defn start-server
  "Listens on :port of 127.0.0.1, under a :name. For each client, applies the function that the
  symbol :accept names to :args, with *in* and *out* on the connection, and *err* too unless
  :bind-err is false. Gives an object with .getLocalPort and .close."
  [{:keys [name port accept args bind-err] :or {bind-err true} :as options}]
  (check-options options)
  (let [clients (atom 0)
        serve (fn [connection]
                (let [{:keys [in out]} (listener-client/text-streams connection)]
                  (binding [*in* in
                            *out* out
                            *err* (if bind-err out *err*)
                            *session* {:server name :client (str (swap! clients inc))}]
                    (apply (requiring-resolve accept) args)
                    (flush))))
        {:keys [port stop]} (listener/listen port (str "server " name) serve)
        server (reify Server (getLocalPort [_] port) (close [_] (stop)))]
    (swap! servers assoc name server)
    server))

(defn stop-server
  "Has the server of this name, or of this connection, take no more clients. True if there was one."
  ([] (stop-server (:server *session*)))
  ([name]
   (when-let [server (get (first (swap-vals! servers dissoc name)) name)]
     (.close server)
     true)))

(defn stop-servers "Stops every server." []
  (run! stop-server (keys @servers)))

;;; REPLs

(defn repl-init
  "Enters the namespace user, and refers the REPL's helpers there."
  []
  (in-ns 'user)
  (refer 'clojure.core)
  (apply require main/repl-requires))

(defn repl-read
  "Like clojure.main/repl-read, and :repl/quit ends the REPL."
  [request-prompt request-exit]
  (let [form (main/repl-read request-prompt request-exit)]
    (if (= form :repl/quit) request-exit form)))

(defn repl
  "Runs a REPL on *in* and *out*, in user, until the input ends or is :repl/quit."
  []
  (main/repl :init repl-init :read repl-read))

(defn- report-failure [out-fn exception phase fields]
  (set! *e exception)
  (out-fn (merge {:tag :ret
                  :val (merge {:phase phase} (Throwable->map exception))
                  :ns (str *ns*)}
                 fields
                 {:exception true})))

(defn- evaluate [out-fn form text]
  (try
    (let [start (System/nanoTime)
          value (eval form)
          milliseconds (quot (- (System/nanoTime) start) 1000000)]
      (flush)
      (set! *3 *2)
      (set! *2 *1)
      (set! *1 value)
      (out-fn {:tag :ret :val value :ns (str *ns*) :ms milliseconds :form text}))
    (catch Throwable exception
      (report-failure out-fn exception :execution {:form text}))))

(defn- answer-next
  "Reads one form and answers it. Gives false at the end of the session."
  [in-reader out-fn]
  (try
    (let [[form text] (read+string {:eof :repl/quit :read-cond :allow} in-reader)]
      (when-not (= form :repl/quit)
        (evaluate out-fn form text)
        true))
    (catch java.io.IOException _ false)
    (catch Throwable exception
      (report-failure out-fn exception :read-source nil)
      true)))

(defn prepl
  "Runs a REPL for a program, on the forms of a LineNumberingPushbackReader, until they end or one
  is :repl/quit. The evaluated code reads :stdin, by default that reader too. out-fn, which any
  thread may call, gets maps:

  {:tag :ret, :val, :ns, :ms, :form}   for each form; after an error :exception is true, and :val
                                       is its Throwable->map
  {:tag :out, :val}, {:tag :err, :val} for text that was printed
  {:tag :tap, :val}                    for each tap>"
  [in-reader out-fn & {:keys [stdin]}]
  (let [sender (fn [tag] (fn [value] (out-fn {:tag tag :val value})))
        on-tap (sender :tap)]
    (main/with-bindings
      (in-ns 'user)
      (binding [*in* (or stdin in-reader)
                *out* (PrintWriter-on (sender :out) nil true)
                *err* (PrintWriter-on (sender :err) nil true)]
        (add-tap on-tap)
        (try
          (while (answer-next in-reader out-fn))
          (finally (remove-tap on-tap)))))))

(defn- with-printed-value [valf message]
  (try
    (cond-> message (#{:ret :tap} (:tag message)) (update :val valf))
    (catch Throwable exception
      (assoc message
             :val (valf (assoc (Throwable->map exception) :phase :print-eval-result))
             :exception true))))

(defn io-prepl
  "Runs prepl on *in*, and prints each of its maps on a line of *out*. The :val of a :ret or a :tap
  is what :valf makes of it: by default pr-str. A symbol there names a function."
  [& {:keys [valf] :or {valf pr-str}}]
  (let [valf (if (symbol? valf) (requiring-resolve valf) valf)
        out *out*]
    (prepl *in*
           (fn [message]
             (binding [*out* out, *flush-on-newline* true, *print-readably* true]
               (let [printed (with-printed-value valf message)]
                 (locking out (prn printed))))))))
