(ns clojure.reflect
  "Describes classes and their members as data. Members here have no declared types, so every
  parameter, field and result is reported as a java.lang.Object."
  (:import [java.lang.reflect Modifier]))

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

(defn- flags-of [modifiers]
  (cond-> #{:public}
    (Modifier/isStatic modifiers) (conj :static)
    (Modifier/isAbstract modifiers) (conj :abstract :interface)))

(defn- describe [member]
  (let [member-name (symbol (.getName member))
        owner (type-symbol (.getDeclaringClass member))
        flags (flags-of (.getModifiers member))
        parameters #(mapv type-symbol (.getParameterTypes member))]
    (condp instance? member
      java.lang.reflect.Field (->Field member-name 'java.lang.Object owner flags)
      java.lang.reflect.Method (->Method member-name 'java.lang.Object owner (parameters) [] flags)
      (->Constructor member-name owner (parameters) [] flags))))

(deftype JavaReflector [classloader]
  Reflector
  (do-reflect [_ typeref]
    (let [c (if (class? typeref) typeref (Class/forName (typename typeref)))]
      {:bases (not-empty (set (map type-symbol (bases c))))
       :flags (flags-of (.getModifiers c))
       :members (set (map describe (concat (.getDeclaredFields c)
                                           (.getDeclaredMethods c)
                                           (.getDeclaredConstructors c))))})))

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
