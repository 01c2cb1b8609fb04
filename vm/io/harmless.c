/* Escaping the control characters in text that is bound for a terminal. */
#include "vm/io/harmless.h"

#include <stdio.h>

#include "vm/object/builtin.h"
#include "vm/text/text.h"

#define DELETE 0x7f
#define LAST_CONTROL 0x9f

static bool has_at(const String *string, int32_t index, const char *ascii)
{
    for (; *ascii != '\0'; ascii++, index++)
        if (index >= string->length || string->units[index] != *ascii)
            return false;
    return true;
}

static bool is_harmful_at(const String *string, int32_t index, bool has_styles)
{
    static const char *const styles[] = {STYLE_ERROR, STYLE_MARK, STYLE_FAINT, STYLE_PLAIN};
    int unit = string->units[index];
    if (unit >= ' ')
        return unit >= DELETE && unit <= LAST_CONTROL;
    for (size_t i = 0; has_styles && i < COUNT_OF(styles); i++)
        if (has_at(string, index, styles[i]))
            return false;
    return unit != '\n' && unit != '\t' && !has_at(string, index, "\r\n");
}

Value harmless_text(Value text, bool has_styles)
{
    const String *string = as_string(text);
    int32_t first = 0;
    while (first < string->length && !is_harmful_at(string, first, has_styles))
        first++;
    if (first == string->length)
        return text;
    Text out = {0};
    for (int32_t i = 0; i < string->length; i++) {
        if (is_harmful_at(string, i, has_styles)) {
            char escape[sizeof "\\u0000"];
            snprintf(escape, sizeof escape, "\\u%04x", string->units[i]);
            text_add_c(&out, escape);
        } else {
            text_add_unit(&out, string->units[i]);
        }
    }
    return text_to_string(&out);
}

INTERNAL(rt_harmless_text, "harmless-text", 2, 2, "([text styles?])",
         "text with its control characters escaped, but for framelet's own styles if styles?.")
{
    return harmless_text(args[0], is_truthy(args[1]));
}
