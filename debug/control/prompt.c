/* What a prompt needs from C: reading typed text with its spans, evaluating it, catching all that
 * it throws, and writing prompts. */
#include <unistd.h>

#include "compiler/loader/eval.h"
#include "debug/context/place.h"
#include "debug/control/interrupt.h"
#include "debug/control/stops.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/print/print.h"

typedef struct TypedText {
    Object header;
    Source *source;
} TypedText;

typedef struct TypedForm {
    Object header;
    ReadForm read;
    Value spare_names;
} TypedForm;

CLASS(TypedText, "framelet.debug.TypedText", "");
CLASS(TypedForm, "framelet.debug.TypedForm", "");

DEBUG_INTERNAL(typed_text, "typed-text", 3, 3, "([name text first-line])",
               "Makes text into a source for read-typed, so that errors and stops can show it.")
{
    TypedText *typed = NEW_OBJECT(TypedText, CLS(TypedText));
    typed->source = source_new(string_to_c(to_str(args[0])), (Value)as_string(args[1]));
    typed->source->first_line = as_int(args[2]);
    return (Value)typed;
}

DEBUG_INTERNAL(
    read_typed, "read-typed", 2, 2, "([source offset])",
    "Reads the form at or after offset as {:form :place :end :spans}; nil if there is none.")
{
    Source *source = ((TypedText *)expect(args[0], CLS(TypedText)))->source;
    int32_t offset = as_int(args[1]);
    if (offset < 0 || offset > AS(String, source_text(source))->length)
        THROW(IndexOutOfBoundsException, "Offset %d is outside the text", offset);
    TypedForm *typed = NEW_OBJECT(TypedForm, CLS(TypedForm));
    typed->read = read_source_form(source, &offset);
    if (typed->read.form == NONE)
        return NIL;
    return MAP_OF(KEYWORD("form"), typed->read.form, KEYWORD("end"), fixnum(offset),
                  KEYWORD("place"), place_of_span(typed->read.span, NIL), KEYWORD("spans"),
                  (Value)typed);
}

HOST_INTERNAL(function_place, "function-place", 1, 1, "([f])",
              "The place of the form that made f, if the program wrote one; else nil.")
{
    const Function *function = is_closure(args[0]) ? AS(Closure, args[0])->function : NULL;
    if (function == NULL || function->is_library || function->span.source == NULL)
        return NIL;
    return place_of_span(function->span, function->form);
}

DEBUG_INTERNAL(typed_form_text, "typed-form-text", 1, 1, "([spans])",
               "The text from which read-typed read a form.")
{
    Span span = ((TypedForm *)expect(args[0], CLS(TypedForm)))->read.span;
    return string_slice(source_text(span.source), (size_t)span.start, (size_t)span.end);
}

DEBUG_INTERNAL(typed_offsets, "typed-offsets", 2, 2, "([spans part])",
               "The [start end] in its text of a part of what read-typed read; nil if it has none.")
{
    Span span;
    if (!span_find(((TypedForm *)expect(args[0], CLS(TypedForm)))->read.spans, args[1], &span))
        return NIL;
    return VECTOR_OF(fixnum(span.start), fixnum(span.end));
}

DEBUG_INTERNAL(is_incomplete, "incomplete-text?", 1, 1, "([text])",
               "Whether text stops in the middle of a form.")
{
    return boolean(text_is_incomplete((Value)as_string(args[0])));
}

DEBUG_INTERNAL(
    with_spare_names, "with-spare-names", 2, 2, "([spans names])",
    "spans, such that eval-typed takes a symbol with no meaning for what the map names gives.")
{
    TypedForm *typed = NEW_OBJECT(TypedForm, CLS(TypedForm));
    typed->read = ((TypedForm *)expect(args[0], CLS(TypedForm)))->read;
    typed->spare_names = args[1];
    return (Value)typed;
}

DEBUG_INTERNAL(
    eval_typed, "eval-typed", 2, 2, "([form spans])",
    "Evaluates form. Those of its parts that read-typed gave along with spans have places.")
{
    if (args[1] == NIL)
        return eval_form(args[0]);
    const TypedForm *typed = expect(args[1], CLS(TypedForm));
    ReadForm read = typed->read;
    read.form = args[0];
    return eval_with_spare_names(&read, typed->spare_names);
}

static Value call_thunk(void *thunk)
{
    return call0((Value)thunk);
}

static Value evaluate_thunk(void *thunk)
{
    return as_own_evaluation(call_thunk, thunk);
}

DEBUG_INTERNAL(
    call_at_top, "call-at-top", 1, 1, "([f])",
    "Calls f, and gives {:value v}, {:error e}, {:aborted :interrupt} or {:aborted :quit}. "
    "The debugger counts an error that gets this far as uncaught.")
{
    Value outcome;
    if (try_call(CATCH_TOP, evaluate_thunk, (void *)args[0], &outcome))
        return MAP_OF(KEYWORD("value"), outcome);
    if (!is_abort(outcome))
        return MAP_OF(KEYWORD("error"), outcome);
    if (script_was_abandoned())
        rethrow(outcome);
    bool is_quit = AS(Abort, outcome)->reason == ABORT_QUIT;
    return MAP_OF(KEYWORD("aborted"), is_quit ? KEYWORD("quit") : KEYWORD("interrupt"));
}

INTERNAL(standard_streams, "standard-streams", 0, 0, "([])",
         "The process's own streams, whatever is bound: {:in :out :err}.")
{
    return MAP_OF(KEYWORD("in"), standard_input(), KEYWORD("out"), standard_output(),
                  KEYWORD("err"), standard_error());
}

DEBUG_INTERNAL(is_interactive, "interactive?", 0, 0, "([])",
               "Whether standard input and output are both terminals.")
{
    return boolean(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO));
}

DEBUG_INTERNAL(write_prompt, "write-prompt", 2, 2, "([writer prompt])",
               "Writes and flushes a prompt. What is written next counts as starting a line.")
{
    Stream *stream = stream_of(args[0], CLS(Writer));
    writer_write_string(args[0], args[1]);
    writer_flush(args[0]);
    if (stream != NULL)
        stream->is_mid_line = false;
    return NIL;
}

DEBUG_INTERNAL(end_open_line, "end-open-line", 1, 1, "([writer])",
               "Writes a newline, unless the last thing written was one.")
{
    Stream *stream = stream_of(args[0], CLS(Writer));
    if (stream != NULL && stream->is_mid_line)
        writer_format(args[0], "\n");
    return NIL;
}
