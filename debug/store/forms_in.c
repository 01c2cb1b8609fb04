/* From an expanded form to a tree. It takes the analyzer's place, so it checks all that the later
 * passes take for granted. forms_out.c is the mirror of it. */
#include "debug/store/forms.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"

typedef struct Builder {
    Source *source;
    BindingList locals;
} Builder;

/* Where a form stands. recur_arity is how many values a recur here needs. */
typedef struct Context {
    Builder *builder;
    int recur_arity;
} Context;

#define NO_RECUR (-1)

static void require(bool holds, const char *fault)
{
    if (!holds)
        throw_damaged("a function has %s", fault);
}

Binding *take_binding(Parts *parts)
{
    Value name = take_of(parts, CLS(Symbol));
    Binding *binding = NEW_OBJECT(Binding, CLS(Compiler_LocalBinding));
    binding->name = with_plain_meta(name);
    binding->field = NO_FIELD;
    binding->coercion = NO_COERCION;
    return binding;
}

static Opcode take_coercion(Parts *form)
{
    Value type = take(form);
    return type == KEYWORD("long")     ? LONG_COERCION
           : type == KEYWORD("double") ? DOUBLE_COERCION
                                       : NO_COERCION;
}

static Binding *take_local(const Builder *builder, Parts *form)
{
    if (builder->locals.count == 0)
        throw_damaged("a function has a local that is not in scope");
    Binding *local = builder->locals.items[take_index(form, builder->locals.count - 1)];
    if (take_absent(form))
        return local;
    int index = take_index(form, UINT16_MAX);
    Binding *field = take_binding(form);
    field->instance = local;
    field->field = index;
    return field;
}

static Value take_case_table(Parts *form)
{
    Parts table = take_tuple(form);
    const Value *pairs;
    size_t count = take_pairs(&table, &pairs);
    for (size_t i = 1; i < count; i += 2)
        require(is_fixnum(pairs[i]) && (uint64_t)fixnum_value(pairs[i]) + 2 < (uint64_t)form->left,
                "a case with no branch");
    return hashed_new(CLS(PersistentHashMap), pairs, count, NIL);
}

static void take_fn_details(Node *fn, Parts *form)
{
    fn->fn = NEW(FnInfo);
    fn->fn->name = take_name(form);
    fn->fn->is_once = take_flag(form);
    fn->binding = take_flag(form) ? take_binding(form) : NULL;
}

static void take_arity_details(Node *method, Parts *form)
{
    method->is_variadic = take_flag(form);
    method->is_method = take_flag(form);
    Parts names = take_tuple(form);
    require(method->is_method || names.left == 0, "fields but no instance");
    require(form->left > method->is_variadic + method->is_method, "too few parameters");
    while (names.left > 0) {
        Binding *field = take_binding(&names);
        field->field = method->fields.count;
        LIST_PUSH(method->fields, field);
    }
}

static void take_details(const Builder *builder, Node *node, Parts *form)
{
    switch (node->op) {
    case NODE_CONST:
    case NODE_HOST_CALL:
        node->value = take(form);
        break;
    case NODE_DEF:
    case NODE_SET_VAR:
    case NODE_WITH_META:
    case NODE_DEFTYPE:
        node->value = support_builtin(node->op);
        break;
    case NODE_VAR:
        node->value = take_of(form, CLS(Var));
        break;
    case NODE_CATCH:
        /* Nothing throws a placeholder, just as nothing throws a class that is missing. */
        node->value = take(form);
        node->value = is_class(node->value) ? node->value : (Value)CLS(Placeholder);
        break;
    case NODE_LOCAL:
    case NODE_SET_FIELD:
        node->binding = take_local(builder, form);
        require(node->op == NODE_LOCAL || node->binding->instance != NULL, "a set! of a local");
        break;
    case NODE_CASE:
        node->value = take_case_table(form);
        break;
    case NODE_BINDING:
        node->binding = take_binding(form);
        node->binding->coercion = take_coercion(form);
        break;
    case NODE_PRIMITIVE:
        node->opcode = take_coercion(form);
        require(node->opcode != NO_COERCION, "an unknown coercion");
        break;
    case NODE_TRY:
        node->has_finally = take_flag(form);
        break;
    case NODE_FN:
        take_fn_details(node, form);
        break;
    case NODE_FN_METHOD:
        take_arity_details(node, form);
        break;
    default:
        break;
    }
}

static Span take_span(Source *source, Parts *form)
{
    if (take_absent(form)) {
        take(form);
        return (Span){0};
    }
    if (source == NULL)
        throw_damaged("a function has a span but no source");
    int32_t length = AS(String, source->text)->length;
    Span span = {source, take_index(form, length), 0};
    span.end = take_index(form, length);
    require(span.start <= span.end, "a span that ends before it starts");
    return span;
}

