/* The values that instructions hold, as plain EDN. Data is [:const data]. What EDN has no notation
 * for, such as a var or a regex, is a vector that says how to find or make it. */
#include "compiler/data/data.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/type.h"
#include "vm/object/upcalls.h"
#include "vm/regex/regex.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

static const char *const member_kinds[] = {
    [MEMBER_METHOD] = "method",       [MEMBER_FIELD] = "field",
    [MEMBER_SET_FIELD] = "set-field", [MEMBER_STATIC] = "static",
    [MEMBER_CONSTRUCTOR] = "new",     [MEMBER_STATIC_FIELD] = "static-field"};
static const char *const type_kinds[] = {[TYPE_DEFTYPE] = "deftype",
                                         [TYPE_RECORD] = "record",
                                         [TYPE_REIFY] = "reify",
                                         [TYPE_INTERFACE] = "interface"};
static const NodeOp supported_ops[] = {NODE_DEF, NODE_SET_VAR, NODE_WITH_META, NODE_DEFTYPE};

static Value class_operand(const Class *cls)
{
    if (!(cls->flags & CLASS_DEFINED))
        return VECTOR_OF(KEYWORD("class"), string_from_c(cls->name));
    const Type *type = (const Type *)cls;
    return VECTOR_OF(KEYWORD("type"), string_from_c(cls->name),
                     keyword_from_c(type_kinds[type->kind]), operand_of(type->fields),
                     operand_of(type->interfaces));
}

/* [:const coll] if all its items are plain. */
static Value collection_operand(Value kind, Value coll)
{
    Value operand = VECTOR_OF(kind);
    bool is_plain = true;
    FOR_SEQ (cell, coll) {
        Value item = operand_of(seq_first(cell));
        is_plain &= vector_at(item, 0) == KEYWORD("const");
        operand = vector_conj(operand, item);
    }
    return is_plain ? VECTOR_OF(KEYWORD("const"), coll) : operand;
}

static Value bare_operand(Value v)
{
    if (is_var(v) && AS(Var, v)->ns != NULL)
        return VECTOR_OF(KEYWORD("var"),
                         symbol_new(to_str(AS(Var, v)->ns->name), to_str(AS(Var, v)->name)));
    if (is_class(v))
        return class_operand(AS(Class, v));
    if (is_namespace(v))
        return VECTOR_OF(KEYWORD("namespace"), AS(Namespace, v)->name);
    if (has_class(v, CLS(Pattern)))
        return VECTOR_OF(KEYWORD("regex"), to_str(v));
    if (has_class(v, CLS(MemberSite))) {
        const MemberSite *site = AS(MemberSite, v);
        return VECTOR_OF(KEYWORD("member"), keyword_from_c(member_kinds[site->kind]),
                         site->owner == NULL ? NIL : class_operand(site->owner),
                         string_from_c(site->name));
    }
    if (has_class(v, CLS(Builtin)) && AS(Builtin, v)->ns != NULL)
        return VECTOR_OF(KEYWORD("builtin"), string_from_c(AS(Builtin, v)->ns),
                         string_from_c(AS(Builtin, v)->name));
    for (size_t i = 0; i < COUNT_OF(supported_ops); i++) {
        if (has_class(v, CLS(Builtin)) && v == support_builtin(supported_ops[i]))
            return VECTOR_OF(KEYWORD("special"), string_from_c(AS(Builtin, v)->name));
    }
    if (!has_trait(v, TRAIT_COLL) || has_trait(v, TRAIT_SORTED) || has_defined_class(v))
        return VECTOR_OF(KEYWORD("const"), v);
    if (has_trait(v, TRAIT_SEQUENTIAL))
        return collection_operand(has_trait(v, TRAIT_VECTOR) ? KEYWORD("vector") : KEYWORD("list"),
                                  v);
    return collection_operand(has_trait(v, TRAIT_MAP) ? KEYWORD("map") : KEYWORD("set"), v);
}

Value operand_of(Value v)
{
    if (v == NIL)
        return VECTOR_OF(KEYWORD("const"), NIL);
    check_c_stack();
    Value meta = is_symbol(v) || has_trait(v, TRAIT_COLL) ? meta_of(v) : NIL;
    if (has_trait(v, TRAIT_SEQ))
        meta = coll_dissoc(coll_dissoc(meta, KEYWORD("line")), KEYWORD("column"));
    if (coll_count(meta) == 0)
        return bare_operand(v);
    return VECTOR_OF(KEYWORD("with-meta"), bare_operand(v), operand_of(meta));
}

/* And back */

static _Noreturn void reject(Value operand)
{
    THROW(IllegalArgumentException, "%V is malformed, or names nothing", operand);
}

static Value part(Value operand, int index, const Class *cls)
{
    Value v = coll_nth(operand, index, NONE);
    if (!is_instance(v, cls))
        reject(operand);
    return v;
}

