/* Error reports.
 *
 * They are made in C, so that a program which has used up its stack or heap still gets one. */
#include "debug/report/report.h"

#include <stdio.h>
#include <unistd.h>

#include "compiler/loader/eval.h"
#include "debug/context/place.h"
#include "debug/context/project.h"
#include "debug/report/advice.h"
#include "debug/report/excerpt.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/io/harmless.h"
#include "vm/io/streams.h"
#include "vm/object/builtin.h"
#include "vm/object/exceptions.h"
#include "vm/object/foreign.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/print/print.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define MOST_CAUSES_SHOWN 8
#define MOST_JAVA_CALLS 5
#define MOST_CALLS 40

typedef struct Report {
    Text *out;
    bool has_colour;
} Report;

static void add_heading(const Report *report, const Exception *error, bool is_syntax)
{
    Text *out = report->out;
    text_add_style(out, STYLE_ERROR, report->has_colour);
    text_add_c(out, is_syntax ? "Syntax error" : class_simple_name(error->header.cls->name));
    text_add_style(out, STYLE_PLAIN, report->has_colour);
    /* That exception's message is the bare name, which would say nothing after "Syntax error". */
    if (is_syntax && has_class((Value)error, CLS(ClassNotFoundException)))
        text_add_c(out, ": Class not found");
    if (is_string(error->message))
        text_format(out, ": %S", harmless_text(error->message, false));
    else if (is_syntax)
        text_format(out, ": %s", class_simple_name(error->header.cls->name));
    text_add_unit(out, '\n');
    if (is_instance((Value)error, CLS(ExceptionInfo)) && error->data != NIL) {
        PrintOptions options = {.readably = true, .length = 20, .level = 5, .is_inert = true};
        text_add_c(out, "  data: ");
        print_to_text(out, error->data, &options);
        text_add_unit(out, '\n');
    }
}

/* Numbered lines of a file that has changed would mislead, so its code is deparsed. */
static void add_place(const Report *report, Value place, const TraceEntry *call)
{
    if (place == NIL)
        return;
    text_add_c(report->out, "  at ");
    place_describe(report->out, place);
    const Source *source = call != NULL ? proto_site(call->proto, call->pc)->span.source : NULL;
    if (source != NULL && source_is_stale(source)) {
        text_add_c(report->out, ", which has changed since this code was loaded:");
        place = place_deparsed(call->proto, call->pc);
    }
    text_add_unit(report->out, '\n');
    excerpt_add(report->out, place, report->has_colour);
}

static void add_advice(const Report *report, Value exception)
{
    FOR_SEQ (cell, advice_for(exception))
        text_format(report->out, "  %S\n", seq_first(cell));
}

static bool is_users_call(const TraceEntry *entry)
{
    return entry->proto != NULL && is_users_function(entry->proto->function);
}

/* What lies further out led to a prompt, and has no part in an error of what was typed there. */
static int calls_since_prompt(const Trace *trace)
{
    for (int i = 0; i < trace->count; i++) {
        const Proto *proto = trace->entries[i].proto;
        if (proto != NULL && is_in_namespace_marked(proto->function, KEYWORD("framelet/prompt")))
            return i;
    }
    return trace->count;
}

/* Of all that ran inside the library, names just the function that the user's code called. */
static void add_library_call(const Report *report, const Trace *trace, int index)
{
    const Builtin *callee = trace->entries[index].callee;
    const TraceEntry *inner = index > 0 ? &trace->entries[index - 1] : NULL;
    Value name;
    if (callee != NULL && callee->ns != NULL)
        name = string_format("%s/%s", callee->ns, callee->name);
    else if (callee != NULL && callee->owner != NULL)
        name = string_format("%s/%s", class_simple_name(callee->owner->name), callee->name);
    else if (inner != NULL && inner->proto != NULL && !is_users_call(inner) &&
             !is_in_namespace_marked(inner->proto->function, KEYWORD("framelet/runner")))
        name = string_from_c(inner->proto->function->name);
    else
        return;
    text_add_style(report->out, STYLE_FAINT, report->has_colour);
    text_format(report->out, "  %S", name);
    text_add_style(report->out, STYLE_PLAIN, report->has_colour);
    text_add_unit(report->out, '\n');
}

