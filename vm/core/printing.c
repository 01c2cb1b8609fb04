/* The functions of clojure.core that print to *out* or to a string. */
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/clean_stack.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/print/printer.h"

typedef enum Audience { FOR_READER, FOR_PEOPLE } Audience;

static PrintOptions options_for(Audience audience)
{
    PrintOptions options = print_options_current();
    if (audience == FOR_PEOPLE)
        options.readably = false;
    return options;
}

static Value current_out(void)
{
    Var *out = UPCALL_VAR(core_out);
    /* While the library is being built, the var may not be defined yet. */
    if (!(out->flags & VAR_DYNAMIC))
        return standard_output();
    return (Value)expect(var_get(out), CLS(Writer));
}

static Value print_to_out(Value *values, int count, Audience audience)
{
    PrintOptions options = options_for(audience);
    return print_values(current_out(), values, count, "", &options);
}

static Value print_line_to_out(Value *values, int count, Audience audience)
{
    PrintOptions options = options_for(audience);
    Value out = current_out();
    print_values(out, values, count, "\n", &options);
    if (is_truthy(UPCALL(core_flush_on_newline)))
        writer_flush(out);
    return NIL;
}

static Value print_to_string(Value *values, int count, const char *ending, Audience audience)
{
    PrintOptions options = options_for(audience);
    return print_values(NIL, values, count, ending, &options);
}

CONSUMER(core_pr, "pr", 0, VARIADIC, "([] [x] [x & more])",
         "Writes its arguments to *out*, with spaces between, in a form that the reader can read.")
{
    return print_to_out(args, argc, FOR_READER);
}

CONSUMER(core_prn, "prn", 0, VARIADIC, "([& more])",
         "Like pr, then ends the line, and flushes if *flush-on-newline* is set.")
{
    return print_line_to_out(args, argc, FOR_READER);
}

CONSUMER(core_print, "print", 0, VARIADIC, "([& more])",
         "Writes its arguments to *out*, with spaces between, for people to read: strings and "
         "characters appear as their bare text.")
{
    return print_to_out(args, argc, FOR_PEOPLE);
}

CONSUMER(core_println, "println", 0, VARIADIC, "([& more])",
         "Like print, then ends the line, and flushes if *flush-on-newline* is set.")
{
    return print_line_to_out(args, argc, FOR_PEOPLE);
}

BUILTIN(core_newline, "newline", 0, 0, "([])", "Ends the line on *out*.")
{
    writer_write(current_out(), u"\n", 1);
    return NIL;
}

BUILTIN(core_pr_str, "pr-str", 0, VARIADIC, "([& xs])", "Gives what pr would write, as a string.")
{
    return print_to_string(args, argc, "", FOR_READER);
}

BUILTIN(core_prn_str, "prn-str", 0, VARIADIC, "([& xs])",
        "Gives what prn would write, as a string.")
{
    return print_to_string(args, argc, "\n", FOR_READER);
}

BUILTIN(core_print_str, "print-str", 0, VARIADIC, "([& xs])",
        "Gives what print would write, as a string.")
{
    return print_to_string(args, argc, "", FOR_PEOPLE);
}

BUILTIN(core_println_str, "println-str", 0, VARIADIC, "([& xs])",
        "Gives what println would write, as a string.")
{
    return print_to_string(args, argc, "\n", FOR_PEOPLE);
}

INTERNAL(rt_print_to, "print-to", 2, 2, "([x writer])", "Writes x to the writer as pr would.")
{
    PrintOptions options = print_options_current();
    print_to_writer(args[1], args[0], &options);
    return NIL;
}
