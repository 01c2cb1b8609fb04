/* Any value as text, the way `str` and .toString give it. */
#include <stdio.h>

#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/class.h"
#include "vm/object/function_class.h"
#include "vm/text/munge.h"
#include "vm/text/strings.h"
#include "vm/text/symbol.h"

/* Appends a name with each character that Java names lack spelled out, as `munge` does. */
static void text_add_munged(Text *text, Units name)
{
    text_add_string(text, munge_name(string_new(name.at, (size_t)name.length)));
}

/* On the JVM each function has a class of its own, named for it. */
static void add_function_class_name(Text *text, Value fn)
{
    Units name = string_units(string_from_c(function_name(fn)));
    int32_t slash = units_index_of(name, (Units){u"/", 1}, 0);
    if (slash > 0) {
        text_add_munged(text, (Units){name.at, slash});
        text_add_unit(text, '$');
        name = (Units){name.at + slash + 1, name.length - slash - 1};
    }
    text_add_munged(text, name);
}

void text_add_class_name_of(Text *text, Value v)
{
    if (v == NIL)
        text_add_c(text, "nil");
    else if (has_class(v, CLS(Closure)) || has_class(v, CLS(Builtin)) ||
             has_class(v, CLS(NativeClosure)))
        add_function_class_name(text, v);
    else
        text_add_c(text, class_of(v)->name);
}

static void add_name_and_hash(Text *text, Value v)
{
    char hash[16];
    snprintf(hash, sizeof hash, "@%x", (unsigned)java_hash_code(v));
    text_add_c(text, visible_class_of(v)->name);
    text_add_c(text, hash);
}

void text_add_str(Text *text, Value v)
{
    if (is_fixnum(v)) {
        text_add_integer(text, fixnum_value(v));
    } else if (is_char(v)) {
        text_add_unit(text, char_value(v));
    } else if (is_string(v)) {
        text_add_string(text, v);
    } else if (v != NIL) {
        check_c_stack();
        const Ops *ops = ops_of(v);
        if (ops->to_string != NULL)
            ops->to_string(v, text);
        else
            add_name_and_hash(text, v);
    }
}

void text_add_value_of(Text *text, Value v)
{
    if (v == NIL)
        text_add_c(text, "null");
    else
        text_add_str(text, v);
}

Value to_str(Value v)
{
    if (is_string(v))
        return v;
    if (is_symbol(v) && AS(Symbol, v)->ns == NIL)
        return AS(Symbol, v)->name;
    SCRATCH_TEXT(text);
    text_add_str(&text, v);
    return text_to_string(&text);
}

Value value_to_string(Value v)
{
    if (v == NIL)
        throw_cast(v, "java.lang.CharSequence");
    return to_str(v);
}
