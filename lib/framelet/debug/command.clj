;; The table of commands. Parsing, :help and completion all read it.
;;
;; A file under commands/ declares its rows with defcommand, and the text of any new type of
;; response with a method of framelet.debug.display/text. The engine's ns form lists those files.
;; A higher layer adds its rows in the same way, and a front requires it.

(ns framelet.debug.command
  (:require [clojure.string :as string]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]))

(def ^:private table (atom []))

(def everywhere
  "Every kind of prompt: see framelet.debug.session/kind."
  #{:repl :stop :recording})

(defn keywords [row]
  (cons (:name row) (:aliases row)))

(defn- clash? [row other]
  (and (some (set (keywords row)) (keywords other))
       (some (:in row) (:in other))))

(defn add!
  "Adds a row to the table: see defcommand."
  [row]
  (let [row (merge {:in #{:stop :recording} :available? any?} row)]
    (assert (not-any? #(clash? row %) @table) (str (:name row) " is a command of that prompt already"))
    (swap! table conj row)
    nil))

(defmacro defcommand
  "Declares a command. body runs within the session, and returns a response. options has:

    :doc         one line for :help
    :usage       its arguments, such as \"PLACE [if FORM]\". FORM is a form, N an integer, FILE a path,
                 any other capitals a word, and lower case stands for itself. Brackets hold what may
                 be left out. The request has each under its name in lower case: {:place :if :form}.
    :aliases     its other keywords
    :in          the kinds of prompt that have it; by default #{:stop :recording}
    :available?  a further predicate of the session

  Two rows may share a keyword only if no kind of prompt has both."
  [command options [session request] & body]
  `(add! (assoc ~options :name ~command :run (fn [~session ~request] ~@body))))

(defn all-names
  "The name of every command, whether a session can use it or not."
  []
  (distinct (map :name @table)))

(defn available
  "The rows that the session can use, in the order in which their names were first declared."
  [session]
  (let [rows (filter #(and ((:in %) (session/kind session)) ((:available? %) session)) @table)]
    (into [] (keep (zipmap (map :name rows) rows)) (all-names))))

(defn lookup
  "The row that form names in this session, or nil."
  [session form]
  (when (keyword? form)
    (first (filter #(some #{form} (keywords %)) (available session)))))

(defn synopsis [row]
  (string/trim (str (:name row) " " (:usage row))))

(defn usage
  "What to say when a command's arguments do not fit."
  [row]
  (str "Usage: " (synopsis row)
       (when (= "FILE" (:usage row)) "\nA name with spaces in it goes in double quotes.")))

(defn refusal
  "The response of a command that cannot do what was asked."
  [& message]
  {:type :refusal :message (apply str message)})

(defn writing-file
  "The response that f gives, or a refusal if it cannot write. That is no error of the program's."
  [f]
  (try
    (f)
    (catch java.io.IOException e
      (refusal (ex-message e)))))

(defn unless-running
  "A refusal, unless the selected frame is a call of instrumented code that waits for the session."
  [session]
  (cond
    (not (session/live? session))
    (refusal "This is a copy of a scope, not a call that has stopped, so it cannot go on.")

    (:ended? (session/selected-context session))
    (refusal "This call has ended, on another thread. :frame "
             (count (take-while :ended? (session/calls session)))
             " selects the one that asked for its result.")

    (not (:instrumented? (session/selected-context session)))
    (refusal "This frame's code is not instrumented. Run the program with --debug.")))

(defn- literal? [parameter]
  (= parameter (string/lower-case parameter)))

(defn- take-path!
  "Nil if more than a command follows on the line: the first word of a name with spaces in it would
  be some other file to overwrite. No shell has seen the path, so ~/ is expanded here."
  [input]
  (let [path (input/take-word! input)]
    (when (string/starts-with? (or (input/peek-word input) ":") ":")
      (if (string/starts-with? path "~/")
        (str (System/getProperty "user.home") (subs path 1))
        path))))

(defn- take-argument!
  "The next argument on the line, or nil if it is missing or does not fit the parameter."
  [input parameter]
  (when (input/peek-word input)
    (cond
      (= parameter "FORM") (input/take-form! input)
      (= parameter "N") (parse-long (input/take-word! input))
      (= parameter "FILE") (take-path! input)
      (literal? parameter) (when (= parameter (input/take-word! input)) true)
      :else (input/take-word! input))))

(defn take-request!
  "Takes the row's arguments from input, and returns the request; nil if they do not fit."
  [row input]
  (loop [request {:command (:name row)}
         [parameter & more] (re-seq #"\[|[\w/-]+" (:usage row ""))]
    (cond
      (nil? parameter) request
      (= parameter "[") (if (input/peek-word input) (recur request more) request)
      :else (when-let [argument (take-argument! input parameter)]
              (recur (assoc request (keyword (string/lower-case parameter)) argument) more)))))
