(ns ^:no-doc framelet.host.lang.class-loader
  "Class loaders and the rest of reflection. There is one classpath, so every loader of Clojure's is
  alike: it finds the resources on it, and the classes that exist already. A URLClassLoader is a JDK's."
  (:require [framelet.host.lang.thread-builder]
            [clojure.string :as str]
            [framelet.host.define :refer [constant defhost extend-host in-java made-in-java make]])
  (:import [clojure.lang Reflector]
           [java.io File]
           [java.lang.reflect AccessibleObject Constructor Field Method Modifier]
           [java.net URI URL]
           [java.util Collections]))

(def ^:private jar-of-own-source
  "Programs take Clojure's own sources to be in a jar, so one is made for each that they look for."
  (memoize (fn [path]
             (when-let [text (framelet.rt.host/resource-text path)]
               (let [jar (doto (File/createTempFile "framelet" ".jar") .deleteOnExit)
                     ;; Naming the classes would load them whenever a resource is looked for.
                     open #(Reflector/invokeConstructor (Class/forName %1) (object-array [%2]))]
                 (with-open [out (open "java.util.zip.ZipOutputStream" (java.io.FileOutputStream. jar))]
                   (.putNextEntry out (open "java.util.zip.ZipEntry" path))
                   (.write out (.getBytes text "UTF-8")))
                 [jar])))))

(defn- resource-urls
  "The URL of each file on the classpath that has this relative path."
  [path]
  (for [holder (or (seq (framelet.rt.host/resource-holders path))
                   (when (re-matches #"clojure/[\w/]+\.clj" path)
                     (jar-of-own-source path)))
        :let [home (.getCanonicalFile holder)]]
    (if (.isDirectory holder)
      (.toURL (.toURI (File. home path)))
      (URL. (str "jar:" (.toURI home) "!" (.getRawPath (URI. nil nil (str "/" path) nil)))))))

(defn- open-resource [path]
  (some-> (first (resource-urls path)) .openStream))

(defn- system-loader []
  (constant "clojure.lang.DynamicClassLoader" "app"))

(def ^:private has-java-loaders?
  "Once a program has made a URLClassLoader, the JVM keeps track of each thread's loader."
  (atom false))

(defn- platform-loader []
  (constant "java.lang.ClassLoader$Platform" nil))

(defhost "java.lang.ClassLoader" []
  (^:static getPlatformClassLoader [] (platform-loader))
  (^:static new [& _parent] (make "java.lang.ClassLoader" "app"))
  (^:static getSystemClassLoader [] (system-loader))
  (^:static getSystemResource [path] (first (resource-urls path)))
  (^:static getSystemResources [path] (Collections/enumeration (vec (resource-urls path))))
  (^:static getSystemResourceAsStream [path] (open-resource path))
  (getName [_] "app")
  (getParent [_] (platform-loader))
  (loadClass [_ class-name] (Class/forName class-name))
  (getResource [_ path] (first (resource-urls path)))
  (getResources [_ path] (Collections/enumeration (vec (resource-urls path))))
  (getResourceAsStream [_ path] (open-resource path)))

;; A program takes this one as the parent of a loader that is to see nothing of the classpath.
(defhost "java.lang.ClassLoader$Platform" ["java.lang.ClassLoader"]
  (getName [_] "platform")
  (getParent [_] nil)
  (getResource [_ _path] nil)
  (getResources [_ _path] (Collections/enumeration []))
  (getResourceAsStream [_ _path] nil))

(defhost "java.net.URLClassLoader" ["java.lang.ClassLoader" java.io.Closeable]
  (^:static new [& args]
   (reset! has-java-loaders? true)
   (apply made-in-java "java.net.URLClassLoader" "new" args))
  (getURLs [_]
    (into-array URL
                (for [path (str/split (System/getProperty "java.class.path") #":")]
                  (.toURL (.toURI (.getCanonicalFile (File. path)))))))
  (close [_] nil))

(defhost "clojure.lang.DynamicClassLoader" ["java.net.URLClassLoader"]
  (^:static new [& _parent] (make "clojure.lang.DynamicClassLoader" "app"))
  (addURL [_ url] (framelet.rt.host/add-to-classpath! [(str (File. (.toURI url)))])))

(extend-host Thread
  (getContextClassLoader [this]
    (let [loader (when @has-java-loaders? (in-java this "getContextClassLoader"))]
      (if (instance? (Class/forName "java.net.URLClassLoader") loader) loader (system-loader))))
  (setContextClassLoader [this loader]
    (when @has-java-loaders?
      (in-java this "setContextClassLoader" loader)))
  (isVirtual [_] false))

(defn- path-beside [c path]
  (if (str/starts-with? path "/")
    (subs path 1)
    (str (str/replace (.getPackageName c) "." "/") "/" path)))

(defn- member-named [members member-name parameter-types]
  (first (filter #(and (= member-name (.getName %))
                       (or (instance? Field %)
                           (.isVarArgs %)
                           (= (count parameter-types) (.getParameterCount %))))
                 members)))

(defn- find-method [c methods method-name parameter-types]
  (or (member-named methods method-name parameter-types)
      (throw (NoSuchMethodException. (str (.getName c) "." method-name)))))

(defn- find-field [fields field-name]
  (or (member-named fields field-name nil)
      (throw (NoSuchFieldException. field-name))))

(defn- enum? [c]
  (= Enum (.getSuperclass c)))

(extend-host Class
  (getClassLoader [_] (system-loader))
  (getResource [this path] (first (resource-urls (path-beside this path))))
  (getResourceAsStream [this path] (open-resource (path-beside this path)))
  (getMethod [this method-name & [types]] (find-method this (.getMethods this) method-name types))
  (getDeclaredMethod [this method-name & [types]]
    (find-method this (.getDeclaredMethods this) method-name types))
  (getConstructor [this & [types]] (find-method this (.getConstructors this) (.getName this) types))
  (getDeclaredConstructor [this & [types]] (.getConstructor this types))
  (getField [this field-name] (find-field (.getFields this) field-name))
  (getDeclaredField [this field-name] (find-field (.getDeclaredFields this) field-name))
  (isEnum [this] (enum? this))
  (getEnumConstants [this] (when (enum? this) (Reflector/invokeStaticMethod this "values" nil)))
  (isAnnotation [_] false)
  (isAnonymousClass [_] false)
  (isSynthetic [_] false)
  (getAnnotations [_] (object-array 0))
  (asSubclass [this parent]
    (if (.isAssignableFrom parent this) this (throw (ClassCastException. (str this))))))

(extend-host AccessibleObject
  (setAccessible [_ _flag] nil)
  (trySetAccessible [_] true)
  (isAccessible [_] true)
  (isSynthetic [_] false))

(extend-host Method
  (isBridge [_] false)
  (getExceptionTypes [_] (make-array Class 0)))

(extend-host Constructor
  (getExceptionTypes [_] (make-array Class 0)))

(extend-host Modifier
  (^:static isPrivate [flags] (bit-test flags 1))
  (^:static isProtected [flags] (bit-test flags 2))
  (^:static isFinal [flags] (bit-test flags 4))
  (^:static isVolatile [flags] (bit-test flags 6))
  (^:static isTransient [flags] (bit-test flags 7))
  (^:static isInterface [flags] (bit-test flags 9)))
