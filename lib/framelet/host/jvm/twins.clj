(ns ^:no-doc framelet.host.jvm.twins
  "How the classes that both framelet and a JDK have cross between them. host/jvm/ asks once for
  each class. A row is a map of

    :to         makes Java's object from ours. Given a vector instead, ours goes as a peer, and those
                are the arguments for the constructor of its abstract superclass.
    :from       makes ours from Java's, or gives nil if Java's is to be used as it is
    :take-back  ours is only lent: this copies into it what a call has changed in Java's
    :keeper     with that, a function of ours, for as long as both copies may be in use. It gives a
                function that copies one's changes to the other, and the number of bytes to compare.
    :moves?     ours becomes Java's for good, so that both sides see each change
    :if-needed? ours goes as a peer, unless Java wants that very class

  A class with no row goes as a peer, and comes as a wrapper. Each group of rows has a function of
  its own, since to load one loads the classes that it names."
  (:require [framelet.host.define :refer [in-java state]])
  (:import [java.io File]
           [java.nio ByteOrder]))

(defn- java
  "A static method or field of Java's class, or its constructor, as a function."
  [class-name member]
  (framelet.rt/java-member class-name member true))

(defn- made-of
  "A function of one of our objects that passes its parts to a member of Java's class."
  [class-name member parts]
  (let [make (java class-name member)]
    (fn [x] (apply make (parts x)))))

(defn- by-text [class-name member from-text]
  {:to (comp (java class-name member) str) :from (comp from-text str)})

