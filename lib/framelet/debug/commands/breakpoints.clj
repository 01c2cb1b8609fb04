;; The commands that set, list and delete breakpoints. debug/control/breakpoints.c keeps the table.

(ns framelet.debug.commands.breakpoints
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]))

(defn- var-named [word]
  (let [found (resolve (symbol word))]
    (when (var? found) found)))

(defn- target
  "The place in full. A bare line is one of the selected frame's file, and a name is resolved."
  [session word]
  (cond
    (re-matches #"\d+(:\d+)?" word) (some-> (session/selected-context session) :place :file
                                            (str ":" word))
    (re-find #":\d+$" word) word
    :else (or (some-> (var-named word) symbol str) word)))

(defn- condition [{:keys [form spans] :as read}]
  (when read
    {:condition (display/summary form) :test (context/evaluator form spans)}))

(defcommand :break
  {:in command/everywhere
   :usage "PLACE [if FORM]"
   :doc "Sets a breakpoint at ns/fn, FILE:LINE or FILE:LINE:COLUMN."}
  [session {:keys [place form]}]
  (let [in-full (target session (str place))]
    (if (some-> in-full framelet.rt.debug/break-place?)
      {:type :breakpoints
       :breakpoints [(framelet.rt.debug/add-breakpoint! in-full (or (condition form) {}))]}
      (command/refusal place " is not a function, FILE:LINE or FILE:LINE:COLUMN."))))

(defcommand :breaks
  {:in command/everywhere :doc "Lists the breakpoints."}
  [_ _]
  {:type :breakpoints :breakpoints (framelet.rt.debug/breakpoints)})

(defcommand :delete
  {:in command/everywhere :usage "N" :doc "Deletes a breakpoint by its number."}
  [_ {:keys [n]}]
  (if (framelet.rt.debug/delete-breakpoint! n)
    {:type :deleted :id n}
    (command/refusal "There is no breakpoint " n ". :breaks lists them.")))

(defn- built-in? [target]
  (some-> (namespace (symbol target)) symbol find-ns framelet.rt.debug/library-namespace?))

(defn- breakpoint-line [{:keys [id target condition stops place]}]
  (str "Breakpoint " id " at " target
       (some->> condition (str " if "))
       (cond
         place (str ", on " (framelet.rt.debug/place-fragment place))
         (built-in? target) ", which is built in and so not instrumented. Break at your call of it"
         :else ", which matches no instrumented code yet")
       (when (pos? stops)
         (str ", stopped " (if (= 1 stops) "once" (str stops " times"))))))

(defmethod display/text :breakpoints [{:keys [breakpoints]} _]
  (if (seq breakpoints)
    (display/lines (map breakpoint-line breakpoints))
    "There are no breakpoints.\n"))

(defmethod display/text :deleted [{:keys [id]} _]
  (str "Deleted breakpoint " id ".\n"))
