(ns fuzz.races
  "Uses one mutable object from several threads with no lock. The answers may be wrong, as they may
  on the JVM, but the process must live."
  (:require [fuzz.chance :refer [below pick]]
            [fuzz.members :as members]
            [fuzz.trial :as trial]
            [fuzz.values :as values :refer [samples]])
  (:import [java.io BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter ByteArrayInputStream
            ByteArrayOutputStream CharArrayWriter InputStreamReader OutputStreamWriter PushbackInputStream
            PushbackReader StringReader StringWriter]
           [java.util ArrayDeque ArrayList HashMap HashSet LinkedHashMap LinkedList PriorityQueue TreeMap]))

(def ^:private text (.repeat "aé b\n" 300))
(def ^:private table (zipmap (range 100) (range)))

(defn- bytes-in []
  (ByteArrayInputStream. (.getBytes text)))

(def ^:private zipped
  (let [out (ByteArrayOutputStream.)]
    (spit (java.util.zip.GZIPOutputStream. out) text)
    (.toByteArray out)))

(def ^:private shared
  (samples (transient []) (transient (vec (range 1056))) (transient {}) (transient table) (transient #{})
           (chunk-buffer 32) (map inc (range 500)) (sequence (partition-all 2) (range 500))
           (.iterator (eduction (mapcat range) (range 50))) (.iterator (vec (range 500))) (.iterator table)
           (.iterator (map inc (range 500))) (.listIterator (ArrayList. (range 99))) (ArrayList. (range 9))
           (.subList (ArrayList. (range 99)) 3 50) (LinkedList.) (ArrayDeque.) (PriorityQueue.) (HashMap.)
           (.iterator (.entrySet (HashMap. table))) (LinkedHashMap. 4 0.75 true) (TreeMap.) (HashSet.)
           (java.util.concurrent.ConcurrentHashMap.) (java.util.concurrent.ConcurrentLinkedDeque.)
           (StringBuilder.) (StringWriter.) (CharArrayWriter.) (ByteArrayOutputStream.) (bytes-in)
           (StringReader. text) (PushbackReader. (StringReader. text) 4) (BufferedReader. (StringReader. text) 8)
           (clojure.lang.LineNumberingPushbackReader. (StringReader. text)) (InputStreamReader. (bytes-in))
           (InputStreamReader. (bytes-in) "UTF-16") (BufferedInputStream. (bytes-in) 8)
           (PushbackInputStream. (bytes-in) 4) (BufferedWriter. (StringWriter.) 8)
           (OutputStreamWriter. (ByteArrayOutputStream.) "UTF-16") (BufferedOutputStream. (ByteArrayOutputStream.) 8)
           (java.util.zip.GZIPOutputStream. (ByteArrayOutputStream.))
           (java.util.zip.GZIPInputStream. (ByteArrayInputStream. zipped)) (re-matcher #"(a)(x)?|(b)" text)
           (java.security.MessageDigest/getInstance "SHA-256") (java.util.Calendar/getInstance) (java.util.Random. 1)
           (Exception. "e") (clojure.lang.MultiFn. "m" identity :default #'values/hierarchy)))

(def ^:private thread-count 3)
(def ^:private calls-on-one-object 300)

(def ^:private arguments
  (into (samples "" text (byte-array 70) (char-array 70) #"(((.)))") values/ordinary))

(defn- argument []
  (if (zero? (below 2)) (below 70) ((:make (pick arguments)))))

(def ^:private functions
  [(fn [x _] (dorun 40 x)) (fn [x _] (count x)) (fn [x _] (when-not (seq? x) (str x))) get nth conj! disj! dissoc!
   (fn [x _] (pop! x)) (fn [x k] (assoc! x k k)) (fn [x _] (read x)) (fn [x k] (x k))])

(defn- any-call [methods]
  (if (and (seq methods) (pos? (below 3)))
    (let [{:keys [name arity call]} (pick methods), given (vec (repeatedly arity argument))]
      {:name name :call #(call % given)})
    (let [f (pick functions), given (argument)]
      {:name f :call #(f % given)})))

(defn- calls-that-work
  "Some calls that each succeed on a fresh object, with a few of every kind. Few of them close it."
  [make]
  (let [methods (members/instance-methods (class (make)))
        working (remove #(:error (trial/attempt (fn [] ((:call %) (make))))) (repeatedly 1500 #(any-call methods)))]
    (vec (for [[name alike] (group-by :name working)
               {:keys [call]} (take (if (re-find #"close|finish|persistent|clear" (str name)) 1 20) (cycle alike))]
           call))))

(defn- race [{:keys [make]} calls]
  (let [choices (calls-that-work make)
        object (volatile! (make))
        hammer (fn [order]
                 (dotimes [i (* 100 calls)]
                   (when (zero? (rem i calls-on-one-object)) (vreset! object (make)))
                   (trial/attempt #((choices (.nextInt order (count choices))) @object))))]
    (doseq [thread (mapv #(future (hammer (java.util.Random. %))) (repeatedly thread-count #(below 1000000)))]
      (while (not (realized? thread)) (trial/attempt #(deref thread)))
      @thread)))

(defn subjects []
  (into {} (for [sample shared] [(pr-str (:form sample)) (partial race sample)])))
