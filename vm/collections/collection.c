/* The generic operations on collections. Each uses the class's op where there is one, and otherwise
 * knows what to do with nil, strings, arrays and the java.util interfaces, or which error to give.
 */
#include "vm/collections/array.h"
#include "vm/collections/internal.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/text/text.h"

int64_t collection_count(Value coll)
{
    return AS(Collection, coll)->count;
}

Value collection_meta(Value coll)
{
    return AS(Collection, coll)->meta;
}

Value collection_with_meta(Value coll, size_t size, Value meta)
{
    if (meta == collection_meta(coll))
        return coll;
    Collection *copy = heap_alloc(size);
    memcpy(copy, AS(Collection, coll), size);
    copy->meta = meta;
    return (Value)copy;
}

void throw_transient_ended(void)
{
    THROW(IllegalAccessError, "Transient used after persistent! call");
}

void throw_missing_op(Value v, const Class *interface, const char *method)
{
    if (!is_instance(v, interface))
        throw_cast(v, interface->name);
    THROW(AbstractMethodError, "Receiver class %C does not implement the method %s of %s", v,
          method, interface->name);
}

static _Noreturn void throw_unsupported(const char *function, Value v)
{
    const char *name = class_of(v)->name;
    const char *dot = strrchr(name, '.'), *dollar = strrchr(name, '$');
    const char *last = dollar != NULL && !has_trait(v, TRAIT_FN) ? dollar : dot;
    THROW(UnsupportedOperationException, "%s not supported on this type: %s", function,
          last != NULL ? last + 1 : name);
}

/* Counting */

bool coll_counts_by_walking(Value coll)
{
    return has_trait(coll, TRAIT_COLL) && !has_trait(coll, TRAIT_COUNTED);
}

static int64_t count_by_walking(Value coll)
{
    Value *cursor = registers_reserve(1);
    *cursor = coll;
    int64_t count = seq_count(cursor);
    registers_release(cursor);
    return count;
}

int64_t coll_count(Value coll)
{
    if (coll == NIL)
        return 0;
    if (is_string(coll))
        return AS(String, coll)->length;
    if (coll_counts_by_walking(coll))
        return count_by_walking(coll);
    if (ops_of(coll)->count != NULL)
        return ops_of(coll)->count(coll);
    if (is_array(coll))
        return AS(Array, coll)->length;
    if (has_trait(coll, TRAIT_COUNTED))
        throw_missing_op(coll, CLS(Counted), "count");
    if (has_trait(coll, TRAIT_CHAR_SEQUENCE))
        return as_long(CALL_METHOD("length", coll));
    if (has_trait(coll, TRAIT_JAVA_MAP) || is_instance(coll, CLS(JavaCollection)))
        return as_long(CALL_METHOD("size", coll));
    if (has_trait(coll, TRAIT_MAP_ENTRY))
        return 2;
    throw_unsupported("count", coll);
}

/* Indexing */

bool coll_indexes_by_walking(Value coll)
{
    return ops_of(coll)->nth == NULL && has_trait(coll, TRAIT_SEQUENTIAL);
}

static Value nth_by_walking(Value coll, int64_t index, Value missing)
{
    Value *cursor = registers_reserve(1);
    *cursor = coll;
    Value item = seq_nth(cursor, index, missing);
    registers_release(cursor);
    return item;
}

static Value string_nth(Value string, int64_t index, Value missing)
{
    const String *self = AS(String, string);
    if (index >= 0 && index < self->length)
        return character(self->units[index]);
    if (missing == NONE)
        THROW(StringIndexOutOfBoundsException, "Index %ld out of bounds for length %d", index,
              self->length);
    return missing;
}

/* nth through a host method that checks the index itself. */
static Value nth_by_method(const char *method, Value coll, int64_t count, int64_t index,
                           Value missing)
{
    if (missing != NONE && (index < 0 || index >= count))
        return missing;
    return CALL_METHOD(method, coll, long_new(index));
}

static Value host_nth(Value coll, int64_t index, Value missing)
{
    if (is_array(coll)) {
        bool is_absent = index < 0 || index >= AS(Array, coll)->length;
        return is_absent && missing != NONE ? missing : array_get(coll, index);
    }
    if (has_trait(coll, TRAIT_CHAR_SEQUENCE))
        return nth_by_method("charAt", coll, coll_count(coll), index, missing);
    if (has_trait(coll, TRAIT_JAVA_LIST) && is_instance(coll, CLS(RandomAccess)))
        return nth_by_method("get", coll, coll_count(coll), index, missing);
    if (has_class(coll, CLS(Matcher))) {
        int64_t groups = as_long(CALL_METHOD("groupCount", coll));
        return nth_by_method("group", coll, groups > 0 ? groups + 1 : 0, index, missing);
    }
    if (has_trait(coll, TRAIT_MAP_ENTRY))
        return coll_nth(map_entry_new(entry_key(coll), entry_value(coll)), index, missing);
    throw_unsupported("nth", coll);
}

Value coll_nth(Value coll, int64_t index, Value missing)
{
    if (coll == NIL)
        return missing == NONE ? NIL : missing;
    if (is_string(coll))
        return string_nth(coll, index, missing);
    if (ops_of(coll)->nth != NULL)
        return ops_of(coll)->nth(coll, index, missing);
    if (coll_indexes_by_walking(coll))
        return nth_by_walking(coll, index, missing);
    return host_nth(coll, index, missing);
}

/* Keys */

static bool takes_as_index(Value coll, Value key)
{
    return (is_string(coll) || is_array(coll)) && is_number(key);
}

/* Any number indexes a string or an array, without its fraction. -1 if it is out of range. */
static int64_t index_in(Value coll, Value key)
{
    double index = is_fixnum(key) ? (double)fixnum_value(key) : as_double(key);
    return index > -1 && index < (double)coll_count(coll) ? (int64_t)index : -1;
}

