/* Objects that stand for another collection: read-only views, sublists and list iterators. */
#include "host/util/maps.h"
#include "host/util/util.h"

/* Read-only views */

typedef struct ReadOnly {
    Object header;
    Value inner;
    Value members; /* of a set: see read_only_set */
} ReadOnly;

static Value read_only_new(Class *cls, Value inner, Value members)
{
    ReadOnly *view = NEW_OBJECT(ReadOnly, cls);
    view->inner = inner;
    view->members = members;
    return (Value)view;
}

Value read_only_collection(Value coll)
{
    return read_only_new(CLS(Collections_UnmodifiableCollection), coll, NIL);
}

Value read_only_list(Value list)
{
    return read_only_new(CLS(Collections_UnmodifiableRandomAccessList), list, NIL);
}

Value read_only_set(Value items, Value members)
{
    return read_only_new(CLS(Collections_UnmodifiableSet), items, members);
}

Value read_only_map(Value map)
{
    return read_only_new(CLS(Collections_UnmodifiableMap), map, map);
}

/* Views can be stacked to any depth. */
static const ReadOnly *enter(Value view)
{
    check_c_stack();
    return AS(ReadOnly, view);
}

static Value view_seq(Value view)
{
    return seq_of(enter(view)->inner);
}

/* A table's own entries could be used to change it. */
static Value map_view_seq(Value view)
{
    Value entries = view_seq(view);
    if (entries == NIL || has_trait(seq_first(entries), TRAIT_COLL))
        return entries;
    VectorBuilder copies = {0};
    FOR_SEQ (cell, entries)
        vector_builder_add(table_entry_new(CLS(AbstractMap_SimpleImmutableEntry),
                                           entry_key(seq_first(cell)),
                                           entry_value(seq_first(cell))),
                           &copies);
    return seq_of(vector_builder_finish(&copies));
}

bool is_read_only_view(Value v)
{
    return ops_of(v)->seq == view_seq || ops_of(v)->seq == map_view_seq;
}

static int64_t view_count(Value view)
{
    return coll_count(enter(view)->inner);
}

static Value view_nth(Value view, int64_t index, Value missing)
{
    if (missing != NONE && (index < 0 || index >= view_count(view)))
        return missing;
    return CALL_METHOD("get", enter(view)->inner, long_new(index));
}

static bool view_contains(Value view, Value key)
{
    const ReadOnly *self = enter(view);
    return self->members != NIL ? coll_contains(self->members, key)
                                : java_index_of(self->inner, key, false) >= 0;
}

static Value view_lookup(Value view, Value key, Value missing)
{
    return coll_get(enter(view)->inner, key, missing);
}

#define READ_ONLY_OPS .seq = view_seq, .count = view_count

CLASS(Collections_UnmodifiableCollection, "java.util.Collections$UnmodifiableCollection",
      "java.util.Collection java.io.Serializable", READ_ONLY_OPS,
      .to_string = java_collection_to_string);
CLASS(Collections_UnmodifiableRandomAccessList,
      "java.util.Collections$UnmodifiableRandomAccessList",
      "java.util.List java.util.RandomAccess java.io.Serializable", READ_ONLY_OPS, JAVA_LIST_OPS,
      .nth = view_nth);
CLASS(Collections_UnmodifiableSet, "java.util.Collections$UnmodifiableSet",
      "java.util.Set java.io.Serializable", READ_ONLY_OPS, JAVA_SET_OPS, .contains = view_contains);
CLASS(Collections_UnmodifiableMap, "java.util.Collections$UnmodifiableMap",
      "java.util.Map java.io.Serializable", .seq = map_view_seq, .count = view_count, JAVA_MAP_OPS,
      .contains = view_contains, .lookup = view_lookup);

/* The views of a read-only map follow the map behind it. */
METHOD(Collections_UnmodifiableMap, keySet, 0, 0)
{
    return read_only_set(CALL_METHOD("keySet", enter(args[0])->inner), args[0]);
}

METHOD(Collections_UnmodifiableMap, values, 0, 0)
{
    return read_only_collection(CALL_METHOD("values", enter(args[0])->inner));
}

METHOD(Collections_UnmodifiableMap, entrySet, 0, 0)
{
    return read_only_set(args[0], NIL);
}

/* Sublists */

typedef struct SubList {
    Object header;
    Value list;
    int32_t start, count;
    uint32_t changes; /* of the list, when this last changed it */
} SubList;

