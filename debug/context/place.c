/* Places: from a span, an instruction or an exception to the map that says where it is. */
#include "debug/context/place.h"

#include "compiler/deparse.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

static Value place_new(Value file, const Position *range, Value form, Value shown)
{
    Value place = MAP_OF(KEYWORD("file"), file,                                        //
                         KEYWORD("line"), range ? fixnum(range[0].line) : NIL,         //
                         KEYWORD("column"), range ? fixnum(range[0].column) : NIL,     //
                         KEYWORD("end-line"), range ? fixnum(range[1].line) : NIL,     //
                         KEYWORD("end-column"), range ? fixnum(range[1].column) : NIL, //
                         KEYWORD("form"), form == NONE ? NIL : form);
    return with_meta(place, shown);
}

static Value marked_text(Value text, Value first_line, size_t start, size_t end)
{
    return MAP_OF(KEYWORD("text"), text, KEYWORD("first-line"), first_line, KEYWORD("start"),
                  fixnum((int64_t)start), KEYWORD("end"), fixnum((int64_t)end));
}

Value place_of_span(Span span, Value form)
{
    Source *source = span.source;
    Position range[] = {source_position(source, span.start), source_position(source, span.end)};
    return place_new(
        string_from_c(source->name), range, form,
        marked_text(source_text(source), fixnum(source->first_line), span.start, span.end));
}

static Value place_in_code(Deparsed code)
{
    return place_new(NIL, NULL, code.form, marked_text(code.text, NIL, code.start, code.end));
}

Value place_deparsed(const Proto *proto, int pc)
{
    return place_in_code(deparse_instruction(proto, pc));
}

/* The form that a site's span is the text of, or NONE if that is further out. A macro can say which
 * piece of its input a list stands for. */
static Value written_form(const Site *site)
{
    if (site->is_written)
        return site->form;
    return site->form != NONE && has_trait(site->form, TRAIT_SEQ)
               ? coll_get(meta_of(site->form), KEYWORD("framelet/for"), NONE)
               : NONE;
}

Value place_of_instruction(const Proto *proto, int pc)
{
    const Site *site = proto_site(proto, pc);
    if (site->span.source == NULL)
        return place_deparsed(proto, pc);
    const Site *written = site;
    while (written_form(written) == NONE && written->parent != NO_SITE)
        written = &proto->sites[written->parent];
    Value form = written_form(written);
    return place_of_span(site->span, form != NONE ? form : site->form);
}

bool is_syntax_wrapper(Value exception)
{
    return (is_instance(exception, CLS(Compiler_CompilerException)) ||
            is_instance(exception, CLS(LispReader_ReaderException))) &&
           AS(Exception, exception)->cause != NIL;
}

const TraceEntry *innermost_users_call(const Trace *trace)
{
    for (int i = 0; trace != NULL && i < trace->count; i++) {
        const TraceEntry *entry = &trace->entries[i];
        if (entry->proto != NULL && is_users_function(entry->proto->function))
            return entry;
    }
    return NULL;
}

static Value place_in_trace(const Trace *trace)
{
    const TraceEntry *call = innermost_users_call(trace);
    return call != NULL ? place_of_instruction(call->proto, call->pc) : NIL;
}

bool is_fault_in_macro(Value exception)
{
    if (!is_syntax_wrapper(exception))
        return false;
    const Exception *wrapper = AS(Exception, exception), *cause = AS(Exception, wrapper->cause);
    const TraceEntry *inside = innermost_users_call(cause->trace);
    const TraceEntry *outside = innermost_users_call(wrapper->trace);
    return coll_get(wrapper->data, KEYWORD("clojure.error/phase"), NIL) ==
               KEYWORD("macroexpansion") &&
           inside != NULL && (outside == NULL || inside->proto != outside->proto);
}

Value place_of_error(Value exception)
{
    if (is_fault_in_macro(exception))
        exception = AS(Exception, exception)->cause;
    const Span *span = NULL;
    Value compiled = NIL;
    for (;; exception = AS(Exception, exception)->cause) {
        const Exception *error = AS(Exception, exception);
        if (error->span != NULL && error->span->source != NULL)
            span = error->span;
        if (!is_syntax_wrapper(exception))
            break;
        compiled = error->detail;
    }
    const Exception *error = AS(Exception, exception);
    if (span != NULL)
        return place_of_span(*span, NIL);
    if (!has_trait(compiled, TRAIT_MAP))
        return place_in_trace(error->trace);
    return place_in_code(deparse_part(coll_get(compiled, KEYWORD("compiling"), NIL),
                                      coll_get(error->detail, KEYWORD("unknown"), NONE)));
}

void place_describe(Text *out, Value place)
{
    Value file = coll_get(place, KEYWORD("file"), NIL);
    if (file == NIL)
        text_add_c(out, "generated code");
    else
        text_format(out, "%S:%S:%S", file, coll_get(place, KEYWORD("line"), NIL),
                    coll_get(place, KEYWORD("column"), NIL));
}

DEBUG_INTERNAL(error_place, "error-place", 1, 1, "([e])", "The place where e arose, or nil.")
{
    expect(args[0], CLS(Throwable));
    return place_of_error(args[0]);
}

DEBUG_INTERNAL(place_name, "place-name", 1, 1, "([place])", "A place as FILE:LINE:COLUMN.")
{
    Text out = {0};
    place_describe(&out, args[0]);
    return text_to_string(&out);
}
