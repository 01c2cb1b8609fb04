/* Inlining of core arithmetic, comparisons and accessors: a call of one of these vars becomes an
 * instruction. Where the JVM inlines too, redefining the var does not reach code compiled before.
 */
#include "compiler/passes/passes.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

#define NO_OPCODE OPCODE_COUNT

typedef enum InlineFlag {
    CHAINS = 1,   /* (f a b c) is (f (f a b) c) */
    COMMUTES = 2, /* a constant first operand may change places */
    WIDENS = 4,   /* it treats an Integer operand as the Long of the same value */
    WITH_ONE = 8, /* its second operand is implied, as in inc */
    WITH_ZERO = 16,
    FOLLOWS_VAR = 32,  /* its instruction notices a redefinition: vm/exec/redefinition.h */
    INTERNAL_VAR = 64, /* it is of framelet.rt, and the analyzer put it in place of core's */
} InlineFlag;

typedef struct Inlining {
    const char *name;
    int arg_count;
    Opcode opcode;
    Opcode with_constant; /* for a constant second operand, kept in the instruction */
    int flags;
} Inlining;

static const Inlining inlinings[] = {
    {"+", 2, OP_ADD, OP_ADD_CONST, CHAINS | COMMUTES | WIDENS},
    {"-", 2, OP_SUBTRACT, OP_SUBTRACT_CONST, CHAINS | WIDENS},
    {"*", 2, OP_MULTIPLY, OP_MULTIPLY_CONST, CHAINS | COMMUTES | WIDENS},
    {"/", 2, OP_DIVIDE, NO_OPCODE, CHAINS | WIDENS},
    {"/", 2, OP_DIVIDE_PRIMITIVE, NO_OPCODE, CHAINS | WIDENS | INTERNAL_VAR},
    {"quot", 2, OP_QUOT, OP_QUOT_CONST, WIDENS},
    {"rem", 2, OP_REM, OP_REM_CONST, WIDENS},
    {"mod", 2, OP_MOD, OP_MOD_CONST, WIDENS | FOLLOWS_VAR},
    {"inc", 1, OP_ADD, OP_ADD_CONST, WIDENS | WITH_ONE},
    {"dec", 1, OP_SUBTRACT, OP_SUBTRACT_CONST, WIDENS | WITH_ONE},
    {"unchecked-add", 2, OP_UNCHECKED_ADD, NO_OPCODE, WIDENS},
    {"unchecked-subtract", 2, OP_UNCHECKED_SUBTRACT, NO_OPCODE, WIDENS},
    {"unchecked-multiply", 2, OP_UNCHECKED_MULTIPLY, NO_OPCODE, WIDENS},
    {"unchecked-inc", 1, OP_UNCHECKED_ADD, NO_OPCODE, WIDENS | WITH_ONE},
    {"unchecked-dec", 1, OP_UNCHECKED_SUBTRACT, NO_OPCODE, WIDENS | WITH_ONE},
    {"bit-and", 2, OP_BIT_AND, NO_OPCODE, CHAINS | WIDENS},
    {"bit-or", 2, OP_BIT_OR, NO_OPCODE, CHAINS | WIDENS},
    {"bit-xor", 2, OP_BIT_XOR, NO_OPCODE, CHAINS | WIDENS},
    {"bit-shift-left", 2, OP_SHIFT_LEFT, NO_OPCODE, WIDENS},
    {"bit-shift-right", 2, OP_SHIFT_RIGHT, NO_OPCODE, WIDENS},
    {"unsigned-bit-shift-right", 2, OP_SHIFT_UNSIGNED, NO_OPCODE, WIDENS},
    {"long", 1, OP_TO_LONG, NO_OPCODE, WIDENS},
    {"double", 1, OP_TO_DOUBLE, NO_OPCODE, WIDENS},
    {"<", 2, OP_UNLESS_LT, OP_UNLESS_LT_INT, WIDENS},
    {"<=", 2, OP_UNLESS_LE, OP_UNLESS_LE_INT, WIDENS},
    {">", 2, OP_UNLESS_GT, OP_UNLESS_GT_INT, WIDENS},
    {">=", 2, OP_UNLESS_GE, OP_UNLESS_GE_INT, WIDENS},
    {"==", 2, OP_UNLESS_SAME, OP_UNLESS_SAME_INT, COMMUTES | WIDENS},
    {"=", 2, OP_UNLESS_EQUAL, OP_UNLESS_EQUAL_INT, COMMUTES | WIDENS},
    {"zero?", 1, OP_UNLESS_SAME, OP_UNLESS_SAME_INT, WIDENS | WITH_ZERO},
    {"pos?", 1, OP_UNLESS_GT, OP_UNLESS_GT_INT, WIDENS | WITH_ZERO},
    {"neg?", 1, OP_UNLESS_LT, OP_UNLESS_LT_INT, WIDENS | WITH_ZERO},
    {"identical?", 2, OP_UNLESS_IDENTICAL, NO_OPCODE, 0},
    {"nil?", 1, OP_UNLESS_NIL, NO_OPCODE, 0},
    {"some?", 1, OP_UNLESS_SOME, NO_OPCODE, FOLLOWS_VAR},
    {"not", 1, OP_UNLESS_NOT, NO_OPCODE, FOLLOWS_VAR},
    {"count", 1, OP_COUNT, NO_OPCODE, 0},
    {"nth", 2, OP_NTH, NO_OPCODE, 0},
    {"get", 2, OP_GET, OP_GET_KEYWORD, 0},
    {"aget", 2, OP_AGET, NO_OPCODE, WIDENS},
};

