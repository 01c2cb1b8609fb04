;; In a worker of --watch: what each case uses.
;;
;; A trace is {:functions :read :written}. :functions has [path offsets] for the functions that ran.
;; The others have the paths that were opened or asked about. Every path is canonical.

(ns ^:no-doc framelet.test.watch.traces
  (:require [framelet.test.discovery :as discovery])
  (:import [java.io File IOException]))

(def ^:private canonical
  (memoize #(try (.getCanonicalPath (File. %)) (catch IOException _ %))))

(def ^:private loaded-untraced? (atom false))

(defn- take-trace []
  (let [functions (framelet.rt.debug/functions-run)
        uses (framelet.rt.debug/take-paths-used!)
        paths (fn [written?] (into [] (keep (fn [[path w?]] (when (= w? written?) (canonical path)))) uses))
        trace {:functions (mapv (fn [[source offsets]] [(canonical source) (vec offsets)]) functions)
               :read (paths false)
               :written (paths true)}]
    (framelet.rt.debug/tally-coverage! nil)
    ;; Making paths canonical has asked about them.
    (framelet.rt.debug/take-paths-used!)
    trace))

(defn observer
  "What runs between two tests belongs to the case around them."
  []
  (let [around (atom ())]
    (reset! loaded-untraced? (some #(and (not (framelet.rt.debug/library-namespace? %)) (seq (ns-interns %)))
                                   (all-ns)))
    (framelet.rt.debug/start-coverage! true (memoize #(discovery/project-file? (File. %))))
    (take-trace)
    {:begin (fn [_]
              (let [before (take-trace)]
                (swap! around #(conj (if (seq %) (conj (pop %) (merge-with into (peek %) before)) %) nil)))
              nil)
     :end (fn [_ _]
            (let [[[earlier]] (swap-vals! around pop)]
              {:trace (merge-with into earlier (take-trace))}))}))

(defn dependencies
  "The :libs that came from outside the project, and whether code was loaded :untraced?, as by -i."
  []
  {:libs (mapv str (remove #(some-> (discovery/file-of %) discovery/project-file?) (loaded-libs)))
   :untraced? (boolean @loaded-untraced?)})

(defn preload
  "A lib that fails here will fail again, and be reported, when a test needs it."
  [libs]
  (doseq [lib libs]
    (try (require (symbol lib)) (catch Throwable _ nil))))
