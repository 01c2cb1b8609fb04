/* The options that the `clojure` command has too, and `framelet run` and `framelet tasks`. */
#include "cli/project.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/program.h"
#include "compiler/loader/classpath.h"
#include "compiler/loader/eval.h"
#include "compiler/loader/loaded.h"
#include "compiler/loader/project.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/object/exceptions.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

#define LONGEST_SHEBANG 128

/* Options */

static void check_aliases(const char *aliases)
{
    if (aliases[0] != '\0' && aliases[0] != ':')
        usage_error("aliases are keywords, as in -A:dev:test, not '%s'", aliases);
}

static void add_aliases(const char *aliases)
{
    Value earlier = project_asked(KEYWORD("aliases"));
    project_ask(KEYWORD("aliases"),
                vector_conj(earlier == NIL ? vector_empty() : earlier, string_from_c(aliases)));
}

static void add_tool_aliases(const char *aliases)
{
    add_aliases(aliases);
    project_ask(KEYWORD("tool?"), TRUE_VALUE);
}

static void set_deps(const char *edn)
{
    project_ask(KEYWORD("deps"), string_from_c(edn));
}

static void ignore_user_deps(UNUSED const char *value)
{
    project_ask(KEYWORD("repro?"), TRUE_VALUE);
}

static void ignore_cache(UNUSED const char *value)
{
    project_ask(KEYWORD("force?"), TRUE_VALUE);
}

static void set_classpath(const char *paths)
{
    project_ask(KEYWORD("classpath-given?"), TRUE_VALUE);
    classpath_set(paths);
}

