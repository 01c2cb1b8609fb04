/* The kinds of namespaces and vars, and of the functions that dispatch through them.
 *
 * A var of the library is only a name. One of the program's brings its value, which it gets only if
 * it has none of this process's own making: opening a file never undoes the work of a live program.
 */
#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "debug/store/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/layouts.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

/* From each var that a file has given a value, to its version just after. */
static Value installed;

/* Namespaces */

bool is_library_namespace(Value name)
{
    return builtins_exist_in(symbol_c_name(name)) || library_has_namespace(name);
}

/* Files of version 1 name the vars of the bundled libraries too. */
bool load_for_file(Value name)
{
    bool is_bundled = is_bundled_namespace(name);
    if (is_bundled)
        require_namespace(name);
    return is_bundled || is_library_namespace(name);
}

bool is_private_function(Var *var)
{
    Var *named = var->flags & VAR_IS_LINK ? var->twin : var;
    return (named->flags & VAR_PRIVATE) && (named->flags & VAR_LINKED) &&
           is_closure(var_root(var)) && !has_prefix(symbol_c_name(var->ns->name), "framelet.");
}

static bool add_if_data(UNUSED Value name, Value target, void *rows)
{
    const Var *var = is_var(target) ? AS(Var, target) : NULL;
    if (var == NULL || var->ns == NULL || var->root == NONE)
        return true;
    bool is_plain_function = is_closure(var->root);
    if (!is_plain_function && !is_library_namespace(var->ns->name))
        *(Value *)rows =
            vector_conj(*(Value *)rows, VECTOR_OF(target, var_get_or_nil(AS(Var, target))));
    return true;
}

DEBUG_INTERNAL(program_data_vars, "program-data-vars", 0, 0, "([])",
               "Gives [var value] for each of the program's vars that holds no function.")
{
    Value rows = vector_empty();
    FOR_SEQ (cell, namespace_list())
        if (!is_library_namespace(AS(Namespace, seq_first(cell))->name))
            coll_each_entry(AS(Namespace, seq_first(cell))->mappings, add_if_data, &rows);
    return rows;
}

DEBUG_INTERNAL(rt_is_library_namespace, "library-namespace?", 1, 1, "([ns])",
               "Whether this namespace is built into framelet.")
{
    const Namespace *ns = expect(args[0], CLS(Namespace));
    return boolean(is_library_namespace(ns->name));
}

static Namespace *take_namespace_name(Parts *parts)
{
    Value name = symbol_new(NIL, take_of(parts, CLS(String)));
    if (library_has_namespace(name) && namespace_ensure(name) != namespace_core())
        require_namespace(name);
    bool is_new = namespace_find(name) == NULL;
    Namespace *ns = namespace_ensure(name);
    if (is_new && !is_library_namespace(name))
        namespace_refer_core(ns, NIL);
    return ns;
}

KIND(namespace, "namespace")
{
    return (Value)take_namespace_name(parts);
}

static const Kind *describe_namespace(Encoder *encoder, Value v)
{
    add_part(encoder, to_str(AS(Namespace, v)->name));
    return &namespace_kind;
}

DESCRIBER(Namespace, describe_namespace);

DEBUG_INTERNAL(own_mappings, "own-mappings", 1, 1, "([ns])",
               "Like ns-map, without what every namespace sees of clojure.core and java.lang.")
{
    const Namespace *ns = expect(args[0], CLS(Namespace));
    return ns->mappings;
}

DEBUG_INTERNAL(map_name, "map-name!", 3, 3, "([ns sym target])",
               "Makes sym mean a var or a class in ns, in place of what it meant, with no warning.")
{
    Namespace *ns = expect(args[0], CLS(Namespace));
    namespace_unmap(ns, args[1]);
    namespace_refer(ns, args[1], is_class(args[2]) ? args[2] : (Value)expect(args[2], CLS(Var)));
    return NIL;
}

/* Vars */

DEBUG_INTERNAL(
    loaded_root, "loaded-root", 1, 1, "([var])",
    "The root of var; nil if it has none, or is of the library and has not been used yet.")
{
    const Var *var = expect(args[0], CLS(Var));
    return var->root == NONE ? NIL : var->root;
}

static Value take_var_name(Parts *parts)
{
    return symbol_new(NIL, take_of(parts, CLS(String)));
}

KIND(library_var, "library-var")
{
    Namespace *ns = AS(Namespace, take_of(parts, CLS(Namespace)));
    Value name = take_var_name(parts);
    Var *var = load_for_file(ns->name) ? namespace_own_var(ns, name) : NULL;
    if (var == NULL) {
        var = var_new(ns, name);
        var_set_root(var, placeholder_new(string_format("var %S/%S", ns->name, name)));
    }
    return (Value)var;
}