static const char *name_in(Value operand, int index)
{
    return string_to_c(part(operand, index, CLS(String)));
}

static int kind_in(Value operand, int index, const char *const *kinds, int count)
{
    for (int i = 0; i < count; i++) {
        if (coll_nth(operand, index, NIL) == keyword_from_c(kinds[i]))
            return i;
    }
    reject(operand);
}

/* As in source, a built-in namespace loads when it is first named. */
static Namespace *namespace_named(Value name)
{
    if (namespace_find(name) == NULL)
        load_if_built_in(name);
    return namespace_ensure(name);
}

static Value var_value(Value operand)
{
    const Symbol *name = AS(Symbol, part(operand, 1, CLS(Symbol)));
    if (name->ns == NIL)
        reject(operand);
    return (Value)namespace_intern(namespace_named(symbol_new(NIL, name->ns)),
                                   symbol_new(NIL, name->name));
}

static Value vector_of_class(Value operand, int index, const Class *cls)
{
    Value items = vector_from(operand_value(coll_nth(operand, index, NIL)));
    for (int i = 0; i < coll_count(items); i++) {
        if (!is_instance(vector_at(items, i), cls))
            reject(operand);
    }
    return items;
}

/* The type of that name if it is still the same one, as it is in the process that compiled it. */
static Value type_value(Value operand)
{
    TypeKind kind = kind_in(operand, 2, type_kinds, COUNT_OF(type_kinds));
    Value fields = vector_of_class(operand, 3, CLS(Symbol));
    Value interfaces = vector_of_class(operand, 4, CLS(Class));
    const Type *known = (const Type *)class_find(name_in(operand, 1));
    if (known != NULL && (known->base.flags & CLASS_DEFINED) && known->kind == kind &&
        equiv(known->fields, fields) && equiv(known->interfaces, interfaces))
        return (Value)known;
    return (Value)type_new(kind, name_in(operand, 1), fields, interfaces);
}

static Value member_value(Value operand)
{
    MemberKind kind = kind_in(operand, 1, member_kinds, COUNT_OF(member_kinds));
    Value owner = coll_nth(operand, 2, NIL) == NIL ? NIL : operand_value(vector_at(operand, 2));
    bool has_receiver = kind == MEMBER_METHOD || kind == MEMBER_FIELD || kind == MEMBER_SET_FIELD;
    if (owner == NIL ? !has_receiver : !is_class(owner))
        reject(operand);
    return member_site_new(kind, AS(Class, owner), name_in(operand, 3));
}

static Value special_value(Value operand)
{
    for (size_t i = 0; i < COUNT_OF(supported_ops); i++) {
        Value builtin = support_builtin(supported_ops[i]);
        if (strcmp(AS(Builtin, builtin)->name, name_in(operand, 1)) == 0)
            return builtin;
    }
    reject(operand);
}

static Value collection_value(Value empty, Value operand)
{
    FOR_SEQ (cell, seq_next(operand))
        empty = coll_conj(empty, operand_value(seq_first(cell)));
    return empty;
}

Value operand_value(Value operand)
{
    check_c_stack();
    if (!is_plain_vector(operand) || coll_count(operand) < 2)
        reject(operand);
    Value kind = vector_at(operand, 0);
    if (kind == KEYWORD("const"))
        return vector_at(operand, 1);
    if (kind == KEYWORD("var"))
        return var_value(operand);
    if (kind == KEYWORD("class") && class_find(name_in(operand, 1)) != NULL)
        return (Value)class_find(name_in(operand, 1));
    if (kind == KEYWORD("builtin") &&
        builtin_find(name_in(operand, 1), name_in(operand, 2)) != NULL)
        return (Value)builtin_find(name_in(operand, 1), name_in(operand, 2));
    if (kind == KEYWORD("type"))
        return type_value(operand);
    if (kind == KEYWORD("namespace"))
        return (Value)namespace_named(part(operand, 1, CLS(Symbol)));
    if (kind == KEYWORD("regex"))
        return pattern_compile(part(operand, 1, CLS(String)), 0);
    if (kind == KEYWORD("member"))
        return member_value(operand);
    if (kind == KEYWORD("special"))
        return special_value(operand);
    if (kind == KEYWORD("with-meta"))
        return with_meta(operand_value(vector_at(operand, 1)),
                         operand_value(coll_nth(operand, 2, NIL)));
    if (kind == KEYWORD("vector"))
        return collection_value(vector_empty(), operand);
    if (kind == KEYWORD("list"))
        return call_apply(UPCALL(core_list), collection_value(vector_empty(), operand));
    if (kind == KEYWORD("map"))
        return collection_value(map_empty(), operand);
    if (kind == KEYWORD("set"))
        return collection_value(set_empty(), operand);
    reject(operand);
}
