/* What a recording's changes say that each reference held, and when. */
#ifndef FRAMELET_DEBUG_RECORD_HISTORY_H
#define FRAMELET_DEBUG_RECORD_HISTORY_H

#include "debug/record/recording.h"

/* The changes of one reference while the recorder ran, in order of time. Each is an array of
 * ChangeParts, which the recording keeps alive. */
typedef LIST_OF(const Value *) History;

static inline int64_t change_time(const Value *change)
{
    return fixnum_value(change[CHANGE_TIME]);
}

History history_of(Recording *recording, Value reference);
/* How many of the changes had been made at this time. */
int history_count_until(History history, int64_t time);
/* The first after this time, even if the recorder had stopped by then. NULL if there is none. */
const Value *next_change(Recording *recording, Value reference, int64_t time);
bool gives_var_a_root(const Value *change);

/* What an atom, ref, volatile, var's root or VarBinding holds, whatever past this thread looks at.
 * NONE for an unbound var, and for any other object. */
Value held_now(Value reference);
/* What it held at a time, given what it holds now. A var with no root yet has the first that it
 * gets, so that the program's functions can be called from its first step. */
Value held_then(Recording *recording, Value reference, int64_t time, Value now);

#endif
