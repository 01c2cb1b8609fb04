;; Saves and opens a context of a million map entries, and prints and reads the same data as text.
;; Prints the least milliseconds of three runs for each, and fails unless the file is faster.

(require '[clojure.debug :as debug])

(defn fastest [f]
  (apply min (for [_ (range 3)]
               (let [_ (System/gc), start (System/nanoTime)]
                 (f)
                 (quot (- (System/nanoTime) start) 1000000)))))

(defn compare-on [label data]
  (let [file (java.io.File/createTempFile "bench" ".ctx")
        save (fastest #(debug/save-context {:lexical-frames [{'data data}]} file))
        open (fastest #(debug/load-context file))
        text (pr-str data)
        print (fastest #(pr-str data))
        read (fastest #(read-string text))]
    (assert (= data ('data (debug/locals (debug/load-context file)))))
    (printf "%-18s save %4d ms, pr-str %4d ms; open %4d ms, read-string %4d ms; %.1f MB, text %.1f MB%n"
            label save print open read (/ (.length file) 1e6) (/ (count text) 1e6))
    (.delete file)
    (< (+ save open) (+ print read))))

(def verdicts
  [(compare-on "numbers" (zipmap (range 1000000) (range)))
   (compare-on "strings" (into {} (for [i (range 1000000)] [i (str "value-" i)])))
   (compare-on "rows" (into {} (for [i (range 1000000)] [(str "key-" i) {:id i :tags [:a (* i 0.5)]}])))])

(flush)
(System/exit (if (every? true? verdicts) 0 1))
