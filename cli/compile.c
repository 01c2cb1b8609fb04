/* `framelet compile`, and the options that change the pipeline. framelet.compiler.command does the
 * work, and gives back a string if the command line was wrong. */
#include <stdlib.h>

#include "cli/options.h"
#include "cli/program.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

static void check_usage(Value complaint)
{
    if (complaint != NIL)
        usage_error("%s", string_to_c(complaint));
}

static int run_compile(Value operands)
{
    if (coll_count(operands) != 1)
        usage_error("compile takes one file");
    check_usage(call1(UPCALL(compiler_command_run), seq_first(operands)));
    return EXIT_SUCCESS;
}

static void install_passes(void)
{
    check_usage(call0(UPCALL(compiler_command_install_passes)));
}

SUBCOMMAND(compile, .name = "compile", .usage = "FILE", .run = run_compile,
           .help = "Shows the compiler's work on a file, without running it.");
OPTION(passes, .name = "--passes", .subcommand = "compile",
       .help = "Prints each pass with its time and the size after it.");
OPTION(to, .name = "--to", .argument = "STAGE", .subcommand = "compile",
       .help = "Prints EDN: read, expanded, ast, asm, or a pass's name.");
OPTION(diff, .name = "--diff", .argument = "PASS", .subcommand = "compile",
       .help = "Shows what one pass changed.");
OPTION(emit, .name = "--emit", .argument = "NAME", .subcommand = "compile",
       .help = "Prints with an emitter: listing, asm, NS or NS/FN.");
OPTION(native, .name = "--native", .subcommand = "compile",
       .help = "Runs the file, and lists the native code of its hot functions.");
OPTION(from, .name = "--from", .argument = "asm", .subcommand = "compile",
       .help = "Validates and runs a file of assembly.");
OPTION(pass, .name = "--pass", .argument = "NS/FN", .start = install_passes,
       .help = "Adds a compiler pass. Repeatable.");
OPTION(no_pass, .name = "--no-pass", .argument = "NAME", .start = install_passes,
       .help = "Turns an optional pass off, or all. Repeatable.");
