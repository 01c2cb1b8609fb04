/* Looking inside any value as an automatic display does: running none of the program's code, and
 * realising nothing. The printer already knows how, so this watches it at work. */
#include "vm/code/code.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/io/harmless.h"
#include "vm/memory/sweep.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/type.h"
#include "vm/print/print.h"
#include "vm/seqs/seq.h"

typedef struct Parts {
    bool has_seen_whole;
    Value pairs;
} Parts;

static Value add_pair(Value pairs, Value key, Value value)
{
    return vector_conj(pairs, vector_new((Value[]){key == NONE ? NIL : key, value}, 2));
}

static Value take_part(Value key, Value value, void *data)
{
    Parts *parts = data;
    if (!parts->has_seen_whole) {
        parts->has_seen_whole = true;
        return value;
    }
    parts->pairs = add_pair(parts->pairs, key, value);
    return fixnum(0);
}

static Value closure_parts(const Closure *closure)
{
    const Function *function = closure->function;
    Value pairs = vector_empty();
    for (int i = 0; i < function->capture_count + function->kept_count; i++)
        pairs = add_pair(pairs, function->is_library ? NIL : function->capture_names[i],
                         soft_read(closure->captures[i]));
    return pairs;
}

DEBUG_INTERNAL(
    inert_parts, "inert-parts", 1, 1, "([value])",
    "What value holds directly, as [key part] pairs. key is a map's key, a field's or "
    "capture's name, or nil. Of a long collection, only as much as a display could show.")
{
    if (is_closure(args[0]))
        return closure_parts(AS(Closure, args[0]));
    Parts parts = {.pairs = vector_empty()};
    PrintOptions options = {.length = PRINT_UNLIMITED,
                            .level = PRINT_UNLIMITED,
                            .is_inert = true,
                            .substitute = take_part,
                            .substitute_data = &parts};
    Text unused = {0};
    print_to_text(&unused, args[0], &options);
    return parts.pairs;
}

DEBUG_INTERNAL(shown_by_java_fields, "shown-by-java-fields?", 1, 1, "([value])",
               "Whether the one part of value is a map of a Java object's fields.")
{
    return boolean(is_shown_by_java_fields(args[0]));
}

static Value call_substitute(Value key, Value value, void *function)
{
    return call2((Value)function, key == NONE ? NIL : key, value);
}

/* substitute is a function of (key part), or nil. */
static Value print_with(PrintOptions options, Value value, Value substitute)
{
    options.substitute = substitute != NIL ? call_substitute : NULL;
    options.substitute_data = (void *)substitute;
    Text out = {0};
    print_to_text(&out, value, &options);
    return text_to_string(&out);
}

static PrintOptions inert_options(Value length, Value level)
{
    return (PrintOptions){
        .readably = true, .length = as_long(length), .level = as_long(level), .is_inert = true};
}

INTERNAL(inert_str, "inert-str", 3, 3, "([value length level])",
         "Prints value within these limits, running none of the program's code.")
{
    return harmless_text(print_with(inert_options(args[1], args[2]), args[0], NIL), false);
}

DEBUG_INTERNAL(
    inert_str_with, "inert-str-with", 4, 4, "([value length level substitute])",
    "Like inert-str, but prints (substitute key part) in place of value and of each part.")
{
    return print_with(inert_options(args[1], args[2]), args[0], args[3]);
}

DEBUG_INTERNAL(
    is_builtin_data, "builtin-data?", 1, 1, "([x])",
    "Whether x is a persistent collection or a record, and not of a type that the program "
    "implements itself.")
{
    const Class *cls = class_of(args[0]);
    if (!has_trait(args[0], TRAIT_COLL))
        return FALSE_VALUE;
    return boolean(!(cls->flags & CLASS_DEFINED) || ((const Type *)cls)->kind == TYPE_RECORD);
}

DEBUG_INTERNAL(
    pr_str_with, "pr-str-with", 2, 2, "([value substitute])",
    "Like pr-str, with a substitute as in inert-str-with. This one does run print methods.")
{
    return print_with(print_options_current(), args[0], args[1]);
}

DEBUG_INTERNAL(hold_softly, "soft-hold", 1, 1, "([value])",
               "Holds value for soft-read, without keeping a lazy seq from streaming.")
{
    return soft_hold(args[0]);
}

DEBUG_INTERNAL(read_softly, "soft-read", 1, 1, "([held])",
               "What soft-hold was given, or #<released>.")
{
    return soft_read(args[0]);
}

DEBUG_INTERNAL(realized_seq, "realized-seq", 1, 1, "([seq])",
               "Like seq, but gives :unrealized where that would have to run code.")
{
    Value cell = args[0] == NIL ? NIL : seq_of_realized(args[0]);
    return cell == NONE ? KEYWORD("unrealized") : cell;
}
