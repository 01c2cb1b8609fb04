/* Equality that realises no lazy seq. */
#include "debug/record/same.h"

#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"

/* NONE if it is not realised. */
static Value first_cell(Value items)
{
    return has_trait(items, TRAIT_SEQ) ? seq_of_realized(items) : seq_of(items);
}

static bool is_cell(Value cell)
{
    return cell != NIL && cell != NONE;
}

/* Comparing one would run the program's methods. */
static bool is_programs_own(Value v)
{
    return (class_of(v)->flags & CLASS_DEFINED) && !has_trait(v, TRAIT_RECORD);
}

static bool has_same_items(Value wanted, Value recorded)
{
    if (has_trait(wanted, TRAIT_COUNTED) && has_trait(recorded, TRAIT_COUNTED) &&
        coll_count(wanted) != coll_count(recorded))
        return false;
    Value a = first_cell(wanted), b = first_cell(recorded);
    for (; is_cell(a) && is_cell(b); a = seq_next_realized(a), b = seq_next_realized(b)) {
        if (!is_same_value(seq_first(a), seq_first(b)))
            return false;
        thread_poll();
    }
    return a == NIL && b == NIL;
}

static bool has_same_entry(Value key, Value recorded, void *wanted)
{
    Value value = coll_get((Value)wanted, key, NONE);
    return value != NONE && is_same_value(value, recorded);
}

/* A sorted collection may be unable to compare the other's keys. */
static bool has_same_entries(Value wanted, Value recorded)
{
    if (!has_trait(wanted, TRAIT_MAP) || coll_count(wanted) != coll_count(recorded))
        return false;
    if (has_trait(wanted, TRAIT_RECORD) || has_trait(recorded, TRAIT_RECORD))
        if (class_of(wanted) != class_of(recorded))
            return false;
    if (has_trait(wanted, TRAIT_SORTED))
        wanted = coll_conj(map_empty(), wanted);
    return coll_each_entry(recorded, has_same_entry, (void *)wanted);
}

static bool is_member(Value item, void *wanted)
{
    return coll_contains((Value)wanted, item);
}

static bool has_same_members(Value wanted, Value recorded)
{
    if (!has_trait(wanted, TRAIT_SET) || coll_count(wanted) != coll_count(recorded))
        return false;
    if (has_trait(wanted, TRAIT_SORTED))
        wanted = call1(UPCALL(core_set), seq_of(wanted));
    return seq_each(recorded, is_member, (void *)wanted);
}

bool is_same_value(Value wanted, Value recorded)
{
    if (wanted == recorded)
        return true;
    if (!is_object(recorded) && ((is_fixnum(wanted) && is_fixnum(recorded)) || !is_number(wanted)))
        return false;
    check_c_stack();
    if (is_programs_own(recorded) || is_programs_own(wanted))
        return false;
    if (has_trait(recorded, TRAIT_SEQUENTIAL))
        return has_trait(wanted, TRAIT_SEQUENTIAL) && has_same_items(wanted, recorded);
    if (has_trait(recorded, TRAIT_MAP))
        return has_same_entries(wanted, recorded);
    if (has_trait(recorded, TRAIT_SET))
        return has_same_members(wanted, recorded);
    return !has_trait(wanted, TRAIT_COLL) && equiv(wanted, recorded);
}

RECORD_INTERNAL(rt_is_same_value, "same-value?", 2, 2, "([wanted recorded])",
                "Like =, but realises nothing of what was recorded.")
{
    return boolean(is_same_value(args[0], args[1]));
}
