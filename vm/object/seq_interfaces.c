/* The clojure.lang interfaces of seqs, chunks and reduction, and the members through which programs
 * use the built-in seqs as Java objects. */
#include "vm/base/value_list.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/reduce.h"
#include "vm/seqs/walk.h"

INTERFACE(Seqable, "clojure.lang.Seqable", "");
INTERFACE(ISeq, "clojure.lang.ISeq", "clojure.lang.IPersistentCollection");
INTERFACE(IndexedSeq, "clojure.lang.IndexedSeq",
          "clojure.lang.ISeq clojure.lang.Sequential clojure.lang.Counted");
INTERFACE(IChunk, "clojure.lang.IChunk", "clojure.lang.Indexed");
INTERFACE(IChunkedSeq, "clojure.lang.IChunkedSeq", "clojure.lang.ISeq clojure.lang.Sequential");
INTERFACE(IReduceInit, "clojure.lang.IReduceInit", "");
INTERFACE(IReduce, "clojure.lang.IReduce", "clojure.lang.IReduceInit");
INTERFACE(IDrop, "clojure.lang.IDrop", "");
INTERFACE(IPersistentList, "clojure.lang.IPersistentList",
          "clojure.lang.Sequential clojure.lang.IPersistentStack");
CLASS(ASeq, "clojure.lang.ASeq",
      "clojure.lang.Obj clojure.lang.ISeq clojure.lang.Sequential java.util.List "
      "java.io.Serializable clojure.lang.IHashEq");

/* A program's type gets here only if it left the method out. */
static Value built_in_receiver(const Value *args)
{
    if (has_defined_class(args[0]))
        THROW(AbstractMethodError, "%C does not implement the method %s", args[0],
              AS(Builtin, args[-1])->name);
    return args[0];
}

METHOD(Seqable, seq, 0, 0)
{
    return seq_of(built_in_receiver(args));
}

METHOD(ISeq, first, 0, 0)
{
    return seq_first(built_in_receiver(args));
}

METHOD(ISeq, next, 0, 0)
{
    return seq_next(built_in_receiver(args));
}

METHOD(ISeq, more, 0, 0)
{
    return seq_rest(built_in_receiver(args));
}

static Value chunked_receiver(const Value *args)
{
    if (!cell_is_chunked(built_in_receiver(args)))
        throw_cast(args[0], "clojure.lang.IChunkedSeq");
    return args[0];
}

METHOD(IChunkedSeq, chunkedFirst, 0, 0)
{
    return (Value)cell_chunk(chunked_receiver(args));
}

METHOD(IChunkedSeq, chunkedMore, 0, 0)
{
    return seq_or_empty(cell_chunk_rest(chunked_receiver(args)));
}

METHOD(IChunkedSeq, chunkedNext, 0, 0)
{
    return seq_of(cell_chunk_rest(chunked_receiver(args)));
}

METHOD(IReduceInit, reduce, 1, 2)
{
    built_in_receiver(args);
    return reduce_items(args[1], argc == 3 ? args[2] : NONE, &args[0]);
}

METHOD(IDrop, drop, 1, 1)
{
    built_in_receiver(args);
    return seq_skip(&args[0], as_int(args[1]));
}

STATIC_FIELD(PersistentList, EMPTY)
{
    return list_empty();
}

STATIC_METHOD(PersistentList, create, 1, 1)
{
    ValueList items = {0};
    seq_drain(&args[0], value_list_add, &items);
    return list_new(items.items, items.count);
}

STATIC_METHOD(ArraySeq, create, 1, 1)
{
    return seq_of(args[0]);
}

CONSTRUCTOR(Cons, 2, 2)
{
    if (args[1] != NIL)
        expect(args[1], CLS(ISeq));
    return cons_new(args[0], args[1]);
}

CONSTRUCTOR(LazySeq, 1, 1)
{
    return lazy_seq_new(args[0]);
}

CONSTRUCTOR(Reduced, 1, 1)
{
    return reduced_new(args[0]);
}
