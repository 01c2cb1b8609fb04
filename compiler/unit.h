/* A unit: one top-level form on its way through the pipeline, and the passes that it meets. */
#ifndef FRAMELET_COMPILER_UNIT_H
#define FRAMELET_COMPILER_UNIT_H

#include "compiler/ast.h"
#include "compiler/reader.h"
#include "vm/namespace.h"

/* A form, before and after its macros have been expanded as far as its head. */
typedef struct Expansion {
    Value written, form;
    Span written_span; /* that of the form around it, unless is_written */
    Span span;         /* of the last step of expansion that was itself written text */
    bool is_written;
} Expansion;

typedef struct Unit {
    Expansion input;
    const SpanTable *spans;
    Value ns_name;
    bool is_library;
    bool is_instrumented; /* analysis may turn this on */
    Node *tree;           /* after :analyze, a FN of no parameters */
    Function *function;   /* after :emit */
} Unit;

typedef struct Pass {
    const char *name;
    void (*run)(Unit *unit);
    bool is_optional; /* it changes only how fast the code runs */
} Pass;

/* Takes unit->input, or else a unit->tree that is there already, to unit->function. */
void pipeline_run(Unit *unit);

void pass_analyze(Unit *unit);
void pass_lexical_frames(Unit *unit);
void pass_keep_trees(Unit *unit);
void pass_inline_core(Unit *unit);
void pass_short_circuit(Unit *unit);
void pass_captures(Unit *unit);
void pass_emit(Unit *unit);
void pass_thread_jumps(Unit *unit);
void pass_validate(Unit *unit);

/* Sets unit->input, by expanding the macros at the head of form. */
void expand_top_level(Unit *unit, Value form, Span around);
/* The code of a FN node that has been through the passes before :emit. */
Function *emit_function(const Unit *unit, const Node *fn);
/* Calls visit on each arity of function and of the functions inside it. */
void function_each_proto(Function *function, void (*visit)(Proto *proto));

#endif
