(ns babashka.deps
  "Dependencies that a script adds while it runs."
  (:require [framelet.project.babashka :as babashka]))

(defn add-deps
  "Adds the :paths and :deps of a map like a deps.edn to the classpath. Maven and Git dependencies come
  from the `clojure` command."
  ([deps-map] (add-deps deps-map nil))
  ([deps-map _options] (babashka/add-dependencies! "add-deps" deps-map)))
