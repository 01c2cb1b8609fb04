/* The ways into the reader: for source text, for strings and streams, and for EDN. */
#include "compiler/reader/state.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/io/streams.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"

/* Some editors begin a file with one. */
static void skip_byte_order_mark(Reader *reader)
{
    if (peek_char(reader) == BYTE_ORDER_MARK)
        next_char(reader);
}

typedef struct TopLevelRead {
    Reader reader;
    int32_t start;
} TopLevelRead;

static Value read_top_level(void *data)
{
    TopLevelRead *read = data;
    return read_next(&read->reader, &read->start);
}

/* An error of a data reader, a regex or a repeated key comes with no place. */
static void blame_suspect(const Reader *reader, Value exception)
{
    if (AS(Exception, exception)->span != NULL)
        return;
    Span *span = NEW(Span);
    *span = (Span){reader->source, reader->suspect, reader->offset};
    AS(Exception, exception)->span = span;
}

/* The end of the text shows only the outermost form that lacks a closer. Its layout may show more.
 */
static void add_indentation_note(Source *source, int32_t start, Value exception)
{
    TopLevelRead again = {.reader = {.text = source_text(source),
                                     .offset = start,
                                     .source = source,
                                     .conditionals = CONDITIONALS_ALLOWED,
                                     .is_skipping = true,
                                     .checks_indentation = true}};
    Value outcome;
    try_call(CATCH_HANDLE, read_top_level, &again, &outcome);
    if (again.reader.misfit != NIL)
        AS(Exception, exception)->detail = MAP_OF(KEYWORD("note"), again.reader.misfit);
}

ReadForm read_source_form(Source *source, int32_t *offset)
{
    TopLevelRead read = {.start = *offset};
    Reader *reader = &read.reader;
    *reader = (Reader){.text = source_text(source),
                       .offset = *offset,
                       .suspect = *offset,
                       .source = source,
                       .spans = span_table_new(),
                       .conditionals = CONDITIONALS_ALLOWED};
    if (*offset == 0)
        skip_byte_order_mark(reader);

    Value outcome;
    bool succeeded = try_call(CATCH_PASS_ON, read_top_level, &read, &outcome);
    *offset = reader->offset;
    if (!succeeded) {
        blame_suspect(reader, outcome);
        if (reader->ran_out)
            add_indentation_note(source, read.start, outcome);
        rethrow(outcome);
    }
    return (ReadForm){outcome, {source, read.start, reader->offset}, reader->spans};
}

static Value skip_all_forms(void *data)
{
    int32_t start;
    while (read_next(data, &start) != NONE)
        continue;
    return NIL;
}

bool text_is_incomplete(Value text)
{
    Reader reader = {.text = text, .conditionals = CONDITIONALS_ALLOWED, .is_skipping = true};
    Value outcome;
    try_call(CATCH_HANDLE, skip_all_forms, &reader, &outcome);
    return reader.ran_out;
}

typedef struct Skim {
    Span inside;
    ReadFormList items;
} Skim;

static Value skim_inside(void *data)
{
    Skim *skim = data;
    Span inside = skim->inside;
    Reader reader = {
        .text = string_slice(source_text(inside.source), (size_t)inside.start, (size_t)inside.end),
        .conditionals = CONDITIONALS_ALLOWED,
        .is_skipping = true};
    int32_t start = 0;
    for (Value form; (form = read_next(&reader, &start)) != NONE;) {
        Span span = {inside.source, inside.start + start, inside.start + reader.offset};
        LIST_PUSH(skim->items, (ReadForm){form, span, NULL});
    }
    return NIL;
}

ReadFormList skim_items(Span collection)
{
    uint16_t opener = AS(String, source_text(collection.source))->units[collection.start];
    Skim skim = {.inside = {collection.source, collection.start + 1, collection.end - 1}};
    Value outcome;
    bool is_read = (opener == '(' || opener == '[' || opener == '{') &&
                   try_call(CATCH_HANDLE, skim_inside, &skim, &outcome);
    return is_read ? skim.items : (ReadFormList){0};
}

INTERNAL(
    rt_skim, "skim", 2, 2, "([source-name text])",
    "The top-level forms of text as {:form :start :end}. It resolves and evaluates nothing, so "
    "each form is only an outline: it has no metadata, and its maps and sets are empty.")
{
    Reader reader = {.text = (Value)as_string(args[1]),
                     .source = source_new(string_to_c(to_str(args[0])), args[1]),
                     .conditionals = CONDITIONALS_ALLOWED,
                     .is_skipping = true};
    skip_byte_order_mark(&reader);
    Value forms = vector_empty();
    int32_t start = 0;
    for (Value form; (form = read_next(&reader, &start)) != NONE;)
        forms = vector_conj(forms, MAP_OF(KEYWORD("form"), form, KEYWORD("start"), fixnum(start),
                                          KEYWORD("end"), fixnum(reader.offset)));
    return forms;
}

/* One form, or at the end of the input the :eof option. */
static Value read_one(void *data)
{
    Reader *reader = data;
    int32_t start;
    skip_byte_order_mark(reader);
    Value form = read_next(reader, &start);
    if (form != NONE)
        return form;
    Value at_end = coll_get(reader->options, KEYWORD("eof"), NONE);
    if (at_end == NONE || (at_end == KEYWORD("eofthrow") && !reader->is_edn))
        fail_at_end(reader, 0, "EOF while reading");
    return at_end;
}

