/* Syntax trees as plain maps, with the ops and keys that tools.analyzer uses. Lexical frames,
 * captures and inlining show as extra keys, so a walker needs to know none of them. */
#include "compiler/data/data.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

CLASS(Origin, "framelet.compiler.Origin", "");

/* Where a node stands. It is passed by value, like the analyzer's Env. */
typedef struct View {
    Value env;    /* :ns, :context, :locals, and the place of the nearest form that has one */
    Value result; /* the node's map so far */
} View;

#define PUT(view, key, value) ((view)->result = coll_assoc((view)->result, KEYWORD(key), (value)))
#define CHILD(view, key, value) put_child((view), KEYWORD(key), (value))

static Value describe(Value env, const Node *node);

static void put_child(View *view, Value key, Value child)
{
    PUT(view, "children", coll_conj(coll_get(view->result, KEYWORD("children"), NIL), key));
    view->result = coll_assoc(view->result, key, child);
}

static Value in_context(Value env, Value context)
{
    return coll_assoc(env, KEYWORD("context"), context);
}

static Value operand(const View *view, const Node *node)
{
    return describe(in_context(view->env, KEYWORD("ctx/expr")), node);
}

/* Every `step`th child from `first` up to `end`. */
static Value describe_range(Value env, const Node *node, int first, int end, int step)
{
    Value nodes = vector_empty();
    for (int i = first; i < end; i += step)
        nodes = vector_conj(nodes, describe(env, node_child(node, i)));
    return nodes;
}

static Value operands(const View *view, const Node *node, int first, int step)
{
    return describe_range(in_context(view->env, KEYWORD("ctx/expr")), node, first,
                          node->children.count, step);
}

/* A body is always a :do. One of a single form is kept as a node only if a pass put keys on it. */
static Value body_in(Value env, const Node *node)
{
    if (node->op != NODE_DO || (node->children.count == 1 && node->notes == NIL)) {
        Node *wrapper = node_derive(NODE_DO, node);
        node_add(wrapper, (Node *)node);
        node = wrapper;
    }
    return coll_assoc(describe(env, node), KEYWORD("body?"), TRUE_VALUE);
}

static Value with_span(Value env, Span span)
{
    Position start = source_position(span.source, span.start);
    Position end = source_position(span.source, span.end);
    env = coll_assoc(env, KEYWORD("file"), string_from_c(span.source->name));
    env = coll_assoc(env, KEYWORD("line"), fixnum(start.line));
    env = coll_assoc(env, KEYWORD("column"), fixnum(start.column));
    env = coll_assoc(env, KEYWORD("end-line"), fixnum(end.line));
    return coll_assoc(env, KEYWORD("end-column"), fixnum(end.column));
}

/* A quoted form has no text, but its lists know where they began. */
static Value with_start(Value env, Value meta)
{
    if (!coll_contains(meta, KEYWORD("line")))
        return env;
    env = coll_assoc(env, KEYWORD("file"), UPCALL(core_file));
    env = coll_assoc(env, KEYWORD("line"), coll_get(meta, KEYWORD("line"), NIL));
    return coll_assoc(env, KEYWORD("column"), coll_get(meta, KEYWORD("column"), NIL));
}

static View view_of(Value env, const Node *node)
{
    if (node->span.source != NULL)
        env = with_span(env, node->span);
    else if (has_trait(node->form, TRAIT_SEQ))
        env = with_start(env, meta_of(node->form));
    Origin *origin = NEW_OBJECT(Origin, CLS(Origin));
    origin->span = node->span;
    origin->written = node->is_written ? node->form : NONE;
    View view = {with_meta(env, MAP_OF(KEYWORD("origin"), (Value)origin)), node->notes};
    PUT(&view, "form", node->form);
    PUT(&view, "env", view.env);
    PUT(&view, "children", vector_empty());
    return view;
}

/* Locals */

static Value names_of(const BindingList *bindings)
{
    Value names = vector_empty();
    for (int i = 0; i < bindings->count; i++)
        names = vector_conj(names, bindings->items[i]->name);
    return names;
}

