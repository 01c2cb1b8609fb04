/* Expanded forms: how a file holds the code of one of the program's functions.
 *
 * A form is a tuple (operator written start end is-written detail... operand...). Its macros have
 * been expanded and its names resolved, so compiling it again runs no macro and needs no source. A
 * local is named where it is bound, and then referred to by its position among the locals in scope,
 * which start with the function's captures. */
#ifndef FRAMELET_DEBUG_STORE_FORMS_H
#define FRAMELET_DEBUG_STORE_FORMS_H

#include "compiler/ast.h"
#include "debug/store/kind.h"

#define ANY_NUMBER INT32_MAX

typedef struct Operator {
    const char *name; /* permanent */
    NodeOp op;
    int fewest_operands, most_operands;
} Operator;

/* NULL if there is none. */
const Operator *operator_of(NodeOp op);
const Operator *operator_named(Value keyword);

/* The form of a FN node, or nil if it has a node that forms cannot express. */
Value form_of_tree(Encoder *encoder, const Node *fn, Source *source, BindingList captures);
/* Takes such a form, and refuses the file unless the compiler can rely on it. */
Node *take_tree(Parts *parts, Source *source, BindingList captures);
Binding *take_binding(Parts *parts);

#endif
