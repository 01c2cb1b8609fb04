/* What the files of the reader share: the state of one read, and the parts of the grammar.
 *
 * One reader serves source text, `read` on a stream, and EDN. A function that is named for a piece
 * of syntax is called with the characters that announce it already taken, and gets the offset of
 * the first of them as `start`. */
#ifndef FRAMELET_COMPILER_READER_STATE_H
#define FRAMELET_COMPILER_READER_STATE_H

#include "compiler/reader/reader.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/text/symbol.h"

#define MAX_NESTING 10000
#define MAX_SHORT_ARGS 20

typedef enum ConditionalMode {
    CONDITIONALS_REFUSED,
    CONDITIONALS_ALLOWED,
    CONDITIONALS_PRESERVED,
} ConditionalMode;

/* The parameters of the #() being read; nil for those not mentioned so far. */
typedef struct ShortFunction {
    Value numbered[MAX_SHORT_ARGS];
    int count;
    Value rest;
} ShortFunction;

typedef struct Reader {
    Value text;   /* the input is this string, */
    Value stream; /* or else this PushbackReader */
    int32_t offset;
    Source *source; /* with spans, set only for source text */
    SpanTable *spans;
    bool stream_counts_lines;

    bool is_edn;
    Value options;
    ConditionalMode conditionals;

    /* The form will be dropped, so nothing in it is resolved, compiled or called. */
    bool is_skipping;
    /* Tagged literals stay as data. */
    bool keeps_tags;
    bool ran_out; /* the input ended inside a form */
    int depth;
    int open_collections;
    Value spliced; /* a seq of the forms that #?@ has yet to hand out */
    ShortFunction *short_function;
    /* Where the text starts that is being turned into a value, for errors thrown by other code. */
    int32_t suspect;
    /* On a second read of a form that never ended, this becomes a sentence about the first element
     * that is not indented past its collection. */
    bool checks_indentation;
    Value misfit;
} Reader;

/* input.c */
int next_char_of_stream(Reader *reader);

static inline int next_char(Reader *reader)
{
    if (reader->text == NIL)
        return next_char_of_stream(reader);
    const String *text = AS(String, reader->text);
    return reader->offset < text->length ? text->units[reader->offset++] : END_OF_INPUT;
}

/* Only the character just taken can be put back. */
void put_back(Reader *reader, int c);
int peek_char(Reader *reader);
bool is_blank(int c);
/* Takes and returns the first character that is not white space. */
int next_visible_char(Reader *reader);
/* The line and column of the character just taken; line is 0 where the input has no lines. */
Position last_char_position(Reader *reader);
/* Throws, blaming the text from start to the present offset. */
_Noreturn void fail_as(Reader *reader, Class *cls, int32_t start, const char *format, ...);
#define FAIL(reader, start, ...) fail_as(reader, CLS(RuntimeException), start, __VA_ARGS__)
/* The same for input that ended too soon, blaming what was left open at start. */
_Noreturn void fail_at_end(Reader *reader, int32_t start, const char *format, ...);

/* delimiters.c, for the collection opened at start. line is its line, if a stream knows that. */
_Noreturn void fail_unclosed(Reader *reader, int32_t start, int line);
_Noreturn void fail_mismatched(Reader *reader, int32_t start, int closer, int found);
/* The character just taken begins an element. */
void check_indentation(Reader *reader, int32_t start);
/* The character just taken ends a line inside the string at start. */
void check_string_indentation(Reader *reader, int32_t start);

/* spans.c */
SpanTable *span_table_new(void);
/* Notes that form was read from start up to the present offset, and returns it. */
Value spanning(Reader *reader, int32_t start, Value form);
/* Gives copy the span of original, and returns it. */
Value spanning_as(Reader *reader, Value original, Value copy);
void note_debug_tag(Reader *reader);

/* tokens.c */
bool starts_syntax(const Reader *reader, int c);
/* The characters from first up to white space or a delimiter. */
Value read_token(Reader *reader, int first);
Value read_number(Reader *reader, int32_t start, int first);
Value interpret_token(Reader *reader, int32_t start, Value token);
Value read_string_literal(Reader *reader, int32_t start);
Value read_regex(Reader *reader, int32_t start);
Value read_character(Reader *reader, int32_t start);

/* forms.c. Where a function can give NONE, the text was a comment or the like. */
/* The next form, or NONE at the end of the input. *start gets where it began. */
Value read_next(Reader *reader, int32_t *start);
/* The form that must follow the prefix at start. */
Value read_operand(Reader *reader, int32_t start);
/* The next form of the collection opened at start, or NONE once its closer is taken. */
Value read_element(Reader *reader, int32_t start, int line, int closer);
ValueList read_elements(Reader *reader, int32_t start, int closer);
Value read_list(Reader *reader, int32_t start);
Value read_wrapped(Reader *reader, int32_t start, Value head);
Value read_with_metadata(Reader *reader, int32_t start);
Value read_comment(Reader *reader);
/* The keys and values of a map literal. */
ValueList read_pairs(Reader *reader, int32_t start, const char *kind);

/* dispatch.c */
Value read_dispatch(Reader *reader, int32_t start);
Value read_short_argument(Reader *reader, int32_t start);

/* conditionals.c */
Value read_conditional(Reader *reader, int32_t start);

/* tagged.c */
Value read_tagged(Reader *reader, int32_t start);
Value read_evaluated(Reader *reader, int32_t start);

/* syntax_quote.c */
/* The name of the namespace that an alias stands for, or nil. For nil, that of the current one. */
Value resolve_alias(Value alias);
Value read_syntax_quote(Reader *reader, int32_t start);

#endif
