/* What framelet says about itself: --help, --version and shell completion, from the tables. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/options.h"
#include "debug/settings.h"
#include "vm/collection.h"

#define HELP_COLUMN 30

static _Noreturn void finish(void)
{
    exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static int compare_subcommands(const void *a, const void *b)
{
    return strcmp(or_empty(((const Subcommand *)a)->name), or_empty(((const Subcommand *)b)->name));
}

static int compare_options(const void *a, const void *b)
{
    const Option *first = a, *second = b;
    int order = strcmp(or_empty(first->subcommand), or_empty(second->subcommand));
    return order != 0 ? order : strcmp(first->name, second->name);
}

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
    size_t count = subcommands_end() - subcommands_begin();
    Subcommand rows[count];
    memcpy(rows, subcommands_begin(), sizeof rows);
    qsort(rows, count, sizeof rows[0], compare_subcommands);
    puts("Usage:");
    for (const Subcommand *row = rows; row < rows + count; row++) {
        int width = printf("  framelet%s%s", row->name ? " " : "", or_empty(row->name));
        if (row->usage != NULL)
            width += printf(" %s", row->usage);
        print_help_column(width, row->help);
    }
}

static void print_options(void)
{
    size_t count = options_end() - options_begin();
    Option rows[count];
    memcpy(rows, options_begin(), sizeof rows);
    qsort(rows, count, sizeof rows[0], compare_options);
    puts("\nOptions, before or after a subcommand:");
    const char *group = "";
    for (const Option *row = rows; row < rows + count; row++) {
        if (strcmp(group, or_empty(row->subcommand)) != 0) {
            group = or_empty(row->subcommand);
            printf("\nOptions of framelet %s:\n", group);
        }
        int width = printf("  %s%s%s", or_empty(row->alias), row->alias ? ", " : "", row->name);
        if (row->argument != NULL)
            width += printf(" %s", row->argument);
        print_help_column(width, row->help);
    }
}

static void print_help(UNUSED const char *value)
{
    puts("framelet runs Clojure, and opens any scope as a REPL.\n");
    print_subcommands();
    print_options();
    puts("\nPut (clojure.debug/debug-repl) where the program should stop, and type :help there.");
    finish();
}

static void print_version(UNUSED const char *value)
{
    puts("framelet " FRAMELET_VERSION);
    finish();
}

static int print_completion(Value operands)
{
    if (coll_count(operands) != 0)
        usage_error("completion takes no operands");
    fputs("complete -o default -W '", stdout);
    for (const Subcommand *row = subcommands_begin(); row < subcommands_end(); row++)
        if (row->name != NULL)
            printf("%s ", row->name);
    for (const Option *row = options_begin(); row < options_end(); row++)
        printf("%s ", row->name);
    puts("' framelet");
    finish();
}

OPTION(help, .name = "--help", .alias = "-h", .help = "Shows this page.", .prepare = print_help);
OPTION(version, .name = "--version", .help = "Shows the version.", .prepare = print_version);
SUBCOMMAND(completion, .name = "completion", .help = "Prints Tab completion for bash to evaluate.",
           .run = print_completion);
