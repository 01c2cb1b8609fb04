/* Bridges: the ops that let all of core use an instance through the methods of its type.
 *
 * A bridge calls only the type's own method. The method that a host interface offers for the same
 * name goes through these ops, and so would loop. */
#include "vm/object/defined.h"

#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* IFn.invoke takes any further arguments as one array. */
#define MAX_POSITIONAL_ARGS 20

/* The function for a method with this many arguments, the instance included; or nil. */
static inline Value find_own(Value self, BridgedMethod method, int argc)
{
    Value fn = method_at(self, type_of_instance(self)->bridged[method]);
    return method_accepts(fn, argc) ? fn : NIL;
}

static inline Value call_own(BridgedMethod method, const char *name, const Value *args, int argc)
{
    Value fn = find_own(args[0], method, argc);
    if (fn == NIL)
        throw_missing_method(args[0], name);
    return argc == 1   ? call1(fn, args[0])
           : argc == 2 ? call2(fn, args[0], args[1])
                       : call_with(fn, args, argc);
}

#define HAS_OWN(name, self, argc) (find_own(self, BRIDGED_##name, argc) != NIL)
#define CALL_OWN(name, ...) call_own(BRIDGED_##name, #name, VALUES_AND_COUNT(__VA_ARGS__))

/* Ops that only pass their arguments on. */
#define UNARY_BRIDGE(name)              \
    static Value own_##name(Value self) \
    {                                   \
        return CALL_OWN(name, self);    \
    }
#define BINARY_BRIDGE(name)                      \
    static Value own_##name(Value self, Value x) \
    {                                            \
        return CALL_OWN(name, self, x);          \
    }
#define TEST_BRIDGE(name)                          \
    static bool own_##name(Value self, Value x)    \
    {                                              \
        return is_truthy(CALL_OWN(name, self, x)); \
    }
#define SIZE_BRIDGE(name)                     \
    static int64_t own_##name(Value self)     \
    {                                         \
        return as_long(CALL_OWN(name, self)); \
    }
#define HASH_BRIDGE(name)                              \
    static int32_t own_##name(Value self)              \
    {                                                  \
        return (int32_t)as_long(CALL_OWN(name, self)); \
    }

UNARY_BRIDGE(asTransient)
UNARY_BRIDGE(deref)
UNARY_BRIDGE(empty)
UNARY_BRIDGE(first)
UNARY_BRIDGE(peek)
UNARY_BRIDGE(persistent)
UNARY_BRIDGE(pop)
UNARY_BRIDGE(rseq)
BINARY_BRIDGE(conj)
BINARY_BRIDGE(cons)
BINARY_BRIDGE(disjoin)
BINARY_BRIDGE(entryAt)
BINARY_BRIDGE(withMeta)
BINARY_BRIDGE(without)
TEST_BRIDGE(contains)
TEST_BRIDGE(containsKey)
TEST_BRIDGE(equals)
TEST_BRIDGE(equiv)
SIZE_BRIDGE(count)
SIZE_BRIDGE(length)
SIZE_BRIDGE(size)
HASH_BRIDGE(hashCode)
HASH_BRIDGE(hasheq)

/* C code trusts what the seq and meta ops return, so these bridges check it. */
static Value checked(Value result, Trait trait, const char *class_name)
{
    if (result != NIL && !has_trait(result, trait))
        throw_cast(result, class_name);
    return result;
}

static Value own_seq(Value self)
{
    return checked(CALL_OWN(seq, self), TRAIT_SEQ, "clojure.lang.ISeq");
}

static Value own_next(Value self)
{
    return checked(CALL_OWN(next, self), TRAIT_SEQ, "clojure.lang.ISeq");
}

static Value own_more(Value self)
{
    return checked(CALL_OWN(more, self), TRAIT_SEQ, "clojure.lang.ISeq");
}

static Value own_meta(Value self)
{
    return checked(CALL_OWN(meta, self), TRAIT_MAP, "clojure.lang.IPersistentMap");
}

static Value own_assoc(Value self, Value key, Value value)
{
    return CALL_OWN(assoc, self, key, value);
}

