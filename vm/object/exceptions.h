/* What other C code needs of Throwables beyond error.h: their text, data and stack elements. */
#ifndef FRAMELET_VM_OBJECT_EXCEPTIONS_H
#define FRAMELET_VM_OBJECT_EXCEPTIONS_H

#include "vm/base/value_list.h"
#include "vm/code/source.h"
#include "vm/exec/error.h"
#include "vm/text/text.h"

/* A java.lang.StackTraceElement. Its names are munged, as the JVM's are: user$valid_QMARK_. */
typedef struct StackElement {
    Object header;
    Value class_name, method_name;
    Value file_name; /* a string or nil */
    int32_t line;    /* negative if unknown */
} StackElement;

/* "my-app/valid?/fn" gives "my_app$valid_QMARK_$fn". */
Value function_class_name(const char *name);
/* The calls of a trace as a StackTraceElement[], innermost first. trace may be NULL. */
Value trace_to_elements(const Trace *trace);
/* getStackTrace */
Value exception_elements(Value exception);

/* ex-message, ex-cause and ex-data, for any value. They honour the overrides of a proxy. */
Value exception_message(Value v);
Value exception_cause(Value v);
Value exception_data(Value v);

/* The exception and then its causes, each once, though a program can make them into a ring. An
 * inert chain runs none of the program's code, and so ignores a proxy's own getCause. */
ValueList exception_chain(Value exception, bool is_inert);

/* The to_string op of every Throwable. */
void exception_to_string(Value exception, Text *out);

/* A clojure.lang.Compiler$CompilerException with the JVM's message and data. source is a string or
 * nil, symbol names the form at fault or is nil, and phase is a keyword such as :read-source. */
Value compiler_exception_new(Value source, Position position, Value symbol, Value phase,
                             Value cause);

#endif