static void add_users_call(const Report *report, const TraceEntry *entry)
{
    Text *out = report->out;
    const Function *function = entry->proto->function;
    Value place = place_of_instruction(entry->proto, entry->pc);
    text_format(out, "  %s  ", function->is_top_level ? "top level" : function->name);
    place_describe(out, place);
    text_add_style(out, STYLE_FAINT, report->has_colour);
    text_add_c(out, "  ");
    excerpt_add_fragment(out, place);
    text_add_style(out, STYLE_PLAIN, report->has_colour);
    text_add_unit(out, '\n');
}

static int count_repeats(const Trace *trace, int index, int count)
{
    const TraceEntry *entry = &trace->entries[index];
    int repeats = 0;
    while (index + repeats + 1 < count && entry[repeats + 1].proto == entry->proto &&
           entry[repeats + 1].pc == entry->pc)
        repeats++;
    return repeats;
}

/* A stack that is just the top-level form whose place was shown adds nothing. */
static bool is_worth_showing(const Trace *trace, int count, bool is_syntax)
{
    int top_level_forms = 0;
    for (int i = 0; i < count; i++) {
        if (!is_users_call(&trace->entries[i]))
            continue;
        if (is_syntax || !trace->entries[i].proto->function->is_top_level)
            return true;
        top_level_forms++;
    }
    return top_level_forms > 1;
}

static void add_java_calls(const Report *report, Value elements)
{
    text_add_style(report->out, STYLE_FAINT, report->has_colour);
    int64_t count = coll_count(elements);
    for (int64_t i = 0; i < count && i < MOST_JAVA_CALLS; i++)
        text_format(report->out, "  [Java] %S\n", coll_nth(elements, i, NIL));
    if (count > MOST_JAVA_CALLS)
        text_format(report->out, "  [Java] and %ld more\n", count - MOST_JAVA_CALLS);
    text_add_style(report->out, STYLE_PLAIN, report->has_colour);
}

static void add_stack(const Report *report, Value exception, bool is_syntax)
{
    const Trace *trace = AS(Exception, exception)->trace;
    int count = trace ? calls_since_prompt(trace) : 0;
    Value in_java =
        is_foreign(exception) ? seq_of(foreign_runtime->frames_left_by(exception)) : NIL;
    if (in_java == NIL && !is_worth_showing(trace, count, is_syntax))
        return;
    text_add_c(report->out, "Stack, innermost first:\n");
    if (in_java != NIL)
        add_java_calls(report, in_java);
    int index = 0;
    for (int shown = 0; index < count && shown < MOST_CALLS; index++) {
        if (!is_users_call(&trace->entries[index]))
            continue;
        add_library_call(report, trace, index);
        add_users_call(report, &trace->entries[index]);
        shown++;
        int repeats = count_repeats(trace, index, count);
        if (repeats > 1) {
            text_format(report->out, "    the same call %d more times\n", repeats);
            index += repeats;
        }
    }
    int left_out = count - index + (trace != NULL && count == trace->count ? trace->omitted : 0);
    if (left_out > 0)
        text_format(report->out, "    and %d calls further out\n", left_out);
}

static void add_macro_call(const Report *report, const Span *span)
{
    if (span == NULL)
        return;
    Value place = place_of_span(*span, NIL);
    text_add_c(report->out, "While expanding the macro call at ");
    place_describe(report->out, place);
    text_add_unit(report->out, '\n');
    excerpt_add(report->out, place, report->has_colour);
}

