/* Emitting functions: where their locals live, the descriptors of their lexical frames, and the
 * instructions that make closures. */
#include "compiler/emitter/emitter.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

/* The register below a call's first holds the function itself. */
#define SELF_REGISTER (-1)

Location locate(const Emitter *emitter, Binding *binding)
{
    const FnInfo *fn = emitter->fn->fn;
    const Binding *holder = binding_holder(binding);
    int captured = binding_index(&fn->captures, holder);
    if (captured >= 0 && fn->is_once)
        return (Location){false, emitter->first_capture_register + captured, binding->field};
    if (captured >= 0)
        return (Location){true, captured, binding->field};
    int kept = binding_index(&fn->kept, holder);
    if (kept >= 0)
        return (Location){true, fn->captures.count + kept, binding->field};
    return (Location){false, holder == emitter->fn->binding ? SELF_REGISTER : holder->reg,
                      binding->field};
}

void emit_load(Emitter *emitter, Binding *binding, int to)
{
    Location at = locate(emitter, binding);
    if (at.field != NO_FIELD)
        emit_abc(emitter, OP_FIELD, to, emit_binding_operand(emitter, binding->instance), at.field);
    else if (at.is_capture)
        emit_abc(emitter, OP_CAPTURE, to, at.index, 0);
    else if (at.index == SELF_REGISTER)
        emit_abc(emitter, OP_SELF, to, 0, 0);
    else
        emit_move(emitter, to, at.index);
}

int emit_binding_operand(Emitter *emitter, Binding *binding)
{
    Location at = locate(emitter, binding);
    if (at.field == NO_FIELD && !at.is_capture && at.index != SELF_REGISTER)
        return at.index;
    int reg = take_register(emitter);
    emit_load(emitter, binding, reg);
    emitter->next_register = reg + 1;
    return reg;
}

static bool is_lookup(Value head)
{
    static const char *const names[] = {"get", "get-in", "getenv", "getProperty"};
    for (size_t i = 0; is_symbol(head) && i < COUNT_OF(names); i++)
        if (strcmp(symbol_c_name(head), names[i]) == 0)
            return true;
    return false;
}

/* The keyword or string that a form such as (:k m), (get m :k) or (get-in m [:a :k]) looks up, or
 * nil. */
static Value looked_up_key(Value form)
{
    if (form == NONE || !has_trait(form, TRAIT_SEQ))
        return NIL;
    Value key = seq_first(form);
    if (is_lookup(key))
        key = coll_nth(form, AS(Symbol, key)->ns != NIL && coll_count(form) == 2 ? 1 : 2, NIL);
    if (has_trait(key, TRAIT_VECTOR) && coll_count(key) > 0)
        key = coll_nth(key, coll_count(key) - 1, NIL);
    return is_keyword(key) || is_string(key) ? key : NIL;
}

COMPILER_INTERNAL(
    rt_looked_up_key, "looked-up-key", 1, 1, "([form])",
    "The keyword or string that a form such as (:k m) or (get m :k) looks up, or nil.")
{
    return looked_up_key(args[0]);
}

/* Of its metadata, a name keeps only the mark that reports must heed. It gains the key that its
 * value was looked up by, which may be a secret's name where its own is not. */
static Value visible_name(const Binding *binding)
{
    const Symbol *name = AS(Symbol, binding->name);
    if (is_truthy(coll_get(meta_of(binding->name), KEYWORD("secret"), NIL)))
        return with_meta(symbol_new(NIL, name->name), MAP_OF(KEYWORD("secret"), TRUE_VALUE));
    Value key = binding->init != NULL ? looked_up_key(binding->init->form) : NIL;
    if (key != NIL)
        return with_meta(symbol_new(NIL, name->name), MAP_OF(KEYWORD("framelet/key"), key));
    return name->short_arg != 0 ? short_arg_symbol(name->short_arg) : symbol_new(NIL, name->name);
}

static Scope *describe_frame(const Emitter *emitter, const LexicalFrame *frame, const Scope *parent)
{
    Scope *scope = heap_alloc(sizeof(Scope) + sizeof(Local) * (size_t)frame->bindings.count);
    scope->parent = parent;
    scope->count = frame->bindings.count;
    for (int i = 0; i < scope->count; i++) {
        Binding *binding = frame->bindings.items[i];
        scope->locals[i] = (Local){visible_name(binding), locate(emitter, binding)};
    }
    return scope;
}

/* The frames that a call starts with: its own, on top of those around the function. */
static const Scope *describe_entry(const Emitter *emitter, const LexicalFrame *frame,
                                   bool is_inherited)
{
    if (frame == NULL)
        return NULL;
    check_c_stack();
    is_inherited |= frame == emitter->fn->frame;
    Scope *scope =
        describe_frame(emitter, frame, describe_entry(emitter, frame->parent, is_inherited));
    scope->is_inherited = is_inherited;
    return scope;
}

void emit_push_frame(Emitter *emitter, const LexicalFrame *frame, const Binding *binding)
{
    if (frame == NULL || (binding != NULL && binding_index(&frame->bindings, binding) < 0))
        return;
    emitter->scope = describe_frame(emitter, frame, emitter->scope);
    emit(emitter, (Instruction){.op = OP_PUSH_FRAME, .x.scope = emitter->scope});
}

void emit_pop_frames(Emitter *emitter, const Scope *scope)
{
    if (emitter->scope != scope)
        emit(emitter, (Instruction){.op = OP_POP_FRAMES, .x.scope = scope});
    emitter->scope = scope;
}

/* With its captures in registers, a lazy seq's body can let go of the head of its input. */
static void emit_capture_copies(Emitter *emitter)
{
    emitter->first_capture_register = emitter->next_register;
    for (int i = 0; emitter->fn->fn->is_once && i < emitter->fn->fn->captures.count; i++)
        emit_abc(emitter, OP_CAPTURE, take_register(emitter), i, 0);
}

