/* The classes that programs see for functions.
 *
 * On the JVM each fn form has a class, and libraries read a function's name from it or use it as a
 * key. Here all closures share one class, so such a class is made when a program asks for it. */
#include "vm/object/function_class.h"

#include <stdio.h>

#include "vm/code/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/object/defined.h"
#include "vm/object/exceptions.h"
#include "vm/object/foreign.h"
#include "vm/object/namespace.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

/* A map from the address of a function's code to its class. The class keeps that code from
 * leaving the address to another. */
static Value known_classes;

typedef LIST_OF(Class *) ClassList;

/* Interfaces for primitives */

#define PRIMITIVE_PREFIX "clojure.lang.IFn$"
#define MOST_PRIMITIVE_PARAMETERS 4

static Class *primitive_interface_named(const char *name)
{
    const char *letters = name + strlen(PRIMITIVE_PREFIX);
    size_t count = strlen(letters);
    if (strspn(letters, "OLD") != count || strspn(letters, "O") == count ||
        count > MOST_PRIMITIVE_PARAMETERS + 1)
        return NULL;
    Class *cls =
        &type_new(TYPE_INTERFACE, name, VECTOR_OF(SYMBOL("invokePrim")), vector_empty())->base;
    cls->flags |= CLASS_PRIMITIVE_FN;
    return cls;
}

static char letter_for(Value form)
{
    Value tag = coll_get(meta_of(form), KEYWORD("tag"), NIL);
    return is_symbol_named(tag, "long") ? 'L' : is_symbol_named(tag, "double") ? 'D' : 'O';
}

static void add_primitive_interface(ClassList *supers, Value parameters)
{
    Text name = {0};
    text_add_c(&name, PRIMITIVE_PREFIX);
    FOR_SEQ (cell, parameters)
        text_add_unit(&name, letter_for(seq_first(cell)));
    text_add_unit(&name, letter_for(parameters));
    Class *cls = class_find_own(string_to_c(text_to_string(&name)));
    if (cls != NULL)
        LIST_PUSH(*supers, cls);
}

/* Classes */

/* The var that a name such as user/price stands for, or NULL. */
static Var *var_of_name(const char *name)
{
    const char *slash = strchr(name, '/');
    if (slash == NULL)
        return NULL;
    Namespace *ns = namespace_find(symbol_new(NIL, string_from_utf8(name, (size_t)(slash - name))));
    return ns != NULL ? namespace_own_var(ns, symbol_new(NIL, string_from_c(slash + 1))) : NULL;
}

/* A function that no def names gets a number, as in user$main$fn__12. */
static Value class_name_for(const char *name)
{
    Value munged = function_class_name(name);
    bool is_numbered = strchr(name, '/') != NULL && var_of_name(name) == NULL;
    return is_numbered ? string_format("%S__%ld", munged, next_unique_id()) : munged;
}

typedef struct FunctionClass {
    Class base;
    const void *code;
} FunctionClass;

static Class *function_class_new(Class *parent, const void *code, const char *name)
{
    ClassList supers = {0};
    LIST_PUSH(supers, parent);
    if (parent == CLS(Closure))
        FOR_SEQ (cell, ((const Function *)code)->primitive_arities)
            add_primitive_interface(&supers, seq_first(cell));
    LIST_PUSH(supers, NULL);
    FunctionClass *made = NEW(FunctionClass);
    made->code = code;
    made->base = (Class){.header = {CLS(Class)},
                         .ops = parent->ops,
                         .name = string_to_c(class_name_for(name)),
                         .supers = supers.items};
    return &made->base;
}

static Value key_of(const void *code)
{
    return fixnum((int64_t)(intptr_t)code);
}

static Class *class_of_code(Class *parent, const void *code, const char *name)
{
    Value key = key_of(code);
    Value known = __atomic_load_n(&known_classes, __ATOMIC_ACQUIRE);
    while (!coll_contains(known, key)) {
        Value added = coll_assoc(known, key, (Value)function_class_new(parent, code, name));
        if (__atomic_compare_exchange_n(&known_classes, &known, added, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            known = added;
    }
    return AS(Class, coll_get(known, key, NIL));
}

Class *closure_class(const Function *function)
{
    Class *known = AS(
        Class, coll_get(__atomic_load_n(&known_classes, __ATOMIC_ACQUIRE), key_of(function), NIL));
    if (known != NULL)
        return known;
    const char *name = function->name, *last_slash = strrchr(name, '/');
    if (function->local_name != NIL && last_slash != NULL)
        name = string_to_c(string_format(
            "%S/%S", string_from_utf8(name, (size_t)(last_slash - name)), function->local_name));
    return class_of_code(CLS(Closure), function, name);
}

Class *visible_class_of(Value v)
{
    if (has_class(v, CLS(UnhashedMap)) || has_class(v, CLS(UnhashedSet)))
        return class_ancestors(class_of(v))[1];
    if (is_foreign(v) && type_of_instance(v)->twin != NULL)
        return type_of_instance(v)->twin;
    if (is_closure(v))
        return closure_class(AS(Closure, v)->function);
    if (has_class(v, CLS(Builtin)))
        return class_of_code(CLS(Builtin), AS(Builtin, v), function_name(v));
    if (!has_class(v, CLS(NativeClosure)))
        return class_of(v);
    const char *name = function_name(v);
    return class_of_code(
        CLS(NativeClosure), AS(NativeClosure, v)->native,
        string_to_c(string_format("%S/fn", string_from_utf8(name, strcspn(name, ":")))));
}

Class *function_class_named(const char *name)
{
    if (has_prefix(name, PRIMITIVE_PREFIX))
        return primitive_interface_named(name);
    if (strchr(name, '$') == NULL)
        return NULL;
    Var *var = var_of_name(string_to_c(demunge_name(string_from_c(name))));
    Value root = var != NULL ? var_root(var) : NONE;
    Class *cls = root != NONE && has_trait(root, TRAIT_FN) ? visible_class_of(root) : NULL;
    return cls != NULL && strcmp(cls->name, name) == 0 ? cls : NULL;
}

bool is_function_class(Value cls)
{
    if (!is_class(cls) || AS(Class, cls)->super_names != NULL)
        return false;
    const Class *parent = AS(Class, cls)->supers[0];
    return parent == CLS(Closure) || parent == CLS(Builtin) || parent == CLS(NativeClosure);
}

void object_to_string(Value self, Text *out)
{
    char hash[sizeof "ffffffff"];
    (void)snprintf(hash, sizeof hash, "%x", (unsigned)java_hash_code(self));
    text_format(out, "%s@%s", visible_class_of(self)->name, hash);
}
