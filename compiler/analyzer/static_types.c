/* What the JVM's compiler would know of an expression's type.
 *
 * Where there is a JDK, its class files give the results of host methods. All else is an estimate.
 * It errs towards the answer under which a program goes on: a double that may be primitive, and a
 * class that may be known. */
#include "compiler/analyzer/static_types.h"

#include "compiler/loader/eval.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/numbers/tower.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/namespace.h"
#include "vm/object/overloads.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define MOST_NODES_SEARCHED 200

static const char *const integer_functions[] = {
    "int",
    "long",
    "short",
    "byte",
    "count",
    "alength",
    "compare",
    "bit-and",
    "bit-or",
    "bit-xor",
    "bit-not",
    "bit-and-not",
    "bit-shift-left",
    "bit-shift-right",
    "unsigned-bit-shift-right",
    "unchecked-int",
    "unchecked-long",
    "unchecked-short",
    "unchecked-byte",
    "unchecked-add-int",
    "unchecked-subtract-int",
    "unchecked-multiply-int",
    "unchecked-divide-int",
    "unchecked-remainder-int",
    "unchecked-inc-int",
    "unchecked-dec-int",
    "unchecked-negate-int",
    NULL,
};
/* These give a primitive integer if all their arguments are. */
static const char *const arithmetic_functions[] = {
    "+",
    "-",
    "*",
    "inc",
    "dec",
    "quot",
    "rem",
    "min",
    "max",
    "abs",
    "unchecked-inc",
    "unchecked-dec",
    "unchecked-add",
    "unchecked-subtract",
    "unchecked-multiply",
    "unchecked-negate",
    NULL,
};
/* The members that give a box, or hand back an object that was put in. Any other that gives an
 * integer gives a primitive one. */
static const char *const object_members[] = {
    "valueOf",  "decode",    "get",       "getOrDefault", "getKey",      "getValue",
    "getFirst", "getLast",   "first",     "last",         "firstKey",    "lastKey",
    "floor",    "ceiling",   "lower",     "higher",       "floorKey",    "ceilingKey",
    "lowerKey", "higherKey", "next",      "previous",     "nextElement", "elementAt",
    "element",  "peek",      "peekFirst", "peekLast",     "poll",        "pollFirst",
    "pollLast", "pop",       "take",      "remove",       "removeFirst", "removeLast",
    "set",      "put",       "orElse",    "getObject",    "nth",         "valAt",
    "key",      "val",       "deref",     "invoke",       "apply",       "call",
    NULL,
};
static const char *const integer_members[] = {
    "size",         "length",   "indexOf",   "lastIndexOf", "nextInt",
    "binarySearch", "parseInt", "parseLong", "intValue",    "longValue",
    "floorMod",     "floorDiv", "round",     "toIntExact",  NULL,
};

/* With those, the functions that give a primitive double if any argument is one. */
static const char *const widening_functions[] = {
    "/", "+'", "-'", "*'", "inc'", "dec'", NULL,
};

static const char *const double_functions[] = {
    "double", "float", "unchecked-double", "unchecked-float", NULL,
};

/* The functions of core that are sure not to say what class they give. */
static const char *const untyped_functions[] = {
    "identity", "first", "second", "last",  "peek",   "get",
    "get-in",   "nth",   "deref",  "apply", "reduce", NULL,
};

bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static Value tag_of(Value form)
{
    return form == NONE ? NIL : coll_get(meta_of(form), KEYWORD("tag"), NIL);
}

Value hint_of(const Node *node)
{
    Value tag = tag_of(node->form);
    return tag == NIL && node->op == NODE_LOCAL ? tag_of(node->binding->name) : tag;
}

/* NULL unless node calls a var. */
static Var *var_called_by(const Node *node)
{
    if (node->op != NODE_INVOKE || node_child(node, 0)->op != NODE_VAR)
        return NULL;
    return AS(Var, node_child(node, 0)->value);
}

const char *core_function_of(const Node *node)
{
    const Var *var = var_called_by(node);
    if (var == NULL || var->ns == NULL)
        return "";
    if ((Value)var == (Value)UPCALL_VAR(rt_divide))
        return "/";
    return var->ns == namespace_core() ? symbol_c_name(var->name) : "";
}

bool is_of_math(const MemberSite *site)
{
    return site->owner == CLS(Math) || site->owner == CLS(StrictMath);
}

/* Whether a program's var, or one of its arities, has a type hint. */
static bool is_hinted(Var *var)
{
    if (var->builtin != NULL || var->image_entry != NULL)
        return false;
    Value meta = var_meta(var), arglists = coll_get(meta, KEYWORD("arglists"), NIL);
    if (has_trait(arglists, TRAIT_SEQUENTIAL)) {
        FOR_SEQ (cell, arglists)
            if (tag_of(seq_first(cell)) != NIL)
                return true;
    }
    return coll_get(meta, KEYWORD("tag"), NIL) != NIL;
}

