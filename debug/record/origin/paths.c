/* Looking at the parts of recorded values. */
#include "debug/record/origin/paths.h"

#include "debug/record/history.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/concurrent/layouts.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/memory/sweep.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/layouts.h"

/* A seq may lead into one that has no end, and that is all there from the start. */
#define MOST_ITEMS_COUNTED 20000000
#define LONGEST_SHORT_WALK 32

const Path *path_new(Turning turning, Value key, const Path *rest)
{
    Path *path = NEW(Path);
    *path = (Path){turning, key, rest, NULL};
    return path;
}

const Path *path_turned(const Path *path, Turning turning, Value key)
{
    Path *turned = NEW(Path);
    *turned = (Path){turning, key, path->rest, path->lookup};
    return turned;
}

/* Items */

static bool is_of_defined_type(Value v)
{
    return (class_of(v)->flags & CLASS_DEFINED) != 0;
}

static bool is_plain_collection(Value v)
{
    return v != NONE && has_trait(v, TRAIT_COLL) &&
           (!is_of_defined_type(v) || has_trait(v, TRAIT_RECORD));
}

static bool is_plain(Value v, Trait trait)
{
    return is_plain_collection(v) && has_trait(v, trait);
}

bool is_keyed(Value v)
{
    return is_plain(v, TRAIT_MAP) || is_plain(v, TRAIT_SET);
}

Value first_cell(Value coll)
{
    if (coll == NIL || coll == NONE)
        return coll;
    if (has_trait(coll, TRAIT_SEQ))
        return seq_of_realized(coll);
    return is_plain_collection(coll) || is_string(coll) ? seq_of(coll) : NONE;
}

Value next_cell(Value cell)
{
    thread_poll();
    return seq_next_realized(cell);
}

int64_t known_count(Value coll)
{
    if (is_plain(coll, TRAIT_COUNTED))
        return coll_count(coll);
    if (coll != NONE && has_class(coll, CLS(Repeat)))
        return AS(Repeat, coll)->count == REPEAT_FOREVER ? -1 : AS(Repeat, coll)->count;
    if (coll != NONE && has_class(coll, CLS(Cycle)))
        return -1;
    int64_t count = 0;
    Value cell = first_cell(coll);
    for (; cell != NIL && cell != NONE && count < MOST_ITEMS_COUNTED; cell = next_cell(cell))
        count++;
    return cell == NIL ? count : -1;
}

static Value cell_after(Value coll, int64_t count)
{
    Value cell = first_cell(coll);
    for (; count > 0 && cell != NIL && cell != NONE; count--)
        cell = next_cell(cell);
    return cell;
}

/* Parts */

static Presence found(Value v, Value *part)
{
    *part = v;
    return v == NONE ? IS_ABSENT : IS_PRESENT;
}

static Presence known(Value v, Value *part)
{
    *part = v;
    return v == NONE ? IS_UNKNOWN : IS_PRESENT;
}

static Presence item_of(Value coll, int64_t position, Value *part)
{
    if (position < 0)
        return IS_ABSENT;
    if (is_plain(coll, TRAIT_VECTOR))
        return found(position < coll_count(coll) ? coll_nth(coll, position, NIL) : NONE, part);
    Value cell = cell_after(coll, position);
    return cell == NONE ? IS_UNKNOWN : found(cell == NIL ? NONE : seq_first(cell), part);
}

static Presence value_for_key(Value coll, Value key, Value *part)
{
    if (is_keyed(coll))
        return found(coll_get(coll, key, NONE), part);
    if (is_plain(coll, TRAIT_VECTOR) || is_string(coll))
        return is_fixed_integer(key) ? item_of(coll, as_long(key), part) : IS_ABSENT;
    bool has_no_keys = !is_object(coll) || is_keyword(coll) || is_symbol(coll) || is_number(coll) ||
                       has_trait(coll, TRAIT_FN) || is_plain_collection(coll);
    return has_no_keys ? IS_ABSENT : IS_UNKNOWN;
}