static int own_compare(Value self, Value other)
{
    return as_int(CALL_OWN(compareTo, self, other));
}

static bool own_is_realized(Value self)
{
    return is_truthy(CALL_OWN(isRealized, self));
}

static void own_to_string(Value self, Text *out)
{
    Value string = CALL_OWN(toString, self);
    if (string != NIL)
        text_add_string(out, (Value)as_string(string));
}

/* `apply` arrives here too, so a type that has applyTo but not the arity gets its applyTo called.
 */
static Value own_invoke(Value *args, int argc)
{
    Value self = args[-1];
    Value fn = find_own(self, BRIDGED_invoke, argc + 1);
    if (fn == NIL && HAS_OWN(applyTo, self, 2))
        return CALL_OWN(applyTo, self, seq_from_items(args, (size_t)argc));
    if (fn == NIL && type_of_instance(self)->proxied != NULL)
        throw_arity(self, argc);
    if (fn == NIL)
        throw_missing_method(self, "invoke");
    registers_reserve(1);
    memmove(args + 1, args, (size_t)argc * sizeof(Value));
    args[0] = self;
    return tail_call(args, fn, argc + 1);
}

Value instance_apply_invoke(Value instance, Value arguments)
{
    ValueList args = {0};
    LIST_PUSH(args, instance);
    Value more = seq_of(arguments);
    for (; more != NIL && args.count <= MAX_POSITIONAL_ARGS; more = seq_next(more))
        LIST_PUSH(args, seq_first(more));
    if (more != NIL)
        LIST_PUSH(args, array_from(more));
    return call_own(BRIDGED_invoke, "invoke", args.items, args.count);
}

/* Look-ups. A program must never see NONE, so another value stands in for it. */

static Value absent(void)
{
    return ONCE(NEW_OBJECT(Object, CLS(Object)));
}

static Value own_lookup(Value self, Value key, Value missing)
{
    if ((missing == NIL || (missing == NONE && !HAS_OWN(valAt, self, 3))) &&
        HAS_OWN(valAt, self, 2)) {
        Value found = CALL_OWN(valAt, self, key);
        return found == NIL ? missing : found;
    }
    Value found = CALL_OWN(valAt, self, key, missing == NONE ? absent() : missing);
    return found == absent() ? NONE : found;
}

static Value own_map_get(Value self, Value key, Value missing)
{
    return missing == NIL || own_containsKey(self, key) ? CALL_OWN(get, self, key) : missing;
}

static Value own_set_get(Value self, Value key, Value missing)
{
    return missing == NIL || own_contains(self, key) ? CALL_OWN(get, self, key) : missing;
}

static Value own_nth(Value self, int64_t index, Value missing)
{
    if (missing == NONE)
        return CALL_OWN(nth, self, long_new(index));
    return CALL_OWN(nth, self, long_new(index), missing);
}

static Value own_char_at(Value self, int64_t index, Value missing)
{
    if (missing != NONE && (index < 0 || index >= own_length(self)))
        return missing;
    return CALL_OWN(charAt, self, long_new(index));
}

static Value own_list_get(Value self, int64_t index, Value missing)
{
    if (missing != NONE && (index < 0 || index >= own_size(self)))
        return missing;
    return CALL_OWN(get, self, long_new(index));
}

/* Choosing */

/* Whether the type has the interface. If it does, the op becomes the bridge, unless the type
 * inherits that op and has no such method of its own. */