/* Primitives */

static StaticKind kind_of_hint(Value tag)
{
    if (is_symbol_named(tag, "long") || is_symbol_named(tag, "int"))
        return STATIC_INTEGER;
    bool is_floating_hint = is_symbol_named(tag, "double") || is_symbol_named(tag, "float");
    return is_floating_hint ? STATIC_PERHAPS_DOUBLE : STATIC_BOXED;
}

static StaticKind kind_of_operands(const Node *call, int first)
{
    StaticKind widest = STATIC_INTEGER;
    for (int i = first; i < call->children.count; i++) {
        StaticKind kind = static_kind(node_child(call, i));
        widest = kind > widest ? kind : widest;
    }
    return widest;
}

static bool is_integer_array(const Node *node)
{
    static const char *const makers[] = {
        "ints",       "longs",       "shorts",     "bytes", "int-array",
        "long-array", "short-array", "byte-array", NULL,
    };
    if (hint_of(node) != NIL)
        return is_symbol(hint_of(node)) && is_among(symbol_c_name(hint_of(node)), makers);
    if (node->op == NODE_LOCAL)
        return node->binding->init != NULL && is_integer_array(node->binding->init);
    return is_among(core_function_of(node), makers);
}

static const char *declared_result(const Node *call);

/* Reflection boxes whatever it gives. */
static bool is_known_to_give_object(const Node *call)
{
    return AS(MemberSite, call->value)->is_reflective ||
           (declared_result(call) != NULL && primitive_class_named(declared_result(call)) == NULL);
}

static StaticKind kind_of_member(const Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (is_of_math(site) && is_among(site->name, arithmetic_functions) &&
        kind_of_operands(call, 0) == STATIC_INTEGER)
        return STATIC_INTEGER;
    if (is_among(site->name, integer_members))
        return STATIC_INTEGER;
    return is_known_to_give_object(call) ? STATIC_BOXED : STATIC_PERHAPS_DOUBLE;
}

static bool may_return_double(Var *var)
{
    return is_hinted(var) || (var->ns != NULL && is_symbol_named(var->ns->name, "clojure.math"));
}

static StaticKind kind_of_call(const Node *call)
{
    const char *name = core_function_of(call);
    if (strcmp(name, "aget") == 0)
        return call->children.count == 3 && is_integer_array(node_child(call, 1))
                   ? STATIC_INTEGER
                   : STATIC_PERHAPS_DOUBLE;
    if (is_among(name, arithmetic_functions))
        return kind_of_operands(call, 1);
    if (is_among(name, widening_functions))
        return kind_of_operands(call, 1) == STATIC_PERHAPS_DOUBLE ? STATIC_PERHAPS_DOUBLE
                                                                  : STATIC_BOXED;
    if (is_among(name, integer_functions))
        return STATIC_INTEGER;
    Var *var = var_called_by(call);
    if (is_among(name, double_functions) || (var != NULL && may_return_double(var)))
        return STATIC_PERHAPS_DOUBLE;
    return STATIC_BOXED;
}

/* Remembered, or a chain of locals that each use the last one twice would take exponential time. */
static StaticKind kind_of_local(Binding *local)
{
    if (local->static_kind == STATIC_NOT_KNOWN_YET)
        local->static_kind = local->init != NULL ? static_kind(local->init) : STATIC_BOXED;
    return local->static_kind;
}

StaticKind static_kind(const Node *node)
{
    check_c_stack();
    if (hint_of(node) != NIL)
        return kind_of_hint(hint_of(node));
    switch (node->op) {
    case NODE_CONST:
        if (is_floating(node->value))
            return STATIC_PERHAPS_DOUBLE;
        return is_fixed_integer(node->value) ? STATIC_INTEGER : STATIC_BOXED;
    case NODE_LOCAL:
        return kind_of_local(node->binding);
    case NODE_VAR:
        return is_hinted(AS(Var, node->value)) ? STATIC_PERHAPS_DOUBLE : STATIC_BOXED;
    case NODE_INVOKE:
        return kind_of_call(node);
    case NODE_HOST_CALL:
        return kind_of_member(node);
    case NODE_IF:
        return kind_of_operands(node, 1);
    case NODE_DO:
    case NODE_LET:
        return static_kind(node_last(node));
    default:
        return STATIC_PERHAPS_DOUBLE;
    }
}

/* Follows locals to the expression that gave them their value, unless one has a hint. */
static const Node *origin_of(const Node *node)
{
    while (hint_of(node) == NIL && node->op == NODE_LOCAL && node->binding->init != NULL)
        node = node->binding->init;
    return node;
}

