/* The class of characters. Its members are in host/lang/character.c. */
#include "vm/numbers/number.h"
#include "vm/object/class.h"
#include "vm/text/strings.h"

static int32_t char_hash(Value self)
{
    return char_value(self);
}

static int compare_chars(Value self, Value other)
{
    return as_char(self) - as_char(other);
}

static void char_to_string(Value self, Text *out)
{
    text_add_unit(out, char_value(self));
}

CLASS(Character, "java.lang.Character", "java.io.Serializable java.lang.Comparable",
      .hash = char_hash, .hash_code = char_hash, .compare = compare_chars,
      .to_string = char_to_string);
