/* Hash maps and hash sets, persistent and transient. All four are a count and a hash trie; a set
 * stores each item as both key and value. */
#include "vm/collections/hash_trie.h"
#include "vm/collections/internal.h"
#include "vm/collections/layouts.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/seqs/chunk.h"

typedef struct TransientTable {
    Object header;
    int32_t count;
    TrieNode *root;
    void *owner; /* the mark of its own nodes; NULL after persistent! */
} TransientTable;

static Value table_new(Class *cls, int32_t count, TrieNode *root, Value meta)
{
    Table *table = NEW_OBJECT(Table, cls);
    table->collection.count = count;
    table->collection.meta = meta;
    table->root = root;
    return (Value)table;
}

static Value table_edited(Value table, TrieNode *root, const TrieEdit *edit)
{
    const Collection *self = AS(Collection, table);
    if (root == AS(Table, table)->root)
        return table;
    return table_new(self->header.cls, self->count + edit->count_change, root, self->meta);
}

static Value table_lookup(Value table, Value key, Value missing)
{
    const Value *entry = trie_find(AS(Table, table)->root, key);
    return entry != NULL ? entry[1] : missing;
}

static Value table_remove(Value table, Value key)
{
    TrieEdit edit = {.key = key};
    return table_edited(table, trie_remove(AS(Table, table)->root, &edit), &edit);
}

static Value table_with_meta(Value table, Value meta)
{
    return collection_with_meta(table, sizeof(Table), meta);
}

static Value table_emptied(Value table)
{
    return table_new(class_of(table), 0, trie_empty(), collection_meta(table));
}

static bool table_each_entry(Value table, VisitEntry visit, void *data)
{
    return trie_each(AS(Table, table)->root, visit, data);
}

/* Transients */

static TransientTable transient_start(Class *cls, int32_t count, TrieNode *root)
{
    return (TransientTable){{cls}, count, root, heap_alloc_bytes(1)};
}

static Value table_transient(Value table)
{
    Class *cls = has_trait(table, TRAIT_MAP) ? CLS(PersistentHashMap_TransientHashMap)
                                             : CLS(PersistentHashSet_TransientHashSet);
    TransientTable *transient = NEW(TransientTable);
    *transient = transient_start(cls, AS(Collection, table)->count, AS(Table, table)->root);
    return (Value)transient;
}

static TransientTable *open_transient(Value transient)
{
    if (unlikely(AS(TransientTable, transient)->owner == NULL))
        throw_transient_ended();
    return AS(TransientTable, transient);
}

static Value transient_persistent(Value transient)
{
    TransientTable *self = open_transient(transient);
    self->owner = NULL;
    bool is_map = self->header.cls == CLS(PersistentHashMap_TransientHashMap);
    Class *cls = is_map ? CLS(PersistentHashMap) : CLS(PersistentHashSet);
    return table_new(cls, self->count, self->root, NIL);
}

static int64_t transient_count(Value transient)
{
    return open_transient(transient)->count;
}

static Value transient_lookup(Value transient, Value key, Value missing)
{
    const Value *entry = trie_find(open_transient(transient)->root, key);
    return entry != NULL ? entry[1] : missing;
}

static Value transient_put(Value transient, TrieEdit edit)
{
    TransientTable *self = open_transient(transient);
    edit.owner = self->owner;
    self->root = trie_put(self->root, &edit);
    self->count += edit.count_change;
    return transient;
}

static Value transient_assoc(Value transient, Value key, Value value)
{
    return transient_put(transient, (TrieEdit){.key = key, .value = value});
}

static Value transient_add(Value transient, Value item)
{
    return transient_put(transient, (TrieEdit){.key = item, .value = item, .only_adds = true});
}

static Value transient_remove(Value transient, Value key)
{
    TransientTable *self = open_transient(transient);
    TrieEdit edit = {.key = key, .owner = self->owner};
    self->root = trie_remove(self->root, &edit);
    self->count += edit.count_change;
    return transient;
}

/* Seqs */

typedef struct TableSeq {
    Seq seq;
    TrieCursor cursor;
} TableSeq;

static Value table_seq_new(Class *cls, const TrieCursor *cursor)
{
    TableSeq *seq = NEW_OBJECT(TableSeq, cls);
    seq->cursor = *cursor;
    return (Value)seq;
}

static Value table_seq(Value table)
{
    TrieCursor cursor;
    if (!trie_cursor_start(&cursor, AS(Table, table)->root))
        return NIL;
    bool is_map = has_class(table, CLS(PersistentHashMap));
    return table_seq_new(is_map ? CLS(PersistentHashMap_NodeSeq) : CLS(PersistentHashSet_Seq),
                         &cursor);
}

static Value table_seq_next(Value seq)
{
    TrieCursor cursor = AS(TableSeq, seq)->cursor;
    return trie_cursor_advance(&cursor) ? table_seq_new(class_of(seq), &cursor) : NIL;
}

static Value table_seq_entry(Value seq)
{
    const Value *entry = trie_cursor_entry(&AS(TableSeq, seq)->cursor);
    return map_entry_new(entry[0], entry[1]);
}

static Value table_seq_key(Value seq)
{
    return trie_cursor_entry(&AS(TableSeq, seq)->cursor)[0];
}

/* Maps */

