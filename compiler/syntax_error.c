/* Making CompilerExceptions, with the message and the data that tools read on the JVM. */
#include "compiler/syntax_error.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/exceptions.h"
#include "vm/object/namespace.h"
#include "vm/text/text.h"

static void blame(Exception *error, Span span)
{
    if (span.source != NULL)
        error->span = memcpy(NEW(Span), &span, sizeof span);
}

_Noreturn void rethrow_at(Span span, Value exception)
{
    blame(AS(Exception, exception), span);
    rethrow(exception);
}

static _Noreturn void throw_wrapped(Span span, Value phase, Value symbol, Value cause)
{
    Position at = span.source != NULL ? source_position(span.source, span.start) : (Position){0};
    Value file = string_from_c(span.source != NULL ? span.source->name : "NO_SOURCE_PATH");
    Value error = compiler_exception_new(file, at, symbol, phase, cause);
    blame(AS(Exception, error), span);
    throw_value(error);
}

_Noreturn void throw_syntax_error(Span span, Value cause)
{
    throw_wrapped(span, KEYWORD("compile-syntax-check"), NIL, cause);
}

_Noreturn void syntax_error(Span span, Class *cls, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    throw_syntax_error(span, exception_new(cls, text_to_string(&message), NIL));
}

_Noreturn void unknown_name_error(Span span, Value symbol, Value locals, Class *cls, Value message)
{
    Value cause = exception_new(cls, message, NIL);
    AS(Exception, cause)->detail = MAP_OF(KEYWORD("unknown"), symbol, KEYWORD("locals"), locals,
                                          KEYWORD("ns"), (Value)namespace_current());
    throw_syntax_error(span, cause);
}

/* These are the exceptions by which a macro rejects its input; any other is a fault in it. */
static bool is_rejection(Value cause)
{
    return is_instance(cause, CLS(IllegalArgumentException)) ||
           is_instance(cause, CLS(IllegalStateException)) ||
           is_instance(cause, CLS(ExceptionInfo)) || has_class(cause, CLS(Exception));
}

_Noreturn void macro_error(Span span, Value name, Value cause)
{
    if (is_instance(cause, CLS(Compiler_CompilerException)))
        rethrow(cause);
    Value phase = is_rejection(cause) ? KEYWORD("macro-syntax-check") : KEYWORD("macroexpansion");
    throw_wrapped(span, phase, name, cause);
}
