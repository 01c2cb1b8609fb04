/* clojure.debug's var of lexical frames, whose value is read off the stack each time it is used. */
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"

DEBUG_INTERNAL(current_frames, "lexical-frames", 0, 0, "([])",
               "The frame maps that this thread's calls have pushed, innermost first.")
{
    ValueList maps = {0};
    for (const Frame *frame = frame_innermost(this_thread); frame != NULL;
         frame = frame_caller(this_thread, frame)) {
        /* A top-level form is no function to the user, so it has no frame of its own. */
        const Scope *hidden = frame->proto->function->is_top_level ? frame->proto->scope : NULL;
        for (const Scope *scope = frame_scope(frame);
             scope != NULL && scope != hidden && !scope->is_inherited; scope = scope->parent)
            LIST_PUSH(maps, frame_scope_map(frame, scope));
    }
    return list_new(maps.items, maps.count);
}

DEBUG_INTERNAL(compute_frames, "compute-lexical-frames!", 1, 1, "([var])",
               "Makes each read of var give (lexical-frames).")
{
    Var *var = expect(args[0], CLS(Var));
    var_set_root(var, (Value)&current_frames);
    var_set_flag(var, VAR_COMPUTED, true);
    return NIL;
}
