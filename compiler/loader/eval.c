/* Evaluating top-level forms, and loading whole sources. */
#include "compiler/loader/eval.h"

#include "compiler/loader/adapters.h"
#include "compiler/loader/classpath.h"
#include "compiler/loader/library.h"
#include "compiler/loader/load_errors.h"
#include "compiler/loader/loaded.h"
#include "compiler/loader/project.h"
#include "compiler/syntax_error.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"

void (*on_unit_compiled)(const Unit *unit);

static Var *dynamic_var(const char *ns, const char *name, Value root, const char *doc)
{
    Var *var = var_define_dynamic(ns, name, root);
    var_set_meta(var, MAP_OF(KEYWORD("doc"), string_from_c(doc)));
    return var;
}

/* The dynamic var framelet.rt/instrument?. While it is true, all that is compiled is instrumented,
 * apart from the built-in library. */
static Var *instrument_var(void)
{
    return AS(Var, ONCE(dynamic_var("framelet.rt", "instrument?", FALSE_VALUE,
                                    "While true, the code that is compiled has lexical frames.")));
}

void define_loader_vars(void)
{
    dynamic_var("clojure.core", "*ns*", (Value)namespace_core(),
                "The namespace in which forms are being read and compiled.");
    dynamic_var("clojure.core", "*file*", string_from_c("NO_SOURCE_PATH"),
                "The path of the source that is being loaded.");
    instrument_var();
}

static bool is_instrumented_unasked(const Unit *unit)
{
    if (unit->is_library)
        return false;
    bool is_instrumented = is_truthy(var_get(instrument_var()));
    NOTIFY(hooks.on_compile, unit->ns_name, &is_instrumented);
    return is_instrumented;
}

void unit_choose_namespace(Unit *unit)
{
    unit->ns_name = namespace_current()->name;
    unit->is_instrumented |= is_instrumented_unasked(unit);
}

bool unit_runs_in_turn(Unit *unit)
{
    if (!has_trait(unit->input.form, TRAIT_SEQ))
        return false;
    Value head = seq_first(unit->input.form);
    bool asks_for_frames =
        is_symbol(head) && symbol_equals(head, SYMBOL("framelet.rt/with-frames*"));
    unit->is_instrumented |= asks_for_frames;
    return asks_for_frames || is_symbol_named(head, "do");
}

static Value eval_top_level(Unit unit, Value form, Span around);

/* Each form of a top-level `do` is compiled only when those before it have run. */
static Value eval_in_turn(const Unit *unit)
{
    Value result = NIL;
    FOR_SEQ (cell, seq_next(unit->input.form))
        result = eval_top_level(*unit, seq_first(cell), unit->input.span);
    return result;
}

static Value call_thunk(void *function)
{
    return call0((Value)closure_new(function));
}

/* As on the JVM, the errors of a def are wrapped even outside a load. */
static Value run_unit(const Unit *unit)
{
    Value form = unit->input.form;
    if (has_trait(form, TRAIT_SEQ) && is_symbol_named(seq_first(form), "def"))
        return with_load_errors(&(LoadProgress){.span = unit->input.span}, call_thunk,
                                (void *)unit->function);
    return call_thunk((void *)unit->function);
}

static Value run_pipeline(void *unit)
{
    pipeline_run(unit);
    return NIL;
}

/* When the compiler itself runs out of stack, no call of the program's shows where. */
static void compile_unit(Unit *unit)
{
    Value outcome;
    if (try_call(CATCH_PASS_ON, run_pipeline, unit, &outcome))
        return;
    if (!has_class(outcome, CLS(StackOverflowError)) || AS(Exception, outcome)->message != NIL)
        rethrow(outcome);
    AS(Exception, outcome)->message = string_from_c("Forms are nested too deep to compile");
    rethrow_at(unit->input.span, outcome);
}

static Value eval_top_level(Unit unit, Value form, Span around)
{
    check_c_stack();
    expand_top_level(&unit, form, around);
    if (unit_runs_in_turn(&unit))
        return eval_in_turn(&unit);

    unit_choose_namespace(&unit);
    compile_unit(&unit);
    if (on_unit_compiled != NULL)
        on_unit_compiled(&unit);
    return run_unit(&unit);
}

Value eval_with_spare_names(const ReadForm *read, Value spare_names)
{
    const Source *source = read->span.source;
    Unit unit = {.spans = read->spans,
                 .spare_names = spare_names,
                 .is_library = source != NULL && source->is_library};
    return eval_top_level(unit, read->form, read->span);
}

Value eval_read_form(const ReadForm *read)
{
    return eval_with_spare_names(read, NIL);
}

static Value eval_without_text(void *form)
{
    return eval_read_form(&(ReadForm){.form = (Value)form});
}

Value eval_form(Value form)
{
    Value outcome;
    if (try_call(CATCH_PASS_ON, eval_without_text, (void *)form, &outcome))
        return outcome;
    /* With no text to point at, the report of a syntax error shows the form. */
    Exception *error = AS(Exception, outcome);
    if (has_class(outcome, CLS(Compiler_CompilerException)) && !has_trait(error->detail, TRAIT_MAP))
        error->detail = MAP_OF(KEYWORD("compiling"), form);
    rethrow(outcome);
}

