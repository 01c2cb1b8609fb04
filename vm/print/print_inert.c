/* How automatic displays show the values whose usual printing could run the program's code, wait,
 * or go round for ever. */
#include "vm/collections/array.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/foreign.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/print/printer.h"
#include "vm/seqs/seq.h"

/* Classes, by the start of their names, that hold no value of the program's. */
static const char *const self_contained_classes[] = {
    "java.lang.Class",
    "java.lang.StringBu",
    "java.io.File",
    "java.net.",
    "java.nio.",
    "java.time.",
    "java.util.UUID",
    "java.util.Date",
    "java.util.regex.Pattern",
    "java.util.Locale",
    "java.sql.",
    "clojure.lang.Namespace",
    "framelet.lang.Placeholder",
    "framelet.lang.Released",
};

static bool is_self_contained(const Class *cls)
{
    for (size_t i = 0; i < COUNT_OF(self_contained_classes); i++)
        if (has_prefix(cls->name, self_contained_classes[i]))
            return true;
    return false;
}

static void print_opaque(Printer *printer, Value v)
{
    print_object_head(printer, v);
    text_add_c(printer->pending, "]");
}

static void print_described(Printer *printer, Value v, Value description)
{
    print_object_head(printer, v);
    text_add_c(printer->pending, " ");
    print_part(printer, NONE, description);
    text_add_c(printer->pending, "]");
}

static void print_fields(Printer *printer, Value v)
{
    const Type *type = (const Type *)class_of(v);
    if (type->kind != TYPE_DEFTYPE || type->field_count == 0) {
        print_opaque(printer, v);
        return;
    }
    ValueList pairs = {0};
    for (int i = 0; i < type->field_count; i++) {
        LIST_PUSH(pairs, type->field_keys[i]);
        LIST_PUSH(pairs, AS(Instance, v)->fields[i]);
    }
    print_described(printer, v, map_new_distinct(pairs.items, (size_t)pairs.count));
}

static void print_exception(Printer *printer, Value v)
{
    const Exception *exception = AS(Exception, v);
    Value pairs[8] = {KEYWORD("type"), (Value)class_of(v), KEYWORD("message"), exception->message};
    size_t count = 4;
    if (exception->data != NIL) {
        pairs[count++] = KEYWORD("data");
        pairs[count++] = exception->data;
    }
    if (exception->cause != NIL) {
        pairs[count++] = KEYWORD("cause");
        pairs[count++] = exception->cause;
    }
    text_add_c(printer->pending, "#error ");
    print_part(printer, NONE, map_new_distinct(pairs, count));
}

static Value deref_body(void *reference)
{
    return ops_of((Value)reference)->deref((Value)reference);
}

static void print_reference(Printer *printer, Value v)
{
    const Ops *ops = ops_of(v);
    Value content = NIL, status = KEYWORD("ready");
    if (ops->is_realized != NULL && !ops->is_realized(v))
        status = KEYWORD("pending");
    else if (!try_call(CATCH_HANDLE, deref_body, (void *)v, &content))
        status = KEYWORD("failed");
    print_reference_state(printer, v, status, content);
}

static void print_array(Printer *printer, Value v)
{
    print_object_head(printer, v);
    text_add_c(printer->pending, " ");
    print_items(printer, "[", v, "]");
    text_add_c(printer->pending, "]");
}

/* Only a mutable value can contain itself. */
static void print_mutable(Printer *printer, Value v, void (*print)(Printer *printer, Value v))
{
    for (const OpenReference *open = printer->open_references; open != NULL; open = open->outer) {
        if (open->reference == v) {
            text_add_c(printer->pending, "<cycle>");
            return;
        }
    }
    OpenReference open = {v, printer->open_references};
    printer->open_references = &open;
    print(printer, v);
    printer->open_references = open.outer;
}

static bool is_persistent_data(Value v)
{
    return has_trait(v, TRAIT_SEQ) || has_trait(v, TRAIT_VECTOR) || has_trait(v, TRAIT_MAP) ||
           has_trait(v, TRAIT_SET);
}

/* java.util's views and wrappers, which are nested classes, may stand for a lazy seq. */
static bool is_plain_java_collection(Value v)
{
    bool is_collection = has_trait(v, TRAIT_JAVA_LIST) || has_trait(v, TRAIT_JAVA_SET) ||
                         has_trait(v, TRAIT_JAVA_MAP);
    return is_collection && strchr(class_of(v)->name, '$') == NULL;
}

static void print_java_collection(Printer *printer, Value v)
{
    bool readably = printer->options.readably;
    printer->options.readably = true;
    print_in_own_style(printer, v);
    printer->options.readably = readably;
}

/* The collections of java.util run no code but the JDK's in being walked. */
bool is_shown_by_java_fields(Value v)
{
    return is_foreign(v) && !has_trait(v, TRAIT_THROWABLE) &&
           !(has_prefix(class_of(v)->name, "java.util.") && is_plain_java_collection(v));
}

/* Java's objects lead on and on, so one inside another is not opened, unless it is a constant. */
static void print_java_fields(Printer *printer, Value v)
{
    const OpenReference *outer = printer->open_references->outer;
    while (outer != NULL && !is_shown_by_java_fields(outer->reference))
        outer = outer->outer;
    if (outer != NULL && !is_instance(v, CLS(Enum)))
        print_opaque(printer, v);
    else
        print_described(printer, v, foreign_runtime->fields_of(v));
}

bool print_inertly(Printer *printer, Value v)
{
    if (!is_object(v) || is_string(v) || is_keyword(v) || is_symbol(v))
        return false;
    const Class *cls = class_of(v);
    if (has_trait(v, TRAIT_THROWABLE))
        print_exception(printer, v);
    else if (is_foreign(v))
        print_mutable(printer, v,
                      is_shown_by_java_fields(v) ? print_java_fields : print_java_collection);
    else if ((cls->flags & CLASS_DEFINED) && ((const Type *)cls)->kind != TYPE_RECORD)
        print_mutable(printer, v, print_fields);
    else if (is_number(v) || is_persistent_data(v) || is_self_contained(cls) ||
             cls == CLS(TaggedLiteral) || cls == CLS(ReaderConditional))
        return false;
    else if (is_var(v))
        text_add_str(printer->pending, v);
    else if (cls == CLS(PersistentQueue))
        print_items(printer, "#queue [", v, "]");
    else if (is_plain_java_collection(v))
        print_mutable(printer, v, print_java_collection);
    else if (is_array(v))
        print_mutable(printer, v, print_array);
    else if (cls->ops->deref != NULL)
        print_mutable(printer, v, print_reference);
    else
        print_opaque(printer, v);
    return true;
}
