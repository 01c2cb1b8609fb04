/* The reader: text to forms, each with the span that it was read from. */
#ifndef FRAMELET_COMPILER_READER_READER_H
#define FRAMELET_COMPILER_READER_READER_H

#include "vm/base/value_list.h"
#include "vm/code/source.h"

/* The spans of the parts of one top-level form, found by the identity of each list, vector, map,
 * set and symbol. A list's metadata map leads to the list's span too, so a macro that copies the
 * metadata to a new form hands the span on. */
typedef struct SpanTable SpanTable;

/* spans may be NULL. */
bool span_find(const SpanTable *spans, Value form, Span *span);

/* Gives a copy of a form the span that the original has, if any. */
void span_copy(const SpanTable *spans, Value original, Value copy);

/* A #break or #dbg that has been taken out of a macro's input: see compiler/analyzer/debug_tags.c.
 */
typedef struct DebugTag {
    Value wrapper; /* what it was read as */
    Span span;     /* of the form that it stands before */
    bool is_placed;
} DebugTag;

typedef LIST_OF(DebugTag) DebugTagList;

/* The place for a top-level form's tags. NULL if it was read with none, or if spans is NULL. */
DebugTagList *span_table_tags(const SpanTable *spans);

typedef struct ReadForm {
    Value form; /* NONE at the end of the text */
    Span span;
    SpanTable *spans;
} ReadForm;

/* Reads the form at or after *offset as code, and moves *offset past it. Lists get :line and
 * :column metadata; reader conditionals, a #! line and a leading byte order mark are allowed.
 * An error has its Exception.span set, and leaves *offset past the text at fault. */
ReadForm read_source_form(Source *source, int32_t *offset);

typedef LIST_OF(ReadForm) ReadFormList;

/* Outlines of the items of the list, vector or map whose text this is; none if it is anything else.
 * It evaluates and resolves nothing, and the items have no tables of spans. */
ReadFormList skim_items(Span collection);

/* Whether text stops in the middle of a form, so that a prompt should ask for more. It evaluates
 * and resolves nothing, and a malformed text is not incomplete. */
bool text_is_incomplete(Value text);

/* Whether a file is named as one of babashka's. Its reader conditionals have the feature :bb. */
bool is_babashka_file(const char *path);

/* Like read-string. */
Value read_from_string(Value string);

#endif
