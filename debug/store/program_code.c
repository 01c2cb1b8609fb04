/* The kinds of the program's own code: functions, as expanded forms (forms.h), and their sources.
 */
#include "compiler/kept_tree.h"
#include "compiler/unit.h"
#include "debug/control/traps.h"
#include "debug/store/code.h"
#include "debug/store/forms.h"
#include "vm/exec/call.h"

/* Sources */

CLASS(SourceHandle, "framelet.store.Source", "");

Value source_value(Source *source)
{
    return source == NULL ? NIL : handle_new(CLS(SourceHandle), source);
}

Source *as_source(Value v)
{
    Value handle = take_optional(&(Parts){.next = &v, .left = 1}, CLS(SourceHandle));
    return handle == NIL ? NULL : (Source *)AS(Handle, handle)->target;
}

KIND(source, "source")
{
    const char *name = take_name(parts), *resource = take_name(parts);
    Source *source = source_new(name, take_of(parts, CLS(String)));
    source->resource = resource;
    source->first_line = take_index(parts, INT32_MAX / 2);
    return source_value(source);
}

static const Kind *describe_source(Encoder *encoder, Value v)
{
    Source *source = as_source(v);
    add_name(encoder, source->name);
    add_name(encoder, source->resource);
    /* Whatever takes its place must be as long, or spans would not fit. */
    add_data(encoder, KEYWORD("framelet/source"), source_text(source));
    add_part(encoder, fixnum(source->first_line));
    return &source_kind;
}

DESCRIBER(SourceHandle, describe_source);

/* Functions */

CLASS(FunctionHandle, "framelet.store.Function", "");

/* (fn [capture...] fn). Those that only the debugger wants were listed from the innermost, and the
 * parameters go the other way, so that the same ones are shadowed. */
static Node *maker_of(Node *fn, BindingList captures)
{
    Node *maker = node_thunk(fn, fn->fn->name), *method = node_child(maker, 0);
    method->children.count = 0;
    for (int i = captures.count - 1; i >= 0; i--) {
        node_add(method, node_derive(NODE_BINDING, fn));
        node_last(method)->binding = captures.items[i];
    }
    node_add(method, fn);
    return maker;
}

/* All that runs here is the maker, which makes a closure and does not call it. */
static Function *compile(Unit *unit, Node *fn, BindingList captures)
{
    unit->tree = node_thunk(maker_of(fn, captures), fn->fn->name);
    pipeline_run(unit);
    if (unit->is_instrumented)
        traps_register(unit->function);
    Value maker = call0((Value)closure_new(unit->function));
    Value closure = call_with(maker, NEW_ARRAY(Value, captures.count + 1), captures.count);
    return AS(Closure, closure)->function;
}

static int slot_of(const FnInfo *info, const Binding *capture)
{
    int kept = binding_index(&info->kept, capture);
    return kept >= 0 ? info->captures.count + kept : binding_index(&info->captures, capture);
}

KIND(function, "function")
{
    Unit unit = {.ns_name = with_plain_meta(take_of(parts, CLS(Symbol)))};
    unit.is_instrumented = take_flag(parts);
    Source *source = as_source(take(parts));
    BindingList captures = {0};
    for (Parts names = take_tuple(parts); names.left > 0;)
        LIST_PUSH(captures, take_binding(&names));
    Node *fn = take_tree(parts, source, captures);

    Code *code = NEW_OBJECT(Code, CLS(Code));
    code->function = compile(&unit, fn, captures);
    code->name_count = captures.count;
    code->slots = NEW_ARRAY(int, captures.count + 1);
    for (int i = 0; i < captures.count; i++)
        code->slots[i] = slot_of(fn->fn, captures.items[i]);
    return (Value)code;
}

static Value hidden(Value name)
{
    Symbol *symbol = AS(Symbol, symbol_new(NIL, AS(Symbol, name)->name));
    symbol->is_generated = true;
    return (Value)symbol;
}

/* A capture that another local shadows where fn is made must stay out of sight. */
static Value name_to_show(const Node *fn, const Binding *capture)
{
    for (const LexicalFrame *frame = fn->frame; frame != NULL; frame = frame->parent) {
        for (int i = frame->bindings.count - 1; i >= 0; i--) {
            const Binding *visible = frame->bindings.items[i];
            if (symbol_equals(visible->name, capture->name))
                return visible == capture ? capture->name : hidden(capture->name);
        }
    }
    return capture->name;
}

static const Kind *describe_function(Encoder *encoder, Value v)
{
    const Function *function = AS(Handle, v)->target;
    const Node *tree = kept_tree_unpack(function->tree);
    const FnInfo *info = tree->fn;
    BindingList captures = {0};
    Tuple *names = tuple_new();
    for (int i = 0; i < info->captures.count + info->kept.count; i++) {
        int kept = i - info->captures.count;
        LIST_PUSH(captures, kept < 0 ? info->captures.items[i] : info->kept.items[kept]);
        LIST_PUSH(names->items, name_to_show(tree, captures.items[i]));
    }
    Value form = form_of_tree(encoder, tree, function->span.source, captures);
    if (form == NIL)
        return NULL;
    add_part(encoder, function->ns_name);
    add_part(encoder, boolean(function->is_instrumented));
    add_part(encoder, source_value(function->span.source));
    add_part(encoder, (Value)names);
    add_part(encoder, form);
    return &function_kind;
}

DESCRIBER(FunctionHandle, describe_function);
