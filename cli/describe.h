/* What --help, the man page and shell completion share: the tables of cli/options.h in order. */
#ifndef FRAMELET_CLI_DESCRIBE_H
#define FRAMELET_CLI_DESCRIBE_H

#include "cli/options.h"

#define SUMMARY "runs Clojure, and opens any scope as a REPL"

/* The row after this one by name, the first after NULL, and NULL after the last. Options that go
 * with any subcommand come first, then those of each subcommand. */
const Subcommand *next_subcommand(const Subcommand *previous);
const Option *next_option(const Option *previous);

/* Exits, with a failure if standard output could not be written. */
_Noreturn void finish_describing(void);

static inline const char *or_empty(const char *text)
{
    return text ? text : "";
}

#endif
