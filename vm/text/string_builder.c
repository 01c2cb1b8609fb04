/* The classes StringBuilder and StringBuffer. Their members are in host/lang/string_builder.c. */
#include "vm/text/string_builder.h"

#include "vm/exec/error.h"

Units string_builder_units(Value builder)
{
    Cleanup cleanup;
    Units units = text_units(string_builder_enter(builder, &cleanup));
    spin_lock_leave(&cleanup);
    return units;
}

static void builder_to_string(Value self, Text *out)
{
    Units units = string_builder_units(self);
    text_add_units(out, units.at, (size_t)units.length);
}

static int64_t builder_count(Value self)
{
    return string_builder_units(self).length;
}

static int compare_builders(Value self, Value other)
{
    expect(other, class_of(self));
    return units_compare(string_builder_units(self), string_builder_units(other));
}

#define BUILDER_CLASS(id)                                                              \
    CLASS(id, "java.lang." #id,                                                        \
          "java.lang.AbstractStringBuilder java.io.Serializable java.lang.Comparable", \
          .to_string = builder_to_string, .count = builder_count, .compare = compare_builders)

CLASS(AbstractStringBuilder, "java.lang.AbstractStringBuilder",
      "java.lang.Appendable java.lang.CharSequence");
BUILDER_CLASS(StringBuilder);
BUILDER_CLASS(StringBuffer);
