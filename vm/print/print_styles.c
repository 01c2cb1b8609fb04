/* The built-in ways to print values, and the table that says which class gets which. */
#include <stdio.h>

#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/print/printer.h"
#include "vm/seqs/seq.h"
#include "vm/text/strings.h"

static void put(Printer *printer, const char *text)
{
    text_add_c(printer->pending, text);
}

static void print_plainly(Printer *printer, Value v)
{
    text_add_str(printer->pending, v);
}

void print_meta(Printer *printer, Value v)
{
    if (!printer->options.with_meta || !printer->options.readably)
        return;
    if (printer->options.is_inert && has_defined_class(v))
        return;
    Value meta = meta_of(v);
    if (meta == NIL || (printer->options.is_inert && has_defined_class(meta)))
        return;
    int64_t count = coll_count(meta);
    if (count == 0)
        return;
    Value tag =
        count == 1 && !printer->options.is_inert ? coll_get(meta, KEYWORD("tag"), NIL) : NIL;
    put(printer, "^");
    print_part(printer, NONE, is_truthy(tag) ? tag : meta);
    put(printer, " ");
}

/* The characters that have a name, and those that a string literal escapes. */
typedef struct SpecialChar {
    uint16_t unit;
    const char *name, *escape;
} SpecialChar;

static const SpecialChar special_chars[] = {
    {'\n', "newline", "\\n"},  {'\t', "tab", "\\t"},       {'\r', "return", "\\r"},
    {'\f', "formfeed", "\\f"}, {'\b', "backspace", "\\b"}, {' ', "space", NULL},
    {'"', NULL, "\\\""},       {'\\', NULL, "\\\\"},
};

static SpecialChar special_char(uint16_t unit)
{
    if (unit <= '"' || unit == '\\')
        for (size_t i = 0; i < COUNT_OF(special_chars); i++)
            if (special_chars[i].unit == unit)
                return special_chars[i];
    return (SpecialChar){unit, NULL, NULL};
}

INTERNAL(rt_special_chars, "special-chars", 1, 1, "([kind])",
         "Gives a map from character to its :name, or to its :escape in a string literal.")
{
    Value map = NIL;
    for (size_t i = 0; i < COUNT_OF(special_chars); i++) {
        const SpecialChar *special = &special_chars[i];
        const char *text = args[0] == KEYWORD("name") ? special->name : special->escape;
        if (text != NULL)
            map = coll_assoc(map, character(special->unit), string_from_c(text));
    }
    return map;
}

static void print_char(Printer *printer, Value v)
{
    const char *name = special_char(char_value(v)).name;
    if (printer->options.readably)
        put(printer, "\\");
    if (printer->options.readably && name != NULL)
        put(printer, name);
    else
        text_add_unit(printer->pending, char_value(v));
}

static void print_quoted(Printer *printer, Value string)
{
    if (!printer->options.readably) {
        text_add_string(printer->pending, string);
        return;
    }
    Units units = string_units(string);
    put(printer, "\"");
    for (int32_t i = 0; i < units.length; i++) {
        if (printer_is_spent(printer) && !is_low_surrogate(units.at[i])) {
            put(printer, "...");
            break;
        }
        const char *escape = special_char(units.at[i]).escape;
        if (escape != NULL)
            put(printer, escape);
        else
            text_add_unit(printer->pending, units.at[i]);
    }
    put(printer, "\"");
}

static void print_number(Printer *printer, Value v)
{
    if (is_fixnum(v) || has_defined_class(v))
        print_plainly(printer, v);
    else
        number_print(printer->pending, v);
}

static void print_with_meta(Printer *printer, Value v)
{
    print_meta(printer, v);
    print_plainly(printer, v);
}

static void print_class(Printer *printer, Value v)
{
    const Class *cls = AS(Class, v);
    int dimensions = 0;
    for (; cls->flags & CLASS_ARRAY; dimensions++)
        cls = array_component(cls);
    put(printer, cls->name);
    if (dimensions > 0)
        text_format(printer->pending, "/%d", dimensions);
}

