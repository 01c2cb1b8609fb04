/* Plain values, and making hash maps and sets without running the program's code.
 *
 * No hash is stored, so keys are hashed again. Where that could run code, the table is left
 * unhashed until it is used. */
#include "debug/store/kind.h"
#include "vm/collections/layouts.h"
#include "vm/numbers/number.h"
#include "vm/object/type.h"

/* A key with more parts than this is not looked through. */
#define MOST_PLAIN_PARTS 256

static bool fits_budget(Value v, void *budget);

static bool entry_fits_budget(Value key, Value value, void *budget)
{
    return fits_budget(key, budget) && fits_budget(value, budget);
}

bool is_record_class(const Class *cls)
{
    return (cls->flags & CLASS_DEFINED) && ((const Type *)cls)->kind == TYPE_RECORD;
}

static bool fits_budget(Value v, void *budget)
{
    if (--*(int *)budget < 0)
        return false;
    if (!is_object(v) || is_string(v) || is_keyword(v) || is_symbol(v))
        return true;
    const Class *cls = class_of(v);
    if (cls == CLS(Vector) || cls == CLS(MapEntry) || cls == CLS(PersistentList) ||
        cls == CLS(EmptyList) || cls == CLS(PersistentHashSet))
        return seq_each(v, fits_budget, budget);
    if (cls == CLS(ArrayMap) || cls == CLS(PersistentHashMap) || is_record_class(cls))
        return coll_each_entry(v, entry_fits_budget, budget);
    if (cls->flags & CLASS_DEFINED)
        return false;
    const Ops *ops = cls->ops;
    bool has_only_identity = !ops->hash && !ops->hash_code && !ops->equiv && !ops->equals;
    return has_only_identity || is_number(v) || cls == CLS(UUID) || cls == CLS(Date) ||
           cls == CLS(File);
}

bool is_plain(Value v)
{
    return fits_budget(v, &(int){MOST_PLAIN_PARTS});
}

static bool has_plain_key(Value key, UNUSED Value value, UNUSED void *data)
{
    return is_plain(key);
}

bool is_plain_map(Value v)
{
    return (has_class(v, CLS(ArrayMap)) || has_class(v, CLS(PersistentHashMap))) &&
           coll_each_entry(v, has_plain_key, NULL);
}

Value with_plain_meta(Value symbol)
{
    Value meta = AS(Symbol, symbol)->meta;
    return meta == NIL || is_plain_map(meta) ? symbol : with_meta(symbol, NIL);
}

Value hashed_new(Class *cls, const Value *items, size_t count, Value meta)
{
    bool is_map = cls == CLS(PersistentHashMap);
    for (size_t i = 0; i < count; i += is_map ? 2 : 1)
        if (!is_plain(items[i]))
            return unhashed_new(is_map, items, count, meta);
    return with_meta(is_map ? hash_map_from_pairs(items, count) : hash_set_from_items(items, count),
                     meta);
}
