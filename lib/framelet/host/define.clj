(ns ^:no-doc framelet.host.define
  "How the library writes a host class in Clojure.

  The table in vm/object/class_loading.c leads from a class's name to the namespace that defines
  it. That namespace must spell its own classes' names as strings, since they do not exist yet while
  it loads. The namespace is also loaded when a class that is written in C lacks a member, which it
  may then add.")

(defn- members-of-kind [kind members]
  (into {}
        (for [[member-name & tail] members
              :when (= kind (or (some #{:static :field} (keys (meta member-name))) :method))]
          [(str member-name) (if (= kind :field) `(fn [] ~@tail) `(fn ~@tail))])))

(defmacro defhost
  "Defines the class with this name, a string. A supertype is a class or its name: an interface,
  another class defined so, or an abstract class that has no state. A member is one of

  (name [this arg ...] body ...)        a method, with several arities as for fn
  (^:static name [arg ...] body ...)    a static method, or for the name `new` the constructor
  (^:field name value)                  a static field

  A method or static method called name= is what set! calls for the field of that name."
  [class-name supertypes & members]
  `(framelet.rt/define-host-class ~class-name
                                  ~supertypes
                                  ~(members-of-kind :method members)
                                  ~(members-of-kind :static members)
                                  ~(members-of-kind :field members)))

(defmacro extend-host
  "Gives an existing host class more members, written as for defhost."
  [host-class & members]
  `(framelet.rt/extend-host-class ~host-class
                                  ~(members-of-kind :method members)
                                  ~(members-of-kind :static members)
                                  ~(members-of-kind :field members)))

(defn make [class-name state]
  (framelet.rt/host-instance class-name state))

(defn state [instance]
  (.-state instance))

(defn change!
  "Swaps the state of an instance, which is an atom. Gives nil, as a setter does."
  [instance f & args]
  (apply swap! (state instance) f args)
  nil)

(defn is-a? [class-name x]
  (framelet.rt/has-class-named? class-name x))

(def constant
  "The one instance of an enum class that has this name for its state."
  (memoize make))

(defn constant-named [class-name names text]
  (when-not (some #{text} names)
    (throw (IllegalArgumentException. (str "No enum constant " class-name "." text))))
  (constant class-name text))

(defmacro defenum
  "Defines an enum class with the constants that the symbols name."
  [class-name interfaces & symbols]
  (let [names (mapv str symbols)]
    `(defhost ~class-name (conj ~interfaces Enum)
       (~'name [this#] (state this#))
       (~'toString [this#] (state this#))
       (~'ordinal [this#] (.indexOf ~names (state this#)))
       (~'compareTo [this# other#] (- (.ordinal this#) (.ordinal other#)))
       (~(with-meta 'values {:static true}) [] (into-array (map #(constant ~class-name %) ~names)))
       (~(with-meta 'valueOf {:static true}) [text#] (constant-named ~class-name ~names text#))
       ~@(for [constant-name symbols]
           (list (with-meta constant-name {:field true})
                 `(constant ~class-name ~(str constant-name)))))))

(defn as-fn
  "Gives target, or if that is only an instance of a functional interface, a function that calls its
  method, or its method for primitives. A keyword or a set may stand for such an instance, but lacks
  the method."
  [target method]
  (if (ifn? target)
    target
    (let [own (condp instance? target
                java.util.function.IntUnaryOperator "applyAsInt"
                java.util.function.IntBinaryOperator "applyAsInt"
                java.util.function.LongUnaryOperator "applyAsLong"
                java.util.function.LongBinaryOperator "applyAsLong"
                method)]
      (partial (framelet.rt.host/method-named own) target))))

(defn beyond
  "Says that the class ends here, with words for what was asked. Where the program has called a
  member of java.time, java.text, java.net or java.security, a JDK's then takes the call over."
  [& words]
  (throw (UnsupportedOperationException. (str (apply str words) " needs a JDK (17 or later)"))))

(defn in-java
  "Calls a method of Java's own class, on what Java gets for x. The result stays Java's."
  [x method & args]
  (apply (framelet.rt/java-member nil method true) x args))

(defn made-in-java
  "The same for a static member, or for the constructor, which is called new."
  [class-name member & args]
  (apply (framelet.rt/java-member class-name member true) args))

(defn check-us-english
  "The built-in formats know only US English. nil is the default locale."
  [locale]
  (let [tag (str (or locale (java.util.Locale/getDefault)))]
    (when-not (#{"en" "en_US"} tag)
      (beyond "Formatting for the locale \"" tag "\""))))