/* A bare quote must be escaped, and inside \Q...\E that means leaving the quotation for it. */
static void print_pattern(Printer *printer, Value v)
{
    Units source = string_units(to_str(v));
    bool is_in_quotation = false;
    put(printer, "#\"");
    for (int32_t i = 0; i < source.length; i++) {
        uint16_t unit = source.at[i];
        if (unit == '"') {
            put(printer, is_in_quotation ? "\\E\\\"\\Q" : "\\\"");
            continue;
        }
        text_add_unit(printer->pending, unit);
        if (unit == '\\' && i + 1 < source.length) {
            uint16_t escaped = source.at[++i];
            text_add_unit(printer->pending, escaped);
            is_in_quotation = is_in_quotation ? escaped != 'E' : escaped == 'Q';
        }
    }
    put(printer, "\"");
}

static void print_uuid(Printer *printer, Value v)
{
    text_format(printer->pending, "#uuid \"%S\"", v);
}

static void print_inst(Printer *printer, Value v)
{
    text_format(printer->pending, "#inst \"%S\"", call1(UPCALL(rt_inst_text), v));
}

/* The printing of one collection. */
typedef struct Listing {
    Printer *printer;
    const char *separator;
    int64_t shown;
    bool strips_namespaces;
    bool runs_program; /* whether getting the next item may run the program's code */
} Listing;

/* Opens a collection, or prints # and gives false if it lies too deep. */
static bool listing_open(Printer *printer, const char *open)
{
    if (printer->options.level == 0) {
        put(printer, "#");
        return false;
    }
    if (printer->options.level != PRINT_UNLIMITED)
        printer->options.level--;
    put(printer, open);
    return true;
}

static void listing_close(Printer *printer, const char *close)
{
    if (printer->options.level != PRINT_UNLIMITED)
        printer->options.level++;
    put(printer, close);
}

/* Starts an item, or prints ... and gives false if enough are shown. */
static bool listing_next(Listing *listing)
{
    Printer *printer = listing->printer;
    if (listing->shown > 0)
        put(printer, listing->separator);
    if (listing->shown++ == printer->options.length || printer_is_spent(printer)) {
        put(printer, "...");
        return false;
    }
    return true;
}

static bool list_item(Value item, void *data)
{
    Listing *listing = data;
    if (!listing_next(listing))
        return false;
    print_part(listing->printer, NONE, item);
    if (listing->runs_program)
        printer_expect_program(listing->printer);
    return true;
}

/* As on the JVM, an item is printed only once the one after it has been realised. */
static NOINLINE bool list_first_item(Listing *listing, Value *cursor)
{
    Value cell = seq_of(*cursor);
    if (cell == NIL)
        return false;
    Value item = seq_first(cell);
    *cursor = seq_next(cell);
    return list_item(item, listing);
}

static void list_seq_items(Listing *listing, Value *cursor)
{
    while (list_first_item(listing, cursor))
        if (listing->shown % CHECKPOINT_STEPS == 0)
            thread_checkpoint();
}

static void list_realized_items(Listing *listing, Value seq)
{
    Value cell = seq_of_realized(seq);
    for (; cell != NIL && cell != NONE; cell = seq_next_realized(cell)) {
        if (has_defined_class(cell))
            break;
        if (!list_item(seq_first(cell), listing))
            return;
    }
    if (cell != NIL)
        put(listing->printer, listing->shown > 0 ? " <unrealised>" : "<unrealised>");
}

