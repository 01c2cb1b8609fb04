/* Kinds: how each class of object is taken apart for a file, and put together again.
 *
 * An object is stored as the name of its kind and its *parts*, which are stored before it. One that
 * can lead back to itself, such as an atom, is first made as a shell from a few parts, and gets its
 * *contents* later. Kinds' names and the order of their parts are the format, and never change:
 * docs/context-format.md lists them. */
#ifndef FRAMELET_DEBUG_STORE_KIND_H
#define FRAMELET_DEBUG_STORE_KIND_H

#include "debug/store/values.h"
#include "vm/memory/heap.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* The parts or contents of one object, as read from a file. They may be anything at all, and a
 * shell among them may be empty still. */
typedef struct Parts {
    Decoder *decoder;
    const Value *next;
    int left;
} Parts;

typedef struct Kind {
    const char *name;
    Value (*make)(Parts *parts);
    void (*fill)(Value shell, Parts *contents); /* NULL unless make gives a shell */
} Kind;

#define KIND_ROW(id, kind_name, filler)                                                          \
    static Value make_##id(Parts *parts);                                                        \
    static const Kind id##_kind __attribute__((used, section("framelet_kinds"), aligned(8))) = { \
        (kind_name), make_##id, (filler)};                                                       \
    static Value make_##id(UNUSED Parts *parts)

/* KIND(entry, "map-entry") { return ...; } declares entry_kind. */
#define KIND(id, name) KIND_ROW(id, name, NULL)
/* The same for a shell, after its function fill_<id>. */
#define SHELL_KIND(id, name) KIND_ROW(id, name, fill_##id)

/* Adds the parts of v, and returns its kind. With NULL, v is saved as a placeholder. */
typedef const Kind *(*Describe)(Encoder *encoder, Value v);

typedef struct Describer {
    const Class *cls;
    Describe describe;
} Describer;

#define DESCRIBER(id, function)                                                                \
    extern Class class_##id;                                                                   \
    static const Describer describer_##id __attribute__((used, section("framelet_describers"), \
                                                         aligned(8))) = {&class_##id, function}

/* For the classes that have no DESCRIBER. */
const Kind *describe_array(Encoder *encoder, Value v);
const Kind *describe_exception(Encoder *encoder, Value v);
const Kind *describe_instance(Encoder *encoder, Value v);
const Kind *describe_host_object(Encoder *encoder, Value v);
const Kind *describe_seq_by_items(Encoder *encoder, Value v);
const Kind *describe_as_placeholder(Encoder *encoder, Value v);

/* encoder.c: taking apart */

void add_part(Encoder *encoder, Value v);
void add_name(Encoder *encoder, const char *name);
/* For a piece of the program's data, which may be masked. key is what it stands under, or nil. */
void add_data(Encoder *encoder, Value key, Value v);
/* For an item of a list or vector. A string counts as standing under the name before it. */
void add_item(Encoder *encoder, Value previous, Value v);
/* These two have the shapes of Visit and VisitEntry. */
bool add_each_item(Value item, void *encoder);
bool add_each_entry(Value key, Value value, void *encoder);
/* What is added from here on is contents. */
void begin_contents(Encoder *encoder);
Value substituted(Encoder *encoder, Value key, Value v);
bool is_encoded(Encoder *encoder, Value v);
/* A word that a kind keeps for some address during one save. It is nil at first. */
Value *encoder_memo(Encoder *encoder, const void *key);

/* parts.c: putting together. Each of these refuses the file if the next part is not as named. */

Value take(Parts *parts);
Value take_of(Parts *parts, const Class *cls);
Value take_optional(Parts *parts, const Class *cls);
const char *take_name(Parts *parts);
int64_t take_long(Parts *parts);
/* From 0 to most. */
int32_t take_index(Parts *parts, int64_t most);
bool take_flag(Parts *parts);
/* Takes the next part only if it is nil, and says whether it was. */
bool take_absent(Parts *parts);
/* A map or nil. */
Value take_meta(Parts *parts);
/* A seq or nil. */
Value take_seq(Parts *parts);
/* A Throwable or nil. */
Value take_exception(Parts *parts);
/* All that is left. Gives their number. */
size_t take_rest(Parts *parts, const Value **items);
size_t take_pairs(Parts *parts, const Value **pairs);

/* decoder.c */

/* How much of the file is unread, which no number of contents can exceed. */
int64_t bytes_left(const Parts *parts);
/* Has decoder_finish call change(target, parts). */
void defer(const Parts *parts, void (*change)(Value target, Parts *parts), Value target);

/* placeholder.c */
Value placeholder_new(Value label);
/* One for an object that code in the past must not use: see debug/record/copies.h. */
Value placeholder_withholding(Value label);

static inline bool is_placeholder(Value v)
{
    return has_class(v, CLS(Placeholder));
}

/* A Handle is a value that stands for a C structure, and has that structure's identity in a file.
 */
typedef struct Handle {
    Object header;
    const void *target;
} Handle;

Value handle_new(Class *cls, const void *target);

/* A tuple holds structure, which unlike the items of a vector is never masked. */
typedef struct Tuple {
    Object header;
    ValueList items;
    bool was_taken;
} Tuple;

Tuple *tuple_new(void);
/* The items of a tuple. It can be taken once only, so that tuples make a tree. */
Parts take_tuple(Parts *parts);

/* types.c: the class of this name that framelet itself has, or NULL. */
Class *library_class_named(const char *name);

/* hashed.c: a hash map or set, made without running the program's code. */
Value hashed_new(Class *cls, const Value *items, size_t count, Value meta);
bool is_record_class(const Class *cls);
/* A symbol, without its metadata unless that can safely be read. */
Value with_plain_meta(Value symbol);

#endif
