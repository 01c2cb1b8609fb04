/* `framelet man-page`: the page framelet(1) as roff, from the tables. */
#include <stdio.h>

#include "cli/describe.h"
#include "debug/context/settings.h"
#include "vm/collections/collection.h"

static const char description[] =
    ".SH DESCRIPTION\n"
    "Runs Clojure scripts and libraries with the results of Clojure 1.12.\n"
    "Put\n.B (clojure.debug/debug\\-repl)\n"
    "in a function, or pass\n.BR \\-\\-debug ,\n"
    "and the program stops at a prompt that evaluates forms among its locals. There,\n"
    ".B :help\nlists the commands.\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B FRAMELET_HISTORY\nThe REPL's history file, by default ~/.framelet_history.\n"
    ".TP\n.B FRAMELET_JIT_THRESHOLD\nHow many calls of a function are interpreted before it is "
    "compiled.\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH EXIT STATUS\n"
    "0 on success; 1 for an uncaught error, a failed test or a refused file; 2 for wrong usage.\n"
    ".SH SEE ALSO\n"
    "The manual, in share/doc/framelet under the prefix that framelet is installed in.\n";

static void print_in_font(char font, const char *before, const char *text)
{
    if (text == NULL)
        return;
    printf("%s\\f%c", before, font);
    for (const char *c = text; *c != '\0'; c++) {
        if (*c == '-' || *c == '\\')
            putchar('\\');
        putchar(*c);
    }
    fputs("\\fR", stdout);
}

static void print_subcommand(const Subcommand *row)
{
    print_in_font('B', ".TP\n", "framelet");
    print_in_font('B', " ", row->name);
    print_in_font('I', " ", row->usage);
    print_in_font('R', "\n", row->help);
    putchar('\n');
}

static void print_option(const Option *row)
{
    print_in_font('B', ".TP\n", row->name);
    print_in_font('B', ", ", row->alias);
    print_in_font('I', row->is_joined ? "" : " ", row->argument);
    print_in_font('R', "\n", row->help);
    print_in_font('B', "\nOnly with ", row->subcommand);
    puts(row->subcommand ? "." : "");
}

static int print_man_page(Value operands)
{
    if (coll_count(operands) != 0)
        usage_error("man-page takes no operands");
    puts(".TH FRAMELET 1 \"\" \"framelet " FRAMELET_VERSION "\"");
    puts(".SH NAME\nframelet \\- " SUMMARY "\n.SH SYNOPSIS");
    for (const Subcommand *row = next_subcommand(NULL); row != NULL; row = next_subcommand(row))
        print_subcommand(row);
    fputs(description, stdout);
    puts(".SH OPTIONS\nOptions may stand before or after a subcommand.");
    for (const Option *row = next_option(NULL); row != NULL; row = next_option(row))
        print_option(row);
    fputs(closing, stdout);
    finish_describing();
}

SUBCOMMAND(man_page, .name = "man-page", .help = "Prints the man page.", .run = print_man_page,
           .purpose = PURPOSE_NONE);
