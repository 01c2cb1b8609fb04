/* The deparser.
 *
 * Each instruction names a site, and each site keeps its form and its parent, so deparsing is a
 * walk up that table and never a guess from the instructions. The built-in library keeps spans in
 * place of forms, which are read again. Assembled code has neither: there an instruction is shown
 * by its meaning in opcodes.def. */
#include "compiler/deparse.h"

#include <ctype.h>

#include "compiler/reader/reader.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/print/print.h"
#include "vm/seqs/seq.h"

/* Noncharacters, which bracket the marked form while the form around it is printed. */
#define MARK_START 0xfdd0
#define MARK_END 0xfdd1
#define MOST_ITEMS 200
#define MOST_LEVELS 24

typedef struct Printing {
    Value marked; /* the very object to bracket, until it has been met; else NONE */
    int depth;
} Printing;

static void print_code(Text *out, Value form, Printing *printing);

static Value verbatim(const Text *text)
{
    return symbol_new(NIL, text_to_string(text));
}

static Value plain_symbol(Value form)
{
    const Symbol *symbol = AS(Symbol, form);
    if (symbol->short_arg != 0)
        return short_arg_symbol(symbol->short_arg);
    if (symbol->ns != NIL && string_equals_c(symbol->ns, "clojure.core"))
        return symbol_new(NIL, symbol->name);
    if (!symbol->is_generated)
        return form;
    /* Both x__12__auto__ and x12 are shown as x#. */
    char *name = string_to_c(symbol->name);
    char *end = strstr(name, "__") != NULL ? strstr(name, "__") : name + strlen(name);
    while (end > name && isdigit((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return symbol_new(NIL, string_format("%s#", name));
}

/* The items of a list of at most three that is realised, else none. */
static ValueList short_list_items(Value form)
{
    ValueList items = {0};
    Value cell = has_trait(form, TRAIT_SEQ) ? seq_of_realized(form) : NIL;
    for (; cell != NIL && cell != NONE && items.count < 3; cell = seq_next_realized(cell))
        LIST_PUSH(items, seq_first(cell));
    return cell == NIL ? items : (ValueList){0};
}

static bool are_short_parameters(Value parameters)
{
    if (!is_plain_vector(parameters) || coll_count(parameters) == 0)
        return false;
    Value last = coll_peek(parameters);
    return is_symbol(last) && AS(Symbol, last)->short_arg != 0;
}

/* The reader's abbreviation for a list, which goes before its last item; or NULL. */
static const char *prefix_for(ValueList list)
{
    if (list.count == 3 && is_symbol_named(list.items[0], "fn*"))
        return are_short_parameters(list.items[1]) && has_trait(list.items[2], TRAIT_SEQ) ? "#"
                                                                                          : NULL;
    if (list.count != 2 || !is_symbol(list.items[0]))
        return NULL;
    if (symbol_equals(list.items[0], UPCALL_SYMBOL(core_deref)))
        return "@";
    if (is_symbol_named(list.items[0], "quote"))
        return "'";
    return is_symbol_named(list.items[0], "var") ? "#'" : NULL;
}

static Value as_written(UNUSED Value key, Value form, void *data)
{
    Printing *printing = data;
    Text text = {0};
    if (form == printing->marked) {
        printing->marked = NONE;
        text_add_unit(&text, MARK_START);
        print_code(&text, form, printing);
        text_add_unit(&text, MARK_END);
        return verbatim(&text);
    }
    if (is_symbol(form))
        return plain_symbol(form);
    ValueList list = short_list_items(form);
    const char *prefix = prefix_for(list);
    if (prefix == NULL || printing->depth >= MOST_LEVELS)
        return form;
    text_add_c(&text, prefix);
    print_code(&text, list.items[list.count - 1], printing);
    return verbatim(&text);
}

static void print_code(Text *out, Value form, Printing *printing)
{
    PrintOptions options = {.readably = true,
                            .length = MOST_ITEMS,
                            .level = MOST_LEVELS,
                            .is_inert = true,
                            .substitute = as_written,
                            .substitute_data = printing};
    printing->depth++;
    print_to_text(out, form, &options);
    printing->depth--;
}

/* Appends form as it would be written: 'x, @x, #(inc %). Runs none of the program's code. */
static void deparse_form(Text *out, Value form)
{
    print_code(out, form, &(Printing){.marked = NONE});
}

/* Prints outer, and finds where the very object inner stands in it. False if it stands nowhere. */
static bool print_around(Deparsed *deparsed, Value outer, Value inner)
{
    Printing printing = {.marked = inner};
    Text bracketed = {0}, text = {0};
    print_code(&bracketed, outer, &printing);
    if (printing.marked != NONE)
        return false;
    for (size_t i = 0; i < bracketed.length; i++) {
        if (bracketed.units[i] == MARK_START)
            deparsed->start = text.length;
        else if (bracketed.units[i] == MARK_END)
            deparsed->end = text.length;
        else
            text_add_unit(&text, bracketed.units[i]);
    }
    deparsed->form = inner;
    deparsed->text = text_to_string(&text);
    return true;
}

/* The `let*` that eval-with-context puts around a form is no part of what the user wrote. */
static bool is_synthesized(Value form)
{
    return has_trait(form, TRAIT_SEQ) &&
           is_truthy(coll_get(meta_of(form), KEYWORD("framelet/synthesized"), NIL));
}

/* A step of -> is a new list with the step's metadata or head. This is the step as it stands in
 * the macro's call, or else form itself. */
static Value step_in(Value call, Value form)
{
    if (!has_trait(call, TRAIT_SEQ) || !has_trait(form, TRAIT_SEQ))
        return form;
    Value head = seq_first(form);
    FOR_SEQ (cell, is_symbol(head) ? seq_next(call) : NIL) {
        Value step = seq_first(cell);
        if (step == head || (has_trait(step, TRAIT_LIST) && seq_first(step) == head))
            return step;
    }
    return form;
}

static void add_operand(Text *out, const Instruction *instruction, char name)
{
    const OpcodeInfo *info = &opcode_table[instruction->op];
    OperandKind kind = name == 'a' ? info->a : name == 'b' ? info->b : info->c;
    int number = name == 'a' ? instruction->a : name == 'b' ? instruction->b : instruction->c;
    if (name == 'x')
        deparse_form(out, instruction->x.value);
    else if (kind == OPERAND_INT)
        text_format(out, "%d", instruction_int(instruction));
    else
        text_format(out, kind == OPERAND_INDEX ? "%d" : "r%d", number);
}

static void add_call(Text *out, const Instruction *call)
{
    text_add_c(out, "(");
    add_operand(out, call, call->op == OP_CALL ? 'b' : 'x');
    for (int i = 1; i <= call->c; i++)
        text_format(out, " r%d", call->b + i);
    text_add_c(out, ")");
}

/* A form from opcodes.def, with the instruction's operands for a, b, c and x. */
static void add_filled_in(Text *out, const Instruction *instruction, const char *form)
{
    for (const char *c = form; *c != '\0'; c++) {
        bool stands_alone = c > form && strchr("( ", c[-1]) && !isalpha((unsigned char)c[1]);
        if (stands_alone && strchr("abcx", *c) != NULL)
            add_operand(out, instruction, *c);
        else
            text_add_unit(out, (uint16_t)*c);
    }
}

/* Such as (quot r0 r1). */
static void add_meaning(Text *out, const Instruction *instruction)
{
    const OpcodeInfo *info = &opcode_table[instruction->op];
    const char *form = strchr(info->meaning, '(');
    if (instruction_is_call(instruction))
        add_call(out, instruction);
    else if (form == NULL || info->flow == FLOW_SWITCH)
        text_add_c(out, info->name);
    else
        add_filled_in(out, instruction, form);
}

static Deparsed on_its_own(Value form)
{
    Text text = {0};
    deparse_form(&text, form);
    return (Deparsed){form, text_to_string(&text), 0, text.length};
}

static Deparsed form_or_meaning(Value form, const Instruction *instruction)
{
    if (form != NONE)
        return on_its_own(form);
    Text text = {0};
    add_meaning(&text, instruction);
    return (Deparsed){NONE, text_to_string(&text), 0, text.length};
}

Deparsed deparse_part(Value whole, Value part)
{
    Deparsed deparsed = on_its_own(whole);
    if (part != NONE)
        print_around(&deparsed, whole, part);
    return deparsed;
}

/* Goes from the outermost site inwards, to each form that stands inside the last one found, and so
 * passes over the forms that macros made. */
Deparsed deparse_instruction(const Proto *proto, int pc)
{
    ValueList forms = {0};
    for (int site = proto->site_of[pc]; site != NO_SITE; site = proto->sites[site].parent)
        LIST_PUSH(forms, proto->sites[site].form);
    Deparsed deparsed = form_or_meaning(proto->function->form, &proto->code[pc]);
    Value threading = NONE;
    while (forms.count > 0) {
        Value form = forms.items[--forms.count], outer = deparsed.form;
        if (form == NONE || form == outer)
            continue;
        if (outer == NONE || is_synthesized(outer))
            deparsed = on_its_own(form);
        else if (print_around(&deparsed, outer, form))
            threading = NONE;
        else if (print_around(&deparsed, outer, step_in(outer, form)))
            threading = outer;
        else if (threading != NONE && !print_around(&deparsed, threading, form))
            print_around(&deparsed, threading, step_in(threading, form));
    }
    return deparsed;
}

static Value on_one_line(Span span)
{
    const uint16_t *units = AS(String, source_text(span.source))->units;
    Text text = {0};
    for (int32_t i = span.start; i < span.end; i++) {
        if (units[i] > ' ')
            text_add_unit(&text, units[i]);
        else if (i > span.start && units[i - 1] > ' ')
            text_add_unit(&text, ' ');
    }
    return text_to_string(&text);
}

Value deparse_fragment(const Proto *proto, int pc)
{
    const Site *site = proto_site(proto, pc);
    if (site->span.source != NULL && (site->is_written || site->form == NONE))
        return on_one_line(site->span);
    return form_or_meaning(site->form, &proto->code[pc]).text;
}

static Value read_span(void *span)
{
    int32_t offset = ((const Span *)span)->start;
    return read_source_form(((const Span *)span)->source, &offset).form;
}

/* (defn name doc? attributes? arity...) as (fn name arity...), and any other form as it is. */
static Value without_definition(Value form)
{
    Value head = seq_first(form);
    if (!is_symbol_named(head, "defn") && !is_symbol_named(head, "defn-"))
        return form;
    Value name = seq_first(seq_next(form)), arities = seq_next(seq_next(form));
    while (is_string(seq_first(arities)) || has_trait(seq_first(arities), TRAIT_MAP))
        arities = seq_next(arities);
    return seq_cons(SYMBOL("fn"), seq_cons(with_meta(name, NIL), arities));
}

static bool is_fn_form(Value form)
{
    if (!has_trait(form, TRAIT_SEQ))
        return false;
    Value head = seq_first(form);
    return is_symbol(head) && (string_equals_c(AS(Symbol, head)->name, "fn") ||
                               string_equals_c(AS(Symbol, head)->name, "fn*"));
}

/* NONE for a function of the library that some other macro made. */
static Value library_form(Function *function)
{
    Value bindings = MAP_OF((Value)UPCALL_VAR(core_ns), (Value)namespace_ensure(function->ns_name));
    Value form = with_bindings(bindings, read_span, &function->span);
    form = has_trait(form, TRAIT_SEQ) ? without_definition(form) : form;
    return is_fn_form(form) ? form : NONE;
}

static Value with_captures(const Closure *closure, Value form)
{
    const Function *function = closure->function;
    Value bindings = vector_empty();
    for (int i = 0; i < function->capture_count; i++) {
        bindings = vector_conj(bindings, function->capture_names[i]);
        bindings = vector_conj(bindings, LIST_FORM(SYMBOL("quote"), closure->captures[i]));
    }
    return function->capture_count == 0 ? form : LIST_FORM(SYMBOL("let*"), bindings, form);
}

/* A form that evaluates, in the closure's namespace, to a function that does the same. Throws
 * IllegalArgumentException if fn was not compiled from a form. */
static Value deparse_function(Value fn)
{
    Function *function = is_closure(fn) ? AS(Closure, fn)->function : NULL;
    Value form = function != NULL ? function->form : NONE;
    if (form == NONE && function != NULL && function->span.source != NULL)
        form = library_form(function);
    if (form == NONE)
        THROW(IllegalArgumentException, "%V has no fn form: it is built in, or assembled, or no fn",
              fn);
    if (function->is_top_level)
        form = LIST_FORM(SYMBOL("fn*"), vector_empty(), form);
    return with_captures(AS(Closure, fn), form);
}

COMPILER_INTERNAL(rt_deparse, "deparse", 1, 1, "([f])",
                  "Gives f as a form again, inside a let* of the values that it captured.")
{
    return deparse_function(is_var(args[0]) ? var_get(AS(Var, args[0])) : args[0]);
}

COMPILER_INTERNAL(rt_code_str, "code-str", 1, 1, "([form])",
                  "Prints form as a programmer would write it.")
{
    Text text = {0};
    deparse_form(&text, args[0]);
    return text_to_string(&text);
}
