/* The printer's driver: where output goes, and whether C or the program prints each value.
 *
 * print-method is a multimethod that is made on first use, with a method for each built-in style.
 * Until the program touches that var no method can differ from those, and it is never consulted. */
#include "vm/print/printer.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/strings.h"

#define FLUSH_UNITS 4096
/* The bounds of an automatic display, whatever its options ask for. */
#define INERT_MAX_UNITS 100000
#define INERT_MAX_LEVEL 64

static bool is_bindable(const Var *var)
{
    return (var->flags & VAR_DYNAMIC) != 0;
}

static int64_t limit_from(Value setting)
{
    if (!is_truthy(setting))
        return PRINT_UNLIMITED;
    int64_t limit = as_long(setting);
    return limit < 0 ? PRINT_UNLIMITED : limit;
}

PrintOptions print_options_current(void)
{
    Var *readably = UPCALL_VAR(core_print_readably);
    PrintOptions options = {
        /* While the library is being built, the var may not be defined yet. */
        .readably = !is_bindable(readably) || is_truthy(var_get(readably)),
        .with_meta = is_truthy(UPCALL(core_print_meta)),
        .namespace_maps = is_truthy(UPCALL(core_print_namespace_maps)),
        .as_dup = is_truthy(UPCALL(clojure_core_print_dup)),
        .length = limit_from(UPCALL(core_print_length)),
        .level = limit_from(UPCALL(core_print_level)),
    };
    return options;
}

static void flush_pending(Printer *printer)
{
    size_t length = printer->pending->length;
    if (printer->writer == NIL || length == 0)
        return;
    printer->pending->length = 0;
    writer_write(printer->writer, printer->pending->units, length);
}

static void bind_printing_vars(Printer *printer)
{
    Var *out = UPCALL_VAR(core_out), *readably = UPCALL_VAR(core_print_readably);
    printer->has_bound_vars = true;
    if (printer->binds_out && is_bindable(out))
        bindings_push(MAP_OF((Value)out, printer->writer));
    if (is_bindable(readably) && is_truthy(var_get(readably)) != printer->options.readably)
        bindings_push(MAP_OF((Value)readably, printer->options.readably ? TRUE_VALUE : NIL));
}

void printer_expect_program(Printer *printer)
{
    if (printer->options.is_inert)
        return;
    if (printer->writer == NIL)
        printer->writer = construct(CLS(StringWriter), NULL, 0);
    if (!printer->has_bound_vars)
        bind_printing_vars(printer);
    flush_pending(printer);
}

bool printer_is_spent(const Printer *printer)
{
    return printer->options.is_inert && printer->pending->length > INERT_MAX_UNITS;
}

static void call_printing_function(Printer *printer, Value fn, Value v)
{
    printer_expect_program(printer);
    Value bindings = this_thread->bindings;
    if (printer->options.level != PRINT_UNLIMITED)
        bindings_push(MAP_OF((Value)UPCALL_VAR(core_print_level), fixnum(printer->options.level)));
    call2(fn, v, printer->writer);
    this_thread->bindings = bindings;
}

static void restore_bindings(void *printer)
{
    this_thread->bindings = ((Printer *)printer)->outer_bindings;
}

static Value touched_print_method(void)
{
    Var *var = UPCALL_VAR(core_print_method);
    if (__atomic_load_n(&var->flags, __ATOMIC_ACQUIRE) & VAR_ROOT_PENDING)
        return NIL;
    return var_get_or_nil(var);
}

static void printer_begin(Printer *printer, Cleanup *cleanup, const PrintOptions *options)
{
    printer->options = *options;
    printer->outer_bindings = this_thread->bindings;
    if (options->is_inert) {
        printer->options.as_dup = false;
        if (options->level == PRINT_UNLIMITED || options->level > INERT_MAX_LEVEL)
            printer->options.level = INERT_MAX_LEVEL;
    } else {
        printer->print_method = touched_print_method();
    }
    if (printer->options.as_dup) {
        printer->options.length = printer->options.level = PRINT_UNLIMITED;
        printer->options.readably = printer->options.with_meta = true;
        printer->options.namespace_maps = false;
    }
    cleanup_push(cleanup, restore_bindings, printer);
}

static void printer_end(Printer *printer, const Cleanup *cleanup)
{
    cleanup_pop(cleanup);
    restore_bindings(printer);
    flush_pending(printer);
}

static Value type_keyword_of(Value v)
{
    Value meta = meta_of(v);
    Value type = meta == NIL ? NIL : coll_get(meta, KEYWORD("type"), NIL);
    return is_keyword(type) ? type : NIL;
}

static Value dispatch_value_of(Value v)
{
    Value type = type_keyword_of(v);
    return type != NIL || v == NIL ? type : (Value)class_of(v);
}

/* The method for a :type that has none of its own. */
static void print_without_type(Printer *printer, Value v)
{
    if (type_keyword_of(v) == NIL) {
        print_in_own_style(printer, v);
    } else if (is_instance(v, CLS(IObj))) {
        print_part(printer, NONE, with_meta(v, coll_dissoc(meta_of(v), KEYWORD("type"))));
    } else {
        print_meta(printer, v);
        text_add_str(printer->pending, v);
    }
}

/* style is an index into print_styles, or nil for print_without_type. */
static void print_in_style(Printer *printer, Value style, Value v)
{
    if (style == NIL)
        print_without_type(printer, v);
    else
        print_styles[fixnum_value(style)].print(printer, v);
}

