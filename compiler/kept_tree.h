/* The tree of a fn from before any optimisation, kept for as long as its code in case it is saved.
 *
 * A loaded project has hundreds of thousands of nodes, and every collection would have to mark
 * each. So the tree of an outermost fn is packed into one object, which the fns inside it share. */
#ifndef FRAMELET_COMPILER_KEPT_TREE_H
#define FRAMELET_COMPILER_KEPT_TREE_H

#include "compiler/ast.h"

/* Sets FnInfo.tree for this FN and for each inside it. */
void kept_tree_pack(const Node *fn);
/* The FN again, without the notes and lexical frames of the nodes inside it. */
const Node *kept_tree_unpack(const struct KeptTree *tree);

#endif
