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

(defn- flag-set [kind modifiers]
  (set (for [[flag bit] (flag-bits kind) :when (pos? (bit-and modifiers bit))] flag)))

(defn- flags-of [kind x]
  (flag-set kind (.getModifiers x)))

(def ^:private primitive-names
  {"Z" "boolean" "B" "byte" "C" "char" "S" "short" "I" "int" "J" "long" "F" "float" "D" "double" "V" "void"})

(defn- descriptor-types
  "The types in a descriptor: those of any parameters, and then that of the result."
  [descriptor]
  (vec (for [[_ brackets letter path] (re-seq #"(\[*)(?:([ZBCSIJFDV])|L([^;]+);)" descriptor)]
         (symbol (str (if letter (primitive-names letter) (.replace path "/" "."))
                      (.repeat "<>" (count brackets)))))))

(defn- describe-from-file [owner [member-name modifiers descriptor exception-names]]
  (let [types (descriptor-types descriptor)
        exceptions (mapv symbol exception-names)]
    (cond
      (not (.startsWith descriptor "("))
      (->Field (symbol member-name) (peek types) owner (flag-set :field modifiers))
      (= "<init>" member-name) (->Constructor owner owner (pop types) exceptions (flag-set :method modifiers))
      (not= "<clinit>" member-name)
      (->Method (symbol member-name) (peek types) owner (pop types) exceptions (flag-set :method modifiers)))))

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
          ;; Libraries reflect as they load, and that is no reason to start a JVM.
          file (framelet.rt/class-file c)
          declared #(framelet.rt/java-members c (str "getDeclared" %))]
      {:bases (not-empty (set (map type-symbol (cond->> (bases c) file (remove #{clojure.lang.IType})))))
       :flags (if file (flag-set :class (:flags file)) (flags-of :class c))
       :members (set (if file
                       (keep (partial describe-from-file (type-symbol c)) (:members file))
                       (map describe (mapcat declared ["Fields" "Methods" "Constructors"]))))})))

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
