/* The boot program: compiles and runs lib/ from source, and writes what it compiled as the image.
 *
 *   framelet-boot IMAGE lib/clojure/core.clj lib/... --bundled lib/...
 *
 * A top-level def becomes two functions, for its root and its metadata, which run when each is
 * first needed. Any other top-level form is kept to run when its file is loaded. Of a bundled
 * source only the text is kept. */
#include <stdio.h>
#include <stdlib.h>

#include "compiler/image/encode.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "debug/report/report.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/object/class_loading.h"
#include "vm/object/type.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

#define LIBRARY_FOLDER "lib/"
#define STORED_FLAGS (VAR_DYNAMIC | VAR_MACRO | VAR_PRIVATE | VAR_WANTS_FRAMES)

typedef struct Resource {
    Source *source;
    LIST_OF(uint32_t) forms;
    bool is_loaded;
} Resource;

static LIST_OF(Resource) resources;
static bool is_core_loaded;
/* Maps from var to the offset of a function, and from a type's name to what defines it. */
static Value root_code, meta_code, type_definers;

static Resource *find_resource(const char *name)
{
    for (int i = 0; i < resources.count; i++) {
        if (strcmp(resources.items[i].source->resource, name) == 0)
            return &resources.items[i];
    }
    return NULL;
}

Source *library_source(const char *name)
{
    Resource *resource = find_resource(name);
    return resource == NULL ? NULL : resource->source;
}

/* The runtime's own code must not rest on a library that a program can replace. */
Source *bundled_source(UNUSED const char *name)
{
    return NULL;
}

Value bundled_resources(void)
{
    return vector_empty();
}

Value library_resources(void)
{
    Value names = vector_empty();
    for (int i = 0; i < resources.count; i++)
        names = vector_conj(names, string_from_c(resources.items[i].source->resource));
    return names;
}

Function *library_definition(UNUSED const Var *var)
{
    return NULL;
}

bool library_load(const char *name)
{
    Resource *resource = find_resource(name);
    if (resource == NULL)
        return false;
    if (resource->is_loaded)
        THROW(IllegalStateException, "%s is loaded twice", name);
    resource->is_loaded = true;
    load_source(resource->source);
    return true;
}

static void note_types(const Node *node, Value definer)
{
    if (node->op == NODE_DEFTYPE) {
        Value name = string_from_c(AS(Class, node_child(node, 0)->value)->name);
        type_definers = coll_assoc(type_definers, name, definer);
    }
    for (int i = 0; i < node->children.count; i++)
        note_types(node_child(node, i), definer);
}

static Value add_thunk(const Unit *unit, Node *body)
{
    return fixnum(image_add_function(emit_function(unit, node_thunk(body, unit->function->name))));
}

static void keep_definition(const Unit *unit, const Node *def)
{
    Value var = node_child(def, 0)->value;
    bool has_init = def->children.count == 3;
    if (has_init)
        root_code = coll_assoc(root_code, var, add_thunk(unit, node_child(def, 1)));
    if (has_init || !coll_contains(root_code, var))
        meta_code = coll_assoc(meta_code, var, add_thunk(unit, node_last(def)));
    note_types(def, var);
}

static void check_core_form(const Unit *unit, const Node *body)
{
    Value head = body->op == NODE_INVOKE ? seq_first(unit->input.form) : NIL;
    if (body->op != NODE_CONST && body->op != NODE_VAR && !is_symbol_named(head, "in-ns") &&
        !is_symbol_named(head, "load"))
        THROW(IllegalStateException, "clojure.core may hold only definitions, not %V",
              unit->input.form);
}

static void keep_unit(const Unit *unit)
{
    if (!unit->is_library)
        return;
    const Node *body = node_last(node_child(unit->tree, 0));
    while (body->op == NODE_DO && body->children.count == 1)
        body = node_child(body, 0);
    if (body->op == NODE_DEF) {
        keep_definition(unit, body);
    } else if (!is_core_loaded) {
        check_core_form(unit, body);
    } else {
        Resource *resource = find_resource(unit->input.span.source->resource);
        LIST_PUSH(resource->forms, image_add_function(unit->function));
        note_types(body, (Value)namespace_current());
    }
}

/* The name in the (ns ...) form that opens a source, or nil for a part of another file. */
static Value declared_namespace(Source *source)
{
    Value form = read_source_form(source, &(int32_t){0}).form;
    bool is_ns = has_trait(form, TRAIT_SEQ) && is_symbol_named(seq_first(form), "ns");
    return is_ns ? seq_first(seq_next(form)) : NIL;
}

static void load_library(void)
{
    library_load("clojure/core.clj");
    is_core_loaded = true;
    for (int i = 0; i < resources.count; i++) {
        Value name =
            resources.items[i].is_loaded ? NIL : declared_namespace(resources.items[i].source);
        if (name != NIL)
            require_namespace(name);
    }
}