static void install_var(Value shell, Parts *contents)
{
    Var *var = AS(Var, shell);
    if (var->root != NONE && coll_get(installed, shell, NIL) != fixnum(var->version))
        return;
    Value meta = take_meta(contents);
    var_set_meta(var, is_plain_map(meta) ? meta : NIL);
    var_set_flag(var, VAR_DYNAMIC, take_flag(contents));
    var_set_root(var, contents->left > 0 ? take(contents) : NONE);
    installed = coll_assoc(installed, shell, fixnum(var->version));
}

static void fill_var(Value shell, Parts *contents)
{
    Parts checked = *contents;
    take_meta(&checked);
    take_flag(&checked);
    defer(contents, install_var, shell);
}

/* Where the name is taken, the file's code gets a var that no namespace knows of. */
SHELL_KIND(var, "var")
{
    Namespace *ns = AS(Namespace, take_optional(parts, CLS(Namespace)));
    Value name = take_absent(parts) ? NIL : take_var_name(parts);
    if (ns == NULL || name == NIL)
        return (Value)var_new(NULL, name);
    if (is_library_namespace(ns->name))
        return (Value)var_new(ns, name);
    if (namespace_own_var(ns, name) == NULL) {
        if (coll_get(ns->mappings, name, NIL) != NIL)
            return (Value)var_new(ns, name);
        /* Else it would warn of replacing a name of clojure.core. */
        namespace_unmap(ns, name);
    }
    return (Value)namespace_intern(ns, name);
}

static const Kind *describe_var(Encoder *encoder, Value v)
{
    Var *var = AS(Var, v);
    add_part(encoder, (Value)var->ns);
    add_part(encoder, var->name != NIL ? AS(Symbol, var->name)->name : NIL);
    if (var->ns != NULL && is_library_namespace(var->ns->name) && !is_private_function(var))
        return &library_var_kind;
    begin_contents(encoder);
    add_part(encoder, var_meta(var));
    add_part(encoder, boolean(var->flags & VAR_DYNAMIC));
    Value root = var_root(var);
    if (root != NONE)
        add_data(encoder, v, root);
    return &var_kind;
}

DESCRIBER(Var, describe_var);

KIND(library_value, "library-value")
{
    Var *var = AS(Var, take_of(parts, CLS(Var)));
    Value root = var_root(var);
    return root != NONE ? root : placeholder_new(to_str((Value)var));
}

const Kind *describe_library_value(Encoder *encoder, Var *var)
{
    add_part(encoder, (Value)var);
    return &library_value_kind;
}

/* Protocol functions and multimethods */

KIND(protocol_fn, "protocol-fn")
{
    Value var = take_of(parts, CLS(Var)), name = take_of(parts, CLS(Symbol));
    Value fn = call2(UPCALL_BUILTIN(rt_protocol_fn), var, name);
    AS(ProtocolFn, fn)->meta = take_meta(parts);
    return fn;
}

static const Kind *describe_protocol_fn(Encoder *encoder, Value v)
{
    add_part(encoder, (Value)AS(ProtocolFn, v)->protocol_var);
    add_part(encoder, AS(ProtocolFn, v)->name);
    add_part(encoder, AS(ProtocolFn, v)->meta);
    return &protocol_fn_kind;
}

DESCRIBER(ProtocolFn, describe_protocol_fn);

static void fill_multimethod(Value shell, Parts *contents)
{
    MultiFn *multi = AS(MultiFn, shell);
    multi->dispatch_fn = take(contents);
    multi->default_value = take(contents);
    multi->hierarchy_ref = take(contents);
    Tables *tables = NEW(Tables);
    tables->methods = take_meta(contents);
    tables->preferences = take_meta(contents);
    multi->tables = tables;
}

SHELL_KIND(multimethod, "multimethod")
{
    Value args[] = {take_of(parts, CLS(String)), KEYWORD("default"), NIL,
                    (Value)var_new(NULL, NIL)};
    return construct(CLS(MultiFn), args, COUNT_OF(args));
}

static Var *library_var_holding(Value v, Value name)
{
    Value namespaces = namespace_list();
    for (int64_t i = 0; i < coll_count(namespaces); i++) {
        const Namespace *ns = AS(Namespace, vector_at(namespaces, i));
        Value var = coll_get(ns->mappings, symbol_new(NIL, name), NIL);
        if (is_var(var) && AS(Var, var)->root == v && AS(Var, var)->image_entry != NULL)
            return AS(Var, var);
    }
    return NULL;
}

static const Kind *describe_multimethod(Encoder *encoder, Value v)
{
    const MultiFn *multi = AS(MultiFn, v);
    const Tables *tables = __atomic_load_n(&multi->tables, __ATOMIC_ACQUIRE);
    Var *var = library_var_holding(v, to_str(multi->name));
    if (var != NULL)
        return describe_library_value(encoder, var);
    add_part(encoder, to_str(multi->name));
    begin_contents(encoder);
    add_part(encoder, multi->dispatch_fn);
    add_part(encoder, multi->default_value);
    add_part(encoder, multi->hierarchy_ref);
    add_part(encoder, tables->methods);
    add_part(encoder, tables->preferences);
    return &multimethod_kind;
}

DESCRIBER(MultiFn, describe_multimethod);
