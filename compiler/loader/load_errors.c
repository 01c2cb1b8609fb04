/* Wrapping the errors of a load. Only a program's `catch` can tell the wrapper from its cause, so
 * an error that nothing catches stays as it is, and its report and debugger stop speak of the fault
 * itself. */
#include "compiler/loader/load_errors.h"

#include "vm/object/exceptions.h"
#include "vm/observe/hooks.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static Value wrapper_for(const LoadProgress *progress, Value cause)
{
    const Span *own_span = AS(Exception, cause)->span;
    Span span = progress->is_reading && own_span != NULL ? *own_span : progress->span;
    Value phase = progress->is_reading ? KEYWORD("read-source") : KEYWORD("execution");
    if (span.source == NULL)
        return compiler_exception_new(NIL, (Position){0}, NIL, phase, cause);
    return compiler_exception_new(string_from_c(span.source->name),
                                  source_position(span.source, span.start), NIL, phase, cause);
}

Value with_load_errors(const LoadProgress *progress, Value (*body)(void *data), void *data)
{
    Value outcome;
    if (try_call(CATCH_PASS_ON, body, data, &outcome))
        return outcome;
    if (is_instance(outcome, CLS(Compiler_CompilerException)))
        rethrow(outcome);
    Value wrapper = wrapper_for(progress, outcome);
    if (will_be_handled(outcome) || will_be_handled(wrapper))
        throw_value(wrapper);
    rethrow(outcome);
}