/* What :locals holds for a binding, and what each node for it starts with. */
static Value local_facts(const Binding *binding, Value kind)
{
    Value facts = MAP_OF(KEYWORD("name"), binding->name, KEYWORD("local"), kind);
    Value tag = coll_get(meta_of(binding->name), KEYWORD("tag"), NIL);
    return tag == NIL ? facts : coll_assoc(facts, KEYWORD("tag"), tag);
}

static void bring_into_scope(View *view, Value facts)
{
    Value locals = coll_get(view->env, KEYWORD("locals"), NIL);
    locals = coll_assoc(locals, coll_get(facts, KEYWORD("name"), NIL), facts);
    view->env = coll_assoc(view->env, KEYWORD("locals"), locals);
}

static Value describe_binding(View *around, const Node *node, Value facts)
{
    View view = view_of(around->env, node);
    PUT(&view, "op", KEYWORD("binding"));
    view.result = coll_conj(view.result, facts);
    if (node->children.count > 0)
        CHILD(&view, "init", operand(&view, node_child(node, 0)));
    if (node->frame != NULL && binding_index(&node->frame->bindings, node->binding) >= 0)
        PUT(&view, "frame", names_of(&node->frame->bindings));
    if (node->binding->twin != NULL)
        PUT(&view, "shares-register", node->binding->twin->name);
    bring_into_scope(around, facts);
    return view.result;
}

static Value describe_local(Value env, const Node *origin, const Binding *binding)
{
    View view = view_of(env, origin);
    PUT(&view, "op", KEYWORD("local"));
    PUT(&view, "assignable?", boolean(binding->is_mutable));
    return coll_conj(view.result,
                     coll_get(coll_get(env, KEYWORD("locals"), NIL), binding->name, NIL));
}

static void describe_let(View *view, const Node *node)
{
    Value op = AT(view->result, "op");
    int count = node->children.count - 1;
    for (int i = 0; node->op == NODE_LETFN && i < count; i++)
        bring_into_scope(view, local_facts(node_child(node, i)->binding, op));
    Value bindings = vector_empty();
    for (int i = 0; i < count; i++) {
        const Node *child = node_child(node, i);
        bindings =
            vector_conj(bindings, describe_binding(view, child, local_facts(child->binding, op)));
    }
    CHILD(view, "bindings", bindings);
    Value env = node->op == NODE_LOOP ? in_context(view->env, KEYWORD("ctx/return")) : view->env;
    CHILD(view, "body", body_in(env, node_last(node)));
}

/* Functions */

static void describe_method(View *view, const Node *node)
{
    int count = node->children.count - 1;
    for (int i = 0; i < node->fields.count; i++)
        bring_into_scope(view, local_facts(node->fields.items[i], KEYWORD("field")));
    Value parameters = vector_empty();
    for (int i = 0; i < count; i++) {
        Value facts = local_facts(node_child(node, i)->binding, KEYWORD("arg"));
        facts = coll_assoc(facts, KEYWORD("arg-id"), fixnum(i));
        facts =
            coll_assoc(facts, KEYWORD("variadic?"), boolean(node->is_variadic && i == count - 1));
        parameters = vector_conj(parameters, describe_binding(view, node_child(node, i), facts));
    }
    if (node->is_method)
        PUT(view, "fields", names_of(&node->fields));
    PUT(view, "fixed-arity", fixnum(count - node->is_variadic));
    PUT(view, "variadic?", boolean(node->is_variadic));
    CHILD(view, "params", parameters);
    CHILD(view, "body", body_in(in_context(view->env, KEYWORD("ctx/return")), node_last(node)));
}

