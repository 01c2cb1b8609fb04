/* Syntax-quote: turns a template into the code that builds it.
 *
 * The code calls only builtins, so that the first macros of the library can use templates. */
#include "compiler/loader/eval.h"
#include "compiler/reader/state.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

/* Each syntax quote around another multiplies the size of what it builds. */
#define MAX_TEMPLATE_FORMS 200000

typedef struct Template {
    Reader *reader;
    int32_t start;
    Namespace *ns;
    Value resolver;
    Value generated; /* a map from each x# to its symbol */
    int form_count;
} Template;

static Value builder_of(Template *template, Value form);

static bool is_call_of(Value form, Value head)
{
    return has_trait(form, TRAIT_SEQ) && is_symbol(seq_first(form)) &&
           symbol_equals(seq_first(form), head);
}

static Value without_last_unit(Value string)
{
    return string_slice(string, 0, (size_t)AS(String, string)->length - 1);
}

static Value generated_symbol(Template *template, Value symbol)
{
    Value generated = coll_get(template->generated, symbol, NIL);
    if (generated == NIL) {
        Value prefix = string_format("%S__", without_last_unit(AS(Symbol, symbol)->name));
        generated = symbol_generate(string_to_c(prefix), "__auto__");
        template->generated = coll_assoc(template->generated, symbol, generated);
    }
    return generated;
}

static Value name_of_namespace(const Namespace *ns)
{
    return AS(Symbol, ns->name)->name;
}

static bool has_dot(Value string)
{
    for (int i = 0; i < AS(String, string)->length; i++)
        if (AS(String, string)->units[i] == '.')
            return true;
    return false;
}

/* The full name of what a name with no namespace means. */
static Value qualify_name(Namespace *ns, Value name)
{
    Value symbol = symbol_new(NIL, name);
    if (has_dot(name))
        return symbol;
    Value meaning = resolve_symbol(ns, symbol);
    if (is_class(meaning))
        return symbol_new(NIL, string_from_c(AS(Class, meaning)->name));
    if (is_var(meaning) && AS(Var, meaning)->ns != NULL) {
        const Var *var = AS(Var, meaning);
        return symbol_new(name_of_namespace(var->ns), AS(Symbol, var->name)->name);
    }
    return symbol_new(name_of_namespace(ns), name);
}

/* The full name of the class or namespace that the part before a slash means. */
static Value expand_qualifier(Namespace *ns, Value qualifier)
{
    Value symbol = symbol_new(NIL, qualifier);
    Value meaning = has_dot(qualifier) ? NIL : resolve_symbol(ns, symbol);
    if (is_class(meaning))
        return string_from_c(AS(Class, meaning)->name);
    Value aliased = coll_get(ns->aliases, symbol, NIL);
    return aliased == NIL ? qualifier : name_of_namespace(AS(Namespace, aliased));
}

Value resolve_alias(Value alias)
{
    Value resolver = UPCALL(core_reader_resolver);
    if (resolver != NIL) {
        Value name = alias == NIL ? CALL_METHOD("currentNS", resolver)
                                  : CALL_METHOD("resolveAlias", resolver, alias);
        return name == NIL ? NIL : (Value)expect(name, CLS(Symbol));
    }
    Namespace *ns = namespace_current();
    if (alias != NIL)
        ns = AS(Namespace, coll_get(ns->aliases, alias, NIL));
    return ns == NULL ? NIL : ns->name;
}

static Value name_part(Value symbol)
{
    return AS(Symbol, expect(symbol, CLS(Symbol)))->name;
}

/* What `qualify` gives while *reader-resolver* stands in for the current namespace. */
static Value qualify_by(Value resolver, Value form)
{
    const Symbol *symbol = AS(Symbol, form);
    const String *name = AS(String, symbol->name);
    if (symbol->ns != NIL) {
        Value qualifier = symbol_new(NIL, symbol->ns);
        Value meaning = CALL_METHOD("resolveClass", resolver, qualifier);
        meaning = meaning != NIL ? meaning : resolve_alias(qualifier);
        return meaning == NIL ? form : symbol_new(name_part(meaning), symbol->name);
    }
    if (name->units[name->length - 1] == '.') {
        Value cls =
            CALL_METHOD("resolveClass", resolver, symbol_new(NIL, without_last_unit(symbol->name)));
        return cls == NIL ? form : symbol_new(NIL, string_format("%S.", name_part(cls)));
    }
    if (name->units[0] == '.')
        return form;
    Value meaning = CALL_METHOD("resolveClass", resolver, form);
    meaning = meaning != NIL ? meaning : CALL_METHOD("resolveVar", resolver, form);
    return meaning != NIL ? meaning : symbol_new(name_part(resolve_alias(NIL)), symbol->name);
}

