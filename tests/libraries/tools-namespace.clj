;; packages: libtools-namespace-clojure libslingshot-clojure libring-codec-clojure libordered-clojure
;; jars: tools.namespace.jar slingshot.jar ring-codec.jar ordered.jar
(require '[clojure.java.io :as io] '[clojure.tools.namespace.find :as find]
         '[flatland.ordered.map :refer [ordered-map]] '[ring.util.codec :as codec]
         '[slingshot.slingshot :refer [throw+ try+]])

(let [connection (.openConnection (io/resource "slingshot/support.clj"))]
  (prn (.getEntryName connection))
  (prn (sort (find/find-namespaces-in-jarfile (.getJarFile connection)))))

(prn (try+ (throw+ {:type :late :minutes 3})
           (catch [:type :late] {:keys [minutes]} minutes)))

(prn (codec/form-encode (into (ordered-map) [[:z "é"] [:a [1 2]]])))
(prn (codec/form-decode "a=1&a=2&b=x+y"))
