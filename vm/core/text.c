/* The functions of clojure.core on strings and characters. */
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/strings.h"
#include "vm/text/symbol.h"

BUILTIN(core_str, "str", 0, VARIADIC, "([] [x] [x & ys])",
        "Joins the text of its arguments, each as .toString gives it. nil adds nothing.")
{
    if (argc == 1)
        return to_str(args[0]);
    SCRATCH_TEXT(text);
    for (int i = 0; i < argc; i++)
        text_add_str(&text, args[i]);
    return text_to_string(&text);
}

BUILTIN(core_subs, "subs", 2, 3, "([s start] [s start end])",
        "Gives the part of the string s from index start up to, but not including, index end, "
        "which defaults to the length of s.")
{
    int32_t length = as_string(args[0])->length;
    int32_t start = as_int(args[1]);
    int32_t end = argc == 3 ? as_int(args[2]) : length;
    check_string_range(start, end, length);
    return string_slice(args[0], (size_t)start, (size_t)end);
}

BUILTIN(core_is_string, "string?", 1, 1, "([x])", "Whether x is a string.")
{
    return boolean(is_string(args[0]));
}

BUILTIN(core_is_char, "char?", 1, 1, "([x])", "Whether x is a character.")
{
    return boolean(is_char(args[0]));
}
