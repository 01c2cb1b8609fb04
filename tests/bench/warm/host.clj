;; One small piece of work for each of many of the JDK's classes that framelet has built in.
(require '[clojure.java.io :as io] '[clojure.string :as str])
(import '[java.io BufferedReader ByteArrayInputStream ByteArrayOutputStream DataInputStream
          DataOutputStream PushbackReader StringReader StringWriter]
        '[java.time Duration Instant LocalDate LocalDateTime]
        '[java.util ArrayDeque ArrayList Arrays BitSet Collections HashMap HashSet LinkedHashMap
          LinkedList Optional PriorityQueue Random StringJoiner TreeMap UUID]
        '[java.util.concurrent ConcurrentHashMap LinkedBlockingQueue]
        '[java.util.concurrent.atomic AtomicLong])

(def nums (mapv #(mod (* % 7919) 100003) (range 20000)))
(def words (mapv #(str "w" (Long/toString % 36)) nums))
(def ^String text (str/join "\n" words))
(def ^"[B" data (.getBytes text "UTF-8"))

(defmacro sum [[i n] form]
  `(loop [~i 0 total# 0]
     (if (< ~i ~n) (recur (inc ~i) (unchecked-add total# (long ~form))) total#)))

[["array-list" #(let [l (ArrayList.)] (dotimes [i 50000] (.add l i)) (sum [i 50000] (.get l i)))]
 ["linked-list" #(let [l (LinkedList.)] (dotimes [i 20000] (.addFirst l i)) (sum [_ 20000] (.removeLast l)))]
 ["array-deque" #(let [q (ArrayDeque.)] (dotimes [i 50000] (.addLast q i)) (sum [_ 50000] (.pollFirst q)))]
 ["priority-queue" #(let [q (PriorityQueue.)] (run! (fn [n] (.add q n)) nums) (sum [_ 20000] (.poll q)))]
 ["hash-set" #(let [s (HashSet.)] (run! (fn [n] (.add s n)) nums) (.size s))]
 ["linked-hash-map" #(let [m (LinkedHashMap.)] (run! (fn [w] (.put m w w)) words) (count (vals m)))]
 ["tree-map" #(let [m (TreeMap.)] (run! (fn [n] (.put m n n)) nums) (sum [i 20000] (.floorKey m i)))]
 ["concurrent-map" #(let [m (ConcurrentHashMap.)] (run! (fn [w] (.putIfAbsent m w 1)) words) (.size m))]
 ["blocking-queue" #(let [q (LinkedBlockingQueue.)] (sum [i 20000] (do (.put q i) (.take q))))]
 ["iterator" #(let [it (.iterator ^Iterable nums)] (sum [_ 20000] (when (.hasNext it) (.next it))))]
 ["collections-sort" #(let [l (ArrayList. ^java.util.List nums)] (Collections/sort l) (.get l 5))]
 ["bit-set" #(let [b (BitSet.)] (run! (fn [n] (.set b (int n))) nums) (.cardinality b))]
 ["atomic" #(let [a (AtomicLong.)] (sum [_ 50000] (.incrementAndGet a)))]
 ["thread-local" #(let [t (ThreadLocal.)] (sum [i 50000] (do (.set t i) (.get t))))]
 ["optional" #(sum [i 20000] (.orElse (Optional/of i) 0))]
 ["random" #(let [r (Random. 1)] (sum [_ 50000] (.nextInt r 100)))]
 ["uuid" #(sum [_ 5000] (count (str (UUID/randomUUID))))]
 ["arrays-sort" #(let [a (long-array nums)] (Arrays/sort a) (aget a 5))]
 ["array-copy" #(let [a (byte-array 64)] (sum [i 20000] (do (System/arraycopy data i a 0 64) (aget a 3))))]
 ["sieve" #(let [a (boolean-array 100000)]
             (doseq [i (range 2 317) j (range (* i i) 100000 i)] (aset a j true))
             (count (filter false? a)))]
 ["character" #(sum [i 50000] (if (Character/isLetterOrDigit (.charAt text i)) 1 0))]
 ["index-of" #(loop [at 0 n 0] (let [i (.indexOf text "\n" (int at))] (if (neg? i) n (recur (inc i) (inc n)))))]
 ["string-compare" #(sum [i 19999] (.compareTo ^String (words i) (words (inc i))))]
 ["string-split" #(alength (.split text "\n"))]
 ["string-bytes" #(sum [_ 10] (count (String. (.getBytes text "UTF-8") "UTF-8")))]
 ["string-joiner" #(let [j (StringJoiner. ",")] (run! (fn [^String w] (.add j w)) words) (.length j))]
 ["parse-int" #(sum [i 20000] (Integer/parseInt (Integer/toHexString i) 16))]
 ["long-bits" #(sum [i 50000] (+ (Long/bitCount i) (Long/numberOfLeadingZeros i) (Math/floorMod i 7)))]
 ["matcher" #(let [m (re-matcher #"w(\d)" text)] (loop [n 0] (if (.find m) (recur (+ n (.start m))) n)))]
 ["read-chars" #(let [r (PushbackReader. (StringReader. text))] (sum [_ 50000] (.read r)))]
 ["line-seq" #(count (line-seq (BufferedReader. (StringReader. text))))]
 ["string-writer" #(let [w (StringWriter.)] (run! (fn [^String s] (.write w s) (.write w 10)) words) (count (str w)))]
 ["byte-streams" #(let [in (ByteArrayInputStream. data) out (ByteArrayOutputStream.)]
                    (dotimes [_ 50000] (.write out (.read in)))
                    (.size out))]
 ["data-streams" #(let [out (ByteArrayOutputStream.) d (DataOutputStream. out)]
                    (dotimes [i 5000] (.writeInt d i) (.writeLong d i) (.writeDouble d 0.5))
                    (let [in (DataInputStream. (ByteArrayInputStream. (.toByteArray out)))]
                      (sum [_ 5000] (+ (.readInt in) (.readLong in) (.readDouble in)))))]
 ["gzip" #(let [out (ByteArrayOutputStream.)]
            (with-open [z (java.util.zip.GZIPOutputStream. out)] (.write z data))
            (count (slurp (java.util.zip.GZIPInputStream. (io/input-stream (.toByteArray out))))))]
 ["digest" #(sum [i 2000] (aget (.digest (java.security.MessageDigest/getInstance "SHA-256")
                                         (.getBytes ^String (words i))) 0))]
 ["url-encode" #(sum [i 2000] (count (java.net.URLDecoder/decode
                                      (java.net.URLEncoder/encode (str "a b&c=" i) "UTF-8") "UTF-8")))]
 ["file-path" #(sum [i 2000] (count (.getName (io/file "a" "b" (words i)))))]
 ["nio-path" #(sum [i 2000] (.getNameCount (.normalize (.resolve (.toPath (io/file "a/../b")) ^String (words i)))))]
 ["local-date" #(let [d (LocalDate/of 2020 1 1)] (sum [i 3000] (.getDayOfMonth (.plusDays d i))))]
 ["date-parse" #(sum [_ 1000] (.getYear (LocalDate/parse "2024-02-29")))]
 ["instant" #(sum [i 1000] (.toEpochMilli (Instant/parse (str (Instant/ofEpochSecond (* i 99999))))))]
 ["duration" #(let [t (LocalDateTime/of 2020 1 1 0 0)] (sum [i 2000] (.toMinutes (Duration/between t (.plusHours t i)))))]
 ["date-format" #(let [f (doto (java.text.SimpleDateFormat. "yyyy-MM-dd HH:mm")
                           (.setTimeZone (java.util.TimeZone/getTimeZone "UTC")))]
                   (sum [i 1000] (hash (.format f (java.util.Date. (* i 99999999))))))]
 ["print-inst" #(sum [i 1000] (inst-ms (read-string (pr-str (java.util.Date. (* i 99999999))))))]
 ["decimal-format" #(let [f (java.text.DecimalFormat. "#,##0.00")] (sum [i 2000] (count (.format f (* i 1.37)))))]
 ["big-decimal-scale" #(sum [i 5000] (.setScale (.divide (bigdec i) 7M 8 java.math.RoundingMode/HALF_UP)
                                                 2 java.math.RoundingMode/HALF_EVEN))]
 ["stream" #(.count (.filter (.stream ^java.util.List nums) (reify java.util.function.Predicate (test [_ n] (odd? n)))))]
 ["proxy" #(let [p (proxy [Object] [] (toString [] "p"))] (sum [_ 20000] (count (str p))))]]
