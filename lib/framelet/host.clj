(ns framelet.host
  "Lists the members of classes. With a JDK, those of a Java class are the JDK's, with their types."
  (:require [clojure.string :as str])
  (:import (java.lang.reflect Constructor Field Method Modifier)))

(defn- static? [member]
  (Modifier/isStatic (.getModifiers member)))

(defn- parameters
  "For each argument that a method or constructor takes, its type, or _ if it has none."
  [member]
  (cond
    (instance? Field member) nil
    (framelet.rt/foreign? member) (map #(.getSimpleName %) (.getParameterTypes member))
    :else (concat (repeat (.getParameterCount member) "_") (when (.isVarArgs member) ["..."]))))

(defn- result-hint [member]
  (when (framelet.rt/foreign? member)
    (when-let [c (condp instance? member Method (.getReturnType member) Field (.getType member) nil)]
      (when-not (= Void/TYPE c)
        (str "^" (.getSimpleName c) " ")))))

(defn describe
  "Gives the form that uses a java.lang.reflect member, as a string: (File. String),
  ^String File/separator, ^String (.getName this) or (.-field this)."
  [member]
  (let [owner (.getSimpleName (.getDeclaringClass member))
        call (fn [& head] (str "(" (str/join " " (concat head (parameters member))) ")"))]
    (str (result-hint member)
         (cond
           (instance? Constructor member) (call (str owner "."))
           (and (static? member) (instance? Field member)) (str owner "/" (.getName member))
           (static? member) (call (str owner "/" (.getName member)))
           (instance? Field member) (call (str ".-" (.getName member)) "this")
           :else (call (str "." (.getName member)) "this")))))

(defn- members
  "The members of a class: its constructors, what is static, and then the rest, each by name."
  [c]
  (sort-by (fn [member]
             [(not (instance? Constructor member)) (not (static? member)) (.getName member)
              (count (parameters member)) (str/join " " (parameters member))])
           (mapcat #(framelet.rt/java-members c %) ["getConstructors" "getFields" "getMethods"])))

(defn show
  "Prints the members of a class, or of the class of any other value, with the class that each
  inherited one comes from. Given a string or a regex, prints only the members that match it."
  ([x] (show x ""))
  ([x pattern]
   (let [c (if (class? x) x (class x))
         matches? (fn [text]
                    (if (string? pattern)
                      (str/includes? (str/lower-case text) (str/lower-case pattern))
                      (re-find pattern text)))]
     (when-not c
       (throw (IllegalArgumentException. "nil has no class to show")))
     (println (str c))
     (doseq [member (members c)
             :let [text (describe member)
                   owner (.getDeclaringClass member)]
             :when (matches? text)]
       (println (if (= owner c)
                  (str "  " text)
                  (format "  %-40s ; %s" text (.getName owner))))))))
