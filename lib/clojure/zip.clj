;; Zippers. Libraries read and build locations themselves, so their shape is fixed: a location is
;; [node place], with the tree's three functions in its metadata. The place is nil at the root, :end
;; after a finished walk, and otherwise a map:
;;
;;   :l         the siblings to the left, in a vector
;;   :r         the siblings to the right, in a seq
;;   :pnodes    the nodes above, from the root down, as they were on the way in
;;   :ppath     the parent's place
;;   :changed?  whether the parent has to be rebuilt on the way up
(ns clojure.zip
  "Moves about in a tree and edits it, without changing the original."
  (:refer-clojure :exclude [next remove replace]))

(defn zipper
  "Gives the location of root in a tree. (branch? node) tells whether a node can have children,
  (children node) gives them as a seq, and (make-node node children) gives it others."
  [branch? children make-node root]
  (with-meta [root nil] #:zip{:branch? branch?, :children children, :make-node make-node}))

(defn seq-zip
  "A zipper over nested seqs."
  [root]
  (zipper seq? identity #(with-meta %2 (meta %1)) root))

(defn vector-zip
  "A zipper over nested vectors."
  [root]
  (zipper vector? seq #(with-meta (vec %2) (meta %1)) root))

(defn xml-zip
  "A zipper over XML elements: maps whose :content holds elements and strings."
  [root]
  (zipper #(not (string? %)) #(seq (:content %)) #(assoc %1 :content (some-> %2 vec)) root))

(defn- place [loc]
  (nth loc 1))

(defn- relocate [loc node place]
  (with-meta [node place] (meta loc)))

(defn- changed [place]
  (assoc place :changed? true))

;;; Reading

(defn node
  "Gives the part of the tree that loc points to."
  [loc]
  (loc 0))

(defn branch?
  "Tells whether the node at loc can have children."
  [loc]
  (let [{can-branch? :zip/branch?} (meta loc)]
    (can-branch? (node loc))))

(defn children
  "Gives what lies directly under loc's node. Throws at a leaf."
  [loc]
  (when-not (branch? loc)
    (throw (Exception. "called children on a leaf node")))
  (let [{children-of :zip/children} (meta loc)]
    (children-of (node loc))))

(defn make-node
  "Gives a branch like node with these children, as loc's tree builds them."
  [loc node children]
  (let [{build :zip/make-node} (meta loc)]
    (build node children)))

(defn path
  "Gives the nodes above loc, from the root down."
  [loc]
  (:pnodes (place loc)))

(defn lefts
  "Gives the siblings to the left of loc, in order."
  [loc]
  (seq (:l (place loc))))

(defn rights
  "Gives the siblings to the right of loc, in order."
  [loc]
  (:r (place loc)))

(defn end?
  "Tells whether next has gone past the last location."
  [loc]
  (= (place loc) :end))

;;; Moving

(defn- among-siblings
  "The location of node, beside loc, with these siblings."
  [loc before node after]
  (relocate loc node (assoc (place loc) :l before :r after)))

(defn- siblings
  "The children of loc's parent, as they now are."
  [loc]
  (concat (lefts loc) (cons (node loc) (rights loc))))

(defn- parent-with
  "The location of loc's parent, rebuilt with these children."
  [loc new-children]
  (relocate loc
            (make-node loc (peek (path loc)) new-children)
            (some-> (:ppath (place loc)) changed)))

(defn down
  "Moves to the first child; nil if there is none."
  [loc]
  (when-let [below (and (branch? loc) (children loc))]
    (relocate loc (first below) {:l []
                                 :pnodes (conj (or (path loc) []) (node loc))
                                 :ppath (place loc)
                                 :r (clojure.core/next below)})))

(defn up
  "Moves to the parent, with any edits applied to it; nil at the root."
  [loc]
  (cond
    (nil? (path loc)) nil
    (:changed? (place loc)) (parent-with loc (siblings loc))
    :else (relocate loc (peek (path loc)) (:ppath (place loc)))))

(defn root
  "Gives the root node, with all edits applied."
  [loc]
  (if-let [parent (up loc)]
    (recur parent)
    (node loc)))

(defn right
  "Moves to the next sibling; nil if there is none."
  [loc]
  (when-let [after (seq (rights loc))]
    (among-siblings loc (conj (:l (place loc)) (node loc)) (first after) (clojure.core/next after))))

(defn left
  "Moves to the previous sibling; nil if there is none."
  [loc]
  (when-let [before (not-empty (:l (place loc)))]
    (among-siblings loc (pop before) (peek before) (cons (node loc) (rights loc)))))

(defn rightmost
  "Moves to the last sibling, which may be loc itself."
  [loc]
  (if (seq (rights loc))
    (let [all (vec (siblings loc))]
      (among-siblings loc (pop all) (peek all) nil))
    loc))

(defn leftmost
  "Moves to the first sibling, which may be loc itself."
  [loc]
  (if (lefts loc)
    (let [all (siblings loc)]
      (among-siblings loc [] (first all) (clojure.core/next all)))
    loc))

(defn- after-subtree [loc]
  (or (right loc)
      (if-let [parent (up loc)]
        (recur parent)
        [(node loc) :end])))

(defn next
  "Moves on in depth-first order. After the last node comes a location for which end? is true, and
  there it stays."
  [loc]
  (if (end? loc)
    loc
    (or (down loc) (after-subtree loc))))

(defn- last-in-subtree [loc]
  (if-let [child (down loc)]
    (recur (rightmost child))
    loc))

(defn prev
  "Moves back in depth-first order; nil at the root."
  [loc]
  (or (some-> (left loc) last-in-subtree)
      (up loc)))

;;; Editing

(defn replace
  "Puts node in place of the one at loc."
  [loc node]
  (relocate loc node (changed (place loc))))

(defn edit
  "Puts f of the node at loc, and args, in its place."
  [loc f & args]
  (replace loc (apply f (node loc) args)))

(defn- check-has-parent [loc action]
  (when (nil? (place loc))
    (throw (Exception. (str action " at top")))))

(defn- add-sibling [loc side add]
  (check-has-parent loc "Insert")
  (relocate loc (node loc) (changed (update (place loc) side add))))

(defn insert-left
  "Adds item as the sibling just before loc, and stays at loc."
  [loc item]
  (add-sibling loc :l #(conj % item)))

(defn insert-right
  "Adds item as the sibling just after loc, and stays at loc."
  [loc item]
  (add-sibling loc :r #(cons item %)))

(defn- edit-children [loc f]
  (edit loc #(make-node loc % (f (children loc)))))

(defn insert-child
  "Adds item as the first child of the node at loc, and stays at loc."
  [loc item]
  (edit-children loc #(cons item %)))

(defn append-child
  "Adds item as the last child of the node at loc, and stays at loc."
  [loc item]
  (edit-children loc #(concat % [item])))

(defn remove
  "Removes the node at loc, and moves to the location before it in depth-first order."
  [loc]
  (check-has-parent loc "Remove")
  (if-let [sibling (left loc)]
    (last-in-subtree (relocate loc (node sibling) (changed (assoc (place sibling) :r (rights loc)))))
    (parent-with loc (rights loc))))
