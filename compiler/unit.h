/* A unit: one top-level form on its way through the pipeline. */
#ifndef FRAMELET_COMPILER_UNIT_H
#define FRAMELET_COMPILER_UNIT_H

#include "compiler/ast.h"
#include "compiler/reader/reader.h"
#include "vm/object/namespace.h"

/* A form, before and after its macros have been expanded as far as its head. */
typedef struct Expansion {
    Value written, form;
    Span written_span; /* that of the form around it, unless is_written */
    Span span;         /* of the last step of expansion that was itself written text */
    /* A whole word: a bool would leave most of a stale pointer in the frame that evaluates. */
    int64_t is_written;
} Expansion;

typedef struct Unit {
    Expansion input;
    const SpanTable *spans;
    Value ns_name;
    Value spare_names; /* see eval_with_spare_names */
    bool is_library;
    bool is_instrumented; /* analysis may turn this on */
    Node *tree;           /* after :analyze, a FN of no parameters */
    BindingList bindings; /* all that the tree had before it was optimised */
    Function *function;   /* after :emit */
    uint32_t passes_run;  /* a bit for each row of the table of passes */
    int64_t *macro_nanos; /* if set, the time spent in macros is added to it */
} Unit;

/* Takes unit->input, or else a unit->tree that is there already, to unit->function. */
void pipeline_run(Unit *unit);

/* Sets unit->input, by expanding the macros at the head of form. */
void expand_top_level(Unit *unit, Value form, Span around);
/* Whether unit->input is a `do`, whose forms are each a unit of their own. */
bool unit_runs_in_turn(Unit *unit);
/* Puts the unit in *ns*, and instruments it if that namespace is to be. */
void unit_choose_namespace(Unit *unit);
/* The code of a FN node that has been through the passes before :emit. */
Function *emit_function(const Unit *unit, const Node *fn);
/* Calls visit on each arity of function and of the functions inside it. */
void function_each_proto(Function *function, void (*visit)(Proto *proto));

#endif
