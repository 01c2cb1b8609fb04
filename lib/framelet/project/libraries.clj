;; Well-known libraries, by the namespaces that they hold. When a namespace is not on the classpath,
;; this table says whether it is implied, and can be added unasked, or else what to depend on.

(ns ^:no-doc framelet.project.libraries
  (:require [clojure.string :as string]
            [framelet.project.config :as config]
            [framelet.project.deps :as deps])
  (:import [java.io File]))

(def ^:private libraries
  "From a namespace, which stands for those below it too, to [lib version implied]. A library is
  implied :always if Clojure itself depends on it, and for :babashka if that has it built in."
  '{aero [aero/aero "1.1.6"]
    babashka.cli [org.babashka/cli "0.8.60" :babashka]
    babashka.curl [babashka/babashka.curl "0.1.2" :babashka]
    babashka.http-client [org.babashka/http-client "0.4.22" :babashka]
    bencode [nrepl/bencode "1.2.0" :babashka]
    camel-snake-kebab [camel-snake-kebab/camel-snake-kebab "0.4.3"]
    clj-http [clj-http/clj-http "3.13.0"]
    clj-time [clj-time/clj-time "0.15.2"]
    clj-yaml [clj-commons/clj-yaml "1.0.29" :babashka]
    clojure.core.async [org.clojure/core.async "1.6.681" :babashka]
    clojure.core.cache [org.clojure/core.cache "1.1.234"]
    clojure.core.logic [org.clojure/core.logic "1.1.0"]
    clojure.core.match [org.clojure/core.match "1.1.0" :babashka]
    clojure.core.memoize [org.clojure/core.memoize "1.1.266"]
    clojure.core.rrb-vector [org.clojure/core.rrb-vector "0.2.0" :babashka]
    clojure.core.specs.alpha [org.clojure/core.specs.alpha "0.4.74" :always]
    clojure.data.csv [org.clojure/data.csv "1.1.0" :babashka]
    clojure.data.json [org.clojure/data.json "2.5.1"]
    clojure.data.priority-map [org.clojure/data.priority-map "1.2.0" :babashka]
    clojure.data.xml [org.clojure/data.xml "0.2.0-alpha9" :babashka]
    clojure.data.zip [org.clojure/data.zip "1.1.0"]
    clojure.java.jdbc [org.clojure/java.jdbc "0.7.12"]
    clojure.math.combinatorics [org.clojure/math.combinatorics "0.3.0"]
    clojure.math.numeric-tower [org.clojure/math.numeric-tower "0.1.0"]
    clojure.spec [org.clojure/spec.alpha "0.5.238" :always]
    clojure.test.check [org.clojure/test.check "1.1.1" :babashka]
    clojure.tools.cli [org.clojure/tools.cli "1.1.230" :babashka]
    clojure.tools.logging [org.clojure/tools.logging "1.3.0" :babashka]
    clojure.tools.namespace [org.clojure/tools.namespace "1.5.0"]
    clojure.tools.reader [org.clojure/tools.reader "1.5.0" :babashka]
    cognitect.transit [com.cognitect/transit-clj "1.0.333" :babashka]
    com.rpl.specter [com.rpl/specter "1.1.4"]
    com.stuartsierra.component [com.stuartsierra/component "1.1.0"]
    compojure [compojure/compojure "1.7.1"]
    criterium [criterium/criterium "0.4.6"]
    datascript [datascript/datascript "1.7.3"]
    edamame [borkdude/edamame "1.4.27" :babashka]
    expound [expound/expound "0.9.0"]
    fipp [fipp/fipp "0.6.27"]
    flatland.ordered [org.flatland/ordered "1.15.12" :babashka]
    hiccup [hiccup/hiccup "2.0.0-RC3" :babashka]
    hiccup2 [hiccup/hiccup "2.0.0-RC3" :babashka]
    honey.sql [com.github.seancorfield/honeysql "2.6.1243"]
    instaparse [instaparse/instaparse "1.5.0"]
    integrant [integrant/integrant "0.13.1"]
    jsonista [metosin/jsonista "0.3.13"]
    malli [metosin/malli "0.17.0"]
    matcher-combinators [nubank/matcher-combinators "3.9.1"]
    medley [dev.weavejester/medley "1.8.1"]
    mount [mount/mount "0.1.20"]
    next.jdbc [com.github.seancorfield/next.jdbc "1.3.981"]
    nextjournal.markdown [io.github.nextjournal/markdown "0.6.157" :babashka]
    org.httpkit [http-kit/http-kit "2.8.0" :babashka]
    promesa [funcool/promesa "11.0.678"]
    reitit [metosin/reitit "0.7.2"]
    rewrite-clj [rewrite-clj/rewrite-clj "1.1.49" :babashka]
    ring.adapter.jetty [ring/ring-jetty-adapter "1.13.0"]
    ring.mock [ring/ring-mock "0.4.0"]
    ring.util.codec [ring/ring-codec "1.2.0"]
    ring.util.response [ring/ring-core "1.13.0"]
    schema [prismatic/schema "1.4.1"]
    sci [org.babashka/sci "0.9.44" :babashka]
    selmer [selmer/selmer "1.12.61" :babashka]
    slingshot [slingshot/slingshot "0.12.2"]
    taoensso.nippy [com.taoensso/nippy "3.4.2"]
    taoensso.timbre [com.taoensso/timbre "6.6.1" :babashka]
    tick [tick/tick "1.0"]})

