;; Finding out what a host class offers here, which may be less than on the JVM.
(ns framelet.host
  "Lists the members of classes."
  (:require [clojure.string :as str])
  (:import (java.lang.reflect Constructor Field Modifier)))

(defn- static? [member]
  (Modifier/isStatic (.getModifiers member)))

(defn- parameters
  "One placeholder for each argument that a method or constructor takes."
  [member]
  (when-not (instance? Field member)
    (concat (repeat (.getParameterCount member) "_") (when (.isVarArgs member) ["..."]))))

(defn describe
  "Gives the form that uses a java.lang.reflect member, as a string: (File. _), File/separator,
  (File/createTempFile _ _), (.getName this) or (.-field this)."
  [member]
  (let [owner (.getSimpleName (.getDeclaringClass member))
        call (fn [& head] (str "(" (str/join " " (concat head (parameters member))) ")"))]
    (cond
      (instance? Constructor member) (call (str owner "."))
      (and (static? member) (instance? Field member)) (str owner "/" (.getName member))
      (static? member) (call (str owner "/" (.getName member)))
      (instance? Field member) (call (str ".-" (.getName member)) "this")
      :else (call (str "." (.getName member)) "this"))))

(defn- members
  "The members of a class: its constructors, what is static, and then the rest, each by name."
  [c]
  (sort-by (fn [member]
             [(not (instance? Constructor member)) (not (static? member)) (.getName member)
              (count (parameters member))])
           (concat (.getConstructors c) (.getFields c) (.getMethods c))))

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
