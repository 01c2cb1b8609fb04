/* `framelet record` and `framelet replay`. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/program.h"
#include "cli/signals.h"
#include "debug/context/settings.h"
#include "debug/control/stops.h"
#include "debug/record/file.h"
#include "debug/record/log.h"
#include "debug/record/recorder.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"
#include "vm/text/text.h"

#define SMALLEST_LOG_MEGABYTES 1
/* Each time that memory runs out, the log drops its older half. */
#define MOST_TRIES_AT_SAVING 8

static bool has_begun_saving;

static Value output_path(void)
{
    return coll_peek(setting_values("--output"));
}

static void complain(Value thrown)
{
    if (!is_abort(thrown))
        writer_format(standard_error(), "framelet: %S\n", AS(Exception, thrown)->message);
}

static Value save(UNUSED void *data)
{
    Value recording = recorder_stop();
    /* The thread may have been looking at a past step. */
    this_thread->bindings = NIL;
    return call2(UPCALL(record_file_save_run), recording, output_path());
}

/* However the program ends, System/exit included. */
static void save_once(void)
{
    if (__atomic_exchange_n(&has_begun_saving, true, __ATOMIC_SEQ_CST))
        return;
    alarm(0);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    Value outcome;
    for (int tries = 0; tries < MOST_TRIES_AT_SAVING; tries++) {
        if (try_call(CATCH_TOP, save, NULL, &outcome))
            return;
        if (!is_instance(outcome, CLS(OutOfMemoryError)))
            break;
    }
    if (is_abort(outcome))
        writer_format(standard_error(), "framelet: interrupted, so %S was not saved\n",
                      output_path());
    complain(outcome);
    _exit(EXIT_FAILURE);
}

/* Saving comes first, because a shutdown hook or a full pipe may hold up the exit. */
static void save_and_exit(int status)
{
    if (__atomic_load_n(&has_begun_saving, __ATOMIC_SEQ_CST))
        return;
    save_once();
    alarm(SIGNAL_PATIENCE_SECONDS);
    process_exit(status);
}

static void save_when_ending(void)
{
    OBSERVE(hooks.on_exit, save_once);
    signals_end_with(save_and_exit);
}

static Value check_output(UNUSED void *data)
{
    file_check_saving(string_to_c(output_path()), &(FileFormat)RECORDING_FORMAT);
    return NIL;
}

static bool is_missing(Value script)
{
    return script != NIL && !string_equals_c(script, "-") && access(string_to_c(script), R_OK) != 0;
}

static int record(Value operands)
{
    if (output_path() == NIL)
        usage_error("record needs -o OUT, the file to save the recording in");
    /* Better said now than after a long run. */
    Value outcome;
    if (!try_call(CATCH_HANDLE, check_output, NULL, &outcome)) {
        complain(outcome);
        return EXIT_FAILURE;
    }
    /* A mistyped name should not cost the recording that OUT already holds. */
    if (!is_missing(program_script(operands)))
        save_when_ending();
    recorder_start();
    return program_run(operands);
}

static Value load(void *path)
{
    return call1(UPCALL(record_file_open), (Value)path);
}

static int replay(Value operands)
{
    if (coll_count(operands) != 1)
        usage_error("replay needs one FILE");
    Value outcome;
    if (!try_call(CATCH_HANDLE, load, (void *)vector_at(operands, 0), &outcome)) {
        complain(outcome);
        return EXIT_FAILURE;
    }
    if (setting_values("--web") != NIL)
        call1(UPCALL(web_serve), outcome);
    else
        call1(UPCALL(console_repl_run_in_recording), outcome);
    /* Whoever leaves a REPL does not mean to wait for its threads. */
    process_exit(EXIT_SUCCESS);
}

/* Other options, such as --pass, load code before the subcommand runs. */
static void instrument_early(UNUSED const char *value)
{
    instrument_by_default();
}

static void set_limit(const char *value)
{
    log_set_limit(option_size("--record-limit", value, SMALLEST_LOG_MEGABYTES));
}

SUBCOMMAND(record, .name = "record", .usage = "-o OUT FILE [ARG...]", .takes_script = true,
           .run = record, .purpose = PURPOSE_PROGRAM,
           .help = "Runs a program, and saves a recording of it.");
SUBCOMMAND(replay, .name = "replay", .usage = "FILE", .run = replay, .help = "Opens a recording.");
OPTION(output, .name = "--output", .alias = "-o", .argument = "OUT", .subcommand = "record",
       .apply = instrument_early, .help = "The file to save the recording in.");
OPTION(web, .name = "--web", .subcommand = "replay", .help = "Opens it in a browser.");
OPTION(record_limit, .name = "--record-limit", .argument = "SIZE", .prepare = set_limit,
       .help = "Bounds the recorder's log. Default: 64m.");
