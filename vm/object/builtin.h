/* Builtins: functions and host members written in C, each declared once, where it is defined.
 *
 * The linker gathers the declarations; vars, `doc`, arity checks and member look-up all read them.
 * A body sees `Value *args` and `int argc`, whose range has been checked. It owns its arguments
 * (call.h), and args[-1] is the function itself. */
#ifndef FRAMELET_VM_OBJECT_BUILTIN_H
#define FRAMELET_VM_OBJECT_BUILTIN_H

#include "vm/object/class.h"
#include "vm/text/symbol.h"

#define VARIADIC 0x7ffffff0

typedef Value (*BuiltinCode)(Value *args, int argc);

typedef enum BuiltinKind {
    BUILTIN_VAR,
    BUILTIN_FOLDING_VAR,
    BUILTIN_NATIVE,
    BUILTIN_METHOD,
    BUILTIN_STATIC_METHOD,
    BUILTIN_STATIC_FIELD,
    BUILTIN_CONSTRUCTOR,
} BuiltinKind;

/* A builtin is itself a callable value. */
typedef struct Builtin {
    Object header;
    BuiltinCode code;
    int min_args, max_args;
    BuiltinKind kind;
    const char *name;
    const char *ns; /* of a var */
    Class *owner;   /* of a member */
    const char *arglists, *doc;
} Builtin;

#define BUILTIN_ROW(id, min, max, ...)                                                          \
    static Value id##_code(Value *args, int argc);                                              \
    extern Class class_Builtin;                                                                 \
    static const Builtin id __attribute__((used, section("framelet_builtins"), aligned(8))) = { \
        {&class_Builtin}, id##_code, (min), (max), __VA_ARGS__};                                \
    static Value id##_code(UNUSED Value *args, UNUSED int argc)

#define BUILTIN_IN(ns_name, id, var_name, min, max, lists, text)                        \
    BUILTIN_ROW(id, min, max, .kind = BUILTIN_VAR, .name = (var_name), .ns = (ns_name), \
                .arglists = (lists), .doc = (text))

/* A public function of clojure.core:
 *   BUILTIN(core_name, "name", 1, 1, "([x])", "Gives the text of ...") { return ...; } */
#define BUILTIN(id, name, min, max, arglists, doc) \
    BUILTIN_IN("clojure.core", id, name, min, max, arglists, doc)

/* A function that lib/ needs from C. There is a namespace of these for each layer, and a layer of
 * lib/ names only its own and those below. So a function goes in that of its lowest caller. */
#define INTERNAL(...) BUILTIN_IN("framelet.rt", __VA_ARGS__)
#define HOST_INTERNAL(...) BUILTIN_IN("framelet.rt.host", __VA_ARGS__)
#define COMPILER_INTERNAL(...) BUILTIN_IN("framelet.rt.compiler", __VA_ARGS__)
#define DEBUG_INTERNAL(...) BUILTIN_IN("framelet.rt.debug", __VA_ARGS__)
#define RECORD_INTERNAL(...) BUILTIN_IN("framelet.rt.record", __VA_ARGS__)

/* A variadic core function for which (f a b c d) is (f (f a b) c d). `apply` feeds it a long seq
 * in batches of an even size, and so streams. */
#define FOLDING_BUILTIN(id, var_name, min, lists, text)                             \
    BUILTIN_ROW(id, min, VARIADIC, .kind = BUILTIN_FOLDING_VAR, .name = (var_name), \
                .ns = "clojure.core", .arglists = (lists), .doc = (text))

/* The code of a closure or lazy step made in C. Saved contexts refer to it by its name, which is
 * therefore unique and permanent, like "clojure.core/comp:2". */
#define NATIVE(id, stable_name, min, max) \
    BUILTIN_ROW(id, min, max, .kind = BUILTIN_NATIVE, .name = (stable_name))

#define MEMBER_ROW(id, cls, member_kind, member_name, min, max) \
    extern Class class_##cls;                                   \
    BUILTIN_ROW(id, min, max, .kind = (member_kind), .name = (member_name), .owner = &class_##cls)

/* Host members. min and max count Java's parameters; one body serves all overloads of a name.
 * In a METHOD the receiver is args[0], and argc counts it. A method declared on an interface or
 * superclass serves each class below that has none of its own. A public field is a METHOD with no
 * parameters. */
#define METHOD(cls, name, min, max) \
    MEMBER_ROW(method_##cls##_##name, cls, BUILTIN_METHOD, #name, (min) + 1, (max) + 1)
#define STATIC_METHOD(cls, name, min, max) \
    MEMBER_ROW(static_##cls##_##name, cls, BUILTIN_STATIC_METHOD, #name, min, max)
#define STATIC_FIELD(cls, name) \
    MEMBER_ROW(field_##cls##_##name, cls, BUILTIN_STATIC_FIELD, #name, 0, 0)
#define CONSTRUCTOR(cls, min, max) MEMBER_ROW(new_##cls, cls, BUILTIN_CONSTRUCTOR, "new", min, max)

/* A closure made in C. All its state is in its captures. */
typedef struct NativeClosure {
    Object header;
    const Builtin *native;
    Value meta;
    int64_t capture_count;
    Value captures[];
} NativeClosure;

Value native_closure_new(const Builtin *native, int capture_count, const Value *captures);

/* In the body of a NATIVE: the captures of the closure being called. */
static inline Value *native_captures(const Value *args)
{
    return AS(NativeClosure, args[-1])->captures;
}

/* The whole table. */
const Builtin *builtins_begin(void);
const Builtin *builtins_end(void);
/* The builtin var ns/name, or with ns NULL the NATIVE of that name; NULL if there is none. */
const Builtin *builtin_find(const char *ns, const char *name);

bool builtins_exist_in(const char *ns);

#endif