static Proto *emit_arity(const Unit *unit, const Node *fn, const Node *method)
{
    Emitter emitter = {.unit = unit, .fn = fn, .site = NO_SITE, .is_reachable = true};
    begin_code(&emitter, method);
    int parameter_count = method->children.count - 1;
    int outer_site = site_begin(&emitter, method, RESULT_RETURNED, TO_CALLER);
    for (int i = 0; i < parameter_count; i++)
        node_child(method, i)->binding->reg = take_register(&emitter);
    emit_capture_copies(&emitter);

    Proto *proto = NEW(Proto);
    proto->is_variadic = method->is_variadic;
    proto->param_count = parameter_count - method->is_variadic;
    proto->scope = emitter.scope = describe_entry(&emitter, method->frame, false);
    emitter.loop = (Loop){emitter.code.count, method, emitter.scope};
    for (int i = 0; i < parameter_count; i++) {
        Opcode coercion = node_child(method, i)->binding->coercion;
        if (coercion != NO_COERCION)
            emit_abc(&emitter, coercion, i, i, 0);
    }
    emit_node(&emitter, node_last(method), TO_CALLER);
    site_end(&emitter, outer_site);
    finish_code(&emitter, proto);
    return proto;
}

static bool takes_form_and_env(const Node *fn)
{
    if (fn->children.count == 0 || node_child(fn, 0)->children.count < 3)
        return false;
    return is_symbol_named(node_child(node_child(fn, 0), 0)->binding->name, "&form");
}

static const Value *capture_names(const FnInfo *info)
{
    ValueList names = {0};
    for (int i = 0; i < info->captures.count; i++)
        LIST_PUSH(names, info->captures.items[i]->name);
    for (int i = 0; i < info->kept.count; i++)
        LIST_PUSH(names, info->kept.items[i]->name);
    return names.items;
}

Function *emit_function(const Unit *unit, const Node *fn)
{
    Function *function = NEW(Function);
    *function = (Function){.capture_count = fn->fn->captures.count,
                           .kept_count = fn->fn->kept.count,
                           .capture_names = capture_names(fn->fn),
                           .arities = NEW_ARRAY(Proto *, fn->children.count),
                           .name = fn->fn->name,
                           .ns_name = unit->ns_name,
                           .form = unit->is_library ? NONE : fn->form,
                           .local_name = fn->fn->local_name,
                           .primitive_arities = unit->is_library ? NIL : fn->fn->primitive_arities,
                           .span = fn->span,
                           .tree = fn->fn->tree,
                           .is_once = fn->fn->is_once,
                           .is_top_level = fn->fn->is_top_level,
                           .is_library = unit->is_library,
                           .is_instrumented = unit->is_instrumented,
                           .is_macro = takes_form_and_env(fn)};
    for (int i = 0; i < fn->children.count; i++)
        function_add_arity(function, emit_arity(unit, fn, node_child(fn, i)));
    return function;
}

void emit_closure(Emitter *emitter, const Node *fn, int to)
{
    const FnInfo *info = fn->fn;
    Function *function = emit_function(emitter->unit, fn);
    Location *kept = NEW_ARRAY(Location, info->kept.count);
    for (int i = 0; i < info->kept.count; i++)
        kept[i] = locate(emitter, info->kept.items[i]);
    function->kept = kept;

    int first = emitter->next_register;
    for (int i = 0; i < info->captures.count; i++)
        emit_load(emitter, info->captures.items[i], take_register(emitter));
    emit(emitter, (Instruction){.op = OP_CLOSURE,
                                .a = to,
                                .b = first,
                                .c = info->captures.count,
                                .x.function = function});
}

/* The FN that a letfn's init comes down to, or NULL. */
static const Node *fn_within(const Node *init)
{
    while (init->op == NODE_WITH_META || (init->op == NODE_DO && init->children.count == 1))
        init = node_child(init, 0);
    return init->op == NODE_FN ? init : NULL;
}

/* A closure was made before those after it existed, and gets them now. */
static void emit_ties(Emitter *emitter, const Node *letfn, int index)
{
    const Node *fn = fn_within(node_child(node_child(letfn, index), 0));
    int closure = node_child(letfn, index)->binding->reg;
    for (int i = index; fn != NULL && i < letfn->children.count - 1; i++) {
        const Binding *sibling = node_child(letfn, i)->binding;
        int captured = binding_index(&fn->fn->captures, sibling);
        int kept = binding_index(&fn->fn->kept, sibling);
        if (captured >= 0 || kept >= 0)
            emit_abc(emitter, OP_SET_CAPTURE, closure, sibling->reg,
                     captured >= 0 ? captured : fn->fn->captures.count + kept);
    }
}

void emit_letfn(Emitter *emitter, const Node *node, int to)
{
    const Scope *outer_scope = emitter->scope;
    int count = node->children.count - 1;
    for (int i = 0; i < count; i++) {
        node_child(node, i)->binding->reg = take_register(emitter);
        emit_const(emitter, node_child(node, i)->binding->reg, NIL);
    }
    emit_push_frame(emitter, node->frame, NULL);
    /* With a register above it, no local is taken for the window of a call. */
    take_register(emitter);
    for (int i = 0; i < count; i++)
        emit_node(emitter, node_child(node_child(node, i), 0), node_child(node, i)->binding->reg);
    for (int i = 0; i < count; i++)
        emit_ties(emitter, node, i);
    emit_node(emitter, node_last(node), to);
    emit_pop_frames(emitter, outer_scope);
}

void pass_emit(Unit *unit)
{
    unit->function = emit_function(unit, unit->tree);
}
