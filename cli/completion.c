/* `framelet completion`: Tab completion for bash, zsh and fish, from the tables. */
#include <stdio.h>

#include "cli/describe.h"
#include "vm/collections/collection.h"
#include "vm/text/text.h"

static void print_words(void)
{
    for (const Subcommand *row = next_subcommand(NULL); row != NULL; row = next_subcommand(row))
        if (row->name != NULL)
            printf("%s ", row->name);
    for (const Option *row = next_option(NULL); row != NULL; row = next_option(row))
        printf("%s ", row->name);
}

/* -f adds the files to the words; without it a script named like a subcommand would be hidden. */
static void print_for_bash(void)
{
    fputs("complete -f -o filenames -W '", stdout);
    print_words();
    puts("' framelet");
}

static void print_for_zsh(void)
{
    fputs("#compdef framelet\ncompadd -- ", stdout);
    print_words();
    puts("\n_files");
}

static void print_fish_description(const char *help)
{
    fputs(" -d '", stdout);
    for (const char *c = help; *c != '\0'; c++)
        printf("%s%c", *c == '\'' || *c == '\\' ? "\\" : "", *c);
    puts("'");
}

static void print_for_fish(void)
{
    for (const Subcommand *row = next_subcommand(NULL); row != NULL; row = next_subcommand(row)) {
        if (row->name == NULL)
            continue;
        printf("complete -c framelet -n __fish_use_subcommand -a %s", row->name);
        print_fish_description(row->help);
    }
    for (const Option *row = next_option(NULL); row != NULL; row = next_option(row)) {
        bool is_long = row->name[1] == '-';
        printf("complete -c framelet %s %s%s", is_long ? "-l" : "-o", row->name + 1 + is_long,
               row->argument && !row->is_joined ? " -r" : "");
        if (row->subcommand != NULL)
            printf(" -n '__fish_seen_subcommand_from %s'", row->subcommand);
        print_fish_description(row->help);
    }
}

static int print_completion(Value operands)
{
    if (coll_count(operands) > 1)
        usage_error("completion takes one shell");
    const char *shell = string_to_c(coll_nth(operands, 0, string_from_c("bash")));
    if (strcmp(shell, "bash") == 0)
        print_for_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_for_zsh();
    else if (strcmp(shell, "fish") == 0)
        print_for_fish();
    else
        usage_error("completion knows bash, zsh and fish, not '%s'", shell);
    finish_describing();
}

SUBCOMMAND(completion, .name = "completion", .usage = "[SHELL]", .run = print_completion,
           .purpose = PURPOSE_NONE, .help = "Prints Tab completion for bash, zsh or fish.");
