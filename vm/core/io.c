/* The builtins of clojure.core that work on *in* and *out*, and what its other I/O stands on. */
#include "vm/io/streams.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"

BUILTIN(core_flush, "flush", 0, 0, "([])", "Sends on whatever *out* is holding back.")
{
    writer_flush(UPCALL(core_out));
    return NIL;
}

BUILTIN(core_read_line, "read-line", 0, 0, "([])",
        "Gives the next line of *in* without its ending, or nil at the end of the input.")
{
    return reader_read_line(UPCALL(core_in));
}

INTERNAL(rt_standard_input, "standard-input", 0, 0, "([])", "The root of *in*.")
{
    return standard_input();
}

INTERNAL(rt_standard_output, "standard-output", 0, 0, "([])", "The root of *out*.")
{
    return standard_output();
}

INTERNAL(rt_standard_error, "standard-error", 0, 0, "([])", "The root of *err*.")
{
    return standard_error();
}
