/* --help and --version. */
#include <stdio.h>

#include "cli/describe.h"
#include "debug/context/settings.h"

#define HELP_COLUMN 30

/* Ends a line of which `width` columns are written. */
static void print_help_column(int width, const char *help)
{
    if (width > HELP_COLUMN - 2) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", help);
}

static void print_subcommands(void)
{
    puts("Usage:");
    for (const Subcommand *row = next_subcommand(NULL); row != NULL; row = next_subcommand(row)) {
        int width = printf("  framelet%s%s", row->name ? " " : "", or_empty(row->name));
        if (row->usage != NULL)
            width += printf(" %s", row->usage);
        print_help_column(width, row->help);
    }
}

static void print_options(void)
{
    puts("\nOptions, before or after a subcommand:");
    const char *group = "";
    for (const Option *row = next_option(NULL); row != NULL; row = next_option(row)) {
        if (strcmp(group, or_empty(row->subcommand)) != 0) {
            group = or_empty(row->subcommand);
            printf("\nOptions of framelet %s:\n", group);
        }
        int width = printf("  %s%s%s", or_empty(row->alias), row->alias ? ", " : "", row->name);
        if (row->argument != NULL)
            width += printf(row->is_argument_optional ? "[=%s]"
                            : row->is_joined          ? "%s"
                                                      : " %s",
                            row->argument);
        print_help_column(width, row->help);
    }
}

static void print_help(UNUSED const char *value)
{
    puts("framelet " SUMMARY ".\n");
    print_subcommands();
    print_options();
    puts("\nPut (clojure.debug/debug-repl) where the program should stop, and type :help there.");
    finish_describing();
}

static void print_version(UNUSED const char *value)
{
    puts("framelet " FRAMELET_VERSION);
    finish_describing();
}

OPTION(help, .name = "--help", .alias = "-h", .help = "Shows this page.", .prepare = print_help);
OPTION(version, .name = "--version", .help = "Shows the version.", .prepare = print_version);