static void write_resource(int number)
{
    const Resource *resource = &resources.items[number];
    if (!resource->is_loaded)
        THROW(IllegalStateException, "Nothing loads %s", resource->source->name);
    const char *text = string_to_c(source_text(resource->source));
    image_begin_record(string_format("r %s", resource->source->resource));
    image_put((uint64_t)number);
    image_put(strlen(text));
    image_put_c_string(text);
    image_put((uint64_t)resource->forms.count);
    for (int i = 0; i < resource->forms.count; i++)
        image_put(resource->forms.items[i]);
}

static void write_bundled(const char *path)
{
    image_begin_record(string_format("b %s", path + strlen(LIBRARY_FOLDER)));
    image_put_c_string(string_to_c(file_read_text(path)));
}

/* A builtin needs no record unless lib/ replaces it. */
static bool needs_record(const Namespace *ns, Value target)
{
    return is_var(target) && AS(Var, target)->ns == ns &&
           (AS(Var, target)->builtin == NULL || coll_contains(root_code, target));
}

/* Whether the runtime's own code keeps the var's function when a program redefines it. As on the
 * JVM, a var opts out with :dynamic or :redef, and multimethods and protocols are never linked. */
static bool is_linked(Var *var)
{
    Value root = var_root(var);
    bool is_function =
        is_closure(root) || has_class(root, CLS(Builtin)) || has_class(root, CLS(NativeClosure));
    return is_function && coll_contains(root_code, (Value)var) && !(var->flags & VAR_DYNAMIC) &&
           !is_truthy(coll_get(var_meta(var), KEYWORD("redef"), NIL));
}

static void write_var(Var *var)
{
    image_begin_record(string_format("v %S/%S", var->ns->name, var->name));
    image_put((var->flags & STORED_FLAGS) | (is_linked(var) ? VAR_LINKED : 0));
    image_put((uint64_t)fixnum_value(coll_get(root_code, (Value)var, fixnum(0))));
    image_put((uint64_t)fixnum_value(coll_get(meta_code, (Value)var, fixnum(0))));
}

static void write_namespace(const Namespace *ns)
{
    ValueList names = {0};
    FOR_SEQ (cell, ns->mappings) {
        Value target = coll_nth(seq_first(cell), 1, NIL);
        if (!needs_record(ns, target))
            continue;
        write_var(AS(Var, target));
        LIST_PUSH(names, AS(Symbol, AS(Var, target)->name)->name);
    }
    image_begin_record(string_format("n %S", ns->name));
    image_put((uint64_t)names.count);
    for (int i = 0; i < names.count; i++)
        image_put_c_string(string_to_c(names.items[i]));
}

static bool write_type(Value name, Value definer, UNUSED void *data)
{
    image_begin_record(string_format("c %S", name));
    image_put_value(definer);
    return true;
}

static void load_namespace(const Namespace *ns)
{
    const Resource *resource = find_resource(namespace_resource(ns->name));
    if (resource != NULL && !resource->is_loaded)
        require_namespace(ns->name);
}

static void load_class(const char *name)
{
    const char *home = library_class_namespace(name);
    if (home != NULL && !find_resource(namespace_resource(symbol_from_c(home)))->is_loaded)
        require_namespace(symbol_from_c(home));
}

static Value build_image(void *data)
{
    char **arguments = data;
    char **path = arguments + 2;
    for (; *path != NULL && strcmp(*path, "--bundled") != 0; path++) {
        Source *source = source_new(*path, file_read_text(*path));
        source->resource = *path + strlen(LIBRARY_FOLDER);
        source->is_library = true;
        LIST_PUSH(resources, (Resource){.source = source});
    }
    library.read = read_from_string;
    library.load_namespace = load_namespace;
    library.load_class = load_class;
    on_unit_compiled = keep_unit;
    define_loader_vars();
    load_library();
    upcalls_check();

    for (int i = 0; i < resources.count; i++)
        write_resource(i);
    while (*path != NULL && *++path != NULL)
        write_bundled(*path);
    FOR_SEQ (cell, namespace_list())
        write_namespace(AS(Namespace, seq_first(cell)));
    coll_each_entry(type_definers, write_type, NULL);
    image_save(arguments[1], resources.count);
    return NIL;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: framelet-boot IMAGE SOURCE... [--bundled SOURCE...]\n", stderr);
        return 2;
    }
    runtime_start(0);
    Value outcome;
    if (try_call(CATCH_TOP, build_image, argv, &outcome))
        return EXIT_SUCCESS;
    /* So that the report shows the place in lib/ rather than look for the program's own code. */
    for (int i = 0; i < resources.count; i++)
        resources.items[i].source->is_library = false;
    report_print(outcome);
    return EXIT_FAILURE;
}