/* A stream that counts lines has them added to any error. */
static Value read_one_with_place(Reader *reader)
{
    Value outcome;
    if (try_call(CATCH_PASS_ON, read_one, reader, &outcome))
        return outcome;
    if (!is_instance(outcome, CLS(Exception)))
        rethrow(outcome);
    Class *cls = reader->is_edn ? CLS(EdnReader_ReaderException) : CLS(LispReader_ReaderException);
    Value exception = exception_new(cls, to_str(outcome), outcome);
    AS(Exception, exception)->data =
        MAP_OF(KEYWORD("clojure.error/line"), fixnum(reader_line(reader->stream)),
               KEYWORD("clojure.error/column"), fixnum(reader_column(reader->stream)));
    throw_value(exception);
}

static Value read_stream(Reader reader, Value stream)
{
    reader.stream = (Value)expect(stream, CLS(PushbackReader));
    reader.stream_counts_lines = has_class(stream, CLS(LineNumberingPushbackReader));
    return reader.stream_counts_lines ? read_one_with_place(&reader) : read_one(&reader);
}

static Value read_text(Reader reader, Value string)
{
    reader.text = (Value)as_string(string);
    return read_one(&reader);
}

static Reader code_reader(Value options)
{
    if (UPCALL(core_read_eval) == KEYWORD("unknown"))
        THROW(RuntimeException, "Reading disallowed - *read-eval* bound to :unknown");
    Value mode = coll_get(options, KEYWORD("read-cond"), NIL);
    return (Reader){.options = options,
                    .keeps_tags = is_truthy(UPCALL(core_suppress_read)),
                    .conditionals = mode == KEYWORD("allow")      ? CONDITIONALS_ALLOWED
                                    : mode == KEYWORD("preserve") ? CONDITIONALS_PRESERVED
                                                                  : CONDITIONALS_REFUSED};
}

/* Reads no var, so that it can serve while vars are being materialised. */
Value read_from_string(Value string)
{
    return read_text((Reader){0}, string);
}

BUILTIN(core_read_string, "read-string", 1, 2, "([s] [opts s])",
        "Reads the first form of the string s; opts are as for read. Reading can run code, so use "
        "clojure.edn for text that you do not trust.")
{
    return read_text(code_reader(argc == 2 ? args[0] : NIL), args[argc - 1]);
}

/* The stream and options among the arguments of `read`. */
static Value stream_and_options(const Value *args, int argc, Value *options)
{
    *options = NIL;
    if (argc == 0)
        return UPCALL(core_in);
    if (argc == 2) {
        *options = args[0];
        return args[1];
    }
    if (argc > 2 && !is_truthy(args[1]))
        *options = MAP_OF(KEYWORD("eof"), args[2]);
    return args[0];
}

#define READ_ARGLISTS                                                                            \
    "([] [stream] [stream eof-error? eof-value] [stream eof-error? eof-value recursive?] [opts " \
    "stream])"

BUILTIN(core_read, "read", 0, 4, READ_ARGLISTS,
        "Reads the next form of a PushbackReader, by default *in*. opts may have :eof, the value "
        "to give at the end of the input in place of an error; :read-cond, either :allow or "
        ":preserve; and :features, a set of further keywords for reader conditionals. Reading can "
        "run code, so use clojure.edn for text that you do not trust.")
{
    Value options;
    Value stream = stream_and_options(args, argc, &options);
    return read_stream(code_reader(options), stream);
}

static void stop_capturing(void *stream)
{
    reader_drop_capture((Value)stream);
}

BUILTIN(core_read_plus_string, "read+string", 0, 4, READ_ARGLISTS,
        "Like read, on a LineNumberingPushbackReader, but gives a vector of the form and the text "
        "that was read, without the white space around it.")
{
    Value options;
    Value stream = stream_and_options(args, argc, &options);
    reader_start_capture(stream);
    Cleanup cleanup;
    cleanup_push(&cleanup, stop_capturing, (void *)stream);
    Value form = read_stream(code_reader(options), stream);
    cleanup_pop(&cleanup);
    Value text = reader_end_capture(stream);
    return VECTOR_OF(form, text == NIL ? NIL : CALL_METHOD("trim", text));
}

HOST_INTERNAL(rt_read_edn, "read-edn", 2, 2, "([opts stream])",
              "Reads one EDN value from a PushbackReader.")
{
    return read_stream((Reader){.is_edn = true, .options = args[0]}, args[1]);
}

HOST_INTERNAL(rt_read_edn_string, "read-edn-string", 2, 2, "([opts s])",
              "Reads one EDN value from a string.")
{
    return read_text((Reader){.is_edn = true, .options = args[0]}, args[1]);
}

/* Libraries borrow the JVM reader's parser of string literals, as a function of a reader that
 * stands after the opening quote, and of three arguments that it ignores. */
static Value string_literal_reader_invoke(Value *args, int argc)
{
    if (argc == 0)
        THROW(IllegalArgumentException, "LispReader$StringReader needs a reader");
    Reader reader = {.stream = (Value)expect(args[0], CLS(Reader))};
    return read_string_literal(&reader, 0);
}

CLASS(LispReader, "clojure.lang.LispReader", "");
CLASS(LispReader_StringReader, "clojure.lang.LispReader$StringReader", "clojure.lang.AFn",
      .invoke = string_literal_reader_invoke);

CONSTRUCTOR(LispReader_StringReader, 0, 0)
{
    return (Value)NEW_OBJECT(Object, CLS(LispReader_StringReader));
}
