;; A small program for the patches in this folder. It reads one price a line, in cents.
;;
;;   framelet -cp patches -m till

(ns till)

(def takings (atom 0))

(defn with-tax [cents]
  (+ cents (quot cents 50)))

(defn ring-up! [line]
  (let [cents (parse-long line)
        due (with-tax cents)]
    (println "due" due "takings" (swap! takings + due))))

(defn -main []
  (run! ring-up! (line-seq (java.io.BufferedReader. *in*))))