static void describe_fn(View *view, const Node *node)
{
    if (node->binding != NULL) {
        Node *own_name = node_derive(NODE_BINDING, node);
        own_name->binding = node->binding;
        own_name->form = node->binding->name;
        CHILD(view, "local",
              describe_binding(view, own_name, local_facts(node->binding, KEYWORD("fn"))));
    }
    int most = -1;
    bool is_variadic = false;
    for (int i = 0; i < node->children.count; i++) {
        const Node *method = node_child(node, i);
        is_variadic |= method->is_variadic;
        if (!method->is_variadic && method->children.count - 1 > most)
            most = method->children.count - 1;
    }
    PUT(view, "name", string_from_c(node->fn->name));
    PUT(view, "once", boolean(node->fn->is_once));
    if (node->fn->local_name != NIL)
        PUT(view, "local-name", node->fn->local_name);
    if (node->fn->primitive_arities != NIL)
        PUT(view, "primitive-arities", node->fn->primitive_arities);
    PUT(view, "variadic?", boolean(is_variadic));
    PUT(view, "max-fixed-arity", most < 0 ? NIL : fixnum(most));
    if (node->fn->captures.count > 0)
        PUT(view, "closed-overs", names_of(&node->fn->captures));
    CHILD(view, "methods", operands(view, node, 0, 1));
}

/* The rest */

static Value constant_type(Value v)
{
    const struct {
        bool applies;
        const char *type;
    } types[] = {
        {v == NIL, "nil"},
        {is_boolean(v), "bool"},
        {is_keyword(v), "keyword"},
        {is_symbol(v), "symbol"},
        {is_string(v), "string"},
        {is_number(v), "number"},
        {is_char(v), "char"},
        {is_var(v), "var"},
        {is_class(v), "class"},
        {has_class(v, CLS(Pattern)), "regex"},
        {has_trait(v, TRAIT_RECORD), "record"},
        {has_trait(v, TRAIT_MAP), "map"},
        {has_trait(v, TRAIT_VECTOR), "vector"},
        {has_trait(v, TRAIT_SET), "set"},
        {has_trait(v, TRAIT_SEQ), "seq"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].applies)
            return keyword_from_c(types[i].type);
    }
    return KEYWORD("unknown");
}

static Value constant(const View *view, const Node *origin, Value value)
{
    return operand(view, node_derive_const(value, origin));
}

static bool is_form_of(const Node *node, const char *head)
{
    return node->form != node->value && has_trait(node->form, TRAIT_SEQ) &&
           is_symbol_named(seq_first(node->form), head);
}

static void describe_const(View *view, const Node *node)
{
    if (is_var(node->value) && is_form_of(node, "var")) {
        PUT(view, "op", KEYWORD("the-var"));
        PUT(view, "var", node->value);
        return;
    }
    PUT(view, "literal?", TRUE_VALUE);
    if (is_form_of(node, "quote")) {
        PUT(view, "op", KEYWORD("quote"));
        CHILD(view, "expr", constant(view, node, node->value));
    } else {
        PUT(view, "val", node->value);
        PUT(view, "type", constant_type(node->value));
    }
}

static void describe_try(View *view, const Node *node)
{
    CHILD(view, "body", body_in(view->env, node_child(node, 0)));
    CHILD(view, "catches",
          describe_range(view->env, node, 1, node->children.count - node->has_finally, 1));
    if (node->has_finally)
        CHILD(view, "finally",
              body_in(in_context(view->env, KEYWORD("ctx/statement")), node_last(node)));
}

static void describe_catch(View *view, const Node *node)
{
    const Node *local = node_child(node, 0);
    CHILD(view, "class", constant(view, node, node->value));
    CHILD(view, "local",
          describe_binding(view, local, local_facts(local->binding, KEYWORD("catch"))));
    CHILD(view, "body", body_in(view->env, node_last(node)));
}

static void describe_assignment(View *view, const Node *node, Value target)
{
    PUT(view, "op", KEYWORD("set!"));
    CHILD(view, "target", target);
    CHILD(view, "val", operand(view, node_last(node)));
}

static void describe_set_var(View *view, const Node *node)
{
    Node *target = node_derive(NODE_VAR, node);
    target->value = node_child(node, 0)->value;
    target->form = AS(Var, target->value)->name;
    describe_assignment(view, node, operand(view, target));
}

static void describe_set_member(View *view, const Node *node, const MemberSite *site)
{
    Node *target = node_derive(NODE_HOST_CALL, node);
    target->value = member_site_new(MEMBER_FIELD, NULL, site->name);
    node_add(target, node_child(node, 0));
    describe_assignment(view, node, operand(view, target));
}

