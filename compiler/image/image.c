/* The built-in library, served from the image: its vars appear as they are looked up, and each
 * definition is decoded and run when its value is first needed. */
#include "compiler/image/decode.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/class_loading.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

typedef struct Resource {
    Source *source;
    const Thread *loader; /* the thread that is running its forms */
    bool is_loaded;
    Cursor forms;
} Resource;

typedef struct VarRecord {
    uint32_t flags, root, meta;
} VarRecord;

/* The definitions that this thread is in the middle of. */
typedef struct Definition {
    uint32_t code;
    struct Definition *outer;
} Definition;

static Resource *resources;
static _Thread_local Definition *definitions;

static Resource *find_resource(const char *name)
{
    Cursor cursor = image_find('r', name, NULL);
    if (cursor.next == NULL)
        return NULL;
    Resource *resource = &resources[image_get(&cursor)];
    if (__atomic_load_n(&resource->source, __ATOMIC_ACQUIRE) == NULL) {
        size_t text_size = image_get(&cursor);
        Source *source = source_new(heap_strdup(name), NIL);
        source->is_library = true;
        source->utf8 = (const char *)cursor.next;
        resource->forms.next = cursor.next + text_size + 1;
        __atomic_store_n(&resource->source, source, __ATOMIC_RELEASE);
    }
    return resource;
}

Source *library_source(const char *name)
{
    Resource *resource = find_resource(name);
    return resource == NULL ? NULL : resource->source;
}

Value library_resources(void)
{
    return image_names('r');
}

Source *bundled_source(const char *name)
{
    Cursor cursor = image_find('b', name, NULL);
    if (cursor.next == NULL)
        return NULL;
    return source_new(heap_strdup(name), string_from_c(image_get_c_string(&cursor)));
}

Value bundled_resources(void)
{
    return image_names('b');
}

static Value run_code(uint32_t offset)
{
    return call0((Value)closure_new(image_function_at(offset)));
}

static Value run_forms(void *data)
{
    Cursor cursor = ((Resource *)data)->forms;
    for (uint64_t left = image_get(&cursor); left > 0; left--)
        run_code((uint32_t)image_get(&cursor));
    return NIL;
}

static void end_loading(void *resource)
{
    ((Resource *)resource)->loader = NULL;
}

bool library_load(const char *name)
{
    Resource *resource = find_resource(name);
    if (resource == NULL)
        return false;
    Cleanup cleanup;
    cleanup_push(&cleanup, end_loading, resource);
    resource->loader = this_thread;
    with_load_bindings(name, run_forms, resource);
    __atomic_store_n(&resource->is_loaded, true, __ATOMIC_RELEASE);
    cleanup_finish(&cleanup);
    return true;
}

/* Library code can reach a var before anything has required its namespace. */
static void ensure_loaded(const Namespace *ns)
{
    const Resource *resource =
        ns == namespace_core() ? NULL : find_resource(namespace_resource(ns->name));
    if (resource != NULL && !__atomic_load_n(&resource->is_loaded, __ATOMIC_ACQUIRE) &&
        resource->loader != this_thread)
        require_namespace(ns->name);
}

static const char *name_of(const Namespace *ns)
{
    return symbol_c_name(ns->name);
}

static void attach(Namespace *ns)
{
    ns->image_entry = image_find('n', name_of(ns), NULL).next;
}

static VarRecord var_record(const Var *var)
{
    Cursor cursor = {var->image_entry};
    VarRecord record;
    record.flags = (uint32_t)image_get(&cursor);
    record.root = (uint32_t)image_get(&cursor);
    record.meta = (uint32_t)image_get(&cursor);
    return record;
}

Function *library_definition(const Var *var)
{
    uint32_t root = var->image_entry != NULL ? var_record(var).root : 0;
    return root != 0 ? image_function_at(root) : NULL;
}

