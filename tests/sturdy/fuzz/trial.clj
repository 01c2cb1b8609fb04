(ns fuzz.trial
  "Makes one call with chosen arguments, and then uses its result as a program would."
  (:require [fuzz.chance :refer [below one-in? pick]]
            [fuzz.values :as values]))


(def ^:private few-steps 400)
(def many-steps 5000)
(def ^:private report *out*)
(def ^:private calls-begun (volatile! 0))

(defn announce
  "Writes a line of the trace, whose last lines tell what crashed."
  [& words]
  (doto report (.write (apply prn-str words)) (.flush)))

(defn interrupt-waits!
  "Starts a thread that interrupts this one whenever a call has lasted a while."
  []
  (let [caller (Thread/currentThread)]
    (doto (Thread. #(loop [seen nil]
                      (Thread/sleep 4)
                      (when (= seen @calls-begun) (.interrupt caller))
                      (recur @calls-begun)))
      (.setDaemon true)
      (.start))))

(defn attempt
  "Gives {:value v} or {:error e}. Endless work is cut short."
  ([f] (attempt f few-steps))
  ([f steps]
   (vswap! calls-begun inc)
   (Thread/interrupted)
   (try {:value (framelet.rt/call-with-step-limit steps f)}
        (catch Throwable e {:error e}))))

(def ^:private uses
  [pr-str str hash #(.hashCode %) count #(dorun 50 %) #(= % [1 2 3]) #(= {:a 1} %) #(conj % [1 2]) #(nth % 1)
   #(reduce (fn [_ x] x) nil %) meta #(% 1) #(into [] % [1 2 3]) #(framelet.rt/inert-str % 20 8)])

(defn- shortened [value]
  (if (and (seq? value) (:value (attempt #(nthnext value 1000))))
    (take 1000 value)
    value))

(defn use-result [{:keys [value error]}]
  (cond error (when (one-in? 40) (attempt #(framelet.rt.debug/error-advice error)))
        (not (or (nil? value) (boolean? value)))
        (dotimes [_ 2]
          (let [index (below (count uses)), value (shortened value)]
            (announce 'use index)
            (attempt #((uses index) value))))))

(defn any-sample []
  (let [roll (below 100)]
    (pick (cond (< roll 45) values/ordinary
                (< roll 87) values/awkward
                (< roll 99) values/lying
                :else values/deep))))

(def sample-of
  (into {} (map (juxt #(pr-str (:form %)) identity)) (concat values/ordinary values/awkward values/lying values/deep)))

(def ^:private accepted
  "For each callee and count, some arguments that it took. Most calls vary one of these, so as to get
  past the checks of the other arguments."
  (atom {}))

(defn forget-accepted! []
  (reset! accepted {}))

(defn- choose-arguments [callee arity choose]
  (let [known (@accepted [callee arity])]
    (if (and known (pos? arity) (not (one-in? 4)))
      (assoc (pick known) (below arity) (choose))
      (vec (repeatedly arity choose)))))

(defn try-call
  "Calls f on a vector of arguments from choose. callee names f in a trace."
  [callee arity f choose]
  (let [samples (choose-arguments callee arity choose)
        _ (apply announce callee (map :form samples))
        arguments (mapv #((:make %)) samples)
        outcome (attempt #(f arguments))]
    (when-not (:error outcome)
      (swap! accepted update [callee arity] (fnil conj []) samples))
    (use-result outcome)
    outcome))
