/* The intrinsics of tests, collections and references, and finding the intrinsic for a builtin. */
#include "compiler/jit/intrinsics.h"

#include "compiler/jit/exits.h"
#include "compiler/jit/guards.h"
#include "compiler/jit/slots.h"
#include "vm/collections/array.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/boxes.h"
#include "vm/seqs/cells.h"
#include "vm/text/text.h"

/* Truth and classes */

static bool identity(const Use *use)
{
    copy_slot(use->result, use->x);
    return true;
}

static bool to_boolean(const Use *use)
{
    return store_verdict(use->result, test_truth(use->x));
}

static bool is_that_boolean(const Use *use)
{
    return store_verdict(use->result, test_identity(use->x, constant_slot(boolean(use->detail))));
}

static bool equality(const Use *use)
{
    Verdict verdict = test_equality(use->x, use->y);
    bool is_negated = use->detail && verdict != NO_VERDICT;
    return store_verdict(use->result, is_negated ? (Verdict)opposite((Condition)verdict) : verdict);
}

/* Some value of the slot's class, once that is made sure of; or NONE. Asking about a class that has
 * not been linked would allocate. */
static Value learn_example(Slot slot)
{
    Fact type = expected_type(slot);
    Value example = type.kind == FACT_FIXNUM || type.kind == FACT_RAW_LONG     ? fixnum(0)
                    : type.kind == FACT_FLONUM || type.kind == FACT_RAW_DOUBLE ? flonum_encode(0)
                    : type.kind == FACT_CLASS                                  ? peek(slot)
                                                                               : type.detail;
    if (class_of(example) != class_of_type(type))
        return NONE;
    ensure(slot, type);
    if (class_of(example)->traits == 0)
        wait_a_turn();
    return class_of(example)->traits != 0 ? example : NONE;
}

/* For a predicate that goes by nothing but the class: it is asked now, once and for all. */
static bool class_predicate(const Use *use)
{
    Value call[] = {(Value)use->builtin, learn_example(use->x)};
    if (call[1] == NONE)
        return false;
    store_constant(use->result, use->builtin->code(&call[1], 1));
    return true;
}

/* A program's reducing functions may return values of any number of classes. */
static bool ensure_not_reduced(Slot slot)
{
    Fact type = type_of_fact(fact_at(slot));
    if (type.kind != FACT_UNKNOWN)
        return !is_of_class(type, CLS(Reduced));
    load_value(RAX, slot);
    x86_test_bits(in(RAX), TAG_MASK);
    Jump is_immediate = x86_jump(IF_NOT_ZERO, NULL);
    x86_test(RAX, RAX);
    Jump is_nil = x86_jump(IF_ZERO, NULL);
    x86_operate_constant(CMP, FIELD(RAX, Object, cls), (Value)CLS(Reduced));
    give_up_if(IF_EQUAL);
    x86_land(is_immediate);
    x86_land(is_nil);
    return true;
}

static bool test_of_reduced(const Use *use)
{
    store_constant(use->result, boolean(!ensure_not_reduced(use->x)));
    return true;
}

static bool without_reduced(const Use *use)
{
    return ensure_not_reduced(use->x) && identity(use);
}

/* Only a seq is made into a map. */
static bool map_to_destructure(const Use *use)
{
    Value example = learn_example(use->x);
    return example != NONE && !has_trait(example, TRAIT_SEQ) && identity(use);
}

static bool instance_test(const Use *use)
{
    Fact cls = fact_at(use->x);
    if (cls.kind != FACT_CONSTANT || !is_class(cls.detail))
        return false;
    Value example = learn_example(use->y);
    if (example == NONE || class_has_trait(class_of(example), TRAIT_FN))
        return false;
    store_constant(use->result, boolean(is_instance(example, AS(Class, cls.detail))));
    return true;
}

/* Collections */

static bool vector_of(const Use *use)
{
    return emit_vector_of(use->result, use->x, use->argc);
}