/* The built-in methods of print-method. The one capture is the style. */
NATIVE(style_method, "clojure.core/print-method:style", 2, 2)
{
    Value style = native_captures(args)[0];
    if (style != NIL) {
        Class *cls = class_find(print_styles[fixnum_value(style)].class_name);
        expect(args[0], cls != NULL ? cls : CLS(Object));
    }
    SCRATCH_TEXT(pending);
    Printer printer = {.pending = &pending, .writer = (Value)expect(args[1], CLS(Writer))};
    PrintOptions options = print_options_current();
    Cleanup cleanup;
    printer_begin(&printer, &cleanup, &options);
    print_in_style(&printer, style, args[0]);
    printer_end(&printer, &cleanup);
    return NIL;
}

static Value method_for(const Printer *printer, Value v)
{
    Value method = printer->print_method;
    if (!has_class(method, CLS(MultiFn)))
        return method;
    Value found = call2(UPCALL(core_get_method), method, dispatch_value_of(v));
    return found != NIL ? found : method;
}

static bool is_built_in(Value method)
{
    return has_class(method, CLS(NativeClosure)) &&
           AS(NativeClosure, method)->native == &style_method;
}

static void print_through_method(Printer *printer, Value v)
{
    Value method = method_for(printer, v);
    if (!is_built_in(method)) {
        call_printing_function(printer, method, v);
        return;
    }
    Value style = AS(NativeClosure, method)->captures[0];
    /* A program may install a built-in method for a class that it does not fit. */
    Class *cls = style == NIL ? NULL : class_find(print_styles[fixnum_value(style)].class_name);
    if (cls != NULL)
        expect(v, cls);
    print_in_style(printer, style, v);
}

void print_part(Printer *printer, Value key, Value v)
{
    const PrintOptions *options = &printer->options;
    if (options->substitute != NULL)
        v = options->substitute(key, v, options->substitute_data);
    if (options->is_inert) {
        if (!print_inertly(printer, v))
            print_in_own_style(printer, v);
        return;
    }
    check_c_stack();
    if (++printer->steps % CHECKPOINT_STEPS == 0)
        thread_checkpoint();
    if (printer->pending->length > FLUSH_UNITS)
        flush_pending(printer);
    if (options->as_dup)
        call_printing_function(printer, UPCALL(core_print_dup), v);
    else if (printer->print_method != NIL)
        print_through_method(printer, v);
    else if (options->with_meta)
        print_without_type(printer, v);
    else
        print_in_own_style(printer, v);
}

/* Whether it is printed as nothing but its items, and so can be streamed. */
static NOINLINE bool is_ordinary_lazy_seq(const Printer *printer, const Value *slot)
{
    const PrintOptions *options = &printer->options;
    if (!seq_may_be_lazy(*slot) || options->is_inert || options->as_dup ||
        options->substitute != NULL || meta_of(*slot) != NIL)
        return false;
    return printer->print_method == NIL || is_built_in(method_for(printer, *slot));
}

static void print_all(Printer *printer, Value *values, int count, const char *ending,
                      const PrintOptions *options)
{
    Cleanup cleanup;
    printer_begin(printer, &cleanup, options);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            text_add_unit(printer->pending, ' ');
        if (is_ordinary_lazy_seq(printer, &values[i]))
            print_lazy_seq(printer, &values[i]);
        else
            print_part(printer, NONE, values[i]);
    }
    text_add_c(printer->pending, ending);
    printer_end(printer, &cleanup);
}

Value print_values(Value writer, Value *values, int count, const char *ending,
                   const PrintOptions *options)
{
    SCRATCH_TEXT(pending);
    Printer printer = {.pending = &pending, .writer = writer, .binds_out = writer == NIL};
    print_all(&printer, values, count, ending, options);
    if (writer != NIL)
        return NIL;
    return printer.writer == NIL ? text_to_string(&pending) : to_str(printer.writer);
}

void print_to_text(Text *out, Value v, const PrintOptions *options)
{
    SCRATCH_TEXT(pending);
    Printer printer = {.pending = &pending};
    print_all(&printer, &v, 1, "", options);
    text_add_str(out, printer.writer);
    text_add_units(out, pending.units, pending.length);
}

void print_to_writer(Value writer, Value v, const PrintOptions *options)
{
    print_values((Value)expect(writer, CLS(Writer)), &v, 1, "", options);
}

Value pr_str(Value v)
{
    PrintOptions options = print_options_current();
    return print_values(NIL, &v, 1, "", &options);
}

void print_as_to_string(Value v, Text *out)
{
    PrintOptions options = print_options_current();
    print_to_text(out, v, &options);
}

INTERNAL(rt_print_methods, "print-methods", 0, 0, "([])",
         "Gives the built-in methods of print-method, as a map from dispatch value to function.")
{
    Value fallback = native_closure_new(&style_method, 1, (Value[]){NIL});
    Value methods = MAP_OF(KEYWORD("default"), fallback, NIL, fallback);
    for (int i = 0; print_styles[i].class_name != NULL; i++) {
        Class *cls = class_find(print_styles[i].class_name);
        if (cls != NULL)
            methods = coll_assoc(methods, (Value)cls,
                                 native_closure_new(&style_method, 1, (Value[]){fixnum(i)}));
    }
    return methods;
}

INTERNAL(rt_print_dispatch, "print-dispatch", 2, 2, "([x writer])",
         "The dispatch function of print-method: a keyword under :type in x's metadata, or else "
         "its class.")
{
    return dispatch_value_of(args[0]);
}
