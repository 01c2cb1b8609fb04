;; The library's code in saved files: the names that version 1 promised, and the forms that are saved now.

(ns library-code-test
  (:require [clojure.java.io :as io]
            [clojure.string :as string]
            [clojure.test :refer [deftest is]]
            [framelet.debug.migrations :as migrations]))

(def folder (.getParent (io/file *file*)))

(defn- promised []
  (string/split-lines (slurp (io/file folder "stable-names.txt"))))

(defn- home-of [stable-name]
  (let [[_ ns-name var-name] (re-find #"^([^/]+)/([^/ ]+)" stable-name)]
    (when-not (= "framelet.rt" ns-name)
      (require (symbol ns-name)))
    (.findInternedVar (create-ns (symbol ns-name)) (symbol var-name))))

(defn- opens? [stable-name]
  (or (some #{stable-name} (framelet.rt.debug/stable-natives))
      (contains? migrations/functions stable-name)
      (when-let [home (home-of stable-name)]
        (or (not (string/includes? stable-name " "))
            (some #{stable-name} (:names (framelet.rt.debug/library-definition home)))))))

(deftest each-name-of-version-1-is-there-or-has-a-migration
  (is (= 335 (count (promised))))
  (is (= [] (remove opens? (promised)))))

(deftest each-migration-compiles-to-a-function
  (doseq [stable-name (keys migrations/functions)
          :let [captures (re-seq #"\S+" (second (re-find #"\[(.*)\]" stable-name)))]]
    (is (fn? (migrations/stand-in stable-name captures)) stable-name)))

(deftest each-function-of-clojure's-namespaces-has-forms
  (let [definitions (for [resource (framelet.rt.compiler/library-resources)
                          :let [[_ path] (re-matches #"(clojure/.*)\.clj" resource)]
                          :let [ns-name (some-> path (string/escape {\/ \. \_ \-}) symbol)]
                          :when (some-> ns-name create-ns ns-interns seq)
                          v (do (require ns-name) (vals (ns-interns ns-name)))]
                      (framelet.rt.debug/library-definition v))]
    (is (< 1000 (count (mapcat :names definitions))))
    ;; A server cannot travel anyway.
    (is (= [] (remove #(string/starts-with? % "clojure.core.server/") (mapcat :without-forms definitions))))))
