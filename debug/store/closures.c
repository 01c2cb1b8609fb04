/* The kinds of functions as values, and of lazy seqs: code (code.h) with the values of its
 * captures.
 */
#include "debug/store/code.h"
#include "vm/collections/collection.h"
#include "vm/memory/sweep.h"
#include "vm/object/member.h"
#include "vm/object/namespace.h"
#include "vm/seqs/lazy.h"

CLASS(Code, "framelet.store.Code", "");

Value code_by_names(Code code, Parts *parts, ValueList names, const char *label)
{
    bool is_same = parts->left == names.count;
    code.header.cls = CLS(Code);
    code.name_count = names.count;
    code.slots = NEW_ARRAY(int, names.count + 1);
    bool *is_found = NEW_ARRAY(bool, names.count + 1);
    for (int i = 0; is_same && i < names.count; i++) {
        Value name = take_of(parts, CLS(String));
        int slot = 0;
        while (slot < names.count && (is_found[slot] || !string_equals(names.items[slot], name)))
            slot++;
        is_same = slot < names.count;
        is_found[slot] = true;
        code.slots[i] = slot;
    }
    if (!is_same)
        return placeholder_new(string_format("fn %s", label));
    return (Value)memcpy(NEW(Code), &code, sizeof code);
}

/* The code comes again among the contents, so that a shell need not remember it. */
static void add_code(Encoder *encoder, Value code, Value meta)
{
    begin_contents(encoder);
    add_part(encoder, code);
    add_part(encoder, meta);
}

static void take_captures(Parts *contents, const Code *code, Value *captures, int64_t count)
{
    for (int i = 0; i < code->name_count; i++) {
        Value value = take(contents);
        if (code->slots[i] != NO_SLOT)
            captures[code->slots[i]] = value;
    }
    for (int64_t i = code->name_count; code->takes_more && i < count; i++)
        captures[i] = take(contents);
}

static const Code *take_code(Parts *parts, const Function *function, const Builtin *native)
{
    const Code *code = AS(Code, take_of(parts, CLS(Code)));
    if (code->function != function || code->native != native)
        throw_damaged("a function has the contents of another");
    return code;
}

static bool lacks_code(const Parts *parts)
{
    return parts->left > 0 && is_placeholder(parts->next[0]);
}

/* Closures of compiled code */

static void fill_closure(Value shell, Parts *contents)
{
    Closure *closure = AS(Closure, shell);
    const Code *code = take_code(contents, closure->function, NULL);
    closure->meta = take_meta(contents);
    take_captures(contents, code, closure->captures, 0);
}

SHELL_KIND(closure, "closure")
{
    if (lacks_code(parts))
        return take(parts);
    const Code *code = AS(Code, take_of(parts, CLS(Code)));
    if (code->function == NULL)
        throw_damaged("a closure has no function");
    return (Value)closure_new(code->function);
}

static const Kind *describe_closure(Encoder *encoder, Value v)
{
    const Closure *closure = AS(Closure, v);
    Var *var = closure->function->image_entry ? library_var_of(closure->function->name) : NULL;
    if (var != NULL && var->root == v && !is_private_function(var))
        return describe_library_value(encoder, var);
    if (closure->function->tree == NULL)
        closure = closure_with_tree(closure);
    if (closure == NULL)
        return NULL;
    const Function *function = closure->function;
    Value code = handle_new(CLS(FunctionHandle), function);
    add_part(encoder, code);
    add_code(encoder, code, closure->meta);
    for (int i = 0; i < function->capture_count + function->kept_count; i++)
        add_data(encoder, function->is_library ? NIL : function->capture_names[i],
                 soft_read(closure->captures[i]));
    return &closure_kind;
}

DESCRIBER(Closure, describe_closure);

/* Closures and lazy seqs made in C */

static const Code *take_native(Parts *parts, bool is_lazy_step)
{
    const Code *code = AS(Code, take_of(parts, CLS(Code)));
    if (code->native == NULL || code->is_lazy_step != is_lazy_step)
        throw_damaged("a function has the wrong kind of code");
    return code;
}

static void fill_native_closure(Value shell, Parts *contents)
{
    NativeClosure *closure = AS(NativeClosure, shell);
    const Code *code = take_code(contents, NULL, closure->native);
    closure->meta = take_meta(contents);
    take_captures(contents, code, closure->captures, closure->capture_count);
}

SHELL_KIND(native_closure, "native-closure")
{
    if (lacks_code(parts))
        return take(parts);
    const Code *code = take_native(parts, false);
    int count = take_index(parts, code->takes_more ? bytes_left(parts) : code->name_count);
    if (count < code->name_count)
        throw_damaged("a function has too few captures");
    return native_closure_new(code->native, count, NEW_ARRAY(Value, count + 1));
}

