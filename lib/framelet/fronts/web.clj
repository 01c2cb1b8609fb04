;; The recorder's web page: the ways in. The page itself is debug/fronts/web/page.

(ns ^:no-doc framelet.fronts.web
  (:require [clojure.java.shell :as shell]
            [framelet.debug.session :as session]
            [framelet.fronts.web.api :as api]
            [framelet.fronts.web.http :as http]
            [framelet.fronts.web.shown :as shown]
            [framelet.fronts.web.work :as work]
            [framelet.fronts.listener :as listener])
  (:import [java.nio.file Files]
           [java.nio.file.attribute FileAttribute]))

(def ^:private spare-workers "For the page's files, its status and Interrupt." 2)

(def ^:private url (atom nil))

(defn- start-server []
  (locking url
    (when-not @url
      (reset! url (http/start api/answer (+ work/most-at-once spare-workers)))
      (work/start-watching))
    @url))

(defn- at-a-desktop? []
  (and (System/console)
       (some #(not-empty (System/getenv %)) ["DISPLAY" "WAYLAND_DISPLAY"])))

(defn- open-in-browser
  "Other users can read a command line, so the token goes by way of a file that is ours alone."
  [url]
  (let [file (.toFile (Files/createTempFile "framelet-" ".html" (make-array FileAttribute 0)))]
    (.deleteOnExit file)
    (spit file (str "<!doctype html><meta http-equiv=refresh content=\"0;url=" url "\">"))
    (shell/sh "xdg-open" (str file))))

(defn- publish []
  (let [url (start-server)]
    (when (at-a-desktop?)
      ;; With no xdg-open there is still the address that is printed.
      (listener/spawn "browser" #(try (open-in-browser url) (catch java.io.IOException _ nil))))
    url))

(defn open
  "Shows this process's recorder on the page, or at a recording's prompt that recording. Returns the
  page's address."
  []
  (let [{:keys [reason recording]} (some-> (session/current) deref)]
    (if (= reason :recording)
      (shown/show! recording)
      (shown/show-live!)))
  (publish))

(defn- serve-until-stopped [what]
  (listener/announce "The " what " is at " (publish) "\nCtrl-C stops the server.")
  @(promise))

(defn serve
  "Shows a recording on the page, prints the page's address, and serves until Ctrl-C."
  [recording]
  (shown/show! recording)
  (serve-until-stopped "recording"))

(defn serve-context
  "Like serve, for a context that came from a file."
  [context]
  (shown/show-context! context)
  (serve-until-stopped "context"))