static bool count(const Use *use)
{
    return emit_count_of(use->result, use->x);
}

static bool array_length(const Use *use)
{
    Fact type = expected_type(use->x);
    return type.kind == FACT_CLASS && (class_of_type(type)->flags & CLASS_ARRAY) && count(use);
}

static bool string_length(const Use *use)
{
    return is_of_class(expected_type(use->x), CLS(String)) && count(use);
}

static bool item(const Use *use)
{
    return emit_item_at(use->result, use->x, use->y);
}

static bool char_at(const Use *use)
{
    return is_of_class(expected_type(use->x), CLS(String)) && item(use);
}

static bool lookup(const Use *use)
{
    return emit_lookup(use->result, use->x, use->y, use->argc == 3 ? use->z : NIL_SLOT);
}

static bool array_write(const Use *use)
{
    return emit_array_write(use->result, use->x, use->y, use->z);
}

/* first, second, key and val. The last two take only entries. */
static bool item_of_vector(const Use *use)
{
    Fact type = expected_type(use->x);
    if (!is_of_class(type, CLS(MapEntry)) && !is_of_class(type, CLS(Vector)))
        return false;
    return emit_item_at(use->result, use->x, constant_slot(fixnum(use->detail)));
}

static bool part_of_entry(const Use *use)
{
    return is_of_class(expected_type(use->x), CLS(MapEntry)) && item_of_vector(use);
}

/* Seqs. A class that has no fast path gets no guard, since the builtin serves all alike. */

static bool is_cell(Fact type)
{
    return is_of_class(type, CLS(Cons)) || is_of_class(type, CLS(PersistentList));
}

static bool is_never_empty(Fact type)
{
    return is_cell(type) || is_of_class(type, CLS(ChunkedCons));
}

static bool seq(const Use *use)
{
    Fact type = expected_type(use->x);
    if (!is_nil(type) && !is_never_empty(type))
        return false;
    ensure(use->x, type);
    return identity(use);
}

static bool emptiness(const Use *use)
{
    Fact type = expected_type(use->x);
    bool has_count = is_of_class(type, CLS(Vector)) || is_of_class(type, CLS(ArrayMap));
    if (!is_nil(type) && !is_never_empty(type) && !has_count)
        return false;
    ensure(use->x, type);
    if (!has_count)
        return store_verdict(use->result, is_nil(type) ? VERDICT_TRUE : VERDICT_FALSE);
    x86_operate_narrow(CMP, FIELD(slot_in_register(use->x), Vector, count), 0, BITS_32);
    return store_verdict(use->result, IF_EQUAL);
}

static bool first(const Use *use)
{
    Fact type = expected_type(use->x);
    if (!is_cell(type))
        return is_nil(type) ? seq(use) : item_of_vector(use);
    ensure(use->x, type);
    emit_read(use->result, use->x, offsetof(Cons, first));
    return true;
}

static bool rest(const Use *use)
{
    Fact type = expected_type(use->x);
    if (!is_cell(type))
        return false;
    ensure(use->x, type);
    x86_load(RAX, FIELD(slot_in_register(use->x), Cons, rest));
    x86_test(RAX, RAX);
    give_up_if(IF_ZERO);
    store_value(use->result, RAX, PLAIN_FACT(UNKNOWN), NONE);
    return true;
}

/* The last item of a vector is always in its tail. */
static bool last_of_vector(const Use *use)
{
    if (!is_of_class(expected_type(use->x), CLS(Vector)))
        return false;
    learn_type(use->x);
    Register vector = slot_in_register(use->x);
    x86_load_signed(RCX, FIELD(vector, Vector, count), BITS_32);
    x86_operate_constant(SUB, in(RCX), 1);
    give_up_if(IF_NEGATIVE);
    x86_operate_constant(AND, in(RCX), VECTOR_WIDTH - 1);
    x86_load(RAX, at_index(vector, RCX, sizeof(Value), offsetof(Vector, tail)));
    store_value(use->result, RAX, PLAIN_FACT(UNKNOWN), NONE);
    return true;
}

