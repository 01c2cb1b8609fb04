;; Putting the program's namespaces back as they were, when a patch fails halfway.
;;
;; Those of the program are restored from a copy. Copying the built-in ones would load all of them,
;; and they extend each other when first used, which must last. So there the changes are undone one
;; by one, from a journal. The journal also has the multimethods, wherever they are held.

(ns framelet.patch.rollback)

(defn- var-state [v]
  (let [root (if (.hasRoot v) (.getRawRoot v) ::unbound)]
    {:root root
     :meta (meta v)
     :dynamic? (.isDynamic v)}))

(defn- namespace-state [ns]
  (let [mappings (ns-map ns)]
    {:ns ns
     :mappings mappings
     :aliases (ns-aliases ns)
     :vars (into {} (for [target (vals mappings)
                          :when (and (var? target) (= ns (.ns target)))]
                      [target (var-state target)]))}))

(defn- restore-var! [v {:keys [root dynamic?] metadata :meta}]
  (cond
    (= ::unbound (when (keyword? root) root)) (.unbindRoot v)
    (not (identical? root (.getRawRoot v))) (.bindRoot v root))
  (when-not (identical? metadata (meta v))
    (reset-meta! v metadata))
  (.setDynamic v dynamic?))

(defn- restore-namespace! [{:keys [ns mappings aliases vars]}]
  (doseq [[sym target] (ns-map ns) :when (not (identical? target (mappings sym)))]
    (ns-unmap ns sym))
  (doseq [[sym target] mappings :when (not (identical? target (.getMapping ns sym)))]
    (framelet.rt.compiler/restore-mapping ns sym target))
  (doseq [alias (keys (ns-aliases ns)) :when (not (contains? aliases alias))]
    (ns-unalias ns alias))
  (doseq [[v state] vars]
    (restore-var! v state)))

(defn- undone
  "now, without the change from before to after. What else a map has gained since then stays."
  [now before after]
  (cond
    (identical? before after) now
    (identical? now after) before
    (not-every? (some-fn nil? framelet.rt/plain-map?) [now before after]) before
    :else (reduce (fn [result key]
                    (let [value (undone (get now key) (get before key) (get after key))]
                      (if (and (nil? value) (not (contains? before key)))
                        (dissoc result key)
                        (assoc result key value))))
                  now
                  (concat (keys before) (keys after)))))

(defn- undo! [[target before after]]
  (if (var? target)
    (framelet.rt/restore-root! target (undone (framelet.rt/saved-root target) before after))
    (framelet.rt/update-multi-fn! target #(mapv undone % before after))))

(defn- built-in? [ns-sym]
  (some-> (find-ns ns-sym) framelet.rt.debug/library-namespace?))

(defn all-or-nothing
  "Calls f. Unless it returns, restores every var and multimethod, and the referrals and aliases of
  the program's namespaces and of the built-in ones named. If it returns, the library's own code
  uses the functions that it defined."
  [built-in-targets f]
  (let [kept? #(or (built-in-targets %) (not (built-in? %)))
        states (mapv namespace-state (filter (comp kept? ns-name) (all-ns)))
        loaded (loaded-libs)
        journal (volatile! ())
        returned? (volatile! false)]
    (try
      (let [result (framelet.rt/with-journal #(vswap! journal conj %&) f)]
        (vreset! returned? true)
        (run! framelet.rt/relink! (filter var? (map first @journal)))
        result)
      (finally
        (when-not @returned?
          (run! undo! @journal)
          (run! restore-namespace! states)
          ;; What a library that f loaded added to older ones is gone, so it must load again.
          (doseq [lib (loaded-libs) :when (not (or (loaded lib) (built-in? lib)))]
            (#'clojure.core/note-loaded lib false)))))))