(defn- on-classpath? [ns]
  (let [path (subs (framelet.rt/lib-path ns) 1)]
    (some #(seq (framelet.rt.host/resource-holders (str path %))) [".clj" ".cljc" ""])))

(defn- absent-library
  "The library that would hold the source at a path such as \"clojure/data/csv\", unless the classpath
  has that library already."
  [path]
  (let [parts (string/split (string/replace path "_" "-") #"/")
        ns (->> (range (count parts) 0 -1)
                (map #(symbol (string/join "." (take % parts))))
                (filter libraries)
                first)]
    (when (and ns (not (on-classpath? ns)))
      (zipmap [:lib :version :implied] (libraries ns)))))

;;; Implied libraries

(defn- installed-jar
  "The library's jar in the local Maven repository, in another version if need be, or else the system's."
  [{:keys [lib version]}]
  (let [artifact (name lib)
        folder (config/in-home (str ".m2/repository/" (string/replace (namespace lib) "." "/") "/" artifact))
        numbers #(mapv bigint (take 4 (concat (re-seq #"\d+" %) (repeat 0))))
        versions (cons version (reverse (sort-by numbers (.list (File. folder)))))]
    (->> (concat (map #(str folder "/" % "/" artifact "-" % ".jar") versions)
                 [(str "/usr/share/java/" artifact ".jar")])
         (filter config/file?)
         first)))

(defn- fetched-paths [{:keys [lib version]}]
  (let [plan (deps/foreign-plan "This program" {:deps {lib {:mvn/version version}}} nil)]
    (when-not (:failed? plan)
      (:paths plan))))

(defn supply!
  "Adds the library for a missing source to the classpath, if it is implied. Says whether it did."
  [path babashka?]
  (let [{:keys [implied] :as library} (absent-library path)
        installed #(some-> (installed-jar library) vector)
        paths (cond
                (= :always implied) (or (installed) (fetched-paths library))
                (and implied babashka?) (or (fetched-paths library) (installed)))]
    (some-> paths framelet.rt.host/add-to-classpath!)
    (some? paths)))

;;; Advice

(defn- library-advice [{:keys [lib version implied]} kind babashka?]
  (str " It is in the library " lib
       (cond
         (or (= :always implied) (and implied babashka?))
         ", which is not installed, and which the `clojure` command could not fetch."

         (= :leiningen kind) (str ": add [" lib " " (pr-str version) "] to :dependencies in project.clj.")
         :else (str ": add " lib " {:mvn/version " (pr-str version) "} to :deps in "
                    (if babashka? "bb.edn." "deps.edn.")))))

(defn advice
  "What to add to the message for a missing source: sentences that each start with a space."
  [path babashka?]
  (let [{:keys [kind failed?] :as plan} (framelet.rt.compiler/project-plan)]
    (if failed?
      (:advice plan)
      (str (some-> (absent-library path) (library-advice kind babashka?))))))