static bool next(const Use *use)
{
    Fact type = expected_type(use->x);
    if (!is_of_class(type, CLS(PersistentList)))
        return is_nil(type) && seq(use);
    ensure(use->x, type);
    emit_read(use->result, use->x, offsetof(Cons, rest));
    return true;
}

static bool cons(const Use *use)
{
    Fact type = expected_type(use->y);
    if (!can_allocate(sizeof(Cons)) || !(is_cell(type) || is_of_class(type, CLS(LazySeq))))
        return false;
    ensure(use->y, type);
    emit_allocation(POOL_LINKS, sizeof(Cons), CLS(Cons));
    copy_value_to(FIELD(RAX, Cons, first), use->x);
    copy_value_to(FIELD(RAX, Cons, rest), use->y);
    store_value(use->result, RAX, FACT(CLASS, CLS(Cons)), NONE);
    return true;
}

/* References. Once anything has been recorded, their changes must be reported (vm/observe/eras.h).
 */

static bool ensure_nothing_recorded(void)
{
    if (eras.to_report != 0)
        return false;
    x86_operate_narrow(CMP, x86_absolute(&eras.to_report), 0, BITS_32);
    give_up_if(IF_NOT_EQUAL);
    return true;
}

static bool deref(const Use *use)
{
    Fact type = learn_type(use->x);
    bool is_atom = is_of_class(type, CLS(Atom));
    if ((!is_atom && !is_of_class(type, CLS(Volatile))) || !ensure_nothing_recorded())
        return false;
    emit_read(use->result, use->x, is_atom ? offsetof(Atom, value) : offsetof(Volatile, value));
    return true;
}

static bool reset_volatile(const Use *use)
{
    if (!is_of_class(learn_type(use->x), CLS(Volatile)) || !ensure_nothing_recorded())
        return false;
    x86_operate_constant(CMP, x86_absolute(&hooks.on_change[0]), 0);
    give_up_if(IF_NOT_EQUAL);
    box_slot(use->y);
    load_value(RAX, use->x);
    copy_value_to(FIELD(RAX, Volatile, value), use->y);
    copy_slot(use->result, use->y);
    return true;
}

/* The captures of closures that were made in C: vm/exec/delegation.h */

/* Gives the offset of the capture, or 0. */
static size_t learn_capture(const Use *use)
{
    Fact index = fact_at(use->y);
    if (index.kind != FACT_CONSTANT || !is_fixnum(index.detail) ||
        (uint64_t)fixnum_value(index.detail) > UINT8_MAX ||
        !is_of_class(learn_type(use->x), CLS(NativeClosure)))
        return 0;
    size_t number = (size_t)fixnum_value(index.detail);
    Value sample = sample_at(use->x);
    if (has_class(sample, CLS(NativeClosure)) &&
        (size_t)AS(NativeClosure, sample)->capture_count <= number)
        return 0;
    x86_operate_constant(CMP, FIELD(slot_in_register(use->x), NativeClosure, capture_count),
                         number);
    give_up_if(IF_NOT_ABOVE);
    return offsetof(NativeClosure, captures) + number * sizeof(Value);
}

static bool read_capture(const Use *use)
{
    size_t offset = learn_capture(use);
    if (offset != 0)
        emit_read(use->result, use->x, offset);
    return offset != 0;
}

static bool write_capture(const Use *use)
{
    size_t offset = learn_capture(use);
    if (offset == 0)
        return false;
    box_slot(use->z);
    copy_value_to(at(slot_in_register(use->x), (ptrdiff_t)offset), use->z);
    copy_slot(use->result, use->z);
    return true;
}

#define CLASS_PREDICATE(name)                \
    {                                        \
        CORE, name, 1, 1, class_predicate, 0 \
    }

