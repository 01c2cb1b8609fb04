/* The entries of java.util's maps, and the two classes of Map.Entry that stand alone. */
#include "host/io/families.h"
#include "host/util/maps.h"
#include "host/util/table.h"
#include "host/util/util.h"

bool table_entry_equals(Value entry, Value other)
{
    return has_trait(other, TRAIT_MAP_ENTRY) &&
           java_equals(AS(TableEntry, entry)->key, entry_key(other)) &&
           java_equals(AS(TableEntry, entry)->value, entry_value(other));
}

int32_t table_entry_hash_code(Value entry)
{
    return java_hash_code(AS(TableEntry, entry)->key) ^
           java_hash_code(AS(TableEntry, entry)->value);
}

void table_entry_to_string(Value entry, Text *out)
{
    text_add_element(out, AS(TableEntry, entry)->key, NONE);
    text_add_c(out, "=");
    text_add_element(out, AS(TableEntry, entry)->value, NONE);
}

Value table_entry_new(Class *cls, Value key, Value value)
{
    TableEntry *entry = NEW_OBJECT(TableEntry, cls);
    entry->key = key;
    entry->value = value;
    return (Value)entry;
}

Value table_entry_replace(TableEntry *entry, Value value)
{
    Value old = entry->value;
    entry->value = value;
    return old;
}

#define ENTRY_CLASS(cls, name)                                                          \
    CLASS(cls, name, "java.util.Map$Entry", TABLE_ENTRY_OPS);                           \
    METHOD_RETURNING(cls, getKey, 0, 0, AS(TableEntry, expect(args[0], CLS(cls)))->key) \
    METHOD_RETURNING(cls, getValue, 0, 0, AS(TableEntry, expect(args[0], CLS(cls)))->value)

#define ENTRY_SETTER(cls) \
    METHOD_RETURNING(cls, setValue, 1, 1, table_entry_replace(expect(args[0], CLS(cls)), args[1]))

#define ENTRY_CONSTRUCTOR(cls)                                                          \
    CONSTRUCTOR(cls, 1, 2)                                                              \
    {                                                                                   \
        if (argc == 1)                                                                  \
            return table_entry_new(CLS(cls), entry_key(args[0]), entry_value(args[0])); \
        return table_entry_new(CLS(cls), args[0], args[1]);                             \
    }

ENTRY_CLASS(HashMap_Node, "java.util.HashMap$Node")
ENTRY_SETTER(HashMap_Node)
ENTRY_CLASS(AbstractMap_SimpleEntry, "java.util.AbstractMap$SimpleEntry")
ENTRY_SETTER(AbstractMap_SimpleEntry)
ENTRY_CONSTRUCTOR(AbstractMap_SimpleEntry)
ENTRY_CLASS(AbstractMap_SimpleImmutableEntry, "java.util.AbstractMap$SimpleImmutableEntry")
ENTRY_CONSTRUCTOR(AbstractMap_SimpleImmutableEntry)

STATIC_METHOD(JavaMap, entry, 2, 2)
{
    return table_entry_new(CLS(AbstractMap_SimpleImmutableEntry), non_null(args[0]),
                           non_null(args[1]));
}
