/* Settings: a map from an option's name to its values, written only before the program starts. */
#include "debug/context/settings.h"

#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

static Value settings;

Value setting_values(const char *option)
{
    return coll_get(settings, string_from_c(option), NIL);
}

void setting_add(const char *option, Value value)
{
    Value values = setting_values(option);
    values = vector_conj(values == NIL ? vector_empty() : values, value);
    settings = coll_assoc(settings, string_from_c(option), values);
}

HOST_INTERNAL(settings_option, "option-values", 1, 1, "([option])",
              "The values that the command line gave an option such as \"--commands\", or nil.")
{
    return coll_get(settings, args[0], NIL);
}

COMPILER_INTERNAL(settings_last_value, "option-value", 1, 1, "([option])",
                  "The last value that the command line gave an option, or nil.")
{
    return coll_peek(coll_get(settings, args[0], NIL));
}

DEBUG_INTERNAL(settings_version, "version", 0, 0, "([])", "The version of framelet.")
{
    return string_from_c(FRAMELET_VERSION);
}
