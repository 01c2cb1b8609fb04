/* From a function's tree to its expanded form. forms_in.c is the mirror of it. */
#include "debug/store/forms.h"
#include "vm/collections/collection.h"

static const Operator operators[] = {
    {"quote", NODE_CONST, 0, 0},
    {"local", NODE_LOCAL, 0, 0},
    {"var", NODE_VAR, 0, 0},
    {"do", NODE_DO, 1, ANY_NUMBER},
    {"if", NODE_IF, 3, 3},
    {"case", NODE_CASE, 2, ANY_NUMBER},
    {"binding", NODE_BINDING, 0, 1},
    {"let", NODE_LET, 1, ANY_NUMBER},
    {"loop", NODE_LOOP, 1, ANY_NUMBER},
    {"letfn", NODE_LETFN, 1, ANY_NUMBER},
    {"recur", NODE_RECUR, 0, ANY_NUMBER},
    {"fn", NODE_FN, 0, ANY_NUMBER},
    {"arity", NODE_FN_METHOD, 1, ANY_NUMBER},
    {"invoke", NODE_INVOKE, 1, ANY_NUMBER},
    {"coerce", NODE_PRIMITIVE, 1, 1},
    {"vector", NODE_VECTOR, 0, ANY_NUMBER},
    {"map", NODE_MAP, 0, ANY_NUMBER},
    {"set", NODE_SET, 0, ANY_NUMBER},
    {"throw", NODE_THROW, 1, 1},
    {"try", NODE_TRY, 2, ANY_NUMBER},
    {"catch", NODE_CATCH, 2, 2},
    {"set-field", NODE_SET_FIELD, 1, 1},
    {"host-call", NODE_HOST_CALL, 0, ANY_NUMBER},
    {"def", NODE_DEF, 2, 3},
    {"set-var", NODE_SET_VAR, 2, 2},
    {"with-meta", NODE_WITH_META, 2, 2},
    {"deftype", NODE_DEFTYPE, 1, ANY_NUMBER},
};

const Operator *operator_of(NodeOp op)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].op == op)
            return &operators[i];
    return NULL;
}

const Operator *operator_named(Value keyword)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (string_equals_c(AS(Keyword, keyword)->name, operators[i].name))
            return &operators[i];
    return NULL;
}

typedef struct Unparser {
    Encoder *encoder;
    const Source *source;
    BindingList locals;
    bool has_failed;
} Unparser;

static void put(Tuple *form, Value v)
{
    LIST_PUSH(form->items, v);
}

/* Masking a name in code would only break the code. */
static void put_constant(const Unparser *unparser, Tuple *form, Value v)
{
    put(form, is_keyword(v) || is_symbol(v) ? v : substituted(unparser->encoder, NIL, v));
}

static Value coercion_keyword(Unparser *unparser, Opcode coercion)
{
    if (coercion == LONG_COERCION || coercion == DOUBLE_COERCION)
        return coercion == LONG_COERCION ? KEYWORD("long") : KEYWORD("double");
    unparser->has_failed |= coercion != NO_COERCION;
    return NIL;
}

static void put_local(Unparser *unparser, Tuple *form, Binding *binding)
{
    int position = binding_index(&unparser->locals, binding_holder(binding));
    unparser->has_failed |= position < 0;
    put(form, fixnum(position));
    put(form, binding->instance != NULL ? fixnum(binding->field) : NIL);
    if (binding->instance != NULL)
        put(form, binding->name);
}

static bool put_case(Value constant, Value branch, void *form)
{
    put(form, constant);
    put(form, branch);
    return true;
}

static Value case_table(const Unparser *unparser, Value constants)
{
    Tuple *pairs = tuple_new(), *table = tuple_new();
    coll_each_entry(constants, put_case, pairs);
    for (int i = 0; i < pairs->items.count; i++)
        put_constant(unparser, table, pairs->items.items[i]);
    return (Value)table;
}

static Value field_names(const Node *method)
{
    Tuple *names = tuple_new();
    for (int i = 0; i < method->fields.count; i++)
        put(names, method->fields.items[i]->name);
    return (Value)names;
}

static void put_details(Unparser *unparser, Tuple *form, const Node *node)
{
    switch (node->op) {
    case NODE_CONST:
        put_constant(unparser, form, node->value);
        break;
    case NODE_VAR:
    case NODE_CATCH:
    case NODE_HOST_CALL:
        put(form, node->value);
        break;
    case NODE_LOCAL:
    case NODE_SET_FIELD:
        put_local(unparser, form, node->binding);
        break;
    case NODE_CASE:
        put(form, case_table(unparser, node->value));
        break;
    case NODE_BINDING:
        put(form, node->binding->name);
        put(form, coercion_keyword(unparser, node->binding->coercion));
        break;
    case NODE_PRIMITIVE:
        put(form, coercion_keyword(unparser, node->opcode));
        break;
    case NODE_TRY:
        put(form, boolean(node->has_finally));
        break;
    case NODE_FN:
        put(form, string_from_c(node->fn->name));
        put(form, boolean(node->fn->is_once));
        put(form, boolean(node->binding != NULL));
        if (node->binding != NULL)
            put(form, node->binding->name);
        break;
    case NODE_FN_METHOD:
        put(form, boolean(node->is_variadic));
        put(form, boolean(node->is_method));
        put(form, field_names(node));
        break;
    default:
        break;
    }
}

static Value form_of(Unparser *unparser, const Node *node);

static void put_operands(Unparser *unparser, Tuple *form, const Node *node)
{
    int outer_count = unparser->locals.count;
    if (node->op == NODE_FN && node->binding != NULL)
        LIST_PUSH(unparser->locals, node->binding);
    for (int i = 0; node->op == NODE_LETFN && i < node->children.count - 1; i++)
        LIST_PUSH(unparser->locals, node_child(node, i)->binding);
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node_child(node, i);
        put(form, form_of(unparser, child));
        if (child->op == NODE_BINDING && node->op != NODE_LETFN)
            LIST_PUSH(unparser->locals, child->binding);
    }
    unparser->locals.count = outer_count;
}

static Value form_of(Unparser *unparser, const Node *node)
{
    check_c_stack();
    const Operator *row = operator_of(node->op);
    if (row == NULL) {
        unparser->has_failed = true;
        return NIL;
    }
    bool has_span = node->span.source != NULL && node->span.source == unparser->source;
    Tuple *form = tuple_new();
    put(form, keyword_from_c(row->name));
    put_constant(unparser, form, node->form == NONE ? NIL : node->form);
    put(form, has_span ? fixnum(node->span.start) : NIL);
    put(form, has_span ? fixnum(node->span.end) : NIL);
    put(form, boolean(node->is_written));
    put_details(unparser, form, node);
    put_operands(unparser, form, node);
    return (Value)form;
}

Value form_of_tree(Encoder *encoder, const Node *fn, Source *source, BindingList captures)
{
    Unparser unparser = {encoder, source, captures, false};
    Value form = form_of(&unparser, fn);
    return unparser.has_failed ? NIL : form;
}
