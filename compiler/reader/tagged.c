/* The forms whose value comes from running code: tagged literals, record literals and #=. */
#include "compiler/loader/eval.h"
#include "compiler/reader/state.h"
#include "vm/base/value_list.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/object/defined.h"
#include "vm/object/literals.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

static Class *class_named(Reader *reader, int32_t start, Value name)
{
    Class *cls = class_find(string_to_c(name));
    if (cls == NULL)
        fail_as(reader, CLS(ClassNotFoundException), start, "%S", name);
    return cls;
}

static Value construct_from(Class *cls, Value arguments)
{
    ValueList items = items_of(arguments);
    return construct(cls, items.items, items.count);
}

static Value call_static(Class *cls, const char *name, Value arguments)
{
    return call_apply(member_site_new(MEMBER_STATIC, cls, name), arguments);
}

static Value record_from_map(Reader *reader, int32_t start, Class *cls, Value fields)
{
    FOR_SEQ (cell, fields) {
        Value key = seq_first(seq_first(cell));
        if (!is_keyword(key))
            FAIL(reader, start,
                 "Unreadable defrecord form: key must be of type clojure.lang.Keyword, got %S",
                 key);
    }
    return call_static(cls, "create", LIST_FORM(fields));
}

/* The JVM finds no constructor for these, where a call in code would fail to cast. */
static void check_primitive_fields(Class *cls, Value arguments)
{
    const DefinedType *type = (cls->flags & CLASS_DEFINED) ? (const DefinedType *)cls : NULL;
    for (int i = 0; type != NULL && type->coercions != NULL && i < type->type.field_count; i++)
        if (type->coercions[i] != COERCE_NONE &&
            !has_trait(coll_nth(arguments, i, NIL), TRAIT_NUMBER))
            THROW(IllegalArgumentException, "The field %S of %s needs a number",
                  vector_at(type->type.fields, i), cls->name);
}

/* #my.ns.Name[field ...] and #my.ns.Name{:field value ...} */
static Value make_record(Reader *reader, int32_t start, Value tag, Value form)
{
    if (!is_truthy(UPCALL(core_read_eval)))
        FAIL(reader, start, "Record construction syntax can only be used when *read-eval* == true");
    Class *cls = class_named(reader, start, to_str(tag));
    if (has_trait(form, TRAIT_MAP))
        return record_from_map(reader, start, cls, form);
    if (!has_trait(form, TRAIT_VECTOR))
        FAIL(reader, start, "Unreadable constructor form starting with \"#%S\"", tag);
    check_primitive_fields(cls, form);
    return construct_from(cls, form);
}

/* The head of the form that one of the debugger's tags reads as, or NONE for any other tag. */
static Value debugger_head(Value tag)
{
    if (is_symbol_named(tag, "break"))
        return SYMBOL("framelet.rt/break*");
    if (is_symbol_named(tag, "dbg"))
        return SYMBOL("framelet.rt/dbg*");
    if (is_symbol_named(tag, "break!"))
        return UPCALL_SYMBOL(error_tags_break);
    return is_symbol_named(tag, "dbg!") ? UPCALL_SYMBOL(error_tags_dbg) : NONE;
}

static Value mark_for_debugger(Reader *reader, int32_t start, Value tag, Value form)
{
    Value head = reader->is_edn ? NONE : debugger_head(tag);
    if (head == NONE)
        return NONE;
    note_debug_tag(reader);
    Value call = with_meta(LIST_FORM(head, form), MAP_OF(KEYWORD("framelet/tagged"), form));
    Value marked = spanning(reader, start, call);
    return spanning_as(reader, form, marked);
}

static Value apply_data_reader(Reader *reader, int32_t start, Value tag, Value form)
{
    Value readers = reader->is_edn ? coll_get(reader->options, KEYWORD("readers"), NIL)
                                   : UPCALL(core_data_readers);
    Value fn = coll_get(readers, tag, NIL);
    if (fn == NIL)
        fn = coll_get(UPCALL(core_default_data_readers), tag, NIL);
    if (fn != NIL)
        return call1(fn, form);

    Value marked = mark_for_debugger(reader, start, tag, form);
    if (marked != NONE)
        return marked;
    Value fallback = reader->is_edn ? coll_get(reader->options, KEYWORD("default"), NIL)
                                    : UPCALL(core_default_data_reader_fn);
    if (fallback == NIL)
        FAIL(reader, start, "No reader function for tag %S", tag);
    return call2(fallback, tag, form);
}

/* #tag form */
Value read_tagged(Reader *reader, int32_t start)
{
    Value tag = read_operand(reader, start);
    if (!is_symbol(tag))
        FAIL(reader, start, "Reader tag must be a symbol");
    Value form = read_operand(reader, start);
    if (reader->is_skipping || reader->keeps_tags)
        return tagged_literal_new(tag, form);
    reader->suspect = start;
    if (!reader->is_edn && strchr(symbol_c_name(tag), '.') != NULL)
        return make_record(reader, start, tag, form);
    return apply_data_reader(reader, start, tag, form);
}

static Value var_for(Reader *reader, int32_t start, Value name)
{
    if (!is_symbol(name) || AS(Symbol, name)->ns == NIL)
        FAIL(reader, start, "Can't resolve %S", name);
    const Symbol *symbol = AS(Symbol, name);
    return (Value)var_named(string_to_c(symbol->ns), string_to_c(symbol->name));
}

/* The arguments are passed as they were read. */
static Value apply_named(Reader *reader, int32_t start, Value head, Value arguments)
{
    const Symbol *symbol = expect(head, CLS(Symbol));
    const String *name = AS(String, symbol->name);
    if (is_symbol_named(head, "var"))
        return var_for(reader, start, seq_first(arguments));
    if (name->length > 1 && name->units[name->length - 1] == '.') {
        Value class_name = string_slice(symbol->name, 0, (size_t)name->length - 1);
        return construct_from(class_named(reader, start, class_name), arguments);
    }
    if (symbol->ns != NIL) {
        Value owner = resolve_symbol(namespace_current(), symbol_new(NIL, symbol->ns));
        if (is_class(owner))
            return call_static(AS(Class, owner), string_to_c(symbol->name), arguments);
    }
    Value var = resolve_symbol(namespace_current(), head);
    if (!is_var(var))
        FAIL(reader, start, "Can't resolve %S", head);
    return call_apply(var, arguments);
}

/* #=(f arg ...) and #=class.Name */
Value read_evaluated(Reader *reader, int32_t start)
{
    if (reader->is_skipping)
        return read_operand(reader, start);
    if (!is_truthy(UPCALL(core_read_eval)))
        FAIL(reader, start, "EvalReader not allowed when *read-eval* is false.");
    Value form = read_operand(reader, start);
    reader->suspect = start;
    if (is_symbol(form))
        return (Value)class_named(reader, start, to_str(form));
    if (!has_trait(form, TRAIT_LIST))
        fail_as(reader, CLS(IllegalArgumentException), start, "Unsupported #= form");
    return apply_named(reader, start, seq_first(form), seq_next(form));
}