static void describe_host_call(View *view, const Node *node)
{
    const MemberSite *site = AS(MemberSite, node->value);
    if (site->kind == MEMBER_SET_FIELD) {
        describe_set_member(view, node, site);
        return;
    }
    if (site->kind == MEMBER_CONSTRUCTOR) {
        PUT(view, "op", KEYWORD("new"));
        CHILD(view, "class", constant(view, node, (Value)site->owner));
        CHILD(view, "args", operands(view, node, 0, 1));
        return;
    }
    bool is_static = site->kind == MEMBER_STATIC || site->kind == MEMBER_STATIC_FIELD;
    bool has_target = !is_static && node->children.count > 0;
    Value name = symbol_new(NIL, string_from_c(site->name));
    if (site->owner != NULL)
        PUT(view, "class", (Value)site->owner);
    if (has_target)
        CHILD(view, "target", operand(view, node_child(node, 0)));
    if (site->kind == MEMBER_FIELD || site->kind == MEMBER_STATIC_FIELD) {
        PUT(view, "op", is_static ? KEYWORD("static-field") : KEYWORD("host-field"));
        PUT(view, "field", name);
    } else {
        PUT(view, "op", is_static ? KEYWORD("static-call") : KEYWORD("host-call"));
        PUT(view, "method", name);
        CHILD(view, "args", operands(view, node, has_target, 1));
    }
}

static void describe_def(View *view, const Node *node)
{
    PUT(view, "var", node_child(node, 0)->value);
    PUT(view, "name", AS(Var, node_child(node, 0)->value)->name);
    const Node *meta = node_last(node);
    CHILD(view, "meta",
          meta->op == NODE_CONST ? constant(view, meta, meta->value) : operand(view, meta));
    if (node->children.count == 3)
        CHILD(view, "init", operand(view, node_child(node, 1)));
}

static void describe_deftype(View *view, const Node *node)
{
    Value methods = vector_empty();
    for (int i = 1; i < node->children.count; i += 2)
        methods = vector_conj(methods, coll_assoc(operand(view, node_child(node, i + 1)),
                                                  KEYWORD("method"), node_child(node, i)->value));
    PUT(view, "class", node_child(node, 0)->value);
    CHILD(view, "methods", methods);
}

static void describe_invoke(View *view, const Node *node)
{
    PUT(view, "op", KEYWORD("invoke"));
    CHILD(view, "fn", operand(view, node_child(node, 0)));
    CHILD(view, "args", operands(view, node, 1, 1));
}

static void describe_local_read(View *view, const Node *node)
{
    view->result = describe_local(view->env, node, node->binding);
}

static void describe_var(View *view, const Node *node)
{
    PUT(view, "var", node->value);
    PUT(view, "assignable?", boolean(AS(Var, node->value)->flags & VAR_DYNAMIC));
}

static void describe_do(View *view, const Node *node)
{
    Value env = in_context(view->env, KEYWORD("ctx/statement"));
    CHILD(view, "statements", describe_range(env, node, 0, node->children.count - 1, 1));
    CHILD(view, "ret", describe(view->env, node_last(node)));
}

static void describe_if(View *view, const Node *node)
{
    CHILD(view, "test", operand(view, node_child(node, 0)));
    CHILD(view, "then", describe(view->env, node_child(node, 1)));
    CHILD(view, "else", describe(view->env, node_child(node, 2)));
}

static void describe_case(View *view, const Node *node)
{
    PUT(view, "branches", node->value);
    CHILD(view, "test", operand(view, node_child(node, 0)));
    CHILD(view, "thens", describe_range(view->env, node, 1, node->children.count - 1, 1));
    CHILD(view, "default", describe(view->env, node_last(node)));
}

static void describe_recur(View *view, const Node *node)
{
    CHILD(view, "exprs", operands(view, node, 0, 1));
}

static void describe_primitive(View *view, const Node *node)
{
    PUT(view, "inlined", opcode_keyword(node->opcode));
    describe_invoke(view, primitive_as_call(node));
}