Value sub_list_new(Value list, int32_t start, int32_t end)
{
    if (start < 0)
        THROW(IndexOutOfBoundsException, "fromIndex = %d", start);
    if (end > coll_count(list))
        THROW(IndexOutOfBoundsException, "toIndex = %d", end);
    if (start > end)
        THROW(IllegalArgumentException, "fromIndex(%d) > toIndex(%d)", start, end);
    SubList *sub = NEW(SubList);
    *sub = (SubList){{CLS(ArrayList_SubList)}, list, start, end - start, list_change_count(list)};
    return (Value)sub;
}

static SubList *as_sub_list(Value v)
{
    SubList *sub = expect(v, CLS(ArrayList_SubList));
    if (sub->changes != list_change_count(sub->list))
        THROW_BARE(ConcurrentModificationException);
    return sub;
}

/* The list's index for one of the sublist's, which must be below limit. */
static Value outer_index(const SubList *sub, int64_t index, int32_t limit)
{
    if (index < 0 || index >= limit)
        THROW(IndexOutOfBoundsException, "Index %ld out of bounds for length %d", index,
              sub->count);
    return fixnum(sub->start + index);
}

static void note_resize(SubList *sub, int change)
{
    sub->count += change;
    sub->changes = list_change_count(sub->list);
}

static int64_t sub_list_count(Value v)
{
    return as_sub_list(v)->count;
}

static Value sub_list_nth(Value v, int64_t index, Value missing)
{
    const SubList *sub = as_sub_list(v);
    if (missing != NONE && (index < 0 || index >= sub->count))
        return missing;
    return CALL_METHOD("get", sub->list, outer_index(sub, index, sub->count));
}

static Value sub_list_remove(SubList *sub, int64_t index)
{
    Value item = CALL_METHOD("remove", sub->list, outer_index(sub, index, sub->count));
    note_resize(sub, -1);
    return item;
}

CLASS(ArrayList_SubList, "java.util.ArrayList$SubList",
      "java.util.AbstractList java.util.RandomAccess", JAVA_LIST_OPS, .count = sub_list_count,
      .nth = sub_list_nth);

METHOD(ArrayList_SubList, set, 2, 2)
{
    const SubList *sub = as_sub_list(args[0]);
    return CALL_METHOD("set", sub->list, outer_index(sub, as_int(args[1]), sub->count), args[2]);
}

METHOD(ArrayList_SubList, add, 1, 2)
{
    SubList *sub = as_sub_list(args[0]);
    int32_t index = argc == 3 ? as_int(args[1]) : sub->count;
    CALL_METHOD("add", sub->list, outer_index(sub, index, sub->count + 1), args[argc - 1]);
    note_resize(sub, 1);
    return argc == 3 ? NIL : TRUE_VALUE;
}

METHOD(ArrayList_SubList, remove, 1, 1)
{
    SubList *sub = as_sub_list(args[0]);
    if (is_fixed_integer(args[1]))
        return sub_list_remove(sub, as_int(args[1]));
    int64_t index = java_index_of(args[0], args[1], false);
    if (index >= 0)
        sub_list_remove(sub, index);
    return boolean(index >= 0);
}

METHOD(ArrayList_SubList, clear, 0, 0)
{
    SubList *sub = as_sub_list(args[0]);
    while (sub->count > 0)
        sub_list_remove(sub, sub->count - 1);
    return NIL;
}

/* List iterators */

#define NO_ITEM (-1)

typedef struct ListCursor {
    Object header;
    Value list;
    int64_t position; /* of the item that `next` gives */
    int64_t last;     /* of the item that set and remove affect, or NO_ITEM */
    uint32_t changes;
} ListCursor;

CLASS(AbstractList_ListItr, "java.util.AbstractList$ListItr", "java.util.ListIterator");

Value list_iterator_new(Value list, int64_t position)
{
    if (position < 0 || position > coll_count(list))
        THROW(IndexOutOfBoundsException, "Index: %ld, Size: %ld", position, coll_count(list));
    ListCursor *cursor = NEW(ListCursor);
    *cursor =
        (ListCursor){{CLS(AbstractList_ListItr)}, list, position, NO_ITEM, list_change_count(list)};
    return (Value)cursor;
}

static ListCursor *as_cursor(Value v)
{
    return expect(v, CLS(AbstractList_ListItr));
}

static ListCursor *as_valid_cursor(Value v)
{
    ListCursor *cursor = as_cursor(v);
    if (cursor->changes != list_change_count(cursor->list))
        THROW_BARE(ConcurrentModificationException);
    return cursor;
}