static Value qualify(Template *template, Value form)
{
    const Symbol *symbol = AS(Symbol, form);
    const String *name = AS(String, symbol->name);
    if (is_special_form(form) || name->length == 0)
        return form;
    uint16_t last = name->units[name->length - 1];
    if (symbol->ns == NIL && last == '#')
        return generated_symbol(template, form);
    if (template->resolver != NIL)
        return qualify_by(template->resolver, form);
    if (symbol->ns != NIL)
        return symbol_new(expand_qualifier(template->ns, symbol->ns), symbol->name);
    if (last == '.') {
        Value class_name = qualify_name(template->ns, without_last_unit(symbol->name));
        return symbol_new(NIL, string_format("%S.", AS(Symbol, class_name)->name));
    }
    return qualify_name(template->ns, symbol->name);
}

/* The code for the seq that an item adds to its collection. */
static Value piece_for(Template *template, Value item)
{
    if (is_call_of(item, UPCALL_SYMBOL(core_unquote_splicing)))
        return seq_first(seq_next(item));
    return LIST_FORM(UPCALL_SYMBOL(core_list), builder_of(template, item));
}

/* (seq (concat piece ...)), over a collection's items or a map's keys and values. */
static Value items_builder(Template *template, Value coll)
{
    ValueList call = {0};
    LIST_PUSH(call, UPCALL_SYMBOL(core_concat));
    FOR_SEQ (cell, coll) {
        Value item = seq_first(cell);
        if (has_trait(coll, TRAIT_MAP)) {
            LIST_PUSH(call, piece_for(template, coll_nth(item, 0, NONE)));
            item = coll_nth(item, 1, NONE);
        }
        LIST_PUSH(call, piece_for(template, item));
    }
    return LIST_FORM(UPCALL_SYMBOL(core_seq), list_new(call.items, (size_t)call.count));
}

static Value collection_builder(Template *template, Value coll)
{
    if (has_trait(coll, TRAIT_RECORD))
        return coll;
    Value maker = has_trait(coll, TRAIT_MAP)      ? UPCALL_SYMBOL(core_hash_map)
                  : has_trait(coll, TRAIT_VECTOR) ? UPCALL_SYMBOL(core_vector)
                  : has_trait(coll, TRAIT_SET)    ? UPCALL_SYMBOL(core_hash_set)
                                                  : NIL;
    if (maker != NIL)
        return LIST_FORM(UPCALL_SYMBOL(core_apply), maker, items_builder(template, coll));
    if (seq_of(coll) == NIL)
        return LIST_FORM(UPCALL_SYMBOL(core_list));
    return items_builder(template, coll);
}

static Value builder_without_meta(Template *template, Value form)
{
    if (is_symbol(form))
        return LIST_FORM(SYMBOL("quote"), qualify(template, form));
    if (has_trait(form, TRAIT_COLL))
        return collection_builder(template, form);
    if (is_keyword(form) || is_number(form) || is_char(form) || is_string(form))
        return form;
    return LIST_FORM(SYMBOL("quote"), form);
}

/* A template's own place is not handed on to what it builds. */
static Value written_meta(Value form)
{
    Value meta = ops_of(form)->with_meta == NULL ? NIL : meta_of(form);
    if (meta == NIL)
        return NIL;
    Value written = coll_dissoc(coll_dissoc(meta, KEYWORD("line")), KEYWORD("column"));
    return coll_count(written) == 0 ? NIL : written;
}

static Value builder_of(Template *template, Value form)
{
    check_c_stack();
    if (++template->form_count > MAX_TEMPLATE_FORMS)
        FAIL(template->reader, template->start, "A syntax quote expands to more than %d forms",
             MAX_TEMPLATE_FORMS);
    if (is_call_of(form, UPCALL_SYMBOL(core_unquote)))
        return seq_first(seq_next(form));
    if (is_call_of(form, UPCALL_SYMBOL(core_unquote_splicing)))
        fail_as(template->reader, CLS(IllegalStateException), template->start,
                "splice not in list");
    Value builder = builder_without_meta(template, form);
    Value meta = written_meta(form);
    if (meta != NIL)
        builder = LIST_FORM(UPCALL_SYMBOL(core_with_meta), builder, builder_of(template, meta));
    return spanning_as(template->reader, form, builder);
}

/* `form */
Value read_syntax_quote(Reader *reader, int32_t start)
{
    Value form = read_operand(reader, start);
    if (reader->is_skipping)
        return form;
    reader->suspect = start;
    Template template = {reader,      start, namespace_current(), UPCALL(core_reader_resolver),
                         map_empty(), 0};
    return builder_of(&template, form);
}
