/* `framelet test` and its options. The runner itself is lib/framelet/test/command.clj. */
#include <errno.h>
#include <stdlib.h>

#include "cli/options.h"
#include "cli/program.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"

#define MOST_JOBS 1024

static int run_tests(Value operands)
{
    program_run_options();
    Value status = call1(UPCALL(test_command_run), operands);
    /* A thread that a test left running must not keep the verdict from its caller. */
    process_exit((int)fixnum_value(status));
}

static void check_whole_number(const char *option, const char *value, long least, long most)
{
    char *end;
    errno = 0;
    long number = strtol(value, &end, 10);
    if (end == value || *end != '\0' || errno != 0 || number < least || number > most)
        usage_error("%s needs a whole number from %ld to %ld, not '%s'", option, least, most,
                    value);
}

static void check_jobs(const char *value)
{
    check_whole_number("--jobs", value, 1, MOST_JOBS);
}

static void check_slowest(const char *value)
{
    check_whole_number("--slowest", value, 1, INT32_MAX);
}

static void check_seed(const char *value)
{
    if (value != NULL)
        check_whole_number("--shuffle", value, 0, INT64_MAX);
}

static void check_timeout(const char *value)
{
    char *end;
    double seconds = strtod(value, &end);
    if (value[strspn(value, "0123456789.")] != '\0' || *end != '\0' || seconds <= 0)
        usage_error("--timeout needs a number of seconds above 0, not '%s'", value);
}

#define TEST_OPTION(id, ...) OPTION(id, .subcommand = "test", __VA_ARGS__)

SUBCOMMAND(test, .name = "test", .usage = "[NS | NS/TEST | PATH]...", .run = run_tests,
           .purpose = PURPOSE_TESTS,
           .help = "Finds clojure.test tests, and runs them instrumented.");
TEST_OPTION(include, .name = "--include", .argument = "KEY",
            .help = "Runs only the tests with this key in their metadata.");
TEST_OPTION(exclude, .name = "--exclude", .argument = "KEY",
            .help = "Leaves out the tests with this key in their metadata.");
TEST_OPTION(match, .name = "--match", .argument = "REGEX",
            .help = "Runs only the tests whose NS/TEST has a match.");
TEST_OPTION(failed, .name = "--failed", .help = "Runs only the tests that failed last time.");
TEST_OPTION(fail_fast, .name = "--fail-fast", .help = "Stops after the first test that fails.");
TEST_OPTION(shuffle, .name = "--shuffle", .argument = "SEED", .is_argument_optional = true,
            .prepare = check_seed, .help = "Runs the tests in a random order.");
TEST_OPTION(jobs, .name = "--jobs", .argument = "N", .prepare = check_jobs,
            .help = "Shares the namespaces among N processes.");
TEST_OPTION(timeout, .name = "--timeout", .argument = "SECONDS", .prepare = check_timeout,
            .help = "Ends a test that takes longer, and shows where it was.");
TEST_OPTION(slowest, .name = "--slowest", .argument = "N", .prepare = check_slowest,
            .help = "Lists the N tests that took longest.");
TEST_OPTION(watch_files, .name = "--watch",
            .help = "After each save, runs the tests that it can affect.");
TEST_OPTION(record_failures, .name = "--record", .argument = "DIR",
            .help = "Saves a recording of each test that fails.");
TEST_OPTION(suspects, .name = "--suspects",
            .help = "Ranks forms by which failing and passing tests ran them.");
TEST_OPTION(junit, .name = "--junit", .argument = "FILE",
            .help = "Writes the results as JUnit XML.");
TEST_OPTION(coverage, .name = "--coverage", .argument = "FILE",
            .help = "Writes coverage as lcov, and lists the forms never run.");
TEST_OPTION(worker, .name = "--worker", .help = "Used by --jobs and --watch for their processes.");
OPTION(keep_secrets, .name = "--keep-secrets",
       .help = "Leaves secrets unmasked in reports and saved files.");
