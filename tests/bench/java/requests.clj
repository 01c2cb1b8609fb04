;; jars: ring-jetty-adapter.jar ring-core.jar ring-servlet.jar jetty9-server.jar servlet-api.jar java.jdbc.jar h2.jar
;; A Ring handler on Jetty that reads one row from H2. It prints its port, and serves until its input ends.
(ns requests
  (:require [clojure.java.jdbc :as jdbc]
            [ring.adapter.jetty :refer [run-jetty]]
            [ring.middleware.params :refer [wrap-params]])
  (:import [org.h2.jdbcx JdbcConnectionPool]))

(def db {:datasource (JdbcConnectionPool/create "jdbc:h2:mem:items" "" "")})
(jdbc/execute! db "create table item (id int primary key, name varchar, price decimal(9,2))")
(jdbc/insert-multi! db :item [:id :name :price] (for [id (range 100)] [id (str "item-" id) 2.50M]))

(defn handler [{:keys [params]}]
  {:status 200 :body (pr-str (jdbc/get-by-id db :item (parse-long (params "id"))))})

(let [server (run-jetty (wrap-params handler) {:host "127.0.0.1" :port 0 :join? false})]
  (println (.getLocalPort (first (.getConnectors server))))
  (read-line)
  (.stop server))
