;; A Ring application on Jetty and H2, with a fault to find. docs/java.md walks through it.
(ns bookshop
  (:require [clojure.java.jdbc :as jdbc]
            [ring.adapter.jetty :refer [run-jetty]]
            [ring.middleware.params :refer [wrap-params]]))

(def db {:connection-uri "jdbc:h2:mem:bookshop;DB_CLOSE_DELAY=-1"})

(defn stock-shelves! []
  (jdbc/execute! db "create table book (title varchar primary key, price int, discount int, stock int)")
  (jdbc/insert-multi! db :book [:title :price :discount :stock] [["Dune" 12 2 5] ["Emma" 8 nil 3]]))

(defn price-of [book]
  (- (:price book) (:discount book)))

(defn sell! [title]
  (jdbc/with-db-transaction [tx db]
    (jdbc/execute! tx ["update book set stock = stock - 1 where title = ?" title])
    (when-let [book (jdbc/get-by-id tx :book title :title)]
      (str title " costs " (price-of book) ", and " (:stock book) " are left\n"))))

(defn handler [request]
  (if-let [receipt (sell! (get-in request [:params "title"]))]
    {:status 200 :body receipt}
    {:status 404 :body "No such book\n"}))

(defn -main [& [port]]
  (stock-shelves!)
  (let [server (run-jetty (wrap-params #'handler)
                          {:host "127.0.0.1" :port (parse-long (or port "3000")) :join? false})]
    (println "Listening on" (str (.getURI server)))
    (.join server)))
