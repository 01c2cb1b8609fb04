(ns clojure.java.browse
  "Shows a page in the user's browser."
  (:import [java.lang ProcessBuilder$Redirect]))

(def ^:dynamic *open-url-script*
  "An atom of the program that is given the address. While that is no string, it is xdg-open."
  (atom :uninitialized))

(defn browse-url
  "Opens url in a browser, and does not wait for that. Gives true."
  [url]
  (let [program @*open-url-script*]
    (-> (ProcessBuilder. [(if (string? program) program "xdg-open") (str url)])
        (.redirectOutput ProcessBuilder$Redirect/DISCARD)
        (.redirectError ProcessBuilder$Redirect/DISCARD)
        .start)
    true))