Value transient_hash_map_from_pairs(const Value *pairs, size_t count)
{
    TransientTable *transient = NEW(TransientTable);
    *transient = transient_start(CLS(PersistentHashMap_TransientHashMap), 0, trie_empty());
    for (size_t i = 0; i < count; i += 2)
        transient_assoc((Value)transient, pairs[i], pairs[i + 1]);
    return (Value)transient;
}

Value hash_map_from_pairs(const Value *pairs, size_t count)
{
    return transient_persistent(transient_hash_map_from_pairs(pairs, count));
}

static Value hash_map_assoc(Value map, Value key, Value value)
{
    TrieEdit edit = {.key = key, .value = value};
    return table_edited(map, trie_put(AS(Table, map)->root, &edit), &edit);
}

static Value hash_map_entry_at(Value map, Value key)
{
    const Value *entry = trie_find(AS(Table, map)->root, key);
    return entry != NULL ? map_entry_new(entry[0], entry[1]) : NIL;
}

/* Sets */

Value set_empty(void)
{
    return ONCE(table_new(CLS(PersistentHashSet), 0, trie_empty(), NIL));
}

Value hash_set_from_items(const Value *items, size_t count)
{
    if (count == 0)
        return set_empty();
    Value transient = table_transient(set_empty());
    for (size_t i = 0; i < count; i++)
        transient_add(transient, items[i]);
    return transient_persistent(transient);
}

Value set_new(const Value *items, size_t count)
{
    Value set = hash_set_from_items(items, count);
    if ((size_t)collection_count(set) != count)
        throw_duplicate_key(items, count, 1);
    return set;
}

static Value hash_set_conj(Value set, Value item)
{
    TrieEdit edit = {.key = item, .value = item, .only_adds = true};
    return table_edited(set, trie_put(AS(Table, set)->root, &edit), &edit);
}

bool private_set_add(Value *set, Value item)
{
    /* One that came from a file may be of another class. */
    if (!has_class(*set, CLS(PersistentHashSet))) {
        bool is_new = !coll_contains(*set, item);
        *set = coll_conj(*set, item);
        return is_new;
    }
    Table *table = AS(Table, *set);
    if (table->root->owner != table)
        table = AS(Table, table_new(class_of(*set), table->collection.count, table->root, NIL));
    TrieEdit edit = {.key = item, .value = item, .owner = table, .only_adds = true};
    table->root = trie_put(table->root, &edit);
    table->collection.count += edit.count_change;
    *set = (Value)table;
    return edit.count_change != 0;
}

static bool is_accepted(Value item, void *pred)
{
    return is_truthy(call1((Value)pred, item));
}

INTERNAL(rt_filter_hash_set, "filter-hash-set", 2, 2, "([pred set])",
         "Gives a hash set without the items that pred rejects, or nil for any other collection.")
{
    if (!has_class(args[1], CLS(PersistentHashSet)))
        return NIL;
    const Table *table = AS(Table, args[1]);
    int32_t count = table->collection.count;
    TrieNode *root = trie_filter(table->root, is_accepted, AS(void, args[0]), &count);
    return count == table->collection.count
               ? args[1]
               : table_new(CLS(PersistentHashSet), count, root, table->collection.meta);
}

static bool hash_set_each(Value set, Visit visit, void *data)
{
    return table_each_entry(set, visit_key, &(Visitor){visit, data});
}

#define TABLE_OPS                                                     \
    .seq = table_seq, .lookup = table_lookup, .empty = table_emptied, \
    .transient = table_transient, .with_meta = table_with_meta
#define TRANSIENT_TABLE_OPS \
    .count = transient_count, .lookup = transient_lookup, .persistent = transient_persistent

CLASS(PersistentHashMap, "clojure.lang.PersistentHashMap",
      "clojure.lang.APersistentMap clojure.lang.IEditableCollection clojure.lang.IObj "
      "clojure.lang.IMapIterable clojure.lang.IKVReduce",
      MAP_OPS, TABLE_OPS, .each_entry = table_each_entry, .entry_at = hash_map_entry_at,
      .conj = map_conj, .assoc = hash_map_assoc, .dissoc = table_remove);

CLASS(PersistentHashSet, "clojure.lang.PersistentHashSet",
      "clojure.lang.APersistentSet clojure.lang.IObj clojure.lang.IEditableCollection", SET_OPS,
      TABLE_OPS, .each = hash_set_each, .conj = hash_set_conj, .disj = table_remove);

CLASS(PersistentHashMap_TransientHashMap, "clojure.lang.PersistentHashMap$TransientHashMap",
      "clojure.lang.ATransientMap", TRANSIENT_MAP_OPS, TRANSIENT_TABLE_OPS,
      .assoc = transient_assoc, .dissoc = transient_remove);

CLASS(PersistentHashSet_TransientHashSet, "clojure.lang.PersistentHashSet$TransientHashSet",
      "clojure.lang.ATransientSet", TRANSIENT_TABLE_OPS, .invoke = lookup_invoke,
      .contains = lookup_contains, .conj = transient_add, .disj = transient_remove);

CLASS(PersistentHashMap_NodeSeq, "clojure.lang.PersistentHashMap$NodeSeq", "clojure.lang.ASeq",
      SEQ_OPS, .first = table_seq_entry, .next = table_seq_next);

CLASS(PersistentHashSet_Seq, "clojure.lang.PersistentHashSet$Seq",
      "clojure.lang.APersistentMap$KeySeq", SEQ_OPS, .first = table_seq_key,
      .next = table_seq_next);