/* The builtin that node calls, or NULL. */
static const Builtin *builtin_callee(const Node *node)
{
    if (node->op != NODE_INVOKE || node_child(node, 0)->op != NODE_VAR)
        return NULL;
    const Var *var = AS(Var, node_child(node, 0)->value);
    return var->fast == (Value)var->builtin ? var->builtin : NULL;
}

static const char *namespace_of(const Inlining *rule)
{
    return rule->flags & INTERNAL_VAR ? "framelet.rt" : "clojure.core";
}

static bool calls(const Node *node, const char *name, int arg_count)
{
    const Builtin *callee = builtin_callee(node);
    return callee != NULL && node->children.count == arg_count + 1 &&
           strcmp(callee->name, name) == 0 && strcmp(callee->ns, "clojure.core") == 0;
}

static void become_primitive(Node *node, Opcode opcode, Value constant, Node *first, Node *second)
{
    node->op = NODE_PRIMITIVE;
    node->opcode = opcode;
    node->value = constant;
    node->children.count = 0;
    node_add(node, first);
    if (second != NULL)
        node_add(node, second);
}

/* Where only the value of (int x) matters, it need not be an Integer. */
static void widen(Node *node)
{
    if (calls(node, "int", 1))
        become_primitive(node, OP_TO_INT, NIL, node_child(node, 1), NULL);
}

static bool is_constant_for(Opcode opcode, const Node *node)
{
    if (opcode == NO_OPCODE || node->op != NODE_CONST)
        return false;
    if (opcode_table[opcode].b == OPERAND_INT)
        return is_fixnum(node->value) &&
               fixnum_value(node->value) == (int32_t)fixnum_value(node->value);
    if (opcode_table[opcode].x == OPERAND_KEYWORD)
        return is_keyword(node->value);
    return is_number(node->value);
}

static bool is_simple_constant(const Node *node)
{
    return node->op == NODE_CONST && (is_number(node->value) || is_keyword(node->value));
}

static void apply_inlining(Node *node, const Inlining *rule, Node *first, Node *second)
{
    if ((rule->flags & COMMUTES) && is_simple_constant(first) && second->op != NODE_CONST) {
        Node *constant = first;
        first = second;
        second = constant;
    }
    if (second != NULL && is_constant_for(rule->with_constant, second))
        become_primitive(node, rule->with_constant, second->value, first, NULL);
    else
        become_primitive(node, rule->opcode, NIL, first, second);
}

static void inline_call(Node *node, const Inlining *rule)
{
    int count = node->children.count;
    for (int i = 1; i < count && (rule->flags & WIDENS); i++)
        widen(node_child(node, i));
    Node *first = node_child(node, 1);
    for (int i = 2; i < count - 1; i++) {
        Node *partial = node_derive(NODE_PRIMITIVE, node);
        apply_inlining(partial, rule, first, node_child(node, i));
        first = partial;
    }
    Node *second = count > 2 ? node_last(node) : NULL;
    if (rule->flags & (WITH_ONE | WITH_ZERO))
        second = node_derive_const(fixnum(rule->flags & WITH_ONE ? 1 : 0), node);
    apply_inlining(node, rule, first, second);
}

