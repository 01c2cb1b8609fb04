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
    :usage       its arguments, such as \"PLACE [N] [if FORM]\". FORM is a form, N and DEPTH integers,
                 FILE a path, any other capitals a word, and lower case stands for itself. Each pair
                 of brackets may be left out, and they may come in any order. The request has each
                 argument under its name in lower case, or under the word before it: {:place :n :if}.
                 In \"if FORM | FORM\", the first alternative that can begin is taken.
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
    (refusal "This call has ended. :frame "
             (count (take-while :ended? (session/calls session)))
             " selects the innermost that has not.")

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

(defn- fits?
  "Whether the next word on the line can begin this parameter. A keyword there is the next command."
  [input parameter]
  (when-let [word (input/peek-word input)]
    (cond
      (= parameter "FORM") true
      (#{"N" "DEPTH"} parameter) (parse-long word)
      (literal? parameter) (= parameter word)
      :else (not (string/starts-with? word ":")))))

(defn- take-argument!
  "The next argument on the line, or nil if it is missing or does not fit the parameter."
  [input parameter]
  (when (fits? input parameter)
    (case parameter
      "FORM" (input/take-form! input)
      ("N" "DEPTH") (parse-long (input/take-word! input))
      "FILE" (take-path! input)
      (input/take-word! input))))

(defn- take-group!
  "request with the arguments of one parameter, or of one pair of brackets; nil if they do not fit."
  [request input parameters]
  (let [arguments (mapv #(take-argument! input %) parameters)]
    (when (every? some? arguments)
      (assoc request (keyword (string/lower-case (first parameters))) (peek arguments)))))

(defn- take-optional! [request input groups]
  (if-let [group (first (filter #(fits? input (first %)) groups))]
    (some-> (take-group! request input group) (take-optional! input (remove #{group} groups)))
    (when-not (and (seq groups) (fits? input "WORD"))
      request)))

(defn- take-usage! [request input usage]
  (let [words #(re-seq #"[\w/-]+" %)]
    (loop [request request
           [part & more :as parts] (re-seq #"\[.*?\]|[a-z]+ \S+|\S+" usage)]
      (cond
        (or (nil? request) (nil? part)) request
        (not (string/starts-with? part "[")) (recur (take-group! request input (words part)) more)
        (string/starts-with? (last parts) "[") (take-optional! request input (map words parts))
        (fits? input (first (words part))) (recur (take-group! request input (words part)) more)
        :else (recur request more)))))

(defn take-request!
  "Takes the row's arguments from input, and returns the request; nil if they do not fit."
  [row input]
  (let [usages (string/split (:usage row "") #" \| ")
        usage (first (filter #(fits? input (re-find #"\S+" %)) (pop usages)))]
    (take-usage! {:command (:name row)} input (or usage (peek usages)))))