/* Reports one link of a chain of causes, and returns the next. */
static Value add_link(const Report *report, Value exception)
{
    const Span *macro_call = NULL;
    if (is_fault_in_macro(exception)) {
        macro_call = AS(Exception, exception)->span;
        exception = AS(Exception, exception)->cause;
    }
    Value outermost = exception;
    Value place = place_of_error(exception);
    bool is_syntax = false;
    for (;; exception = AS(Exception, exception)->cause) {
        is_syntax |= AS(Exception, exception)->span != NULL ||
                     has_class(exception, CLS(Compiler_CompilerException));
        if (!is_syntax_wrapper(exception))
            break;
    }
    const Exception *error = AS(Exception, exception);
    add_heading(report, error, is_syntax);
    add_place(report, place, is_syntax ? NULL : innermost_users_call(error->trace));
    add_advice(report, outermost);
    add_macro_call(report, macro_call);
    add_stack(report, exception, is_syntax);
    return error->cause;
}

/* Runs none of the program's code. */
static void report_add(Text *out, Value exception, bool has_colour)
{
    Report report = {out, has_colour};
    ValueList chain = exception_chain(exception, true);
    for (int i = 0, shown = 0; i < chain.count && shown < MOST_CAUSES_SHOWN; i++) {
        /* One link of the report may stand for several of the chain, such as a syntax error's. */
        if (chain.items[i] != exception)
            continue;
        if (shown++ > 0)
            text_add_c(out, "Caused by ");
        exception = add_link(&report, exception);
    }
}

static Value flush_output(UNUSED void *data)
{
    writer_flush(standard_output());
    return NIL;
}

/* With no room left, or before the program has started, the search for secrets cannot be loaded.
 * Neither report quotes the program's data. */
static bool may_hold_secrets(const Exception *error)
{
    if (has_class((Value)error, CLS(OutOfMemoryError)) && error->cause == NIL)
        return false;
    return !(UPCALL_VAR(core_data_readers)->flags & VAR_ROOT_PENDING);
}

static Value write_report(void *heading_and_exception)
{
    const Value *given = heading_and_exception;
    Value heading = given[0], exception = given[1];
    Text out = {0};
    if (isatty(STDERR_FILENO) && isatty(STDOUT_FILENO) &&
        stream_of(standard_output(), CLS(Writer))->is_mid_line)
        text_add_unit(&out, '\n');
    if (heading != NIL)
        text_format(&out, "%S", heading);
    bool has_colour = descriptor_takes_colour(STDERR_FILENO);
    report_add(&out, exception, has_colour);
    Value text = text_to_string(&out);
    if (may_hold_secrets(AS(Exception, exception)))
        text = call2(UPCALL(secrets_mask_report), text, exception);
    text = harmless_text(text, has_colour);
    writer_write(standard_error(), AS(String, text)->units, AS(String, text)->length);
    writer_flush(standard_error());
    return NIL;
}

/* All that can be said with no memory at all. */
static void write_bare_report(const Exception *error)
{
    dprintf(STDERR_FILENO, "%s\n", class_simple_name(error->header.cls->name));
    for (int i = 0; error->trace != NULL && i < error->trace->count && i < MOST_CALLS; i++)
        if (is_users_call(&error->trace->entries[i]))
            dprintf(STDERR_FILENO, "  %s\n", error->trace->entries[i].proto->function->name);
}

void report_print(Value exception)
{
    report_print_after(NIL, exception);
}

void report_print_after(Value heading, Value exception)
{
    Value outcome;
    try_call(CATCH_TOP, flush_output, NULL, &outcome);
    if (!try_call(CATCH_TOP, write_report, (Value[]){heading, exception}, &outcome))
        write_bare_report(AS(Exception, exception));
}

DEBUG_INTERNAL(error_report, "error-report", 2, 2, "([e colour?])",
               "The text that reports e: its message, place, stack and causes.")
{
    expect(args[0], CLS(Throwable));
    Text out = {0};
    report_add(&out, args[0], is_truthy(args[1]));
    return harmless_text(text_to_string(&out), is_truthy(args[1]));
}
