/* Checked access to the parts that a file gives an object, and the tuples that group parts. */
#include "debug/store/kind.h"
#include "vm/numbers/number.h"
#include "vm/seqs/lazy.h"

static _Noreturn void reject(Value v, const char *wanted)
{
    throw_damaged("it has a %C in place of %s", v, wanted);
}

Value take(Parts *parts)
{
    if (parts->left == 0)
        throw_damaged("an object lacks a part");
    parts->left--;
    return *parts->next++;
}

Value take_optional(Parts *parts, const Class *cls)
{
    Value v = take(parts);
    if (v != NIL && class_of(v) != cls)
        reject(v, cls->name);
    return v;
}

Value take_of(Parts *parts, const Class *cls)
{
    Value v = take_optional(parts, cls);
    if (v == NIL)
        reject(v, cls->name);
    return v;
}

const char *take_name(Parts *parts)
{
    return string_to_c(take_of(parts, CLS(String)));
}

int64_t take_long(Parts *parts)
{
    return as_long(take_of(parts, CLS(Long)));
}

int32_t take_index(Parts *parts, int64_t most)
{
    int64_t index = take_long(parts);
    if (index < 0 || index > most || index > INT32_MAX)
        throw_damaged("%ld is out of range", index);
    return (int32_t)index;
}

bool take_flag(Parts *parts)
{
    return take_of(parts, CLS(Boolean)) == TRUE_VALUE;
}

bool take_absent(Parts *parts)
{
    return parts->left > 0 && *parts->next == NIL && take(parts) == NIL;
}

Value take_meta(Parts *parts)
{
    Value v = take(parts);
    if (is_placeholder(v))
        return NIL;
    if (v != NIL && !has_trait(v, TRAIT_MAP))
        reject(v, "a map");
    return v;
}

Value take_seq(Parts *parts)
{
    Value v = take(parts);
    if (is_placeholder(v))
        return lazy_seq_over(v);
    if (v != NIL && !has_trait(v, TRAIT_SEQ))
        reject(v, "a seq");
    return v;
}

size_t take_rest(Parts *parts, const Value **items)
{
    size_t count = (size_t)parts->left;
    *items = parts->next;
    parts->left = 0;
    return count;
}

size_t take_pairs(Parts *parts, const Value **pairs)
{
    if (parts->left % 2 != 0)
        throw_damaged("a key has no value");
    return take_rest(parts, pairs);
}

Value handle_new(Class *cls, const void *target)
{
    Handle *handle = NEW_OBJECT(Handle, cls);
    handle->target = target;
    return (Value)handle;
}

/* Tuples */

CLASS(Tuple, "framelet.store.Tuple", "");

Tuple *tuple_new(void)
{
    return NEW_OBJECT(Tuple, CLS(Tuple));
}

Parts take_tuple(Parts *parts)
{
    Tuple *tuple = AS(Tuple, take_of(parts, CLS(Tuple)));
    if (tuple->was_taken)
        throw_damaged("a tuple is used twice");
    tuple->was_taken = true;
    return (Parts){parts->decoder, tuple->items.items, tuple->items.count};
}

KIND(tuple, "tuple")
{
    Tuple *tuple = tuple_new();
    while (parts->left > 0)
        LIST_PUSH(tuple->items, take(parts));
    return (Value)tuple;
}

static const Kind *describe_tuple(Encoder *encoder, Value v)
{
    for (int i = 0; i < AS(Tuple, v)->items.count; i++)
        add_part(encoder, AS(Tuple, v)->items.items[i]);
    return &tuple_kind;
}

DESCRIBER(Tuple, describe_tuple);
