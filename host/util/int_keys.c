/* Keys that the JVM would box as Integers, such as the result of `count`. Here they are Longs, and
 * java.util's collections tell the two apart.
 *
 * The analyzer sees such a key only where it is written in the call. The same number may reach the
 * same collection by way of a function's parameter, and stay a Long. So the rule is never to miss
 * what the JVM would find: a key takes the form that the collection already holds, and a table that
 * has been given a count as an Integer lets a Long find it. */
#include "host/util/maps.h"
#include "host/util/util.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"

static Value key_for_table(MutableTable *table, Value key, Value boxed)
{
    if (table->order == ORDER_SORTED || table->window != NULL)
        return key;
    const TableEntry *entry = table_find(table, key);
    return entry != NULL ? entry->key : boxed;
}

static bool searches_list(Value callee)
{
    const char *method = has_class(callee, CLS(MemberSite)) ? AS(MemberSite, callee)->name : "";
    return strcmp(method, "contains") == 0 || strcasestr(method, "indexOf") != NULL;
}

static bool holds(Value coll, Value callee, Value boxed)
{
    if (has_trait(coll, TRAIT_JAVA_MAP) || has_trait(coll, TRAIT_JAVA_SET))
        return coll_contains(coll, boxed);
    return is_instance(coll, CLS(JavaCollection)) && searches_list(callee) &&
           java_index_of(coll, boxed, false) >= 0;
}

INTERNAL(rt_call_with_int_key, "call-with-int-key", 3, VARIADIC, "([f target key & args])",
         "Calls a method or a function with a key that, if it is a Long, may stand for an int.")
{
    Value callee = args[0], target = args[1], key = args[2];
    memmove(args, args + 1, (size_t)(argc - 1) * sizeof(Value));
    if (!fits_in_integer(key) || !is_object(target) || has_trait(target, TRAIT_COLL))
        return tail_call(args, callee, argc - 1);
    Value boxed = IMMEDIATE(IMMEDIATE_INTEGER, fixnum_value(key));
    if (concurrent_map_takes_count(target, key)) {
        args[1] = boxed;
        return tail_call(args, callee, argc - 1);
    }
    if (!has_table(target)) {
        /* A program's own collection must not see a call that the program did not make. */
        bool may_ask = !has_defined_class(target) || is_library_class(class_of(target));
        if (is_foreign(target) || (may_ask && holds(target, callee, boxed)))
            args[1] = boxed;
        return tail_call(args, callee, argc - 1);
    }
    MutableTable *table = table_view_of(target).table;
    int32_t count = table->count;
    args[1] = key_for_table(table, key, boxed);
    bool is_boxed = args[1] == boxed;
    Value result = call_with(callee, args, argc - 1);
    if (is_boxed && table->count > count)
        table->has_counts_as_keys = true;
    return result;
}