static bool find_var(const Namespace *ns, const char *name, Var *var)
{
    Cursor cursor = image_find('v', name_of(ns), name);
    if (cursor.next != NULL && var != NULL) {
        var->image_entry = cursor.next;
        var->flags = var_record(var).flags | VAR_ROOT_PENDING | VAR_META_PENDING;
    }
    return cursor.next != NULL;
}

static void each_name(const Namespace *ns, void (*visit)(const char *name, void *data), void *data)
{
    Cursor cursor = {ns->image_entry};
    for (uint64_t left = image_get(&cursor); left > 0; left--)
        visit(image_get_c_string(&cursor), data);
}

typedef struct Surroundings {
    Value bindings;
    Definition *definitions;
} Surroundings;

static void restore_surroundings(void *data)
{
    const Surroundings *saved = data;
    this_thread->bindings = saved->bindings;
    definitions = saved->definitions;
}

/* The result must not depend on the bindings of whoever happens to need it first. */
static Value run_definition(Definition *definition, Namespace *ns)
{
    Surroundings saved = {this_thread->bindings, definitions};
    Cleanup cleanup;
    cleanup_push(&cleanup, restore_surroundings, &saved);
    definition->outer = definitions;
    definitions = definition;
    this_thread->bindings = NIL;
    bindings_push(MAP_OF((Value)UPCALL_VAR(core_ns), (Value)ns));
    Value result = run_code(definition->code);
    cleanup_finish(&cleanup);
    return result;
}

static bool load_root(const Var *var, Value *root)
{
    ensure_loaded(var->ns);
    Definition definition = {var_record(var).root, NULL};
    for (const Definition *open = definitions; open != NULL; open = open->outer) {
        if (open->code == definition.code)
            return false;
    }
    bool is_wanted = definition.code != 0 && (var->flags & VAR_ROOT_PENDING);
    *root = is_wanted ? run_definition(&definition, var->ns) : NONE;
    return true;
}

/* On the JVM these vars of core are made in Java: they are dynamic, but their metadata is silent.
 */
static const char *const silently_dynamic[] = {
    "*agent*",
    "*allow-unresolved-vars*",
    "*assert*",
    "*command-line-args*",
    "*compile-files*",
    "*compile-path*",
    "*compiler-options*",
    "*err*",
    "*flush-on-newline*",
    "*fn-loader*",
    "*in*",
    "*math-context*",
    "*out*",
    "*print-dup*",
    "*print-meta*",
    "*print-readably*",
    "*read-eval*",
    "*reader-resolver*",
    "*source-path*",
    "*suppress-read*",
    "*unchecked-math*",
    "*use-context-classloader*",
    "*warn-on-reflection*",
};

static bool is_silently_dynamic(const Var *var)
{
    for (size_t i = 0; i < COUNT_OF(silently_dynamic) && var->ns == namespace_core(); i++)
        if (is_symbol_named(var->name, silently_dynamic[i]))
            return true;
    return false;
}

static Value load_meta(const Var *var)
{
    ensure_loaded(var->ns);
    Definition definition = {var_record(var).meta, NULL};
    Value meta = definition.code != 0 ? run_definition(&definition, var->ns) : NIL;
    return is_silently_dynamic(var) ? coll_dissoc(meta, KEYWORD("dynamic")) : meta;
}

static void load_class(const char *name)
{
    const char *home = library_class_namespace(name);
    if (home != NULL)
        ensure_loaded(namespace_ensure(symbol_from_c(home)));
    Cursor cursor = image_find('c', name, NULL);
    if (cursor.next == NULL)
        return;
    Value definer = image_get_value(&cursor);
    if (is_var(definer))
        var_root(AS(Var, definer));
    else
        ensure_loaded(AS(Namespace, definer));
}

void library_start(void)
{
    resources = NEW_ARRAY(Resource, image_header()->resource_count);
    library = (Library){attach,    find_var,      each_name,        load_root,
                        load_meta, ensure_loaded, read_from_string, load_class};
    skip_unique_ids(image_header()->unique_ids);
    define_loader_vars();
}
