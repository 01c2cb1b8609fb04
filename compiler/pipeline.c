/* The table of passes. A form that is compiled the ordinary way goes straight down it, and is never
 * made into Clojure data. lib/framelet/compiler/driver.clj runs every other pipeline. */
#include "compiler/pipeline.h"

#include "compiler/passes/passes.h"
#include "vm/exec/error.h"

const Pass pass_table[] = {
    {"analyze", pass_analyze, 0, NULL, "Expands macros, resolves names and builds the tree."},
    {"lexical-frames", pass_lexical_frames, PASS_ANNOTATES, NULL,
     "Decides which frames instrumented code pushes."},
    {"keep-trees", pass_keep_trees, PASS_ANNOTATES, NULL,
     "Keeps the tree of each fn, for context files."},
    /* Before code is dropped: a deparsed or saved closure needs every local that it names. */
    {"captures", pass_captures, PASS_ANNOTATES, NULL, "Decides which locals each fn closes over."},
    {"fold-constants", pass_fold_constants, PASS_OPTIONAL, "optimize-tree",
     "Works out arithmetic and comparisons of constants."},
    {"inline-core", pass_inline_core, PASS_OPTIONAL, "optimize-tree",
     "Turns calls of core arithmetic and accessors into instructions."},
    {"short-circuit", pass_short_circuit, PASS_OPTIONAL, "optimize-tree",
     "Turns an `and` or an `or` that is only tested into jumps."},
    {"dead-code", pass_dead_code, PASS_OPTIONAL, "optimize-tree",
     "Drops branches that cannot run and values that nothing reads."},
    {"trim-registers", pass_trim_registers, PASS_OPTIONAL | PASS_ANNOTATES, "optimize-tree",
     "Gives a local that renames another no register of its own."},
    {"emit", pass_emit, PASS_GIVES_CODE, NULL, "Makes register code of the tree."},
    {"validate-emitted", pass_validate, PASS_GIVES_CODE, NULL, "Checks the emitter's code."},
    {"thread-jumps", pass_thread_jumps, PASS_OPTIONAL | PASS_GIVES_CODE, "optimize-code",
     "Shortens chains of jumps, and drops those that go nowhere."},
    {"fuse-instructions", pass_fuse_instructions, PASS_OPTIONAL | PASS_GIVES_CODE, "optimize-code",
     "Makes one instruction of common pairs."},
    {"table-frames", pass_table_frames, PASS_OPTIONAL | PASS_GIVES_CODE, "optimize-code",
     "Replaces the pushing and popping of frames by a table."},
    {"validate-final", pass_validate, PASS_GIVES_CODE, NULL, "Checks the code that will run."},
};

const int pass_count = COUNT_OF(pass_table);

bool (*custom_pipeline)(Unit *unit);

/* The kept trees hold on to the bindings, which would hold on to the tree that was compiled. */
static void release_tree(const Unit *unit)
{
    for (int i = 0; i < unit->bindings.count; i++) {
        Binding *binding = unit->bindings.items[i];
        binding->init = binding->constant = NULL;
        binding->env_map = NIL;
    }
}

void pipeline_run(Unit *unit)
{
    if (custom_pipeline != NULL && !unit->is_library && unit->tree == NULL && custom_pipeline(unit))
        return;
    for (int row = 0; row < pass_count; row++)
        pass_table[row].run(unit);
    release_tree(unit);
}

static bool has_run(const Unit *unit, int row)
{
    return (unit->passes_run >> row) & 1;
}

void pipeline_require_before(const Unit *unit, int row)
{
    for (int i = 0; i < row; i++) {
        if (!has_run(unit, i) && !(pass_table[i].flags & PASS_OPTIONAL))
            THROW(IllegalArgumentException, "The pipeline needs the pass :%s%s%s",
                  pass_table[i].name, row < pass_count ? " before :" : "",
                  row < pass_count ? pass_table[row].name : "");
    }
}

void pipeline_run_pass(Unit *unit, int row)
{
    pipeline_require_before(unit, row);
    for (int i = row; i < pass_count; i++) {
        if (has_run(unit, i))
            THROW(IllegalArgumentException, "The pass :%s cannot follow :%s", pass_table[row].name,
                  pass_table[i].name);
    }
    pass_table[row].run(unit);
    unit->passes_run |= 1U << row;
}

void pipeline_replace_tree(Unit *unit, Node *tree)
{
    unit->tree = tree;
    for (int row = 0; row < pass_count; row++) {
        if (has_run(unit, row) && (pass_table[row].flags & PASS_ANNOTATES))
            pass_table[row].run(unit);
    }
}
