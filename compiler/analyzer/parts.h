/* Finding the nodes that came from chosen parts of a form, whatever macros have made of those. */
#ifndef FRAMELET_COMPILER_ANALYZER_PARTS_H
#define FRAMELET_COMPILER_ANALYZER_PARTS_H

#include "compiler/unit.h"

#define NO_PART (-1)

typedef struct Part {
    Value form;
    Span span; /* without a source if it has none */
} Part;

typedef LIST_OF(Part) Parts;

void parts_add(Parts *parts, const SpanTable *spans, Value form);
/* The index of the part that node stands for, or NO_PART. */
int parts_find(const Parts *parts, const Node *node);
/* The same, but only for a node that works out a value, and that other code may be put around. */
int parts_find_computed(const Parts *parts, const Node *node);
/* False for a node that must stay just where it is in its parent. */
bool node_may_be_wrapped(const Node *node);

#endif
