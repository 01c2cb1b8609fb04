/* `framelet test`. The runner itself is lib/framelet/test.clj. */
#include "cli/options.h"
#include "cli/program.h"
#include "compiler/loader/classpath.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"

static int run_tests(Value operands)
{
    classpath_extend_default("test");
    Value passed = call1(UPCALL(test_run), operands);
    /* A thread that a test left running must not keep the verdict from its caller. */
    process_exit(is_truthy(passed) ? 0 : 1);
}

SUBCOMMAND(test, .name = "test", .usage = "[NS | NS/TEST | PATH]...", .run = run_tests,
           .help = "Finds clojure.test tests, and runs them instrumented.");
OPTION(junit, .name = "--junit", .argument = "FILE", .subcommand = "test",
       .help = "Writes the results as JUnit XML.");
OPTION(coverage, .name = "--coverage", .argument = "FILE", .subcommand = "test",
       .help = "Writes coverage as lcov, and lists the forms never run.");
OPTION(keep_secrets, .name = "--keep-secrets",
       .help = "Leaves secrets unmasked in test reports and saved contexts.");