static const Kind *describe_native_closure(Encoder *encoder, Value v)
{
    const NativeClosure *closure = AS(NativeClosure, v);
    Value code = native_handle(closure->native, (int)closure->capture_count, false);
    if (code == NIL)
        return NULL;
    add_part(encoder, code);
    add_part(encoder, fixnum(closure->capture_count));
    add_code(encoder, code, closure->meta);
    for (int64_t i = 0; i < closure->capture_count; i++)
        add_data(encoder, NIL, closure->captures[i]);
    return &native_closure_kind;
}

DESCRIBER(NativeClosure, describe_native_closure);

static void fill_unrealized(Value shell, Parts *contents)
{
    LazySeq *lazy = AS(LazySeq, shell);
    const Code *code = take_code(contents, NULL, (const Builtin *)lazy->state);
    lazy->seq.meta = take_meta(contents);
    take_captures(contents, code, lazy->slots, 0);
}

SHELL_KIND(unrealized, "lazy-seq")
{
    return lacks_code(parts) ? take(parts)
                             : (Value)lazy_seq_alloc(take_native(parts, true)->native);
}

static void fill_realized(Value shell, Parts *contents)
{
    LazySeq *lazy = AS(LazySeq, shell);
    lazy->seq.meta = take_meta(contents);
    Value seq = lazy->slots[0] = take_seq(contents);
    /* A placeholder is taken as a lazy seq, which a realised one may not hold. */
    if (is_lazy_seq(seq) || has_class(seq, CLS(EmptyList)))
        lazy->state = AS(LazySeq, lazy_seq_over(seq))->state;
}

SHELL_KIND(realized, "realized-seq")
{
    return lazy_seq_realized(NIL);
}

static const Kind *describe_lazy_seq(Encoder *encoder, Value v)
{
    const LazySeq *lazy = AS(LazySeq, v);
    const Builtin *step = lazy_seq_next_step(v);
    Value code = step != NULL ? native_handle(step, step->min_args, true) : NIL;
    LazySeq *copy = code != NIL ? AS(LazySeq, lazy_seq_of(step, NIL, lazy->slots)) : NULL;
    /* Asked last, since another thread may have realised it meanwhile. */
    Value seq = lazy_seq_peek(v);
    if (seq != NONE) {
        begin_contents(encoder);
        add_part(encoder, meta_of(v));
        add_part(encoder, seq);
        return &realized_kind;
    }
    if (copy == NULL)
        return NULL;
    add_part(encoder, code);
    add_code(encoder, code, meta_of(v));
    for (int i = 0; i < step->min_args; i++)
        add_data(encoder, NIL, copy->slots[i]);
    return &unrealized_kind;
}

DESCRIBER(LazySeq, describe_lazy_seq);

/* Functions with no captures */

KIND(builtin, "builtin")
{
    const char *ns = take_absent(parts) ? NULL : take_name(parts), *name = take_name(parts);
    const Builtin *builtin = builtin_find(ns, name);
    if (builtin != NULL && (ns != NULL || is_stable_native(builtin)))
        return (Value)builtin;
    /* It may have been written in C then, and in Clojure now. */
    Var *var = ns != NULL ? library_var_of(string_to_c(string_format("%s/%s", ns, name))) : NULL;
    return var != NULL && var_root(var) != NONE ? var_root(var)
                                                : placeholder_new(string_format("fn %s", name));
}

static const Kind *describe_builtin(Encoder *encoder, Value v)
{
    const Builtin *builtin = AS(Builtin, v);
    if (builtin->ns == NULL && !is_stable_native(builtin))
        return NULL;
    add_part(encoder, builtin->ns != NULL ? string_from_c(builtin->ns) : NIL);
    add_name(encoder, builtin->name);
    return &builtin_kind;
}

DESCRIBER(Builtin, describe_builtin);

static const char *const member_kind_names[] = {
    [MEMBER_METHOD] = "method",
    [MEMBER_FIELD] = "field",
    [MEMBER_SET_FIELD] = "set-field",
    [MEMBER_STATIC] = "static-method",
    [MEMBER_STATIC_FIELD] = "static-field",
    [MEMBER_CONSTRUCTOR] = "constructor",
};

KIND(member, "member")
{
    const char *kind_name = take_name(parts);
    Value owner = take(parts);
    if (is_placeholder(owner))
        return owner;
    for (MemberKind kind = 0; kind < COUNT_OF(member_kind_names); kind++) {
        bool needs_owner =
            kind == MEMBER_STATIC || kind == MEMBER_STATIC_FIELD || kind == MEMBER_CONSTRUCTOR;
        if (strcmp(member_kind_names[kind], kind_name) == 0 &&
            (is_class(owner) || (owner == NIL && !needs_owner)))
            return member_site_new(kind, AS(Class, owner), take_name(parts));
    }
    throw_damaged("a member is malformed");
}

static const Kind *describe_member(Encoder *encoder, Value v)
{
    const MemberSite *site = AS(MemberSite, v);
    add_name(encoder, member_kind_names[site->kind]);
    add_part(encoder, (Value)site->owner);
    add_name(encoder, site->name);
    return &member_kind;
}

DESCRIBER(MemberSite, describe_member);