void print_items(Printer *printer, const char *open, Value coll, const char *close)
{
    if (!listing_open(printer, open))
        return;
    Listing listing = {.printer = printer, .separator = " "};
    if (printer->options.is_inert && has_trait(coll, TRAIT_SEQ)) {
        list_realized_items(&listing, coll);
    } else if (has_trait(coll, TRAIT_SEQ) || has_defined_class(coll)) {
        listing.runs_program = has_defined_class(coll) || seq_may_be_lazy(coll);
        if (listing.runs_program)
            printer_expect_program(printer);
        list_seq_items(&listing, &coll);
    } else {
        seq_each(coll, list_item, &listing);
    }
    listing_close(printer, close);
}

void print_lazy_seq(Printer *printer, Value *cursor)
{
    if (!listing_open(printer, "("))
        return;
    printer_expect_program(printer);
    list_seq_items(&(Listing){.printer = printer, .separator = " ", .runs_program = true}, cursor);
    listing_close(printer, ")");
}

static void print_seq(Printer *printer, Value v)
{
    print_meta(printer, v);
    print_items(printer, "(", v, ")");
}

static void print_vector(Printer *printer, Value v)
{
    print_meta(printer, v);
    print_items(printer, "[", v, "]");
}

static void print_set(Printer *printer, Value v)
{
    print_meta(printer, v);
    print_items(printer, "#{", v, "}");
}

static Value without_namespace(Value key)
{
    if (is_keyword(key))
        return keyword_new(NIL, AS(Keyword, key)->name);
    return is_symbol(key) ? symbol_new(NIL, AS(Symbol, key)->name) : key;
}

static bool list_entry(Value key, Value value, void *data)
{
    Listing *listing = data;
    if (!listing_next(listing))
        return false;
    print_part(listing->printer, NONE, listing->strips_namespaces ? without_namespace(key) : key);
    put(listing->printer, " ");
    print_part(listing->printer, key, value);
    return true;
}

static void print_entries(Printer *printer, Value shared_ns, Value map)
{
    if (!listing_open(printer, ""))
        return;
    if (shared_ns != NIL)
        text_format(printer->pending, "#:%S", shared_ns);
    put(printer, "{");
    Listing listing = {printer, ", ", .strips_namespaces = shared_ns != NIL};
    coll_each_entry(map, list_entry, &listing);
    listing_close(printer, "}");
}

static bool share_namespace(Value key, UNUSED Value value, void *data)
{
    Value *shared = data;
    Value ns = is_keyword(key) ? AS(Keyword, key)->ns : is_symbol(key) ? AS(Symbol, key)->ns : NIL;
    *shared = ns != NIL && (*shared == NIL || string_equals(*shared, ns)) ? ns : NIL;
    return *shared != NIL;
}

static void print_map(Printer *printer, Value v)
{
    Value shared_ns = NIL;
    if (printer->options.namespace_maps)
        coll_each_entry(v, share_namespace, &shared_ns);
    print_meta(printer, v);
    print_entries(printer, shared_ns, v);
}

static void print_record(Printer *printer, Value v)
{
    print_meta(printer, v);
    text_format(printer->pending, "#%C", v);
    print_entries(printer, NIL, v);
}

void print_object_head(Printer *printer, Value v)
{
    char address[16];
    snprintf(address, sizeof address, " 0x%x", (unsigned)identity_hash(v));
    print_meta(printer, v);
    put(printer, "#object[");
    if (is_array(v))
        print_quoted(printer, string_from_c(class_of(v)->name));
    else
        text_add_class_name_of(printer->pending, v);
    put(printer, address);
}

static void print_object(Printer *printer, Value v)
{
    if (has_defined_class(v))
        printer_expect_program(printer);
    Value description = to_str(v);
    print_object_head(printer, v);
    put(printer, " ");
    print_quoted(printer, description);
    put(printer, "]");
}

/* Java's collections look like Clojure's only when printed readably. */
static void print_java_list(Printer *printer, Value v)
{
    (printer->options.readably ? print_seq : print_object)(printer, v);
}

static void print_java_vector(Printer *printer, Value v)
{
    (printer->options.readably ? print_vector : print_object)(printer, v);
}