/* The class that an expression's hint names, that it constructs, or whose constant it is. */
static Class *evident_class(const Node *node)
{
    node = origin_of(node);
    if (is_symbol(hint_of(node))) {
        Value target = resolve_symbol(namespace_current(), hint_of(node));
        return is_class(target) ? AS(Class, target) : NULL;
    }
    const MemberSite *site = node->op == NODE_HOST_CALL ? AS(MemberSite, node->value) : NULL;
    return site != NULL && (site->kind == MEMBER_CONSTRUCTOR || site->kind == MEMBER_STATIC_FIELD)
               ? site->owner
               : NULL;
}

/* The type of a host call's result as the JDK or the classpath declares it, or NULL. A chain of
 * calls asks about each link, so the answer is kept. */
static const char *declared_result(const Node *call)
{
    MemberSite *site = AS(MemberSite, call->value);
    if (site->kind == MEMBER_CONSTRUCTOR)
        return site->owner->name;
    if (site->result_type == NULL && foreign_runtime != NULL) {
        check_c_stack();
        bool has_receiver = site->kind == MEMBER_METHOD || site->kind == MEMBER_FIELD;
        const char *owner = site->owner != NULL ? site->owner->name
                            : has_receiver      ? static_type_of(node_child(call, 0))
                                                : NULL;
        const char *result =
            owner == NULL || strchr(owner, '.') == NULL
                ? NULL
                : foreign_runtime->result_type(owner, site, call->children.count - has_receiver);
        site->result_type = result != NULL ? result : "";
    }
    return site->result_type != NULL && site->result_type[0] != '\0' ? site->result_type : NULL;
}

static bool member_gives_primitive(const Node *call)
{
    if (declared_result(call) != NULL)
        return primitive_class_named(declared_result(call)) != NULL;
    const MemberSite *site = AS(MemberSite, call->value);
    if (site->kind != MEMBER_METHOD && site->kind != MEMBER_FIELD)
        return site->kind != MEMBER_CONSTRUCTOR &&
               (is_of_math(site) ||
                (site->owner != CLS(Collections) && !is_among(site->name, object_members)));
    if (site->owner == NULL && !has_static_class(node_child(call, 0)))
        return false;
    Class *cls = site->owner != NULL ? site->owner : evident_class(node_child(call, 0));
    if (cls != NULL && (class_has_trait(cls, TRAIT_NUMBER) || class_extends(cls, CLS(Enum))))
        return true;
    bool is_programs = cls != NULL && (class_extends(cls, CLS(IRecord)) ||
                                       (class_extends(cls, CLS(IType)) && !is_library_class(cls)));
    return !is_programs && !is_among(site->name, object_members);
}

static bool returns_long(Var *var, int argc)
{
    Value arglists = is_hinted(var) ? coll_get(var_meta(var), KEYWORD("arglists"), NIL) : NIL;
    FOR_SEQ (cell, has_trait(arglists, TRAIT_SEQUENTIAL) ? arglists : NIL)
        if (is_symbol_named(tag_of(seq_first(cell)), "long") && coll_count(seq_first(cell)) == argc)
            return true;
    return var->ns != NULL && is_symbol_named(var->ns->name, "clojure.math");
}

/* The budget bounds the search, which could take exponential time in a chain of locals. */
static bool is_primitive_within(const Node *node, int *budget)
{
    node = origin_of(node);
    if (hint_of(node) != NIL || --*budget < 0)
        return static_kind(node) == STATIC_INTEGER;
    if (node->op == NODE_HOST_CALL)
        return member_gives_primitive(node);
    if (node->op == NODE_DO || node->op == NODE_LET)
        return is_primitive_within(node_last(node), budget);
    bool is_arithmetic = is_among(core_function_of(node), arithmetic_functions);
    if (node->op != NODE_IF && node->op != NODE_CASE && !is_arithmetic) {
        Var *var = var_called_by(node);
        return static_kind(node) == STATIC_INTEGER ||
               (var != NULL && returns_long(var, node->children.count - 1));
    }
    for (int i = 1; i < node->children.count; i++)
        if (node_child(node, i)->op != NODE_THROW &&
            !is_primitive_within(node_child(node, i), budget))
            return false;
    return true;
}

bool is_primitive_if_integer(const Node *node)
{
    int budget = MOST_NODES_SEARCHED;
    return is_primitive_within(node, &budget);
}