static void describe_items(View *view, const Node *node)
{
    CHILD(view, "items", operands(view, node, 0, 1));
}

static void describe_map(View *view, const Node *node)
{
    CHILD(view, "keys", operands(view, node, 0, 2));
    CHILD(view, "vals", operands(view, node, 1, 2));
}

static void describe_throw(View *view, const Node *node)
{
    CHILD(view, "exception", operand(view, node_child(node, 0)));
}

static void describe_set_field(View *view, const Node *node)
{
    Node *target = node_derive_const(node->binding->name, node);
    describe_assignment(view, node, describe_local(view->env, target, node->binding));
}

static void describe_with_meta(View *view, const Node *node)
{
    CHILD(view, "meta", operand(view, node_last(node)));
    CHILD(view, "expr", operand(view, node_child(node, 0)));
}

/* A BINDING has no row, since its parent describes it. */
static void (*const describers[])(View *view, const Node *node) = {
    [NODE_CONST] = describe_const,
    [NODE_LOCAL] = describe_local_read,
    [NODE_VAR] = describe_var,
    [NODE_DO] = describe_do,
    [NODE_IF] = describe_if,
    [NODE_CASE] = describe_case,
    [NODE_LET] = describe_let,
    [NODE_LOOP] = describe_let,
    [NODE_LETFN] = describe_let,
    [NODE_RECUR] = describe_recur,
    [NODE_FN] = describe_fn,
    [NODE_FN_METHOD] = describe_method,
    [NODE_INVOKE] = describe_invoke,
    [NODE_PRIMITIVE] = describe_primitive,
    [NODE_VECTOR] = describe_items,
    [NODE_MAP] = describe_map,
    [NODE_SET] = describe_items,
    [NODE_THROW] = describe_throw,
    [NODE_TRY] = describe_try,
    [NODE_CATCH] = describe_catch,
    [NODE_SET_FIELD] = describe_set_field,
    [NODE_HOST_CALL] = describe_host_call,
    [NODE_DEF] = describe_def,
    [NODE_SET_VAR] = describe_set_var,
    [NODE_WITH_META] = describe_with_meta,
    [NODE_DEFTYPE] = describe_deftype,
};

static Value describe(Value env, const Node *node)
{
    static const char *const op_names[] = {
#define NODE_OP_NAME(op, name) name,
        EACH_NODE_OP(NODE_OP_NAME)
#undef NODE_OP_NAME
    };
    check_c_stack();
    View view = view_of(env, node);
    /* So that a pass meets every constant, also those inside [1 2]. */
    const Node *shown = node->literal != NULL ? node->literal : node;
    PUT(&view, "op", keyword_from_c(op_names[shown->op]));
    describers[shown->op](&view, shown);
    if (node->frame != NULL && node->op != NODE_FN)
        PUT(&view, "frame", names_of(&node->frame->bindings));
    if (node->is_unused)
        PUT(&view, "unused?", TRUE_VALUE);
    return view.result;
}

Value tree_to_data(const Unit *unit)
{
    Value env = MAP_OF(KEYWORD("ns"), unit->ns_name, KEYWORD("context"), KEYWORD("ctx/expr"),
                       KEYWORD("locals"), map_empty());
    return describe(env, node_last(node_child(unit->tree, 0)));
}

static bool keep_if_note(Value key, Value value, void *notes)
{
    Value own_keys = ONCE(read_from_string(string_from_c(
        "#{:op :form :env :children :arg-id :args :assignable? :bindings :body :body? :branches "
        ":catches :class :closed-overs :default :else :exception :expr :exprs :field :fields "
        ":finally :fixed-arity :fn :frame :init :inlined :items :keys :literal? :local "
        ":max-fixed-arity :meta :method :methods :name :once :params :ret :shares-register "
        ":statements :target :test :then :thens :type :unused? :val :vals :var :variadic?}")));
    if (!coll_contains(own_keys, key))
        *(Value *)notes = coll_assoc(*(Value *)notes, key, value);
    return true;
}

Value node_notes(Value data)
{
    Value notes = NIL;
    coll_each_entry(data, keep_if_note, &notes);
    return notes;
}
