/* The program that runs the unit tests. It works in the folder that it is given. */
#include "tests/harness/unit.h"

#include <stdio.h>
#include <unistd.h>

#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "vm/collections/map.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

extern const UnitTest __start_framelet_unit_tests[], __stop_framelet_unit_tests[];

Value evaluated(const char *text)
{
    int32_t offset = 0;
    ReadForm read = read_source_form(source_new("test", string_from_c(text)), &offset);
    return eval_read_form(&read);
}

static Value run(void *test)
{
    bindings_push(MAP_OF((Value)UPCALL_VAR(core_ns), (Value)namespace_core()));
    ((const UnitTest *)test)->run();
    return NIL;
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0)
        return 2;
    runtime_start(0);
    library_start();
    int failed = 0;
    for (const UnitTest *test = __start_framelet_unit_tests; test < __stop_framelet_unit_tests;
         test++) {
        Value outcome;
        if (!try_call(CATCH_TOP, run, (void *)test, &outcome)) {
            printf("FAIL %s: %s\n", test->name, string_to_c(to_str(outcome)));
            failed++;
        }
    }
    printf("%td unit tests, of which %d failed\n",
           __stop_framelet_unit_tests - __start_framelet_unit_tests, failed);
    return failed > 0;
}