typedef struct Load {
    Source *source;
    LoadProgress progress;
} Load;

static Value eval_each_form(void *data)
{
    Load *load = data;
    Value result = NIL;
    int32_t offset = 0;
    for (;;) {
        load->progress.is_reading = true;
        ReadForm read = read_source_form(load->source, &offset);
        if (read.form == NONE)
            return result;
        load->progress = (LoadProgress){.span = read.span};
        result = eval_read_form(&read);
    }
}

static Value eval_all(void *source)
{
    Load load = {.source = source};
    return with_load_errors(&load.progress, eval_each_form, &load);
}

/* A source may set! these without affecting the code that loads it. */
static Value rebind(Value bindings, Var *var)
{
    return var->flags & VAR_DYNAMIC ? coll_assoc(bindings, (Value)var, var_get(var)) : bindings;
}

Value with_load_bindings(const char *resource, Value (*body)(void *data), void *data)
{
    Value bindings = MAP_OF((Value)UPCALL_VAR(core_file), string_from_c(resource));
    bindings = rebind(bindings, UPCALL_VAR(core_ns));
    bindings = rebind(bindings, UPCALL_VAR(core_warn_on_reflection));
    bindings = rebind(bindings, UPCALL_VAR(core_unchecked_math));
    return with_bindings(bindings, body, data);
}

/* The first look at *data-readers* needs the classpath, which code of the image may be working out.
 * So only a load from source binds it. */
static Value eval_with_own_readers(void *source)
{
    return with_bindings(rebind(map_empty(), UPCALL_VAR(core_data_readers)), eval_all, source);
}

Value load_source(Source *source)
{
    return with_load_bindings(source->resource, eval_with_own_readers, source);
}

const char *namespace_resource(Value name)
{
    return string_to_c(string_format("%S.clj", namespace_path(name)));
}

bool library_has_namespace(Value name)
{
    return library_source(namespace_resource(name)) != NULL;
}

bool is_bundled_namespace(Value name)
{
    return bundled_source(namespace_resource(name)) != NULL;
}

void load_if_built_in(Value name)
{
    if (library_has_namespace(name) || is_bundled_namespace(name))
        require_namespace(name);
    else if (builtins_exist_in(symbol_c_name(name)))
        namespace_ensure(name);
}

void require_namespace(Value name)
{
    call1(UPCALL(core_require), name);
}

BUILTIN(core_eval, "eval", 1, 1, "([form])",
        "Compiles form in the current namespace, runs it, and gives its value.")
{
    return eval_form(args[0]);
}

BUILTIN(core_load_string, "load-string", 1, 1, "([s])",
        "Evaluates each form in the string s, and gives the value of the last.")
{
    return load_source(source_new("NO_SOURCE_FILE", (Value)as_string(args[0])));
}

BUILTIN(core_load_file, "load-file", 1, 1, "([name])",
        "Evaluates each form in the file at this path, and gives the value of the last.")
{
    return load_file(string_to_c(args[0]));
}

BUILTIN(core_load_reader, "load-reader", 1, 1, "([rdr])",
        "Evaluates each form that the reader yields, and gives the value of the last.")
{
    return load_source(source_new("NO_SOURCE_FILE", CALL_METHOD("readAllAsString", args[0])));
}

static _Noreturn void throw_not_found(Value base)
{
    bool has_underscore = strchr(string_to_c(base), '_') != NULL;
    Value message = string_format(
        "Could not locate %S.clj or %S.cljc on classpath.%s%S", base, base,
        has_underscore ? " A dash in a namespace's name is an underscore in its file's." : "",
        project_advice(base));
    Value exception = exception_new(CLS(FileNotFoundException), message, NIL);
    AS(Exception, exception)->detail = MAP_OF(KEYWORD("missing"), base);
    throw_value(exception);
}

static const char *resource_at(Value base, const char *extension)
{
    return string_to_c(string_format("%S%s", base, extension));
}

static Source *find_source(Value base)
{
    const char *bb = resource_at(base, ".bb"), *clj = resource_at(base, ".clj"),
               *cljc = resource_at(base, ".cljc");
    Source *source = project_is_babashka() ? classpath_folder_source(bb) : NULL;
    if (source != NULL)
        return source_admit(source, bb);
    source = classpath_source(clj);
    if (source == NULL && bundled_source(clj) != NULL && classpath_source(cljc) == NULL)
        source = bundled_source(clj);
    source = source_admit(source, clj);
    return source != NULL ? source : source_admit(classpath_source(cljc), cljc);
}

INTERNAL(
    rt_load_resource, "load-resource", 1, 1, "([base])",
    "Loads base.clj or base.cljc from the built-in library, the classpath or a bundled library.")
{
    Value base = (Value)as_string(args[0]);
    const char *clj = string_to_c(string_format("%S.clj", base));
    if (library_load(clj))
        return NIL;
    Source *source = find_source(base);
    if (source == NULL && project_supply(base))
        source = find_source(base);
    if (source == NULL)
        throw_not_found(base);
    load_source(source);
    adapt_loaded(clj);
    return NIL;
}
