/* What a symbol means: a local, a var, a class or a member of one. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/imports.h"
#include "compiler/loader/library.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/core/namespaces.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

static Value qualifier_of(Value symbol)
{
    return symbol_new(NIL, AS(Symbol, symbol)->ns);
}

static bool is_class_name(Value symbol)
{
    const String *name = AS(String, AS(Symbol, symbol)->name);
    for (int i = 1; i < name->length - 1; i++) {
        if (name->units[i] == '.')
            return true;
    }
    return name->length > 0 && name->units[0] == '[';
}

static Value resolve_unqualified(Namespace *ns, Value symbol)
{
    Class *cls = is_class_name(symbol) ? class_find(symbol_c_name(symbol)) : NULL;
    if (cls != NULL)
        return (Value)cls;
    Value target = namespace_lookup(ns, symbol);
    /* These two must work in a namespace that refers to nothing. */
    if (target == NIL && (is_symbol_named(symbol, "ns") || is_symbol_named(symbol, "in-ns")))
        return (Value)namespace_own_var(namespace_core(), symbol);
    return target;
}

static Class *class_in(Namespace *ns, Value symbol)
{
    Value target = resolve_unqualified(ns, symbol);
    return is_class(target) ? AS(Class, target) : NULL;
}

/* String/2 or long/1 */
static int dimensions_of(Value symbol)
{
    const String *name = AS(String, AS(Symbol, symbol)->name);
    bool is_digit = name->length == 1 && name->units[0] >= '1' && name->units[0] <= '9';
    return AS(Symbol, symbol)->ns != NIL && is_digit ? name->units[0] - '0' : 0;
}

static Class *array_class_in(Namespace *ns, Value symbol)
{
    if (dimensions_of(symbol) == 0)
        return NULL;
    Class *cls = primitive_class_named(string_to_c(AS(Symbol, symbol)->ns));
    if (cls == NULL)
        cls = class_in(ns, qualifier_of(symbol));
    for (int dimensions = dimensions_of(symbol); cls != NULL && dimensions > 0; dimensions--)
        cls = array_class_of(cls);
    return cls;
}

static Var *qualified_var(Namespace *ns, Value symbol)
{
    Namespace *home = namespace_for(ns, qualifier_of(symbol));
    return home == NULL ? NULL : namespace_own_var(home, symbol_new(NIL, AS(Symbol, symbol)->name));
}

Value resolve_symbol(Namespace *ns, Value symbol)
{
    if (AS(Symbol, symbol)->ns == NIL)
        return resolve_unqualified(ns, symbol);
    Var *var = qualified_var(ns, symbol);
    return var != NULL ? (Value)var : (Value)array_class_in(ns, symbol);
}

/* The metadata of a namespace may hold aliases that are required only at their first use, so that
 * the program is free to give those names other meanings. */
static void require_default_alias(Namespace *ns, Value alias)
{
    Value aliases = coll_get(meta_of((Value)ns), KEYWORD("framelet/default-aliases"), NIL);
    Value name = coll_get(aliases, alias, NIL);
    if (name != NIL)
        call1(UPCALL(core_require), VECTOR_OF(name, KEYWORD("as"), alias));
}

/* Code may name a built-in namespace without requiring it. */
static Value resolve_in_code(Value symbol)
{
    Namespace *ns = namespace_current();
    if (AS(Symbol, symbol)->ns != NIL && namespace_for(ns, qualifier_of(symbol)) == NULL) {
        require_default_alias(ns, qualifier_of(symbol));
        load_if_built_in(qualifier_of(symbol));
    }
    return resolve_symbol(ns, symbol);
}

Var *find_var(Value symbol)
{
    Value target = resolve_in_code(symbol);
    return is_var(target) ? AS(Var, target) : NULL;
}

Value expand_spare_name(const Env *env, Value symbol)
{
    if (env->unit->spare_names == NIL || resolve_in_code(symbol) != NIL)
        return symbol;
    return coll_get(env->unit->spare_names, symbol, symbol);
}

Class *find_class(Value symbol)
{
    Value target = resolve_symbol(namespace_current(), symbol);
    if (target != NIL || AS(Symbol, symbol)->ns != NIL)
        return is_class(target) ? AS(Class, target) : NULL;
    if (is_class_name(symbol))
        return class_stand_in(symbol_c_name(symbol));
    /* A Java class that is in no package needs no import. */
    Class *cls = class_find(symbol_c_name(symbol));
    return cls != NULL && is_foreign_class(cls) ? cls : NULL;
}

Class *require_class(Env env, Value form)
{
    if (is_class(form))
        return AS(Class, form);
    Class *cls = is_symbol(form) ? find_class(form) : NULL;
    if (cls == NULL)
        unknown_name_error(env_at(env, form).span, form, NIL, CLS(IllegalArgumentException),
                           string_format("Unable to resolve classname: %V", form));
    return cls;
}

Value qualified_member(Value symbol)
{
    Namespace *ns = namespace_current();
    if (AS(Symbol, symbol)->ns == NIL || namespace_for(ns, qualifier_of(symbol)) != NULL)
        return NONE;
    Class *cls = find_class(qualifier_of(symbol));
    if (cls == NULL)
        return NONE;
    const char *name = symbol_c_name(symbol);
    if (name[0] == '.')
        return member_site_new(MEMBER_METHOD, cls, heap_strdup(name + 1));
    return member_site_new(strcmp(name, "new") == 0 ? MEMBER_CONSTRUCTOR : MEMBER_STATIC, cls,
                           name);
}

void check_public(Env env, const Var *var)
{
    if ((var->flags & VAR_PRIVATE) && var->ns != namespace_current())
        syntax_error(env.span, CLS(IllegalStateException), "var: %S/%S is not public",
                     var->ns->name, var->name);
}

