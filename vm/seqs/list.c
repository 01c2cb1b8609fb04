/* Lists, which know their length, and cons cells, which may lead to any seq. */
#include "vm/exec/error.h"
#include "vm/seqs/cells.h"

extern Class class_EmptyList;
static const Seq the_empty_list = {{&class_EmptyList}, NIL};

Value list_empty(void)
{
    return (Value)&the_empty_list;
}

static Value empty_list_with_meta(UNUSED Value self, Value meta)
{
    if (meta == NIL)
        return list_empty();
    Seq *empty = NEW_OBJECT(Seq, CLS(EmptyList));
    empty->meta = meta;
    return (Value)empty;
}

Value list_prepend(Value list, Value item)
{
    List *longer = NEW_OBJECT(List, CLS(PersistentList));
    longer->cell.first = item;
    longer->count = 1;
    if (has_class(list, CLS(PersistentList))) {
        longer->cell.rest = list;
        longer->count += AS(List, list)->count;
    }
    return (Value)longer;
}

Value list_new(const Value *items, size_t count)
{
    Value list = list_empty();
    while (count > 0)
        list = list_prepend(list, items[--count]);
    return list;
}

static Value list_conj(Value self, Value item)
{
    Value longer = list_prepend(self, item);
    AS(Seq, longer)->meta = AS(Seq, self)->meta;
    return longer;
}

static Value list_emptied(Value self)
{
    return empty_list_with_meta(self, AS(Seq, self)->meta);
}

static Value cons_first(Value self)
{
    return AS(Cons, self)->first;
}

static Value cons_rest(Value self)
{
    return seq_or_empty(AS(Cons, self)->rest);
}

static Value cons_next(Value self)
{
    Value rest = AS(Cons, self)->rest;
    return is_lazy_seq(rest) ? lazy_seq_value(rest) : seq_of(rest);
}

static Value list_next(Value self)
{
    return AS(Cons, self)->rest;
}

static Value list_pop(Value self)
{
    Value rest = list_next(self);
    return rest == NIL ? list_emptied(self) : rest;
}

static int64_t list_count(Value self)
{
    return AS(List, self)->count;
}

static bool list_each(Value self, Visit visit, void *data)
{
    for (Value cell = self; cell != NIL; cell = list_next(cell)) {
        if (!visit(cons_first(cell), data))
            return false;
    }
    return true;
}

static Value nothing(UNUSED Value self)
{
    return NIL;
}

static int64_t empty_list_count(UNUSED Value self)
{
    return 0;
}

static Value empty_list_pop(UNUSED Value self)
{
    THROW(IllegalStateException, "Can't pop empty list");
}

CLASS(Cons, "clojure.lang.Cons", "clojure.lang.ASeq java.io.Serializable", SEQUENTIAL_OPS,
      .seq = seq_op_seq, .first = cons_first, .next = cons_next, .rest = cons_rest,
      .conj = seq_op_conj, .empty = seq_op_empty, .meta = seq_op_meta,
      .with_meta = seq_op_with_meta);

CLASS(PersistentList, "clojure.lang.PersistentList",
      "clojure.lang.ASeq clojure.lang.IPersistentList clojure.lang.IReduce java.util.List "
      "clojure.lang.Counted",
      SEQUENTIAL_OPS, .seq = seq_op_seq, .first = cons_first, .next = list_next, .rest = cons_rest,
      .each = list_each, .count = list_count, .conj = list_conj, .peek = cons_first,
      .pop = list_pop, .empty = list_emptied, .meta = seq_op_meta, .with_meta = seq_op_with_meta);

CLASS(EmptyList, "clojure.lang.PersistentList$EmptyList",
      "clojure.lang.Obj clojure.lang.IPersistentList java.util.List clojure.lang.ISeq "
      "clojure.lang.Counted clojure.lang.IHashEq",
      SEQUENTIAL_OPS, .seq = nothing, .first = nothing, .next = nothing, .rest = seq_op_seq,
      .count = empty_list_count, .conj = list_conj, .peek = nothing, .pop = empty_list_pop,
      .empty = seq_op_seq, .meta = seq_op_meta, .with_meta = empty_list_with_meta);
