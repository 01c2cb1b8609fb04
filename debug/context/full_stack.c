/* A thread's C frames and Clojure calls together, as data for `:bt full`. */
#include "debug/context/place.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/frames.h"
#include "vm/exec/native_stack.h"
#include "vm/text/symbol.h"

#define MOST_ENTRIES 10000

static Value describe(const StackEntry *entry)
{
    const Frame *frame = entry->frame;
    Value depth = fixnum(frame - this_thread->frames);
    if (entry->kind != ENTRY_CALL) {
        char name[LONGEST_FRAME_NAME];
        Value offset = fixnum((int64_t)machine_frame_name(entry->address, name));
        if (entry->kind == ENTRY_NATIVE)
            return MAP_OF(KEYWORD("native"), string_from_c(name), KEYWORD("depth"), depth);
        return MAP_OF(KEYWORD("c"), string_from_c(name), KEYWORD("offset"), offset,
                      KEYWORD("depth"), depth);
    }
    const Function *function = frame->proto->function;
    Value name = function->is_top_level ? NIL : string_from_c(function->name);
    return MAP_OF(KEYWORD("function"), name,                                             //
                  KEYWORD("place"), place_of_instruction(frame->proto, frame_pc(frame)), //
                  KEYWORD("library?"), boolean(!is_users_function(function)),            //
                  KEYWORD("depth"), depth);
}

static bool add_entry(const StackEntry *entry, void *data)
{
    Value *entries = data;
    *entries = vector_conj(*entries, describe(entry));
    return AS(Vector, *entries)->count < MOST_ENTRIES;
}

DEBUG_INTERNAL(
    full_stack, "full-stack", 0, 0, "([])",
    "This thread's stack, innermost first: {:c :offset :depth} for a C frame, {:native :depth} for "
    "one of native code, and {:function "
    ":place :library? :depth} for a Clojure call. :depth is as in a context; a C frame has "
    "that of the nearest call further out.")
{
    Value entries = vector_empty();
    native_stack_each(NULL, MOST_ENTRIES / 2, add_entry, &entries);
    return entries;
}
