;; The engine: takes a form or a command for a session, and returns data. Every front stands on it.
;;
;; A request is {:form f}, with :spans if it was read from text, or {:command :frame :n 2}.
;; A response is a map whose :type says what else it has:
;;
;;   :value    :value, and :printed
;;   :error    :error, an exception
;;   :aborted  :reason, which is :interrupt or :quit
;;   :refusal  :message
;;   :stop     the session's :reason, :context, :error and so on: its banner
;;   :resume   :action, such as :continue. It ends the session, and framelet.debug.stop acts on it.
;;   :stepped  :value, of a form that :next or :out has passed. It goes to the front's :notify.
;;   :logged   the :line of a logpoint. It goes there too.
;;
;; At a step of a recording, a response also has the session's :past-bindings, under which its
;; values are to be shown, and maybe lines of :remarks.
;;
;; Commands add types of their own. The requests of a live stop must run on the thread that stopped.

(ns ^:framelet/prompt framelet.debug.engine
  (:require [framelet.debug.command :as command]
            [framelet.debug.commands.control]
            [framelet.debug.commands.breakpoints]
            [framelet.debug.commands.cause]
            [framelet.debug.commands.diff :as diff]
            [framelet.debug.commands.frames]
            [framelet.debug.commands.help :as help]
            [framelet.debug.commands.inspect]
            [framelet.debug.commands.printers]
            [framelet.debug.commands.restarts]
            [framelet.debug.commands.save]
            [framelet.debug.commands.threads]
            [framelet.debug.definitions :as definitions]
            [framelet.debug.input :as input]
            [framelet.debug.session :as session]))

(defn- evaluate [session request]
  (let [ns *ns*
        front (:front @session)
        run #((:evaluate front session/evaluate) session request)
        value (cond
                (not (and (session/stop? session) (session/definition? (:form request)))) (run)
                (:define @session) ((:define @session) (:form request) run)
                :else (definitions/noting false run))]
    (diff/note-evaluated! ns request)
    (set! *3 *2)
    (set! *2 *1)
    (set! *1 value)
    {:type :value
     :value value
     :printed (binding [*print-length* (or *print-length* (:print-length @session))]
                ((:print front pr-str) value))}))

(defn- carry-out [session request]
  (if-let [name (:command request)]
    (if-let [row (command/lookup session name)]
      ((:run row) session request)
      (command/refusal name " is not a command here."))
    (evaluate session request)))

(defn- with-remarks [response session form]
  (let [{:keys [past-bindings remarks]} @session]
    (cond-> response
      past-bindings (assoc :past-bindings past-bindings
                           :remarks (remarks session response form)))))

(defn- perform [session request]
  (with-remarks (carry-out session request) session (:form (cond-> request (:command request) :form))))

(defn- perform-next [session input]
  (when-let [read (input/take-form! input)]
    (if-let [row (command/lookup session (:form read))]
      (if-let [request (command/take-request! row input)]
        (perform session request)
        (do (input/discard! input)
            (command/refusal (command/usage row))))
      (cond-> (perform session read)
        (and (keyword? (:form read)) (:edits-lines? (:front @session)))
        (update :remarks concat (help/on-keyword session (:form read)))))))

(defn- respond
  "Calls f within the session, and turns whatever it throws into a response too."
  [session f]
  (session/within session
                  (fn []
                    (let [{:keys [value error aborted]} (framelet.rt.debug/call-at-top f)]
                      (cond
                        error (with-remarks {:type :error :error (set! *e error)} session nil)
                        aborted {:type :aborted :reason aborted}
                        :else value)))))

(defn run
  "Returns the response to a request."
  [session request]
  (respond session #(perform session request)))

(defn run-next
  "Takes one form, or one command with its arguments, from input (framelet.debug.input) and returns
  the response; nil if input has run out."
  [session input]
  (respond session #(perform-next session input)))
