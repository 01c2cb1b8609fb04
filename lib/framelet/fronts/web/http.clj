;; The web page's server: who may ask, and what each path leads to.
;;
;;   GET  /?token=TOKEN     the page
;;   GET  /TOKEN/FILE       its scripts and styles
;;   POST /TOKEN/api/NAME   a JSON object in, and one out
;;
;; Whoever can ask can run code, so every request needs the token. It is in no cookie, since a
;; browser gives those to every port of a host. Host and Origin are checked as well, against other
;; sites that the browser has open.

(ns ^:no-doc framelet.fronts.web.http
  (:require [framelet.host.json :as json]
            [clojure.string :as string]
            [framelet.fronts.listener :as listener])
  (:import [java.security MessageDigest SecureRandom]))

(def ^:private token-bytes 16)

(def ^:private standing-headers
  {"Content-Security-Policy" (str "default-src 'none'; script-src 'self'; style-src 'self'; "
                                  "img-src 'self'; connect-src 'self'; base-uri 'none'; "
                                  "form-action 'none'; frame-ancestors 'none'; "
                                  "require-trusted-types-for 'script'")
   "Cross-Origin-Opener-Policy" "same-origin"
   "Cross-Origin-Resource-Policy" "same-origin"
   "Referrer-Policy" "same-origin"
   "X-Content-Type-Options" "nosniff"
   "Cache-Control" "no-store"})

(def ^:private media-types
  {"html" "text/html" "css" "text/css" "js" "text/javascript" "svg" "image/svg+xml"
   "json" "application/json" "txt" "text/plain"})

(defn- response [status extension body]
  {:status status
   :headers (assoc standing-headers "Content-Type" (str (media-types extension) "; charset=utf-8"))
   :body body})

(defn- refusal [status message]
  (response status "txt" (str message "\n")))

(defn- new-token []
  (let [bytes (byte-array token-bytes)]
    (.nextBytes (SecureRandom.) bytes)
    (string/join (map #(format "%02x" (bit-and % 0xff)) bytes))))

(defn- token?
  "Takes the same time wherever the two differ."
  [offered token]
  (and offered (MessageDigest/isEqual (.getBytes offered) (.getBytes token))))

(defn- loopback?
  "Any port will do, as a tunnel may have another at its near end."
  [host]
  (and host (re-matches #"(?:127\.0\.0\.1|localhost)(?::\d+)?" host)))

(defn- parse-arguments [body]
  (try
    (json/parse body)
    (catch Exception _ nil)))

(defn- call [answer name body]
  (let [arguments (some-> body parse-arguments)]
    (cond
      (nil? body) (refusal 413 "The request is too large.")
      (not (map? arguments)) (refusal 400 "The request must be a JSON object.")
      :else (let [{:keys [value error]}
                  (framelet.rt.debug/call-at-top #(json/text (answer name arguments)))]
              (if value
                (response 200 "json" value)
                (refusal (:status (ex-data error) 400) (or (ex-message error) (str error))))))))

(defn- asset [name]
  (if-let [text (framelet.rt.debug/web-asset name)]
    (response 200 (re-find #"[^.]*$" name) text)
    (refusal 404 "There is no such file.")))

(defn- handle [token answer {:keys [method path host origin body] :as request}]
  (let [[_ folder api? name] (re-matches #"/([^/]+)/(api/)?(.*)" path)]
    (cond
      (not (loopback? host))
      (refusal 403 "This server answers only to 127.0.0.1 and localhost.")

      (and origin (not= origin (str "http://" host)))
      (refusal 403 "This server answers only its own page.")

      (not (token? (or folder (:token request)) token))
      (refusal 403 "Open the whole address that framelet printed, with its token.")

      (not= method (if api? "POST" "GET")) (refusal 405 "That method is not allowed here.")
      api? (call answer name body)
      (= path "/") (update (asset "index.html") :body string/replace "{token}" token)
      :else (asset (or name path)))))

(defn start
  "Starts the server, and returns the page's address. (answer name arguments) gives the data for a
  call of the API. What it throws is a refusal, whose status may be in its ex-data."
  [answer worker-count]
  (let [port (framelet.rt.debug/http-listen)
        token (new-token)
        answer-one #(framelet.rt.debug/http-answer (partial handle token answer))]
    (dotimes [_ worker-count]
      (listener/spawn "web page" #(while true (framelet.rt.debug/call-at-top answer-one))))
    (str "http://127.0.0.1:" port "/?token=" token)))
