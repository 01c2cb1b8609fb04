/* The compiler's stages as Clojure data, and back. docs/compiler.md gives the formats. */
#ifndef FRAMELET_COMPILER_DATA_DATA_H
#define FRAMELET_COMPILER_DATA_DATA_H

#include "compiler/passes/passes.h"
#include "vm/object/member.h"

/* What a map has under the keyword of this name, or nil. */
#define AT(data, key) coll_get((data), KEYWORD(key), NIL)

/* Where a node came from. It rides in the metadata of the node's :env, which is how a span survives
 * a pass, and how a node that a pass makes with another's :env gets that one's place. */
typedef struct Origin {
    Object header;
    Span span;
    Value written; /* the form whose own text the span is, or NONE */
} Origin;

/* The form of unit->tree as nested maps. */
Value tree_to_data(const Unit *unit);
/* A tree for unit->tree. It checks all that the analyzer would, and resolves locals by name. */
Node *tree_from_data(Unit *unit, Value data);
/* The entries of a node's map under keys that the compiler does not use itself, or nil. */
Value node_notes(Value data);

/* A value as an operand: [:const 1], [:var ns/name] and so on. */
Value operand_of(Value v);
/* Throws IllegalArgumentException if operand is malformed or names nothing. */
Value operand_value(Value operand);

Value opcode_keyword(Opcode op);
/* Inner functions show in full if is_deep, and else as their names. */
Value instruction_to_data(const Proto *proto, int pc, bool is_deep);
Value function_to_data(const Function *function);
/* Validates what it makes. */
Function *function_from_data(Value data);

#endif
