;; A program that names classes of the JDK and uses none, and so starts no JVM.
(import 'java.sql.ResultSet 'java.net.Socket)

(defprotocol Closing (close [this]))
(extend-protocol Closing
  ResultSet (close [rows] (.close rows))
  Socket (close [socket] (.close socket)))

(println (satisfies? Closing "text"))
