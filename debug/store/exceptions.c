/* The kind of exceptions. A stack trace travels as names and lines. */
#include "vm/object/exceptions.h"
#include "debug/store/kind.h"
#include "vm/collections/array.h"
#include "vm/collections/vector.h"
#include "vm/seqs/seq.h"

static bool is_exception_class(Value v)
{
    return is_class(v) && !(AS(Class, v)->flags & CLASS_DEFINED) &&
           class_has_trait(AS(Class, v), TRAIT_THROWABLE);
}

Value take_exception(Parts *parts)
{
    Value v = take(parts);
    if (is_placeholder(v))
        return exception_new(CLS(RuntimeException), to_str(v), NIL);
    if (v != NIL && !is_exception_class((Value)class_of(v)))
        throw_damaged("it has a %C in place of an exception", v);
    return v;
}

static Value take_elements(Parts calls)
{
    Value elements = array_new_of(CLS(StackTraceElement), calls.left / 4);
    for (int32_t i = 0; i < AS(Array, elements)->length; i++) {
        StackElement *element = NEW_OBJECT(StackElement, CLS(StackTraceElement));
        element->class_name = take_of(&calls, CLS(String));
        element->method_name = take_of(&calls, CLS(String));
        element->file_name = take_optional(&calls, CLS(String));
        element->line = (int32_t)take_long(&calls);
        ARRAY_DATA(Value, elements)[i] = (Value)element;
    }
    return elements;
}

static bool add_element(Value v, void *data)
{
    const StackElement *element = AS(StackElement, v);
    Tuple *calls = data;
    if (v != NIL) {
        LIST_PUSH(calls->items, element->class_name);
        LIST_PUSH(calls->items, element->method_name);
        LIST_PUSH(calls->items, element->file_name);
        LIST_PUSH(calls->items, fixnum(element->line));
    }
    return true;
}

static void fill_exception(Value shell, Parts *contents)
{
    Exception *exception = AS(Exception, shell);
    exception->data = take_meta(contents);
    while (contents->left > 0) {
        Value suppressed = take_exception(contents);
        Value earlier = exception->suppressed == NIL ? vector_empty() : exception->suppressed;
        if (suppressed != NIL)
            exception->suppressed = vector_conj(earlier, suppressed);
    }
}

/* The cause is a part, not contents, so that no file can make a chain of causes that never ends. */
SHELL_KIND(exception, "exception")
{
    Value cls = take(parts);
    Value message = take_optional(parts, CLS(String)), cause = take_exception(parts);
    if (!is_exception_class(cls))
        cls = (Value)CLS(RuntimeException);
    Exception *exception = AS(Exception, exception_new(AS(Class, cls), message, cause));
    exception->host_trace = take_elements(take_tuple(parts));
    exception->trace = NEW(Trace);
    exception->was_thrown = true;
    return (Value)exception;
}

const Kind *describe_exception(Encoder *encoder, Value v)
{
    const Exception *exception = AS(Exception, v);
    Class *cls = class_of(v);
    while (cls->flags & CLASS_DEFINED)
        cls = cls->supers[0];
    Tuple *calls = tuple_new();
    seq_each(exception_elements(v), add_element, calls);
    add_part(encoder, (Value)cls);
    add_part(encoder, exception->message == NIL
                          ? NIL
                          : to_str(substituted(encoder, NIL, exception->message)));
    add_part(encoder, exception->cause);
    add_part(encoder, (Value)calls);
    begin_contents(encoder);
    add_part(encoder, exception->data);
    FOR_SEQ (cell, exception->suppressed)
        add_part(encoder, seq_first(cell));
    return &exception_kind;
}
