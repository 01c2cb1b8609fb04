;; Putting the program's namespaces back as they were, when a patch fails halfway.

(ns framelet.patch.rollback)

(defn- var-state [v]
  (let [root (if (.hasRoot v) (.getRawRoot v) ::unbound)]
    {:root root
     :meta (meta v)
     :dynamic? (.isDynamic v)
     :methods (when (instance? clojure.lang.MultiFn root) (methods root))}))

(defn- namespace-state [ns]
  (let [mappings (ns-map ns)]
    {:ns ns
     :mappings mappings
     :aliases (ns-aliases ns)
     :vars (into {} (for [target (vals mappings)
                          :when (and (var? target) (= ns (.ns target)))]
                      [target (var-state target)]))}))

(defn- restore-methods! [multi table]
  (doseq [dispatch (keys (methods multi)) :when (not (contains? table dispatch))]
    (remove-method multi dispatch))
  (doseq [[dispatch method] table :when (not (identical? method (get (methods multi) dispatch)))]
    (.addMethod multi dispatch method)))

(defn- restore-var! [v {:keys [root dynamic?] table :methods metadata :meta}]
  (cond
    (= ::unbound (when (keyword? root) root)) (.unbindRoot v)
    (not (identical? root (.getRawRoot v))) (.bindRoot v root))
  (when-not (identical? metadata (meta v))
    (reset-meta! v metadata))
  (.setDynamic v dynamic?)
  (when table
    (restore-methods! root table)))

(defn- restore-namespace! [{:keys [ns mappings aliases vars]}]
  (doseq [[sym target] (ns-map ns) :when (not (identical? target (mappings sym)))]
    (ns-unmap ns sym))
  (doseq [[sym target] mappings :when (not (identical? target (.getMapping ns sym)))]
    (framelet.rt/restore-mapping ns sym target))
  (doseq [alias (keys (ns-aliases ns)) :when (not (contains? aliases alias))]
    (ns-unalias ns alias))
  (doseq [[v state] vars]
    (restore-var! v state)))

(defn- built-in-predicate []
  (let [resources (set (framelet.rt/library-resources))]
    (fn [ns-sym]
      (or (= ns-sym 'framelet.rt)
          (resources (str (subs (framelet.rt/lib-path ns-sym) 1) ".clj"))))))

(defn all-or-nothing
  "Calls f. Unless it returns, restores the vars, methods, referrals and aliases of the program's
  namespaces and of the built-in ones named. The others are left alone, as they extend each other
  when first used, which f may cause."
  [built-in-targets f]
  (let [built-in? (built-in-predicate)
        kept? #(or (built-in-targets %) (not (built-in? %)))
        states (mapv namespace-state (filter (comp kept? ns-name) (all-ns)))
        loaded (loaded-libs)
        returned? (volatile! false)]
    (try
      (let [result (f)]
        (vreset! returned? true)
        result)
      (finally
        (when-not @returned?
          (run! restore-namespace! states)
          ;; What a library that f loaded added to older ones is gone, so it must load again.
          (doseq [lib (loaded-libs) :when (not (or (loaded lib) (built-in? lib)))]
            (#'clojure.core/note-loaded lib false)))))))