static void print_java_set(Printer *printer, Value v)
{
    (printer->options.readably ? print_set : print_object)(printer, v);
}

static void print_java_map(Printer *printer, Value v)
{
    if (!printer->options.readably) {
        print_object(printer, v);
        return;
    }
    print_meta(printer, v);
    print_entries(printer, NIL, v);
}

static void print_eduction(Printer *printer, Value v)
{
    if (!printer->options.readably) {
        print_object(printer, v);
        return;
    }
    printer_expect_program(printer);
    print_items(printer, "(", v, ")");
}

void print_reference_state(Printer *printer, Value v, Value status, Value content)
{
    print_object_head(printer, v);
    put(printer, " ");
    if (listing_open(printer, "{")) {
        Listing listing = {.printer = printer, .separator = ", "};
        if (list_entry(KEYWORD("status"), status, &listing))
            list_entry(KEYWORD("val"), content, &listing);
        listing_close(printer, "}");
    }
    put(printer, "]");
}

static Value deref_body(void *reference)
{
    return deref_value((Value)reference);
}

static bool is_pending(Value v)
{
    return is_instance(v, CLS(IPending)) && !is_truthy(call1(UPCALL(core_is_realized), v));
}

static bool is_failed_agent(Value v)
{
    return strcmp(class_of(v)->name, "clojure.lang.Agent") == 0 &&
           call1(UPCALL(core_agent_error), v) != NIL;
}

static void print_reference(Printer *printer, Value v)
{
    Value content = NIL, status = KEYWORD("ready");
    if (is_pending(v))
        status = KEYWORD("pending");
    else if (!try_call(CATCH_HANDLE, deref_body, (void *)v, &content) || is_failed_agent(v))
        status = KEYWORD("failed");
    print_reference_state(printer, v, status, content);
}

static void print_stack_trace_element(Printer *printer, Value v)
{
    print_part(printer, NONE, call1(UPCALL(core_stacktraceelement_to_vec), v));
}

/* Prints "LABELvalue", unless the value is nil. */
static void print_field_if_any(Printer *printer, const char *label, Value map, Value key)
{
    Value value = coll_get(map, key, NIL);
    if (value == NIL)
        return;
    put(printer, label);
    print_part(printer, key, value);
}

static void print_link_of_causes(Printer *printer, Value link)
{
    print_field_if_any(printer, "{:type ", link, KEYWORD("type"));
    put(printer, "\n   :message ");
    print_part(printer, NONE, coll_get(link, KEYWORD("message"), NIL));
    print_field_if_any(printer, "\n   :data ", link, KEYWORD("data"));
    print_field_if_any(printer, "\n   :at ", link, KEYWORD("at"));
    put(printer, "}");
}

static void print_trace_line(Printer *printer, Value line)
{
    print_part(printer, NONE, line);
}

static void print_column(Printer *printer, Value rows, void (*print_row)(Printer *, Value))
{
    put(printer, "\n [");
    FOR_SEQ (cell, rows) {
        print_row(printer, seq_first(cell));
        if (seq_next(cell) != NIL)
            put(printer, "\n  ");
    }
    put(printer, "]");
}

static void print_throwable(Printer *printer, Value v)
{
    Value report = call1(UPCALL(core_throwable_to_map), v);
    put(printer, "#error {\n :cause ");
    print_part(printer, NONE, coll_get(report, KEYWORD("cause"), NIL));
    print_field_if_any(printer, "\n :data ", report, KEYWORD("data"));
    put(printer, "\n :via");
    print_column(printer, coll_get(report, KEYWORD("via"), NIL), print_link_of_causes);
    put(printer, "\n :trace");
    print_column(printer, coll_get(report, KEYWORD("trace"), NIL), print_trace_line);
    put(printer, "}");
}

