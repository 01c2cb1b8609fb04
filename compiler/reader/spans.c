/* The table from the forms of one top-level form to their spans: open addressing on identity. */
#include "compiler/reader/state.h"
#include "vm/collections/collection.h"

#define INITIAL_CAPACITY 32

typedef struct SpanEntry {
    Value form; /* nil in a free slot */
    int32_t start, end;
} SpanEntry;

struct SpanTable {
    Source *source;
    SpanEntry *entries;
    size_t count, capacity;
    DebugTagList *tags;
};

SpanTable *span_table_new(void)
{
    SpanTable *spans = NEW(SpanTable);
    spans->entries = NEW_ARRAY(SpanEntry, INITIAL_CAPACITY);
    spans->capacity = INITIAL_CAPACITY;
    return spans;
}

static SpanEntry *slot_for(const SpanTable *spans, Value form)
{
    size_t mask = spans->capacity - 1;
    size_t index = (form * 0x9e3779b97f4a7c15U) >> 32;
    while (spans->entries[index & mask].form != form && spans->entries[index & mask].form != NIL)
        index++;
    return &spans->entries[index & mask];
}

static void grow(SpanTable *spans)
{
    const SpanEntry *old_entries = spans->entries;
    size_t old_capacity = spans->capacity;
    spans->entries = NEW_ARRAY(SpanEntry, old_capacity * 4);
    spans->capacity = old_capacity * 4;
    for (size_t i = 0; i < old_capacity; i++)
        if (old_entries[i].form != NIL)
            *slot_for(spans, old_entries[i].form) = old_entries[i];
}

static void put(SpanTable *spans, Value key, Span span)
{
    if (spans->count * 2 >= spans->capacity)
        grow(spans);
    SpanEntry *slot = slot_for(spans, key);
    spans->count += slot->form == NIL;
    *slot = (SpanEntry){key, span.start, span.end};
    spans->source = span.source;
}

static bool get(const SpanTable *spans, Value key, Span *span)
{
    if (!is_object(key))
        return false;
    const SpanEntry *slot = slot_for(spans, key);
    if (slot->form == NIL)
        return false;
    *span = (Span){spans->source, slot->start, slot->end};
    return true;
}

bool span_find(const SpanTable *spans, Value form, Span *span)
{
    if (spans == NULL || !is_object(form))
        return false;
    return get(spans, form, span) ||
           (has_trait(form, TRAIT_SEQ) && get(spans, meta_of(form), span));
}

/* An empty collection may be one shared object, which can have no place of its own. */
static bool has_identity(Value form)
{
    if (is_symbol(form))
        return true;
    if (!has_trait(form, TRAIT_COLL))
        return false;
    return !has_trait(form, TRAIT_COUNTED) || coll_count(form) > 0;
}

static void note_span(SpanTable *spans, Value form, Span span)
{
    if (!has_identity(form))
        return;
    put(spans, form, span);
    if (has_trait(form, TRAIT_SEQ) && meta_of(form) != NIL)
        put(spans, meta_of(form), span);
}

Value spanning(Reader *reader, int32_t start, Value form)
{
    if (reader->spans != NULL)
        note_span(reader->spans, form, (Span){reader->source, start, reader->offset});
    return form;
}

void span_copy(const SpanTable *spans, Value original, Value copy)
{
    Span span;
    if (span_find(spans, original, &span))
        note_span((SpanTable *)spans, copy, span);
}

Value spanning_as(Reader *reader, Value original, Value copy)
{
    span_copy(reader->spans, original, copy);
    return copy;
}

void note_debug_tag(Reader *reader)
{
    if (reader->spans != NULL && reader->spans->tags == NULL)
        reader->spans->tags = NEW(DebugTagList);
}

DebugTagList *span_table_tags(const SpanTable *spans)
{
    return spans != NULL ? spans->tags : NULL;
}
