/* The passes, and the helpers that they share. pipeline.c puts them in order. */
#ifndef FRAMELET_COMPILER_PASSES_PASSES_H
#define FRAMELET_COMPILER_PASSES_PASSES_H

#include "compiler/unit.h"

void pass_analyze(Unit *unit);
void pass_lexical_frames(Unit *unit);
void pass_keep_trees(Unit *unit);
void pass_captures(Unit *unit);
void pass_fold_constants(Unit *unit);
void pass_inline_core(Unit *unit);
void pass_short_circuit(Unit *unit);
void pass_dead_code(Unit *unit);
void pass_trim_registers(Unit *unit);
void pass_emit(Unit *unit);
void pass_validate(Unit *unit);
void pass_thread_jumps(Unit *unit);
void pass_fuse_instructions(Unit *unit);
void pass_table_frames(Unit *unit);

/* Whether node calls a core function that has an instruction, and that no later redefinition
 * reaches. */
bool is_fixed_core_call(const Node *node);
/* Makes node a PRIMITIVE, if it is a call that has an instruction. */
void inline_if_core_call(Node *node);
/* An INVOKE that does what a PRIMITIVE does. */
Node *primitive_as_call(const Node *primitive);

/* Throws unless proto is safe to run. */
void validate_proto(Proto *proto);
/* Throws the ex-info that names a fault in code. `instruction` is data, or nil. */
_Noreturn void refuse_code(const char *function, int offset, Value instruction, Value fault);

/* The top lexical frame at each instruction of code that still pushes and pops them. */
const Scope **find_top_frames(const Proto *proto);

/* Zeroed flags, one for each instruction. */
bool *instruction_flags(const Proto *proto);
/* Flags the instructions at which a jump lands, or a handler or its range starts or ends. */
bool *find_boundaries(const Proto *proto);
/* Takes the flagged instructions out. Jumps, handlers and sites follow those that stay. */
void remove_instructions(Proto *proto, const bool *is_removed);

#endif
