(ns ^:no-doc framelet.host.net.uri
  "java.net's URI, URL, URLEncoder and URLDecoder. The state of a URI or URL is a map of its parts
  as they were written, escapes and all."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [beyond defhost is-a? make state]])
  (:import [java.io ByteArrayInputStream File FileInputStream FileNotFoundException IOException]
           [java.net MalformedURLException URISyntaxException]))

;; Percent escapes

(def ^:private escapes
  "By the value of a byte."
  (mapv #(format "%%%02X" %) (range 256)))

(defn- escape-bytes [text charset]
  (str/join (mapv #(escapes (bit-and % 0xff)) (.getBytes text charset))))

(defn- unescape-run [^String run charset]
  (let [content (byte-array (quot (count run) 3))]
    (dotimes [i (alength content)]
      (aset content i (unchecked-byte (Long/parseLong (subs run (+ (* 3 i) 1) (+ (* 3 i) 3)) 16))))
    (String. content charset)))

(defn- unescape [text charset]
  (if (and text (str/includes? text "%"))
    (str/replace text #"(?:%[0-9a-fA-F]{2})+" #(unescape-run % charset))
    text))

(defn- checked-charset [charset]
  (when (string? charset)
    (.getBytes "" charset))
  charset)

(defn- form-encode [text charset]
  (checked-charset charset)
  (-> text
      (str/replace #"[^a-zA-Z0-9.*_ -]+" #(escape-bytes % charset))
      (str/replace " " "+")))

(defn- form-decode [text charset]
  (checked-charset charset)
  (when (re-find #"%(?![0-9a-fA-F]{2})" text)
    (throw (IllegalArgumentException.
            (if (re-find #"%.?$" text)
              "URLDecoder: Incomplete trailing escape (%) pattern"
              "URLDecoder: Illegal hex characters in escape (%) pattern"))))
  (unescape (str/replace text "+" " ") charset))

(defhost "java.net.URLEncoder" []
  (^:static encode
   ([text] (form-encode text "UTF-8"))
   ([text charset] (form-encode text charset))))

(defhost "java.net.URLDecoder" []
  (^:static decode
   ([text] (form-decode text "UTF-8"))
   ([text charset] (form-decode text charset))))

;; The parts of a reference

(defn- split-reference [text]
  (let [[_ scheme authority path query fragment]
        (re-matches #"(?s)(?:([^:/?#]*):)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?" text)]
    {:scheme scheme :authority authority :path path :query query :fragment fragment}))

(defn- specific-part [{:keys [authority path query]}]
  (str (some->> authority (str "//")) path (some->> query (str "?"))))

(defn- join-reference [{:keys [scheme fragment] :as parts}]
  (str (some-> scheme (str ":")) (specific-part parts) (some->> fragment (str "#"))))

(defn- server
  "The user, host and port of an authority, or nil where it does not have that form."
  [{:keys [authority]} host-pattern]
  (let [[_ user host port] (re-matches #"(?:([^@]*)@)?(\[[^\]]*\]|[^:@]*)(?::(\d{0,9}))?"
                                       (or authority ""))]
    (when (and host (re-matches host-pattern host))
      {:user user :host host :port (some-> port parse-long)})))

(defn- opaque? [{:keys [scheme authority path]}]
  (boolean (and scheme (nil? authority) (not (str/starts-with? path "/")))))

(defn- remove-dots [path]
  (let [names (remove empty? (str/split path #"/"))
        kept (reduce (fn [kept segment]
                       (cond
                         (= segment ".") kept
                         (and (= segment "..") (not= ".." (peek kept)) (seq kept)) (pop kept)
                         :else (conj kept segment)))
                     []
                     names)
        folder? (or (str/ends-with? path "/")
                    (and (#{"." ".."} (last names)) (not= ".." (peek kept))))]
    (str (when (str/starts-with? path "/") "/")
         (str/join "/" kept)
         (when (and folder? (seq kept)) "/"))))

(defn- resolve-reference [base {:keys [scheme authority path query fragment] :as reference}]
  (cond
    (or scheme (opaque? base)) reference
    authority (assoc reference :scheme (:scheme base))
    (and (empty? path) (nil? query) fragment) (assoc base :fragment fragment)
    :else (let [folder (str/replace (:path base) #"[^/]*$" "")
                folder (if (and (empty? folder) (:authority base) (seq path)) "/" folder)]
            (assoc base
                   :path (if (str/starts-with? path "/") path (remove-dots (str folder path)))
                   :query query
                   :fragment fragment))))

;; URI

(def ^:private illegal-in
  "What may not stand in each part of a URI unescaped. A % must also begin an escape."
  {:authority #"[\x00-\x20\x7f-\xa0\"<>\\^`{|}#/?]"
   :path #"[\x00-\x20\x7f-\xa0\"<>\\^`{|}#?\[\]]"
   :query #"[\x00-\x20\x7f-\xa0\"<>\\^`{|}#]"
   :fragment #"[\x00-\x20\x7f-\xa0\"<>\\^`{|}#]"})

(defn- index-of-match [pattern text]
  (let [matcher (re-matcher pattern text)]
    (when (.find matcher)
      (.start matcher))))

(defn- check-scheme [text {:keys [scheme] :as parts}]
  (let [fault (index-of-match #"^[^a-zA-Z]|[^a-zA-Z0-9+.-]" scheme)]
    (cond
      (empty? scheme) (throw (URISyntaxException. text "Expected scheme name" 0))
      fault (throw (URISyntaxException. text "Illegal character in scheme name" fault))
      (empty? (specific-part parts))
      (throw (URISyntaxException. text "Expected scheme-specific part" (inc (count scheme)))))))

(defn- check-part [text parts part]
  (let [written (parts part)
        opaque-path? (and (= part :path) (opaque? parts))
        fail (fn [reason index]
               (let [later (rest (drop-while #(not= part %) [:authority :path :query :fragment]))
                     start (- (count (join-reference (apply dissoc parts later))) (count written))]
                 (throw (URISyntaxException. text reason (+ start index)))))]
    (when-let [index (index-of-match (illegal-in (if opaque-path? :query part)) written)]
      (fail (str "Illegal character in " (if opaque-path? "opaque part" (name part))) index))
    (when-let [index (index-of-match #"%(?![0-9a-fA-F]{2})" written)]
      (fail "Malformed escape pair" index))))

(defn- uri [parts]
  (make "java.net.URI" parts))

(def ^:private plainly-valid
  "Most URIs are of this form, and need no check of each part."
  #"[a-zA-Z][a-zA-Z0-9+.-]*:/[\w/?.~!$&'()*+,;=:@-]+")

(defn- parse-uri [text]
  (let [parts (split-reference text)]
    (when-not (re-matches plainly-valid text)
      (when (:scheme parts)
        (check-scheme text parts))
      (doseq [part [:authority :path :query :fragment]
              :when (parts part)]
        (check-part text parts part)))
    (uri parts)))

(defn- create-uri [text]
  (try
    (parse-uri text)
    (catch URISyntaxException e
      (throw (IllegalArgumentException. (ex-message e) e)))))

(defn- quote-part [part text]
  (some-> text
          (str/replace (if (= part :path) #"%" #"%(?![0-9a-fA-F]{2})") "%25")
          (str/replace (illegal-in part) #(escape-bytes % "UTF-8"))))

(defn- uri-from-parts [scheme authority path query fragment]
  (when (and scheme (seq path) (not (str/starts-with? path "/")))
    (throw (URISyntaxException. (str scheme ":" path) "Relative path in absolute URI")))
  (parse-uri (join-reference {:scheme scheme
                              :authority (quote-part :authority authority)
                              :path (quote-part :path path)
                              :query (quote-part :query query)
                              :fragment (quote-part :fragment fragment)})))

(defn- hierarchical-part [this part]
  (when-not (opaque? (state this))
    (part (state this))))

(defn- uri-server [this]
  (server (state this) #"\[.*\]|[a-zA-Z0-9][a-zA-Z0-9.-]*"))

(defn- identity-of
  "What two equal references have in common: the scheme and host may differ in case."
  [this]
  (let [parts (state this)
        {:keys [user host port]} (server parts #".+")]
    (assoc parts
           :scheme (some-> (:scheme parts) str/lower-case)
           :authority (if host [user (str/lower-case host) port] (not-empty (:authority parts))))))

(defn- relativize [base other]
  (let [folder (str/replace (remove-dots (:path base)) #"(?<!/)$" "/")
        path (remove-dots (:path other))
        origin (juxt :scheme :authority)]
    (cond
      (or (opaque? base) (opaque? other) (not= (origin base) (origin other))) other
      (str/starts-with? (str path "/") folder)
      (assoc other :scheme nil :authority nil :path (subs path (min (count path) (count folder))))
      :else other)))

(declare parse-url)

(defhost "java.net.URI" [Comparable java.io.Serializable]
  (^:static new
   ([text] (parse-uri text))
   ([scheme specific fragment]
    (parse-uri (join-reference {:scheme scheme
                                :path (quote-part :query specific)
                                :fragment (quote-part :fragment fragment)})))
   ([scheme host path fragment] (uri-from-parts scheme host path nil fragment))
   ([scheme authority path query fragment] (uri-from-parts scheme authority path query fragment))
   ([scheme user host port path query fragment]
    (let [authority (when host
                      (str (some-> user (str "@")) host (when-not (neg? port) (str ":" port))))]
      (uri-from-parts scheme authority path query fragment))))
  (^:static create [text] (create-uri text))
  (getScheme [this] (:scheme (state this)))
  (getRawSchemeSpecificPart [this] (specific-part (state this)))
  (getSchemeSpecificPart [this] (unescape (specific-part (state this)) "UTF-8"))
  (getRawAuthority [this] (not-empty (:authority (state this))))
  (getAuthority [this] (unescape (.getRawAuthority this) "UTF-8"))
  (getRawUserInfo [this] (:user (uri-server this)))
  (getUserInfo [this] (unescape (.getRawUserInfo this) "UTF-8"))
  (getHost [this] (:host (uri-server this)))
  (getPort [this] (or (:port (uri-server this)) -1))
  (getRawPath [this] (hierarchical-part this :path))
  (getPath [this] (unescape (.getRawPath this) "UTF-8"))
  (getRawQuery [this] (hierarchical-part this :query))
  (getQuery [this] (unescape (.getRawQuery this) "UTF-8"))
  (getRawFragment [this] (:fragment (state this)))
  (getFragment [this] (unescape (.getRawFragment this) "UTF-8"))
  (isAbsolute [this] (some? (:scheme (state this))))
  (isOpaque [this] (opaque? (state this)))
  (normalize [this] (if (.isOpaque this) this (uri (update (state this) :path remove-dots))))
  (resolve [this other]
    (uri (resolve-reference (state this) (state (if (string? other) (create-uri other) other)))))
  (relativize [this other] (uri (relativize (state this) (state other))))
  (toURL [this]
    (when-not (.isAbsolute this)
      (throw (IllegalArgumentException. "URI is not absolute")))
    (parse-url (str this)))
  (toASCIIString [this] (str/replace (str this) #"[^\x00-\x7f]+" #(escape-bytes % "UTF-8")))
  (toString [this] (join-reference (state this)))
  (equals [this other] (and (is-a? "java.net.URI" other) (= (identity-of this) (identity-of other))))
  (hashCode [this] (hash (identity-of this)))
  (compareTo [this other] (compare (str this) (str other))))

;; URL

(def ^:private default-ports {"http" 80 "https" 443 "ftp" 21 "file" -1 "jar" -1 "mailto" -1})

(defn- url [{:keys [scheme] :as parts}]
  (let [protocol (some-> scheme str/lower-case)]
    (cond
      (empty? scheme) (throw (MalformedURLException. (str "no protocol: " (join-reference parts))))
      (and (not (default-ports protocol)) (framelet.rt/jdk?)) (beyond "The protocol " protocol)
      (not (default-ports protocol)) (throw (MalformedURLException.
                                             (str "unknown protocol: " protocol)))
      :else (make "java.net.URL" (-> parts (assoc :scheme protocol) (update :authority not-empty))))))

(defn- parse-url [text]
  (let [{:keys [authority path] :as parts} (split-reference (str/trim text))]
    ;; Four slashes start the name of a file on a network, not an empty authority.
    (url (cond-> parts (and (= "" authority) (str/starts-with? path "//")) (update :path #(str "//" %))))))

(defn- url-server [this]
  (server (state this) #".*"))

(defn- open-jar-entry [path]
  (let [[jar entry] (str/split path #"!/" 2)
        file (File. (create-uri jar))
        entry (unescape (or entry "") "UTF-8")]
    (if-let [content (framelet.rt.host/jar-entry file entry)]
      (ByteArrayInputStream. content)
      (throw (FileNotFoundException. (str "JAR entry " entry " not found in " file))))))

(defn- open-stream [this]
  (case (.getProtocol this)
    "file" (FileInputStream. (unescape (.getPath this) "UTF-8"))
    "jar" (open-jar-entry (.getPath this))
    (beyond "Opening " this)))

(defhost "java.net.URL" [java.io.Serializable]
  (^:static new
   ([text] (parse-url text))
   ([base text]
    (if base
      (url (resolve-reference (state base) (split-reference text)))
      (parse-url text)))
   ([protocol host file]
    (when-not (string? file)
      (beyond "A URLStreamHandler"))
    (parse-url (str protocol "://" host file)))
   ([protocol host port file]
    (parse-url (str protocol "://" host (when-not (neg? port) (str ":" port)) file))))
  (getProtocol [this] (:scheme (state this)))
  (getAuthority [this] (:authority (state this)))
  (getUserInfo [this] (:user (url-server this)))
  (getHost [this] (:host (url-server this)))
  (getPort [this] (or (:port (url-server this)) -1))
  (getDefaultPort [this] (default-ports (.getProtocol this)))
  (getPath [this] (:path (state this)))
  (getQuery [this] (:query (state this)))
  (getFile [this] (specific-part (dissoc (state this) :authority)))
  (getRef [this] (:fragment (state this)))
  (openStream [this] (open-stream this))
  (openConnection [this]
    (case (.getProtocol this)
      "file" (make "java.net.URLConnection" this)
      "jar" (make "java.net.JarURLConnection" this)
      (beyond "Connecting to " this)))
  (toURI [this] (parse-uri (str this)))
  (toExternalForm [this] (str this))
  (toString [this] (join-reference (state this)))
  (equals [this other]
    (and (is-a? "java.net.URL" other)
         (if (framelet.rt/foreign? other)
           (= (str this) (str other))
           (= (identity-of this) (identity-of other)))))
  (hashCode [this] (hash (identity-of this))))

;; Connections, to a file or into a jar. The state of one is its URL.

(defn- file-behind [connection]
  (let [address (state connection)]
    (case (.getProtocol address)
      "file" (File. (unescape (.getPath address) "UTF-8"))
      "jar" (file-behind (.openConnection (.getJarFileURL connection)))
      (open-stream address))))

(defhost "java.net.URLConnection" []
  (getURL [this] (state this))
  (connect [this] (.close (open-stream (state this))))
  (setUseCaches [_ _flag] nil)
  (getInputStream [this] (open-stream (state this)))
  (getLastModified [this] (.lastModified (file-behind this)))
  (getContentLengthLong [this] (.length (file-behind this)))
  (getContentLength [this] (.getContentLengthLong this)))

(defn- jar-parts [connection]
  (str/split (.getPath (state connection)) #"!/" 2))

(defhost "java.net.JarURLConnection" ["java.net.URLConnection"]
  (getJarFileURL [this] (parse-url (first (jar-parts this))))
  (getEntryName [this] (unescape (not-empty (second (jar-parts this))) "UTF-8"))
  (getJarFile [this] (java.util.jar.JarFile. (file-behind this)))
  (getJarEntry [this] (some->> (.getEntryName this) (.getEntry (.getJarFile this))))
  (getContentLengthLong [this] (or (some-> (.getJarEntry this) .getSize) -1)))
