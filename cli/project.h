/* The project, as the command line asks for it. */
#ifndef FRAMELET_CLI_PROJECT_H
#define FRAMELET_CLI_PROJECT_H

#include "cli/options.h"

/* The words that stand for those after -M: its aliases' :main-opts, and then rest. Like rest they
 * end with NULL, and last as long as the process. */
char **project_main_words(const Subcommand *subcommand, char **rest);
/* Completes the request. It follows the options, and comes before anything needs the classpath. */
void project_settle(const Subcommand *subcommand, Value operands);
/* Sets up the namespace `user` for a program: with user.clj, or with babashka's aliases. */
void project_prepare_user(const Subcommand *subcommand);
/* An uncaught exception of a program for babashka may ask for an exit status, and then its message
 * is all that is reported. Does that and gives the status, or else gives -1. */
int project_exit_status(Value exception);

#endif
