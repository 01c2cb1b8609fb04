;; Values through a context file and back, in one process. tests/formats/contexts/ has what needs two.

(ns context-files-test
  (:require [clojure.debug :as debug]
            [clojure.test :refer [are deftest is testing]]))

(defn round-trip [value]
  (let [file (java.io.File/createTempFile "value" ".ctx")]
    (try
      (debug/save-context {:lexical-frames [{'value value}]} file)
      (get (debug/locals (debug/load-context file)) 'value)
      (finally (.delete file)))))

(defrecord Point [x y])

(def hashed (atom 0))

(deftype Key [n]
  Object
  (hashCode [_] (swap! hashed inc) (hash n))
  (equals [_ other] (and (instance? Key other) (= n (.-n other)))))

;;; Random values

(defn- pick [random choices]
  (nth choices (.nextInt random (count choices))))

(defn- random-string [random]
  (apply str (repeatedly (.nextInt random 6) #(char (.nextInt random (pick random [128 65536]))))))

(defn- random-scalar [random]
  (let [n (.nextLong random)]
    ((pick random
           [(constantly nil) #(.nextBoolean random) #(.nextInt random 100) (constantly n)
            #(pick random [Long/MIN_VALUE Long/MAX_VALUE 0.0 -0.0 ##Inf Double/MIN_VALUE])
            #(* (.nextGaussian random) (Math/pow 10 (- (.nextInt random 600) 300)))
            #(float (.nextFloat random)) #(unchecked-int n) #(unchecked-short n) #(unchecked-byte n)
            #(*' n n n) #(bigint n) #(biginteger n) #(/ n 7) #(.movePointLeft (bigdec n) 5)
            #(char (.nextInt random 65536)) #(random-string random)
            #(keyword (pick random [nil "a"]) (random-string random))
            #(symbol (pick random [nil "a"]) (random-string random))
            #(java.util.UUID. n (.nextLong random)) #(java.util.Date. (rem n 1000000000000))
            #(pick random [String Point #'inc #'hashed inc])]))))

(defn- random-value
  "made holds the collections so far, some of which come again."
  [random made depth]
  (if (or (zero? depth) (zero? (.nextInt random 4)))
    (if (and (seq @made) (zero? (.nextInt random 8))) (pick random @made) (random-scalar random))
    (let [size (if (and (= depth 1) (zero? (.nextInt random 12))) 100 (.nextInt random 5))
          items (vec (repeatedly size #(random-value random made (dec depth))))
          numbered (zipmap (range) items)
          value ((pick random
                       [(constantly items) #(apply list items) #(set items) #(zipmap items items)
                        #(apply hash-map (interleave items items)) #(into (sorted-map-by >) numbered)
                        #(into (sorted-set) (keys numbered)) #(cons 1 items) #(map identity items)
                        #(doall (filter some? items)) #(into clojure.lang.PersistentQueue/EMPTY items)
                        #(subvec (conj items 1 2) 1) #(rest items) #(range size)
                        #(assoc (->Point (first items) (second items)) :more items)
                        #(repeat 2 items) #(vals numbered) #(into (vector-of :int) (keys numbered))]))
          value (if (and value (zero? (.nextInt random 4)))
                  (with-meta value {:note (random-value random made (dec depth))})
                  value)]
      (swap! made conj value)
      value)))

(defn- same?
  "Whether two values agree in class, metadata and order throughout, and b shares what a shares."
  [twins a b]
  (cond
    (not (coll? a)) (and (= (class a) (class b)) (= (pr-str a) (pr-str b)) (= a b))
    (.containsKey twins a) (identical? (.get twins a) b)
    :else (do (.put twins a b)
              (and (= (class a) (class b))
                   (= (count a) (count b))
                   (same? twins (meta a) (meta b))
                   (every? true? (map #(same? twins %1 %2) a b))))))

(deftest random-values-come-back-the-same
  (doseq [seed (range 30)
          :let [random (java.util.Random. seed)
                made (atom [])
                values (vec (repeatedly 20 #(random-value random made 4)))
                copy (round-trip values)]]
    (is (= values copy) (str "seed " seed))
    (is (true? (same? (java.util.IdentityHashMap.) values copy)) (str "seed " seed))))

(deftest random-histories-come-back-the-same
  (doseq [seed (range 10)
          :let [random (java.util.Random. seed)
                some-key #(pick random [(.nextInt random 400) "Aa" "BB" nil])]
          [start change] [[(vec (range 90))
                           #(case (.nextInt random 4)
                              0 (pop %)
                              1 (assoc % (.nextInt random (count %)) (some-key))
                              (conj % (some-key)))]
                          [(zipmap (range 200) (range))
                           #(if (.nextBoolean random) (assoc % (some-key) (some-key)) (dissoc % (some-key)))]
                          [(set (range 200)) #((pick random [conj disj]) % (some-key))]]
          :let [history (cond-> (vec (take 150 (iterate change start))) (odd? seed) rseq)]]
    (is (= history (round-trip history)) (str "seed " seed))))

;;; Shapes

(deftest versions-of-a-collection-take-little-room
  (doseq [history [(reductions conj [] (range 5000))
                   (reductions #(assoc %1 %2 %2) {} (range 5000))
                   (reductions conj () (range 5000))]
          :let [file (java.io.File/createTempFile "history" ".ctx")]]
    (debug/save-context {:lexical-frames [{'history (vec history)}]} file)
    (is (< (.length file) 100000))
    (.delete file)))

(deftest depth-and-length-take-no-stack
  (let [n 100000
        depth (fn [inner x] (count (take-while some? (iterate inner x))))]
    (are [wrap inner] (= n (depth inner (round-trip (nth (iterate wrap nil) n))))
      vector first
      (partial hash-map :k) :k
      (partial cons 1) next
      atom deref
      constantly #(%)
      #(with-meta [] {:k %}) (comp :k meta))
    (is (= (range n) (round-trip (doall (take n (iterate inc 0))))))))

(deftest cycles-and-sharing-are-kept
  (let [cell (volatile! nil)
        array (object-array 1)
        list (java.util.ArrayList.)
        ones (promise)]
    (vreset! cell #{[cell]})
    (aset array 0 array)
    (.add list list)
    (deliver ones (lazy-seq (cons 1 @ones)))
    (second @ones)
    (let [[cell array list ones] (round-trip [cell array list @ones])]
      (is (contains? @cell [cell]))
      (is (identical? array (aget array 0)))
      (is (identical? list (.get list 0)))
      (is (identical? ones (rest ones))))))

(deftest opening-hashes-and-compares-nothing-of-the-programs
  (let [order (fn [a b] (swap! hashed inc) (compare b a))
        value [(hash-map (Key. 1) :one [(Key. 2)] :two) #{(Key. 3)} (sorted-set-by order 1 2 3)]
        before @hashed
        [m s sorted] (round-trip value)]
    (is (= before @hashed))
    (is (= [2 1] [(count m) (count s)]))
    (is (= [:one :two (Key. 3)] [(m (Key. 1)) (m [(Key. 2)]) (s (Key. 3))]))
    (is (= (map class value) (map class [m s sorted])))
    (is (= [4 3 2 1] (seq (conj sorted 4))))))

(deftest lazy-seqs-stay-unrealised
  (let [xs (map (fn [n] (swap! hashed inc) n) (list 1 2 3))
        _ (first xs)
        before @hashed
        copy (round-trip xs)]
    (is (= before @hashed))
    (is (not (realized? (rest copy))))
    (is (= [1 2 3] copy))
    (is (= (+ before 2) @hashed))))

(deftest references-keep-their-state
  (let [[a r agent* v ready waiting failed p f]
        (round-trip [(doto (atom 1 :validator pos? :meta {:m 1}) (add-watch :w (fn [& _] (swap! hashed inc))))
                     (ref 2) (agent 3) (volatile! 4) (doto (delay 5) deref) (delay (+ 3 3))
                     (doto (delay (/ 1 0)) (as-> d (try @d (catch Exception _))))
                     (promise) (doto (future 7) deref)])
        before @hashed]
    (is (= [1 2 3 4 5 7 {:m 1}] [@a @r @agent* @v @ready @f (meta a)]))
    (is (= [false 6] [(realized? waiting) @waiting]))
    (is (thrown? ArithmeticException @failed))
    (is (thrown? IllegalStateException (reset! a -1)))
    (is (= [2 (inc before)] [(swap! a inc) @hashed]))
    (is (= 3 (dosync (alter r inc))))
    (is (= 8 @(doto p (deliver 8))))))

(deftest exceptions-keep-their-details
  (let [error (doto (ex-info "outer" {:k 1} (try (/ 1 0) (catch Exception e e)))
                (.addSuppressed (Error. "also")))]
    (is (= (Throwable->map error) (Throwable->map (round-trip error))))
    (is (= ["also"] (map ex-message (.getSuppressed (round-trip error)))))))

(deftest host-objects-travel
  (doseq [value [(java.io.File. "a/b") (java.net.URI. "mailto:a@b") (java.sql.Timestamp. 1234567)
                 (java.time.Instant/ofEpochMilli 5) (java.time.LocalDate/of 2020 2 29)
                 (java.time.Duration/ofSeconds 90) (java.time.ZoneId/of "UTC")
                 (.toPath (java.io.File. "a/b")) java.util.Locale/US java.math.RoundingMode/UP
                 (java.math.MathContext. 5) java.nio.charset.StandardCharsets/UTF_8
                 (java.util.HashMap. {:a [1]}) (java.util.TreeSet. [3 1 2]) (java.util.ArrayList. [1 nil])
                 (java.util.concurrent.ConcurrentHashMap. {:a 1})
                 (tagged-literal 'a [1]) (struct (create-struct :a :b) 1) (first {:a 1})]]
    (is (= [(class value) value] ((juxt class identity) (round-trip value)))))
  (doseq [value [(StringBuilder. "ab") #"(?i)a+" (java.util.concurrent.atomic.AtomicLong. 4)
                 (java.util.concurrent.atomic.AtomicReference. [1])]]
    (is (= [(class value) (str value)] ((juxt class str) (round-trip value)))))
  (doseq [array [(long-array [1 -2]) (byte-array [1 -2]) (double-array [0.5]) (char-array "ab")
                 (boolean-array [true false]) (into-array ["a" "b"]) (make-array Long/TYPE 0)]]
    (is (= [(class array) (seq array)] ((juxt class seq) (round-trip array))))))

(deftest what-cannot-travel-is-labelled
  (let [{:keys [out thread kept]} (round-trip {:out *out* :thread (Thread/currentThread) :kept 1})]
    (is (= 1 kept))
    (is (= "#<placeholder java.lang.Thread>" (pr-str thread) (pr-str (round-trip thread))))
    (is (thrown-with-msg? IllegalStateException #"Writer" (out)))))

(deftest opening-leaves-this-process-its-own-definitions
  (let [file (java.io.File/createTempFile "live" ".ctx")]
    (intern 'context-files-test 'changing :old)
    (debug/save-context {:lexical-frames [{'v (resolve 'context-files-test/changing)}]} file)
    (intern 'context-files-test 'changing :new)
    (testing "a var with a value keeps it"
      (is (= :new @(get (debug/locals (debug/load-context file)) 'v))))
    (.delete file)))
