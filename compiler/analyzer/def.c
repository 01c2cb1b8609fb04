/* (def name doc? init?) */
#include "compiler/analyzer/analyzer.h"
#include "compiler/loader/eval.h"
#include "vm/collections/collection.h"
#include "vm/io/io.h"
#include "vm/numbers/number.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

static Var *intern_for_def(Env env, Value symbol)
{
    if (!is_symbol(symbol))
        REJECT(env, "First argument to def must be a Symbol");
    Namespace *ns = namespace_current();
    const Symbol *parts = AS(Symbol, symbol);
    if (parts->ns != NIL && namespace_for(ns, symbol_new(NIL, parts->ns)) != ns)
        REJECT(env, "Can't create defs outside of current ns");
    return namespace_intern(ns, symbol_new(NIL, parts->name));
}

/* The form's metadata has its place, unless a macro made it. A tool may have put another there. */
static Position position_of(Value form, Span span)
{
    Value meta = has_trait(form, TRAIT_SEQ) ? meta_of(form) : NIL;
    Value line = coll_get(meta, KEYWORD("line"), NIL);
    Value column = coll_get(meta, KEYWORD("column"), NIL);
    if (!is_fixed_integer(line) && span.source != NULL)
        return source_position(span.source, span.start);
    return (Position){.line = is_fixed_integer(line) ? as_int(line) : 0,
                      .column = is_fixed_integer(column) ? as_int(column) : 0};
}

static Value with_place(Value meta, Position at)
{
    meta = coll_assoc(meta, KEYWORD("line"), fixnum(at.line));
    meta = coll_assoc(meta, KEYWORD("column"), fixnum(at.column));
    return coll_assoc(meta, KEYWORD("file"), UPCALL(core_file));
}

/* A hint may name a Java class that framelet lacks. It then stays a symbol. */
static Value with_safe_tag(Value meta)
{
    Value tag = coll_get(meta, KEYWORD("tag"), NIL);
    if (!is_symbol(tag) || resolve_symbol(namespace_current(), tag) != NIL)
        return meta;
    return coll_assoc(meta, KEYWORD("tag"), LIST_FORM(SYMBOL("quote"), tag));
}

static void check_earmuffs(Env env, const Var *var, Value meta)
{
    const String *name = AS(String, AS(Symbol, var->name)->name);
    bool has_earmuffs =
        name->length > 2 && name->units[0] == '*' && name->units[name->length - 1] == '*';
    if (has_earmuffs && !env.unit->is_library &&
        !is_truthy(coll_get(meta, KEYWORD("dynamic"), NIL)))
        writer_format(UPCALL(core_err),
                      "Warning: %S not declared dynamic, so `binding` will refuse it. Mark it "
                      "^:dynamic or change its name. (%S:%d)\n",
                      var->name, UPCALL(core_file), position_of(NIL, env.span).line);
}

Node *analyze_def(Env env, Form form)
{
    bool has_doc = form.count == 3 && is_string(form.args[1]);
    if (form.count == 0 || form.count - has_doc > 2)
        REJECT(env, "Too %s arguments to def", form.count == 0 ? "few" : "many");
    Var *var = intern_for_def(env, form.args[0]);
    Value meta = meta_of(form.args[0]);
    if (has_doc)
        meta = coll_assoc(meta, KEYWORD("doc"), form.args[1]);

    check_earmuffs(env, var, meta);

    form.node->op = NODE_DEF;
    form.node->value = support_builtin(NODE_DEF);
    node_add(form.node, const_new(env, (Value)var));
    /* This holds for the metadata too, so that a test's body is named after its var. */
    env.fn_name = string_to_c(string_format("%S/%S", var->ns->name, var->name));
    if (form.count > 1) {
        Env init = env;
        init.is_tail = false;
        init.is_def_init = true;
        node_add(form.node, analyze(init, form.args[form.count - 1]));
    }
    bool has_place = coll_contains(meta_of(form.whole), KEYWORD("line"));
    /* As on the JVM, the function of a protocol has no place but the protocol's. */
    if (!coll_contains(meta, KEYWORD("protocol")))
        meta = with_place(meta, position_of(has_place ? form.whole : env.written, env.span));
    node_add(form.node, analyze_operand(env, with_safe_tag(meta)));
    return form.node;
}
