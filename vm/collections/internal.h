/* What the files of the built-in collections share: the common layout, and the behaviour that every
 * vector, every map and every set has, whatever its structure. */
#ifndef FRAMELET_VM_COLLECTIONS_INTERNAL_H
#define FRAMELET_VM_COLLECTIONS_INTERNAL_H

#include "vm/collections/builder.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/map_ops.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/print/print.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

/* How every persistent collection here starts; Vector and ArrayMap spell it out. */
typedef struct Collection {
    Object header;
    int32_t count;
    int32_t hash; /* 0 before it is needed */
    Value meta;
} Collection;

int64_t collection_count(Value coll);
Value collection_meta(Value coll);
/* A copy of the collection object, which takes size bytes, with other metadata. */
Value collection_with_meta(Value coll, size_t size, Value meta);

/* equiv, with the common cases decided inline. */
static inline bool keys_match(Value a, Value b)
{
    if (a == b && !is_flonum(a))
        return true;
    return !is_fixnum(a & b) && equiv(a, b);
}

static inline void copy_values(Value *to, const Value *from, size_t count)
{
    memcpy(to, from, count * sizeof(Value));
}

/* Whether count and nth have to walk the seq of coll. */
bool coll_counts_by_walking(Value coll);
bool coll_indexes_by_walking(Value coll);

/* For a value that lacks an op: it is either no instance of the interface, or a program's type that
 * left the method out. */
_Noreturn void throw_missing_op(Value v, const Class *interface, const char *method);
_Noreturn void throw_out_of_bounds(void);
_Noreturn void throw_transient_ended(void);
/* Throws unless count keys and values make whole pairs. */
void check_pairs(const Value *pairs, size_t count);
/* Names the first key that repeats, among every stride-th of count values. */
_Noreturn void throw_duplicate_key(const Value *keys, size_t count, size_t stride);

/* Vectors. These work through the count and nth ops. */
Value vector_invoke(Value *args, int argc);
Value vector_lookup(Value vector, Value key, Value missing);
bool vector_contains(Value vector, Value key);
Value vector_entry_at(Value vector, Value key);
Value vector_peek(Value vector);
Value vector_rseq(Value vector);
bool vector_each_entry(Value vector, VisitEntry visit, void *data);
int32_t vector_hash(Value vector);
int vector_compare(Value vector, Value other);
/* The index that key means for assoc on a vector of count items: at most count. */
int32_t vector_assoc_index(Value key, int32_t count);
/* A seq that reads one item at a time, and one that reads a plain vector in chunks. */
Value vector_indexed_seq(Value vector);
Value vector_chunked_seq(Value vector);
Value vector_drop(Value vector, int64_t count);
Value subvector_new(Value vector, int64_t start, int64_t end);

#define VECTOR_OPS                                                                       \
    .invoke = vector_invoke, .count = collection_count, .lookup = vector_lookup,         \
    .contains = vector_contains, .entry_at = vector_entry_at, .peek = vector_peek,       \
    .rseq = vector_rseq, .each_entry = vector_each_entry, .equiv = sequential_equiv,     \
    .hash = vector_hash, .equals = sequential_equals, .hash_code = sequential_hash_code, \
    .compare = vector_compare, .to_string = print_as_to_string

/* A Visit with its data. These three pass a part of each entry on to the Visitor they are given. */
typedef struct Visitor {
    Visit visit;
    void *data;
} Visitor;

bool visit_key(Value key, Value value, void *visitor);
bool visit_value(Value key, Value value, void *visitor);
bool visit_entry(Value key, Value value, void *visitor);

/* Maps. These work through the lookup, assoc and each_entry ops. */
Value lookup_invoke(Value *args, int argc);
bool lookup_contains(Value coll, Value key);
Value lookup_entry_at(Value coll, Value key);
bool map_each(Value map, Visit visit, void *data);
int32_t map_cached_hash(Value map);

#define MAP_OPS                                                                          \
    .invoke = lookup_invoke, .count = collection_count, .contains = lookup_contains,     \
    .each = map_each, .equiv = map_equiv, .hash = map_cached_hash, .equals = map_equals, \
    .hash_code = map_hash_code, .to_string = print_as_to_string, .meta = collection_meta

#define TRANSIENT_MAP_OPS                                                              \
    .invoke = lookup_invoke, .contains = lookup_contains, .entry_at = lookup_entry_at, \
    .conj = map_conj

Value array_map_new(const Value *pairs, size_t count, Value meta);
/* With a repeated key, the first place and the last value count. */
Value array_map_from_pairs(const Value *pairs, size_t count);
Value array_map_lookup(Value map, Value key, Value missing);
Value array_map_assoc(Value map, Value key, Value value);
/* assoc of several keys, with one copy. */
Value array_map_assoc_pairs(Value map, const Value *pairs, size_t count);
Value hash_map_from_pairs(const Value *pairs, size_t count);
Value transient_hash_map_from_pairs(const Value *pairs, size_t count);
Value hash_set_from_items(const Value *items, size_t count);

/* Sets. These work through the contains and each ops. */
Value set_invoke(Value *args, int argc);
bool set_equiv(Value set, Value other);
int32_t set_cached_hash(Value set);
int32_t set_hash_code(Value set);

#define SET_OPS                                                                                   \
    .invoke = set_invoke, .count = collection_count, .contains = lookup_contains,                 \
    .equiv = set_equiv, .hash = set_cached_hash, .equals = set_equiv, .hash_code = set_hash_code, \
    .to_string = print_as_to_string, .meta = collection_meta

/* The keys of a seq of entries, or nil for nil. */
Value key_seq_new(Value entries);

#endif
