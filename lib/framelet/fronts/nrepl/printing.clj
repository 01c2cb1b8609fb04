;; Printing a value as a request's nrepl.middleware.print options ask.

(ns ^:no-doc framelet.fronts.nrepl.printing
  (:require [clojure.pprint :as pprint]
            [framelet.fronts.nrepl.client :as client]))

(def ^:private default-piece-size 1024)

(defn- option
  "Bencode has no nil, so clients send an empty list for it."
  [request name]
  (let [value (request (keyword "nrepl.middleware.print" name))]
    (when-not (= [] value) value)))

(defn- number-in [options & keys]
  (first (filter int? (map options keys))))

(defn- print-plainly [value writer _options]
  (binding [*out* writer] (pr value)))

(defn- print-prettily [value writer options]
  (pprint/write value
                :stream writer
                :pretty true
                :right-margin (or (number-in options :right-margin :width) pprint/*print-right-margin*)))

(defn- printer-named
  "The pretty printers that editors name live in their JVM middleware. clojure.pprint stands in."
  [name]
  (or (when (and (string? name) (qualified-symbol? (symbol name)))
        (if (re-find #"^(cider\.nrepl\.pprint|nrepl\.util\.print)/.*print" name)
          print-prettily
          (try (requiring-resolve (symbol name)) (catch java.io.IOException _ nil))))
      print-plainly))

(defn- piece-end
  "The offset at or before end that does not split a surrogate pair."
  [text end]
  (cond-> end (and (< 1 end (count text)) (Character/isLowSurrogate (.charAt text (int end)))) dec))

(defn- within-quota
  "Calls (print writer) until it has written more than the quota, which may be nil."
  [quota print]
  (let [text (StringBuilder.)
        spent (ex-info "The print quota is spent" {})
        writer (framelet.rt.debug/writer-calling (fn [more]
                                             (.append text more)
                                             (when (and quota (> (.length text) quota)) (throw spent))))]
    (try
      (print writer)
      (.flush writer)
      {:text (str text)}
      (catch clojure.lang.ExceptionInfo thrown
        (if (identical? thrown spent)
          {:text (subs (str text) 0 (piece-end (str text) quota)) :truncated? true}
          (throw thrown))))))

(defn printed
  "The value as {:text :truncated?}."
  [request value]
  (let [options (update-keys (or (option request "options") {}) keyword)
        print (printer-named (option request "print"))]
    (binding [*print-length* (or (number-in options :length :print-length) *print-length*)
              *print-level* (or (number-in options :level :print-level) *print-level*)]
      (within-quota (option request "quota") #(print value % options)))))

(defn- pieces [text size]
  (loop [found [], start 0]
    (let [end (piece-end text (min (count text) (+ start (max 2 size))))
          found (conj found (subs text start end))]
      (if (< end (count text)) (recur found end) found))))

(defn send-value!
  "Sends what `printed` gave, and the namespace. It goes in pieces only to a client that joins them."
  [request {:keys [text truncated?]} ns]
  (let [cut (when truncated?
              {:status [:nrepl.middleware.print/truncated]
               :nrepl.middleware.print/truncated-keys [:value]})]
    (if (option request "stream?")
      (do (doseq [piece (pieces text (or (option request "buffer-size") default-piece-size))]
            (client/reply! request {:value piece}))
          (client/reply! request (assoc cut :ns (str ns))))
      (client/reply! request (assoc cut :value text :ns (str ns))))))