static const Inlining *inlining_for(const Node *node)
{
    const Builtin *callee = builtin_callee(node);
    int given = node->children.count - 1;
    for (size_t i = 0; callee != NULL && i < COUNT_OF(inlinings); i++) {
        const Inlining *rule = &inlinings[i];
        bool fits = given == rule->arg_count || (given > 2 && (rule->flags & CHAINS));
        if (fits && rule->name[0] == callee->name[0] && strcmp(rule->name, callee->name) == 0 &&
            strcmp(namespace_of(rule), callee->ns) == 0)
            return rule;
    }
    return NULL;
}

/* (:key m) */
static bool is_keyword_call(const Node *node)
{
    return node->op == NODE_INVOKE && node->children.count == 2 &&
           is_constant_for(OP_GET_KEYWORD, node_child(node, 0));
}

/* (nth v 1 nil), which destructuring is made of */
static bool is_positional_read(const Node *node)
{
    if (!calls(node, "nth", 3))
        return false;
    const Node *index = node_child(node, 2), *missing = node_child(node, 3);
    return index->op == NODE_CONST && is_fixnum(index->value) &&
           fixnum_value(index->value) == (uint16_t)fixnum_value(index->value) &&
           missing->op == NODE_CONST && missing->value == NIL;
}

bool is_fixed_core_call(const Node *node)
{
    const Inlining *rule = inlining_for(node);
    return rule != NULL ? !(rule->flags & FOLLOWS_VAR) : is_positional_read(node);
}

void inline_if_core_call(Node *node)
{
    const Inlining *rule = inlining_for(node);
    if (rule != NULL)
        inline_call(node, rule);
    else if (is_keyword_call(node))
        become_primitive(node, OP_GET_KEYWORD, node_child(node, 0)->value, node_child(node, 1),
                         NULL);
    else if (is_positional_read(node))
        become_primitive(node, OP_NTH_OR_NIL, node_child(node, 2)->value, node_child(node, 1),
                         NULL);
}

/* The first rule for an opcode is its general one: + and not inc. */
static const Inlining *rule_for(Opcode opcode)
{
    static const Inlining to_int = {"int", 1, OP_TO_INT, NO_OPCODE, 0};
    static const Inlining nth_or_nil = {"nth", 3, NO_OPCODE, OP_NTH_OR_NIL, 0};
    for (size_t i = 0; i < COUNT_OF(inlinings); i++) {
        if (inlinings[i].opcode == opcode || inlinings[i].with_constant == opcode)
            return &inlinings[i];
    }
    return opcode == OP_TO_INT ? &to_int : &nth_or_nil;
}

Node *primitive_as_call(const Node *primitive)
{
    const Inlining *rule = rule_for(primitive->opcode);
    Node *head = node_derive(NODE_VAR, primitive);
    head->value = (Value)var_named(namespace_of(rule), rule->name);
    head->form = symbol_from_string(string_format("%s/%s", namespace_of(rule), rule->name));
    Node *call = node_derive(NODE_INVOKE, primitive);
    node_add(call, head);
    for (int i = 0; i < primitive->children.count; i++)
        node_add(call, node_child(primitive, i));
    if (primitive->opcode == rule->with_constant)
        node_add(call, node_derive_const(primitive->value, primitive));
    if (primitive->opcode == OP_NTH_OR_NIL)
        node_add(call, node_derive_const(NIL, primitive));
    return call;
}

/* A program that redefines `not` does not mean to turn round every test in the library. */
static void ignore_redefinition(Node *primitive)
{
    if (primitive->opcode == OP_UNLESS_NOT)
        primitive->opcode = OP_IF;
    else if (primitive->opcode == OP_UNLESS_SOME)
        primitive->opcode = OP_IF_NIL;
}

static void inline_tree(const Unit *unit, Node *node)
{
    check_c_stack();
    for (int i = 0; i < node->children.count; i++)
        inline_tree(unit, node_child(node, i));
    if (node->op == NODE_INVOKE)
        inline_if_core_call(node);
    if (node->op == NODE_PRIMITIVE && unit->is_library)
        ignore_redefinition(node);
}

void pass_inline_core(Unit *unit)
{
    inline_tree(unit, unit->tree);
}
