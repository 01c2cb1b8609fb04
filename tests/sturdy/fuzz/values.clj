(ns fuzz.values
  "The arguments that calls are tried with. A sample is {:form form :make function}, so that each
  call gets a fresh one and a trace can be pasted. No string here names a file, a host or a command."
  (:require [fuzz.liars :as liars])
  (:import [java.io ByteArrayInputStream ByteArrayOutputStream PushbackReader StringReader StringWriter]
           [java.util ArrayList HashMap HashSet TreeMap]))

(defmacro samples [& forms]
  (vec (for [form forms] `{:form '~form :make (fn [] ~form)})))

(defrecord Point [x y])
(deftype Box [content])
(defprotocol Shape (area [shape]))
(def ^:dynamic *scratch* 1)
(def hierarchy (make-hierarchy))

(defn scratch-namespace []
  (create-ns 'fuzz.scratch))

(defn boom [& _]
  (throw (ex-info "boom" {})))

(def ordinary
  (samples 0 1 2 3 1.5 "abc" "1" \a :a 'a true nil [1 2 3] '(1 2 3) {:a 1 :b 2} #{1 2} identity
           (fn [& _] 1) (fn [& xs] (last xs)) (byte-array [1 2 3]) (char-array "abc") (object-array [1 2 3])))

(def numbers
  (samples -1 -2 4 31 32 33 37 64 255 1000 65536 1114112 2147483647 -2147483648 2147483648 4294967297
           4611686018427387904 Long/MAX_VALUE Long/MIN_VALUE (Integer/valueOf -1) (byte 1) (short -1) (float 0.5)
           -0.0 1e308 4.9e-324 ##NaN ##Inf ##-Inf 1/3 0N 100000000000000000000N (biginteger 7) (biginteger 0)
           (biginteger -100000000000000000000N) 0M -1.50M 1e2000000000M 1e-2000000000M))

(def texts
  (samples "" " " "a.b" "-" "%s %d" "%2147483647s" "%.2147483647f" "$1\\" "(" "{0}" "\u0000" "\ud800" "é\ud83d\ude00ß"
           "UTF-16" "SHA-256" "yyyy-MM-dd" "2020-01-31" "1e99999999999" (apply str (repeat 300 "9")) \u0000 \uffff
           :a/b (keyword "") 'a/b (symbol "") '& 'fuzz.scratch #"" #"(a)|(b)*" (re-matcher #"(a)" "aa")
           (doto (re-matcher #"(a)(x)?" "aa") .find) (StringBuilder. "abc")))

(def collections
  (samples false [] () {} #{} [nil] [[1 2] [3 4]] [[]] ["a" "b"] '[a 1] '(fn [a] a) {nil nil} {"a" "b"} '{a b}
           (vec (range 33)) (subvec [1 2 3] 1) (vector-of :int 1 2) (first {:a 1}) (zipmap (range 20) (range))
           (sorted-map 1 2 3 4) (sorted-set 1 2 3) (sorted-set-by (fn [_ _] -1) 1 2) (range 40) (range 0.5 3)
           (repeat 3 :a) (map inc [1 2]) (lazy-seq nil) (lazy-seq 1) (cons 1 (lazy-seq (boom))) (seq "ab")
           (seq [1 2]) (rseq [1 2]) (keys {:a 1}) (seq (int-array 2)) (conj clojure.lang.PersistentQueue/EMPTY 1 2)
           (transient [1 2]) (transient {:a 1}) (transient (zipmap (range 20) (range))) (transient #{1})
           (doto (transient [1]) persistent!) (struct (create-struct :a :b) 1) (create-struct :a)
           (eduction (map inc) [1 2]) (chunk-first (seq [1 2])) (chunk-buffer 2) (->Point 1 2) (Box. 1)
           (with-meta [1] {:type :a :tag 1 :line "x"}) (ArrayList. [1 2 3]) (HashMap. {1 2}) (HashSet. [1 2])
           (TreeMap. {1 2 3 4}) (.iterator [1 2]) (byte-array 0) (int-array [1 2]) (long-array [3 1])
           (double-array 2) (boolean-array 1) (object-array 0) (object-array 2) (into-array ["a" "b"])
           (make-array Long/TYPE 2 2)))

(def others
  (samples boom + (fn [& _] nil) (fn [& _] (reduced 1)) (fn [& _] -1) (map inc) (partition-all 2) (reduced nil)
           (atom 1) (volatile! 1) (ref 1) (agent 1) (delay 1) (doto (promise) (deliver 1)) #'*scratch*
           (scratch-namespace) (clojure.lang.MultiFn. "m" identity :default #'hierarchy) Shape
           (Object.) Object Long Long/TYPE Void/TYPE Comparable Point (class (int-array 0)) (ex-info "e" {:a 1})
           (Exception.) (java.util.Date. 0) (java.util.Date. Long/MAX_VALUE) (java.util.UUID. 1 2)
           (tagged-literal 'a 1) (StringWriter.) (StringReader. "ab\nc") (PushbackReader. (StringReader. "(1) 2"))
           (ByteArrayInputStream. (byte-array 3)) (ByteArrayOutputStream.) java.util.Locale/US
           java.util.concurrent.TimeUnit/NANOSECONDS java.math.RoundingMode/UP (java.math.MathContext. 2)
           (java.math.MathContext. 2147483647) java.nio.charset.StandardCharsets/UTF_8
           (proxy [java.io.Writer] []) (proxy [java.io.Reader] [] (read [& _] 1000000))
           (proxy [java.io.InputStream] [] (read [& _] 1000000)) (proxy [Exception] [] (getMessage [] 1))
           (proxy [Object] [] (toString [] nil) (hashCode [] "a"))))

(def awkward
  (vec (concat numbers numbers texts collections others)))

(def lying
  (vec (for [shape (keys liars/shapes), lie (keys liars/lies)]
         {:form (list 'liars/liar shape lie) :make #(liars/liar shape lie)})))

(def ^:private depth
  "Too deep for any C function that recurses unchecked on the 1 MB stack that the fuzzers run with."
  40000)

(def nest
  (memoize (fn [wrap] (nth (iterate wrap nil) depth))))

(defn in-map [x] {:a x})
(defn in-meta [x] (with-meta [] {:a x}))
(defn in-record [x] (->Point x 1))
(defn in-array [x] (object-array [x]))
(defn in-list [x] (doto (ArrayList.) (.add x)))
(defn in-call [x] (list 'do x))
(defn in-cause [x] (Exception. "e" x))
(defn in-tag [x] (tagged-literal 'a x))
(defn in-view [x] (java.util.Collections/unmodifiableList (or x [])))
(defn in-reader [x] (java.io.BufferedReader. (or x (StringReader. "a")) 1))
(defn in-writer [x] (java.io.PrintWriter. (or x (StringWriter.))))
(defn in-comp [x] (comp (or x identity) identity))
(defn in-eduction [x] (eduction identity x))
(defn in-optional [x] (java.util.Optional/ofNullable x))
(defn in-reversal [x] (.thenComparing (or x (java.util.Comparator/naturalOrder)) compare))

(def deep
  (samples (nest vector) (nest list) (nest in-map) (nest in-meta) (nest in-record) (nest in-array) (nest in-list)
           (nest in-call) (nest in-cause) (nest in-tag) (nest in-view) (nest in-reader) (nest in-writer)
           (nest in-comp) (nest in-eduction) (nest in-optional) (nest in-reversal) (nest atom) (nest reduced)
           (.repeat "(" depth) (.repeat "[" depth)
           (let [items (ArrayList.)] (doto items (.add items)))
           (let [table (HashMap.)] (doto table (.put 1 table)))
           (let [array (object-array 1)] (doto array (aset 0 array)))))