static Node *analyze_var(Env env, Value symbol, Var *var)
{
    if (AS(Symbol, symbol)->ns != NIL)
        check_public(env, var);
    if (var->flags & VAR_MACRO)
        REJECT(env, "Can't take value of a macro: %S", (Value)var);
    if (var->flags & VAR_WANTS_FRAMES)
        env.unit->is_instrumented = true;
    Value constant = constant_of(var);
    Node *node = node_new(env, constant != NONE ? NODE_CONST : NODE_VAR, symbol);
    node->value = constant != NONE ? constant : (Value)var;
    return node;
}

static bool has_static_member(const MemberSite *site, MemberKind kind)
{
    return member_find(site->owner, kind, site->name, -1) != NONE;
}

static bool names_static_method(const MemberSite *site)
{
    if (!has_static_member(site, MEMBER_STATIC_FIELD) && !has_static_member(site, MEMBER_STATIC))
        members_complete(site->owner);
    if (has_static_member(site, MEMBER_STATIC_FIELD))
        return false;
    return has_static_member(site, MEMBER_STATIC) ||
           (foreign_runtime != NULL &&
            !foreign_runtime->declares(site->owner, MEMBER_STATIC_FIELD, site->name) &&
            foreign_runtime->declares(site->owner, MEMBER_STATIC, site->name));
}

/* Only a JDK can tell that a method does not exist. */
static bool is_known_to_be_absent(const MemberSite *site)
{
    members_complete(site->owner);
    return jdk_is_at_hand() && is_known_to_java(site->owner) &&
           member_find(site->owner, MEMBER_METHOD, site->name, -1) == NONE &&
           member_find(CLS(Object), MEMBER_METHOD, site->name, -1) == NONE &&
           !foreign_runtime->declares(site->owner, MEMBER_METHOD, site->name);
}

/* Class/name outside call position: a static field's value, or a method as a function. A member
 * that framelet lacks fails only if the code runs, so that the rest of a library still loads. */
static Node *analyze_member_value(Env env, Value symbol, MemberSite *site)
{
    if (site->kind == MEMBER_METHOD && is_known_to_be_absent(site))
        THROW(IllegalArgumentException, "No method %s in class %s", site->name, site->owner->name);
    Node *node = node_new(env, NODE_CONST, symbol);
    node->value = (Value)site;
    if (site->kind == MEMBER_STATIC && !names_static_method(site)) {
        site->kind = MEMBER_STATIC_FIELD;
        node->op = NODE_HOST_CALL;
    }
    return node;
}

static _Noreturn void reject_unknown(Env env, Value symbol)
{
    Class *cls = CLS(RuntimeException);
    Value message;
    if (AS(Symbol, symbol)->ns == NIL && is_class_name(symbol)) {
        cls = CLS(ClassNotFoundException);
        message = to_str(symbol);
    } else if (AS(Symbol, symbol)->ns == NIL) {
        message = string_format("Unable to resolve symbol: %S in this context", symbol);
    } else if (namespace_for(namespace_current(), qualifier_of(symbol)) == NULL) {
        message = string_format("No such namespace: %S", qualifier_of(symbol));
    } else {
        message = string_format("No such var: %S", symbol);
    }
    unknown_name_error(env.span, symbol, env_to_map(&env), cls, message);
}

Node *analyze_symbol(Env env, Value symbol)
{
    Binding *local = find_local(&env, symbol);
    if (local != NULL) {
        Node *node = node_new(env, NODE_LOCAL, symbol);
        node->binding = local;
        return node;
    }
    Value target = resolve_in_code(expand_spare_name(&env, symbol));
    if (is_var(target))
        return analyze_var(env, symbol, AS(Var, target));
    if (target == NIL)
        target = (Value)find_class(symbol);
    if (target != NIL)
        return const_new(env, target);
    Value member = qualified_member(symbol);
    if (member == NONE)
        reject_unknown(env, symbol);
    Value inlined = inline_method_value(env, symbol);
    if (inlined != symbol)
        return analyze(env, inlined);
    return analyze_member_value(env, symbol, AS(MemberSite, member));
}

BUILTIN(core_ns_resolve, "ns-resolve", 2, 3, "([ns sym] [ns env sym])",
        "Gives the var or class that sym names in ns, or nil. A symbol that is a key of env counts "
        "as a local, and gives nil.")
{
    Value symbol = (Value)expect(args[argc - 1], CLS(Symbol));
    Namespace *ns = the_namespace(args[0]);
    if (AS(Symbol, symbol)->ns != NIL)
        namespace_find_standard(qualifier_of(symbol));
    if (argc == 3 && coll_contains(args[1], symbol))
        return NIL;
    Value target = resolve_symbol(ns, symbol);
    if (target == NIL && dimensions_of(symbol) > 0 &&
        namespace_for(ns, qualifier_of(symbol)) == NULL)
        THROW(ClassNotFoundException, "Unable to resolve component classname: %S",
              qualifier_of(symbol));
    return target;
}

Class *primitive_hint_class(Value tag)
{
    char *name = heap_strdup(symbol_c_name(tag));
    Class *cls = primitive_class_named(name);
    size_t length = strlen(name);
    if (cls != NULL || length == 0 || name[length - 1] != 's')
        return cls;
    name[length - 1] = '\0';
    cls = strcmp(name, "object") == 0 ? CLS(Object) : primitive_class_named(name);
    return cls != NULL && strcmp(name, "void") != 0 ? array_class_of(cls) : NULL;
}

INTERNAL(rt_primitive_hint_class, "primitive-hint-class", 1, 1, "([tag])",
         "Gives the class that a hint such as long, bytes or objects stands for, or nil.")
{
    return (Value)primitive_hint_class((Value)expect(args[0], CLS(Symbol)));
}
