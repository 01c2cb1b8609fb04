(ns clojure.uuid
  "Has no vars: reading and printing #uuid is built in. It is here for programs that require it.")