static Value cursor_visit(ListCursor *cursor, int64_t index, int64_t new_position)
{
    if (index < 0 || index >= coll_count(cursor->list))
        THROW_BARE(NoSuchElementException);
    cursor->last = index;
    cursor->position = new_position;
    return CALL_METHOD("get", cursor->list, fixnum(index));
}

static Value last_index(const ListCursor *cursor)
{
    if (cursor->last == NO_ITEM)
        THROW_BARE(IllegalStateException);
    return fixnum(cursor->last);
}

static Value cursor_resume(ListCursor *cursor, int64_t position)
{
    cursor->position = position;
    cursor->last = NO_ITEM;
    cursor->changes = list_change_count(cursor->list);
    return NIL;
}

METHOD(AbstractList_ListItr, hasNext, 0, 0)
{
    return boolean(as_cursor(args[0])->position != coll_count(as_cursor(args[0])->list));
}

METHOD(AbstractList_ListItr, hasPrevious, 0, 0)
{
    return boolean(as_cursor(args[0])->position > 0);
}

METHOD(AbstractList_ListItr, nextIndex, 0, 0)
{
    return fixnum(as_cursor(args[0])->position);
}

METHOD(AbstractList_ListItr, previousIndex, 0, 0)
{
    return fixnum(as_cursor(args[0])->position - 1);
}

METHOD(AbstractList_ListItr, next, 0, 0)
{
    ListCursor *cursor = as_valid_cursor(args[0]);
    return cursor_visit(cursor, cursor->position, cursor->position + 1);
}

METHOD(AbstractList_ListItr, previous, 0, 0)
{
    ListCursor *cursor = as_valid_cursor(args[0]);
    return cursor_visit(cursor, cursor->position - 1, cursor->position - 1);
}

METHOD(AbstractList_ListItr, set, 1, 1)
{
    const ListCursor *cursor = as_valid_cursor(args[0]);
    CALL_METHOD("set", cursor->list, last_index(cursor), args[1]);
    return NIL;
}

METHOD(AbstractList_ListItr, remove, 0, 0)
{
    ListCursor *cursor = as_valid_cursor(args[0]);
    CALL_METHOD("remove", cursor->list, last_index(cursor));
    return cursor_resume(cursor, cursor->last);
}

METHOD(AbstractList_ListItr, add, 1, 1)
{
    ListCursor *cursor = as_valid_cursor(args[0]);
    CALL_METHOD("add", cursor->list, fixnum(cursor->position), args[1]);
    return cursor_resume(cursor, cursor->position + 1);
}

/* An iterator over a copy, whose remove takes the item out of the collection itself. */

typedef struct CopyCursor {
    Object header;
    Value coll, remaining;
    Value last; /* NONE if there is nothing to remove */
} CopyCursor;

CLASS(AbstractQueue_Itr, "java.util.AbstractQueue$Itr", "java.util.Iterator");

Value copy_iterator_new(Value coll, Value items)
{
    CopyCursor *cursor = NEW(CopyCursor);
    *cursor = (CopyCursor){{CLS(AbstractQueue_Itr)}, coll, seq_of(items), NONE};
    return (Value)cursor;
}

HOST_INTERNAL(rt_copy_iterator, "copy-iterator", 2, 2, "([coll items])",
              "Gives an iterator over items, a copy of what coll holds, that removes from coll.")
{
    return copy_iterator_new(args[0], args[1]);
}

static CopyCursor *as_copy_cursor(Value v)
{
    return expect(v, CLS(AbstractQueue_Itr));
}

METHOD(AbstractQueue_Itr, hasNext, 0, 0)
{
    return boolean(as_copy_cursor(args[0])->remaining != NIL);
}

METHOD(AbstractQueue_Itr, next, 0, 0)
{
    CopyCursor *cursor = as_copy_cursor(args[0]);
    if (cursor->remaining == NIL)
        THROW_BARE(NoSuchElementException);
    Value item = seq_first(cursor->remaining);
    cursor->remaining = seq_next(cursor->remaining);
    cursor->last = item;
    return item;
}

METHOD(AbstractQueue_Itr, remove, 0, 0)
{
    CopyCursor *cursor = as_copy_cursor(args[0]);
    Value item = cursor->last;
    if (item == NONE)
        THROW_BARE(IllegalStateException);
    cursor->last = NONE;
    CALL_METHOD("remove", cursor->coll, item);
    return NIL;
}
