/* The program's entry: parses the command line, starts the runtime, runs the subcommand, and turns
 * the way that it ended into an exit status. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/fronts.h"
#include "cli/inspect.h"
#include "cli/native_code.h"
#include "cli/options.h"
#include "cli/program.h"
#include "cli/project.h"
#include "cli/servers.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compiler/loader/classpath.h"
#include "compiler/loader/eval.h"
#include "debug/context/context.h"
#include "debug/context/settings.h"
#include "debug/control/interrupt.h"
#include "debug/control/traps.h"
#include "debug/report/crash.h"
#include "debug/report/report.h"
#include "host/jvm/jdk.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/lifecycle.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/observe/hooks.h"

#define EXIT_INTERRUPTED (EXIT_BY_SIGNAL + SIGINT)
#define SMALLEST_HEAP_MEGABYTES 8
/* A thread that ignores so many presses of Ctrl-C is stuck where it cannot poll. */
#define PRESSES_TO_KILL 3

static size_t max_heap;
static char **command_words;
static bool is_runtime_started;

static void set_max_heap(const char *value)
{
    if (is_runtime_started)
        usage_error("--max-heap must come before -M");
    max_heap = option_size("--max-heap", value, SMALLEST_HEAP_MEGABYTES);
}

/* Better said now than at a stop that takes an hour to reach. */
static void check_commands_file(const char *path)
{
    if (strcmp(path, "-") != 0 && access(path, R_OK) != 0)
        THROW(FileNotFoundException, "%s (%s)", path, strerror(errno));
}

OPTION(max_heap, .name = "--max-heap", .argument = "SIZE", .prepare = set_max_heap,
       .help = "Caps the heap (256m, 2g). Default: half of memory.");
OPTION(commands, .name = "--commands", .argument = "FILE", .apply = check_commands_file,
       .help = "Reads the debug REPL's input from FILE, or - for stdin.");

static void on_sigint(int signal_number)
{
    static int unanswered;
    if (terminal_cancel_line())
        return;
    Thread *target = interrupt_target();
    bool is_waiting = __atomic_load_n(&target->requests, __ATOMIC_RELAXED) & REQUEST_INTERRUPT;
    unanswered = is_waiting ? unanswered + 1 : 1;
    if (unanswered >= PRESSES_TO_KILL) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    request_from_signal(target, REQUEST_INTERRUPT);
}

static void read_words(CommandLine *line, char **words)
{
    int first = line->option_count;
    command_line_parse(line, words);
    for (int i = first; i < line->option_count; i++)
        if (line->options[i].option->prepare != NULL)
            line->options[i].option->prepare(line->options[i].value);
}

static void apply_options(CommandLine *line)
{
    for (int i = 0; i < line->option_count; i++) {
        GivenOption given = line->options[i];
        setting_add(given.option->name, given.value ? string_from_c(given.value) : TRUE_VALUE);
        if (given.option->apply != NULL)
            given.option->apply(given.value);
        if (given.option->defers_rest)
            read_words(line, project_main_words(line->subcommand, line->rest));
    }
}

static bool shares_start_with_earlier(const CommandLine *line, int index)
{
    for (int i = 0; i < index; i++)
        if (line->options[i].option->start == line->options[index].option->start)
            return true;
    return false;
}

static void start_options(const CommandLine *line)
{
    for (int i = 0; i < line->option_count; i++)
        if (line->options[i].option->start != NULL && !shares_start_with_earlier(line, i))
            line->options[i].option->start();
}

static Value run_subcommand(void *data)
{
    CommandLine *line = data;
    apply_options(line);
    for (char **word = command_words; *word != NULL; word++)
        setting_add("words", string_from_c(*word));
    Value operands = vector_empty();
    for (int i = 0; i < line->operand_count; i++) {
        Value operand = string_from_c(line->operands[i]);
        operands = vector_conj(operands, operand);
        setting_add("operands", operand);
    }
    project_settle(line->subcommand, operands);
    bindings_push(program_bindings());
    start_options(line);
    project_prepare_user(line->subcommand);
    int status = line->subcommand->run(operands);
    threads_await_exit();
    return fixnum(status);
}

static int exit_status(CommandLine *line)
{
    Value outcome;
    bool has_returned = try_call(CATCH_TOP, run_subcommand, line, &outcome);
    if (script_was_abandoned()) {
        script_finish_abandoning();
        return EXIT_FAILURE;
    }
    if (has_returned)
        return (int)fixnum_value(outcome);
    if (is_abort(outcome))
        return AS(Abort, outcome)->reason == ABORT_INTERRUPT ? EXIT_INTERRUPTED : EXIT_FAILURE;
    int status = project_exit_status(outcome);
    if (status >= 0)
        return status;
    report_print(outcome);
    save_uncaught_error(outcome);
    return EXIT_FAILURE;
}

/* Else the first file to be opened would take a closed stream's number, and get what is printed. */
static void fill_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) != descriptor)
            _exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    static CommandLine line;
    fill_closed_streams();
    command_words = argv;
    jdk_offer((JavaClasspath){classpath_read, classpath_text});
    read_words(&line, argv + (argc > 0));
    runtime_start(max_heap);
    native_code_start();
    is_runtime_started = true;
    library_start();
    crash_reports_start();
    PROVIDE(services.report_error, report_print_after);
    contexts_start();
    traps_start();
    default_fronts_start();
    signals_start();
    catch_unless_ignored(SIGINT, on_sigint, 0);
    attach_allow();
    process_exit(exit_status(&line));
}
