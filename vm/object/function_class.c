/* The classes that programs see for functions.
 *
 * On the JVM each fn form has a class, and libraries read a function's name from it or use it as a
 * key. Here all closures share one class, so such a class is made when a program asks for it. */
#include "vm/object/function_class.h"

#include <stdio.h>

#include "vm/code/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/object/defined.h"
#include "vm/object/exceptions.h"
#include "vm/object/foreign.h"
#include "vm/text/symbol.h"

/* A map from the address of a function's code to its class. The class keeps that code from
 * leaving the address to another. */
static Value known_classes;

static const void *code_of(Value fn)
{
    if (is_closure(fn))
        return AS(Closure, fn)->function;
    if (has_class(fn, CLS(NativeClosure)))
        return AS(NativeClosure, fn)->native;
    return has_class(fn, CLS(Builtin)) ? AS(Builtin, fn) : NULL;
}

/* A function that no def names gets a number, as in user$main$fn__12. */
static Value class_name_of(Value fn)
{
    const char *name = function_name(fn);
    if (has_class(fn, CLS(NativeClosure)))
        name = string_to_c(string_format("%S/fn", string_from_utf8(name, strcspn(name, ":"))));
    const char *slash = strchr(name, '/');
    bool is_defined =
        slash == NULL || (strchr(slash + 2, '/') == NULL && strcmp(slash, "/fn") != 0);
    Value munged = function_class_name(name);
    return is_defined ? munged : string_format("%S__%ld", munged, next_unique_id());
}

typedef struct FunctionClass {
    Class base;
    Class *supers[2];
    const void *code;
} FunctionClass;

static Class *function_class_new(Value fn)
{
    FunctionClass *made = NEW(FunctionClass);
    made->supers[0] = class_of(fn);
    made->code = code_of(fn);
    made->base = (Class){.header = {CLS(Class)},
                         .ops = ops_of(fn),
                         .name = string_to_c(class_name_of(fn)),
                         .supers = made->supers};
    return &made->base;
}

Class *visible_class_of(Value v)
{
    if (has_class(v, CLS(UnhashedMap)) || has_class(v, CLS(UnhashedSet)))
        return class_ancestors(class_of(v))[1];
    if (is_foreign(v) && type_of_instance(v)->twin != NULL)
        return type_of_instance(v)->twin;
    const void *code = code_of(v);
    if (code == NULL)
        return class_of(v);
    Value key = fixnum((int64_t)(intptr_t)code);
    Value known = __atomic_load_n(&known_classes, __ATOMIC_ACQUIRE);
    while (!coll_contains(known, key)) {
        Value added = coll_assoc(known, key, (Value)function_class_new(v));
        if (__atomic_compare_exchange_n(&known_classes, &known, added, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            known = added;
    }
    return AS(Class, coll_get(known, key, NIL));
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
