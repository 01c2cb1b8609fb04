/* Places: where an expression stands, as plain data that outlives the code it came from.
 *
 * A place is the map {:file :line :column :end-line :end-column :form}. Its metadata, {:text
 * :first-line :start :end}, has all that is needed to show it: the whole source and the
 * expression's offsets in it. For code that was never text, the five positions and :first-line are
 * nil, and :text is the form around the expression, printed. */
#ifndef FRAMELET_DEBUG_CONTEXT_PLACE_H
#define FRAMELET_DEBUG_CONTEXT_PLACE_H

#include "vm/code/code.h"
#include "vm/exec/error.h"
#include "vm/text/text.h"

/* span must have a source. */
Value place_of_span(Span span, Value form);
/* The expression that the instruction at pc came from, as the user wrote it. */
Value place_of_instruction(const Proto *proto, int pc);

/* The same, as if its code had never been text. */
Value place_deparsed(const Proto *proto, int pc);

/* Whether the debugger shows calls of this function: the library's stay out of sight. */
static inline bool is_users_function(const Function *function)
{
    return !function->is_library || function->is_instrumented;
}

/* NULL if the trace has none. */
const TraceEntry *innermost_users_call(const Trace *trace);

/* Whether an exception only adds the place in a source to its cause. */
bool is_syntax_wrapper(Value exception);
/* Whether it wraps what a macro of the program's threw by mistake, rather than to reject its input.
 * The place of such an error is inside the macro. */
bool is_fault_in_macro(Value exception);
/* The text that a reader or compiler error blames, else the innermost expression outside the
 * library that was running. nil if there is neither. */
Value place_of_error(Value exception);

/* Appends FILE:LINE:COLUMN. */
void place_describe(Text *out, Value place);

#endif
