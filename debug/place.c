/* Places: from a span, an instruction or an exception to the map that says where it is. */
#include "debug/place.h"

#include "vm/builtin.h"
#include "vm/collection.h"
#include "vm/heap.h"
#include "vm/map.h"
#include "vm/print.h"
#include "vm/symbol.h"

/* A noncharacter, which stands for the marked form while the form around it is printed. */
#define HOLE 0xfdd0

static const PrintOptions form_options = {
    .readably = true, .length = 200, .level = 24, .is_inert = true};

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

static Value punch_hole(UNUSED Value key, Value value, void *data)
{
    Value *wanted = data;
    if (value != *wanted)
        return value;
    *wanted = NONE;
    return symbol_new(NIL, string_new((uint16_t[]){HOLE}, 1));
}

/* Prints outer with a HOLE where the very object inner stands. False if it stands nowhere. */
static bool print_with_hole(Text *out, Value outer, Value inner)
{
    PrintOptions options = form_options;
    options.substitute = punch_hole;
    options.substitute_data = &inner;
    print_to_text(out, outer, &options);
    return inner == NONE;
}

/* The `let*` that eval-with-context puts around a form is no part of what the user wrote. */
static bool is_synthesized(Value form)
{
    return has_trait(form, TRAIT_SEQ) &&
           is_truthy(coll_get(meta_of(form), KEYWORD("framelet/synthesized"), NIL));
}

/* Narrows *marked, from the outermost site down to this one, to each form that stands inside it,
 * and so passes over the forms that macros made. *around is left as the last form but one. */
static void narrow_to_site(const Proto *proto, int site, Value *marked, Text *around)
{
    LIST_OF(Value) forms = {0};
    for (; site != NO_SITE; site = proto->sites[site].parent)
        LIST_PUSH(forms, proto->sites[site].form);
    while (forms.count > 0) {
        Value form = forms.items[--forms.count];
        Text printed = {0};
        if (form == NONE || form == *marked)
            continue;
        if (*marked == NONE || is_synthesized(*marked)) {
            *marked = form;
        } else if (print_with_hole(&printed, *marked, form)) {
            *marked = form;
            *around = printed;
        }
    }
}

static Value place_without_text(const Proto *proto, int site)
{
    Value marked = proto->function->form;
    Text around = {0}, text = {0};
    narrow_to_site(proto, site, &marked, &around);
    size_t start = 0;
    while (start < around.length && around.units[start] != HOLE)
        text_add_unit(&text, around.units[start++]);
    if (marked != NONE)
        print_to_text(&text, marked, &form_options);
    size_t end = text.length;
    if (start < around.length)
        text_add_units(&text, around.units + start + 1, around.length - start - 1);
    return place_new(NIL, NULL, marked, marked_text(text_to_string(&text), NIL, start, end));
}

Value place_of_instruction(const Proto *proto, int pc)
{
    const Site *site = proto_site(proto, pc);
    if (site->span.source == NULL)
        return place_without_text(proto, proto->site_of[pc]);
    const Site *written = site;
    while (!written->is_written && written->parent != NO_SITE)
        written = &proto->sites[written->parent];
    return place_of_span(site->span, written->is_written ? written->form : site->form);
}

bool is_syntax_wrapper(Value exception)
{
    return (is_instance(exception, CLS(Compiler_CompilerException)) ||
            is_instance(exception, CLS(LispReader_ReaderException))) &&
           AS(Exception, exception)->cause != NIL;
}

static Value place_in_trace(const Trace *trace)
{
    for (int i = 0; trace != NULL && i < trace->count; i++) {
        const TraceEntry *entry = &trace->entries[i];
        if (entry->proto != NULL && is_users_function(entry->proto->function))
            return place_of_instruction(entry->proto, entry->pc);
    }
    return NIL;
}

Value place_of_error(Value exception)
{
    const Span *span = NULL;
    for (;; exception = AS(Exception, exception)->cause) {
        const Span *own = AS(Exception, exception)->span;
        if (own != NULL && own->source != NULL)
            span = own;
        if (!is_syntax_wrapper(exception))
            break;
    }
    return span ? place_of_span(*span, NIL) : place_in_trace(AS(Exception, exception)->trace);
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

INTERNAL(error_place, "error-place", 1, 1, "([e])", "The place where e arose, or nil.")
{
    expect(args[0], CLS(Throwable));
    return place_of_error(args[0]);
}

INTERNAL(place_name, "place-name", 1, 1, "([place])", "A place as FILE:LINE:COLUMN.")
{
    Text out = {0};
    place_describe(&out, args[0]);
    return text_to_string(&out);
}
