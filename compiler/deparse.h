/* The deparser: compiled code as forms and text again. */
#ifndef FRAMELET_COMPILER_DEPARSE_H
#define FRAMELET_COMPILER_DEPARSE_H

#include "vm/code/code.h"
#include "vm/text/text.h"

/* A form that was compiled, printed inside the form around it. */
typedef struct Deparsed {
    Value form; /* NONE if not even that is known */
    Value text;
    size_t start, end; /* of form in text */
} Deparsed;

/* The expression that the instruction at pc came from, with its parent. It reads no source text. */
Deparsed deparse_instruction(const Proto *proto, int pc);
/* whole, with the very object `part` marked in it; or all of it, if that stands nowhere. */
Deparsed deparse_part(Value whole, Value part);
/* The instruction's expression alone, as a string of one line. */
Value deparse_fragment(const Proto *proto, int pc);

#endif
