/* The command line: options and subcommands, each declared once in whichever file implements it.
 *
 * The linker gathers the rows. Parsing, --help and shell completion all read them. */
#ifndef FRAMELET_CLI_OPTIONS_H
#define FRAMELET_CLI_OPTIONS_H

#include "vm/value.h"

#define EXIT_USAGE 2

/* Every option that is given is also noted in debug/context/settings.h, so one that only lib/ reads
 * needs no code. */
typedef struct Option {
    const char *name;
    const char *alias;
    const char *argument;      /* what --help calls its value; NULL if it takes none */
    bool is_argument_optional; /* then it counts only after an = */
    const char *help;
    const char *subcommand; /* the only one that it goes with, or NULL for any */
    bool is_joined;         /* its value, which may be empty, follows its name directly */
    bool defers_rest;       /* parsing pauses after it, since it brings words of its own */
    bool ends_options;      /* what follows its value is the program's */
    /* Each is called in the order of the command line: the first before the runtime starts, and the
     * second after it. */
    void (*prepare)(const char *value);
    void (*apply)(const char *value);
    /* Called just before the subcommand, when all options are applied and the classpath is known.
     * It runs once, however many of the given options name it. */
    void (*start)(void);
} Option;

/* What a subcommand does with the project in the current folder. */
typedef enum Purpose {
    PURPOSE_READING, /* it looks for sources there */
    PURPOSE_PROGRAM,
    PURPOSE_TESTS,
    PURPOSE_BABASHKA,
    PURPOSE_NONE
} Purpose;

typedef struct Subcommand {
    const char *name; /* NULL for what runs when none is named */
    const char *usage;
    const char *help;
    Purpose purpose;
    bool takes_script; /* its first operand ends the options */
    /* Gets its operands as a vector of strings, with clojure.main's vars bound, and returns the
     * exit status. What it throws is reported. */
    int (*run)(Value operands);
} Subcommand;

#define TABLE_ROW(type, table, id, ...) \
    static const type id __attribute__((used, section(table), aligned(8))) = {__VA_ARGS__}

/* OPTION(junit, .name = "--junit", .argument = "FILE", .help = "...", .subcommand = "test"); */
#define OPTION(id, ...) TABLE_ROW(Option, "framelet_options", option_##id, __VA_ARGS__)
#define SUBCOMMAND(id, ...) \
    TABLE_ROW(Subcommand, "framelet_subcommands", subcommand_##id, __VA_ARGS__)

const Option *options_begin(void);
const Option *options_end(void);
const Subcommand *subcommands_begin(void);
const Subcommand *subcommands_end(void);

typedef struct GivenOption {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct CommandLine {
    const Subcommand *subcommand;
    GivenOption *options;
    const char **operands;
    int option_count, operand_count;
    char **rest; /* the words after an option that defers them, or NULL */
} CommandLine;

/* Adds what the words say to a line that starts as zeros. They end with NULL. Needs no runtime. */
void command_line_parse(CommandLine *line, char **words);

/* The bytes that a value such as 256m stands for. Anything else is a usage error. */
size_t option_size(const char *option, const char *value, int fewest_megabytes);

/* Says what is wrong on standard error, and exits with EXIT_USAGE. */
_Noreturn void usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
