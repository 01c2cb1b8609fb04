/* What framelet does when no subcommand is named: scripts, -e, -m and the REPL. */
#include "cli/program.h"

#include <stdlib.h>

#include "cli/options.h"
#include "cli/servers.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/loaded.h"
#include "debug/context/settings.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/object/class_loading.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

/* An -i or an -e. They run in the order given. */
typedef struct Step {
    void (*run)(const char *value);
    const char *value;
} Step;

static LIST_OF(Step) steps;

Value program_bindings(void)
{
    /* The vars that a script may set!. */
    Var *settable_vars[] = {
        UPCALL_VAR(core_last_value),        UPCALL_VAR(core_second_last_value),
        UPCALL_VAR(core_third_last_value),  UPCALL_VAR(core_assert),
        UPCALL_VAR(core_command_line_args), UPCALL_VAR(core_compile_path),
        UPCALL_VAR(core_data_readers),      UPCALL_VAR(core_default_data_reader_fn),
        UPCALL_VAR(core_last_error),        UPCALL_VAR(core_math_context),
        UPCALL_VAR(core_print_length),      UPCALL_VAR(core_print_level),
        UPCALL_VAR(core_print_meta),        UPCALL_VAR(core_unchecked_math),
        UPCALL_VAR(core_warn_on_reflection)};
    Namespace *user = namespace_ensure(SYMBOL("user"));
    namespace_refer_core(user, NIL);
    ValueList pairs = {0};
    LIST_PUSH(pairs, (Value)UPCALL_VAR(core_ns));
    LIST_PUSH(pairs, (Value)user);
    LIST_PUSH(pairs, (Value)UPCALL_VAR(core_print_namespace_maps));
    LIST_PUSH(pairs, TRUE_VALUE);
    for (size_t i = 0; i < COUNT_OF(settable_vars); i++) {
        LIST_PUSH(pairs, (Value)settable_vars[i]);
        LIST_PUSH(pairs, var_get_or_nil(settable_vars[i]));
    }
    return map_new_distinct(pairs.items, (size_t)pairs.count);
}

static void load_script(const char *path)
{
    /* A babashka script compares this with *file*, to tell being run from being required. */
    call_host_static(UPCALL_CLASS(System), "setProperty",
                     (Value[]){string_from_c("babashka.file"), string_from_c(path)}, 2);
    if (strcmp(path, "-") == 0)
        load_source(source_new(path, CALL_METHOD("readAllAsString", standard_input())));
    else
        load_file(path);
}

static void evaluate_and_print(const char *expressions)
{
    Source *source = source_new("-e", string_from_c(expressions));
    int32_t offset = 0;
    for (ReadForm read; (read = read_source_form(source, &offset)).form != NONE;) {
        Value value = eval_read_form(&read);
        if (value != NIL)
            call1(UPCALL(core_prn), value);
    }
}

static void call_main(Value ns_string, Value arguments)
{
    Value name = symbol_new(NIL, ns_string);
    require_namespace(name);
    Namespace *ns = namespace_find(name);
    Value main = ns ? namespace_lookup(ns, SYMBOL("-main")) : NIL;
    if (main == NIL)
        THROW(IllegalArgumentException, "The namespace %S has no -main function", name);
    call_apply(main, arguments);
}

static bool calls_function(void)
{
    return setting_values("-X") != NIL || setting_values("-T") != NIL;
}

Value program_script(Value operands)
{
    bool is_other_main = setting_values("--main") != NIL || setting_values("--repl") != NIL;
    return is_other_main || calls_function() ? NIL : seq_first(operands);
}

void program_run_options(void)
{
    for (int i = 0; i < steps.count; i++)
        steps.items[i].run(steps.items[i].value);
}

int program_run(Value operands)
{
    Value main_ns = seq_first(setting_values("--main"));
    bool wants_repl = setting_values("--repl") != NIL;
    Value script = program_script(operands);
    Value arguments = script != NIL ? seq_next(operands) : seq_of(operands);
    var_set(UPCALL_VAR(core_command_line_args), arguments);
    program_run_options();
    if (calls_function()) {
        call1(UPCALL(exec_run), operands);
    } else if (main_ns != NIL) {
        call_main(main_ns, arguments);
    } else if (script != NIL) {
        load_script(string_to_c(script));
    } else if (!wants_repl && servers_are_running()) {
        servers_await();
    } else if (wants_repl || steps.count == 0) {
        call0(UPCALL(console_repl_run));
        /* Whoever leaves a REPL does not mean to wait for its threads. */
        process_exit(EXIT_SUCCESS);
    }
    return EXIT_SUCCESS;
}

static void add_expression(const char *value)
{
    LIST_PUSH(steps, (Step){evaluate_and_print, value});
}

static void add_init_file(const char *value)
{
    LIST_PUSH(steps, (Step){load_script, value});
}

static void check_main_namespace(const char *name)
{
    if (strchr(name, '/') != NULL)
        usage_error("-m needs the name of a namespace, such as my.app, not '%s'", name);
}

SUBCOMMAND(program, .usage = "[FILE [ARG...]]", .takes_script = true, .run = program_run,
           .purpose = PURPOSE_PROGRAM, .help = "Runs a script (- is standard input), or a REPL.");
OPTION(eval, .name = "--eval", .alias = "-e", .argument = "EXPR", .apply = add_expression,
       .help = "Evaluates forms, and prints each value but nil.");
OPTION(init, .name = "--init", .alias = "-i", .argument = "FILE", .apply = add_init_file,
       .help = "Loads a file first.");
OPTION(main, .name = "--main", .alias = "-m", .argument = "NS", .ends_options = true,
       .prepare = check_main_namespace, .help = "Calls NS/-main with the arguments that follow.");
OPTION(repl, .name = "--repl", .alias = "-r", .help = "Opens a REPL after -i and -e.");
