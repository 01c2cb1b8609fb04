/* The members that all Throwables share, and the ex- functions of clojure.core. */
#include "vm/collections/array.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/object/exceptions.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"

static bool is_throwable(Value v)
{
    return has_trait(v, TRAIT_THROWABLE);
}

static Exception *as_exception(Value v)
{
    return expect(v, CLS(Throwable));
}

static Value throwable_or_nil(Value v)
{
    return v == NIL ? NIL : (Value)as_exception(v);
}

Value exception_message(Value v)
{
    if (!is_throwable(v))
        return NIL;
    return has_defined_class(v) ? CALL_METHOD("getMessage", v) : AS(Exception, v)->message;
}

Value exception_cause(Value v)
{
    if (!is_throwable(v))
        return NIL;
    return has_defined_class(v) ? throwable_or_nil(CALL_METHOD("getCause", v))
                                : AS(Exception, v)->cause;
}

ValueList exception_chain(Value exception, bool is_inert)
{
    ValueList chain = {0};
    /* A ring is found in linear time by comparing with one link, which moves up as the chain
     * doubles. */
    int mark = 0;
    while (exception != NIL && (chain.count == 0 || exception != chain.items[mark])) {
        if (chain.count > 2 * mark)
            mark = chain.count;
        LIST_PUSH(chain, exception);
        exception = is_inert ? AS(Exception, exception)->cause : exception_cause(exception);
    }
    if (exception == NIL)
        return chain;
    int ring_length = chain.count - mark;
    while (chain.count > ring_length &&
           chain.items[chain.count - 1] == chain.items[chain.count - 1 - ring_length])
        chain.count--;
    return chain;
}

INTERNAL(rt_cause_chain, "cause-chain", 2, 2, "([e inert?])",
         "A vector of e and its causes, each once. With inert?, none of the program's code runs.")
{
    ValueList chain = exception_chain(throwable_or_nil(args[0]), is_truthy(args[1]));
    return vector_new(chain.items, (size_t)chain.count);
}

Value exception_data(Value v)
{
    if (!is_instance(v, CLS(IExceptionInfo)))
        return NIL;
    return has_defined_class(v) ? CALL_METHOD("getData", v) : AS(Exception, v)->data;
}

void exception_to_string(Value exception, Text *out)
{
    check_c_stack();
    Value message = exception_message(exception);
    if (has_class(exception, CLS(Compiler_CompilerException)))
        text_add_str(out, message);
    else if (is_instance(exception, CLS(ExceptionInfo)))
        text_format(out, "clojure.lang.ExceptionInfo: %S %S",
                    message == NIL ? string_from_c("null") : message, exception_data(exception));
    else if (message == NIL)
        text_format(out, "%C", exception);
    else
        text_format(out, "%C: %S", exception, message);
}

/* (), (message), (cause), (message, cause), and that with the two flags that subclasses may pass.
 */
CONSTRUCTOR(Throwable, 0, 4)
{
    Class *cls = constructed_class(args);
    Value first = argc > 0 ? args[0] : NIL;
    if (argc == 1 && is_throwable(first))
        return exception_new(cls, to_str(first), first);
    Value cause = argc > 1 ? args[1] : NIL;
    if (argc == 3 || (first != NIL && !is_string(first)) ||
        (cause != NIL && !is_throwable(cause))) {
        if (!is_known_to_java(cls))
            THROW(IllegalArgumentException, "No matching ctor found for class %s", cls->name);
        return call_in_jdk(cls, "new", args, argc);
    }
    return exception_new(cls, first, cause);
}

METHOD(Throwable, getMessage, 0, 0)
{
    return as_exception(args[0])->message;
}

METHOD(Throwable, getLocalizedMessage, 0, 0)
{
    return exception_message(args[0]);
}

METHOD(Throwable, getCause, 0, 0)
{
    return as_exception(args[0])->cause;
}

METHOD(Throwable, toString, 0, 0)
{
    Text text = {0};
    exception_to_string((Value)as_exception(args[0]), &text);
    return text_to_string(&text);
}

static _Noreturn void throw_caused_by(Class *cls, Value message, Value cause)
{
    throw_value(exception_new(cls, message, cause));
}

METHOD(Throwable, initCause, 1, 1)
{
    Exception *exception = as_exception(args[0]);
    Value cause = throwable_or_nil(args[1]);
    if (exception->cause != NIL)
        throw_caused_by(CLS(IllegalStateException),
                        cause == NIL ? string_from_c("Can't overwrite cause with a null")
                                     : string_format("Can't overwrite cause with %S", cause),
                        args[0]);
    if (cause == args[0])
        throw_caused_by(CLS(IllegalArgumentException),
                        string_from_c("Self-causation not permitted"), cause);
    exception->cause = cause;
    return args[0];
}

METHOD(Throwable, addSuppressed, 1, 1)
{
    Exception *exception = as_exception(args[0]);
    Value other = throwable_or_nil(args[1]);
    if (other == NIL)
        THROW(NullPointerException, "Cannot suppress a null exception.");
    if (other == args[0])
        throw_caused_by(CLS(IllegalArgumentException),
                        string_from_c("Self-suppression not permitted"), other);
    Value earlier = exception->suppressed;
    exception->suppressed = vector_conj(earlier == NIL ? vector_empty() : earlier, other);
    return NIL;
}

/* A fresh array of the items of coll; storing one of another class throws. */
static Value typed_array(Class *component, Value coll)
{
    Value items = vector_from(coll);
    Value array = array_new_of(component, AS(Vector, items)->count);
    for (int i = 0; i < AS(Vector, items)->count; i++)
        array_set(array, i, (Value)expect(vector_at(items, i), component));
    return array;
}

