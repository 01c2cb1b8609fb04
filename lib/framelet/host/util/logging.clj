(ns ^:no-doc framelet.host.util.logging
  "The loggers and levels of java.util.logging, as Java sets them up by default: one handler, which
  writes what is at INFO or above to System/err. They serve only where there is no JDK."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond constant defhost state]])
  (:import [java.text MessageFormat SimpleDateFormat]
           [java.util Date]))

(def ^:private severities
  {"OFF" Integer/MAX_VALUE "SEVERE" 1000 "WARNING" 900 "INFO" 800 "CONFIG" 700 "FINE" 500
   "FINER" 400 "FINEST" 300 "ALL" Integer/MIN_VALUE})

(defn- level [level-name]
  (when (parse-long level-name)
    (beyond "A level that is given as a number"))
  (when-not (severities level-name)
    (throw (IllegalArgumentException. (str "Bad level \"" level-name "\""))))
  (constant "java.util.logging.Level" level-name))

(defhost "java.util.logging.Level" [java.io.Serializable]
  (^:static parse [level-name] (level level-name))
  (getName [this] (state this))
  (intValue [this] (severities (state this)))
  (toString [this] (state this)))

(framelet.rt/extend-host-class "java.util.logging.Level" {} {}
                               (into {} (for [level-name (keys severities)]
                                          [level-name #(level level-name)])))

(def ^:private levels
  "The level that each logger's name was given. The root's name is empty."
  (atom {"" (level "INFO")}))

(def ^:private configuring-properties
  ["java.util.logging.config.file" "java.util.logging.config.class" "java.util.logging.manager"
   "java.util.logging.SimpleFormatter.format"])

(defn- logger [logger-name]
  (doseq [property configuring-properties
          :when (System/getProperty property)]
    (beyond "Logging with the property " property))
  (constant "java.util.logging.Logger" logger-name))

(defn- parent-name [logger-name]
  (when (seq logger-name)
    (subs logger-name 0 (or (str/last-index-of logger-name ".") 0))))

(defn- loggable? [this message-level]
  (let [threshold (some @levels (take-while some? (iterate parent-name (state this))))]
    (and (not= threshold (level "OFF"))
         (>= (.intValue message-level) (.intValue (or threshold (level "INFO")))))))

(defn- message-text [message detail]
  (cond
    (not (string? message)) (str (some-> message .get))
    (or (nil? detail) (instance? Throwable detail)) message
    :else (MessageFormat/format message (if (.isArray (class detail)) detail [detail]))))

(defn- log [this message-level message detail]
  (when (and (loggable? this message-level) (>= (.intValue message-level) (severities "INFO")))
    (.println System/err (str (.format (SimpleDateFormat. "MMM dd, yyyy h:mm:ss a") (Date.)) " "
                              (state this) "\n" message-level ": " (message-text message detail)))
    (when (instance? Throwable detail)
      (.printStackTrace detail))))

(defhost "java.util.logging.Logger" []
  (^:static getLogger [logger-name] (logger logger-name))
  (^:static getGlobal [] (logger "global"))
  (getName [this] (state this))
  (getParent [this] (some-> (parent-name (state this)) logger))
  (getLevel [this] (@levels (state this)))
  (setLevel [this new-level] (swap! levels assoc (state this) new-level) nil)
  (isLoggable [this message-level] (loggable? this message-level))
  (log [this message-level message & [detail]] (log this message-level message detail))
  (severe [this message] (log this (level "SEVERE") message nil))
  (warning [this message] (log this (level "WARNING") message nil))
  (info [this message] (log this (level "INFO") message nil))
  (config [this message] (log this (level "CONFIG") message nil))
  (fine [this message] (log this (level "FINE") message nil))
  (finer [this message] (log this (level "FINER") message nil))
  (finest [this message] (log this (level "FINEST") message nil)))