static void print_classpath(void)
{
    writer_format(standard_output(), "%S\n", classpath_text());
    bool has_failed = is_truthy(project_get(KEYWORD("failed?")));
    if (has_failed)
        writer_format(standard_error(), "framelet:%S\n", project_get(KEYWORD("advice")));
    process_exit(has_failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

#define ALIAS_OPTION(id, ...) \
    OPTION(id, .argument = ":ALIASES", .is_joined = true, .prepare = check_aliases, __VA_ARGS__)

ALIAS_OPTION(aliases, .name = "-A", .apply = add_aliases,
             .help = "Uses aliases of deps.edn, or profiles of project.clj.");
ALIAS_OPTION(main_aliases, .name = "-M", .apply = add_aliases, .defers_rest = true,
             .help = "Like -A, and puts their :main-opts before what follows.");
ALIAS_OPTION(exec_aliases, .name = "-X", .apply = add_aliases, .ends_options = true,
             .help = "Like -A, and calls a function: [FN] [KEY VALUE...].");
ALIAS_OPTION(tool_aliases, .name = "-T", .apply = add_tool_aliases, .ends_options = true,
             .help = "Like -X, without the project's own paths and deps.");
OPTION(deps, .name = "-Sdeps", .argument = "EDN", .apply = set_deps,
       .help = "A map or a file to merge over deps.edn.");
OPTION(force, .name = "-Sforce", .apply = ignore_cache, .help = "Resolves the dependencies again.");
OPTION(repro, .name = "-Srepro", .apply = ignore_user_deps,
       .help = "Leaves out your own ~/.clojure/deps.edn.");
OPTION(path, .name = "-Spath", .start = print_classpath, .help = "Prints the classpath.");
OPTION(classpath, .name = "--classpath", .alias = "-cp", .argument = "PATHS",
       .apply = set_classpath, .help = "Folders and jars of code, with colons between.");
OPTION(extra_classpath, .name = "--extra-cp", .argument = "PATHS", .apply = classpath_add_extra,
       .help = "Adds to the classpath, where -cp replaces it.");

/* Starting a program */

char **project_main_words(const Subcommand *subcommand, char **rest)
{
    Value options = subcommand->purpose == PURPOSE_PROGRAM ? project_main_options() : NIL;
    size_t option_count = (size_t)coll_count(options), rest_count = 0;
    while (rest[rest_count] != NULL)
        rest_count++;
    char **words = calloc(option_count + rest_count + 1, sizeof *words);
    for (size_t i = 0; i < option_count; i++)
        words[i] = strdup(string_to_c(vector_at(options, i)));
    memcpy(words + option_count, rest, rest_count * sizeof *words);
    return words;
}

/* It is named *.bb, or its #! line runs bb. */
static bool is_for_babashka(const char *script)
{
    if (is_babashka_file(script))
        return true;
    struct stat status;
    /* A pipe can be read only once. */
    FILE *file = stat(script, &status) == 0 && S_ISREG(status.st_mode) ? fopen(script, "re") : NULL;
    if (file == NULL)
        return false;
    char line[LONGEST_SHEBANG];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    if (rest == NULL || !has_prefix(rest, "#!"))
        return false;
    while (rest != NULL)
        if (strcmp(strsep(&rest, "/ \r\n"), "bb") == 0)
            return true;
    return false;
}

void project_settle(const Subcommand *subcommand, Value operands)
{
    Purpose purpose = subcommand->purpose;
    Value script = purpose == PURPOSE_PROGRAM ? program_script(operands) : NIL;
    if (script != NIL && is_for_babashka(string_to_c(script))) {
        purpose = PURPOSE_BABASHKA;
        project_ask(KEYWORD("script"), script);
    }
    if (purpose == PURPOSE_TESTS)
        classpath_extend_default("test");
    project_ask(KEYWORD("unwanted?"), boolean(purpose == PURPOSE_NONE));
    project_ask(KEYWORD("purpose"), purpose == PURPOSE_BABASHKA ? KEYWORD("babashka")
                                    : purpose == PURPOSE_TESTS  ? KEYWORD("tests")
                                                                : KEYWORD("program"));
}

void project_prepare_user(const Subcommand *subcommand)
{
    if (subcommand->purpose == PURPOSE_NONE || subcommand->purpose == PURPOSE_READING)
        return;
    if (project_is_babashka()) {
        call0(UPCALL(babashka_give_aliases));
    } else if (!classpath_is_default()) {
        /* By default the classpath has ".", where a user.clj may be any script. */
        Source *source = classpath_folder_source("user.clj");
        if (source != NULL && (source = source_admit(source, "user.clj")) != NULL)
            load_source(source);
    }
}

int project_exit_status(Value exception)
{
    Value data = AS(Exception, exception)->data;
    Value status = has_trait(data, TRAIT_MAP) ? coll_get(data, KEYWORD("babashka/exit"), NIL) : NIL;
    if (!is_fixnum(status) || !project_is_babashka())
        return -1;
    if (AS(Exception, exception)->message != NIL)
        writer_format(standard_error(), "%S\n", AS(Exception, exception)->message);
    return (int)(fixnum_value(status) & UINT8_MAX);
}

/* Tasks */

static int run_task(Value operands)
{
    if (coll_count(operands) == 0)
        usage_error("run needs the name of a task: 'framelet tasks' lists them");
    call1(UPCALL(tasks_run_command), operands);
    return EXIT_SUCCESS;
}

static int list_tasks(Value operands)
{
    if (coll_count(operands) != 0)
        usage_error("tasks takes no operands: 'framelet run TASK' runs one");
    call0(UPCALL(tasks_list_command));
    return EXIT_SUCCESS;
}

SUBCOMMAND(run, .name = "run", .usage = "TASK [ARG...]", .takes_script = true, .run = run_task,
           .purpose = PURPOSE_BABASHKA, .help = "Runs a task of bb.edn.");
SUBCOMMAND(tasks, .name = "tasks", .run = list_tasks, .purpose = PURPOSE_BABASHKA,
           .help = "Lists the tasks of bb.edn.");
OPTION(parallel, .name = "--parallel", .subcommand = "run",
       .help = "Runs the tasks that it depends on at the same time.");
OPTION(prn, .name = "--prn", .subcommand = "run", .help = "Prints the task's value.");
