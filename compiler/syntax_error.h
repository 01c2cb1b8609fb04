/* Errors in a program's text, thrown as the JVM's CompilerException around their cause. */
#ifndef FRAMELET_COMPILER_SYNTAX_ERROR_H
#define FRAMELET_COMPILER_SYNTAX_ERROR_H

#include "vm/code/source.h"

_Noreturn void throw_syntax_error(Span span, Value cause);
/* The cause is a `cls` with a message made by text_format. */
_Noreturn void syntax_error(Span span, Class *cls, const char *format, ...);
/* The same for a symbol that names nothing, so that the report can suggest what was meant. locals
 * is a map like &env. */
_Noreturn void unknown_name_error(Span span, Value symbol, Value locals, Class *cls, Value message);
/* Goes on throwing an exception as it is, but for its report blames this text. */
_Noreturn void rethrow_at(Span span, Value exception);
/* For what the macro of that name threw. */
_Noreturn void macro_error(Span span, Value name, Value cause);

#endif