static Presence own_key(Value coll, Value key, Value *part)
{
    if (!is_plain(coll, TRAIT_MAP))
        return is_keyed(coll) ? value_for_key(coll, key, part) : IS_UNKNOWN;
    Value entry = coll_find(coll, key);
    return found(entry == NIL ? NONE : coll_nth(entry, 0, NIL), part);
}

const Type *type_of(Value v)
{
    return v != NONE && (class_of(v)->flags & CLASS_DEFINED) ? (const Type *)class_of(v) : NULL;
}

bool is_mutable_field(const Type *type, int number)
{
    Value meta = meta_of(coll_nth(type->fields, number, NIL));
    return is_truthy(coll_get(meta, KEYWORD("volatile-mutable"), NIL)) ||
           is_truthy(coll_get(meta, KEYWORD("unsynchronized-mutable"), NIL));
}

/* A mutable field shows only its final state. */
static Value field_of(Value instance, Value key)
{
    const Type *type = (const Type *)class_of(instance);
    for (int i = 0; is_of_defined_type(instance) && i < type->field_count; i++)
        if (type->field_keys[i] == key)
            return is_mutable_field(type, i) ? NONE : AS(Instance, instance)->fields[i];
    return NONE;
}

/* A ref is left out, since a transaction may have seen another value than was committed. */
static Value content_of(Recording *recording, Value reference, int64_t time)
{
    if (is_reduced(reference))
        return AS(Reduced, reference)->value;
    if (has_class(reference, CLS(Atom)) || has_class(reference, CLS(Volatile)))
        return held_then(recording, reference, time, held_now(reference));
    return NONE;
}

static Value after_chunk(Value coll, int64_t *count)
{
    Value cell = first_cell(coll);
    if (cell == NIL || cell == NONE || !cell_is_chunked(cell))
        return NONE;
    *count += cell_chunk(cell)->count;
    return cell_chunk_rest(cell);
}

Presence part_of(Recording *recording, Value v, const Path *path, Value *part)
{
    *part = NONE;
    if (v == NONE || v == released_marker())
        return IS_UNKNOWN;
    switch (path->turning) {
    case AT_KEY:
        return value_for_key(v, path->key, part);
    case KEY_ITSELF:
        return own_key(v, path->key, part);
    case AT_POSITION:
        return item_of(v, path_number(path), part);
    case FROM_END:
        return known_count(v) < 0 ? IS_UNKNOWN
                                  : item_of(v, known_count(v) - 1 - path_number(path), part);
    case AFTER_ITEMS:
        return known(cell_after(v, path_number(path)), part);
    case AFTER_CHUNK:
        return known(after_chunk(v, &(int64_t){0}), part);
    case IN_FIELD:
        return known(field_of(v, path->key), part);
    case IN_CAPTURE:
        return IS_UNKNOWN;
    case IN_META:
        return is_plain_collection(v) || is_symbol(v) ? known(meta_of(v), part) : IS_UNKNOWN;
    case IN_CONTENT:
        return known(content_of(recording, v, path_number(path)), part);
    default:
        return known(
            has_trait(v, TRAIT_THROWABLE) && !is_of_defined_type(v) ? AS(Exception, v)->data : NONE,
            part);
    }
}

bool path_is_short(Value v, const Path *path)
{
    for (bool is_indexed = is_plain(v, TRAIT_VECTOR); path != NULL;
         path = path->rest, is_indexed = false)
        if (path->turning == FROM_END || path->turning == AFTER_CHUNK ||
            (path->turning == AT_POSITION && !is_indexed && path_number(path) > LONGEST_SHORT_WALK))
            return false;
    return true;
}

/* Suiting a path to a value */

