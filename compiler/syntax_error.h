/* Errors in a program's text, thrown as the JVM's CompilerException around their cause. */
#ifndef FRAMELET_COMPILER_SYNTAX_ERROR_H
#define FRAMELET_COMPILER_SYNTAX_ERROR_H

#include "vm/source.h"

/* The cause is a `cls` with a message made by text_format. */
_Noreturn void syntax_error(Span span, Class *cls, const char *format, ...);
/* For what the macro of that name threw. */
_Noreturn void macro_error(Span span, Value name, Value cause);

#endif
