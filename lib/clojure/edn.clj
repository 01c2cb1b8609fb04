(ns clojure.edn
  "Reads EDN, the notation for data. Unlike clojure.core/read it never runs code, so it is safe for
  text from anywhere."
  (:refer-clojure :exclude [read read-string]))

(defn read
  "Reads the next value from a PushbackReader, by default *in*. opts may have

  :eof      the value to give at the end of the input, which is otherwise an error
  :readers  a map from tag to function, tried before default-data-readers
  :default  a function of a tag and a value, for tags that have no reader"
  ([] (read *in*))
  ([stream] (read {} stream))
  ([opts stream] (framelet.rt.host/read-edn opts stream)))

(defn read-string
  "Reads the first value of the string s. opts are as for read; without them, an s that is nil or
  holds no value gives nil."
  ([s] (read-string {:eof nil} s))
  ([opts s]
   (when s
     (framelet.rt.host/read-edn-string opts s))))
