;; Dynamic binding and redefinition, and the dynamic vars that belong to no other part.
(in-ns 'clojure.core)

(defn- var-map-form
  "The form of a map from the var of each name in bindings to its value."
  [macro-name bindings]
  (check-bindings macro-name bindings)
  (cons `hash-map (mapcat (fn [[name value]] [(list 'var name) value]) (partition 2 bindings))))

(defn- bound-body-form [map-form body]
  `(let* []
     (push-thread-bindings ~map-form)
     (try ~@body (finally (pop-thread-bindings)))))

(defmacro binding
  "Evaluates the body with each dynamic var given a new value in this thread. All the values are
  evaluated before any var is bound."
  [bindings & body]
  (bound-body-form (var-map-form "binding" bindings) body))

(defmacro with-bindings
  "Like binding, given a map from var to value."
  [binding-map & body]
  (bound-body-form binding-map [(cons 'do body)]))

(defn with-bindings*
  "Calls f on args with each var of the map bound to its value in this thread."
  [binding-map f & args]
  (with-bindings binding-map (apply f args)))

(defn bound-fn*
  "Gives a function that calls f with the thread bindings that are in force now, from any thread."
  [f]
  (let [bindings (get-thread-bindings)]
    (fn [& args] (with-bindings bindings (apply f args)))))

(defmacro bound-fn
  "Like fn, but the function runs with the thread bindings that were in force where it was made."
  [& fntail]
  `(bound-fn* (fn ~@fntail)))

(defmacro with-local-vars
  "Evaluates the body with each name bound to a fresh var that holds the value after it. Use var-get
  and var-set on them."
  [name-vals-vec & body]
  (check-bindings "with-local-vars" name-vals-vec)
  `(let [~@(interleave (take-nth 2 name-vals-vec) (repeat '(framelet.rt/local-var)))]
     (with-bindings (hash-map ~@name-vals-vec) ~@body)))

(defn with-redefs-fn
  "Calls func with the root of each var of the map replaced by its value, for all threads, and puts
  the old roots back afterwards."
  [binding-map func]
  (let [vars (keys binding-map)
        old-roots (mapv framelet.rt/saved-root vars)]
    (try
      (mapv framelet.rt/restore-root! vars (vals binding-map))
      (func)
      (finally
        (mapv framelet.rt/restore-root! vars old-roots)))))

(defmacro with-redefs
  "Evaluates the body with the root of each named var replaced, for all threads, and puts the old
  roots back afterwards. It is meant for tests."
  [bindings & body]
  `(with-redefs-fn ~(var-map-form "with-redefs" bindings) (fn [] ~@body)))

(defn test
  "Calls the function under :test in the metadata of the var v. Gives :ok, or :no-test if there is
  none."
  [v]
  (if-let [check (:test (meta v))]
    (do (check) :ok)
    :no-test))

(def ^:dynamic *1 "At a REPL, the latest value." nil)
(def ^:dynamic *2 "At a REPL, the value before *1." nil)
(def ^:dynamic *3 "At a REPL, the value before *2." nil)
(def ^:dynamic *e "At a REPL, the latest exception that nothing caught." nil)
(def ^:dynamic *repl* "True while a REPL is evaluating." false)

(def ^:dynamic *command-line-args*
  "A seq of the arguments that follow the script's name, or nil if there are none."
  nil)

(def ^:dynamic *clojure-version*
  "The version of Clojure that this runtime follows, as :major, :minor, :incremental and :qualifier."
  {:major 1 :minor 12 :incremental 5 :qualifier nil})

(defn clojure-version
  "Gives *clojure-version* as a string."
  []
  (let [{:keys [major minor incremental qualifier interim]} *clojure-version*]
    (str major "." minor
         (when incremental (str "." incremental))
         (when (seq qualifier) (str "-" qualifier))
         (when interim "-SNAPSHOT"))))

;;; Settings of the JVM's compiler. Programs may bind and set them, to no effect.

(def ^:dynamic *warn-on-reflection* "Has no effect: no call here uses reflection." false)
(def ^:dynamic *unchecked-math* "Asks that integer arithmetic wrap around instead of throwing." false)
(def ^:dynamic *compile-files* "Always false: no class files are written here." false)
(def ^:dynamic *compile-path* "Has no effect: no class files are written here." nil)
(def ^:dynamic *compiler-options* "Has no effect: it holds options of the JVM's compiler." nil)
(def ^:dynamic *source-path* "The JVM's name for the file being compiled; see *file*." "NO_SOURCE_FILE")
(def ^:dynamic *allow-unresolved-vars* "Has no effect: an unknown name is always an error." false)
(def ^:dynamic *use-context-classloader* "Has no effect: there are no class loaders here." true)
(def ^:dynamic *fn-loader* "Has no effect: there are no class loaders here." nil)
