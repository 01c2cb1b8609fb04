;; The collection functions that are not builtins: whole-map updates, ranges of sorted collections,
;; vectors of primitives and defstruct.
(in-ns 'clojure.core)

(defn update-vals
  "Gives a map with the keys and metadata of m, and f of each value."
  [m f]
  (let [start (if (instance? clojure.lang.IEditableCollection m) m {})]
    (-> (reduce-kv (fn [result k v] (assoc! result k (f v))) (transient start) m)
        persistent!
        (with-meta (meta m)))))

(defn update-keys
  "Gives a map with the values and metadata of m, each under f of its key. f should keep the keys
  distinct."
  [m f]
  (-> (reduce-kv (fn [result k v] (assoc! result (f k) v)) (transient {}) m)
      persistent!
      (with-meta (meta m))))

(defn- bound-test
  "A predicate that tells whether an entry of the sorted collection passes test against limit."
  [sorted test limit]
  (let [order (.comparator sorted)]
    (fn [entry]
      (test (.compare order (.entryKey sorted entry) limit) 0))))

(defn- entries-from
  "The entries from limit onwards in one direction, without limit's own if that fails test."
  [sorted test limit ascending?]
  (let [entries (.seqFrom sorted limit ascending?)]
    (if (and entries (not ((bound-test sorted test limit) (first entries))))
      (next entries)
      entries)))

(defn- entries-until [entries sorted test limit]
  (take-while (bound-test sorted test limit) entries))

(defn subseq
  "Gives, in order, the entries of a sorted collection whose keys pass a test against a key, or two
  such tests: a lower bound, then an upper one. A test is one of <, <=, > and >=."
  ([sc test key]
   (if (or (= test >) (= test >=))
     (entries-from sc test key true)
     (entries-until (.seq sc true) sc test key)))
  ([sc start-test start-key end-test end-key]
   (when (.seqFrom sc start-key true)
     (entries-until (entries-from sc start-test start-key true) sc end-test end-key))))

(defn rsubseq
  "Like subseq, from the highest key down."
  ([sc test key]
   (if (or (= test <) (= test <=))
     (entries-from sc test key false)
     (entries-until (.seq sc false) sc test key)))
  ([sc start-test start-key end-test end-key]
   (when (.seqFrom sc end-key false)
     (entries-until (entries-from sc end-test end-key false) sc start-test start-key))))

(def ^:private primitive-casts
  '{:int int, :long long, :float float, :double double, :byte byte, :short short, :char char,
    :boolean boolean})

(defn vector-of
  "Makes a vector that casts each item put into it to the type t: :boolean, :char, :byte,
  :short, :int, :long, :float or :double."
  ([t]
   (if-let [cast-name (primitive-casts t)]
     (framelet.rt/converting-vector @(ns-resolve 'clojure.core cast-name))
     (throw (IllegalArgumentException. (str "Unrecognized type " t)))))
  ([t & elements]
   (reduce conj (vector-of t) elements)))

(defmacro defstruct
  "Defines name as the basis that create-struct makes from keys."
  [name & keys]
  `(def ~name (create-struct ~@keys)))