static const Intrinsic intrinsics[] = {
    {CORE, "identity", 1, 1, identity, 0},
    {CORE, "boolean", 1, 1, to_boolean, 0},
    {CORE, "true?", 1, 1, is_that_boolean, true},
    {CORE, "false?", 1, 1, is_that_boolean, false},
    {CORE, "=", 2, 2, equality, false},
    {CORE, "not=", 2, 2, equality, true},
    {CORE, "instance?", 2, 2, instance_test, 0},
    {CORE, "reduced?", 1, 1, test_of_reduced, 0},
    CLASS_PREDICATE("boolean?"),
    CLASS_PREDICATE("char?"),
    CLASS_PREDICATE("chunked-seq?"),
    CLASS_PREDICATE("coll?"),
    CLASS_PREDICATE("fn?"),
    CLASS_PREDICATE("int?"),
    CLASS_PREDICATE("integer?"),
    CLASS_PREDICATE("keyword?"),
    CLASS_PREDICATE("list?"),
    CLASS_PREDICATE("map?"),
    CLASS_PREDICATE("number?"),
    CLASS_PREDICATE("record?"),
    CLASS_PREDICATE("seq?"),
    CLASS_PREDICATE("sequential?"),
    CLASS_PREDICATE("set?"),
    CLASS_PREDICATE("string?"),
    CLASS_PREDICATE("symbol?"),
    CLASS_PREDICATE("vector?"),

    {CORE, "vector", 1, VARIADIC, vector_of, 0},
    {CORE, "count", 1, 1, count, 0},
    {CORE, "nth", 2, 3, item, 0},
    {CORE, "get", 2, 3, lookup, 0},
    {"framelet.rt", "destructure-map", 1, 1, map_to_destructure, 0},
    {CORE, "second", 1, 1, item_of_vector, 1},
    {CORE, "key", 1, 1, part_of_entry, 0},
    {CORE, "val", 1, 1, part_of_entry, 1},
    {CORE, "alength", 1, 1, array_length, 0},
    {CORE, "aset", 3, 3, array_write, 0},
    {"java.lang.String", "length", 1, 1, string_length, 0},
    {"java.lang.String", "charAt", 2, 2, char_at, 0},
    {"java.lang.CharSequence", "length", 1, 1, string_length, 0},
    {"java.lang.CharSequence", "charAt", 2, 2, char_at, 0},
    {CORE, "seq", 1, 1, seq, 0},
    {CORE, "first", 1, 1, first, 0},
    {CORE, "empty?", 1, 1, emptiness, 0},
    {CORE, "peek", 1, 1, last_of_vector, 0},
    {CORE, "rest", 1, 1, rest, 0},
    {CORE, "next", 1, 1, next, 0},
    {CORE, "cons", 2, 2, cons, 0},
    {CORE, "unreduced", 1, 1, without_reduced, 0},
    {"framelet.rt", "captured", 2, 2, read_capture, 0},
    {"framelet.rt", "set-captured!", 3, 3, write_capture, 0},
    {CORE, "deref", 1, 1, deref, 0},
    {CORE, "vreset!", 2, 2, reset_volatile, 0},
    {0},
};

static const Intrinsic *find_in(const Intrinsic *table, const Builtin *builtin, int argc)
{
    const char *home = builtin->owner != NULL ? builtin->owner->name : builtin->ns;
    for (const Intrinsic *row = table; home != NULL && row->name != NULL; row++)
        if (row->name[0] == builtin->name[0] && argc >= row->min_args && argc <= row->max_args &&
            strcmp(row->name, builtin->name) == 0 && strcmp(row->home, home) == 0)
            return row;
    return NULL;
}

bool emit_intrinsic(const Builtin *builtin, Slot result, Slot args, int argc)
{
    const Intrinsic *row = find_in(intrinsics, builtin, argc);
    if (row == NULL)
        row = find_in(number_intrinsics, builtin, argc);
    return row != NULL &&
           row->emit(&(Use){builtin, result, args, args + 1, args + 2, argc, row->detail});
}
