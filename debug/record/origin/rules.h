/* What the rules for collections share. */
#ifndef FRAMELET_DEBUG_RECORD_ORIGIN_RULES_H
#define FRAMELET_DEBUG_RECORD_ORIGIN_RULES_H

#include "debug/record/origin/models.h"
#include "vm/numbers/number.h"

static inline Holder subject(const Invocation *call)
{
    return argument(call, call->model->argument);
}

/* -1 unless the argument is known, and is a count. */
static inline int64_t count_argument(const Invocation *call, int index)
{
    Value v = argument(call, index).value;
    return v != NONE && is_fixed_integer(v) && as_long(v) >= 0 ? as_long(v) : -1;
}

static inline bool has(Value v, Trait trait)
{
    return v != NONE && has_trait(v, trait);
}

static inline Presence presence_in(Trail *trail, Value coll, const Path *path)
{
    return part_of(trail->reader->recording, coll, path, &(Value){NONE});
}

static inline const Path *at_position(const Path *path, int64_t position)
{
    return path_turned(path, AT_POSITION, fixnum(position));
}

static inline bool is_by_key(const Path *path)
{
    return path_starts(path, AT_KEY) || path_starts(path, KEY_ITSELF);
}

#endif
