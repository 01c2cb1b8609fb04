(ns babashka.process.pprint
  "Requiring this has clojure.pprint show a process as a map, without waiting for its end."
  (:require [babashka.process]
            [clojure.pprint :as pprint]))

(defmethod pprint/simple-dispatch babashka.process.Process [process]
  (pprint/simple-dispatch (into {} process)))