METHOD(Throwable, getSuppressed, 0, 0)
{
    return typed_array(CLS(Throwable), as_exception(args[0])->suppressed);
}

Value exception_elements(Value exception)
{
    Value replaced = as_exception(exception)->host_trace;
    if (replaced != NIL)
        return typed_array(CLS(StackTraceElement), replaced);
    Value own = trace_to_elements(AS(Exception, exception)->trace);
    if (!is_foreign(exception))
        return own;
    Value elements = foreign_runtime->frames_left_by(exception);
    FOR_SEQ (cell, own)
        elements = vector_conj(elements, seq_first(cell));
    return typed_array(CLS(StackTraceElement), elements);
}

METHOD(Throwable, getStackTrace, 0, 0)
{
    return exception_elements(args[0]);
}

METHOD(Throwable, setStackTrace, 1, 1)
{
    if (!is_array(args[1]))
        throw_cast(args[1], "[Ljava.lang.StackTraceElement;");
    as_exception(args[0])->host_trace = typed_array(CLS(StackTraceElement), args[1]);
    return NIL;
}

METHOD(Throwable, fillInStackTrace, 0, 0)
{
    Exception *exception = as_exception(args[0]);
    exception->trace = trace_capture();
    exception->host_trace = NIL;
    return args[0];
}

typedef struct TraceReport {
    Text text;
    ValueList shown; /* initCause can close a loop */
} TraceReport;

static bool was_shown(const TraceReport *report, Value exception)
{
    for (int i = 0; i < report->shown.count; i++)
        if (report->shown.items[i] == exception)
            return true;
    return false;
}

/* How many outer calls two arrays of elements have in common. */
static int shared_calls(Value elements, Value others)
{
    int count = AS(Array, elements)->length;
    int other_count = others == NIL ? 0 : AS(Array, others)->length;
    int shared = 0;
    while (shared < count && shared < other_count) {
        Value element = array_get(elements, count - 1 - shared);
        if (!ops_of(element)->equals(element, array_get(others, other_count - 1 - shared)))
            break;
        shared++;
    }
    return shared;
}

static void report_exception(TraceReport *report, Value exception, Value indent,
                             const char *caption, Value outer_elements)
{
    check_c_stack();
    Text *out = &report->text;
    if (was_shown(report, exception)) {
        text_format(out, "%S%s[CIRCULAR REFERENCE: %S]\n", indent, caption, exception);
        return;
    }
    LIST_PUSH(report->shown, exception);
    text_format(out, "%S%s%S\n", indent, caption, exception);

    Value elements = exception_elements(exception);
    int shared = shared_calls(elements, outer_elements);
    for (int i = 0; i < AS(Array, elements)->length - shared; i++)
        text_format(out, "%S\tat %S\n", indent, array_get(elements, i));
    if (shared > 0)
        text_format(out, "%S\t... %d more\n", indent, shared);

    FOR_SEQ (cell, AS(Exception, exception)->suppressed)
        report_exception(report, seq_first(cell), string_format("%S\t", indent),
                         "Suppressed: ", elements);
    Value cause = exception_cause(exception);
    if (cause != NIL)
        report_exception(report, cause, indent, "Caused by: ", elements);
}

METHOD(Throwable, printStackTrace, 0, 1)
{
    TraceReport report = {0};
    report_exception(&report, (Value)as_exception(args[0]), NIL, "", NIL);
    if (argc > 1) {
        CALL_METHOD("print", args[1], text_to_string(&report.text));
        CALL_METHOD("flush", args[1]);
    } else {
        writer_write(standard_error(), report.text.units, report.text.length);
        writer_flush(standard_error());
    }
    return NIL;
}

/* args are a message, a map and perhaps a cause. */
static Value exception_info_new(Class *cls, const Value *args, int argc)
{
    Value data = args[1] == NIL ? map_empty() : args[1];
    if (!has_trait(data, TRAIT_MAP))
        throw_cast(data, "clojure.lang.IPersistentMap");
    Value cause = argc > 2 ? throwable_or_nil(args[2]) : NIL;
    Value exception = exception_new(cls, string_or_nil(args[0]), cause);
    AS(Exception, exception)->data = data;
    return exception;
}

CONSTRUCTOR(ExceptionInfo, 2, 3)
{
    return exception_info_new(constructed_class(args), args, argc);
}

METHOD(IExceptionInfo, getData, 0, 0)
{
    if (!is_throwable(args[0]))
        THROW(AbstractMethodError, "%C does not implement getData", args[0]);
    return AS(Exception, args[0])->data;
}

BUILTIN(core_ex_info, "ex-info", 2, 3, "([msg map] [msg map cause])",
        "Makes an exception that carries a map of data, which ex-data gives back.")
{
    return exception_info_new(CLS(ExceptionInfo), args, argc);
}

BUILTIN(core_ex_data, "ex-data", 1, 1, "([ex])",
        "Gives the map that an exception made by ex-info carries; nil for anything else.")
{
    return exception_data(args[0]);
}

BUILTIN(core_ex_message, "ex-message", 1, 1, "([ex])",
        "Gives the message of a Throwable; nil for anything else.")
{
    return exception_message(args[0]);
}

BUILTIN(core_ex_cause, "ex-cause", 1, 1, "([ex])",
        "Gives the exception that led to a Throwable; nil if there is none, or for anything else.")
{
    return exception_cause(args[0]);
}