static Value host_get(Value coll, Value key, Value missing)
{
    if (takes_as_index(coll, key)) {
        int64_t index = index_in(coll, key);
        return index < 0 ? missing : coll_nth(coll, index, NONE);
    }
    if (has_trait(coll, TRAIT_JAVA_MAP) || has_trait(coll, TRAIT_SET))
        return coll_contains(coll, key) ? CALL_METHOD("get", coll, key) : missing;
    return missing;
}

Value coll_get(Value coll, Value key, Value missing)
{
    if (!is_object(coll))
        return missing;
    const Ops *ops = ops_of(coll);
    return likely(ops->lookup != NULL) ? ops->lookup(coll, key, missing)
                                       : host_get(coll, key, missing);
}

Value coll_get_or(Value coll, Value key, Value fallback)
{
    if (fallback == NIL && has_defined_class(coll) && !has_trait(coll, TRAIT_RECORD) &&
        is_instance(coll, CLS(ILookup)))
        return CALL_METHOD("valAt", coll, key, NIL);
    return coll_get(coll, key, fallback);
}

bool coll_contains(Value coll, Value key)
{
    if (coll == NIL)
        return false;
    if (likely(ops_of(coll)->contains != NULL))
        return ops_of(coll)->contains(coll, key);
    if (takes_as_index(coll, key))
        return index_in(coll, key) >= 0;
    if (has_trait(coll, TRAIT_JAVA_MAP) || has_trait(coll, TRAIT_ASSOCIATIVE))
        return is_truthy(CALL_METHOD("containsKey", coll, key));
    if (has_trait(coll, TRAIT_JAVA_SET) || has_trait(coll, TRAIT_SET))
        return is_truthy(CALL_METHOD("contains", coll, key));
    THROW(IllegalArgumentException, "contains? not supported on type: %C", coll);
}

Value coll_find(Value coll, Value key)
{
    if (coll == NIL)
        return NIL;
    if (likely(ops_of(coll)->entry_at != NULL))
        return ops_of(coll)->entry_at(coll, key);
    if (!has_trait(coll, TRAIT_JAVA_MAP) && !has_trait(coll, TRAIT_ASSOCIATIVE))
        THROW(IllegalArgumentException, "find not supported on type: %C", coll);
    Value value = coll_get(coll, key, NONE);
    return value == NONE ? NIL : map_entry_new(key, value);
}

typedef struct EntryVisitor {
    VisitEntry visit;
    void *data;
} EntryVisitor;

static bool split_entry(Value entry, void *data)
{
    const EntryVisitor *visitor = data;
    return visitor->visit(entry_key(entry), entry_value(entry), visitor->data);
}

bool coll_each_entry(Value map, VisitEntry visit, void *data)
{
    if (map == NIL)
        return true;
    if (ops_of(map)->each_entry != NULL && !has_trait(map, TRAIT_VECTOR))
        return ops_of(map)->each_entry(map, visit, data);
    return seq_each(map, split_entry, &(EntryVisitor){visit, data});
}

/* Updates. A transient has ops of the same names, so the interface is checked as well. */

#define PERSISTENT_OP(coll, op, trait, interface, method)                  \
    ({                                                                     \
        if (unlikely(!has_trait(coll, trait) || ops_of(coll)->op == NULL)) \
            throw_missing_op(coll, CLS(interface), method);                \
        ops_of(coll)->op;                                                  \
    })

Value coll_conj(Value coll, Value item)
{
    if (coll == NIL)
        return list_new(&item, 1);
    return PERSISTENT_OP(coll, conj, TRAIT_COLL, IPersistentCollection, "cons")(coll, item);
}

Value coll_assoc(Value coll, Value key, Value value)
{
    if (has_class(coll, CLS(ArrayMap)))
        return array_map_assoc(coll, key, value);
    if (coll == NIL)
        return MAP_OF(key, value);
    return PERSISTENT_OP(coll, assoc, TRAIT_ASSOCIATIVE, Associative, "assoc")(coll, key, value);
}

Value coll_dissoc(Value coll, Value key)
{
    if (coll == NIL)
        return NIL;
    return PERSISTENT_OP(coll, dissoc, TRAIT_MAP, IPersistentMap, "without")(coll, key);
}

Value coll_disj(Value coll, Value key)
{
    if (coll == NIL)
        return NIL;
    return PERSISTENT_OP(coll, disj, TRAIT_SET, IPersistentSet, "disjoin")(coll, key);
}

Value coll_peek(Value coll)
{
    return coll == NIL ? NIL
                       : PERSISTENT_OP(coll, peek, TRAIT_COLL, IPersistentStack, "peek")(coll);
}

Value coll_pop(Value coll)
{
    return coll == NIL ? NIL : PERSISTENT_OP(coll, pop, TRAIT_COLL, IPersistentStack, "pop")(coll);
}

Value coll_empty(Value coll)
{
    if (!has_trait(coll, TRAIT_COLL))
        return NIL;
    return PERSISTENT_OP(coll, empty, TRAIT_COLL, IPersistentCollection, "empty")(coll);
}

/* Metadata */

Value meta_of(Value v)
{
    return is_object(v) && ops_of(v)->meta != NULL ? ops_of(v)->meta(v) : NIL;
}

Value with_meta(Value v, Value meta)
{
    if (unlikely(ops_of(v)->with_meta == NULL))
        throw_missing_op(v, CLS(IObj), "withMeta");
    if (unlikely(meta != NIL && !has_trait(meta, TRAIT_MAP)))
        throw_cast(meta, "clojure.lang.IPersistentMap");
    return ops_of(v)->with_meta(v, meta);
}
