(ns clojure.reflect
  "Describes classes and their members as data. A JDK supplies those of Java's classes. Any other
  member has no declared types, so its parameters and its result are reported as java.lang.Object.")

(defprotocol Reflector
  "A source of descriptions of types."
  (do-reflect [reflector typeref] "Gives a map of the type's :bases, :flags and :members."))

(defprotocol TypeReference
  "A class, or a symbol that names one."
  (typename [o] "Gives the name of the type, as Java source writes it."))

(extend-protocol TypeReference
  clojure.lang.Symbol
  (typename [sym] (.replace (str sym) "<>" "[]"))
  Class
  (typename [c] (.getTypeName c)))

(defrecord Constructor [name declaring-class parameter-types exception-types flags])
(defrecord Method [name return-type declaring-class parameter-types exception-types flags])
(defrecord Field [name type declaring-class flags])

(defn- type-symbol [c]
  (symbol (.replace (typename c) "[]" "<>")))

(def ^:private flag-bits
  "The access flags of a class file. Some bits mean one thing for a method and another for a field."
  (let [shared {:public 0x1 :private 0x2 :protected 0x4 :static 0x8 :final 0x10 :synthetic 0x1000}]
    {:class (assoc shared :interface 0x200 :abstract 0x400 :annotation 0x2000 :enum 0x4000)
     :field (assoc shared :volatile 0x40 :transient 0x80 :enum 0x4000)
     :method (assoc shared :synchronized 0x20 :bridge 0x40 :varargs 0x80 :native 0x100
                    :abstract 0x400 :strict 0x800)}))

(defn- flags-of [kind x]
  (let [modifiers (.getModifiers x)]
    (set (for [[flag bit] (flag-bits kind) :when (pos? (bit-and modifiers bit))] flag))))

(defn- describe [member]
  (let [member-name (symbol (.getName member))
        owner (type-symbol (.getDeclaringClass member))
        parameters #(mapv type-symbol (.getParameterTypes member))
        exceptions #(mapv type-symbol (.getExceptionTypes member))]
    (condp instance? member
      java.lang.reflect.Field
      (->Field member-name (type-symbol (.getType member)) owner (flags-of :field member))
      java.lang.reflect.Method
      (->Method member-name (type-symbol (.getReturnType member)) owner (parameters) (exceptions)
                (flags-of :method member))
      (->Constructor member-name owner (parameters) (exceptions) (flags-of :method member)))))

(deftype JavaReflector [classloader]
  Reflector
  (do-reflect [_ typeref]
    (let [c (if (class? typeref) typeref (Class/forName (typename typeref) false nil))
          declared #(framelet.rt/java-members c (str "getDeclared" %))]
      {:bases (not-empty (set (map type-symbol (bases c))))
       :flags (flags-of :class c)
       :members (set (map describe (mapcat declared ["Fields" "Methods" "Constructors"])))})))

(defn- ancestors-of
  "A map from the name of each type above the described one to its own description."
  [reflector description]
  (into {} (for [base (:bases description)
                 :let [above (do-reflect reflector base)]
                 entry (assoc (ancestors-of reflector above) base above)]
             entry)))

(defn type-reflect
  "Gives a map of a type's :bases, :flags and :members. With the option :ancestors true, it also
  has the names of all the types above it as :ancestors, and their members among its own."
  [typeref & options]
  (let [{:keys [ancestors reflector]} (apply hash-map options)
        reflector (or reflector (JavaReflector. nil))
        description (do-reflect reflector typeref)]
    (if ancestors
      (let [above (ancestors-of reflector description)]
        (-> description
            (assoc :ancestors (set (keys above)))
            (update :members into (mapcat :members (vals above)))))
      description)))

(defn reflect
  "Like type-reflect, for a class or for the class of any other value."
  [obj & options]
  (apply type-reflect (if (class? obj) obj (class obj)) options))
