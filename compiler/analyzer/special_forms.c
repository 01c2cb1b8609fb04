/* The table of special forms, and the small ones among them. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/loader/eval.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/object/builtin.h"
#include "vm/object/exceptions.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

static void check_count(Env env, Form form, int min, int max)
{
    if (form.count < min || form.count > max)
        REJECT(env, "Too %s arguments to %S", form.count < min ? "few" : "many",
               seq_first(form.whole));
}

/* (do form...) */
static Node *analyze_do(Env env, Form form)
{
    return analyze_body(env, form.args, form.count);
}

/* (framelet.rt/with-frames* form...) */
static Node *analyze_with_frames(Env env, Form form)
{
    env.unit->is_instrumented = true;
    return analyze_do(env, form);
}

/* (if test then else?) */
static Node *analyze_if(Env env, Form form)
{
    check_count(env, form, 2, 3);
    form.node->op = NODE_IF;
    node_add(form.node, analyze_operand(env, form.args[0]));
    node_add(form.node, analyze(env, form.args[1]));
    node_add(form.node, analyze_body(env, form.args + 2, form.count - 2));
    return form.node;
}

/* (case* subject 0 0 default {0 [constant branch], 1 ...} :sparse :hash-equiv nil)
 * The parts that mean nothing here give it the JVM's shape, which libraries that walk code expect.
 * Neighbours with the very same branch share it. */
static Node *analyze_case(Env env, Form form)
{
    check_count(env, form, 7, 8);
    form.node->op = NODE_CASE;
    form.node->value = map_empty();
    node_add(form.node, analyze_operand(env, form.args[0]));
    Value table = form.args[4], branch = NONE;
    for (int64_t i = 0; i < coll_count(table); i++) {
        Value clause = coll_get(table, fixnum(i), NIL);
        if (!has_trait(clause, TRAIT_VECTOR) || coll_count(clause) != 2)
            REJECT_ARGUMENT(env, "case* needs a map from 0, 1, 2... to [constant branch]");
        if (coll_nth(clause, 1, NONE) != branch) {
            branch = coll_nth(clause, 1, NONE);
            node_add(form.node, analyze(env, branch));
        }
        form.node->value = coll_assoc(form.node->value, coll_nth(clause, 0, NONE),
                                      fixnum(form.node->children.count - 2));
    }
    node_add(form.node, analyze(env, form.args[3]));
    return form.node;
}

/* (quote form) */
static Node *analyze_quote(Env env, Form form)
{
    if (form.count != 1) {
        Value message = string_format("Wrong number of args (%d) passed to quote", form.count);
        Value cause = exception_new(CLS(ExceptionInfo), message, NIL);
        AS(Exception, cause)->data = MAP_OF(KEYWORD("form"), form.whole);
        throw_syntax_error(env.span, cause);
    }
    return const_new(env, form.args[0]);
}

/* (var name) */
static Node *analyze_the_var(Env env, Form form)
{
    check_count(env, form, 1, 1);
    Var *var = is_symbol(form.args[0]) ? find_var(form.args[0]) : NULL;
    if (var == NULL)
        REJECT(env, "Unable to resolve var: %V in this context", form.args[0]);
    if (var->flags & VAR_WANTS_FRAMES)
        env.unit->is_instrumented = true;
    return const_new(env, (Value)var);
}

/* (throw exception) */
static Node *analyze_throw(Env env, Form form)
{
    check_count(env, form, 1, 1);
    form.node->op = NODE_THROW;
    analyze_operands(env, form.node, form.args, 1);
    return form.node;
}

/* (monitor-enter x) or (monitor-exit x) */
static Node *analyze_monitor(Env env, Form form)
{
    check_count(env, form, 1, 1);
    Value function = is_symbol_named(seq_first(form.whole), "monitor-enter")
                         ? UPCALL_SYMBOL(rt_monitor_enter)
                         : UPCALL_SYMBOL(rt_monitor_exit);
    return analyze(env, LIST_FORM(function, form.args[0]));
}

/* (set! place value) */
static Node *analyze_set(Env env, Form form)
{
    if (form.count != 2)
        REJECT_ARGUMENT(env, "Malformed assignment, expecting (set! target val)");
    Value place = expand(&env, form.args[0]).form;
    if (!is_symbol(place))
        return analyze_set_member(env, form, place);
    Node *target = analyze_symbol(env, place);
    if (target->op == NODE_HOST_CALL)
        return analyze_set_member(env, form, place);
    if (target->op == NODE_VAR) {
        form.node->op = NODE_SET_VAR;
        form.node->value = support_builtin(NODE_SET_VAR);
        node_add(form.node, const_new(env, target->value));
    } else if (target->op == NODE_LOCAL && target->binding->is_mutable) {
        form.node->op = NODE_SET_FIELD;
        form.node->binding = target->binding;
    } else {
        REJECT_ARGUMENT(env, "Cannot assign to non-mutable: %S", place);
    }
    analyze_operands(env, form.node, form.args + 1, 1);
    return form.node;
}

static const struct {
    const char *name;
    SpecialForm analyze; /* NULL for a word that is special only inside another form */
} special_forms[] = {
    {"def", analyze_def},
    {"if", analyze_if},
    {"do", analyze_do},
    {"let*", analyze_let},
    {"loop*", analyze_loop},
    {"letfn*", analyze_letfn},
    {"recur", analyze_recur},
    {"fn*", analyze_fn},
    {"case*", analyze_case},
    {"quote", analyze_quote},
    {"var", analyze_the_var},
    {"throw", analyze_throw},
    {"try", analyze_try},
    {"set!", analyze_set},
    {"monitor-enter", analyze_monitor},
    {"monitor-exit", analyze_monitor},
    {"new", analyze_new},
    {".", analyze_dot},
    {"deftype*", analyze_deftype},
    {"reify*", analyze_reify},
    {"framelet.rt/with-frames*", analyze_with_frames},
    {"framelet.rt/break*", analyze_break},
    {"framelet.rt/dbg*", analyze_dbg},
    {"framelet.rt/watch*", analyze_watch},
    {"framelet.rt/guard*", analyze_guard},
    {"catch", NULL},
    {"finally", NULL},
    {"&", NULL},
};

static Value index_special_forms(void)
{
    Value index = map_empty();
    for (size_t i = 0; i < COUNT_OF(special_forms); i++)
        index = coll_assoc(index, symbol_from_c(special_forms[i].name), fixnum((int64_t)i));
    return index;
}

/* A map from each special symbol to its row. */
static Value special_form_index(void)
{
    return ONCE(index_special_forms());
}

SpecialForm find_special_form(Value head)
{
    Value row = is_symbol(head) ? coll_get(special_form_index(), head, NIL) : NIL;
    return row == NIL ? NULL : special_forms[fixnum_value(row)].analyze;
}

bool is_special_form(Value symbol)
{
    return is_symbol(symbol) && coll_contains(special_form_index(), symbol);
}

BUILTIN(core_special_symbol, "special-symbol?", 1, 1, "([s])",
        "Tells whether s is a symbol that the compiler itself gives a meaning to, such as `if`.")
{
    return boolean(is_special_form(args[0]));
}

STATIC_FIELD(Compiler, specials)
{
    return special_form_index();
}