bool is_int_on_jvm(const Node *node)
{
    static const char *const functions[] = {"count", "alength", "compare", NULL};
    static const char *const members[] = {
        "count",    "indexOf",       "lastIndexOf",   "compareTo",   "ordinal",   "intValue",
        "parseInt", "nextInt",       "toIntExact",    "codePointAt", "getInt",    "readInt",
        "getYear",  "getMonthValue", "getDayOfMonth", "getHour",     "getMinute", NULL,
    };
    node = origin_of(node);
    if (hint_of(node) != NIL)
        return is_symbol_named(hint_of(node), "int");
    /* A tree that comes back from a late pass has the instruction in place of the call. */
    if (node->op == NODE_PRIMITIVE)
        return node->opcode == OP_COUNT;
    if (node->op != NODE_HOST_CALL)
        return is_among(core_function_of(node), functions);
    /* The size of a file is a long. */
    const MemberSite *site = AS(MemberSite, node->value);
    if (strcmp(site->name, "size") == 0 || strcmp(site->name, "length") == 0)
        return site->kind == MEMBER_METHOD && evident_class(node_child(node, 0)) != CLS(File);
    return is_among(site->name, members);
}

/* Classes */

bool has_static_class(const Node *node)
{
    node = origin_of(node);
    if (hint_of(node) != NIL)
        return true;
    if (node->op == NODE_VAR)
        return AS(Var, node->value)->ns == namespace_core() || is_hinted(AS(Var, node->value));
    if (node->op != NODE_INVOKE)
        return node->op != NODE_LOCAL || node->binding->has_declared_type;
    Var *var = var_called_by(node);
    if (var != NULL && (var->builtin != NULL || var->image_entry != NULL))
        return !is_among(core_function_of(node), untyped_functions);
    return var != NULL && is_hinted(var);
}

static const char *const primitive_casts[] = {"boolean", "byte",  "char",   "short", "int",
                                              "long",    "float", "double", NULL};

/* ^bytes and its kin. */
static Class *array_class_of_hint(const char *name)
{
    size_t length = strlen(name);
    if (strcmp(name, "objects") == 0)
        return array_class_of(CLS(Object));
    if (length < 2 || name[length - 1] != 's')
        return NULL;
    Class *component = primitive_class_named(string_to_c(string_from_utf8(name, length - 1)));
    return component != NULL ? array_class_of(component) : NULL;
}

/* A full name is not looked up, since that may load its class. */
static const char *type_of_hint(Value hint)
{
    if (is_class(hint) || is_string(hint))
        return is_class(hint) ? AS(Class, hint)->name : string_to_c(hint);
    if (!is_symbol(hint))
        return NULL;
    const char *name = symbol_c_name(hint);
    Value named = AS(Symbol, hint)->ns != NIL ? resolve_symbol(namespace_current(), hint)
                                              : namespace_lookup(namespace_current(), hint);
    Class *cls = is_class(named) ? AS(Class, named) : array_class_of_hint(name);
    return cls != NULL ? cls->name : name;
}

static Value result_hint(Var *var, int argc)
{
    if (var == NULL || !is_hinted(var))
        return NIL;
    Value arglists = coll_get(var_meta(var), KEYWORD("arglists"), NIL);
    FOR_SEQ (cell, has_trait(arglists, TRAIT_SEQUENTIAL) ? arglists : NIL)
        if (tag_of(seq_first(cell)) != NIL && coll_count(seq_first(cell)) == argc)
            return tag_of(seq_first(cell));
    return coll_get(var_meta(var), KEYWORD("tag"), NIL);
}

const char *static_type_of(const Node *node)
{
    node = origin_of(node);
    Value hint = hint_of(node);
    if (hint == NIL)
        hint = node->op == NODE_VAR ? result_hint(AS(Var, node->value), -1)
                                    : result_hint(var_called_by(node), node->children.count - 1);
    if (hint != NIL)
        return type_of_hint(hint);
    if (node->op == NODE_HOST_CALL && declared_result(node) != NULL)
        return declared_result(node);
    if (node->op == NODE_CONST && is_string(node->value))
        return CLS(String)->name;
    const char *function = core_function_of(node);
    if (is_among(function, primitive_casts))
        return function;
    if (node->op != NODE_HOST_CALL && is_int_on_jvm(node))
        return "int";
    bool is_constant_number = node->op == NODE_CONST && is_number(node->value);
    bool is_arithmetic = node->op == NODE_INVOKE && static_kind(node) == STATIC_PERHAPS_DOUBLE;
    if (is_constant_number || is_arithmetic || is_primitive_if_integer(node))
        return PERHAPS_PRIMITIVE;
    return has_static_class(node) ? NULL : CLS(Object)->name;
}

bool has_certain_class(const Node *node)
{
    const char *type = static_type_of(node);
    return type != NULL && strcmp(type, CLS(Object)->name) != 0 &&
           strcmp(type, PERHAPS_PRIMITIVE) != 0;
}