(defn- by-parts
  "The same getters serve on both sides."
  [class-name member parts make]
  {:to (made-of class-name member parts) :from #(apply make (parts %))})

(defn- moving [to]
  {:to to :moves? true})

(defn- lent
  "The part of a row for a class that is only lent. snapshot and restore! serve on both sides."
  [snapshot restore! size]
  {:take-back (fn [own twin] (restore! own (snapshot twin)))
   :keeper (fn [own]
             (let [in-step (atom (snapshot own))]
               [(fn [sends? twin]
                  (let [now (snapshot (if sends? own twin))]
                    (when (not= now (first (reset-vals! in-step now)))
                      (restore! (if sends? twin own) now)
                      true)))
                (size own)]))})

(defn- or-nil
  "For values that ours cannot always hold."
  [row]
  (update row :from (fn [from] #(try (from %) (catch Exception _ nil)))))

(defn- constant-row [c class-name]
  {:to #((java class-name (if (instance? Enum %) (.name %) (str %))))
   :from #(framelet.rt.host/built-in-constant c (if (instance? Enum %) (.name %) (str %)))})

;;; java.lang and java.math

(defn- thread-in-java [thread]
  (let [[task known] (framelet.rt.host/thread-parts thread)]
    (cond
      known known
      (not= Thread$State/NEW (.getState thread))
      (throw (UnsupportedOperationException.
              "A thread that framelet has started can be handed to Java only once it has used Java"))
      :else (doto ((java "java.lang.Thread" "new") task (.getName thread))
              (.setDaemon (.isDaemon thread))
              (.setPriority (.getPriority thread))
              (.setUncaughtExceptionHandler (let [handler (.getUncaughtExceptionHandler thread)]
                                              (when-not (instance? framelet.lang.UsualHandler handler) handler)))))))

(defn can-move?
  "A running thread has its own counterpart already."
  [x]
  (or (not (instance? Thread x)) (= Thread$State/NEW (.getState x))))

(defn- language-row [class-name]
  (case class-name
    "java.math.BigDecimal" (by-text class-name "new" #(BigDecimal. %))
    "java.math.BigInteger" (by-parts class-name "new" #(list (.toByteArray %)) #(BigInteger. %))
    "java.math.MathContext" (by-parts class-name "new" (juxt #(.getPrecision %) #(.getRoundingMode %))
                                      #(java.math.MathContext. %1 %2))
    "java.lang.StackTraceElement"
    (by-parts class-name "new"
              (juxt #(.getClassName %) #(.getMethodName %) #(.getFileName %) #(.getLineNumber %))
              #(StackTraceElement. %1 %2 %3 %4))
    ("java.lang.StringBuilder" "java.lang.StringBuffer") (moving (comp (java class-name "new") str))
    "java.lang.Thread" (moving thread-in-java)
    "java.lang.ClassLoader$Platform" {:to (fn [_] ((java "java.lang.ClassLoader" "getPlatformClassLoader")))}
    ("java.lang.ClassLoader" "clojure.lang.DynamicClassLoader")
    {:to (fn [_] ((java "java.lang.ClassLoader" "getSystemClassLoader")))}
    "java.lang.Runtime" {:to (fn [_] ((java class-name "getRuntime")))}
    "java.lang.ProcessHandle" {:to #(.get ((java class-name "of") (.pid %)))}
    "java.lang.management.RuntimeMXBean"
    {:to (fn [_] ((java "java.lang.management.ManagementFactory" "getRuntimeMXBean")))}
    nil))

;;; java.util

(defn- date-row [class-name make]
  (merge (by-parts class-name "new" #(list (.getTime %)) make)
         (lent #(.getTime %)
               (fn [date time] (when (not= time (.getTime date)) (.setTime date time)))
               (constantly 0))))

(defn- timestamp-row [class-name]
  (let [make (java class-name "new")
        snapshot (juxt #(.getTime %) #(.getNanos %))]
    (assoc (lent snapshot
                 (fn [stamp [time nanos :as wanted]]
                   (when (not= wanted (snapshot stamp))
                     (doto stamp (.setTime time) (.setNanos nanos))))
                 (constantly 0))
           :to #(doto (make (.getTime %)) (.setNanos (.getNanos %)))
           :from #(doto (java.sql.Timestamp. (.getTime %)) (.setNanos (.getNanos %))))))

(defn- locale-parts [locale]
  [(.getLanguage locale) (.getCountry locale) (.getVariant locale)])

(defn- own-locale [locale]
  (let [own (apply #(java.util.Locale. %1 %2 %3) (locale-parts locale))]
    (when (= (str own) (str locale)) own)))

(defn- own-time-zone [zone]
  (let [own (java.util.TimeZone/getTimeZone (.getID zone))]
    (when (and (= (.getID own) (.getID zone)) (= (.getRawOffset own) (.getRawOffset zone))) own)))

(defn- future-in-java
  "Each of the two completes the other. Java's code reads the fields of any that it is given."
  [own]
  (let [twin ((java "java.util.concurrent.CompletableFuture" "new"))
        completing (fn [other]
                     (fn [value failure]
                       (if failure (.completeExceptionally other failure) (.complete other value))))]
    (.whenComplete own (completing twin))
    (.whenComplete twin (completing own))
    twin))

(defn- utility-row [class-name]
  (case class-name
    "java.util.Date" (date-row class-name #(java.util.Date. %))
    "java.sql.Date" (date-row class-name #(java.sql.Date. %))
    "java.sql.Timestamp" (timestamp-row class-name)
    "java.util.UUID" (by-parts class-name "new"
                               (juxt #(.getMostSignificantBits %) #(.getLeastSignificantBits %))
                               #(java.util.UUID. %1 %2))
    "java.util.Locale" {:to (made-of class-name "new" locale-parts) :from own-locale}
    "java.util.Optional" (by-parts class-name "ofNullable" #(list (.orElse % nil))
                                   #(java.util.Optional/ofNullable %))
    "java.util.regex.Pattern" (or-nil (by-parts class-name "compile" (juxt #(.pattern %) #(.flags %))
                                                #(java.util.regex.Pattern/compile %1 %2)))
    "sun.util.calendar.ZoneInfo" {:to (comp (java "java.util.TimeZone" "getTimeZone") #(.getID %))
                                  :from own-time-zone}
    "java.util.GregorianCalendar"
    (moving #(doto ((java class-name "new") (.getTimeZone %))
               (.setTimeInMillis (.getTimeInMillis %))))
    "java.util.Properties" (moving #(doto ((java class-name "new")) (.putAll (into {} %))))
    "java.util.BitSet" (moving (fn [own]
                                 (let [twin ((java class-name "new"))]
                                   (loop [index (.nextSetBit own 0)]
                                     (when-not (neg? index)
                                       (.set twin (int index))
                                       (recur (.nextSetBit own (inc index)))))
                                   twin)))
    ("java.util.concurrent.atomic.AtomicLong" "java.util.concurrent.atomic.AtomicInteger"
     "java.util.concurrent.atomic.AtomicBoolean" "java.util.concurrent.atomic.AtomicReference")
    (moving (made-of class-name "new" #(list (.get %))))
    "java.util.concurrent.ThreadLocalRandom" {:to (fn [_] ((java class-name "current")))}
    "java.util.concurrent.CompletableFuture" {:to future-in-java}
    "java.util.concurrent.ForkJoinPool" {:to (fn [_] ((java class-name "commonPool")))}
    nil))

;;; Files, addresses, bytes and keys

(defn- buffer-in-java [buffer]
  (let [[array offset direct?] (framelet.rt.host/byte-buffer-parts buffer)
        size (.capacity buffer)
        bytes (java.util.Arrays/copyOfRange array (int offset) (int (+ offset size)))
        twin (if direct?
               (doto ((java "java.nio.ByteBuffer" "allocateDirect") size) (.put bytes))
               ((java "java.nio.ByteBuffer" "wrap") bytes))]
    (doto (if (.isReadOnly buffer) (.asReadOnlyBuffer twin) twin)
      (.limit (.limit buffer))
      (.position (.position buffer))
      (.order (.order buffer)))))

(defn- buffer-snapshot [buffer]
  {:limit (.limit buffer)
   :position (.position buffer)
   :order (.order buffer)
   :contents (when-not (.isReadOnly buffer)
               (let [bytes (byte-array (.capacity buffer))]
                 (.get (.clear (.duplicate buffer)) bytes)
                 (java.nio.ByteBuffer/wrap bytes)))})

(defn- restore-buffer! [buffer {:keys [limit position order contents]}]
  (when contents
    (.put (.clear (.duplicate buffer)) (.array contents)))
  (doto buffer (.limit limit) (.position position) (.order order)))

(defn- io-row [class-name]
  (case class-name
    "java.io.File" (by-text class-name "new" #(File. %))
    "sun.nio.fs.UnixPath" {:to #(in-java (File. (str %)) "toPath") :from #(.toPath (File. (str %)))}
    ("java.nio.HeapByteBuffer" "java.nio.HeapByteBufferR" "java.nio.DirectByteBuffer"
     "java.nio.DirectByteBufferR")
    (assoc (lent buffer-snapshot restore-buffer! #(.capacity %)) :to buffer-in-java)
    ("java.io.FileInputStream" "java.io.FileOutputStream" "java.io.RandomAccessFile")
    (assoc (moving (partial (requiring-resolve 'framelet.host.jvm.files/file-in-java) class-name))
           :if-needed? true)
    "java.nio.ByteOrder" (constant-row ByteOrder class-name)
    "java.nio.charset.Charset" {:to (comp (java class-name "forName") #(.name %))}
    "java.nio.file.FileSystem" {:to (fn [_] ((java "java.nio.file.FileSystems" "getDefault")))}
    "java.nio.file.attribute.FileTime"
    (by-parts class-name "from" #(list (.toInstant %)) #(java.nio.file.attribute.FileTime/from %))
    "java.nio.file.attribute.PermissionsAttribute"
    {:to (made-of "java.nio.file.attribute.PosixFilePermissions" "asFileAttribute" #(list (.value %)))}
    "java.security.SecureRandom" (moving (fn [_] ((java class-name "new"))))
    "java.security.MessageDigest" {:to #(vector (.getAlgorithm %))}
    "javax.crypto.spec.SecretKeySpec"
    {:to (made-of class-name "new" (juxt #(.getEncoded %) #(.getAlgorithm %)))}
    nil))

(defn- has-usual-handler?
  "A URL of another protocol, or one that was given a handler, can be opened only by Java."
  [url]
  (and (re-find #"^(?:https?|file|jar:file):" (str url))
       (.startsWith (.getName (class (:handler (framelet.rt/java-fields url)))) "sun.net.www.")))

(defn- network-row [class-name]
  (case class-name
    "java.net.URI" (or-nil (by-text class-name "new" #(java.net.URI. %)))
    "java.net.URL" (or-nil {:to (comp (java class-name "new") str)
                            :from #(when (has-usual-handler? %) (java.net.URL. (str %)))})
    "java.net.InetAddress" {:to (fn [_] ((java class-name "getLocalHost")))}
    ("java.net.URLConnection" "java.net.JarURLConnection")
    (moving #(in-java (.getURL %) "openConnection"))
    nil))

;;; java.time

(defn- time-row [class-name]
  (let [parts (fn [member make & getters] (or-nil (by-parts class-name member (apply juxt getters) make)))]
    (case class-name
      "java.time.Instant" (parts "ofEpochSecond" #(java.time.Instant/ofEpochSecond %1 %2)
                                 #(.getEpochSecond %) #(.getNano %))
      "java.time.Duration" (parts "ofSeconds" #(java.time.Duration/ofSeconds %1 %2)
                                  #(.getSeconds %) #(.getNano %))
      "java.time.LocalDate" (parts "ofEpochDay" #(java.time.LocalDate/ofEpochDay %) #(.toEpochDay %))
      "java.time.LocalTime" (parts "ofNanoOfDay" #(java.time.LocalTime/ofNanoOfDay %) #(.toNanoOfDay %))
      "java.time.LocalDateTime" (parts "of" #(java.time.LocalDateTime/of %1 %2)
                                       #(.toLocalDate %) #(.toLocalTime %))
      "java.time.OffsetDateTime" (parts "of" #(java.time.OffsetDateTime/of %1 %2)
                                        #(.toLocalDateTime %) #(.getOffset %))
      "java.time.ZonedDateTime" (parts "ofInstant" #(java.time.ZonedDateTime/ofInstant %1 %2)
                                       #(.toInstant %) #(.getZone %))
      "java.time.Period" (parts "of" #(java.time.Period/of %1 %2 %3)
                                #(.getYears %) #(.getMonths %) #(.getDays %))
      "java.time.Year" (parts "of" #(java.time.Year/of %) #(.getValue %))
      "java.time.YearMonth" (parts "of" #(java.time.YearMonth/of %1 %2) #(.getYear %) #(.getMonthValue %))
      "java.time.MonthDay" (parts "of" #(java.time.MonthDay/of %1 %2) #(.getMonthValue %) #(.getDayOfMonth %))
      "java.time.ZoneOffset" (parts "ofTotalSeconds" #(java.time.ZoneOffset/ofTotalSeconds %)
                                    #(.getTotalSeconds %))
      ("java.time.ZoneId" "java.time.ZoneRegion")
      (or-nil (by-text "java.time.ZoneId" "of" #(java.time.ZoneId/of %)))
      "java.time.format.DateTimeFormatter" {:to #((:in-java (state %)))}
      "java.time.format.DateTimeFormatterBuilder"
      (moving (requiring-resolve 'framelet.host.time.formatter-builder/builder-in-java))
      "java.time.temporal.WeekFields"
      {:to (made-of class-name "of" (juxt #(.getFirstDayOfWeek %) #(.getMinimalDaysInFirstWeek %)))}
      "java.time.temporal.ValueRange" {:to (made-of class-name "of" (juxt #(.getMinimum %) #(.getMaximum %)))}
      "java.time.zone.ZoneRules" {:to #(in-java (state %) "getRules")}
      nil)))

;;; java.text and java.util.stream

(defn- text-row [class-name]
  (case class-name
    "java.text.SimpleDateFormat" (moving (requiring-resolve 'framelet.host.text.date-format/format-in-java))
    "java.text.DecimalFormat" (moving (requiring-resolve 'framelet.host.text.number-format/format-in-java))
    "java.text.MessageFormat" (moving (made-of class-name "new" #(list (.toPattern %))))
    nil))

(defn- stream-in-java [stream]
  (let [ordered 16
        items ((java "java.util.Spliterators" "spliteratorUnknownSize") (.iterator stream) ordered)]
    (.onClose ((java "java.util.stream.StreamSupport" "stream") items false) #(.close stream))))

(defn- collector-in-java
  "Ours is a function of all the items, so Java's gathers them first."
  [collector]
  ((java "java.util.stream.Collector" "of")
   #(java.util.ArrayList.)
   #(.add %1 %2)
   #(doto %1 (.addAll %2))
   (state collector)
   (make-array (Class/forName "java.util.stream.Collector$Characteristics") 0)))

(defn- stream-row [class-name]
  (case class-name
    "java.util.stream.Stream" {:to stream-in-java}
    "java.util.stream.Collector" {:to collector-in-java}
    nil))

;;; clojure.lang, where Clojure's own jar is on the classpath

(defn- clojure-row [class-name]
  (case class-name
    "clojure.lang.Keyword" (by-parts class-name "intern" (juxt #(.getNamespace %) #(.getName %)) keyword)
    "clojure.lang.Symbol" (by-parts class-name "intern" (juxt #(.getNamespace %) #(.getName %)) symbol)
    "clojure.lang.BigInt" {:to (comp (java class-name "fromBigInteger") biginteger) :from (comp bigint str)}
    "clojure.lang.Ratio" (by-parts class-name "new" (juxt #(.numerator %) #(.denominator %)) /)
    nil))

(defn- entries [m]
  (map (fn [entry] [(.getKey entry) (.getValue entry)]) (iterator-seq (.iterator m))))

(defn- collection-copier
  "Java's instance of a collection that framelet has too. A seq may be endless, so it stays Java's."
  [c]
  (condp #(.isAssignableFrom %1 %2) c
    clojure.lang.AMapEntry #(clojure.lang.MapEntry. (.key %) (.val %))
    clojure.lang.APersistentVector #(with-meta (vec (.toArray %)) (.meta %))
    clojure.lang.PersistentArrayMap #(with-meta (apply array-map (mapcat identity (entries %))) (.meta %))
    clojure.lang.PersistentHashMap #(with-meta (into (hash-map) (entries %)) (.meta %))
    clojure.lang.PersistentHashSet #(with-meta (set (.toArray %)) (.meta %))
    clojure.lang.PersistentList #(with-meta (apply list (.toArray %)) (.meta %))
    nil))

;;; What host/jvm/ asks

(defn- starts? [class-name & prefixes]
  (some #(.startsWith class-name %) prefixes))

(defn departure [c]
  (let [class-name (.getName c)]
    (cond
      (.isAssignableFrom Enum c) (constant-row c class-name)
      (starts? class-name "java.lang." "java.math." "clojure.lang.Dynamic") (language-row class-name)
      (starts? class-name "java.text.") (text-row class-name)
      (starts? class-name "java.util.stream.") (stream-row class-name)
      (starts? class-name "java.util." "java.sql." "sun.util.") (utility-row class-name)
      (starts? class-name "java.io." "java.nio." "sun.nio." "java.security." "javax.") (io-row class-name)
      (starts? class-name "java.net.") (network-row class-name)
      (starts? class-name "java.time.") (time-row class-name)
      (starts? class-name "clojure.lang.") (clojure-row class-name))))

(defn- own-charset [charset]
  (when (java.nio.charset.Charset/isSupported (.name charset))
    (java.nio.charset.Charset/forName (.name charset))))

(defn copier [c]
  (cond
    (= "java.time.ZoneRegion" (.getName c)) (:from (time-row (.getName c)))
    (.isAssignableFrom java.nio.charset.Charset c) own-charset
    (.isAssignableFrom clojure.lang.IPersistentCollection c) (collection-copier c)
    ;; A constant that has a body is of a class of its own.
    (.isAssignableFrom Enum c)
    (let [owner (if (= Enum (.getSuperclass c)) c (.getSuperclass c))]
      (when-not (framelet.rt.host/foreign-class? owner)
        (:from (constant-row owner nil))))
    (not (framelet.rt.host/foreign-class? c)) (:from (departure c))))
