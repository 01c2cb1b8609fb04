;; Runs a pipeline over one unit, a pass at a time. It supplies the timing, the stopping and the
;; watching, and turns the tree into maps only for those who ask.

(ns framelet.compiler.driver)

(defn built-in? [pass]
  (not (or (:run pass) (:branch pass) (:passes pass))))

(defn nested
  "The pipeline with each run of sub-passes gathered under the pass that they are :part-of."
  [passes]
  (mapcat (fn [run]
            (if-let [whole (:part-of (first run))]
              [{:name whole :passes (map #(dissoc % :part-of) run)}]
              run))
          (partition-by :part-of passes)))

(defn ast
  "The tree at this state of a run. One pass written in Clojure gets just what the last returned."
  [state]
  (or (:ast state) (framelet.rt.compiler/unit-tree (:unit state))))

(defn stage
  "The program at this state of a run: a tree, or once there is code, assembly."
  [state]
  (if (:emitted? state) (framelet.rt.compiler/assembly (:unit state)) (ast state)))

(defn- blaming
  "Calls f for a pass of the user's, whose own code is compiled the ordinary way if it loads any."
  [pass doing f]
  (try
    (with-bindings* {(find-var 'framelet.compiler/*passes*) (framelet.rt.compiler/built-in-passes)} f)
    (catch framelet.lang.Uncaught e
      (let [cause (if (instance? clojure.lang.Compiler$CompilerException e) (ex-cause e) e)]
        (throw (ex-info (str "The pass " (:name pass) " " doing ": " (or (ex-message cause) cause))
                        (assoc (ex-data e) :pass (:name pass))
                        e))))))

(defn- require-tree [state pass]
  (when (or (:emitted? state) (not (:analyzed? state)))
    (throw (ex-info (str "The pass " (:name pass) " must stand between :analyze and :emit")
                    {:pass (:name pass)}))))

(defn- run-built-in [state {:keys [name]}]
  (framelet.rt.compiler/run-pass! (:unit state) name)
  (cond-> (assoc state :ast nil :analyzed? true)
    (= name :emit) (assoc :emitted? true)))

(defn- run-function [state pass]
  (require-tree state pass)
  (let [result (blaming pass "failed" #((:run pass) (ast state)))]
    (blaming pass "returned a malformed tree" #(framelet.rt.compiler/set-unit-tree! (:unit state) result))
    (assoc state :ast result)))

(defn- choose-branch [state pass]
  (require-tree state pass)
  (let [tree (ast state)
        chosen (blaming pass "failed" #((:branch pass) tree))]
    (when-not (and (or (nil? chosen) (sequential? chosen)) (every? (comp keyword? :name) chosen))
      (throw (ex-info (str "The :branch of the pass " (:name pass) " must return a vector of passes")
                      {:pass (:name pass)})))
    (assoc state :ast tree :chosen chosen)))

(defn- timed [state step pass]
  (let [start (System/nanoTime)]
    (update (step state pass) :nanos + (- (System/nanoTime) start))))

(declare run-all)

(defn- run-pass [state path pass]
  (let [path (conj path (:name pass))
        after (cond
                (:run pass) (timed state run-function pass)
                (:branch pass) (let [state (timed state choose-branch pass)]
                                 (run-all state path (:chosen state)))
                (:passes pass) (run-all state path (:passes pass))
                :else (timed state run-built-in pass))]
    (cond-> after
      (= (:name pass) (:to state)) (assoc :stopped? true))))

(defn- run-all [state path passes]
  (reduce (fn [state pass]
            (cond
              (:stopped? state) (reduced state)
              (= [:ast :emit] [(:to state) (:name pass)]) (assoc state :stopped? true)
              :else (let [finish ((:watch state) (conj path (:name pass)) state)
                          after (run-pass state path pass)]
                      (when finish (finish after))
                      after)))
          state
          (nested passes)))

(defn run
  "Takes unit down passes, and gives the last state. It stops after the pass named `to`, or for :ast
  before :emit. Before each pass it calls (watch path state), where path is the names of the passes
  around it and then its own. That may return a function to call with the state afterwards."
  ([unit passes]
   (run unit passes nil))
  ([unit passes {:keys [to watch]}]
   (run-all {:unit unit :nanos 0 :to to :watch (or watch (constantly nil))} [] passes)))
