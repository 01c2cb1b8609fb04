/* Locals: the forms that bind them, finding one by name, and showing them to macros. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

CLASS(Compiler_LocalBinding, "clojure.lang.Compiler$LocalBinding", "");

METHOD(Compiler_LocalBinding, sym, 0, 0)
{
    return AS(Binding, args[0])->name;
}

METHOD(Compiler_LocalBinding, tag, 0, 0)
{
    return coll_get(meta_of(AS(Binding, args[0])->name), KEYWORD("tag"), NIL);
}

HOST_INTERNAL(rt_local_binding, "local-binding", 1, 1, "([name])",
              "Gives what &env would hold for a local of this name.")
{
    return (Value)binding_new(&(Env){.unit = NEW(Unit)}, args[0]);
}

HOST_INTERNAL(rt_local_constructs, "local-constructs", 1, 1, "([local])",
              "Gives the class of which a local of &env is bound to a new instance, or nil.")
{
    const Node *init = ((Binding *)expect(args[0], CLS(Compiler_LocalBinding)))->init;
    bool constructs = init != NULL && has_class(init->value, CLS(MemberSite)) &&
                      AS(MemberSite, init->value)->kind == MEMBER_CONSTRUCTOR;
    return constructs ? (Value)AS(MemberSite, init->value)->owner : NIL;
}

Binding *binding_new(Env *env, Value name)
{
    if (!is_symbol(name))
        REJECT_ARGUMENT(*env, "Bad binding form, expected symbol, got: %V", name);
    if (AS(Symbol, name)->ns != NIL)
        REJECT(env_at(*env, name), "Can't let qualified name: %S", name);
    Binding *binding = NEW_OBJECT(Binding, CLS(Compiler_LocalBinding));
    binding->name = name;
    binding->field = NO_FIELD;
    binding->coercion = NO_COERCION;
    binding->outer = env->locals;
    env->locals = binding;
    return binding;
}

Binding *bind_local(Env *env, Node *parent, Value name, Node *init)
{
    Node *node = node_new(*env, NODE_BINDING, name);
    node->binding = binding_new(env, name);
    node->binding->init = init;
    if (init != NULL)
        node_add(node, init);
    node_add(parent, node);
    return node->binding;
}

Binding *find_local(const Env *env, Value symbol)
{
    if (AS(Symbol, symbol)->ns != NIL)
        return NULL;
    Binding *binding = env->locals;
    while (binding != NULL && !symbol_equals(binding->name, symbol))
        binding = binding->outer;
    return binding;
}

static Value map_at(Binding *binding)
{
    if (binding == NULL)
        return NIL;
    check_c_stack();
    if (binding->env_map == NIL) {
        /* Dissociated first, so that the key is the inner symbol, with its own hints. */
        Value outer = coll_dissoc(map_at(binding->outer), binding->name);
        binding->env_map = coll_assoc(outer, binding->name, (Value)binding);
    }
    return binding->env_map;
}

Value env_to_map(const Env *env)
{
    return map_at(env->locals);
}

static ValueList binding_pairs(Env env, Form form)
{
    if (form.count == 0 || !has_trait(form.args[0], TRAIT_VECTOR))
        REJECT_ARGUMENT(env, "Bad binding form, expected vector");
    ValueList pairs = items_of(form.args[0]);
    if (pairs.count % 2 != 0)
        REJECT_ARGUMENT(env, "Bad binding form, expected matched symbol expression pairs");
    /* The emitter would refuse them too, but only after a search of them all for each name. */
    if (pairs.count / 2 > MAX_REGISTERS)
        REJECT_ARGUMENT(env, "Function too large: it binds more than %d locals", MAX_REGISTERS);
    return pairs;
}

static bool is_hinted_as_functional(Value name)
{
    Value tag = coll_get(meta_of(name), KEYWORD("tag"), NIL);
    const Class *cls = is_symbol(tag) ? find_class(tag) : NULL;
    return cls != NULL && has_prefix(cls->name, "java.util.function.");
}

/* As on the JVM, a fn's class is named for the local that it is bound to, and a fn becomes an
 * instance of a functional interface that the local is hinted with. */
static Node *analyze_init(Env env, Value name, Value form)
{
    if (!is_symbol(name) || env.unit->is_library)
        return analyze_operand(env, form);
    if (is_hinted_as_functional(name))
        return analyze_operand(env, LIST_FORM(UPCALL_SYMBOL(functional_adapt),
                                              coll_get(meta_of(name), KEYWORD("tag"), NIL), form));
    Node *init = analyze_operand(env, form);
    if (init->op == NODE_FN && init->binding == NULL && !AS(Symbol, name)->is_generated)
        init->fn->local_name = name;
    return init;
}

static void bind_in_turn(Env *env, Form form)
{
    ValueList pairs = binding_pairs(*env, form);
    for (int i = 0; i < pairs.count; i += 2)
        bind_local(env, form.node, pairs.items[i],
                   analyze_init(*env, pairs.items[i], pairs.items[i + 1]));
}

/* (let* [name init ...] body...) */
Node *analyze_let(Env env, Form form)
{
    form.node->op = NODE_LET;
    bind_in_turn(&env, form);
    node_add(form.node, analyze_body(env, form.args + 1, form.count - 1));
    return form.node;
}

/* (loop* [name init ...] body...) */
Node *analyze_loop(Env env, Form form)
{
    form.node->op = NODE_LOOP;
    bind_in_turn(&env, form);
    env.loop = form.node;
    env.is_tail = true;
    env.is_in_try = env.is_def_init = false;
    node_add(form.node, analyze_body(env, form.args + 1, form.count - 1));
    return form.node;
}

/* (letfn* [name fn ...] body...) */
Node *analyze_letfn(Env env, Form form)
{
    form.node->op = NODE_LETFN;
    ValueList pairs = binding_pairs(env, form);
    for (int i = 0; i < pairs.count; i += 2)
        bind_local(&env, form.node, pairs.items[i], NULL);
    for (int i = 0; i < pairs.count; i += 2)
        node_add(node_child(form.node, i / 2), analyze_operand(env, pairs.items[i + 1]));
    node_add(form.node, analyze_body(env, form.args + 1, form.count - 1));
    return form.node;
}

int recur_arity(const Node *loop, int *first)
{
    /* While its body is being analyzed, a loop's children are just its bindings. */
    *first = loop->is_method ? 1 : 0;
    return loop->children.count - *first;
}

void check_recur(Env env, int count)
{
    if (env.loop == NULL || !env.is_tail)
        syntax_error(env.span, CLS(UnsupportedOperationException),
                     "Can only recur from tail position");
    if (env.is_in_try)
        syntax_error(env.span, CLS(UnsupportedOperationException), "Cannot recur across try");
    int first, expected = recur_arity(env.loop, &first);
    if (count != expected)
        REJECT_ARGUMENT(env, "Mismatched argument count to recur, expected: %d args, got: %d",
                        expected, count);
}

/* (recur value...) */
Node *analyze_recur(Env env, Form form)
{
    check_recur(env, form.count);
    form.node->op = NODE_RECUR;
    analyze_operands(env, form.node, form.args, form.count);
    return form.node;
}
