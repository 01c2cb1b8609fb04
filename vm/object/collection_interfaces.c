/* The clojure.lang interfaces and abstract classes of collections, and their methods.
 *
 * Each method runs the receiver's op. A program's own type has its own methods, and reaches these
 * only for one that it left out, which is an AbstractMethodError. */
#include "vm/collections/internal.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

INTERFACE(IMeta, "clojure.lang.IMeta", "");
INTERFACE(IObj, "clojure.lang.IObj", "clojure.lang.IMeta");
INTERFACE(IHashEq, "clojure.lang.IHashEq", "");
INTERFACE(Counted, "clojure.lang.Counted", "");
INTERFACE(Indexed, "clojure.lang.Indexed", "clojure.lang.Counted");
INTERFACE(Sequential, "clojure.lang.Sequential", "");
INTERFACE(Reversible, "clojure.lang.Reversible", "");
INTERFACE(ILookup, "clojure.lang.ILookup", "");
INTERFACE(MapEquivalence, "clojure.lang.MapEquivalence", "");
INTERFACE(IMapIterable, "clojure.lang.IMapIterable", "");
INTERFACE(IKVReduce, "clojure.lang.IKVReduce", "");
INTERFACE(IMapEntry, "clojure.lang.IMapEntry", "java.util.Map$Entry");
INTERFACE(IPersistentCollection, "clojure.lang.IPersistentCollection", "clojure.lang.Seqable");
INTERFACE(IPersistentStack, "clojure.lang.IPersistentStack", "clojure.lang.IPersistentCollection");
INTERFACE(Associative, "clojure.lang.Associative",
          "clojure.lang.IPersistentCollection clojure.lang.ILookup");
INTERFACE(IPersistentVector, "clojure.lang.IPersistentVector",
          "clojure.lang.Associative clojure.lang.Sequential clojure.lang.IPersistentStack "
          "clojure.lang.Reversible clojure.lang.Indexed");
INTERFACE(IPersistentMap, "clojure.lang.IPersistentMap",
          "java.lang.Iterable clojure.lang.Associative clojure.lang.Counted");
INTERFACE(IPersistentSet, "clojure.lang.IPersistentSet",
          "clojure.lang.IPersistentCollection clojure.lang.Counted");
INTERFACE(IEditableCollection, "clojure.lang.IEditableCollection", "");
INTERFACE(ITransientCollection, "clojure.lang.ITransientCollection", "");
INTERFACE(ITransientAssociative, "clojure.lang.ITransientAssociative",
          "clojure.lang.ITransientCollection clojure.lang.ILookup");
INTERFACE(ITransientAssociative2, "clojure.lang.ITransientAssociative2",
          "clojure.lang.ITransientAssociative");
INTERFACE(ITransientVector, "clojure.lang.ITransientVector",
          "clojure.lang.ITransientAssociative clojure.lang.Indexed");
INTERFACE(ITransientMap, "clojure.lang.ITransientMap",
          "clojure.lang.ITransientAssociative clojure.lang.Counted");
INTERFACE(ITransientSet, "clojure.lang.ITransientSet",
          "clojure.lang.ITransientCollection clojure.lang.Counted");

CLASS(Obj, "clojure.lang.Obj", "clojure.lang.IObj java.io.Serializable");
CLASS(APersistentVector, "clojure.lang.APersistentVector",
      "clojure.lang.AFn clojure.lang.IPersistentVector java.lang.Iterable java.util.List "
      "java.util.RandomAccess java.lang.Comparable java.io.Serializable clojure.lang.IHashEq");
CLASS(AMapEntry, "clojure.lang.AMapEntry", "clojure.lang.APersistentVector clojure.lang.IMapEntry");
CLASS(APersistentMap, "clojure.lang.APersistentMap",
      "clojure.lang.AFn clojure.lang.IPersistentMap java.util.Map java.lang.Iterable "
      "java.io.Serializable clojure.lang.MapEquivalence clojure.lang.IHashEq");
CLASS(APersistentSet, "clojure.lang.APersistentSet",
      "clojure.lang.AFn clojure.lang.IPersistentSet java.util.Collection java.util.Set "
      "java.io.Serializable clojure.lang.IHashEq");
CLASS(ATransientMap, "clojure.lang.ATransientMap",
      "clojure.lang.AFn clojure.lang.ITransientMap clojure.lang.ITransientAssociative2");
CLASS(ATransientSet, "clojure.lang.ATransientSet", "clojure.lang.AFn clojure.lang.ITransientSet");

/* A method whose result is an expression over `self`, the receiver, and `op`, its op of that name.
 */