static void print_tagged_literal(Printer *printer, Value v)
{
    if (printer->options.is_inert && !listing_open(printer, ""))
        return;
    put(printer, "#");
    print_part(printer, NONE, coll_get(v, KEYWORD("tag"), NIL));
    put(printer, " ");
    print_part(printer, NONE, coll_get(v, KEYWORD("form"), NIL));
    if (printer->options.is_inert)
        listing_close(printer, "");
}

static void print_reader_conditional(Printer *printer, Value v)
{
    put(printer, is_truthy(coll_get(v, KEYWORD("splicing?"), NIL)) ? "#?@" : "#?");
    print_part(printer, NONE, coll_get(v, KEYWORD("form"), NIL));
}

const PrintStyle print_styles[] = {
    {"java.lang.String", print_quoted},
    {"java.lang.Character", print_char},
    {"java.lang.Boolean", print_plainly},
    {"java.lang.Double", print_number},
    {"java.lang.Float", print_number},
    {"java.math.BigDecimal", print_number},
    {"clojure.lang.BigInt", print_number},
    {"java.lang.Number", print_number},
    {"clojure.lang.Keyword", print_plainly},
    {"clojure.lang.Symbol", print_with_meta},
    {"clojure.lang.Var", print_with_meta},
    {"java.lang.Class", print_class},
    {"framelet.lang.Placeholder", print_plainly},
    {"framelet.lang.Released", print_plainly},
    {"clojure.lang.IRecord", print_record},
    {"clojure.lang.ISeq", print_seq},
    {"clojure.lang.IPersistentVector", print_vector},
    {"clojure.lang.IPersistentMap", print_map},
    {"clojure.lang.IPersistentSet", print_set},
    {"java.util.RandomAccess", print_java_vector},
    {"java.util.List", print_java_list},
    {"java.util.Set", print_java_set},
    {"java.util.Map", print_java_map},
    {"clojure.core.Eduction", print_eduction},
    {"clojure.lang.IDeref", print_reference},
    {"java.util.regex.Pattern", print_pattern},
    {"java.util.UUID", print_uuid},
    {"java.sql.Timestamp", print_inst},
    {"java.util.Date", print_inst},
    {"java.util.Calendar", print_inst},
    {"java.lang.Throwable", print_throwable},
    {"java.lang.StackTraceElement", print_stack_trace_element},
    {"clojure.lang.TaggedLiteral", print_tagged_literal},
    {"clojure.lang.ReaderConditional", print_reader_conditional},
    {"java.lang.Object", print_object},
    {NULL, NULL},
};

/* Classes are matched by name, because asking for one that lib/ defines would load it. */
static const PrintStyle *find_style(Class *cls)
{
    Class **ancestors = class_ancestors(cls);
    const PrintStyle *style = print_styles;
    for (; style[1].class_name != NULL; style++)
        for (Class **ancestor = ancestors; *ancestor != NULL; ancestor++)
            if (strcmp((*ancestor)->name, style->class_name) == 0)
                return style;
    return style;
}

void print_in_own_style(Printer *printer, Value v)
{
    /* All but the last branch are short cuts past the search. */
    if (v == NIL)
        put(printer, "nil");
    else if (is_string(v))
        print_quoted(printer, v);
    else if (is_keyword(v) || is_boolean(v))
        print_plainly(printer, v);
    else if (is_number(v))
        print_number(printer, v);
    else if (is_symbol(v))
        print_with_meta(printer, v);
    else if (has_trait(v, TRAIT_RECORD))
        print_record(printer, v);
    else if (has_trait(v, TRAIT_SEQ))
        print_seq(printer, v);
    else if (has_trait(v, TRAIT_VECTOR))
        print_vector(printer, v);
    else if (has_trait(v, TRAIT_MAP))
        print_map(printer, v);
    else if (has_trait(v, TRAIT_SET))
        print_set(printer, v);
    else
        find_style(class_of(v))->print(printer, v);
}
