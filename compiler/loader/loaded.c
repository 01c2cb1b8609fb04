/* The record of loaded sources. It keeps each one's text as it was before any patch, so that
 * patches can be applied and reverted later whatever has become of the file. */
#include "compiler/loader/loaded.h"

#include "compiler/loader/classpath.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

/* A map from name to description. */
static Value loaded;
static Value filter;

static Value describe(Source *source, const char *resource)
{
    return MAP_OF(KEYWORD("name"), string_from_c(source ? source->name : resource), //
                  KEYWORD("resource"), string_from_c(resource),                     //
                  KEYWORD("text"), source ? source_text(source) : NIL,              //
                  KEYWORD("library?"), boolean(source && source->is_library),       //
                  KEYWORD("ns"), namespace_current()->name);
}

static void note_loaded(Value description)
{
    Value name = coll_get(description, KEYWORD("name"), NIL);
    Value before = __atomic_load_n(&loaded, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&loaded, &before, coll_assoc(before, name, description),
                                        false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
}

static Value patched_text(Value description)
{
    return filter != NIL ? call1(filter, description) : coll_get(description, KEYWORD("text"), NIL);
}

static Source *find_source(const char *resource)
{
    Source *source = library_source(resource);
    if (source == NULL)
        source = classpath_source(resource);
    return source != NULL ? source : bundled_source(resource);
}

Source *source_admit(Source *source, const char *resource)
{
    Value description = describe(source, resource);
    Value text = patched_text(description);
    if (text == NIL)
        return NULL;
    note_loaded(description);
    if (source != NULL && text == source->text)
        return source;
    Source *patched = source_new(source ? source->name : resource, (Value)as_string(text));
    patched->resource = resource;
    patched->file_text = source ? source->file_text : NIL;
    return patched;
}

Value load_file(const char *path)
{
    Source *source = source_admit(source_from_file(path), path);
    if (source == NULL)
        THROW(FileNotFoundException, "%s (A patch deletes it)", path);
    return load_source(source);
}

COMPILER_INTERNAL(
    rt_filter_sources, "filter-sources!", 1, 1, "([f])",
    "From now on, f takes each source that is to load, as find-source describes it, and gives "
    "the text to use or nil for none. :text is nil for one that is not on the classpath.")
{
    filter = args[0];
    return NIL;
}

COMPILER_INTERNAL(rt_loaded_sources, "loaded-sources", 0, 0, "([])",
                  "A map from name to source, for those that were loaded from files and jars.")
{
    return __atomic_load_n(&loaded, __ATOMIC_ACQUIRE);
}

COMPILER_INTERNAL(
    rt_find_source, "find-source", 1, 1, "([resource])",
    "A source of the built-in library or the classpath, or nil: {:name :resource :text "
    ":library? :ns}. :text is unpatched, and :ns is where its loading starts.")
{
    const char *resource = string_to_c(args[0]);
    Source *source = find_source(resource);
    return source == NULL ? NIL : describe(source, resource);
}

COMPILER_INTERNAL(rt_library_resources, "library-resources", 0, 0, "([])",
                  "Gives the paths of the sources in the built-in library.")
{
    return library_resources();
}

COMPILER_INTERNAL(rt_bundled_resources, "bundled-resources", 0, 0, "([])",
                  "Gives the paths of the sources of the bundled libraries.")
{
    return bundled_resources();
}

HOST_INTERNAL(
    rt_resource_text, "resource-text", 1, 1, "([resource])",
    "Gives the patched text of a source in the built-in library or on the classpath, or nil.")
{
    const char *resource = string_to_c(args[0]);
    return patched_text(describe(find_source(resource), resource));
}

COMPILER_INTERNAL(
    rt_restore_mapping, "restore-mapping", 3, 3, "([ns sym target])",
    "Makes sym, which ns does not map, mean a var or a class again. A type gets back its full "
    "name too.")
{
    if (is_class(args[2]) && (AS(Class, args[2])->flags & CLASS_DEFINED))
        class_register(AS(Class, args[2]));
    namespace_refer(expect(args[0], CLS(Namespace)), args[1],
                    is_class(args[2]) ? args[2] : (Value)expect(args[2], CLS(Var)));
    return NIL;
}
