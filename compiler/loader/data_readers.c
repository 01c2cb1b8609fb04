/* The files data_readers.clj and .cljc of the classpath, from which *data-readers* starts. */
#include "compiler/loader/classpath.h"

#include "compiler/loader/eval.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

typedef struct DataReaders {
    const Source *source;
    Value by_tag;
} DataReaders;

static bool add_data_reader(Value tag, Value name, void *data)
{
    DataReaders *readers = data;
    const char *file = readers->source->name;
    if (!is_symbol(tag) || !is_symbol(name) || AS(Symbol, name)->ns == NIL)
        THROW(RuntimeException, "In %s, %V %V is not a tag and the full name of a var", file, tag,
              name);
    Value var = (Value)var_named(string_to_c(AS(Symbol, name)->ns), symbol_c_name(name));
    if (coll_get(readers->by_tag, tag, var) != var)
        THROW(RuntimeException, "Conflicting data-reader mapping for %V in %s", tag, file);
    readers->by_tag = coll_assoc(readers->by_tag, tag, var);
    return true;
}

static void add_data_readers(Source *source, void *data)
{
    DataReaders *readers = data;
    Value mappings = read_source_form(source, &(int32_t){0}).form;
    if (mappings == NONE)
        return;
    if (!has_trait(mappings, TRAIT_MAP))
        THROW(RuntimeException, "%s does not hold a map of data readers", source->name);
    readers->source = source;
    coll_each_entry(mappings, add_data_reader, readers);
}

INTERNAL(rt_classpath_data_readers, "classpath-data-readers", 0, 0, "([])",
         "Merges the files data_readers.clj and .cljc of the classpath: a map from tag to var.")
{
    DataReaders readers = {.by_tag = map_empty()};
    classpath_each_source("data_readers.clj", add_data_readers, &readers);
    classpath_each_source("data_readers.cljc", add_data_readers, &readers);
    return readers.by_tag;
}
