;; The commands that show a stop's frames, and select one.

(ns framelet.debug.commands.frames
  (:require [framelet.debug.command :as command :refer [defcommand]]
            [framelet.debug.context :as context]
            [framelet.debug.display :as display]
            [framelet.debug.session :as session]))

(def ^:private longest-backtrace 100)

(defn- selected-frame [session]
  {:type :frame :index (:selected @session) :context (session/selected-context session)})

(defn- select-frame [session index]
  (let [calls (session/calls session)]
    (if (contains? calls index)
      (do (swap! session assoc :selected index)
          (set! *ns* (context/namespace-of (calls index)))
          (selected-frame session))
      (command/refusal "There is no frame " index ": the innermost is 0 and the outermost is "
                       (dec (count calls)) "."))))

(defcommand :locals
  {:doc "Lists the locals in scope, running nothing."}
  [session _]
  (let [context (session/selected-context session)]
    {:type :locals
     :locals (context/local-entries context)
     :instrumented? (:instrumented? context true)}))

(defcommand :where
  {:doc "Shows the selected frame's place in the source."}
  [session _]
  (selected-frame session))

(def ^:private hook-names
  "The C functions through which the runtime enters the debugger."
  #{"on_trap" "on_throw" "on_interrupt" "on_attention" "break_here_code"})

(defn- programs-stack
  "This thread's frames of every kind, without those of the stop that is looking at context."
  [{:keys [depth] :or {depth 0}}]
  (let [frames (framelet.rt.debug/full-stack)
        [inner outer] (split-with #(or (> (:depth %) depth) (and (or (:c %) (:native %)) (= (:depth %) depth)))
                                  frames)
        below-hook (reverse (take-while (comp not hook-names :c) (reverse inner)))]
    (vec (concat (when (some (comp hook-names :c) inner) below-hook) outer))))

(defcommand :bt
  {:usage "[full]" :doc "Lists the frames, innermost first. full adds the library's and C's."}
  [session {:keys [full]}]
  (let [stack {:type :stack :calls (session/calls session) :selected (:selected @session)}]
    (cond
      (not full) stack
      (session/live? session) (assoc stack
                                     :type :full-stack
                                     :frames (programs-stack (first (remove :ended? (:calls stack)))))
      :else (command/refusal "Only a thread that has stopped here has C frames. Try :bt."))))

(defcommand :up
  {:doc "Selects the caller's frame."}
  [session _]
  (select-frame session (inc (:selected @session))))

(defcommand :down
  {:doc "Selects the frame that this one called."}
  [session _]
  (select-frame session (dec (:selected @session))))

(defcommand :frame
  {:usage "N" :doc "Selects a frame by its number in :bt."}
  [session {:keys [n]}]
  (select-frame session n))

(defmethod display/text :locals [{:keys [locals instrumented?]} _]
  (cond
    (seq locals) (display/lines (for [[name value] locals]
                                  (str name " = " (display/summary value))))
    instrumented? "No locals are in scope.\n"
    :else "This frame's code is not instrumented, so it kept no locals. See --debug.\n"))

(defmethod display/text :frame [{:keys [index context]} colour?]
  (display/whereabouts (str "Frame " index) context colour?))

(defn- call-line [index {:keys [place] :as context} selected?]
  (format "%s %2d  %s  %s  %s"
          (if selected? ">" " ")
          index
          (display/function-name context)
          (framelet.rt.debug/place-name place)
          (framelet.rt.debug/place-fragment place)))

(def ^:private most-java-frames 5)

(defn- java-lines [frames most]
  (concat (map #(str "      [Java] " %) (take most frames))
          (when (> (count frames) most) [(str "      [Java] and " (- (count frames) most) " more")])))

(defn- call-lines [index {:keys [java-callees java-callers] :as context} selected? most-of-java]
  (concat (java-lines java-callees most-of-java)
          [(call-line index context selected?)]
          (java-lines java-callers most-of-java)))

(defmethod display/text :stack [{:keys [calls selected]} _]
  (let [start (max 0 (- selected (quot longest-backtrace 2)))
        end (min (count calls) (+ start longest-backtrace))]
    (display/lines
     (concat (when (pos? start) [(str "      " start " frames further in")])
             (mapcat #(call-lines % (calls %) (= % selected) most-java-frames) (range start end))
             (when (< end (count calls))
               [(str "      and " (- (count calls) end) " frames further out")])))))

(def ^:private longest-full-backtrace 1000)

(defmethod display/text :full-stack [{:keys [calls selected frames]} _]
  (let [index-at (zipmap (map :depth calls) (range))
        left-out (- (count frames) longest-full-backtrace)]
    (display/lines
     (concat (for [{:keys [c native depth place] :as frame} (take longest-full-backtrace frames)
                   :let [index (index-at depth)]
                   line (cond
                          ;; Code that a JVM has generated has no names.
                          c (when (not= "??" c) [(str "      [C] " c)])
                          native [(str "      [native] " native)]
                          index (call-lines index (calls index) (= index selected) longest-full-backtrace)
                          :else [(str "      " (display/function-name frame) "  "
                                      (framelet.rt.debug/place-name place))])]
               line)
             (when (pos? left-out) [(str "      and " left-out " frames further out")])))))
