;; Regexes and strings: parse, split and rewrite the lines of a log.
(require '[clojure.string :as string])

(defn log-line [i]
  (format "2024-%02d-%02d 10.0.%d.%d \"GET /items/%d?page=%d\" %d user%d@example.org"
          (inc (mod i 12)) (inc (mod i 28)) (mod i 256) (mod (* i 7) 256)
          i (mod i 9) (if (zero? (mod i 11)) 404 200) (mod i 500)))

(defn parse [line]
  (let [[_ month path status] (re-find #"^\d{4}-(\d\d)-\d\d \S+ \"GET (\S+)\" (\d+)" line)]
    {:month month
     :segments (count (string/split path #"[/?=]"))
     :missing? (= "404" status)
     :numbers (count (re-seq #"\d+" line))
     :masked (string/replace line #"\w+@([\w.]+)" "***@$1")}))

(def size 150000)

(let [entries (map (comp parse log-line) (range size))]
  (println (reduce (fn [total {:keys [month segments missing? numbers masked]}]
                     (+ total (parse-long month) segments numbers (count masked) (if missing? 1 0)))
                   0
                   entries)))
