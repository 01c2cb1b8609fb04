/* Walking the tables of subcommands and options in the order in which they are shown. */
#include "cli/describe.h"

#include <stdio.h>
#include <stdlib.h>

static bool subcommand_precedes(const Subcommand *a, const Subcommand *b)
{
    return strcmp(or_empty(a->name), or_empty(b->name)) < 0;
}

static bool option_precedes(const Option *a, const Option *b)
{
    int order = strcmp(or_empty(a->subcommand), or_empty(b->subcommand));
    return (order != 0 ? order : strcmp(a->name, b->name)) < 0;
}

const Subcommand *next_subcommand(const Subcommand *previous)
{
    const Subcommand *next = NULL;
    for (const Subcommand *row = subcommands_begin(); row < subcommands_end(); row++) {
        bool is_later = previous == NULL || subcommand_precedes(previous, row);
        if (is_later && (next == NULL || subcommand_precedes(row, next)))
            next = row;
    }
    return next;
}

const Option *next_option(const Option *previous)
{
    const Option *next = NULL;
    for (const Option *row = options_begin(); row < options_end(); row++) {
        bool is_later = previous == NULL || option_precedes(previous, row);
        if (is_later && (next == NULL || option_precedes(row, next)))
            next = row;
    }
    return next;
}

void finish_describing(void)
{
    exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