/* A node with all but its children, which are what is left of the form. */
static Node *take_head(const Builder *builder, Parts *form)
{
    const Operator *row = operator_named(take_of(form, CLS(Keyword)));
    require(row != NULL, "an unknown operator");
    Node *node = NEW(Node);
    node->op = row->op;
    node->form = take(form);
    node->span = take_span(builder->source, form);
    node->is_written = take_flag(form) && node->span.source != NULL;

    take_details(builder, node, form);
    require(form->left >= row->fewest_operands && form->left <= row->most_operands &&
                (node->op != NODE_MAP || form->left % 2 == 0),
            "a wrong number of operands");
    return node;
}

static void take_children(Context context, Node *node, Parts *form);

/* For the three kinds of node that stand only in certain places, op says which is due. */
static Node *take_node(Context context, Parts *parts, NodeOp op)
{
    check_c_stack();
    Parts form = take_tuple(parts);
    Node *node = take_head(context.builder, &form);
    bool is_expression =
        node->op != NODE_BINDING && node->op != NODE_FN_METHOD && node->op != NODE_CATCH;
    require(op == NODE_DO ? is_expression : node->op == op, "a form out of place");
    take_children(context, node, &form);
    return node;
}

static Context as_operand(Context context)
{
    return (Context){context.builder, NO_RECUR};
}

static void add_expression(Context context, Node *parent, Parts *form)
{
    node_add(parent, take_node(context, form, NODE_DO));
}

static void take_bindings(Context context, Node *node, Parts *form, int init_count)
{
    while (form->left > 1) {
        Node *binding = take_node(as_operand(context), form, NODE_BINDING);
        require(binding->children.count == init_count, "a malformed binding");
        LIST_PUSH(context.builder->locals, binding->binding);
        node_add(node, binding);
    }
}

static void take_letfn_bindings(Context context, Node *letfn, Parts *form)
{
    Parts *inits = NEW_ARRAY(Parts, form->left);
    for (int i = 0; form->left > 1; i++) {
        inits[i] = take_tuple(form);
        Node *binding = take_head(context.builder, &inits[i]);
        require(binding->op == NODE_BINDING && inits[i].left == 1, "a malformed binding");
        LIST_PUSH(context.builder->locals, binding->binding);
        node_add(letfn, binding);
    }
    for (int i = 0; i < letfn->children.count; i++)
        add_expression(as_operand(context), node_child(letfn, i), &inits[i]);
}

static void take_try_clauses(Context context, Node *node, Parts *form)
{
    add_expression(as_operand(context), node, form);
    while (form->left > node->has_finally)
        node_add(node, take_node(as_operand(context), form, NODE_CATCH));
}

/* Whether the value of the next operand is that of the whole. */
static bool is_tail_of(const Node *node, const Parts *form)
{
    if (node->op == NODE_IF || node->op == NODE_CASE)
        return node->children.count > 0;
    return form->left == 1 &&
           (node->op == NODE_DO || node->op == NODE_LET || node->op == NODE_LOOP ||
            node->op == NODE_LETFN || node->op == NODE_FN_METHOD || node->op == NODE_PRIMITIVE);
}

/* The emitter hashes the constant keys of a literal. */
static void hide_unplain_keys(Node *map)
{
    for (int i = 0; i < map->children.count; i += 2) {
        Node *key = node_child(map, i);
        if (key->op == NODE_CONST && !is_plain(key->value)) {
            map->children.items[i] = node_derive(NODE_INVOKE, key);
            node_add(node_child(map, i), node_derive_const(UPCALL_BUILTIN(core_identity), key));
            node_add(node_child(map, i), key);
        }
    }
}

static void take_children(Context context, Node *node, Parts *form)
{
    BindingList *locals = &context.builder->locals;
    int outer_count = locals->count;
    require(node->op != NODE_RECUR || form->left == context.recur_arity, "a recur out of place");
    if (node->op == NODE_FN && node->binding != NULL)
        LIST_PUSH(*locals, node->binding);
    while (node->op == NODE_FN && form->left > 0)
        node_add(node, take_node(context, form, NODE_FN_METHOD));
    if (node->op == NODE_LET || node->op == NODE_LOOP)
        take_bindings(context, node, form, 1);
    else if (node->op == NODE_FN_METHOD || node->op == NODE_CATCH)
        take_bindings(context, node, form, 0);
    else if (node->op == NODE_LETFN)
        take_letfn_bindings(context, node, form);
    else if (node->op == NODE_TRY)
        take_try_clauses(context, node, form);
    for (int i = 0; i < node->fields.count; i++)
        node->fields.items[i]->instance = node_child(node, 0)->binding;
    if (node->op == NODE_LOOP || node->op == NODE_FN_METHOD)
        context.recur_arity = node->children.count - node->is_method;
    while (form->left > 0)
        add_expression(is_tail_of(node, form) ? context : as_operand(context), node, form);
    if (node->op == NODE_MAP)
        hide_unplain_keys(node);
    locals->count = outer_count;
}

Node *take_tree(Parts *parts, Source *source, BindingList captures)
{
    Builder builder = {source, {0}};
    for (int i = 0; i < captures.count; i++)
        LIST_PUSH(builder.locals, captures.items[i]);
    return take_node((Context){&builder, NO_RECUR}, parts, NODE_FN);
}
