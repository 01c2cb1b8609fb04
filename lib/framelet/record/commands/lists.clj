;; The commands that list what a recording holds.

(ns framelet.record.commands.lists
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.commands.breakpoints :refer [no-reference reference-named]]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]
            [framelet.record.conditions :as conditions]
            [framelet.record.display :as shown]
            [framelet.record.query :as query]
            [framelet.record.session :refer [go-or-refuse! has-past? position recording-of]]))

(defn- numbered
  "Gives each item its :number, counted from start."
  [start items]
  (map #(assoc %2 :number %1) (iterate inc start) items))

(defn- satisfying
  "The items for which a request's condition holds, if it has one. As many as will be shown are found
  here and now, where an error or Ctrl-C is that of the command."
  [recording {test :if} step-and-value items]
  (cond->> items
    test (conditions/satisfying recording test step-and-value)
    test (doall (inc shown/longest-listing))))

(defn- again
  "A function that gives the text of a command which goes on with a list from its Nth item."
  [command {test :if}]
  #(str command " " % (some->> test :form pr-str (str " if "))))

(defcommand :fns
  {:available? has-past? :doc "Lists the functions that were called, and how often."}
  [session _]
  {:type :recorded-functions :functions (query/functions (recording-of session))})

(defcommand :calls
  {:available? has-past? :usage "NS/FN [N] [if FORM]" :doc "Lists a function's calls, from the Nth."}
  [session {name :ns/fn n :n :or {n 1} :as request}]
  (let [recording (recording-of session)
        start (max 1 n)]
    (if-let [calls (seq (query/calls recording name {:skip (dec start) :scopes? (contains? request :if)}))]
      {:type :recorded-calls
       :recording recording
       :again (again (str ":calls " name) request)
       :calls (satisfying recording request (juxt identity (comp :value :exit)) (numbered start calls))}
      (command/refusal "The recording has no call " start " of " name ". :fns counts the calls."))))

(defcommand :tree
  {:available? has-past?
   :usage "[here] [DEPTH] [PREFIX]"
   :doc "Shows the call tree, or that of this call; cut at a depth, or to some namespaces."}
  [session {:keys [here depth prefix]}]
  (let [recording (recording-of session)
        {:keys [thread] :as at} (position session recording)
        call (when (and here (session/in-recording? session)) (query/call-of recording at))]
    (if (and depth (< depth 1))
      (command/refusal "A depth is 1 or more.")
      {:type :call-tree
       :recording recording
       :depth depth
       :matching (when (and prefix (query/first-step recording thread))
                   (query/calls-between recording thread prefix (:index call) (:end call)))
       :roots (cond
                prefix nil
                call [call]
                (query/first-step recording thread) (query/roots recording thread))})))

(defcommand :prints
  {:available? has-past? :usage "PLACE [N] [if FORM]" :doc "Lists the values of an expression, from the Nth."}
  [session {:keys [place n] :or {n 1} :as request}]
  (let [recording (recording-of session)]
    (if-let [found (query/place-named recording place)]
      {:type :recorded-values
       :recording recording
       :again (again (str ":prints " place) request)
       :steps (->> (query/prints recording found {:scopes? (contains? request :if)})
                   (numbered 1)
                   (drop (dec n))
                   (satisfying recording request (juxt identity :value)))}
      (command/refusal "No recorded expression starts at " place
                       ". Give FILE:LINE or FILE:LINE:COLUMN."))))

(defcommand :throws
  {:available? has-past? :usage "[N] [if FORM]" :doc "Lists the exceptions, caught or not, from the Nth."}
  [session {:keys [n] :or {n 1} :as request}]
  (let [recording (recording-of session)]
    {:type :recorded-throws
     :recording recording
     :again (again ":throws" request)
     :steps (->> (numbered 1 (query/throws recording))
                 (drop (dec n))
                 (satisfying recording request (juxt identity :value)))}))

(defcommand :throw
  {:available? has-past? :usage "N" :doc "Goes to where an exception in :throws was thrown."}
  [session {:keys [n]}]
  (let [recording (recording-of session)]
    (go-or-refuse! session recording (when (pos? n) (nth (query/throws recording) (dec n) nil))
                   "The recording has no exception " n ". :throws lists them.")))

(defcommand :changes
  {:available? has-past?
   :usage "FORM [N] [if FORM]"
   :doc "Lists the changes to an atom, ref, volatile or var, from the Nth."}
  [session {:keys [form n] :or {n 1} :as request}]
  (let [recording (recording-of session)
        reference (reference-named session form)]
    (cond
      (nil? reference) (no-reference form)
      (instance? clojure.lang.Agent reference) (command/refusal "A recording does not have an agent's changes.")
      :else {:type :recorded-changes
             :recording recording
             :again (again (str ":changes " (display/summary (:form form))) request)
             :changes (->> (numbered 1 (query/changes recording reference))
                           (drop (dec n))
                           (query/with-steps recording)
                           (satisfying recording request (juxt :step :after)))})))
