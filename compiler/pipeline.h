/* The table of passes, for the code that shows it to Clojure and runs it a row at a time. */
#ifndef FRAMELET_COMPILER_PIPELINE_H
#define FRAMELET_COMPILER_PIPELINE_H

#include "compiler/unit.h"

typedef enum PassFlag {
    PASS_OPTIONAL = 1,  /* it changes only how fast the code runs */
    PASS_ANNOTATES = 2, /* it only notes facts about the tree, and so runs again on a new one */
    PASS_GIVES_CODE = 4,
} PassFlag;

typedef struct Pass {
    const char *name;
    void (*run)(Unit *unit);
    int flags;
    const char *part_of; /* the pass of which it is a sub-pass, or NULL */
    const char *doc;
} Pass;

extern const Pass pass_table[];
extern const int pass_count;

/* Runs one row. It throws if a required row before it has not run, or if a later one has. */
void pipeline_run_pass(Unit *unit, int row);
/* Throws unless the required rows before this one have run. */
void pipeline_require_before(const Unit *unit, int row);
/* Puts another tree in the place of unit's, as far along the pipeline as that was. */
void pipeline_replace_tree(Unit *unit, Node *tree);

/* If set, is offered each unit of the program's code. Returns whether it compiled it. */
extern bool (*custom_pipeline)(Unit *unit);

#endif
