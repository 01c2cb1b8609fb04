/* Running the user's program as clojure.main does. */
#ifndef FRAMELET_CLI_PROGRAM_H
#define FRAMELET_CLI_PROGRAM_H

#include "compiler/loader/eval.h"
#include "vm/value.h"

/* The bindings under which a script or a REPL runs, as a map from var to value. */
Value program_bindings(void);
/* The name of the script that program_run would load, or nil. */
Value program_script(Value operands);
/* Runs the -i and -e options; then -m, or the script that operands start with, or else a REPL.
 * Returns the exit status. */
int program_run(Value operands); /* Carries out each -e and -i, in order. */
void program_run_options(void);

#endif
