(ns ^:no-doc framelet.host.lang.machine
  "What scripts ask about the machine and the process through InetAddress and ManagementFactory."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [constant defhost]]))

(defn- host-name []
  (str/trim (slurp "/proc/sys/kernel/hostname")))

(defhost "java.net.InetAddress" []
  (^:static getLocalHost [] (constant "java.net.InetAddress" nil))
  (getHostName [_] (host-name)))

(defhost "java.lang.management.RuntimeMXBean" []
  (getPid [_] (.pid (java.lang.ProcessHandle/current)))
  (getName [this] (str (.getPid this) "@" (host-name))))

(defhost "java.lang.management.ManagementFactory" []
  (^:static getRuntimeMXBean [] (constant "java.lang.management.RuntimeMXBean" nil)))
