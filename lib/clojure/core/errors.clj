;; Exceptions as data, and the parts of core that can only say that they need a JVM.
(in-ns 'clojure.core)

(defn StackTraceElement->vec
  "Gives a StackTraceElement as [class method file line]."
  [o]
  [(symbol (.getClassName o)) (symbol (.getMethodName o)) (.getFileName o) (.getLineNumber o)])

(defn- cause-chain
  "A vector of the exception and its causes, outermost first. It stops where they form a loop."
  [exception]
  (loop [chain [exception]]
    (let [cause (ex-cause (peek chain))]
      (if (and cause (not (some (fn [seen] (identical? seen cause)) chain)))
        (recur (conj chain cause))
        chain))))

(defn- assoc-present [m k value]
  (if (nil? value) m (assoc m k value)))

(defn- exception-summary [exception]
  (-> {:type (symbol (.getName (class exception)))}
      (assoc-present :message (.getLocalizedMessage exception))
      (assoc-present :data (ex-data exception))
      (assoc-present :at (some-> (first (.getStackTrace exception)) StackTraceElement->vec))))

(defn Throwable->map
  "Gives an exception as data. :via describes it and each of its causes by :type, :message, :data
  and :at. :cause, :data and :trace are the message, data and stack of the innermost cause. :phase
  is there for an error of reading, expansion or compilation."
  [o]
  (let [chain (cause-chain o)
        root (peek chain)]
    (-> {:via (mapv exception-summary chain)
         :trace (mapv StackTraceElement->vec (.getStackTrace root))}
        (assoc-present :cause (.getLocalizedMessage root))
        (assoc-present :data (ex-data root))
        (assoc-present :phase (:clojure.error/phase (ex-data o))))))

(defn- needs-jvm [feature]
  (throw (new UnsupportedOperationException
              (str feature " needs a JVM, and framelet runs without one"))))

(defmacro gen-class
  "Does nothing, as on the JVM when it is not writing class files."
  [& options]
  nil)

(defn compile
  "Throws: writing class files needs a JVM."
  [lib]
  (needs-jvm "compile"))

(defn add-classpath
  "Throws: class loaders need a JVM. Pass -cp on the command line instead."
  [url]
  (needs-jvm "add-classpath"))
