/* Gathers what is known of an error, for lib/framelet/debug/advice.clj to put into words.
 *
 * Exception.detail is either the operands of a failed instruction (operands.h) or a map:
 *
 *   {:unknown symbol :ns :locals}   from the analyzer, for a name that means nothing
 *   {:compiling form}               on a CompilerException, for code that was never text
 *   {:missing path}                 from the loader, for a source that is nowhere
 *   {:note sentence}                from the reader */
#include "debug/report/advice.h"

#include "compiler/loader/eval.h"
#include "debug/context/operands.h"
#include "debug/context/place.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

static Value describe_arities(const Function *function)
{
    Value arities = vector_empty();
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *proto = function->arities[i];
        int count = proto->param_count - (function->is_macro ? 2 : 0);
        arities = vector_conj(arities, VECTOR_OF(fixnum(count), boolean(proto->is_variadic)));
    }
    return arities;
}

/* The function that was called with the wrong number of arguments. */
static Value describe_function(Value fn)
{
    Value facts = MAP_OF(KEYWORD("fn"), fn, KEYWORD("name"), string_from_c(function_name(fn)));
    if (!is_closure(fn))
        return facts;
    const Function *function = AS(Closure, fn)->function;
    facts = coll_assoc(facts, KEYWORD("arities"), describe_arities(function));
    if (function->form != NONE && !function->is_macro)
        facts = coll_assoc(facts, KEYWORD("form"), function->form);
    if (!function->is_library && function->span.source != NULL)
        facts = coll_assoc(facts, KEYWORD("place"), place_of_span(function->span, NIL));
    return facts;
}

static bool needs_no_facts(Value exception)
{
    return is_instance(exception, CLS(IllegalAccessError)) ||
           is_instance(exception, CLS(FileNotFoundException));
}

static Value ask_library(void *reported)
{
    Value exception = (Value)reported;
    while (is_syntax_wrapper(exception))
        exception = AS(Exception, exception)->cause;
    const Exception *error = AS(Exception, exception);
    Value facts =
        has_trait(error->detail, TRAIT_MAP) ? error->detail : operands_describe(exception);
    if (is_instance(exception, CLS(ArityException)) && error->culprit != NONE)
        facts = coll_assoc(facts, KEYWORD("miscalled"), describe_function(error->culprit));
    if (facts == NIL && !needs_no_facts(exception))
        return NIL;
    if (coll_contains(facts, KEYWORD("unknown")))
        facts = coll_assoc(facts, KEYWORD("place"), place_of_error((Value)reported));
    return call2(UPCALL(advice_sentences), exception, facts);
}

Value advice_for(Value exception)
{
    Value sentences;
    return try_call(CATCH_HANDLE, ask_library, (void *)exception, &sentences) ? sentences : NIL;
}

DEBUG_INTERNAL(
    error_advice, "error-advice", 1, 1, "([e])",
    "Sentences that help with e: the operand at fault, near names, the arities on offer.")
{
    expect(args[0], CLS(Throwable));
    return vector_from(advice_for(args[0]));
}

DEBUG_INTERNAL(
    error_operands, "error-operands", 1, 1, "([e])",
    "What the instruction that raised e was working on, or nil: see debug/context/operands.h.")
{
    const Exception *error = expect(args[0], CLS(Throwable));
    return has_trait(error->detail, TRAIT_MAP) ? NIL : operands_describe(args[0]);
}

DEBUG_INTERNAL(class_names, "class-names", 0, 0, "([])",
               "The full names of the classes that are loaded.")
{
    Value names = vector_empty();
    FOR_SEQ (cell, class_list())
        names = vector_conj(names, string_from_c(AS(Class, seq_first(cell))->name));
    return names;
}
