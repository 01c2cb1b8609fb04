;; A shop on Ring, Jetty and H2, with one bug. docs/web-application.md finds it and fixes it.
;; It serves on a free port of 127.0.0.1, sends itself two orders, and stops.
(ns store
  (:require [clojure.java.jdbc :as jdbc]
            [ring.adapter.jetty :refer [run-jetty]]
            [ring.middleware.params :refer [wrap-params]])
  (:import [java.net URI]
           [java.net.http HttpClient HttpRequest HttpRequest$BodyPublishers HttpResponse$BodyHandlers]))

(def db {:connection-uri "jdbc:h2:mem:store;DB_CLOSE_DELAY=-1"})

(defn create-tables! []
  (jdbc/execute! db "create table item (name varchar, price int, discount int, stock int)")
  (jdbc/insert-multi! db :item [:name :price :discount :stock] [["tea" 4 1 10] ["jam" 6 nil 10]]))

(defn cost [item quantity]
  (* quantity (- (:price item) (:discount item))))

(defn order! [item-name quantity]
  (jdbc/with-db-transaction [tx db]
    (jdbc/execute! tx ["update item set stock = stock - ? where name = ?" quantity item-name])
    (let [item (jdbc/get-by-id tx :item item-name :name)]
      {:cost (cost item quantity) :left (:stock item)})))

(defn handler [{:keys [params]}]
  {:status 200 :body (pr-str (order! (params "item") (parse-long (params "quantity"))))})

(defn post [server query]
  (let [port (.getLocalPort (first (.getConnectors server)))
        request (-> (HttpRequest/newBuilder (URI. (str "http://127.0.0.1:" port "/order?" query)))
                    (.POST (HttpRequest$BodyPublishers/noBody))
                    (.build))
        response (.send (HttpClient/newHttpClient) request (HttpResponse$BodyHandlers/ofString))]
    (println (.statusCode response) (when (= 200 (.statusCode response)) (.body response)))))

(System/setProperty "org.eclipse.jetty.util.log.class" "org.eclipse.jetty.util.log.StdErrLog")
(System/setProperty "org.eclipse.jetty.util.log.announce" "false")
(System/setProperty "org.eclipse.jetty.LEVEL" "WARN")
(create-tables!)

(let [server (run-jetty (wrap-params #'handler) {:host "127.0.0.1" :port 0 :join? false})]
  (try
    (post server "item=tea&quantity=2")
    (post server "item=jam&quantity=3")
    (finally (.stop server))))
