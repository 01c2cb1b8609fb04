/* sort and sort-by: a stable merge sort of items by their keys. */
#include "vm/code/code.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/walk.h"
#include "vm/text/symbol.h"

/* A stretch of up to this many items is sorted by insertion. The comparisons are then those that
 * the JVM makes, so that a comparator such as <=, which has no ties, gives the same order. */
#define SHORT_STRETCH 31

typedef struct Keyed {
    Value key, item;
} Keyed;

typedef LIST_OF(Keyed) KeyedList;

/* Whether an item must move ahead of one that now comes earlier. */
static inline bool goes_before(Value comparator, const Keyed *later, const Keyed *earlier)
{
    if (comparator == NIL && is_fixnum(later->key & earlier->key))
        return (int64_t)later->key < (int64_t)earlier->key;
    return compare_using(comparator, later->key, earlier->key) < 0;
}

static void reverse(Keyed *items, int count)
{
    for (int low = 0, high = count - 1; low < high; low++, high--) {
        Keyed kept = items[low];
        items[low] = items[high];
        items[high] = kept;
    }
}

/* Gives the length of the opening run, rising or strictly falling, and leaves it rising. */
static int sort_opening_run(Value comparator, Keyed *items, int count)
{
    if (count < 2)
        return count;
    bool falls = goes_before(comparator, &items[1], &items[0]);
    int length = 2;
    while (length < count && goes_before(comparator, &items[length], &items[length - 1]) == falls)
        length++;
    if (falls)
        reverse(items, length);
    return length;
}

static void insertion_sort(Value comparator, Keyed *items, int count)
{
    for (int i = sort_opening_run(comparator, items, count); i < count; i++) {
        Keyed moving = items[i];
        int low = 0, high = i;
        while (low < high) {
            int middle = (low + high) / 2;
            if (goes_before(comparator, &moving, &items[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        memmove(items + low + 1, items + low, (size_t)(i - low) * sizeof(Keyed));
        items[low] = moving;
    }
}

/* Merges the sorted stretches before and from middle. scratch has room for the first. */
static void merge(Value comparator, Keyed *items, int middle, int count, Keyed *scratch)
{
    memcpy(scratch, items, middle * sizeof(Keyed));
    int left = 0, right = middle, merged = 0;
    while (left < middle) {
        bool takes_right = right < count && goes_before(comparator, &items[right], &scratch[left]);
        items[merged++] = takes_right ? items[right++] : scratch[left++];
        checkpoint_at(merged);
    }
}

static void merge_sort(Value comparator, Keyed *items, int count, Keyed *scratch)
{
    if (count <= SHORT_STRETCH) {
        insertion_sort(comparator, items, count);
        return;
    }
    int middle = count / 2;
    merge_sort(comparator, items, middle, scratch);
    merge_sort(comparator, items + middle, count - middle, scratch);
    if (goes_before(comparator, &items[middle], &items[middle - 1]))
        merge(comparator, items, middle, count, scratch);
}

static bool gather(Value item, void *data)
{
    LIST_PUSH(*(KeyedList *)data, (Keyed){item, item});
    return true;
}

/* Captures: the key function and the comparator. */
NATIVE(compare_keys, "clojure.core/sort-by:comparison", 2, 2)
{
    Value key_fn = native_captures(args)[0], comparator = native_captures(args)[1];
    Value second = args[1], key = call1(key_fn, args[0]);
    return fixnum(compare_using(comparator, key, call1(key_fn, second)));
}

/* key_fn is NONE to sort by the items themselves, and comparator is NONE for `compare`. */
static Value sort(Value key_fn, Value comparator, Value *cursor)
{
    Value meta = meta_of(*cursor);
    Value array = is_array_of(*cursor, ELEMENT_OBJECT) ? *cursor : NIL;
    KeyedList list = {0};
    seq_drain(cursor, gather, &list);
    if (list.count == 0)
        return list_empty();
    if (comparator == NIL && key_fn != NONE && list.count > 1)
        throw_cast(NIL, "java.util.Comparator");
    if (comparator == NONE || comparator == UPCALL_BUILTIN(core_compare))
        comparator = NIL;
    /* Where the comparisons are the JVM's, so are the calls of a function that may have effects,
     * such as one that shuffles by a seed. */
    if (key_fn != NONE && is_closure(key_fn) && list.count <= SHORT_STRETCH)
        comparator = native_closure_new(&compare_keys, 2, (Value[]){key_fn, comparator});
    else
        for (int i = 0; key_fn != NONE && list.count > 1 && i < list.count; i++)
            list.items[i].key = call1(key_fn, list.items[i].item);

    Keyed *scratch = NEW_ARRAY(Keyed, list.count / 2 + 1);
    merge_sort(comparator, list.items, list.count, scratch);
    Value *sorted = (Value *)scratch;
    for (int i = 0; i < list.count; i++)
        sorted[i] = list.items[i].item;
    if (array != NIL)
        memcpy(ARRAY_DATA(Value, array), sorted, (size_t)list.count * sizeof(Value));
    Value seq = seq_from_items(sorted, list.count);
    AS(Seq, seq)->meta = meta;
    return seq;
}

BUILTIN(core_sort, "sort", 1, 2, "([coll] [comp coll])",
        "Gives a seq of the items of coll in order: that of `compare`, or of comp, which is a "
        "Comparator or a function of two items that gives a number or a boolean. Items that tie "
        "keep their order. An array of objects is itself put in that order.")
{
    return sort(NONE, argc == 2 ? args[0] : NONE, &args[argc - 1]);
}

BUILTIN(core_sort_by, "sort-by", 2, 3, "([keyfn coll] [keyfn comp coll])",
        "Like `sort`, but orders the items by what keyfn gives for each.")
{
    return sort(args[0], argc == 3 ? args[1] : NONE, &args[argc - 1]);
}
