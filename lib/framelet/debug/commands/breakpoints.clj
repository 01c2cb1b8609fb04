;; The commands that set, list and delete breakpoints.

(ns framelet.debug.commands.breakpoints
  (:require [framelet.debug.breakpoints :as breakpoints]
            [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]))

(defn- resolved [word]
  (try
    (resolve (symbol word))
    (catch ClassNotFoundException _ nil)))

(defn- target
  "The place in full. A bare line is one of the selected frame's file, and a name is resolved."
  [session word]
  (cond
    (re-matches #"\d+(:\d+)?" word) (some-> (session/selected-context session) :place :file
                                            (str ":" word))
    (re-find #":\d+$" word) word
    (var? (resolved word)) (str (symbol (resolved word)))
    :else word))

(defn- condition [{:keys [form spans]}]
  {:condition (framelet.rt.compiler/code-str form) :holds? (context/evaluator form spans)})

(defn- logging
  "A form that throws prints its error, and the program goes on."
  [session {:keys [form spans]}]
  (let [evaluate (context/evaluator form spans)
        {:keys [out notify]} (:front @session)]
    {:log (framelet.rt.compiler/code-str form)
     :message #(try
                 (display/in-full (evaluate %))
                 (catch Exception e (str (framelet.rt.compiler/code-str form) " threw " (display/error-line e))))
     :print #(if notify
               (notify {:type :logged :line %})
               (doto out (.write (str % "\n")) .flush))}))

(defn- listed [session breakpoints]
  (let [locate (:locate @session identity)]
    {:type :breakpoints :breakpoints (mapv locate breakpoints)}))

(defn- add! [session {:keys [hit log] test :if} breakpoint]
  (let [hits (breakpoints/parse-hits hit ">=")]
    (if (and hit (nil? hits))
      (command/refusal "A hit count is N, =N, >N, <N, <=N or %N, with N from 1.")
      (listed session [(breakpoints/add! (merge breakpoint
                                                (some-> test condition)
                                                (when hits {:hits hits})
                                                (some->> log (logging session))))]))))

(defcommand :break
  {:in command/everywhere
   :usage "PLACE [if FORM] [hit COUNT] [log FORM]"
   :doc "Sets a breakpoint at ns/fn, FILE:LINE or FILE:LINE:COLUMN."}
  [session {:keys [place] :as request}]
  (let [in-full (target session (str place))]
    (if (some-> in-full framelet.rt.debug/break-place?)
      (add! session request {:kind :place :target in-full})
      (command/refusal place " is not a function, FILE:LINE or FILE:LINE:COLUMN."))))

(defn reference-named
  "The reference that a command's FORM gives, or else the var that it names; nil if there is neither."
  [session {:keys [form] :as read}]
  (let [value (session/evaluate session read)
        local? (some #(contains? % form) (:lexical-frames (session/selected-context session)))]
    (first (filter breakpoints/watchable?
                   [value (when (and (symbol? form) (not local?)) (resolve form))]))))

(defn no-reference [{:keys [form]}]
  (command/refusal (framelet.rt.compiler/code-str form) " is not an atom, ref, agent, volatile or var."))

(defcommand :watch
  {:in command/everywhere
   :usage "FORM [if FORM] [hit COUNT] [log FORM]"
   :doc "Stops just after each change to an atom, ref, volatile or var."}
  [session {:keys [form] :as request}]
  (if-let [reference (reference-named session form)]
    (add! session request {:kind :watch :target (framelet.rt.compiler/code-str (:form form)) :reference reference})
    (no-reference form)))

(defcommand :catch
  {:in command/everywhere
   :usage "CLASS [if FORM] [hit COUNT] [log FORM]"
   :doc "Stops where such an exception is thrown, caught or not."}
  [session {:keys [class] :as request}]
  (let [found (resolved class)]
    (if (and found (not (and (class? found) (isa? found Throwable))))
      (command/refusal class " is not a class of exceptions.")
      (add! session request {:kind :catch :target class}))))

(defcommand :breaks
  {:in command/everywhere :doc "Lists the breakpoints, watches and catches."}
  [session _]
  (listed session (breakpoints/all)))

(defcommand :delete
  {:in command/everywhere :usage "N" :doc "Deletes a breakpoint, watch or catch by its number."}
  [_ {:keys [n]}]
  (if (breakpoints/delete! n)
    {:type :deleted :id n}
    (command/refusal "There is no breakpoint " n ". :breaks lists them.")))

(defn- built-in? [target]
  (some-> (namespace (symbol target)) symbol find-ns framelet.rt.debug/library-namespace?))

(defn- whereabouts [{:keys [target place]}]
  (cond
    place (str ", on " (framelet.rt.debug/place-fragment place))
    (built-in? target) ", which is built in and so not instrumented. Break at your call of it"
    :else ", which matches no instrumented code yet"))

(defn- breakpoint-line [{:keys [id kind target condition hits log stops] :as breakpoint}]
  (str "Breakpoint " id (case kind :place " at " :watch " watches " :catch " catches ") target
       (some->> condition (str " if "))
       (when hits (str " hit " (:operator hits) (:count hits)))
       (some->> log (str " log "))
       (when (= :place kind) (whereabouts breakpoint))
       (when (pos? stops)
         (str ", stopped " (if (= 1 stops) "once" (str stops " times"))))))

(defmethod display/text :breakpoints [{:keys [breakpoints]} _]
  (if (seq breakpoints)
    (display/lines (map breakpoint-line breakpoints))
    "There are no breakpoints.\n"))

(defmethod display/text :deleted [{:keys [id]} _]
  (str "Deleted breakpoint " id ".\n"))

(defmethod display/text :logged [{:keys [line]} _]
  (str line "\n"))
