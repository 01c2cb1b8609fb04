/* Forms that stand for others because of metadata: a var marked :const or :inline, and a host
 * method whose overload is named by :param-tags. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

/* No var of the built-in library is inlined, so its metadata can stay undecoded. */
static Value var_hint(Var *var, Value key)
{
    return var->flags & VAR_META_PENDING ? NIL : coll_get(var_meta(var), key, NIL);
}

Value constant_of(Var *var)
{
    return is_truthy(var_hint(var, KEYWORD("const"))) ? var_root(var) : NONE;
}

static Value inlined_call(Var *var, Value call)
{
    Value expander = var_hint(var, KEYWORD("inline"));
    if (!has_trait(expander, TRAIT_IFN))
        return call;
    Value arities = var_hint(var, KEYWORD("inline-arities"));
    if (arities != NIL && !is_truthy(call1(arities, fixnum(coll_count(call) - 1))))
        return call;
    return call_apply(expander, seq_next(call));
}

/* The types of a qualified method's arguments, with nil for a receiver; NONE if it names none. */
static Value argument_tags(Value symbol)
{
    Value tags = coll_get(meta_of(symbol), KEYWORD("param-tags"), NIL);
    Value site = tags == NIL ? NONE : qualified_member(symbol);
    if (site == NONE)
        return NONE;
    return AS(MemberSite, site)->kind == MEMBER_METHOD ? seq_cons(NIL, tags) : tags;
}

/* One body serves all overloads of a host method, and tells them apart by the arguments' classes.
 */
static Value cast_to_tag(Value tag, Value form)
{
    if (!is_symbol(tag) || is_symbol_named(tag, "_"))
        return form;
    if (primitive_class_named(symbol_c_name(tag)) == NULL)
        return with_meta(LIST_FORM(SYMBOL("do"), form), MAP_OF(KEYWORD("tag"), tag));
    return LIST_FORM(symbol_new(string_from_c("clojure.core"), AS(Symbol, tag)->name), form);
}

static Value tagged_call(Env env, Value method, Value tags, Value arguments)
{
    if (coll_count(tags) != coll_count(arguments))
        REJECT_ARGUMENT(env, "Invocation of %S expected %d arguments, but received %d", method,
                        (int)coll_count(tags), (int)coll_count(arguments));
    Value call = vector_conj(vector_empty(), with_meta(method, NIL));
    FOR_SEQ (cell, arguments) {
        call = vector_conj(call, cast_to_tag(seq_first(tags), seq_first(cell)));
        tags = seq_next(tags);
    }
    return seq_of(call);
}

Value inline_method_value(Env env, Value symbol)
{
    Value tags = argument_tags(symbol);
    if (tags == NONE)
        return symbol;
    Value params = vector_empty();
    for (int64_t i = coll_count(tags); i > 0; i--)
        params = vector_conj(params, call0(UPCALL(core_gensym)));
    return LIST_FORM(SYMBOL("fn*"), params, tagged_call(env, symbol, tags, params));
}

Value inline_call_form(Env env, Value call)
{
    Value head = seq_first(call);
    if (!is_symbol(head) || find_special_form(head) != NULL || find_local(&env, head) != NULL)
        return call;
    Var *var = find_var(head);
    if (var != NULL)
        return inlined_call(var, call);
    Value tags = argument_tags(head);
    return tags == NONE ? call : tagged_call(env, head, tags, seq_next(call));
}
