;; The functions that builtins hand their commonest calls to, so that native code can inline what they
;; call. vm/exec/delegation.c says which calls. `self` is the closure that was called, which C made.
(in-ns 'clojure.core)

(defmacro ^:private captured [index]
  (list 'framelet.rt/captured 'self index))

;; Reducing

(defn- reduce-vector-from [f result items start]
  (let [end (count items)]
    (loop [index start result result]
      (if (< index end)
        (let [result (f result (nth items index))]
          (if (reduced? result) result (recur (inc index) result)))
        result))))

(defn- reduce-vector
  ([f items]
   (case (count items)
     0 (f)
     1 (nth items 0)
     (unreduced (reduce-vector-from f (nth items 0) items 1))))
  ([f initial items]
   (if (zero? (count items))
     initial
     (unreduced (reduce-vector-from f initial items 0)))))

(defn- reduce-range [f initial numbers]
  (let [step (framelet.rt/range-step numbers)]
    (loop [left (framelet.rt/range-count numbers) n (first numbers) result initial]
      (let [result (f result n)]
        (cond
          (reduced? result) @result
          (> left 1) (recur (dec left) (+ n step) result)
          :else result)))))

(defn- transduce-indexed
  ([xform f items]
   (transduce-indexed xform f (f) items))
  ([xform f initial items]
   (let [step (xform f)]
     (step (reduce step initial items)))))

(defn- into-indexed [to xform items]
  (if (instance? clojure.lang.IEditableCollection to)
    (let [add (fn ([built] (let [coll (persistent! built)] (if-let [m (meta to)] (with-meta coll m) coll)))
                ([built item] (conj! built item)))]
      (transduce-indexed xform add (transient to) items))
    (transduce-indexed xform conj to items)))

(defn- run-indexed [proc items]
  (reduce (fn [_ item] (proc item)) nil items)
  nil)

;; What comp and its kin make. Each captures the arguments that it was given.

(defn- call-comp-of-two [x self]
  ((captured 0) ((captured 1) x)))

(defn- call-comp-of-three [x self]
  ((captured 0) ((captured 1) ((captured 2) x))))

(defn- call-complement [x self]
  (if ((captured 0) x) false true))

(defn- call-fnil
  ([x self] ((captured 0) (if (nil? x) (captured 1) x)))
  ([x y self] ((captured 0) (if (nil? x) (captured 1) x) y)))

(defn- call-juxt-of-two [x self]
  [((captured 0) x) ((captured 1) x)])

(defn- call-juxt-of-three [x self]
  [((captured 0) x) ((captured 1) x) ((captured 2) x)])

(defn- call-partial-of-one
  ([x self] ((captured 0) (captured 1) x))
  ([x y self] ((captured 0) (captured 1) x y)))

(defn- call-partial-of-two [x self]
  ((captured 0) (captured 1) (captured 2) x))

;; The steps of transducers. vm/seqs/reduce.h has the captures of a stage.

(defmacro ^:private pass-on [result item]
  (list '(captured 0) result item))

(defmacro ^:private stage-argument [] '(captured 1))
(defmacro ^:private stage-state [] '(captured 2))

(defmacro ^:private set-stage-state! [state]
  (list 'framelet.rt/set-captured! 'self 2 state))

(defn- next-index [self]
  (let [index (stage-state)]
    (set-stage-state! (inc index))
    index))

(defn- step-map [result item self]
  (pass-on result ((stage-argument) item)))

(defn- step-map-indexed [result item self]
  (pass-on result ((stage-argument) (next-index self) item)))

(defn- step-filter [result item self]
  (if ((stage-argument) item) (pass-on result item) result))

(defn- step-remove [result item self]
  (if ((stage-argument) item) result (pass-on result item)))

(defn- step-keep [result item self]
  (let [kept ((stage-argument) item)]
    (if (nil? kept) result (pass-on result kept))))

(defn- step-keep-indexed [result item self]
  (let [kept ((stage-argument) (next-index self) item)]
    (if (nil? kept) result (pass-on result kept))))

(defn- step-cat [result items self]
  (if (instance? clojure.lang.PersistentVector items)
    (reduce-vector-from (captured 0) result items 0)
    (framelet.rt/reduce-nested (captured 0) result items)))

(defn- step-mapcat [result item self]
  (step-cat result ((stage-argument) item) self))

(defn- step-take [result item self]
  (let [left (stage-state)]
    (if (pos? left)
      (let [left (set-stage-state! (dec left))
            result (pass-on result item)]
        (if (pos? left) result (ensure-reduced result)))
      (ensure-reduced result))))

(defn- step-take-while [result item self]
  (if ((stage-argument) item) (pass-on result item) (reduced result)))

(defn- step-drop [result item self]
  (let [left (stage-state)]
    (if (pos? left)
      (do (set-stage-state! (dec left)) result)
      (pass-on result item))))

;; Its state is the last item; its argument says whether there has been one.
(defn- step-dedupe [result item self]
  (let [repeat? (and (stage-argument) (= (stage-state) item))]
    (framelet.rt/set-captured! self 1 true)
    (set-stage-state! item)
    (if repeat? result (pass-on result item))))

;; Its state is the items that it has not passed on yet.
(defn- step-partition-all [result item self]
  (let [group (set-stage-state! (conj (stage-state) item))]
    (if (= (count group) (stage-argument))
      (do (set-stage-state! [])
          (pass-on result group))
      result)))