#define BRIDGE(op, interface, method, bridge)                                        \
    ({                                                                               \
        bool applies_ = class_extends(&type->type.base, CLS(interface));             \
        if (applies_ && (ops->op == NULL || type->bridged[BRIDGED_##method] != NIL)) \
            ops->op = bridge;                                                        \
        applies_;                                                                    \
    })

static void bridge_reading(DefinedType *type, Ops *ops)
{
    BRIDGE(seq, Seqable, seq, own_seq);
    BRIDGE(first, ISeq, first, own_first);
    BRIDGE(next, ISeq, next, own_next);
    BRIDGE(rest, ISeq, more, own_more);
    BRIDGE(rseq, Reversible, rseq, own_rseq);
    BRIDGE(peek, IPersistentStack, peek, own_peek);
    /* A persistent collection that is not Counted is counted by walking its seq. */
    (void)(BRIDGE(count, Counted, count, own_count) ||
           class_has_trait(&type->type.base, TRAIT_COLL) ||
           BRIDGE(count, CharSequence, length, own_length) ||
           BRIDGE(count, JavaCollection, size, own_size) || BRIDGE(count, JavaMap, size, own_size));
    (void)(BRIDGE(nth, Indexed, nth, own_nth) || BRIDGE(nth, CharSequence, charAt, own_char_at) ||
           (class_has_trait(&type->type.base, TRAIT_JAVA_LIST) &&
            BRIDGE(nth, RandomAccess, get, own_list_get)));
}

static void bridge_lookups(DefinedType *type, Ops *ops)
{
    (void)(BRIDGE(lookup, ILookup, valAt, own_lookup) ||
           BRIDGE(lookup, JavaMap, get, own_map_get) ||
           BRIDGE(lookup, IPersistentSet, get, own_set_get) ||
           BRIDGE(lookup, ITransientSet, get, own_set_get));
    (void)(BRIDGE(contains, Associative, containsKey, own_containsKey) ||
           BRIDGE(contains, IPersistentSet, contains, own_contains) ||
           BRIDGE(contains, JavaMap, containsKey, own_containsKey) ||
           BRIDGE(contains, JavaSet, contains, own_contains) ||
           BRIDGE(contains, ITransientSet, contains, own_contains) ||
           BRIDGE(contains, ITransientAssociative2, containsKey, own_containsKey));
    (void)(BRIDGE(entry_at, Associative, entryAt, own_entryAt) ||
           BRIDGE(entry_at, ITransientAssociative2, entryAt, own_entryAt));
}

static void bridge_updates(DefinedType *type, Ops *ops)
{
    BRIDGE(conj, IPersistentCollection, cons, own_cons);
    BRIDGE(empty, IPersistentCollection, empty, own_empty);
    BRIDGE(assoc, Associative, assoc, own_assoc);
    BRIDGE(dissoc, IPersistentMap, without, own_without);
    BRIDGE(disj, IPersistentSet, disjoin, own_disjoin);
    BRIDGE(pop, IPersistentStack, pop, own_pop);
    BRIDGE(transient, IEditableCollection, asTransient, own_asTransient);

    BRIDGE(conj, ITransientCollection, conj, own_conj);
    BRIDGE(persistent, ITransientCollection, persistent, own_persistent);
    BRIDGE(assoc, ITransientAssociative, assoc, own_assoc);
    BRIDGE(dissoc, ITransientMap, without, own_without);
    BRIDGE(disj, ITransientSet, disjoin, own_disjoin);
    BRIDGE(pop, ITransientVector, pop, own_pop);
}

static void bridge_identity(DefinedType *type, Ops *ops)
{
    BRIDGE(equiv, IPersistentCollection, equiv, own_equiv);
    BRIDGE(hash, IHashEq, hasheq, own_hasheq);
    BRIDGE(compare, Comparable, compareTo, own_compare);
    BRIDGE(meta, IMeta, meta, own_meta);
    BRIDGE(with_meta, IObj, withMeta, own_withMeta);
    BRIDGE(deref, IDeref, deref, own_deref);
    BRIDGE(is_realized, IPending, isRealized, own_is_realized);
    BRIDGE(invoke, IFn, invoke, own_invoke);
    if (type->bridged[BRIDGED_equals] != NIL)
        ops->equals = own_equals;
    if (type->bridged[BRIDGED_hashCode] != NIL)
        ops->hash_code = own_hashCode;
    if (type->bridged[BRIDGED_toString] != NIL)
        ops->to_string = own_to_string;
}

void type_build_bridges(DefinedType *type)
{
    Ops ops = *type->inherited_ops;
    bridge_reading(type, &ops);
    bridge_lookups(type, &ops);
    bridge_updates(type, &ops);
    bridge_identity(type, &ops);
    type->type.ops = ops;
    type->type.base.ops = &type->type.ops;
}
