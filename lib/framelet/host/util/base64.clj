(ns ^:no-doc framelet.host.util.base64
  "java.util.Base64. The state of an encoder or decoder is a map of its :alphabet and options."
  (:require [clojure.string :as str]
            [framelet.host.define :refer [defhost make state]]))

(def ^:private letters-and-digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")
(def ^:private basic {:alphabet (str letters-and-digits "+/") :pads? true})
(def ^:private url-safe {:alphabet (str letters-and-digits "-_") :pads? true})
(def ^:private mime (assoc basic :mime? true))

(defn- encode [{:keys [alphabet pads? mime?]} data]
  (let [size (alength data)
        out (StringBuilder.)
        byte-at (fn [i] (if (< i size) (bit-and (aget data i) 0xff) 0))]
    (doseq [i (range 0 size 3)
            :let [bits (+ (* 65536 (byte-at i)) (* 256 (byte-at (+ i 1))) (byte-at (+ i 2)))]]
      (dotimes [place 4]
        (cond
          (<= place (- size i))
          (.append out (nth alphabet (bit-and (bit-shift-right bits (- 18 (* 6 place))) 63)))

          pads? (.append out \=))))
    (if mime?
      (str/join "\r\n" (re-seq #".{1,76}" (str out)))
      (str out))))

(defn- without-padding [text]
  (let [digits (str/replace text #"={1,2}\z" "")]
    (cond
      (= 1 (count text))
      (throw (IllegalArgumentException.
              "Input byte[] should at least have 2 bytes for base64 bytes"))

      (= 1 (mod (count digits) 4))
      (throw (IllegalArgumentException. "Last unit does not have enough valid bits"))

      (and (not= text digits) (pos? (mod (count text) 4)))
      (throw (IllegalArgumentException. "Input byte array has wrong 4-byte ending unit"))

      :else digits)))

(defn- decode [{:keys [alphabet mime?]} source]
  (let [text (if (string? source) source (String. source "ISO-8859-1"))
        digits (without-padding (if mime? (str/replace text #"[^A-Za-z0-9+/=]" "") text))
        values (zipmap alphabet (range))
        value-at (fn [i]
                   (or (values (nth digits i \A))
                       (throw (IllegalArgumentException.
                               (format "Illegal base64 character %x" (int (nth digits i)))))))
        out (byte-array (quot (* 3 (count digits)) 4))]
    (dotimes [i (alength out)]
      (let [digit (quot (* 8 i) 6)
            bits (+ (* 64 (value-at digit)) (value-at (inc digit)))]
        (aset out i (unchecked-byte (bit-shift-right bits (- 4 (rem (* 8 i) 6)))))))
    out))

(defhost "java.util.Base64$Encoder" []
  (encodeToString [this data] (encode (state this) data))
  (encode [this data] (.getBytes (encode (state this) data) "ISO-8859-1"))
  (withoutPadding [this] (make "java.util.Base64$Encoder" (assoc (state this) :pads? false))))

(defhost "java.util.Base64$Decoder" []
  (decode [this source] (decode (state this) source)))

(defhost "java.util.Base64" []
  (^:static getEncoder [] (make "java.util.Base64$Encoder" basic))
  (^:static getUrlEncoder [] (make "java.util.Base64$Encoder" url-safe))
  (^:static getMimeEncoder [] (make "java.util.Base64$Encoder" mime))
  (^:static getDecoder [] (make "java.util.Base64$Decoder" basic))
  (^:static getUrlDecoder [] (make "java.util.Base64$Decoder" url-safe))
  (^:static getMimeDecoder [] (make "java.util.Base64$Decoder" mime)))
