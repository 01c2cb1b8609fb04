/* Parsing the command line against the tables of options and subcommands. */
#include "cli/options.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

extern const Option __start_framelet_options[], __stop_framelet_options[];
extern const Subcommand __start_framelet_subcommands[], __stop_framelet_subcommands[];

const Option *options_begin(void)
{
    return __start_framelet_options;
}

const Option *options_end(void)
{
    return __stop_framelet_options;
}

const Subcommand *subcommands_begin(void)
{
    return __start_framelet_subcommands;
}

const Subcommand *subcommands_end(void)
{
    return __stop_framelet_subcommands;
}

void usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("framelet: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry 'framelet --help'.\n", stderr);
    va_end(arguments);
    exit(EXIT_USAGE);
}

static bool same_name(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static const Subcommand *find_subcommand(const char *name)
{
    for (const Subcommand *row = subcommands_begin(); row < subcommands_end(); row++)
        if (same_name(row->name, name))
            return row;
    return NULL;
}

static bool is_spelled(const char *name, const char *word, size_t length)
{
    return name != NULL && strlen(name) == length && strncmp(name, word, length) == 0;
}

static const Option *find_option(const char *word, size_t length)
{
    for (const Option *row = options_begin(); row < options_end(); row++)
        if (is_spelled(row->name, word, length) || is_spelled(row->alias, word, length))
            return row;
    usage_error("unknown option %.*s", (int)length, word);
}

/* Takes `--name`, `--name VALUE`, `--name=VALUE` or `-J-VALUE` from the words, which end with NULL.
 */
static GivenOption take_option(char ***words)
{
    const char *word = *(*words)++;
    if (strncmp(word, "-J-", strlen("-J-")) == 0)
        return (GivenOption){find_option(word, strlen("-J")), word + strlen("-J")};
    for (const Option *row = options_begin(); row < options_end(); row++)
        if (row->is_joined && strncmp(word, row->name, strlen(row->name)) == 0)
            return (GivenOption){row, word + strlen(row->name)};
    size_t length = strcspn(word, "=");
    GivenOption given = {find_option(word, length), word[length] ? word + length + 1 : NULL};
    if (given.option->argument == NULL && given.value != NULL)
        usage_error("%s takes no value", given.option->name);
    if (given.option->argument && !given.option->is_argument_optional && given.value == NULL) {
        if (**words == NULL)
            usage_error("%s needs a value: %s %s", word, word, given.option->argument);
        given.value = *(*words)++;
    }
    return given;
}

/* An option of several subcommands has a row for each. */
static bool goes_with(const Option *option, const Subcommand *subcommand)
{
    for (const Option *row = options_begin(); row < options_end(); row++)
        if (same_name(row->name, option->name) &&
            (row->subcommand == NULL || same_name(row->subcommand, subcommand->name)))
            return true;
    return false;
}

static void check_options_fit(const CommandLine *line)
{
    for (int i = 0; i < line->option_count; i++) {
        const Option *option = line->options[i].option;
        if (!goes_with(option, line->subcommand))
            usage_error("%s goes only with 'framelet %s'", option->name, option->subcommand);
    }
}

static void make_room(CommandLine *line, char **words)
{
    size_t room = (size_t)line->option_count + (size_t)line->operand_count + 1;
    for (; *words != NULL; words++)
        room++;
    line->options = reallocarray(line->options, room, sizeof *line->options);
    line->operands = reallocarray(line->operands, room, sizeof *line->operands);
    assert(line->options != NULL && line->operands != NULL);
}

void command_line_parse(CommandLine *line, char **words)
{
    make_room(line, words);
    if (line->subcommand == NULL)
        line->subcommand = find_subcommand(NULL);
    line->rest = NULL;
    bool takes_options = true;
    while (*words != NULL) {
        const char *word = *words;
        if (takes_options && strcmp(word, "--") == 0) {
            takes_options = false;
            words++;
        } else if (takes_options && word[0] == '-' && word[1] != '\0') {
            GivenOption given = take_option(&words);
            line->options[line->option_count++] = given;
            takes_options = !given.option->ends_options;
            if (given.option->defers_rest) {
                line->rest = words;
                return;
            }
        } else if (takes_options && line->subcommand->name == NULL && find_subcommand(word)) {
            line->subcommand = find_subcommand(*words++);
        } else {
            line->operands[line->operand_count++] = *words++;
            takes_options = takes_options && !line->subcommand->takes_script;
        }
    }
    check_options_fit(line);
}

/* The power of two that a size's suffix stands for, or -1 if it is no unit. */
static int unit_shift(const char *suffix)
{
    static const char *const units[] = {"", "k", "m", "g"};
    for (int i = 0; i < (int)(sizeof units / sizeof *units); i++)
        if (strcasecmp(suffix, units[i]) == 0)
            return 10 * i;
    return -1;
}

size_t option_size(const char *option, const char *value, int fewest_megabytes)
{
    char *suffix;
    unsigned long long amount = strtoull(value, &suffix, 10);
    int shift = unit_shift(suffix);
    if (!isdigit((unsigned char)value[0]) || shift < 0 || amount > (uint64_t)INT64_MAX >> shift)
        usage_error("%s needs a size such as 256m or 2g, not '%s'", option, value);
    size_t bytes = amount << shift;
    if (bytes < (size_t)fewest_megabytes << 20)
        usage_error("%s must be at least %dm, not '%s'", option, fewest_megabytes, value);
    return bytes;
}
