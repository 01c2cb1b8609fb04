/* java.lang.StackTraceElement: the calls of a Trace, named as the JVM would name them, since
 * programs that read stack traces parse those names. */
#include "vm/code/code.h"
#include "vm/collections/array.h"
#include "vm/collections/equality.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/exceptions.h"
#include "vm/object/function_class.h"
#include "vm/text/munge.h"

#define UNKNOWN_LINE (-1)
#define NATIVE_LINE (-2)

static void element_to_string(Value self, Text *out)
{
    const StackElement *element = AS(StackElement, self);
    text_format(out, "%S.%S(", element->class_name, element->method_name);
    if (element->line == NATIVE_LINE)
        text_add_c(out, "Native Method");
    else if (element->file_name == NIL)
        text_add_c(out, "Unknown Source");
    else if (element->line < 0)
        text_add_string(out, element->file_name);
    else
        text_format(out, "%S:%d", element->file_name, element->line);
    text_add_unit(out, ')');
}

static bool element_equals(Value self, Value other)
{
    if (!has_class(other, CLS(StackTraceElement)))
        return false;
    const StackElement *a = AS(StackElement, self), *b = AS(StackElement, other);
    return a->line == b->line && equiv(a->class_name, b->class_name) &&
           equiv(a->method_name, b->method_name) && equiv(a->file_name, b->file_name);
}

static int32_t element_hash_code(Value self)
{
    const StackElement *element = AS(StackElement, self);
    int32_t hash =
        31 * string_hash_code(element->class_name) + string_hash_code(element->method_name);
    return 31 * hash + element->line;
}

CLASS(StackTraceElement, "java.lang.StackTraceElement", "java.io.Serializable",
      .to_string = element_to_string, .equals = element_equals, .hash_code = element_hash_code);

static Value element_new(Value class_name, Value method_name, Value file_name, int32_t line)
{
    StackElement *element = NEW_OBJECT(StackElement, CLS(StackTraceElement));
    element->class_name = class_name;
    element->method_name = method_name;
    element->file_name = file_name;
    element->line = line;
    return (Value)element;
}

Value function_class_name(const char *name)
{
    /* A top-level form has just the name of its namespace. */
    Value dollars = string_format(strchr(name, '/') != NULL ? "%s" : "%s/eval", name);
    const String *original = AS(String, dollars);
    Text out = {0};
    for (int i = 0; i < original->length; i++) {
        bool separates = original->units[i] == '/' && i + 1 < original->length;
        text_add_unit(&out, separates ? '$' : original->units[i]);
    }
    return munge_name(text_to_string(&out));
}

static Value builtin_element(const Builtin *builtin)
{
    if (builtin->owner != NULL)
        return element_new(string_from_c(builtin->owner->name), string_from_c(builtin->name), NIL,
                           NATIVE_LINE);
    const char *name = builtin->ns == NULL
                           ? builtin->name
                           : string_to_c(string_format("%s/%s", builtin->ns, builtin->name));
    return element_new(function_class_name(name), string_from_c("invoke"), NIL, NATIVE_LINE);
}

static Value code_element(const TraceEntry *entry)
{
    const Proto *proto = entry->proto;
    Span span = proto->site_of != NULL ? proto_site(proto, entry->pc)->span : proto->function->span;
    Value class_name = string_from_c(closure_class(proto->function)->name);
    Value method = string_from_c(proto->is_variadic ? "doInvoke" : "invoke");
    if (span.source == NULL)
        return element_new(class_name, method, NIL, UNKNOWN_LINE);
    return element_new(class_name, method, string_from_c(basename(span.source->name)),
                       source_position(span.source, span.start).line);
}

/* A constructor is left out: the trace of a new exception starts where `new` was written. */
static bool shows_callee(const TraceEntry *entry)
{
    const Builtin *callee = entry->callee;
    return callee != NULL && callee->kind != BUILTIN_CONSTRUCTOR &&
           strcmp(callee->name, "ex-info") != 0;
}

/* Whether this is where a prompt hands over what was typed. */
static bool evaluates_typed_form(const TraceEntry *entry)
{
    return entry->callee != NULL && strcmp(entry->callee->name, "eval-typed") == 0;
}

/* The library's calls that run a prompt are left out. They would outnumber the program's. */
Value trace_to_elements(const Trace *trace)
{
    ValueList elements = {0};
    bool is_in_prompt = false;
    for (int i = 0; trace != NULL && i < trace->count; i++) {
        const TraceEntry *entry = &trace->entries[i];
        bool is_programs = entry->proto != NULL && !entry->proto->function->is_library;
        is_in_prompt = !is_programs && (is_in_prompt || evaluates_typed_form(entry));
        if (is_in_prompt)
            continue;
        if (shows_callee(entry))
            LIST_PUSH(elements, builtin_element(entry->callee));
        if (entry->proto != NULL)
            LIST_PUSH(elements, code_element(entry));
    }
    Value array = array_new_of(CLS(StackTraceElement), elements.count);
    for (int i = 0; i < elements.count; i++)
        array_set(array, i, elements.items[i]);
    return array;
}

static const StackElement *as_element(Value v)
{
    return expect(v, CLS(StackTraceElement));
}

CONSTRUCTOR(StackTraceElement, 4, 4)
{
    return element_new((Value)as_string(args[0]), (Value)as_string(args[1]),
                       args[2] == NIL ? NIL : (Value)as_string(args[2]), as_int(args[3]));
}

METHOD(StackTraceElement, getClassName, 0, 0)
{
    return as_element(args[0])->class_name;
}

METHOD(StackTraceElement, getMethodName, 0, 0)
{
    return as_element(args[0])->method_name;
}

METHOD(StackTraceElement, getFileName, 0, 0)
{
    return as_element(args[0])->file_name;
}

METHOD(StackTraceElement, getLineNumber, 0, 0)
{
    return fixnum(as_element(args[0])->line);
}

METHOD(StackTraceElement, isNativeMethod, 0, 0)
{
    return boolean(as_element(args[0])->line == NATIVE_LINE);
}
