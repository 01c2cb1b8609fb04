;; babashka.fs: listing, searching, copying and deleting whole folders.
(in-ns 'babashka.fs)

(defn list-dir
  "Gives a vector of what the folder holds, sorted by name. A glob for the names, or a function of a
  path, picks some of them."
  ([dir] (walk/children (path dir)))
  ([dir glob-or-accept]
   (let [wanted (when (string? glob-or-accept) (glob/regex glob-or-accept))]
     (filterv (if wanted #(re-matches wanted (file-name %)) glob-or-accept) (list-dir dir)))))

(defn list-dirs
  "Joins the results of list-dir for several folders."
  [dirs glob-or-accept]
  (mapcat #(list-dir % glob-or-accept) dirs))

(defn- visit-result [option result]
  (or (#{:continue :skip-subtree :skip-siblings :terminate}
       (if (instance? java.nio.file.FileVisitResult result)
         (keyword (str/replace (str/lower-case (str result)) "_" "-"))
         result))
      (throw (IllegalArgumentException.
              (str option " must give one of :continue, :skip-subtree, :skip-siblings, :terminate")))))

(defn walk-file-tree
  "Walks the tree at f and gives f's path. The options are :max-depth, :follow-links, and functions:

  :pre-visit-dir, :visit-file          of a path and its BasicFileAttributes
  :post-visit-dir, :visit-file-failed  of a path and an exception or nil

  Each must give :continue, :skip-subtree, :skip-siblings or :terminate. One that is left out
  continues."
  [f opts]
  (let [checked (fn [option]
                  (let [visit (or (option opts) (constantly :continue))]
                    #(visit-result option (visit %1 %2))))]
    (walk/walk (path f)
               (merge (select-keys opts [:max-depth :follow-links])
                      (update-vals {:before :pre-visit-dir, :after :post-visit-dir,
                                    :file :visit-file, :failed :visit-file-failed}
                                   checked)))
    (path f)))

(defn match
  "Gives a vector of the files and folders in root whose path from there fits the pattern, which
  starts with glob: or regex:. The options are :recursive, :max-depth, :follow-links, and :hidden to
  include names that start with a dot. Unless it is :recursive, it gives no folders."
  ([root pattern] (match root pattern nil))
  ([root pattern {:keys [hidden follow-links max-depth recursive]}]
   (let [root (normalize root)
         wanted (glob/regex-by-syntax pattern)
         ;; Of the root and the slash after it, if it needs one.
         prefix-length (dec (count (str (path root "x"))))
         found (volatile! [])
         consider (fn [p _]
                    (cond
                      (identical? p root) :continue
                      (and (not hidden) (hidden? p)) :skip-subtree
                      :else (do (when (re-matches wanted (subs (str p) prefix-length))
                                  (vswap! found conj p))
                                :continue)))]
     (walk/walk root {:before consider
                      :file consider
                      :failed (constantly :continue)
                      :follow-start true
                      :follow-links follow-links
                      :max-depth (if recursive max-depth (min 1 (or max-depth 1)))})
     (if recursive @found (filterv #(not (directory? % {:nofollow-links (not follow-links)})) @found)))))

(defn glob
  "Like match, for a glob: * and ? stay within a name, ** crosses names, and [a-c] and {x,y} choose.
  It is :recursive if it has ** or /, and includes :hidden names if it starts with a dot."
  ([root pattern] (glob root pattern nil))
  ([root pattern opts]
   (match root
          (str "glob:" pattern)
          (merge {:recursive (boolean (re-find #"\*\*|/" pattern))
                  :hidden (str/starts-with? pattern ".")}
                 opts))))

(defn- regular-files [file-set]
  (for [start (if (coll? file-set) file-set [file-set])
        :when (exists? start)
        p (walk/paths (path start) {:follow-start true})
        :when (regular-file? p {:nofollow-links true})]
    p))

(defn modified-since
  "Gives the files of file-set that changed later than any file of anchor. Each of the two is a file, a
  folder or a collection of those."
  [anchor file-set]
  (let [latest (last (sort (map last-modified-time (regular-files anchor))))]
    (filter #(pos? (compare (last-modified-time %) latest)) (regular-files file-set))))

(defn- open-to-owner [folder]
  (set-posix-file-permissions folder
                              (into (set (posix-file-permissions folder)) (str->posix "rwx------"))))

(defn copy-tree
  "Copies what the folder src holds into dest, which is made if it is missing. Takes the options of
  copy, and :posix-file-permissions for dest. Unless :nofollow-links, a link is copied as what it
  points to. Gives the real path of src."
  ([src dest] (copy-tree src dest nil))
  ([src dest opts]
   (doseq [folder (cond-> [src] (exists? dest opts) (conj dest))
           :when (not (directory? folder opts))]
     (throw (IllegalArgumentException. (str "Not a directory: " folder))))
   (let [from (real-path src)
         to (canonicalize dest)
         counterpart #(path to (relativize from %))
         made (volatile! #{})]
     (when (and (starts-with? to from) (not= to from))
       (throw (IllegalArgumentException. (str "Cannot copy src directory: " src ", under itself to dest: " dest))))
     (create-dirs to opts)
     (walk/walk from
                {:follow-links (not (:nofollow-links opts))
                 ;; A new folder stays writable until it has been filled.
                 :before (fn [folder _]
                           (when-not (directory? (counterpart folder))
                             (vswap! made conj folder)
                             (create-dir (counterpart folder) {:posix-file-permissions "rwx------"}))
                           :continue)
                 :after (fn [folder _]
                          (when (@made folder)
                            (set-posix-file-permissions (counterpart folder)
                                                        (posix-file-permissions folder)))
                          :continue)
                 :file (fn [p attributes]
                         (let [opts (assoc opts :nofollow-links (.isSymbolicLink attributes))]
                           (Files/copy p (counterpart p) (copy-options opts)))
                         :continue)})
     from)))

(defn- delete-below [p force?]
  (when (directory? p {:nofollow-links true})
    (when (and force? (not (every? #(% p) [readable? writable? executable?])))
      (open-to-owner p))
    (doseq [child (list-dir p)]
      (delete-below child force?)))
  (delete-if-exists p))

(defn delete-tree
  "Deletes root and all that it holds, if it exists. A link is deleted, and never followed. With
  :force, it first gives itself the permissions that it needs."
  ([root] (delete-tree root nil))
  ([root {:keys [force]}]
   (when (= "" (str (path root)))
     (throw (IllegalArgumentException. "Cannot delete a tree whose path is empty")))
   (when (delete-below (path root) force)
     (path root))))

(defmacro with-temp-dir
  "Runs body with the name bound to a new temporary folder, which is deleted afterwards unless the
  options have :keep. The other options are those of create-temp-dir."
  {:arglists '([[binding-name] & body] [[binding-name options] & body])}
  [[binding-name options] & body]
  `(let [options# ~options
         folder# (create-temp-dir options#)
         ~binding-name folder#]
     (try
       ~@body
       (finally
         (when-not (:keep options#)
           (delete-tree folder# {:force true}))))))