/* Turns the skipping of items and chunks, and the position after it, into one position. */
static const Path *counted_from_start(Value coll, const Path *path)
{
    int64_t skipped = 0;
    const Path *rest = path;
    for (; coll != NONE && (path_starts(rest, AFTER_ITEMS) || path_starts(rest, AFTER_CHUNK));
         rest = rest->rest) {
        skipped += rest->turning == AFTER_ITEMS ? path_number(rest) : 0;
        coll = rest->turning == AFTER_ITEMS ? cell_after(coll, path_number(rest))
                                            : after_chunk(coll, &skipped);
    }
    if (coll == NONE || !path_starts(rest, AT_POSITION))
        return path;
    return path_turned(rest, AT_POSITION, fixnum(skipped + path_number(rest)));
}

static const Path *by_key(Value coll, const Path *path)
{
    Value item;
    if (item_of(coll, path_number(path), &item) != IS_PRESENT)
        return path;
    if (has_trait(coll, TRAIT_SET))
        return path_turned(path, KEY_ITSELF, item);
    const Path *in_entry = path->rest != NULL ? path_suited_to(item, path->rest) : NULL;
    if (in_entry == NULL || in_entry->turning != AT_POSITION || (uint64_t)path_number(in_entry) > 1)
        return path;
    return path_turned(in_entry, path_number(in_entry) == 0 ? KEY_ITSELF : AT_KEY,
                       coll_nth(item, 0, NIL));
}

/* A set that is made from a seq keeps the first of equal items. */
static const Path *by_first_position(Value coll, const Path *path)
{
    int64_t position = 0;
    for (Value cell = first_cell(coll); cell != NIL && cell != NONE;
         cell = next_cell(cell), position++)
        if (equiv(seq_first(cell), path->key))
            return path_turned(path, AT_POSITION, fixnum(position));
    return path;
}

const Path *path_suited_to(Value v, const Path *path)
{
    if (path == NULL || !is_plain_collection(v))
        return path;
    if (path->turning == AFTER_ITEMS || path->turning == AFTER_CHUNK)
        path = counted_from_start(v, path);
    if (path->turning == FROM_END && known_count(v) >= 0)
        path = path_turned(path, AT_POSITION, fixnum(known_count(v) - 1 - path_number(path)));
    switch (path->turning) {
    case AT_POSITION:
        return is_keyed(v) ? by_key(v, path) : path;
    case AT_KEY:
        if (has_trait(v, TRAIT_VECTOR) && is_fixed_integer(path->key))
            return path_turned(path, AT_POSITION, fixnum(as_long(path->key)));
        return has_trait(v, TRAIT_SET) ? path_turned(path, KEY_ITSELF, path->key) : path;
    case KEY_ITSELF:
        return is_keyed(v) ? path : by_first_position(v, path);
    case IN_FIELD:
        return path_turned(path, AT_KEY, path->key);
    default:
        return path;
    }
}

/* Likeness */

static bool is_atomic(Value v)
{
    return !is_object(v) || is_string(v) || is_keyword(v) || is_symbol(v) || is_number(v);
}

/* A map makes its entries anew whenever it is walked. A file need not keep atomic values apart or
 * together. */
bool is_alike(Value a, Value b)
{
    if (a == b)
        return true;
    if (a == NONE || b == NONE || !(is_object(a) || is_object(b)))
        return false;
    if (has_class(a, CLS(MapEntry)) && has_class(b, CLS(MapEntry)))
        return is_alike(coll_nth(a, 0, NIL), coll_nth(b, 0, NIL)) &&
               is_alike(coll_nth(a, 1, NIL), coll_nth(b, 1, NIL));
    if (is_fixed_integer(a) && is_fixed_integer(b))
        return as_long(a) == as_long(b);
    if (class_of(a) != class_of(b))
        return false;
    return is_atomic(a) ? java_equals(a, b)
                        : is_plain(a, TRAIT_COUNTED) && coll_count(a) == 0 && coll_count(b) == 0;
}

bool has_identity(Value v)
{
    return v != NONE && !is_atomic(v) && !is_class(v) && !is_var(v) &&
           !has_class(v, CLS(Builtin)) && !has_class(v, CLS(MapEntry)) && v != released_marker() &&
           !(is_plain(v, TRAIT_COUNTED) && coll_count(v) == 0);
}
