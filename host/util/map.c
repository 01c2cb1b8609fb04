/* The methods of Map, for every class that has none of its own. Those that read go through the
 * receiver's ops; those that change it stand on its put and remove. */
#include "host/util/util.h"

void java_map_to_string(Value map, Text *out)
{
    const char *separator = "";
    text_add_c(out, "{");
    FOR_SEQ (cell, map) {
        text_add_c(out, separator);
        text_add_element(out, entry_key(seq_first(cell)), map);
        text_add_c(out, "=");
        text_add_element(out, entry_value(seq_first(cell)), map);
        separator = ", ";
    }
    text_add_c(out, "}");
}

static Value value_at(Value map, Value key)
{
    return coll_get(map, key, NIL);
}

METHOD(JavaMap, size, 0, 0)
{
    return fixnum(coll_count(args[0]));
}

METHOD(JavaMap, isEmpty, 0, 0)
{
    return boolean(coll_count(args[0]) == 0);
}

METHOD(JavaMap, get, 1, 1)
{
    return value_at(args[0], args[1]);
}

METHOD(JavaMap, getOrDefault, 2, 2)
{
    return coll_get(args[0], args[1], args[2]);
}

METHOD(JavaMap, containsKey, 1, 1)
{
    return boolean(coll_contains(args[0], args[1]));
}

METHOD(JavaMap, containsValue, 1, 1)
{
    return boolean(java_index_of(map_values(args[0]), args[1], false) >= 0);
}

METHOD(JavaMap, keySet, 0, 0)
{
    return read_only_set(map_keys(args[0]), args[0]);
}

METHOD(JavaMap, values, 0, 0)
{
    return read_only_collection(map_values(args[0]));
}

METHOD(JavaMap, entrySet, 0, 0)
{
    if (has_defined_class(args[0]) && ops_of(args[0])->seq == NULL)
        throw_missing_op(args[0], CLS(JavaMap), "entrySet");
    return read_only_set(seq_of(args[0]), NIL);
}

static bool feed_consumer(Value key, Value value, void *consumer)
{
    CALL_AS_INTERFACE((Value)consumer, "accept", key, value);
    return true;
}

METHOD(JavaMap, forEach, 1, 1)
{
    coll_each_entry(args[0], feed_consumer, (void *)non_null(args[1]));
    return NIL;
}

static bool put_entry(Value key, Value value, void *map)
{
    CALL_METHOD("put", (Value)map, key, value);
    return true;
}

METHOD(JavaMap, putAll, 1, 1)
{
    Value source = (Value)expect(args[1], CLS(JavaMap));
    coll_each_entry(source, put_entry, (void *)as_changeable(args[0]));
    return NIL;
}

METHOD(JavaMap, putIfAbsent, 2, 2)
{
    Value old = value_at(args[0], args[1]);
    return old != NIL ? old : CALL_METHOD("put", args[0], args[1], args[2]);
}

METHOD(JavaMap, replace, 2, 3)
{
    Value old = coll_get(args[0], args[1], NONE);
    bool applies = old != NONE && (argc == 3 || java_equals(old, args[2]));
    if (applies)
        CALL_METHOD("put", args[0], args[1], args[argc - 1]);
    if (argc == 4)
        return boolean(applies);
    return applies ? old : NIL;
}

METHOD(JavaMap, replaceAll, 1, 1)
{
    FOR_SEQ (cell, vector_from(args[0])) {
        Value key = entry_key(seq_first(cell)), value = entry_value(seq_first(cell));
        CALL_METHOD("put", args[0], key, CALL_AS_INTERFACE(args[1], "apply", key, value));
    }
    return NIL;
}

/* The result of a computation becomes the key's value; nil removes the key. */
static Value store_computed(Value map, Value key, Value value)
{
    if (value == NIL)
        CALL_METHOD("remove", map, key);
    else
        CALL_METHOD("put", map, key, value);
    return value;
}

METHOD(JavaMap, compute, 2, 2)
{
    Value old = value_at(args[0], args[1]);
    return store_computed(args[0], args[1], CALL_AS_INTERFACE(args[2], "apply", args[1], old));
}

METHOD(JavaMap, computeIfPresent, 2, 2)
{
    Value old = value_at(args[0], args[1]);
    if (old == NIL)
        return NIL;
    return store_computed(args[0], args[1], CALL_AS_INTERFACE(args[2], "apply", args[1], old));
}

METHOD(JavaMap, computeIfAbsent, 2, 2)
{
    Value value = value_at(args[0], args[1]);
    if (value != NIL)
        return value;
    value = CALL_AS_INTERFACE(args[2], "apply", args[1]);
    return value == NIL ? NIL : store_computed(args[0], args[1], value);
}

METHOD(JavaMap, merge, 3, 3)
{
    Value old = value_at(args[0], args[1]), given = non_null(args[2]);
    return store_computed(args[0], args[1],
                          old == NIL ? given : CALL_AS_INTERFACE(args[3], "apply", old, given));
}