#define OP_METHOD(interface, name, min, max, op_name, result) \
    METHOD(interface, name, min, max)                         \
    {                                                         \
        Value self = args[0];                                 \
        __auto_type op = ops_of(self)->op_name;               \
        if (op == NULL)                                       \
            throw_missing_op(self, CLS(interface), #name);    \
        return result;                                        \
    }

OP_METHOD(IMeta, meta, 0, 0, meta, op(self))
OP_METHOD(IObj, withMeta, 1, 1, with_meta, with_meta(self, args[1]))
OP_METHOD(IHashEq, hasheq, 0, 0, hash, fixnum(op(self)))
OP_METHOD(Counted, count, 0, 0, count, fixnum(op(self)))
OP_METHOD(Indexed, nth, 1, 2, nth, op(self, as_int(args[1]), argc == 3 ? args[2] : NONE))
OP_METHOD(Reversible, rseq, 0, 0, rseq, op(self))
OP_METHOD(ILookup, valAt, 1, 2, lookup, op(self, args[1], argc == 3 ? args[2] : NIL))
OP_METHOD(IMapIterable, keyIterator, 0, 0, seq, seq_iterator(map_keys(self)))
OP_METHOD(IMapIterable, valIterator, 0, 0, seq, seq_iterator(map_values(self)))
OP_METHOD(IKVReduce, kvreduce, 2, 2, each_entry, coll_reduce_kv(self, args[1], args[2]))

OP_METHOD(IPersistentCollection, count, 0, 0, seq, fixnum(coll_count(self)))
OP_METHOD(IPersistentCollection, cons, 1, 1, conj, op(self, args[1]))
OP_METHOD(IPersistentCollection, empty, 0, 0, empty, op(self))
OP_METHOD(IPersistentCollection, equiv, 1, 1, equiv, boolean(op(self, args[1])))
OP_METHOD(IPersistentStack, peek, 0, 0, peek, op(self))
OP_METHOD(IPersistentStack, pop, 0, 0, pop, op(self))
OP_METHOD(Associative, containsKey, 1, 1, contains, boolean(op(self, args[1])))
OP_METHOD(Associative, entryAt, 1, 1, entry_at, op(self, args[1]))
OP_METHOD(Associative, assoc, 2, 2, assoc, op(self, args[1], args[2]))
OP_METHOD(IPersistentVector, length, 0, 0, count, fixnum(op(self)))
OP_METHOD(IPersistentVector, assocN, 2, 2, assoc, op(self, args[1], args[2]))
OP_METHOD(IPersistentMap, without, 1, 1, dissoc, op(self, args[1]))
OP_METHOD(IPersistentSet, disjoin, 1, 1, disj, op(self, args[1]))
OP_METHOD(IPersistentSet, contains, 1, 1, contains, boolean(op(self, args[1])))
OP_METHOD(IPersistentSet, get, 1, 1, lookup, op(self, args[1], NIL))

OP_METHOD(IEditableCollection, asTransient, 0, 0, transient, op(self))
OP_METHOD(ITransientCollection, conj, 1, 1, conj, op(self, args[1]))
OP_METHOD(ITransientCollection, persistent, 0, 0, persistent, op(self))
OP_METHOD(ITransientAssociative, assoc, 2, 2, assoc, op(self, args[1], args[2]))
OP_METHOD(ITransientAssociative2, containsKey, 1, 1, contains, boolean(op(self, args[1])))
OP_METHOD(ITransientAssociative2, entryAt, 1, 1, entry_at, op(self, args[1]))
OP_METHOD(ITransientVector, assocN, 2, 2, assoc, op(self, args[1], args[2]))
OP_METHOD(ITransientVector, pop, 0, 0, pop, op(self))
OP_METHOD(ITransientMap, without, 1, 1, dissoc, op(self, args[1]))
OP_METHOD(ITransientSet, disjoin, 1, 1, disj, op(self, args[1]))
OP_METHOD(ITransientSet, contains, 1, 1, contains, boolean(op(self, args[1])))
OP_METHOD(ITransientSet, get, 1, 1, lookup, op(self, args[1], NIL))

METHOD(IPersistentMap, assocEx, 2, 2)
{
    if (coll_contains(args[0], args[1]))
        THROW(RuntimeException, "Key already present");
    return coll_assoc(args[0], args[1], args[2]);
}

#define ENTRY_METHOD(interface, name, index)                  \
    METHOD(interface, name, 0, 0)                             \
    {                                                         \
        if (!has_class(args[0], CLS(MapEntry)))               \
            throw_missing_op(args[0], CLS(interface), #name); \
        return AS(Vector, args[0])->tail[index];              \
    }

ENTRY_METHOD(IMapEntry, key, 0)
ENTRY_METHOD(IMapEntry, val, 1)
ENTRY_METHOD(Map_Entry, getKey, 0)
ENTRY_METHOD(Map_Entry, getValue, 1)
