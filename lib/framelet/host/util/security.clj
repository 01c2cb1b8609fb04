(ns ^:no-doc framelet.host.util.security
  "java.security's list of what is on offer, which is the message digests, and HMAC on top of them."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond defhost make state]]
            [framelet.host.io.readers :refer [read-one]])
  (:import [java.io InputStream OutputStream]
           [java.security MessageDigest NoSuchAlgorithmException]
           [java.util Collections]))

(defhost "java.security.Provider" []
  (getName [_] "framelet")
  (keySet [_] (set (map #(str "MessageDigest." %) (framelet.rt.host/digest-names))))
  (keys [this] (Collections/enumeration (.keySet this))))

(defn- leave-to-jdk []
  (when (framelet.rt/jdk?)
    (beyond "The whole list")))

(defhost "java.security.Security" []
  (^:static getProviders []
   (leave-to-jdk)
   (into-array [(make "java.security.Provider" nil)]))
  (^:static getAlgorithms [service]
   (leave-to-jdk)
   (if (.equalsIgnoreCase "MessageDigest" service) (set (framelet.rt.host/digest-names)) #{})))

(defhost "java.security.DigestInputStream" [InputStream]
  (^:static new [input digest] (make "java.security.DigestInputStream" [input digest]))
  (getMessageDigest [this] (second (state this)))
  (read
   ([this] (read-one this))
   ([this target] (.read this target 0 (alength target)))
   ([this target offset length]
    (let [size (.read (first (state this)) target offset length)]
      (.update (.getMessageDigest this) target offset (max size 0))
      size)))
  (close [this] (.close (first (state this)))))

(defhost "java.security.DigestOutputStream" [OutputStream]
  (^:static new [output digest] (make "java.security.DigestOutputStream" [output digest]))
  (getMessageDigest [this] (second (state this)))
  (write
   ([this content]
    (if (number? content)
      (.write this (byte-array [(unchecked-byte content)]))
      (.write this content 0 (alength content))))
   ([this content offset length]
    (.write (first (state this)) content offset length)
    (.update (.getMessageDigest this) content offset length)))
  (flush [this] (.flush (first (state this))))
  (close [this] (.close (first (state this)))))

(defhost "javax.crypto.spec.SecretKeySpec" ["javax.crypto.SecretKey"]
  (^:static new [secret algorithm]
   (make "javax.crypto.spec.SecretKeySpec" [(aclone secret) algorithm]))
  (getEncoded [this] (aclone (first (state this))))
  (getAlgorithm [this] (second (state this))))

(def ^:private hmacs
  "The digest of each algorithm, and the size of its blocks."
  {"HMACMD5" ["MD5" 64] "HMACSHA1" ["SHA-1" 64] "HMACSHA224" ["SHA-224" 64]
   "HMACSHA256" ["SHA-256" 64] "HMACSHA384" ["SHA-384" 128] "HMACSHA512" ["SHA-512" 128]})

(defn- padded-key [mac pad]
  (let [secret (or @(:secret (state mac)) (throw (IllegalStateException. "MAC not initialized")))]
    (byte-array (map #(bit-xor % pad) secret))))

(defn- restart! [mac]
  (doto (:digest (state mac)) .reset (.update (padded-key mac 0x36)))
  nil)

(defn- finish! [mac]
  (let [digest (:digest (state mac))
        inner (.digest digest)
        result (.digest (doto digest (.update (padded-key mac 0x5c))) inner)]
    (restart! mac)
    result))

(defhost "javax.crypto.Mac" []
  (^:static getInstance [algorithm]
   (let [[digest-name block-size]
         (or (hmacs (str/upper-case algorithm))
             (throw (NoSuchAlgorithmException. (str "Algorithm " algorithm " not available"))))]
     (make "javax.crypto.Mac" {:algorithm algorithm :block-size block-size :secret (atom nil)
                               :digest (MessageDigest/getInstance digest-name)})))
  (getAlgorithm [this] (:algorithm (state this)))
  (getMacLength [this] (.getDigestLength (:digest (state this))))
  (init [this secret-key]
    (let [{:keys [digest block-size secret]} (state this)
          given (.getEncoded secret-key)
          fitted (if (> (count given) block-size) (.digest (doto digest .reset) given) given)]
      (reset! secret (take block-size (concat fitted (repeat 0))))
      (restart! this)))
  (reset [this] (restart! this))
  (update
   ([this content] (.update (:digest (state this)) content))
   ([this content offset length] (.update (:digest (state this)) content offset length)))
  (doFinal ([this] (finish! this)) ([this content] (.update this content) (finish! this))))
