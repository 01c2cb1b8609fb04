/* Equality and ordering of any values: the generic entry points, and sequential collections. */
#include <math.h>

#include "vm/collections/internal.h"
#include "vm/collections/vector_trie.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/text/text.h"

bool java_equals(Value a, Value b)
{
    if (a == b)
        return true;
    if (a == NIL || is_fixnum(a & b))
        return false;
    if (is_string(a))
        return is_string(b) && string_equals(a, b);
    const Ops *ops = ops_of(a);
    check_c_stack();
    return ops->equals != NULL && ops->equals(a, b);
}

typedef bool (*Sameness)(Value a, Value b);

static inline bool vectors_match(Value a, Value b, Sameness same)
{
    int32_t count = AS(Vector, a)->count;
    if (count != AS(Vector, b)->count)
        return false;
    for (int32_t start = 0; start < count; start += VECTOR_WIDTH) {
        VectorBlock left = vector_block(a, start), right = vector_block(b, start);
        for (int32_t i = 0; i < left.count; i++) {
            Value x = left.items[i], y = right.items[i];
            if (is_fixnum(x & y) ? x != y : !same(x, y))
                return false;
        }
    }
    return true;
}

bool equiv(Value a, Value b)
{
    /* A flonum has no identity, so such a NaN differs even from itself. See double_object. */
    if (is_flonum(a) && is_flonum(b))
        return flonum_value(a) == flonum_value(b);
    if (a == b)
        return true;
    if (is_fixnum(widened(a) & widened(b)))
        return widened(a) == widened(b);
    if (a == NIL || b == NIL || is_keyword(a) || is_char(a) || is_boolean(a))
        return false;
    if (is_string(a))
        return is_string(b) && string_equals(a, b);
    if (is_symbol(a) && is_symbol(b))
        return symbol_equals(a, b);
    check_c_stack();
    if (is_plain_vector(a) && is_plain_vector(b))
        return vectors_match(a, b, equiv);
    const Ops *ops = ops_of(a);
    /* A persistent collection decides, on whichever side it stands. */
    if (has_trait(b, TRAIT_COLL) && !has_trait(a, TRAIT_COLL) && ops_of(b)->equiv != NULL)
        return ops_of(b)->equiv(b, a);
    if (ops->equiv != NULL)
        return ops->equiv(a, b);
    return ops->equals != NULL && ops->equals(a, b);
}

/* Moves both cursors on by many items. Gives a boolean, or NONE if there are more to compare. */
static NOINLINE Value match_some(Value *cursors, Sameness same)
{
    cursors[0] = seq_of(cursors[0]);
    cursors[1] = seq_of(cursors[1]);
    for (int step = 0; step < CHECKPOINT_STEPS; step++) {
        if (cursors[0] == NIL || cursors[1] == NIL)
            return boolean(cursors[0] == cursors[1]);
        if (!same(seq_first(cursors[0]), seq_first(cursors[1])))
            return FALSE_VALUE;
        cursors[0] = seq_next(cursors[0]);
        cursors[1] = seq_next(cursors[1]);
    }
    return NONE;
}

static NOINLINE bool seqs_match(Value *cursors, Sameness same)
{
    Value verdict;
    while ((verdict = match_some(cursors, same)) == NONE)
        thread_checkpoint();
    registers_release(cursors);
    return verdict == TRUE_VALUE;
}

static bool sequentials_match(Value self, Value other, Sameness same)
{
    if (is_plain_vector(self) && is_plain_vector(other))
        return vectors_match(self, other, same);
    if (!has_trait(other, TRAIT_SEQUENTIAL) && !has_trait(other, TRAIT_JAVA_LIST))
        return false;
    if (has_trait(self, TRAIT_COUNTED) && has_trait(other, TRAIT_COUNTED) &&
        ops_of(other)->count != NULL && coll_count(self) != coll_count(other))
        return false;
    Value *cursors = registers_reserve(2);
    cursors[0] = self;
    cursors[1] = other;
    return seqs_match(cursors, same);
}

bool sequential_equiv(Value self, Value other)
{
    return sequentials_match(self, other, equiv);
}

bool sequential_equals(Value self, Value other)
{
    return sequentials_match(self, other, java_equals);
}

static inline int compare_fixnums(Value a, Value b)
{
    return ((int64_t)a > (int64_t)b) - ((int64_t)a < (int64_t)b);
}

int compare_values(Value a, Value b)
{
    if (is_fixnum(a & b))
        return compare_fixnums(a, b);
    if (is_flonum(a) && is_flonum(b))
        return (flonum_value(a) > flonum_value(b)) - (flonum_value(a) < flonum_value(b));
    if (is_string(a) && is_string(b))
        return string_compare(a, b);
    if (a == b)
        return 0;
    if (a == NIL || b == NIL)
        return a == NIL ? -1 : 1;
    if (is_number(a)) {
        if (!is_number(b))
            throw_cast(b, "java.lang.Number");
        return number_less(a, b) ? -1 : number_less(b, a);
    }
    const Ops *ops = ops_of(a);
    if (ops->compare == NULL)
        throw_cast(a, "java.lang.Comparable");
    check_c_stack();
    return ops->compare(a, b);
}

/* Java's intValue, which is how a comparing function's number is read. */
static int ordering_of(Value result)
{
    if (is_fixnum(result))
        return (int32_t)fixnum_value(result);
    if (!is_number(result))
        throw_cast(result, "java.lang.Number");
    return (int)as_long(CALL_METHOD("intValue", result));
}

int compare_using(Value comparator, Value a, Value b)
{
    if (comparator == NIL)
        return is_fixnum(a & b) ? compare_fixnums(a, b) : compare_values(a, b);
    if (!has_trait(comparator, TRAIT_FN)) {
        expect(comparator, CLS(Comparator));
        return ordering_of(CALL_METHOD("compare", comparator, a, b));
    }
    Value result = call2(comparator, a, b);
    if (!is_boolean(result))
        return ordering_of(result);
    if (result == TRUE_VALUE)
        return -1;
    return is_truthy(call2(comparator, b, a));
}

bool operands_equiv(Value a, Value b)
{
    return a == b && has_class(a, CLS(Double)) ? !isnan(as_double(a)) : equiv(a, b);
}
