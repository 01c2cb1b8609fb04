/* Vectors that keep their items in another vector: the slices that subvec makes, and the vectors of
 * vector-of, which convert each item to a primitive type on its way in. */
#include "vm/collections/internal.h"
#include "vm/collections/layouts.h"
#include "vm/collections/vector_trie.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"

static Value view_new(Class *cls, Value base, int64_t start, int64_t count)
{
    View *view = NEW_OBJECT(View, cls);
    view->collection.count = (int32_t)count;
    view->base = base;
    view->start = (int32_t)start;
    return (Value)view;
}

/* A view like self, with the same start, on another base. */
static Value view_derive(const View *self, Value base, int32_t count)
{
    Value view = view_new(self->collection.header.cls, base, self->start, count);
    AS(View, view)->collection.meta = self->collection.meta;
    AS(View, view)->convert = self->convert;
    return view;
}

Value subvector_new(Value vector, int64_t start, int64_t end)
{
    if (!has_trait(vector, TRAIT_VECTOR))
        throw_cast(vector, "clojure.lang.IPersistentVector");
    if (start < 0 || end < start || end > coll_count(vector))
        throw_out_of_bounds();
    if (start == end)
        return vector_empty();
    Class *cls = CLS(APersistentVector_SubVector);
    if (has_class(vector, cls))
        return view_new(cls, AS(View, vector)->base, AS(View, vector)->start + start, end - start);
    return view_new(cls, vector, start, end - start);
}

static Value view_nth(Value view, int64_t index, Value missing)
{
    const View *self = AS(View, view);
    if (index >= 0 && index < self->collection.count)
        return coll_nth(self->base, self->start + index, NONE);
    if (missing == NONE)
        throw_out_of_bounds();
    return missing;
}

static bool view_each(Value view, Visit visit, void *data)
{
    const View *self = AS(View, view);
    int32_t end = self->start + self->collection.count;
    if (is_plain_vector(self->base))
        return vector_each_between(self->base, self->start, end, visit, data);
    for (int32_t i = self->start; i < end; i++) {
        if (!visit(coll_nth(self->base, i, NONE), data))
            return false;
    }
    return true;
}

static Value view_assoc(Value view, Value key, Value item)
{
    const View *self = AS(View, view);
    int32_t count = self->collection.count;
    int32_t index = vector_assoc_index(key, count);
    if (self->convert != NIL)
        item = call1(self->convert, item);
    Value base = coll_assoc(self->base, fixnum(self->start + index), item);
    return view_derive(self, base, index == count ? count + 1 : count);
}

static Value view_conj(Value view, Value item)
{
    return view_assoc(view, fixnum(AS(Collection, view)->count), item);
}

static Value view_with_meta(Value view, Value meta)
{
    return collection_with_meta(view, sizeof(View), meta);
}

static Value slice_pop(Value view)
{
    const View *self = AS(View, view);
    int32_t count = self->collection.count;
    return count == 1 ? vector_empty() : view_derive(self, self->base, count - 1);
}

static Value slice_emptied(Value view)
{
    return with_meta(vector_empty(), collection_meta(view));
}

static Value primitive_pop(Value view)
{
    const View *self = AS(View, view);
    return view_derive(self, coll_pop(self->base), self->collection.count - 1);
}

static Value primitive_emptied(Value view)
{
    return view_with_meta(view_derive(AS(View, view), vector_empty(), 0), NIL);
}

static Value primitive_seq(Value view)
{
    return vector_chunked_seq(AS(View, view)->base);
}

INTERNAL(rt_converting_vector, "converting-vector", 1, 1, "([convert])",
         "Makes an empty vector that passes each item put into it through convert.")
{
    Value view = view_new(CLS(Vec), vector_empty(), 0, 0);
    AS(View, view)->convert = args[0];
    return view;
}

INTERNAL(rt_vector_conversion, "vector-conversion", 1, 1, "([vector])",
         "Gives the function that a converting-vector was made with.")
{
    return ((View *)expect(args[0], CLS(Vec)))->convert;
}

METHOD(APersistentVector_SubVector, v, 0, 0)
{
    return AS(View, args[0])->base;
}

METHOD(APersistentVector_SubVector, start, 0, 0)
{
    return fixnum(AS(View, args[0])->start);
}

#define VIEW_OPS                                                                            \
    VECTOR_OPS, .nth = view_nth, .each = view_each, .conj = view_conj, .assoc = view_assoc, \
                .meta = collection_meta, .with_meta = view_with_meta

CLASS(APersistentVector_SubVector, "clojure.lang.APersistentVector$SubVector",
      "clojure.lang.APersistentVector clojure.lang.IObj clojure.lang.IKVReduce", VIEW_OPS,
      .seq = vector_indexed_seq, .pop = slice_pop, .empty = slice_emptied);

/* These two are for libraries that build on the JVM's vector-of: see
 * lib/framelet/host/clojure/vectors.clj. */
typedef struct VecNode {
    Object header;
    Value edit, array;
} VecNode;

CLASS(VecNode, "clojure.core.VecNode", "");

CONSTRUCTOR(VecNode, 2, 2)
{
    VecNode *node = NEW_OBJECT(VecNode, CLS(VecNode));
    node->edit = args[0];
    node->array = args[1];
    return (Value)node;
}

METHOD(VecNode, edit, 0, 0)
{
    return AS(VecNode, args[0])->edit;
}

METHOD(VecNode, arr, 0, 0)
{
    return AS(VecNode, args[0])->array;
}

INTERFACE(ArrayManager, "clojure.core.ArrayManager", "");

CLASS(Vec, "clojure.core.Vec",
      "clojure.lang.IPersistentVector clojure.lang.IFn clojure.lang.IObj clojure.lang.IHashEq "
      "java.util.List java.lang.Comparable",
      VIEW_OPS, .seq = primitive_seq, .pop = primitive_pop, .empty = primitive_emptied);
